//! Generator objects.

use crate::heap::{Instance, Object, Value};
use crate::interpreter::Coroutine;
use crate::runtime::{Builtin, Completion, Vm};

pub static GENERATOR_FUNCTION: Builtin = Builtin::object("GeneratorFunction", &[]);
/// What a generator function's `prototype` inherits from.
pub static GENERATOR: Builtin = Builtin::object("Generator", &[]);

/// The result of calling a generator function, whose parameters are already bound.
pub fn create(vm: &mut Vm, _function: Object, _body: Instance<Coroutine>) -> Completion<Value> {
    Err(vm.type_error("not written yet"))
}
