//! `import()`: loads a module, runs it, and resolves a promise with its namespace.

use std::cell::{Cell, OnceCell};

use super::linking::load_levels;
use super::{Module, ModuleRequest, evaluate, load, loader, namespace};
use crate::builtins::promise::{Continuation, Outcome, Promise, Reaction};
use crate::heap::{Gc, Instance, ObjectData, Value};
use crate::interpreter::Unit;
use crate::runtime::{Call, Completion, Job, Native, Vm};
use crate::trace_fields;

static START: Native = Native::new("import", 0, start);

/// How far an `import()` has come.
#[derive(Clone, Copy)]
pub enum ImportStage {
    /// With the length of the longest chain of imports among the modules that are new.
    Loaded {
        new_levels: u32,
    },
    /// It could not be loaded or linked.
    Failed,
    Evaluated,
}

struct DynamicImport {
    referrer: String,
    request: ModuleRequest,
    module: OnceCell<Instance<Module>>,
    ticks_left: Cell<u32>,
    outcome: Cell<Option<Outcome>>,
    result: Instance<Promise>,
}

trace_fields!(DynamicImport: referrer, module, outcome, result);

impl DynamicImport {
    fn module(&self) -> Instance<Module> {
        *self.module.get().expect("it is loaded before it is evaluated")
    }
}

impl ObjectData for DynamicImport {
    fn class_name(&self) -> &'static str {
        "import"
    }
}

/// `import(specifier, options)` in the code of `referrer`.
pub fn import_dynamically(vm: &mut Vm, referrer: Gc<Unit>, specifier: Value, options: Value) -> Completion<Value> {
    vm.touch(crate::runtime::Touch::Anything);
    let (result, options) = (vm.new_promise(), vm.pin(options));
    let owner = owner_or_name(vm, referrer);
    let referrer = owner.downcast::<Module>().map_or_else(|| vm.describe(owner), |module| module.name.clone());
    let scheduled = vm.attempt(|vm| {
        let specifier = vm.to_text(specifier)?;
        let request = ModuleRequest { span: Default::default(), specifier, attributes: read_attributes(vm, options)? };
        let (module, ticks_left, outcome) = Default::default();
        let import = DynamicImport { referrer, request, module, ticks_left, outcome, result };
        let import = vm.new_instance_with_prototype(None, import);
        let start = vm.new_native(&START, &[import.into()]);
        loader(vm).map(|loader| loader.schedule_import(vm, &import.referrer, &import.request, start))
    })?;
    if let Err(reason) = scheduled {
        vm.reject_promise(result, reason);
    }
    Ok(result.into())
}

/// What `import()` in a unit is relative to, and so also in the code that it gives to `eval`.
pub(crate) fn owner_or_name(vm: &mut Vm, unit: Gc<Unit>) -> Value {
    let owner = unit.owner.get();
    if owner.is_undefined() { vm.new_string(&unit.script.source.name).into() } else { owner }
}

fn read_attributes(vm: &mut Vm, options: Value) -> Completion<Vec<(String, String)>> {
    if options.is_undefined() {
        return Ok(Vec::new());
    }
    let options =
        options.as_object().ok_or_else(|| vm.type_error("The second argument to import() must be an object"))?;
    let attributes = vm.get(options, "with")?;
    if attributes.is_undefined() {
        return Ok(Vec::new());
    }
    let attributes = attributes.as_object().ok_or_else(|| vm.type_error("The 'with' option must be an object"))?;
    let keys = vm.enumerable_own_keys(attributes)?;
    let read = |key| match vm.get(attributes, key)?.as_string() {
        Some(value) => Ok((format!("{key}"), value.to_string())),
        None => Err(vm.type_error("Import attribute value must be a string")),
    };
    keys.into_iter().map(read).collect()
}

fn start(vm: &mut Vm, call: Call) -> Completion<Value> {
    let this: Instance<DynamicImport> = call.captured(0).downcast().expect("`import_dynamically` captured it");
    let loaded = vm.attempt(|vm| {
        let module = load(vm, &this.referrer, &this.request)?;
        this.module.get_or_init(|| module);
        load_levels(vm, module)
    })?;
    match loaded {
        Ok(new_levels) => pause(vm, this, ImportStage::Loaded { new_levels }, None)?,
        Err(reason) => pause(vm, this, ImportStage::Failed, Some(Err(reason)))?,
    }
    Ok(Value::UNDEFINED)
}

/// Lets the host's ticks go by. Then the import is settled with `outcome`, or without one its module runs.
fn pause(vm: &mut Vm, this: Instance<DynamicImport>, stage: ImportStage, outcome: Option<Outcome>) -> Completion<()> {
    this.ticks_left.set(loader(vm)?.ticks_after(stage));
    this.outcome.set(outcome);
    advance(vm, this.into())
}

fn advance(vm: &mut Vm, import: Value) -> Completion<()> {
    let this: Instance<DynamicImport> = import.downcast().expect("`pause` passed it");
    if let Some(ticks_left) = this.ticks_left.get().checked_sub(1) {
        this.ticks_left.set(ticks_left);
        vm.enqueue_job(Job::Host(advance, import));
        return Ok(());
    }
    if let Some(outcome) = this.outcome.get() {
        return vm.settle_promise(this.result, outcome);
    }
    match vm.attempt(|vm| evaluate(vm, this.module()))? {
        Ok(evaluation) => vm.add_reaction(evaluation, Reaction::continuing(this)),
        Err(reason) => pause(vm, this, ImportStage::Failed, Some(Err(reason)))?,
    }
    Ok(())
}

impl Continuation for DynamicImport {
    fn resume(vm: &mut Vm, this: Instance<Self>, outcome: Outcome) -> Completion<()> {
        let outcome = outcome.map(|_| namespace(vm, this.module()).into());
        pause(vm, this, ImportStage::Evaluated, Some(outcome))
    }
}
