//! The means to settle a promise, which may be an instance of any class that acts like `Promise`.

use super::{Outcome, PROMISE, Promise};
use crate::heap::{Gc, Instance, Object, Trace, Tracer, Value};
use crate::runtime::{Call, Completion, Mode, Native, Touch, Vm};
use crate::trace_fields;

static RESOLVE: Native = Native::new("", 1, |vm, call| call_resolving_function(vm, call, Ok(call.arg(0))));
static REJECT: Native = Native::new("", 1, |vm, call| call_resolving_function(vm, call, Err(call.arg(0))));
static CAPTURE_RESOLVERS: Native = Native::new("", 2, capture_resolvers);

#[derive(Clone, Copy)]
pub enum Capability {
    /// Made by `Promise` itself, so it needs no functions.
    Own(Instance<Promise>),
    Foreign(Gc<Resolvers>),
}

impl Trace for Capability {
    fn trace(&self, tracer: &mut Tracer) {
        match self {
            Capability::Own(promise) => promise.trace(tracer),
            Capability::Foreign(resolvers) => resolvers.trace(tracer),
        }
    }
}

impl Capability {
    /// The standard's `NewPromiseCapability`. A foreign one is not pinned, though its promise and functions are.
    #[inline]
    pub fn new(vm: &mut Vm, constructor: Object) -> Completion<Capability> {
        if constructor == vm.intrinsic(&PROMISE) {
            return Ok(Capability::Own(vm.new_promise()));
        }
        Resolvers::construct(vm, constructor).map(|resolvers| Capability::Foreign(vm.heap.alloc(resolvers)))
    }

    #[inline]
    pub fn promise(self) -> Object {
        match self {
            Capability::Own(promise) => promise.object(),
            Capability::Foreign(resolvers) => resolvers.promise,
        }
    }

    #[inline]
    pub fn settle(self, vm: &mut Vm, outcome: Outcome) -> Completion<()> {
        match self {
            Capability::Own(promise) => vm.settle_promise(promise, outcome),
            Capability::Foreign(resolvers) => resolvers.settle(vm, outcome).map(drop),
        }
    }
}

/// A promise with its `resolve` and `reject` functions.
#[derive(Clone, Copy)]
pub struct Resolvers {
    pub promise: Object,
    pub resolve: Object,
    pub reject: Object,
}

trace_fields!(Resolvers: promise, resolve, reject);

impl Resolvers {
    #[inline]
    pub fn new(vm: &mut Vm, promise: Instance<Promise>) -> Resolvers {
        let captures = [promise.into(), Value::int(promise.round.get())];
        let (resolve, reject) = (vm.new_native(&RESOLVE, &captures), vm.new_native(&REJECT, &captures));
        Resolvers { promise: promise.object(), resolve, reject }
    }

    pub(super) fn construct(vm: &mut Vm, constructor: Object) -> Completion<Resolvers> {
        if constructor == vm.intrinsic(&PROMISE) {
            let promise = vm.new_promise();
            return Ok(Resolvers::new(vm, promise));
        }
        let executor = vm.new_native(&CAPTURE_RESOLVERS, &[Value::UNDEFINED; 2]);
        let promise = vm.construct(constructor, &[executor.into()])?;
        match [0, 1].map(|index| executor.captures()[index].get().as_callable()) {
            [Some(resolve), Some(reject)] => Ok(Resolvers { promise, resolve, reject }),
            _ => Err(vm.type_error("Promise resolve or reject function is not callable")),
        }
    }

    pub(super) fn settle(self, vm: &mut Vm, outcome: Outcome) -> Completion<Value> {
        match outcome {
            Ok(value) => vm.call(self.resolve, Value::UNDEFINED, &[value]),
            Err(reason) => vm.call(self.reject, Value::UNDEFINED, &[reason]),
        }
    }

    /// Calls an executor or a `then` method with both functions. If that throws, it is a rejection.
    #[inline]
    pub(super) fn hand_to(self, vm: &mut Vm, function: Object, this: Value) -> Completion<()> {
        if let Err(reason) = vm.attempt(|vm| vm.call(function, this, &[self.resolve.into(), self.reject.into()]))? {
            self.settle(vm, Err(reason))?;
        }
        Ok(())
    }
}

#[inline]
fn call_resolving_function(vm: &mut Vm, call: Call, outcome: Outcome) -> Completion<Value> {
    call.captured(0).as_object().inspect(|&promise| vm.touch(Touch::Whole(promise, Mode::Write)));
    if let (Some(promise), Some(round)) = (call.captured(0).downcast::<Promise>(), call.captured(1).as_int())
        && promise.end_round(round)
    {
        vm.apply_outcome(promise, outcome)?;
    }
    Ok(Value::UNDEFINED)
}

fn capture_resolvers(vm: &mut Vm, call: Call) -> Completion<Value> {
    if !call.captured(0).is_undefined() || !call.captured(1).is_undefined() {
        return Err(vm.type_error("Promise executor has already been invoked with non-undefined arguments"));
    }
    call.callee().captures().iter().enumerate().for_each(|(index, capture)| capture.set(call.arg(index)));
    Ok(Value::UNDEFINED)
}

/// The standard's `PromiseResolve`, for any constructor.
#[inline]
pub(super) fn resolve_as(vm: &mut Vm, constructor: Object, value: Value) -> Completion<Value> {
    match as_promise_made_by(vm, constructor, value)? {
        Some(promise) => Ok(promise.into()),
        None => new_settled(vm, constructor, Ok(value)),
    }
}

#[inline]
pub(super) fn new_settled(vm: &mut Vm, constructor: Object, outcome: Outcome) -> Completion<Value> {
    let capability = Capability::new(vm, constructor)?;
    let promise = capability.promise();
    capability.settle(vm, outcome).map(|()| promise.into())
}

#[inline]
pub(super) fn as_promise_made_by(
    vm: &mut Vm,
    constructor: Object,
    value: Value,
) -> Completion<Option<Instance<Promise>>> {
    let Some(promise) = vm.pin(value).downcast::<Promise>() else { return Ok(None) };
    Ok(vm.get(promise.object(), "constructor")?.is(constructor.into()).then_some(promise))
}
