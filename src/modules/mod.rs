//! ES modules: loading, linking and evaluating a graph of them.

use crate::heap::{Gc, Value};
use crate::interpreter::Unit;
use crate::runtime::{Completion, Vm};

/// `import(specifier, options)` in the code of `referrer`.
pub fn import_dynamically(vm: &mut Vm, _referrer: Gc<Unit>, _specifier: Value, _options: Value) -> Completion<Value> {
    Err(vm.type_error("not written yet"))
}

/// `import.meta` in the code of a module.
pub fn import_meta(vm: &mut Vm, _module: Gc<Unit>) -> Completion<Value> {
    Err(vm.type_error("not written yet"))
}
