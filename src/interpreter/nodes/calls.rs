//! Nodes for calls and `new`. Each evaluates its arguments straight into the callee's window.

use loopscope_grammar::ast::Span;

use super::*;
use crate::heap::Class;

/// The arguments are an array for the commonest counts, so that the loop over them unrolls.
pub trait Arguments: AsRef<[Input]> + 'static {}

impl<A: AsRef<[Input]> + 'static> Arguments for A {}

/// What every kind of call has.
pub struct Site<A> {
    pub arguments: A,
    pub place: CallPlace,
}

#[derive(Clone, Copy)]
pub struct CallPlace {
    /// The slot at which the callee's frame starts.
    pub window: u32,
    pub position: u32,
    /// For the message if it is not a function.
    pub callee: Span,
}

impl<A: Arguments> Site<A> {
    #[inline(always)]
    fn fill_window(&self, vm: &mut Vm, frame: Frame, callee: Value, this: Value) -> Completion<(Frame, u32)> {
        let window = frame.window(self.place.window);
        window.set(Frame::CALLEE, callee);
        window.set(Frame::THIS, this);
        evaluate_into(self.arguments.as_ref(), vm, frame, window.window(Frame::FIRST_ARGUMENT))?;
        vm.stack.set_position(self.place.position);
        Ok((window, self.arguments.as_ref().len() as u32))
    }

    #[inline(always)]
    fn call(&self, vm: &mut Vm, frame: Frame, callee: Value, this: Value) -> Completion<Value> {
        let (window, count) = self.fill_window(vm, frame, callee, this)?;
        match callee
            .as_object()
            .filter(|function| function.class() == Class::Closure)
            .and_then(|function| function.code())
        {
            Some(code) => vm.run_closure(&code, window, count),
            None => self.place.call_other(vm, frame, count),
        }
    }
}

impl CallPlace {
    /// A native, a bound function, a proxy, a class, or no function at all.
    #[inline(never)]
    fn call_other(&self, vm: &mut Vm, frame: Frame, count: u32) -> Completion<Value> {
        let window = frame.window(self.window);
        match window.get(Frame::CALLEE).as_callable() {
            Some(callee) => vm.run_native(callee, window, count, false),
            None => Err(vm.complain_about(frame, self.callee, "is not a function")),
        }
    }
}

/// `callee(...)`, where `this` is `undefined` or has already been worked out.
pub struct CallFunction<C, T, A> {
    pub callee: C,
    pub this: T,
    pub site: Site<A>,
}

impl<C: Evaluate, T: Operand, A: Arguments> Evaluate for CallFunction<C, T, A> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let callee = self.callee.evaluate(vm, frame)?;
        let this = self.this.evaluate_keeping(vm, frame, callee)?;
        self.site.call(vm, frame, callee, this)
    }
}

/// `object.name(...)`
pub struct CallMethod<O, A> {
    pub object: O,
    pub cache: MethodCache,
    pub site: Site<A>,
}

impl<O: Evaluate, A: Arguments> Evaluate for CallMethod<O, A> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let this = self.object.evaluate(vm, frame)?;
        let callee = self.cache.read(vm, this, self.site.place.position)?;
        self.site.call(vm, frame, callee, this)
    }
}

/// `new callee(...)`, and `super(...)`, which passes on its own `new.target`.
pub struct Construct<C, A> {
    pub callee: C,
    pub new_target: Option<Input>,
    pub site: Site<A>,
}

impl<C: Evaluate, A: Arguments> Evaluate for Construct<C, A> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let callee = self.callee.evaluate(vm, frame)?;
        let new_target = self.new_target.as_ref().map_or(Ok(callee), |target| target.evaluate(vm, frame))?;
        frame.set(self.site.place.window - 1, new_target);
        let (window, count) = self.site.fill_window(vm, frame, callee, Value::UNDEFINED)?;
        match callee.as_constructor() {
            Some(constructor) => vm.construct_in(constructor, window, count),
            None => Err(vm.complain_about(frame, self.site.place.callee, "is not a constructor")),
        }
    }
}

pub struct NewTarget;

impl Evaluate for NewTarget {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        Ok(if vm.stack.top().is_constructing() { frame.new_target() } else { Value::UNDEFINED })
    }
}
