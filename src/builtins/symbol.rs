//! The `Symbol` constructor, its prototype, and the registry behind `Symbol.for`.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::heap::{Attributes, JsString, StringBuilder, Symbol, SymbolKind, Value};
use crate::runtime::{Builtin, Call, Completion, Vm, getter, lazy, method, tag};
use crate::trace_fields;

macro_rules! well_known {
    ($name:literal) => {
        lazy($name, |vm| Ok(vm.static_value(concat!("@@", $name)))).with_attributes(Attributes::empty())
    };
}

pub static SYMBOL: Builtin = Builtin::class("Symbol", 0, construct)
    .statics(&[
        method("for", 1, |vm, call| vm.to_string(call.arg(0)).map(|key| registered_symbol(vm, key).into())),
        method("keyFor", 1, key_for),
        well_known!("asyncIterator"),
        well_known!("hasInstance"),
        well_known!("isConcatSpreadable"),
        well_known!("iterator"),
        well_known!("match"),
        well_known!("matchAll"),
        well_known!("replace"),
        well_known!("search"),
        well_known!("species"),
        well_known!("split"),
        well_known!("toPrimitive"),
        well_known!("toStringTag"),
        well_known!("unscopables"),
        well_known!("dispose"),
        well_known!("asyncDispose"),
    ])
    .prototype(&[
        method("toString", 0, |vm, call| {
            this_symbol(vm, call).and_then(|this| descriptive_string(vm, this)).map(Value::from)
        }),
        method("valueOf", 0, value_of),
        getter("description", |vm, call| Ok(description(this_symbol(vm, call)?))),
        tag("Symbol"),
        method("@@toPrimitive", 1, value_of).with_attributes(Attributes::CONFIGURABLE),
    ]);

#[derive(Default)]
struct Registry(RefCell<FxHashMap<JsString, Symbol>>);

trace_fields!(Registry: 0);

/// `Symbol.for(key)`
pub fn registered_symbol(vm: &mut Vm, key: JsString) -> Symbol {
    let registry = vm.state::<Registry>();
    *registry.0.borrow_mut().entry(key).or_insert_with(|| vm.new_symbol(Some(key), SymbolKind::Registered))
}

/// `Symbol(description)`
fn descriptive_string(vm: &mut Vm, symbol: Symbol) -> Completion<JsString> {
    let mut text = StringBuilder::default();
    text.push_str("Symbol(");
    symbol.description.inspect(|&description| text.push_string(description));
    text.push_str(")");
    vm.finish_string(&text)
}

fn construct(vm: &mut Vm, call: Call) -> Completion<Value> {
    if call.new_target().is_some() {
        return Err(vm.type_error("Symbol is not a constructor"));
    }
    let description = if call.arg(0).is_undefined() { None } else { Some(vm.to_string(call.arg(0))?) };
    Ok(vm.new_symbol(description, SymbolKind::Unique).into())
}

fn key_for(vm: &mut Vm, call: Call) -> Completion<Value> {
    let symbol = call.arg(0).as_symbol().ok_or_else(|| vm.complain(call.arg(0), "is not a symbol"))?;
    Ok(if symbol.kind == SymbolKind::Registered { description(symbol) } else { Value::UNDEFINED })
}

fn this_symbol(vm: &mut Vm, call: Call) -> Completion<Symbol> {
    vm.this_primitive(call, &SYMBOL, Value::as_symbol)
}

fn value_of(vm: &mut Vm, call: Call) -> Completion<Value> {
    this_symbol(vm, call).map(Value::from)
}

fn description(symbol: Symbol) -> Value {
    symbol.description.map_or(Value::UNDEFINED, Value::from)
}
