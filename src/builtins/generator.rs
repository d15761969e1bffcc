//! Generator objects.

use std::cell::Cell;

use super::function::FUNCTION;
use super::iterator::ITERATOR;
use crate::heap::{Attributes, Instance, Object, ObjectData, Value};
use crate::interpreter::{Coroutine, Resumption, Suspension};
use crate::runtime::{Builtin, Call, Completion, Native, Throw, Vm, builtin, lazy, method, shared, tag};
use crate::trace_fields;

pub static GENERATOR_FUNCTION: Builtin =
    Builtin::class("GeneratorFunction", 1, |vm, call| vm.create_dynamic_function(call, "function*"))
        .extends(&FUNCTION)
        .prototype(&[
            builtin("prototype", &GENERATOR).with_attributes(Attributes::CONFIGURABLE),
            tag("GeneratorFunction"),
        ])
        .finished_by(|vm| make_constructor_read_only(vm, &GENERATOR_FUNCTION));

/// What a generator function's `prototype` inherits from.
pub static GENERATOR: Builtin = Builtin::object(
    "Generator",
    &[
        lazy("constructor", |vm| Ok(vm.prototype(&GENERATOR_FUNCTION).into()))
            .with_attributes(Attributes::CONFIGURABLE),
        shared("next", &NEXT),
        method("return", 1, |vm, call| resume_method(vm, call, "return", Resumption::Return)),
        method("throw", 1, |vm, call| resume_method(vm, call, "throw", Resumption::Throw)),
        tag("Generator"),
    ],
)
.extends(&ITERATOR);

static NEXT: Native =
    Native::new("next", 1, |vm, call| resume_method(vm, call, "next", Resumption::Next)).with_step(step);

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    NotStarted,
    Running,
    /// At a `yield`, or at its end if it has no body any more.
    Stopped,
}

pub struct Generator {
    state: Cell<State>,
    /// Dropped at the end, with all that its variables hold.
    body: Cell<Option<Instance<Coroutine>>>,
}

trace_fields!(Generator: body);

impl ObjectData for Generator {
    fn class_name(&self) -> &'static str {
        "Generator"
    }
}

impl Generator {
    pub(super) fn new(body: Instance<Coroutine>) -> Generator {
        Generator { state: Cell::new(State::NotStarted), body: Cell::new(Some(body)) }
    }

    pub(super) fn is_running(&self) -> bool {
        self.state.get() == State::Running
    }

    pub fn body(&self) -> Option<Instance<Coroutine>> {
        self.body.get()
    }

    /// The body to resume, unless it has ended. `throw` and `return` end one that has not started.
    #[inline]
    pub(super) fn enter(&self, resumption: Resumption) -> Option<Instance<Coroutine>> {
        if self.state.replace(State::Running) == State::NotStarted && !matches!(resumption, Resumption::Next(_)) {
            self.body.set(None);
        }
        self.body.get()
    }

    pub(super) fn discard_body(&self) {
        self.body.set(None);
    }

    #[inline]
    pub(super) fn leave(&self) {
        self.state.set(State::Stopped);
    }
}

/// The result of calling a generator function, whose parameters are already bound.
pub fn create(vm: &mut Vm, function: Object, body: Instance<Coroutine>) -> Completion<Value> {
    vm.pin(body);
    instantiate(vm, function, &GENERATOR, Generator::new(body))
}

pub(super) fn instantiate(
    vm: &mut Vm,
    function: Object,
    usual_prototype: &'static Builtin,
    data: impl ObjectData,
) -> Completion<Value> {
    let prototype = vm.get(function, "prototype")?.as_object().unwrap_or_else(|| vm.prototype(usual_prototype));
    Ok(vm.new_instance_with_prototype(Some(prototype), data).into())
}

pub(super) fn make_constructor_read_only(vm: &mut Vm, class: &'static Builtin) {
    let (constructor, prototype) = (vm.intrinsic(class), vm.prototype(class));
    vm.put_with(prototype, "constructor", constructor, Attributes::CONFIGURABLE);
}

#[cold]
pub(super) fn wrong_receiver(vm: &mut Vm, class: &Builtin, method: &str, this: Value) -> Throw {
    let (class, receiver) = (class.name, vm.describe(this));
    vm.type_error(format_args!("Method [{class}].prototype.{method} called on incompatible receiver {receiver}"))
}

#[inline]
fn resume_method(vm: &mut Vm, call: Call, name: &str, resumption: fn(Value) -> Resumption) -> Completion<Value> {
    Ok(match resume(vm, call.this(), name, resumption(call.arg(0)))? {
        Suspension::YieldResult(result) => result,
        Suspension::Yield(value) | Suspension::Await(value) => vm.new_iterator_result(value, false).into(),
        Suspension::Return(value) => vm.new_iterator_result(value, true).into(),
    })
}

fn step(vm: &mut Vm, this: Value) -> Completion<Option<Value>> {
    match resume(vm, this, "next", Resumption::Next(Value::UNDEFINED))? {
        Suspension::YieldResult(result) => vm.read_iterator_result(result),
        Suspension::Yield(value) | Suspension::Await(value) => Ok(Some(value)),
        Suspension::Return(_) => Ok(None),
    }
}

#[inline]
fn resume(vm: &mut Vm, this: Value, method: &str, resumption: Resumption) -> Completion<Suspension> {
    let generator = this.downcast::<Generator>().ok_or_else(|| wrong_receiver(vm, &GENERATOR, method, this))?;
    if generator.is_running() {
        return Err(vm.type_error("Generator is already running"));
    }
    let stop = match (generator.enter(resumption), resumption) {
        (Some(body), _) => vm.resume(body, resumption),
        (None, Resumption::Next(_)) => Ok(Suspension::Return(Value::UNDEFINED)),
        (None, Resumption::Return(value)) => Ok(Suspension::Return(value)),
        (None, Resumption::Throw(exception)) => Err(vm.throw(exception)),
    };
    if matches!(stop, Ok(Suspension::Return(_)) | Err(_)) {
        generator.discard_body();
    }
    generator.leave();
    stop
}
