//! The host that the suite expects: `print`, `$262`, and modules in files beside the test.

use std::cell::RefCell;
use std::fs;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use jiff::tz::TimeZone;
use loopscope::builtins::{array_buffer, json};
use loopscope::heap::Value;
use loopscope::interpreter::{Script, ScriptKind, Source};
use loopscope::modules::{self, Contents, Loader, ModuleRequest};
use loopscope::runtime::{Builtin, Call, Completion, Host, Member, Options, Vm, builtin, lazy, method};

static GLOBALS: &[Member] = &[method("print", 1, print), builtin("$262", &HOOKS)];

static HOOKS: Builtin = Builtin::object(
    "$262",
    &[
        method("detachArrayBuffer", 1, detach_array_buffer),
        method("evalScript", 1, eval_script),
        lazy("global", |vm| Ok(vm.global().into())),
    ],
);

/// The lines that the test has printed.
#[derive(Default)]
pub struct Printed(pub RefCell<Vec<String>>);

loopscope::trace_fields!(Printed);

struct SuiteHost {
    random: RefCell<fastrand::Rng>,
}

pub fn new_vm(options: Options) -> Vm {
    let host = Rc::new(SuiteHost { random: fastrand::Rng::with_seed(262).into() });
    let mut vm = Vm::new(options, host.clone());
    modules::install_loader(&mut vm, host);
    vm.install(vm.global(), GLOBALS);
    vm
}

/// A syntax error is thrown.
pub fn compile(vm: &mut Vm, name: &str, text: String, kind: ScriptKind) -> Completion<Arc<Script>> {
    Script::compile(Source::new(name, text), kind, vm.options().max_depth()).map_err(|error| vm.syntax_error(error))
}

impl Host for SuiteHost {
    fn now(&self, vm: &mut Vm) -> f64 {
        (1_750_000_000_000 + vm.steps() / 1000) as f64
    }

    fn random(&self) -> f64 {
        self.random.borrow_mut().f64()
    }

    fn time_zone(&self) -> TimeZone {
        TimeZone::UTC
    }
}

impl Loader for SuiteHost {
    fn resolve(&self, vm: &mut Vm, referrer: &str, request: &ModuleRequest) -> Completion<String> {
        if let Some((key, _)) = request.attributes.iter().find(|(key, value)| key != "type" || value != "json") {
            return Err(vm.syntax_error(format_args!("Unsupported import attribute '{key}'")));
        }
        Ok(Path::new(referrer).with_file_name(request.specifier.trim_start_matches("./")).display().to_string())
    }

    fn load(&self, vm: &mut Vm, name: &str, request: &ModuleRequest) -> Completion<Contents> {
        let text = fs::read_to_string(name).map_err(|error| vm.type_error(format_args!("{name}: {error}")))?;
        if request.attributes.is_empty() {
            return compile(vm, name, text, ScriptKind::Module).map(Contents::Source);
        }
        let text = vm.new_string(&text);
        json::parse(vm, text).map(Contents::Default)
    }
}

fn print(vm: &mut Vm, call: Call) -> Completion<Value> {
    let line = vm.to_text(call.arg(0))?;
    vm.state::<Printed>().0.borrow_mut().push(line);
    Ok(Value::UNDEFINED)
}

fn eval_script(vm: &mut Vm, call: Call) -> Completion<Value> {
    let text = vm.to_text(call.arg(0))?;
    let script = compile(vm, "evalScript", text, ScriptKind::Classic)?;
    vm.run_script(script)
}

fn detach_array_buffer(vm: &mut Vm, call: Call) -> Completion<Value> {
    if array_buffer::detach(call.arg(0)) { Ok(Value::NULL) } else { Err(vm.complain(call.arg(0), "is no ArrayBuffer")) }
}
