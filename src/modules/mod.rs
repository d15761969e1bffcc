//! ES modules: loading, linking and evaluating a graph of them.
//!
//! Nothing here knows of files or URLs; the host's [`Loader`] does. A host runs its entry module with [`load`] or
//! [`define`], then [`link`], then [`evaluate`]. Every walk over the graph is a loop, since import chains can be long.

mod dynamic_import;
mod entries;
mod evaluation;
mod linking;
mod namespace;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use dynamic_import::owner_or_name;
pub use dynamic_import::{ImportStage, import_dynamically};
pub use evaluation::{Obstacle, evaluate, evaluate_now};
pub use linking::link;
use loopscope_grammar::SyntaxError;
pub use loopscope_grammar::ast::ModuleRequest;
use loopscope_grammar::ast::Name;
pub use namespace::{Namespace, namespace};
use rustc_hash::FxHashMap;

use crate::heap::{Gc, Instance, Object, ObjectData, Value, Variable};
use crate::interpreter::{Script, Source, Unit};
use crate::runtime::{Completion, Throw, Vm};
use crate::trace_fields;

/// How a host finds modules. Each has a name, such as its URL, and is loaded once for each name and `type` attribute.
pub trait Loader {
    /// The name of the module that `request` asks for. It also refuses attributes that the host does not support.
    ///
    /// `referrer` is the name of the asking module. For other code it is its unit's `owner` if that is a string, or
    /// else its source's name.
    fn resolve(&self, vm: &mut Vm, referrer: &str, request: &ModuleRequest) -> Completion<String>;

    fn load(&self, vm: &mut Vm, name: &str, request: &ModuleRequest) -> Completion<Contents>;

    /// Gives a module's `import.meta` its properties, on first use.
    fn fill_import_meta(&self, _vm: &mut Vm, _name: &str, _meta: Object) -> Completion<()> {
        Ok(())
    }

    /// Arranges for `start` to be called, at which an `import()` loads and runs its module.
    fn schedule_import(&self, vm: &mut Vm, _referrer: &str, _request: &ModuleRequest, start: Object) {
        vm.enqueue_microtask(start);
    }

    /// How many extra microtasks an `import()` takes at this stage, in a host whose own loader is made of promises.
    fn ticks_after(&self, _stage: ImportStage) -> u32 {
        0
    }

    /// Throws for an import that names no export. A host may add the place to the error.
    fn throw_link_error(&self, vm: &mut Vm, _source: &Arc<Source>, error: SyntaxError) -> Throw {
        vm.syntax_error(error)
    }
}

pub enum Contents {
    /// Compiled as `ScriptKind::Module`.
    Source(Arc<Script>),
    /// A module whose only export is this `default`, as a JSON file's is.
    Default(Value),
    /// A built-in or CommonJS module. When its turn comes `evaluate` is called, and must return an object with a
    /// property for each of `names`.
    Synthetic { names: Vec<String>, evaluate: Object },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Status {
    #[default]
    Unlinked,
    Linked,
    Evaluating,
    /// It waits for a top-level `await`, its own or a dependency's.
    EvaluatingAsync,
    /// It has ended, perhaps with an error.
    Evaluated,
}

#[derive(Default)]
pub struct Module {
    pub name: String,
    status: Cell<Status>,
    /// Only a module made from source has one.
    unit: Option<Gc<Unit>>,
    /// Only a synthetic module has one.
    evaluate: Option<Object>,
    entries: entries::Entries,
    /// The module behind each of its requests, as far as they are loaded.
    dependencies: RefCell<Vec<Instance<Module>>>,
    /// The variable behind each export that has been looked up. A module without source has them all from the start.
    resolved: RefCell<FxHashMap<Name, Variable>>,
    namespace: OnceCell<Variable>,
    meta: OnceCell<Object>,
    progress: evaluation::Progress,
}

trace_fields!(Module: unit, evaluate, dependencies, resolved, namespace, meta, progress);
trace_fields!(Name);

impl ObjectData for Module {
    fn class_name(&self) -> &'static str {
        "Module"
    }
}

