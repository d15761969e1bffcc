//! Async generator objects.

use crate::heap::{Instance, Object, Value};
use crate::interpreter::Coroutine;
use crate::runtime::{Builtin, Completion, Vm};

pub static ASYNC_GENERATOR_FUNCTION: Builtin = Builtin::object("AsyncGeneratorFunction", &[]);
/// What an async generator function's `prototype` inherits from.
pub static ASYNC_GENERATOR: Builtin = Builtin::object("AsyncGenerator", &[]);

/// The result of calling an async generator function, whose parameters are already bound.
pub fn create(vm: &mut Vm, _function: Object, _body: Instance<Coroutine>) -> Completion<Value> {
    Err(vm.type_error("not written yet"))
}
