//! `util.inspect` as programs see it: the function, and the settings that hang on it.

use std::cell::Cell;

use super::{Options, inspect_with, style};
use crate::heap::{Object, PropertyKey, Value};
use crate::runtime::{Call, Completion, Member, Native, Vm, accessor, lazy};
use crate::trace_fields;

/// The name in the symbol registry of `util.inspect.custom`.
pub const CUSTOM_INSPECT: &str = "nodejs.util.inspect.custom";

static INSPECT: Native = Native::new("inspect", 2, inspect);
static STYLIZE_WITH_COLOR: Native = Native::new("stylizeWithColor", 2, style::stylize);
static STYLIZE_NO_COLOR: Native = Native::new("stylizeNoColor", 1, |_, call| Ok(call.arg(0)));

static MEMBERS: &[Member] = &[
    lazy("custom", |vm| Ok(custom_key(vm).to_compact_value())).enumerable(),
    accessor("defaultOptions", |vm, _| Ok(default_options(vm).into()), assign_default_options),
    lazy("colors", style::new_colors).enumerable(),
    lazy("styles", style::new_styles).enumerable(),
];

/// Each is made when it is first asked for.
#[derive(Default)]
pub(super) struct Settings {
    function: Cell<Option<Object>>,
    custom_key: Cell<Option<PropertyKey>>,
    pub default_options: Cell<Option<Object>>,
}

trace_fields!(Settings: function, custom_key, default_options);

pub fn inspect_function(vm: &mut Vm) -> Object {
    let settings = vm.state::<Settings>();
    settings.function.get().unwrap_or_else(|| {
        let function = vm.new_native(&INSPECT, &[]);
        vm.install(function, MEMBERS);
        settings.function.set(Some(function));
        function
    })
}

pub(super) fn custom_key(vm: &mut Vm) -> PropertyKey {
    let settings = vm.state::<Settings>();
    settings.custom_key.get().unwrap_or_else(|| {
        let name = vm.new_string(CUSTOM_INSPECT);
        let key = crate::builtins::symbol::registered_symbol(vm, name).into();
        settings.custom_key.set(Some(key));
        key
    })
}

/// It takes an options object, or the older `showHidden, depth, colors`.
fn inspect(vm: &mut Vm, call: Call) -> Completion<Value> {
    let mut options = Options::current(vm)?;
    for (name, &value) in ["depth", "colors"].into_iter().zip(call.rest(2)) {
        if !value.is_undefined() {
            options.set(vm, name, value)?;
        }
    }
    options.show_hidden = call.arg(1).as_bool().unwrap_or(options.show_hidden);
    let options = options.overridden_by(vm, call.arg(1))?;
    let text = inspect_with(vm, call.arg(0), options)?;
    vm.new_long_string(&text).map(Value::from)
}

fn default_options(vm: &mut Vm) -> Object {
    let settings = vm.state::<Settings>();
    settings.default_options.get().unwrap_or_else(|| {
        let defaults = vm.new_object();
        Options::default().write_to(vm, defaults);
        settings.default_options.set(Some(defaults));
        defaults
    })
}

fn assign_default_options(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (defaults, changes) = (default_options(vm), vm.to_object(call.arg(0))?);
    for key in vm.enumerable_own_keys(changes)? {
        let value = vm.get(changes, key)?;
        vm.set(defaults, key, value)?;
    }
    Ok(Value::UNDEFINED)
}

pub(super) fn options_for_custom_method(vm: &mut Vm, options: &Options) -> Completion<Object> {
    let stylize = vm.shared_native(if options.colors { &STYLIZE_WITH_COLOR } else { &STYLIZE_NO_COLOR });
    let object = vm.new_record([("stylize", stylize.into())]);
    options.write_to(vm, object);
    let Some(source) = options.source else { return Ok(object) };
    for key in vm.enumerable_own_keys(source)? {
        if !vm.has_own_property(object, key)? {
            let value = vm.get(source, key)?;
            vm.put(object, key, value);
        }
    }
    Ok(object)
}
