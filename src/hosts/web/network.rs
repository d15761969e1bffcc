//! The simulated network. It answers from the scenario's routes, and nothing ever reaches a real one.

use std::cell::RefCell;

use rustc_hash::FxHashSet;
use url::{Position, Url};

use crate::builtins::typed_array::new_uint8_array;
use crate::diagnostics::Diagnostic;
use crate::event_loop::{EventLoop, Latency, OperationId, Place, Task, TaskKind};
use crate::heap::{ObjectData, Value};
use crate::hosts::Environment;
use crate::hosts::scenario::{DEFAULT_LATENCY, Reply, Route};
use crate::runtime::{Builtin, Call, Completion, Touch, Vm, method};
use crate::trace_fields;

/// A program that tries a new address on each round would bury its own output.
const MOST_WARNINGS: usize = 10;

/// One hop each. `network.js` follows redirects.
pub(super) static WIRE: Builtin = Builtin::object(
    "wire",
    &[
        method("start", 3, start),
        method("cancel", 1, cancel),
        method("block", 2, block),
        method("hasRoute", 2, has_route),
    ],
);

#[derive(Default)]
struct Network {
    /// The routes that have had their turn, by index.
    used: RefCell<FxHashSet<usize>>,
    warnings: RefCell<FxHashSet<String>>,
}

trace_fields!(Network);

/// Of the routes that match, the first that has yet to answer, or else the last.
pub fn take_route(vm: &mut Vm, method: &str, url: &Url) -> Option<Route> {
    let (environment, network) = (Environment::of(vm), vm.state::<Network>());
    let routes = environment.settings.scenario().routes.iter().enumerate();
    let mut matching = routes.filter(|(_, route)| route.matches(method, url));
    if vm.is_witnessed() && matching.clone().nth(1).is_some() {
        // Which of them answers depends on who asks first.
        vm.touch(Touch::Anything);
    }
    let unused = matching.clone().find(|&(index, _)| network.used.borrow_mut().insert(index));
    unused.or_else(|| matching.next_back()).map(|(_, route)| route.clone())
}

/// The address that a task of the kind `Network` has the reply from.
pub fn url_of(task: &Task) -> Option<String> {
    task.this.as_string().filter(|_| matches!(task.kind, TaskKind::Network | TaskKind::File)).map(|url| url.to_string())
}

fn read_request(vm: &mut Vm, call: Call) -> Completion<(String, Url)> {
    let (method, url) = (vm.to_text(call.arg(0))?, vm.to_text(call.arg(1))?);
    vm.charge(Environment::of(vm).settings.scenario().routes.len())?;
    Ok((method, Url::parse(&url).map_err(|error| vm.type_error(error))?))
}

/// The reply is `{ status, headers, body }`, `null` for a route that fails, or `undefined` where there is no route.
fn exchange(vm: &mut Vm, call: Call) -> Completion<(Latency, Value)> {
    let (method, url) = read_request(vm, call)?;
    Ok(match take_route(vm, &method, &url) {
        Some(route) => (route.latency, route.reply.map_or(Value::NULL, |reply| reply_object(vm, reply))),
        None => {
            warn_of_missing_route(vm, &method, &url);
            (DEFAULT_LATENCY, Value::UNDEFINED)
        }
    })
}

fn reply_object(vm: &mut Vm, reply: Reply) -> Value {
    let headers = vm.new_array(&[]);
    for (name, value) in &reply.headers {
        let pair = [vm.new_string(name).into(), vm.new_string(value).into()];
        headers.push(vm.new_array(&pair));
    }
    let (status, body) = (Value::int(reply.status.into()), new_uint8_array(vm, reply.body.into_bytes(), None));
    vm.new_record([("status", status), ("headers", headers.into()), ("body", body.into())]).into()
}

pub fn warn_of_missing_route(vm: &mut Vm, method: &str, url: &Url) {
    let is_own_page = url.host_str() == Some("localhost") && url.port().is_none();
    let address = &url[if is_own_page { Position::BeforePath } else { Position::BeforeScheme }..Position::AfterQuery];
    let route = format!(r#"{{ "url": {}, "method": "{method}", "body": "" }}"#, serde_json::Value::from(address));
    let network = vm.state::<Network>();
    if network.warnings.borrow().len() >= MOST_WARNINGS || !network.warnings.borrow_mut().insert(route.clone()) {
        return;
    }
    let environment = Environment::of(vm);
    let file = environment.settings.scenario_path(&environment.program, &environment.files);
    let help = match file.as_ref().and_then(|file| file.file_name()).map(|name| name.display()) {
        Some(name) if environment.settings.scenario().routes.is_empty() => {
            format!("put this in {name}:\n{{ \"routes\": [{route}] }}")
        }
        Some(name) => format!("add this to \"routes\" in {name}:\n{route}"),
        None => format!("put this in a file, and name it with --scenario:\n{{ \"routes\": [{route}] }}"),
    };
    let help = match url.path().rsplit_once('.') {
        Some((_, "js" | "mjs")) if !is_own_page => {
            format!("save a copy of the script beside the page and load that, or {help}")
        }
        Some(_) if is_own_page => format!("a request does not reach the files beside the page; {help}"),
        _ => help,
    };
    Diagnostic {
        is_warning: true,
        title: format!("no route for {method} {address}, so it fails: the network is simulated"),
        location: Place::current(vm).map(Into::into),
        help: Some(help),
        ..Diagnostic::default()
    }
    .print(vm);
}

struct InFlight(OperationId);

trace_fields!(InFlight);

impl ObjectData for InFlight {
    fn class_name(&self) -> &'static str {
        "InFlight"
    }
}

/// `(method, url, callback)` gives what `cancel` takes. The callback gets the reply, in a task of its own.
fn start(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (event_loop, (latency, reply)) = (EventLoop::of(vm), exchange(vm, call)?);
    let task = event_loop.new_task(vm, TaskKind::Network, call.arg(2), &[reply]).with_this(call.arg(1));
    let operation = event_loop.start_operation(vm, task, latency);
    Ok(vm.new_instance_with_prototype(None, InFlight(operation)).into())
}

fn cancel(vm: &mut Vm, call: Call) -> Completion<Value> {
    call.arg(0).downcast::<InFlight>().inspect(|request| EventLoop::of(vm).cancel_operation(vm, request.0));
    Ok(Value::UNDEFINED)
}

/// `(method, url)` gives the reply, after a wait in which nothing else runs.
fn block(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (event_loop, (latency, reply)) = (EventLoop::of(vm), exchange(vm, call)?);
    let end = event_loop.now(vm) + latency.usual;
    event_loop.wait_until(vm, end).map(|()| reply)
}

fn has_route(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (method, url) = read_request(vm, call)?;
    Ok(Environment::of(vm).settings.scenario().routes.iter().any(|route| route.matches(&method, &url)).into())
}
