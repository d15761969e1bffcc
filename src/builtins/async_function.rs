//! Runs the body of an async function, from one `await` to the next.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::function::FUNCTION;
use super::generator::make_constructor_read_only;
use super::promise::{Outcome, Promise, Reaction};
use crate::heap::{Instance, Value};
use crate::interpreter::{Coroutine, Resumption, Source, Suspension};
use crate::runtime::{Builtin, Completion, Vm, tag};

pub static ASYNC_FUNCTION: Builtin =
    Builtin::class("AsyncFunction", 1, |vm, call| vm.create_dynamic_function(call, "async function"))
        .extends(&FUNCTION)
        .prototype(&[tag("AsyncFunction")])
        .finished_by(|vm| make_constructor_read_only(vm, &ASYNC_FUNCTION));

/// Runs the body up to its first `await`, and gives the promise of its result.
pub fn start(vm: &mut Vm, body: Instance<Coroutine>) -> Completion<Value> {
    vm.scoped(|vm| {
        let (body, result) = (vm.pin(body), vm.new_promise());
        run(vm, body, result, Resumption::Next(Value::UNDEFINED)).map(|()| result.into())
    })
}

/// Goes on after an `await`.
#[inline]
pub(crate) fn resume(
    vm: &mut Vm,
    body: Instance<Coroutine>,
    result: Instance<Promise>,
    outcome: Outcome,
) -> Completion<()> {
    let resumption = end_await(vm, body, outcome);
    run(vm, body, result, resumption)
}

#[inline]
fn run(vm: &mut Vm, body: Instance<Coroutine>, result: Instance<Promise>, resumption: Resumption) -> Completion<()> {
    match run_to_await(vm, body, resumption, Reaction::Resume { body, result })? {
        Ok(Suspension::Return(value)) => vm.resolve_promise(result, value),
        Err(reason) => vm.settle_promise(result, Err(reason)),
        Ok(_) => Ok(()),
    }
}

/// Runs a body until it suspends or ends. If it stops at an `await`, `reaction` is left waiting there.
#[inline]
pub(super) fn run_to_await(
    vm: &mut Vm,
    body: Instance<Coroutine>,
    mut resumption: Resumption,
    reaction: Reaction,
) -> Completion<Result<Suspension, Value>> {
    loop {
        let stop = vm.attempt(|vm| vm.resume(body, resumption))?;
        let Ok(Suspension::Await(value)) = stop else { return Ok(stop) };
        match vm.attempt(|vm| vm.await_value(value, reaction))? {
            Ok(()) => {
                vm.jobs.awaits.add(&body, 1);
                return Ok(stop);
            }
            Err(exception) => resumption = Resumption::Throw(exception),
        }
    }
}

#[inline]
pub(super) fn end_await(vm: &mut Vm, body: Instance<Coroutine>, outcome: Outcome) -> Resumption {
    vm.jobs.awaits.add(&body, -1);
    outcome.map_or_else(Resumption::Throw, Resumption::Next)
}

/// An `await` in the source, at which some calls are suspended.
#[derive(Clone)]
pub struct PendingAwait {
    pub source: Arc<Source>,
    pub position: u32,
    pub calls: usize,
    /// Whether it is outside every function of a module.
    pub is_top_level: bool,
}

/// Counts by place, since the collector frees a call that nothing can resume, and those are the ones to report.
#[derive(Default)]
pub(crate) struct AwaitCounts(FxHashMap<(usize, u32), PendingAwait>);

impl AwaitCounts {
    #[inline]
    fn add(&mut self, body: &Coroutine, change: isize) {
        let Some(code) = body.function().code() else { return };
        let place = (Arc::as_ptr(code.source()).addr(), body.position());
        if let Some(pending) = self.0.get_mut(&place) {
            pending.calls = pending.calls.saturating_add_signed(change);
            return;
        }
        // `eval` can make new places without end.
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, pending| pending.calls > 0);
            self.0.reserve(self.0.len());
        }
        let (source, is_top_level) = (code.source().clone(), code.is_top_level());
        self.0.insert(place, PendingAwait { source, position: place.1, calls: 1, is_top_level });
    }
}

impl Vm {
    /// Where async functions are waiting, in source order. Once the event loop is empty, they will wait for ever.
    pub fn pending_awaits(&self) -> Vec<PendingAwait> {
        let mut places: Vec<_> = self.jobs.awaits.0.values().filter(|pending| pending.calls > 0).cloned().collect();
        places.sort_by_cached_key(|pending| (pending.source.name.clone(), pending.position, pending.calls));
        places
    }
}