impl Module {
    fn status(&self) -> Status {
        self.status.get()
    }

    pub fn script(&self) -> Option<&Arc<Script>> {
        self.unit.as_ref().map(|unit| &unit.script)
    }

    fn dependency(&self, request: usize) -> Option<Instance<Module>> {
        self.dependencies.borrow().get(request).copied()
    }
}

#[derive(Default)]
struct Registry {
    loader: RefCell<Option<Rc<dyn Loader>>>,
    /// By name and `type` attribute, which is empty for JavaScript.
    modules: RefCell<FxHashMap<(String, String), Instance<Module>>>,
    async_modules_started: Cell<u64>,
}

trace_fields!(Registry: modules);

pub fn install_loader(vm: &mut Vm, loader: Rc<dyn Loader>) {
    vm.state::<Registry>().loader.replace(Some(loader));
}

fn loader(vm: &mut Vm) -> Completion<Rc<dyn Loader>> {
    let loader = vm.state::<Registry>().loader.borrow().clone();
    loader.ok_or_else(|| vm.type_error("This host does not load modules"))
}

/// The module that a request stands for, from the loader unless it is known. Its imports are left to [`link`].
pub fn load(vm: &mut Vm, referrer: &str, request: &ModuleRequest) -> Completion<Instance<Module>> {
    let loader = loader(vm)?;
    let kind = request.attributes.iter().find(|(key, _)| key == "type").map(|(_, kind)| kind.clone());
    let key = (loader.resolve(vm, referrer, request)?, kind.unwrap_or_default());
    if let Some(&known) = vm.state::<Registry>().modules.borrow().get(&key) {
        return Ok(known);
    }
    let contents = loader.load(vm, &key.0, request)?;
    Ok(register(vm, key, contents))
}

/// What a module imports, for a host that must fetch all of it before it links.
pub fn requests_of(script: &Script) -> Vec<ModuleRequest> {
    entries::Entries::of(&script.program).requests
}

/// The JavaScript module of this name, if it has been loaded.
pub fn find(vm: &mut Vm, name: &str) -> Option<Instance<Module>> {
    vm.state::<Registry>().modules.borrow().get(&(name.to_owned(), String::new())).copied()
}

/// Adds a module that the host already has in hand. If the name is taken, this gives the module that has it.
pub fn define(vm: &mut Vm, name: &str, contents: Contents) -> Instance<Module> {
    register(vm, (name.to_owned(), String::new()), contents)
}

fn register(vm: &mut Vm, key: (String, String), contents: Contents) -> Instance<Module> {
    let mut module = Module { name: key.0.clone(), ..Module::default() };
    let mut export = |name: &str, value| module.resolved.get_mut().insert(name.into(), vm.heap.alloc(Cell::new(value)));
    match contents {
        Contents::Source(script) => {
            module.entries = entries::Entries::of(&script.program);
            module.unit = Some(vm.new_unit(script));
        }
        Contents::Default(value) => drop(export("default", value)),
        Contents::Synthetic { names, evaluate } => {
            for name in &names {
                export(name, Value::UNDEFINED);
            }
            module.evaluate = Some(evaluate);
        }
    }
    let module = vm.new_instance_with_prototype(None, module);
    module.unit.inspect(|unit| unit.owner.set(module.into()));
    *vm.state::<Registry>().modules.borrow_mut().entry(key).or_insert(module)
}

/// `import.meta` in the code of a module.
pub fn import_meta(vm: &mut Vm, unit: Gc<Unit>) -> Completion<Value> {
    let Some(module) = unit.owner.get().downcast::<Module>() else {
        return Err(vm.syntax_error("Cannot use 'import.meta' outside a module"));
    };
    if let Some(&meta) = module.meta.get() {
        return Ok(meta.into());
    }
    let meta = vm.new_object_with_prototype(None);
    loader(vm)?.fill_import_meta(vm, &module.name, meta)?;
    Ok((*module.meta.get_or_init(|| meta)).into())
}
