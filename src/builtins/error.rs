//! The `Error` constructor and its prototype.

use crate::runtime::Builtin;

pub static ERROR: Builtin = Builtin::object("Error", &[]);
pub static TYPE_ERROR: Builtin = Builtin::object("TypeError", &[]);
pub static RANGE_ERROR: Builtin = Builtin::object("RangeError", &[]);
pub static REFERENCE_ERROR: Builtin = Builtin::object("ReferenceError", &[]);
pub static SYNTAX_ERROR: Builtin = Builtin::object("SyntaxError", &[]);

pub fn new_error(vm: &mut crate::runtime::Vm, kind: &'static Builtin, message: &str) -> crate::heap::Object {
    let (name, message) = (vm.new_string(kind.name), vm.new_string(message));
    vm.new_record([("name", name.into()), ("message", message.into())])
}

/// The innermost calls at some moment. `Vm::halt` leaves one in the VM, for `Vm::existing_state`.
pub struct CallSites;
crate::trace_fields!(CallSites);

pub fn capture_call_sites(_vm: &mut crate::runtime::Vm) -> CallSites {
    CallSites
}
