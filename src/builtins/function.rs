//! The `Function` constructor and its prototype.

use crate::runtime::Builtin;

pub static FUNCTION: Builtin = Builtin::object("Function", &[]);
pub static HAS_INSTANCE: crate::runtime::Native = crate::runtime::Native::new("@@hasInstance", 1, |vm, call| {
    Ok(vm.ordinary_has_instance(call.this(), call.arg(0))?.into())
});
/// The getter and setter of `callee` on a strict `arguments` object.
pub static THROW_TYPE_ERROR: crate::runtime::Native =
    crate::runtime::Native::new("", 0, |vm, _| Err(vm.type_error("not written yet")));
