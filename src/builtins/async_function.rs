//! Runs the body of an async function, from one `await` to the next.

use crate::heap::{Instance, Value};
use crate::interpreter::Coroutine;
use crate::runtime::{Builtin, Completion, Vm};

pub static ASYNC_FUNCTION: Builtin = Builtin::object("AsyncFunction", &[]);

/// Runs the body up to its first `await`, and gives the promise of its result.
pub fn start(vm: &mut Vm, _body: Instance<Coroutine>) -> Completion<Value> {
    Err(vm.type_error("not written yet"))
}
