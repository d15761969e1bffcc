//! `import()`

use std::cell::OnceCell;

use super::{Module, ModuleRequest, evaluate, load, loader, namespace};
use crate::builtins::promise::{Continuation, Outcome, Promise, Reaction};
use crate::heap::{Gc, Instance, ObjectData, Value};
use crate::interpreter::Unit;
use crate::runtime::{Call, Completion, Native, Vm};
use crate::trace_fields;

static START: Native = Native::new("import", 0, start);

struct DynamicImport {
    referrer: String,
    request: ModuleRequest,
    module: OnceCell<Instance<Module>>,
    result: Instance<Promise>,
}

trace_fields!(DynamicImport: referrer, module, result);

impl ObjectData for DynamicImport {
    fn class_name(&self) -> &'static str {
        "import"
    }
}

/// `import(specifier, options)` in the code of `referrer`.
pub fn import_dynamically(vm: &mut Vm, referrer: Gc<Unit>, specifier: Value, options: Value) -> Completion<Value> {
    let (result, options) = (vm.new_promise(), vm.pin(options));
    let owner = owner_or_name(vm, referrer);
    let referrer = owner.downcast::<Module>().map_or_else(|| vm.describe(owner), |module| module.name.clone());
    let scheduled = vm.attempt(|vm| {
        let specifier = vm.to_text(specifier)?;
        let request = ModuleRequest { span: Default::default(), specifier, attributes: read_attributes(vm, options)? };
        let import =
            vm.new_instance_with_prototype(None, DynamicImport { referrer, request, module: OnceCell::new(), result });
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
    let import: Instance<DynamicImport> = call.captured(0).downcast().expect("`import_dynamically` captured it");
    let evaluation = vm.attempt(|vm| {
        let module = load(vm, &import.referrer, &import.request)?;
        evaluate(vm, *import.module.get_or_init(|| module))
    })?;
    match evaluation {
        Ok(evaluation) => vm.add_reaction(evaluation, Reaction::continuing(import)),
        Err(reason) => vm.reject_promise(import.result, reason),
    }
    Ok(Value::UNDEFINED)
}

impl Continuation for DynamicImport {
    fn resume(vm: &mut Vm, this: Instance<Self>, outcome: Outcome) -> Completion<()> {
        let module = *this.module.get().expect("it was loaded before it was evaluated");
        let outcome = outcome.map(|_| namespace(vm, module).into());
        vm.settle_promise(this.result, outcome)
    }
}
