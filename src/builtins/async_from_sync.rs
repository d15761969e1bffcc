//! Lets `for await` and an async `yield*` use an ordinary iterator.

use crate::runtime::{Completion, IteratorRecord, Vm};

pub fn wrap(vm: &mut Vm, _iterator: IteratorRecord) -> Completion<IteratorRecord> {
    Err(vm.type_error("not written yet"))
}
