//! The `stack` property: an accessor that turns the captured calls into text when it is first read.

use std::cell::{Cell, OnceCell};

use super::{ERROR, call_site, error_to_string};
use crate::heap::{Accessor, Attributes, Instance, JsString, Object, ObjectData, PropertyKey, StringBuilder, Value};
use crate::runtime::{Call, Completion, Descriptor, Native, Property, Vm};
use crate::stack::{CallSite, Run};
use crate::trace_fields;

/// The hidden property that holds an object's [`CallSites`].
const SITES: &str = "[[CallSites]]";
const ATTRIBUTES: Attributes = Attributes::CONFIGURABLE.union(Attributes::ACCESSOR);

static GET: Native = Native::new("", 0, get_stack);
static SET: Native = Native::new("", 1, set_stack);

/// The calls in progress at some moment. `Vm::halt` leaves one in the VM, for `Vm::existing_state`.
pub struct CallSites {
    /// Innermost first, and no more than `Error.stackTraceLimit`.
    pub sites: Vec<CallSite>,
    /// The whole stack, after an overflow or a halt.
    whole: OnceCell<Vec<Run>>,
    /// What `stack` reads as: the hole until it is first read or written.
    text: Cell<Value>,
}

trace_fields!(CallSites: sites, whole, text);

impl ObjectData for CallSites {
    fn class_name(&self) -> &'static str {
        "CallSites"
    }
}

impl CallSites {
    fn new(vm: &mut Vm, limit: usize, below: Option<Object>) -> CallSites {
        let sites = vm.call_sites(limit, below);
        vm.heap.note_growth(size_of_val(&sites[..]));
        CallSites { sites, whole: OnceCell::new(), text: Cell::new(Value::HOLE) }
    }

    /// All that is known of the stack, innermost first, with repeated calls folded.
    pub fn folded(&self) -> Vec<Run> {
        self.whole.get().cloned().unwrap_or_else(|| crate::stack::fold(&self.sites))
    }

    pub(super) fn remember_whole_stack(&self, vm: &mut Vm) {
        let runs = self.whole.get_or_init(|| vm.folded_call_sites());
        vm.heap.note_growth(runs.iter().map(|run| size_of_val(&run.sites[..])).sum());
    }
}

/// The whole stack as it is now.
pub fn capture_call_sites(vm: &mut Vm) -> CallSites {
    let sites = CallSites::new(vm, 10, None);
    sites.remember_whole_stack(vm);
    sites
}

/// Where an error was made, or where `Error.captureStackTrace` was called on an object.
pub fn call_sites_of(vm: &mut Vm, value: Value) -> Option<Instance<CallSites>> {
    vm.peek(value.as_object()?, SITES)?.downcast()
}

/// The two properties that give an object the present stack: the visible accessor, and the hidden calls behind it.
pub(super) fn properties(vm: &mut Vm, below: Option<Object>) -> [(PropertyKey, Attributes, Value); 2] {
    let constructor = vm.intrinsic(&ERROR);
    let limit = vm.peek(constructor, "stackTraceLimit").and_then(Value::as_number);
    let sites = CallSites::new(vm, limit.unwrap_or(0.0) as usize, below);
    if limit.is_none() {
        sites.text.set(Value::UNDEFINED);
    }
    let accessor = Accessor { get: vm.shared_native(&GET).into(), set: vm.shared_native(&SET).into() };
    [
        (vm.key("stack"), ATTRIBUTES, vm.pin(vm.heap.alloc(accessor)).into()),
        (vm.key(SITES), Attributes::HIDDEN, vm.new_instance_with_prototype(None, sites).into()),
    ]
}

/// Gives any object a `stack`, which starts outside the innermost call of `below`.
pub fn attach_stack(vm: &mut Vm, object: Object, below: Option<Object>) -> Completion<()> {
    let [(key, attributes, accessor), (hidden_key, hidden_attributes, sites)] = properties(vm, below);
    vm.define(object, key, &Descriptor::from(Property::data(accessor, attributes)))?;
    vm.put_with(object, hidden_key, sites, hidden_attributes);
    Ok(())
}

pub(super) fn capture_stack_trace(vm: &mut Vm, call: Call) -> Completion<Value> {
    let object = call.arg(0).as_object().ok_or_else(|| vm.type_error("invalid_argument"))?;
    let below = call.arg(1).as_object().filter(|function| function.code().is_some() || function.native().is_some());
    attach_stack(vm, object, below.or(Some(call.callee()))).map(|()| Value::UNDEFINED)
}

/// An object that inherits from an error shares its stack.
fn find_holder(vm: &mut Vm, receiver: Value) -> Option<(Object, Instance<CallSites>)> {
    let receiver = receiver.as_object()?;
    let mut chain = std::iter::once(receiver).chain(receiver.prototypes());
    chain.find_map(|holder| call_sites_of(vm, holder.into()).map(|sites| (vm.pin(holder), sites)))
}

fn get_stack(vm: &mut Vm, call: Call) -> Completion<Value> {
    let Some((error, sites)) = find_holder(vm, call.this()) else { return Ok(Value::UNDEFINED) };
    if sites.text.get().is_hole() {
        sites.text.set(format_stack(vm, error, &sites.sites)?);
    }
    Ok(sites.text.get())
}

fn set_stack(vm: &mut Vm, call: Call) -> Completion<Value> {
    find_holder(vm, call.this()).inspect(|(_, sites)| sites.text.set(call.arg(0)));
    Ok(Value::UNDEFINED)
}

/// Set while a stack is being formatted. The program's code may then read a stack again, and must not be run again.
#[derive(Default)]
struct Formatting(Cell<bool>);

trace_fields!(Formatting);

fn format_stack(vm: &mut Vm, error: Object, sites: &[CallSite]) -> Completion<Value> {
    let formatting = vm.state::<Formatting>();
    if formatting.0.replace(true) {
        let heading = vm.describe(error.into());
        let heading = vm.new_string(&heading);
        return list_calls(vm, heading, sites);
    }
    let text = prepare_stack(vm, error, sites);
    formatting.0.set(false);
    text
}

fn prepare_stack(vm: &mut Vm, error: Object, sites: &[CallSite]) -> Completion<Value> {
    let constructor = vm.intrinsic(&ERROR);
    let Some(prepare) = vm.get(constructor, "prepareStackTrace")?.as_callable() else {
        let heading = error_to_string(vm, error)?;
        return list_calls(vm, heading, sites);
    };
    let objects = vm.new_array_with_capacity(sites.len());
    sites.iter().for_each(|&site| objects.push(vm.new_instance(&call_site::CALL_SITE, site)));
    vm.call(prepare, constructor, &[error.into(), objects.into()])
}

fn list_calls(vm: &mut Vm, heading: JsString, sites: &[CallSite]) -> Completion<Value> {
    let mut text = StringBuilder::default();
    text.push_string(heading);
    for site in sites {
        text.push_str("\n    at ");
        text.push_str(&site.describe(vm));
    }
    vm.finish_string(&text).map(Value::from)
}
