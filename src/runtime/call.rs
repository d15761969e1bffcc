//! Calling and constructing, from nodes and from Rust.

use super::{Completion, IntoKey, Native, NativeKind, Property, Vm};
use crate::heap::{Attributes, Class, Flags, Object, PropertyKey, Value};
use crate::stack::{Activation, Frame};

/// What a native function gets.
#[derive(Clone, Copy)]
pub struct Call {
    frame: Frame,
    /// The argument count, doubled, plus one under `new`. With two fields a `Call` travels in registers.
    arguments: u32,
}

impl Call {
    #[inline(always)]
    pub fn this(self) -> Value {
        self.frame.get(Frame::THIS)
    }

    /// `undefined` if it was not given.
    #[inline(always)]
    pub fn arg(self, index: usize) -> Value {
        self.args().get(index).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn args(&self) -> &[Value] {
        self.frame.slots(Frame::FIRST_ARGUMENT, self.arguments as usize / 2)
    }

    /// The arguments from `index` on, of which there may be none.
    #[inline(always)]
    pub fn rest(&self, index: usize) -> &[Value] {
        self.args().get(index..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn callee(self) -> Object {
        self.frame.callee()
    }

    /// The name of the running built-in, as its table gives it.
    pub fn name(self) -> &'static str {
        self.callee().native().map_or("", |native| native.name)
    }

    /// `None` unless the function is being constructed.
    #[inline(always)]
    pub fn new_target(self) -> Option<Object> {
        (self.arguments % 2 == 1).then(|| self.frame.new_target().known_object())
    }

    /// One of the values given to [`Vm::new_native`].
    #[inline(always)]
    pub fn captured(self, index: usize) -> Value {
        self.callee().captures()[index].get()
    }
}

impl Value {
    #[inline(always)]
    pub fn as_callable(self) -> Option<Object> {
        self.as_object().filter(|object| object.has(Flags::CALLABLE))
    }

    #[inline(always)]
    pub fn is_callable(self) -> bool {
        self.as_callable().is_some()
    }

    #[inline(always)]
    pub fn as_constructor(self) -> Option<Object> {
        self.as_object().filter(|object| object.has(Flags::CONSTRUCTOR))
    }
}

impl Vm {
    #[inline]
    pub fn require_callable(&mut self, value: Value) -> Completion<Object> {
        value.as_callable().ok_or_else(|| self.not_a_function(value))
    }

    #[inline(always)]
    pub fn call(&mut self, callee: impl Into<Value>, this: impl Into<Value>, arguments: &[Value]) -> Completion<Value> {
        self.call_value(callee.into(), this.into(), arguments)
    }

    fn call_value(&mut self, callee: Value, this: Value, arguments: &[Value]) -> Completion<Value> {
        let callee = self.require_callable(callee)?;
        let frame = self.lay_out_call(Value::UNDEFINED, callee, this, arguments)?;
        let result = self.protecting_pins(|vm| vm.call_in(callee, frame, arguments.len() as u32))?;
        Ok(self.pin(result))
    }

    /// `value[key](...arguments)`
    pub fn invoke(&mut self, value: impl Into<Value>, key: impl IntoKey, arguments: &[Value]) -> Completion<Value> {
        let value = value.into();
        let method = self.get_value(value, key)?;
        self.call(method, value, arguments)
    }

    pub fn construct(&mut self, constructor: Object, arguments: &[Value]) -> Completion<Object> {
        self.construct_as(constructor, arguments, constructor)
    }

    pub fn construct_as(&mut self, constructor: Object, arguments: &[Value], new_target: Object) -> Completion<Object> {
        if !constructor.has(Flags::CONSTRUCTOR) {
            return Err(self.complain(constructor, "is not a constructor"));
        }
        let frame = self.lay_out_call(new_target.into(), constructor, Value::UNDEFINED, arguments)?;
        let result = self.protecting_pins(|vm| vm.construct_in(constructor, frame, arguments.len() as u32))?;
        self.pin(result).as_object().ok_or_else(|| self.complain(constructor, "did not construct an object"))
    }

    #[inline(always)]
    fn lay_out_call(
        &mut self,
        new_target: Value,
        callee: Object,
        this: Value,
        arguments: &[Value],
    ) -> Completion<Frame> {
        let space = self.stack.free_space();
        self.ensure_room(space, u32::try_from(arguments.len() + 3).unwrap_or(u32::MAX))?;
        space.set(0, new_target);
        let frame = space.window(1);
        frame.set(Frame::CALLEE, callee.into());
        frame.set(Frame::THIS, this);
        frame.fill(Frame::FIRST_ARGUMENT, arguments);
        Ok(frame)
    }

    /// The overflow check.
    #[inline(always)]
    pub(crate) fn ensure_room(&mut self, frame: Frame, size: u32) -> Completion<()> {
        if self.stack.has_room(frame, size) { Ok(()) } else { self.grow_stack(frame, size) }
    }

    #[cold]
    #[inline(never)]
    fn grow_stack(&mut self, frame: Frame, size: u32) -> Completion<()> {
        if self.stack.make_room(frame, size as usize) { Ok(()) } else { Err(self.stack_overflow()) }
    }

    /// Calls a function whose window is already filled in.
    #[inline(always)]
    fn call_in(&mut self, callee: Object, frame: Frame, count: u32) -> Completion<Value> {
        match callee.code() {
            Some(code) if callee.class() == Class::Closure => self.run_closure(&code, frame, count),
            _ => self.run_native(callee, frame, count, false),
        }
    }

    #[inline(always)]
    pub(crate) fn construct_in(&mut self, callee: Object, frame: Frame, count: u32) -> Completion<Value> {
        match callee.code() {
            Some(code) => self.construct_closure(&code, frame, count),
            None => self.run_native(callee, frame, count, true),
        }
    }

    /// A native is a frame too. Its call is a step, but never the one at which the collector runs.
    #[inline(never)]
    pub(crate) fn run_native(
        &mut self,
        callee: Object,
        frame: Frame,
        count: u32,
        constructing: bool,
    ) -> Completion<Value> {
        self.ensure_room(frame, 0)?;
        self.charge(1)?;
        self.stack.push(Activation::new(frame, count, constructing));
        let call = Call { frame, arguments: 2 * count + u32::from(constructing) };
        let body = move |vm: &mut Vm| match callee.native() {
            Some(native) => (native.function)(vm, call),
            None => vm.call_unusual(call),
        };
        let result = self.scoped(|vm| match (vm.is_monitored(), vm.is_witnessed()) {
            (false, false) => body(vm),
            (true, _) => vm.monitor_frame(None, body),
            (_, true) => vm.witness_call(call, body),
        });
        self.stack.pop();
        result
    }

    #[inline(never)]
    fn call_unusual(&mut self, call: Call) -> Completion<Value> {
        let callee = call.callee();
        if let Some(exotic) = callee.exotic() {
            return exotic.call(self, call);
        }
        let name = self.peek(callee, "name").and_then(Value::as_string).filter(|name| !name.is_empty());
        Err(match name {
            Some(name) => self.type_error(format_args!("Class constructor {name} cannot be invoked without 'new'")),
            None => self.type_error("Class constructors cannot be invoked without 'new'"),
        })
    }

    /// Makes a function's `length`, `name` and `prototype` if `key` is one of them.
    #[inline(always)]
    pub(super) fn finish_function_for(&mut self, object: Object, key: PropertyKey) {
        if object.has(Flags::UNFINISHED)
            && ["prototype", "name", "length"].into_iter().any(|name| self.key(name) == key)
        {
            self.add_function_properties(object);
        }
    }

    /// Most functions are only ever called, so their first properties wait until something could notice them.
    #[inline(always)]
    pub(crate) fn finish_function(&mut self, object: Object) {
        if object.has(Flags::UNFINISHED) {
            self.add_function_properties(object);
        }
    }

    #[inline(never)]
    fn add_function_properties(&mut self, function: Object) {
        function.set_flags(Flags::UNFINISHED, false);
        function.set_shape(self.empty_shape(function.shape().prototype()));
        let (length, name) = match (function.code(), function.native()) {
            (Some(code), _) => (code.length(), code.name()),
            (_, Some(native)) => (native.length.into(), self.heap.new_str(&native.full_name())),
            (None, None) => return,
        };
        for (key, value) in [("length", Value::from(length)), ("name", name.into())] {
            let key = self.key(key);
            self.add_slot(function, key, Property::data(value, Attributes::CONFIGURABLE));
        }
        if let Some(prototype) = function.code().and_then(|code| code.new_prototype_property(self, function)) {
            self.put_with(function, "prototype", prototype, Attributes::WRITABLE);
        }
    }
}

impl Native {
    /// Its `name` property: `get size`, `[Symbol.iterator]`.
    pub fn full_name(&self) -> String {
        let prefix = match self.kind {
            NativeKind::Getter => "get ",
            NativeKind::Setter => "set ",
            NativeKind::Plain | NativeKind::Constructor => "",
        };
        match self.name.strip_prefix("@@") {
            Some(symbol) => [prefix, "[Symbol.", symbol, "]"].concat(),
            None => [prefix, self.name].concat(),
        }
    }
}
