//! What all the closures of one function share.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use loopscope_grammar::ast::{FunctionKind, Span};

use super::nodes::{Node, ReadCache};
use super::scopes::{Body, FunctionId, FunctionScope};
use super::{Source, Unit};
use crate::builtins::async_function::ASYNC_FUNCTION;
use crate::builtins::async_generator::{ASYNC_GENERATOR, ASYNC_GENERATOR_FUNCTION};
use crate::builtins::generator::{GENERATOR, GENERATOR_FUNCTION};
use crate::heap::{Attributes, Class, Flags, Gc, JsString, Object, Shape, Trace, Tracer, Value};
use crate::runtime::Vm;
use crate::trace_fields;

pub struct Code {
    /// Made at the first call.
    pub(super) executable: OnceCell<Executable>,
    pub unit: Gc<Unit>,
    pub(super) function: FunctionId,
    /// Finds `new.target.prototype` when the function is constructed.
    pub(super) prototype_cache: ReadCache,
    pub(super) kind: FunctionKind,
    /// With the next two, what a new closure's header holds.
    class: Class,
    flags: Flags,
    shape: Shape,
    name: JsString,
    /// The `a.b` of `a.b = function () {}`.
    assigned_to: Option<Span>,
}

trace_fields!(Code: executable, unit, shape, name);

/// A function, lowered.
pub(super) struct Executable {
    pub body: Node,
    pub frame_size: u32,
    pub parameter_count: u32,
    /// A call sets the slots from the last argument up to here to `undefined`: missing parameters, then `var`s.
    pub cleared_end: u32,
    /// Whether it is sloppy and uses a `this`, which must then be an object.
    pub coerces_this: bool,
    /// In a generator or async function, the part that can suspend.
    pub resumable: Option<Resumable>,
    /// What the nodes point to.
    pub constants: Vec<Value>,
    pub inner_functions: Vec<Gc<Code>>,
}

pub(super) struct Resumable {
    pub body: Node,
    /// How many operands it may have to keep while it is suspended.
    pub saved_count: u32,
}

impl Trace for Executable {
    fn trace(&self, tracer: &mut Tracer) {
        self.constants.trace(tracer);
        self.inner_functions.trace(tracer);
    }
}

/// The shapes of fresh generator, async and async generator functions.
#[derive(Default)]
struct CoroutineFunctionShapes([Cell<Option<Shape>>; 3]);

trace_fields!(CoroutineFunctionShapes: 0);

fn closure_shape(vm: &mut Vm, is_async: bool, is_generator: bool) -> Shape {
    let (index, builtin) = match (is_async, is_generator) {
        (false, false) => return vm.realm.function_shape,
        (false, true) => (0, &GENERATOR_FUNCTION),
        (true, false) => (1, &ASYNC_FUNCTION),
        (true, true) => (2, &ASYNC_GENERATOR_FUNCTION),
    };
    let known = &vm.state::<CoroutineFunctionShapes>().0[index];
    let prototype = vm.prototype(builtin);
    let shape = known.get().unwrap_or_else(|| vm.unfinished_function_shape(prototype));
    known.set(Some(shape));
    shape
}

impl Code {
    pub(super) fn new(
        vm: &mut Vm,
        unit: Gc<Unit>,
        function: FunctionId,
        name: JsString,
        assigned_to: Option<Span>,
    ) -> Gc<Code> {
        let FunctionScope { kind, is_async, is_generator, .. } = unit.script.scopes[function];
        let is_class = matches!(kind, FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor);
        let can_construct = is_class || kind == FunctionKind::Normal && !is_async && !is_generator;
        let shape = closure_shape(vm, is_async, is_generator);
        let prototype_cache = ReadCache::new(vm.key("prototype"), unit.script.scopes[function].span.start);
        let class = if is_class { Class::ClassConstructor } else { Class::Closure };
        let flags = if can_construct { Flags::CONSTRUCTOR } else { Flags::empty() };
        vm.heap.alloc(Code {
            executable: OnceCell::new(),
            unit,
            function,
            prototype_cache,
            kind,
            class,
            flags,
            shape,
            name,
            assigned_to,
        })
    }

    #[inline(always)]
    pub(super) fn new_closure(code: Gc<Code>, vm: &Vm, captures: impl ExactSizeIterator<Item = Value>) -> Object {
        vm.heap.new_closure(code.class, code.flags, code.shape, code, captures)
    }

    pub fn scope(&self) -> &FunctionScope {
        &self.unit.script.scopes[self.function]
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.unit.script.source
    }

    /// For a constructor, the whole class.
    pub fn span(&self) -> Span {
        let scopes = &self.unit.script.scopes;
        let class_scope = scopes[self.scope().scope].parent.filter(|_| self.class == Class::ClassConstructor);
        class_scope
            .map_or(self.scope().span, |scope| Span { start: scopes[scope].start, end: scopes.end_of_class(scope) })
    }

    /// What `toString` gives.
    pub fn source_text(&self) -> &str {
        self.text_of(self.span())
    }

    fn text_of(&self, span: Span) -> &str {
        &self.source().text[span.start as usize..span.end as usize]
    }

    /// The name that the source gives it, which may be empty.
    pub fn name(&self) -> JsString {
        self.name
    }

    /// For stack traces: its name, or else the one that V8 infers from `a.b.c = function () {}`.
    pub fn display_name(&self) -> String {
        match self.assigned_to.filter(|_| self.name.is_empty()) {
            Some(target) => self.text_of(target).replace(".prototype.", ".").trim_start_matches("this.").to_owned(),
            None => self.name.to_string(),
        }
    }

    pub fn length(&self) -> u32 {
        let Body::Function(function) = &self.scope().body else { return 0 };
        function.parameters.iter().take_while(|parameter| parameter.initializer.is_none()).count() as u32
    }

    pub fn kind(&self) -> FunctionKind {
        self.kind
    }

    pub fn is_async(&self) -> bool {
        self.scope().is_async
    }

    pub fn is_generator(&self) -> bool {
        self.scope().is_generator
    }

    pub fn is_strict(&self) -> bool {
        self.scope().is_strict
    }

    /// Whether it is a script's, module's or `eval`'s top level.
    pub fn is_top_level(&self) -> bool {
        self.function == FunctionId::TOP
    }

    #[inline(always)]
    pub(crate) fn frame_size(&self) -> u32 {
        self.executable.get().map_or(0, |executable| executable.frame_size)
    }

    /// The `prototype` property that a new function starts with. A class gets its own when it is defined.
    pub(crate) fn new_prototype_property(&self, vm: &mut Vm, function: Object) -> Option<Object> {
        if self.is_generator() {
            let parent = vm.prototype(if self.is_async() { &ASYNC_GENERATOR } else { &GENERATOR });
            return Some(vm.new_object_with_prototype(Some(parent)));
        }
        (self.class == Class::Closure && self.flags.contains(Flags::CONSTRUCTOR)).then(|| {
            let prototype = vm.new_object();
            vm.put_with(prototype, "constructor", function, Attributes::HIDDEN);
            prototype
        })
    }
}
