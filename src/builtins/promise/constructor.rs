//! The `Promise` constructor and its static methods.

use std::fmt::Display;

use super::combinators::{Combinator, combine};
use super::{Promise, Resolvers, capability, prototype};
use crate::heap::{Object, Value};
use crate::runtime::{Builtin, Call, Completion, Native, Vm, getter, method, shared};

pub static PROMISE: Builtin = Builtin::class("Promise", 1, construct)
    .statics(&[
        method("all", 1, |vm, call| combine(vm, call, Combinator::All)),
        method("allSettled", 1, |vm, call| combine(vm, call, Combinator::AllSettled)),
        method("any", 1, |vm, call| combine(vm, call, Combinator::Any)),
        shared("resolve", &RESOLVE),
        method("withResolvers", 0, with_resolvers),
        method("race", 1, |vm, call| combine(vm, call, Combinator::Race)),
        method("reject", 1, reject),
        method("try", 1, try_calling),
        getter("@@species", |_, call| Ok(call.this())),
    ])
    .prototype(prototype::MEMBERS);

pub(super) static RESOLVE: Native = Native::new("resolve", 1, resolve);

fn construct(vm: &mut Vm, call: Call) -> Completion<Value> {
    if call.new_target().is_none() {
        return Err(vm.type_error("Promise constructor cannot be invoked without 'new'"));
    }
    let Some(executor) = call.arg(0).as_callable() else {
        let executor = vm.describe(call.arg(0));
        return Err(vm.type_error(format_args!("Promise resolver {executor} is not a function")));
    };
    let promise = vm.construct_instance(call, &PROMISE, Promise::default())?;
    Resolvers::new(vm, promise).hand_to(vm, executor, Value::UNDEFINED)?;
    Ok(promise.into())
}

#[inline]
pub(super) fn this_object(vm: &mut Vm, call: Call, method: impl Display) -> Completion<Object> {
    call.this().as_object().ok_or_else(|| vm.type_error(format_args!("{method} called on non-object")))
}

fn resolve(vm: &mut Vm, call: Call) -> Completion<Value> {
    let constructor = this_object(vm, call, "PromiseResolve")?;
    capability::resolve_as(vm, constructor, call.arg(0))
}

fn reject(vm: &mut Vm, call: Call) -> Completion<Value> {
    let constructor = this_object(vm, call, "PromiseReject")?;
    capability::new_settled(vm, constructor, Err(call.arg(0)))
}

fn with_resolvers(vm: &mut Vm, call: Call) -> Completion<Value> {
    let constructor = this_object(vm, call, "Promise.withResolvers")?;
    let Resolvers { promise, resolve, reject } = Resolvers::construct(vm, constructor)?;
    Ok(vm.new_record([("promise", promise.into()), ("resolve", resolve.into()), ("reject", reject.into())]).into())
}

fn try_calling(vm: &mut Vm, call: Call) -> Completion<Value> {
    let constructor = this_object(vm, call, "Promise.try")?;
    let resolvers = Resolvers::construct(vm, constructor)?;
    let outcome = vm.attempt(|vm| vm.call(call.arg(0), Value::UNDEFINED, call.rest(1)))?;
    resolvers.settle(vm, outcome)?;
    Ok(resolvers.promise.into())
}
