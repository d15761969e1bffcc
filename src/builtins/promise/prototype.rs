//! `then`, `catch` and `finally`.

use super::constructor::this_object;
use super::{Capability, PROMISE, Promise, Reaction, capability};
use crate::heap::{Instance, Object, Value};
use crate::runtime::{Call, Completion, Member, Native, Vm, method, shared, tag};

pub(super) const MEMBERS: &[Member] =
    &[shared("then", &THEN), method("catch", 1, catch), method("finally", 1, finally), tag("Promise")];

static THEN: Native = Native::new("then", 2, then);
static THEN_FINALLY: Native = Native::new("", 1, |vm, call| run_finally(vm, call, &RETURN_CAPTURED));
static CATCH_FINALLY: Native = Native::new("", 1, |vm, call| run_finally(vm, call, &THROW_CAPTURED));
static RETURN_CAPTURED: Native = Native::new("", 0, |_, call| Ok(call.captured(0)));
static THROW_CAPTURED: Native = Native::new("", 0, |vm, call| Err(vm.throw(call.captured(0))));

fn then(vm: &mut Vm, call: Call) -> Completion<Value> {
    let promise = vm.this_instance::<Promise>(call, &PROMISE)?;
    let constructor = species_of(vm, promise.object())?;
    let result = Capability::new(vm, constructor)?;
    vm.add_reaction(promise, Reaction::then(call.arg(0), call.arg(1), result));
    Ok(result.promise().into())
}

fn catch(vm: &mut Vm, call: Call) -> Completion<Value> {
    vm.invoke(call.this(), "then", &[Value::UNDEFINED, call.arg(0)])
}

fn finally(vm: &mut Vm, call: Call) -> Completion<Value> {
    let promise = this_object(vm, call, "Promise.prototype.finally")?;
    let (callback, constructor) = (call.arg(0), species_of(vm, promise)?);
    let handlers = [&THEN_FINALLY, &CATCH_FINALLY].map(|handler| {
        if callback.is_callable() { vm.new_native(handler, &[callback, constructor.into()]).into() } else { callback }
    });
    vm.invoke(promise, "then", &handlers)
}

/// Calls the callback, waits for what it returns, and then has `restore` repeat the original outcome.
fn run_finally(vm: &mut Vm, call: Call, restore: &'static Native) -> Completion<Value> {
    let result = vm.call(call.captured(0), Value::UNDEFINED, &[])?;
    let promise = capability::resolve_as(vm, call.captured(1).known_object(), result)?;
    let restore = vm.new_native(restore, &[call.arg(0)]);
    vm.invoke(promise, "then", &[restore.into()])
}

#[inline]
fn species_of(vm: &mut Vm, promise: Object) -> Completion<Object> {
    let usual = vm.intrinsic(&PROMISE);
    if has_usual_species(vm, promise, usual) { Ok(usual) } else { vm.species_constructor(promise, usual) }
}

/// Whether asking for the promise's species would give `Promise` and run none of the program's code.
#[inline]
fn has_usual_species(vm: &mut Vm, promise: Object, usual: Object) -> bool {
    vm.is_own_species(usual) && vm.peek(promise, "constructor").is_some_and(|constructor| constructor.is(usual.into()))
}

/// A promise on which nobody could tell calling `then`, and dropping its result, from adding a reaction.
#[inline]
pub(super) fn as_plain_promise(vm: &mut Vm, value: Value, then: Value) -> Option<Instance<Promise>> {
    let promise = value.downcast::<Promise>().filter(|_| then.is_native(&THEN))?;
    let usual = vm.intrinsic(&PROMISE);
    has_usual_species(vm, promise.object(), usual).then_some(promise)
}
