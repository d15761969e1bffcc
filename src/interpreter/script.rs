//! Scripts, which VMs share, and units, which are scripts inside one VM.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use loopscope_grammar::{Goal, Options, SyntaxError, ast};
use rustc_hash::FxHashMap;

use super::scopes::{BindingId, BindingKind, FunctionId, Scopes, Setting, Storage};
use super::{Code, Source};
use crate::heap::{Gc, Heap, Object, Trace, Tracer, Value, Variable};
use crate::runtime::{Completion, Vm};
use crate::stack::CallSite;

#[derive(Clone, Copy)]
pub enum ScriptKind {
    Classic,
    /// A classic script that may `await` at its top level, as at a prompt. If it does, it returns a promise.
    Interactive,
    Module,
    /// The body of a function with these parameters, as a CommonJS file is.
    FunctionBody(&'static [&'static str]),
}

/// Parsed and analysed source. It holds no value, so VMs on any thread can share it.
pub struct Script {
    pub source: Arc<Source>,
    pub program: ast::Program,
    pub scopes: Scopes,
}

impl Script {
    pub fn compile(source: Arc<Source>, kind: ScriptKind, max_depth: usize) -> Result<Arc<Script>, SyntaxError> {
        let (goal, setting) = match kind {
            ScriptKind::Classic | ScriptKind::Interactive => (Goal::Script, Setting::Classic),
            ScriptKind::Module => (Goal::Module, Setting::Module),
            ScriptKind::FunctionBody(parameters) => (Goal::FunctionBody, Setting::FunctionBody(parameters)),
        };
        let allow_await = matches!(kind, ScriptKind::Interactive);
        let options = Options { goal, allow_await, max_depth: Some(max_depth), ..Options::default() };
        Script::compile_in(source, &options, setting, Scopes::default())
    }

    /// `outside` holds the scopes that a direct `eval` can see.
    pub(super) fn compile_in(
        source: Arc<Source>,
        options: &Options,
        setting: Setting,
        outside: Scopes,
    ) -> Result<Arc<Script>, SyntaxError> {
        let program = loopscope_grammar::parse(&source.text, options)?;
        let scopes = Scopes::analyse(&program, setting, outside)?;
        Ok(Arc::new(Script { source, program, scopes }))
    }

    /// Whether it has a top-level `await`.
    pub fn is_async(&self) -> bool {
        self.scopes[FunctionId::TOP].is_async
    }

    /// A tree that the program itself made counts, so that a loop of `eval`s brings collections on. A file's does not:
    /// it would only put off the collection of other garbage.
    fn heap_bytes(&self) -> usize {
        let is_dynamic = matches!(self.scopes.setting, Setting::Eval | Setting::DynamicFunction);
        if is_dynamic { 2048 + self.source.text.len() * BYTES_PER_CHARACTER } else { 0 }
    }
}

/// A script in one VM. Its top level runs at most once.
pub struct Unit {
    pub script: Arc<Script>,
    /// For the loader: the module that this is. Code from `eval` inherits it.
    pub owner: Cell<Value>,
    /// For stack traces: the call that made this code from a string.
    pub origin: Cell<Option<CallSite>>,
    /// The variables whose storage is `Fixed`.
    pub(super) variables: RefCell<FxHashMap<BindingId, Variable>>,
}

/// A rough measure of a syntax tree and its scopes.
pub(super) const BYTES_PER_CHARACTER: usize = 16;

impl Trace for Unit {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.add_bytes(self.script.heap_bytes());
        self.owner.trace(tracer);
        self.origin.trace(tracer);
        self.variables.borrow().values().for_each(|variable| variable.trace(tracer));
    }
}

impl Unit {
    pub(super) fn variable(&self, heap: &Heap, binding: BindingId) -> Variable {
        *self.variables.borrow_mut().entry(binding).or_insert_with(|| heap.alloc(Cell::new(Value::HOLE)))
    }

    fn top_level_binding(&self, name: &str) -> Option<BindingId> {
        let scopes = &self.script.scopes;
        scopes[scopes[FunctionId::TOP].scope].names.get(name).copied()
    }
}

impl Vm {
    /// The unit is kept alive only by the functions made from it, and by whoever traces it.
    pub fn new_unit(&mut self, script: Arc<Script>) -> Gc<Unit> {
        self.heap.note_growth(script.heap_bytes());
        self.heap.alloc(Unit { script, owner: Cell::default(), origin: Cell::default(), variables: RefCell::default() })
    }

    /// The function that runs a unit's top level. A classic script's returns its completion value. A module's returns
    /// a promise if it `is_async`. A function body's takes its parameters.
    pub fn top_level_function(&mut self, unit: Gc<Unit>) -> Object {
        self.new_outermost_function(unit, FunctionId::TOP, "")
    }

    /// A function that has nothing to capture, because all that it can see is `Fixed`.
    fn new_outermost_function(&mut self, unit: Gc<Unit>, function: FunctionId, name: &str) -> Object {
        let code = Code::new(self, unit, function, self.heap.new_str(name), None);
        self.pin(Code::new_closure(code, self, std::iter::empty()))
    }

    /// Runs a classic script.
    pub fn run_script(&mut self, script: Arc<Script>) -> Completion<Value> {
        let unit = self.new_unit(script);
        let function = self.top_level_function(unit);
        self.call(function, self.global(), &[])
    }

    /// A variable that a module exports. It holds the hole until it is initialised.
    pub fn module_variable(&mut self, unit: Gc<Unit>, name: &str) -> Option<Variable> {
        unit.top_level_binding(name).map(|binding| unit.variable(&self.heap, binding))
    }

    /// Makes an imported name stand for `variable`. Every import is bound before the module is hoisted.
    pub fn bind_import(&mut self, unit: Gc<Unit>, local: &str, variable: Variable) {
        unit.variables.borrow_mut().extend(unit.top_level_binding(local).map(|binding| (binding, variable)));
    }

    /// Initialises the `var`s and function declarations that another module could reach before this one runs.
    pub fn hoist_module(&mut self, unit: Gc<Unit>) {
        let scopes = &unit.script.scopes;
        let top = &scopes[scopes[FunctionId::TOP].scope];
        for &binding in top.names.values() {
            if scopes[binding].kind == BindingKind::Var && scopes[binding].storage == Storage::Fixed {
                unit.variable(&self.heap, binding).set(Value::UNDEFINED);
            }
        }
        for (name, function) in &top.functions {
            let binding = top.names[name];
            if scopes[binding].storage == Storage::Fixed {
                let closure = self.new_outermost_function(unit, *function, super::scopes::function_name(name));
                unit.variable(&self.heap, binding).set(closure.into());
            }
        }
    }
}
