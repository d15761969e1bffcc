//! Lets `for await` and an async `yield*` use an ordinary iterator.

use super::async_generator::ASYNC_ITERATOR;
use super::promise::{Continuation, Outcome, Promise, Reaction};
use crate::heap::{Instance, Object, ObjectData, Value};
use crate::runtime::{Builtin, Call, Completion, IteratorRecord, Vm, method};
use crate::trace_fields;

static ASYNC_FROM_SYNC_ITERATOR: Builtin = Builtin::object(
    "Async-from-Sync Iterator",
    &[
        method("next", 1, |vm, call| forward(vm, call, Method::Next)),
        method("return", 1, |vm, call| forward(vm, call, Method::Return)),
        method("throw", 1, |vm, call| forward(vm, call, Method::Throw)),
    ],
)
.extends(&ASYNC_ITERATOR);

struct AsyncFromSync(IteratorRecord);

trace_fields!(AsyncFromSync: 0);

impl ObjectData for AsyncFromSync {
    fn class_name(&self) -> &'static str {
        "Async-from-Sync Iterator"
    }
}

pub fn wrap(vm: &mut Vm, iterator: IteratorRecord) -> Completion<IteratorRecord> {
    let wrapper = vm.new_instance(&ASYNC_FROM_SYNC_ITERATOR, AsyncFromSync(iterator));
    vm.get_iterator_direct(wrapper.object())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Next,
    Return,
    Throw,
}

fn forward(vm: &mut Vm, call: Call, method: Method) -> Completion<Value> {
    let record = vm.this_instance::<AsyncFromSync>(call, &ASYNC_FROM_SYNC_ITERATOR)?.0;
    let result = vm.new_promise();
    if let Err(reason) = vm.attempt(|vm| call_and_await(vm, record, method, call.args(), result))? {
        vm.reject_promise(result, reason);
    }
    Ok(result.into())
}

fn call_and_await(
    vm: &mut Vm,
    IteratorRecord { iterator, next }: IteratorRecord,
    method: Method,
    arguments: &[Value],
    result: Instance<Promise>,
) -> Completion<()> {
    let function = match method {
        Method::Next => Some(next),
        Method::Return => vm.get_method(iterator.into(), "return")?.map(Value::from),
        Method::Throw => vm.get_method(iterator.into(), "throw")?.map(Value::from),
    };
    let Some(function) = function else {
        if method == Method::Throw {
            vm.close_iterator(iterator)?;
            return Err(vm.type_error("The iterator does not provide a 'throw' method."));
        }
        let finished = vm.new_iterator_result(arguments.first().copied().unwrap_or_default(), true);
        return vm.resolve_promise(result, finished);
    };
    let step = vm.call(function, iterator, arguments)?;
    let step = vm.require_iterator_result(step)?;
    let (done, value) = (vm.get(step, "done")?.is_truthy(), vm.get(step, "value")?);
    let open_iterator = (!done && method != Method::Return).then_some(iterator);
    let pending = vm.new_instance_with_prototype(None, PendingStep { result, done, open_iterator });
    match vm.attempt(|vm| vm.await_value(value, Reaction::continuing(pending)))? {
        Ok(()) => Ok(()),
        Err(reason) => PendingStep::resume(vm, pending, Err(reason)),
    }
}

/// A step whose value is being awaited.
struct PendingStep {
    result: Instance<Promise>,
    done: bool,
    /// The consumer takes a rejection for the iterator's own failure, and so will not close it.
    open_iterator: Option<Object>,
}

trace_fields!(PendingStep: result, open_iterator);

impl ObjectData for PendingStep {
    fn class_name(&self) -> &'static str {
        "Async-from-Sync Iterator"
    }
}

impl Continuation for PendingStep {
    fn resume(vm: &mut Vm, this: Instance<Self>, outcome: Outcome) -> Completion<()> {
        if let (Err(_), Some(iterator)) = (outcome, this.open_iterator) {
            vm.attempt(|vm| vm.close_iterator(iterator)).map(drop)?;
        }
        let outcome = outcome.map(|value| vm.new_iterator_result(value, this.done).into());
        vm.settle_promise(this.result, outcome)
    }
}
