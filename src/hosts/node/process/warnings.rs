//! `process.emitWarning`, and the warnings that Node gives itself.

use super::{emit, facts};
use crate::builtins::error::{ERROR, is_error, new_error};
use crate::heap::{Object, Value};
use crate::hosts::node::NodeLoop;
use crate::hosts::node::errors::{invalid_argument_type, require_text};
use crate::hosts::print;
use crate::runtime::{Call, Completion, Native, Vm};
use crate::system::Stream;

pub fn warn(vm: &mut Vm, name: &str, message: &str) {
    let warning = new_warning(vm, name, message);
    queue(vm, warning.into());
}

/// `emitWarning(error)`, `emitWarning(message, type, code)` or `emitWarning(message, { type, code, detail })`.
pub(super) fn emit_warning(vm: &mut Vm, call: Call) -> Completion<Value> {
    let mut warning = call.arg(0);
    if let Some(message) = warning.as_string() {
        let (name, code, detail) = match call.arg(1).as_object() {
            Some(options) => (vm.get(options, "type")?, vm.get(options, "code")?, vm.get(options, "detail")?),
            None => (call.arg(1), call.arg(2), Value::UNDEFINED),
        };
        let name = if name.is_truthy() { require_text(vm, "type", name)? } else { "Warning".to_owned() };
        let error = new_warning(vm, &name, &message.to_string());
        for (key, value) in [("code", code), ("detail", detail)] {
            value.as_string().inspect(|&text| vm.put(error, key, text));
        }
        warning = error.into();
    } else if !is_error(warning) {
        return Err(invalid_argument_type(vm, "warning", "of type string or an instance of Error", warning));
    }
    queue(vm, warning);
    Ok(Value::UNDEFINED)
}

fn new_warning(vm: &mut Vm, name: &str, message: &str) -> Object {
    let (warning, name) = (new_error(vm, &ERROR, message), vm.new_string(name));
    vm.put(warning, "name", name);
    warning
}

fn queue(vm: &mut Vm, warning: Value) {
    static ANNOUNCE: Native = Native::new("emitWarning", 1, announce);
    let announce = vm.shared_native(&ANNOUNCE);
    NodeLoop::of(vm).queue_tick(vm, announce, &[warning]);
}

fn announce(vm: &mut Vm, call: Call) -> Completion<Value> {
    let warning = call.arg(0);
    let code = vm.get_value(warning, "code")?.as_string().map(|code| format!("[{code}] ")).unwrap_or_default();
    let detail = vm.get_value(warning, "detail")?.as_string().map(|detail| format!("{detail}\n")).unwrap_or_default();
    let text = format!("(node:{}) {code}{}\n{detail}", facts::PROCESS_ID, vm.to_text(warning)?);
    print(vm, Stream::Stderr, text)?;
    emit(vm, "warning", &[warning]).map(Value::from)
}
