//! The interpreter's interface. The bodies are on their way.
#![allow(unused)]

use std::cell::Cell;
use std::sync::Arc;

use loopscope_grammar::{SyntaxError, ast};

use crate::heap::{Gc, Instance, JsString, Object, ObjectData, Value, Variable};
use crate::runtime::{Completion, Native, Throw, Vm};
use crate::stack::Frame;

pub static EVAL: Native = Native::new("eval", 1, |_, _| todo!());

/// A program's text, and the name that stack traces give it.
pub struct Source {
    pub name: String,
    pub text: String,
    /** Library code of ours, whose frames stay out of the user's way. */
    pub is_internal: bool,
}
/// Both count from one, and the column counts UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineColumn {
    pub line: u32,
    pub column: u32,
}
impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Source> {
        todo!()
    }
    pub fn internal(name: impl Into<String>, text: impl Into<String>) -> Arc<Source> {
        todo!()
    }
    pub fn locate(&self, offset: u32) -> LineColumn {
        todo!()
    }
}

#[derive(Clone, Copy)]
pub enum ScriptKind {
    Classic,
    Module,
    /** The body of a function with these parameters, as a CommonJS file is. */
    FunctionBody(&'static [&'static str]),
}

/// Parsed and analysed source. It holds no value, so VMs on any thread can share it.
pub struct Script {
    pub source: Arc<Source>,
    pub program: ast::Program,
}
impl Script {
    pub fn compile(source: Arc<Source>, kind: ScriptKind) -> Result<Arc<Script>, SyntaxError> {
        todo!()
    }
    /// Whether a module has a top-level `await`.
    pub fn is_async(&self) -> bool {
        todo!()
    }
}

/// A script in one VM.
pub struct Unit {
    pub script: Arc<Script>,
    /** For the loader: the module that this is. Code from `eval` inherits it. */
    pub owner: Cell<Value>,
}
crate::trace_fields!(Unit: owner);
/// The name of the variable behind `export default` when the declaration has none.
pub const DEFAULT_EXPORT: &str = "*default*";
impl Vm {
    /// The unit is kept alive only by the functions made from it, and by whoever traces it.
    pub fn new_unit(&mut self, script: Arc<Script>) -> Gc<Unit> {
        todo!()
    }
    /// The function that runs a unit's top level. A classic script's returns its completion value. A module's returns
    /// a promise if it `is_async`. A function body's takes its parameters.
    pub fn top_level_function(&mut self, unit: Gc<Unit>) -> Object {
        todo!()
    }
    /// `new_unit`, `top_level_function` and the call, for a classic script.
    pub fn run_script(&mut self, script: Arc<Script>) -> Completion<Value> {
        todo!()
    }
    /// A module's top-level variable. It holds the hole until it is initialised.
    pub fn module_variable(&mut self, unit: Gc<Unit>, name: &str) -> Option<Variable> {
        todo!()
    }
    /// Makes an imported name stand for `variable`. Every import is bound before the module is hoisted.
    pub fn bind_import(&mut self, unit: Gc<Unit>, local: &str, variable: Variable) {
        todo!()
    }
    /// Initialises a module's `var`s and function declarations, as linking does.
    pub fn hoist_module(&mut self, unit: Gc<Unit>) {
        todo!()
    }
    /// What `new Function(...)` and its async and generator kin do. `keyword` is `"function"`, `"async function*"`...
    pub fn create_dynamic_function(&mut self, call: crate::runtime::Call, keyword: &str) -> Completion<Value> {
        todo!()
    }
    /// Runs a coroutine until it suspends or ends. After an `Err` or a `Return` it must not be resumed again.
    pub fn resume(&mut self, coroutine: Instance<Coroutine>, resumption: Resumption) -> Completion<Suspension> {
        todo!()
    }
    pub(crate) fn run_closure(&mut self, code: &Code, frame: Frame, count: u32) -> Completion<Value> {
        todo!()
    }
    pub(crate) fn construct_closure(&mut self, code: &Code, frame: Frame, count: u32) -> Completion<Value> {
        todo!()
    }
}

/// What all closures of one function share.
pub struct Code {
    pub unit: Gc<Unit>,
}
crate::trace_fields!(Code: unit);
impl Code {
    pub fn source(&self) -> &Arc<Source> {
        todo!()
    }
    pub fn span(&self) -> ast::Span {
        todo!()
    }
    /// What `toString` gives.
    pub fn source_text(&self) -> &str {
        todo!()
    }
    /// The name that the source gives it, which may be empty.
    pub fn name(&self) -> JsString {
        todo!()
    }
    /// For stack traces: its name, or else the one that V8 infers from `a.b.c = function () {}`.
    pub fn display_name(&self) -> String {
        todo!()
    }
    pub fn length(&self) -> u32 {
        todo!()
    }
    pub fn kind(&self) -> ast::FunctionKind {
        todo!()
    }
    pub fn is_async(&self) -> bool {
        todo!()
    }
    pub fn is_generator(&self) -> bool {
        todo!()
    }
    pub fn is_strict(&self) -> bool {
        todo!()
    }
    /// Whether it is a script's, module's or `eval`'s top level.
    pub fn is_top_level(&self) -> bool {
        todo!()
    }
    pub(crate) fn frame_size(&self) -> u32 {
        todo!()
    }
    pub(crate) fn new_prototype_property(&self, vm: &mut Vm, function: Object) -> Option<Object> {
        todo!()
    }
}

/// The suspended body of a generator or async function.
pub struct Coroutine;
crate::trace_fields!(Coroutine);
impl ObjectData for Coroutine {
    fn class_name(&self) -> &'static str {
        "Coroutine"
    }
}
impl Coroutine {
    pub fn function(&self) -> Object {
        todo!()
    }
    /// The offset in the function's source of the `yield` or `await` at which it waits.
    pub fn position(&self) -> u32 {
        todo!()
    }
}
#[derive(Clone, Copy)]
pub enum Resumption {
    Next(Value),
    Throw(Value),
    Return(Value),
}
/// The body does all of its own awaiting: of what an async generator yields or returns, and of a `Return` resumption.
#[derive(Clone, Copy)]
pub enum Suspension {
    Yield(Value),
    /** A sync `yield*` passes on the inner iterator's result object as it is. */
    YieldResult(Value),
    Await(Value),
    Return(Value),
}
