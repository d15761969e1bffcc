//! Enters and leaves a function that is written in JavaScript.

use loopscope_grammar::ast::FunctionKind;

use super::code::Executable;
use super::nodes::Evaluate;
use super::{Code, lower};
use crate::heap::{Class, Value};
use crate::runtime::{Completion, Vm};
use crate::stack::{Activation, Frame};

impl Vm {
    /// The caller has put the callee, `this` and `count` arguments in `frame`.
    #[inline(always)]
    pub(crate) fn run_closure(&mut self, code: &Code, frame: Frame, count: u32) -> Completion<Value> {
        let executable = self.enter(code, Activation::new(frame, count, false))?;
        if executable.coerces_this && !frame.get(Frame::THIS).is_object() {
            self.coerce_this(frame);
        }
        let result = self.run_body(executable, frame);
        self.stack.pop();
        result
    }

    /// The same under `new`. A derived constructor's body checks its own result.
    #[inline(always)]
    pub(crate) fn construct_closure(&mut self, code: &Code, frame: Frame, count: u32) -> Completion<Value> {
        let executable = self.enter(code, Activation::new(frame, count, true))?;
        let result = self.create_this(code, frame).and_then(|()| self.run_body(executable, frame));
        self.stack.pop();
        result.map(|result| if result.is_object() { result } else { frame.get(Frame::THIS) })
    }

    /// Readies the frame and pushes its activation, which the caller pops.
    #[inline(always)]
    fn enter<'a>(&mut self, code: &'a Code, activation: Activation) -> Completion<&'a Executable> {
        let executable = code.executable.get().unwrap_or_else(|| self.lower_for_first_call(code));
        self.ensure_room(activation.frame, executable.frame_size)?;
        let mut slot = Frame::FIRST_ARGUMENT + activation.argument_count().min(executable.parameter_count);
        // `black_box` keeps this a plain loop. Most functions clear few slots, and a vector loop is slow to start.
        while slot < executable.cleared_end {
            activation.frame.set(slot, Value::UNDEFINED);
            slot += 1;
            std::hint::black_box(());
        }
        self.stack.push(activation);
        Ok(executable)
    }

    #[inline(always)]
    fn run_body(&mut self, executable: &Executable, frame: Frame) -> Completion<Value> {
        self.tick()?;
        executable.body.evaluate(self, frame).map(|result| self.returned_value(result))
    }

    /// A body yields its result, unless a `return` deep inside it had to send a signal.
    #[inline(always)]
    pub(super) fn returned_value(&self, result: Value) -> Value {
        if result.is_signal() { self.in_flight } else { result }
    }

    #[cold]
    #[inline(never)]
    fn lower_for_first_call<'a>(&mut self, code: &'a Code) -> &'a Executable {
        code.executable.get_or_init(|| self.scoped(|vm| lower::function(vm, code)))
    }

    #[inline(never)]
    fn coerce_this(&mut self, frame: Frame) {
        let this = frame.get(Frame::THIS);
        let object =
            self.primitive_prototype(this).map_or(self.global(), |prototype| self.new_wrapper(this, prototype));
        frame.set(Frame::THIS, object.into());
    }

    #[inline(always)]
    fn create_this(&mut self, code: &Code, frame: Frame) -> Completion<()> {
        if code.kind == FunctionKind::DerivedConstructor {
            frame.set(Frame::THIS, Value::HOLE);
            return Ok(());
        }
        let prototype = match code.prototype_cache.read(self, frame.new_target())?.as_object() {
            Some(prototype) => prototype,
            None => self.fallback_prototype(frame.new_target().known_object(), self.object_prototype())?,
        };
        let shape = self.empty_shape(Some(prototype));
        let this = self.heap.new_object(Class::Ordinary, shape, &[], shape.expected_slots.get().into());
        frame.set(Frame::THIS, this.into());
        Ok(())
    }
}
