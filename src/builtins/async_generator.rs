//! Async generator objects: a generator, and a queue of the requests that it answers one at a time.

use std::cell::Cell;

use super::async_function::{end_await, run_to_await};
use super::function::FUNCTION;
use super::generator::{Generator, instantiate, make_constructor_read_only, wrong_receiver};
use super::promise::{Outcome, Promise, Reaction};
use crate::heap::{Attributes, Gc, Instance, Object, ObjectData, Value};
use crate::interpreter::{Coroutine, Resumption, Suspension};
use crate::runtime::{Builtin, Call, Completion, Vm, builtin, lazy, method, tag};
use crate::trace_fields;

pub static ASYNC_GENERATOR_FUNCTION: Builtin =
    Builtin::class("AsyncGeneratorFunction", 1, |vm, call| vm.create_dynamic_function(call, "async function*"))
        .extends(&FUNCTION)
        .prototype(&[
            builtin("prototype", &ASYNC_GENERATOR).with_attributes(Attributes::CONFIGURABLE),
            tag("AsyncGeneratorFunction"),
        ])
        .finished_by(|vm| make_constructor_read_only(vm, &ASYNC_GENERATOR_FUNCTION));

/// What an async generator function's `prototype` inherits from.
pub static ASYNC_GENERATOR: Builtin = Builtin::object(
    "AsyncGenerator",
    &[
        lazy("constructor", |vm| Ok(vm.prototype(&ASYNC_GENERATOR_FUNCTION).into()))
            .with_attributes(Attributes::CONFIGURABLE),
        method("next", 1, |vm, call| request(vm, call, "next", Resumption::Next)),
        method("return", 1, |vm, call| request(vm, call, "return", Resumption::Return)),
        method("throw", 1, |vm, call| request(vm, call, "throw", Resumption::Throw)),
        tag("AsyncGenerator"),
    ],
)
.extends(&ASYNC_ITERATOR);

/// What every built-in async iterator inherits from.
pub static ASYNC_ITERATOR: Builtin =
    Builtin::object("AsyncIterator", &[method("@@asyncIterator", 0, |_, call| Ok(call.this()))]);

pub struct AsyncGenerator {
    /// It counts as running for as long as a request is being answered, at an `await` too.
    generator: Generator,
    first: Cell<Option<Gc<Request>>>,
    last: Cell<Option<Gc<Request>>>,
}

trace_fields!(AsyncGenerator: generator, first);

impl ObjectData for AsyncGenerator {
    fn class_name(&self) -> &'static str {
        "AsyncGenerator"
    }
}

/// A call of `next`, `return` or `throw` whose promise is not resolved yet.
struct Request {
    kind: fn(Value) -> Resumption,
    argument: Value,
    result: Instance<Promise>,
    next: Cell<Option<Gc<Request>>>,
}

trace_fields!(Request: argument, result, next);

impl AsyncGenerator {
    pub fn body(&self) -> Option<Instance<Coroutine>> {
        self.generator.body()
    }

    /// The promise of the request that is being answered.
    pub fn next_result(&self) -> Option<Instance<Promise>> {
        self.first.get().map(|request| request.result)
    }

    fn enqueue(&self, request: Gc<Request>) {
        match self.last.replace(Some(request)) {
            Some(previous) => previous.next.set(Some(request)),
            None => self.first.set(Some(request)),
        }
    }

    fn answer_first(&self, vm: &mut Vm, outcome: Outcome, done: bool) -> Completion<()> {
        let Some(request) = self.first.get() else { return Ok(()) };
        self.first.set(request.next.get());
        self.last.update(|last| last.filter(|&last| last != request));
        let outcome = outcome.map(|value| vm.new_iterator_result(value, done).into());
        vm.settle_promise(request.result, outcome)
    }
}

/// The result of calling an async generator function, whose parameters are already bound.
pub fn create(vm: &mut Vm, function: Object, body: Instance<Coroutine>) -> Completion<Value> {
    let generator = Generator::new(vm.pin(body));
    instantiate(vm, function, &ASYNC_GENERATOR, AsyncGenerator { generator, first: None.into(), last: None.into() })
}

fn request(vm: &mut Vm, call: Call, method: &str, kind: fn(Value) -> Resumption) -> Completion<Value> {
    let Some(this) = call.this().downcast::<AsyncGenerator>() else {
        return vm.promise_of(|vm| Err(wrong_receiver(vm, &ASYNC_GENERATOR, method, call.this()))).map(Value::from);
    };
    let result = vm.new_promise();
    this.enqueue(vm.heap.alloc(Request { kind, argument: call.arg(0), result, next: None.into() }));
    if !this.generator.is_running() {
        serve_requests(vm, this)?;
    }
    Ok(result.into())
}

/// Goes on after an `await` in the body, or after awaiting what `return` was given once the body had ended.
pub(crate) fn resume(vm: &mut Vm, this: Instance<AsyncGenerator>, outcome: Outcome) -> Completion<()> {
    let progress = match this.body() {
        Some(body) => {
            let resumption = end_await(vm, body, outcome);
            run_body(vm, this, body, resumption)?
        }
        None => this.answer_first(vm, outcome, true).map(|()| Progress::Answered)?,
    };
    if progress == Progress::Answered { serve_requests(vm, this) } else { Ok(()) }
}

#[derive(PartialEq, Eq)]
enum Progress {
    Answered,
    Awaiting,
}

/// Answers requests until none is left, or one has to wait.
fn serve_requests(vm: &mut Vm, this: Instance<AsyncGenerator>) -> Completion<()> {
    while let Some(request) = this.first.get() {
        let resumption = (request.kind)(request.argument);
        let progress = vm.scoped(|vm| match this.generator.enter(resumption) {
            Some(body) => run_body(vm, this, body, resumption),
            None => answer_without_body(vm, this, resumption),
        })?;
        if progress == Progress::Awaiting {
            return Ok(());
        }
    }
    this.generator.leave();
    Ok(())
}

fn run_body(
    vm: &mut Vm,
    this: Instance<AsyncGenerator>,
    body: Instance<Coroutine>,
    resumption: Resumption,
) -> Completion<Progress> {
    let (outcome, done) = match run_to_await(vm, body, resumption, Reaction::ResumeGenerator(this))? {
        Ok(Suspension::Await(_)) => return Ok(Progress::Awaiting),
        Ok(Suspension::Yield(value) | Suspension::YieldResult(value)) => (Ok(value), false),
        Ok(Suspension::Return(value)) => (Ok(value), true),
        Err(exception) => (Err(exception), true),
    };
    if done {
        this.generator.discard_body();
    }
    this.answer_first(vm, outcome, done).map(|()| Progress::Answered)
}

fn answer_without_body(vm: &mut Vm, this: Instance<AsyncGenerator>, resumption: Resumption) -> Completion<Progress> {
    let outcome = match resumption {
        Resumption::Next(_) => Ok(Value::UNDEFINED),
        Resumption::Throw(exception) => Err(exception),
        Resumption::Return(value) => match vm.attempt(|vm| vm.await_value(value, Reaction::ResumeGenerator(this)))? {
            Ok(()) => return Ok(Progress::Awaiting),
            Err(exception) => Err(exception),
        },
    };
    this.answer_first(vm, outcome, true).map(|()| Progress::Answered)
}
