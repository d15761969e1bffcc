//! `internal/browser/page`: the program, the files beside it and the scenario's user, for the library's JavaScript.

use std::io;
use std::path::Path;

use percent_encoding::percent_decode_str;

use super::{globals, scripts};
use crate::diagnostics::{Diagnostic, Location};
use crate::event_loop::{EventLoop, Latency, Place, Stop, TaskKind, Time};
use crate::heap::Value;
use crate::hosts::library::is_loaded;
use crate::hosts::scenario::{Action, DEFAULT_LATENCY, UserEvent};
use crate::hosts::{Environment, HostKind, print};
use crate::runtime::{Builtin, Call, Completion, Member, Vm, lazy, method};
use crate::system::{Files, Refused, Stream};

const FILE_LATENCY: Latency = Latency { most: Time::from_millis(50), ..DEFAULT_LATENCY };

pub static NATIVES: Builtin = Builtin::object(
    "page",
    &[
        lazy("entry", entry),
        lazy("userEvents", user_events),
        lazy("answers", answers),
        lazy("handlerNames", |vm| Ok(names(vm, globals::HANDLERS))),
        lazy("windowHandlerNames", |vm| Ok(names(vm, globals::WINDOW_HANDLERS))),
        method("isLoaded", 1, |vm, call| vm.to_text(call.arg(0)).map(|name| is_loaded(vm, &name).into())),
        method("readFile", 1, read_file),
        method("afterFileLatency", 1, after_file_latency),
        method("keepInPlace", 1, scripts::keep_in_place),
        method("runClassic", 1, scripts::run_classic),
        method("compileFunction", 1, scripts::compile_function),
        method("importsOf", 1, scripts::imports_of),
        method("runModule", 1, scripts::run_module),
        method("tell", 1, tell),
        method("warn", 2, warn),
        method("leave", 0, |vm, _| Err(EventLoop::of(vm).stop(vm, Stop::Until))),
    ],
);

/// `{ name, text, kind }`
fn entry(vm: &mut Vm) -> Completion<Value> {
    let source = &Environment::of(vm).program.source;
    let kind = match HostKind::required_by(Path::new(&source.name)) {
        Some(_) => "page",
        None if scripts::is_module(source) => "module",
        None => "classic",
    };
    let [name, text, kind] = [&source.name, &source.text, kind].map(|text| vm.new_string(text).into());
    Ok(vm.new_record([("name", name), ("text", text), ("kind", kind)]).into())
}

/// Each is `{ at, type, target, detail }`.
fn user_events(vm: &mut Vm) -> Completion<Value> {
    let environment = Environment::of(vm);
    let events: Vec<_> = environment.settings.scenario().events.iter().map(|event| user_event(vm, event)).collect();
    Ok(vm.new_array(&events).into())
}

fn user_event(vm: &mut Vm, event: &UserEvent) -> Value {
    let (kind, detail) = match &event.action {
        Action::Click => ("click", ""),
        Action::Input { value } => ("input", value.as_str()),
        Action::KeyDown { key } => ("keydown", key.as_str()),
        Action::Submit => ("submit", ""),
    };
    let (at, kind, detail) = (event.at.as_secs_f64() * 1e3, vm.static_value(kind), vm.new_string(detail).into());
    let target = event.target.as_ref().map_or(Value::NULL, |target| vm.new_string(target).into());
    vm.new_record([("at", at.into()), ("type", kind), ("target", target), ("detail", detail)]).into()
}

/// As JSON.
fn answers(vm: &mut Vm) -> Completion<Value> {
    let answers = serde_json::Value::from(Environment::of(vm).settings.scenario().answers.clone());
    Ok(vm.new_string(&answers.to_string()).into())
}

fn names(vm: &mut Vm, members: &[Member]) -> Value {
    let names: Vec<_> = members.iter().map(|member| vm.static_value(member.name)).collect();
    vm.new_array(&names).into()
}

/// `(path)` gives the source at a URL's path, if there is one.
///
/// A URL cannot climb above its root, so `../lib/a.js` comes here as `/lib/a.js`. Hence the search upwards.
fn read_file(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (environment, path) = (Environment::of(vm), vm.to_text(call.arg(0))?);
    let (entry, path) = (environment.entry_path(), percent_decode_str(&path).decode_utf8_lossy());
    let candidates = entry.ancestors().skip(1).map(|folder| folder.join(path.trim_start_matches('/')));
    for (height, file) in candidates.enumerate() {
        match environment.files.read_text(&file) {
            Ok(text) => {
                let (name, text) = (vm.new_string(&file.to_string_lossy()).into(), vm.new_string(&text).into());
                return Ok(vm.new_record([("name", name), ("text", text)]).into());
            }
            Err(error) if height == 0 => warn_if_refused(vm, &error),
            Err(_) => {}
        }
    }
    Ok(Value::UNDEFINED)
}

fn warn_if_refused(vm: &Vm, error: &io::Error) {
    if let Some(refused) = Refused::behind(error) {
        Diagnostic { is_warning: true, title: refused.to_string(), ..Diagnostic::default() }.print(vm);
    }
}

/// `(callback, url)`
fn after_file_latency(vm: &mut Vm, call: Call) -> Completion<Value> {
    let event_loop = EventLoop::of(vm);
    let mut task = event_loop.new_task(vm, TaskKind::File, call.arg(0), &[]);
    task.this = call.arg(1);
    event_loop.start_operation(vm, task, FILE_LATENCY);
    Ok(Value::UNDEFINED)
}

/// `(line)` shows what the user would have seen.
fn tell(vm: &mut Vm, call: Call) -> Completion<Value> {
    let line = vm.to_text(call.arg(0))? + "\n";
    print(vm, Stream::Stderr, line).map(|()| Value::UNDEFINED)
}

/// `(title, help, excerpt)`. If no script is running, the place is where the page has the excerpt.
fn warn(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (title, help) = (vm.to_text(call.arg(0))?, call.arg(1).as_string().map(|help| help.to_string()));
    let in_page = || {
        let (source, excerpt) = (Environment::of(vm).program.source.clone(), call.arg(2).as_string()?.to_string());
        let start = source.text.find(&excerpt).filter(|_| !excerpt.is_empty())? as u32;
        Some(Location { source, start, end: Some(start + excerpt.len() as u32) })
    };
    let location = Place::current(vm).map(Into::into).or_else(in_page);
    Diagnostic { is_warning: true, title, help, location, ..Diagnostic::default() }.print(vm);
    Ok(Value::UNDEFINED)
}
