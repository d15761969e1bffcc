//! The methods that nearly every object inherits.

use super::{change_prototype, prototype_of};
use crate::heap::{Accessor, Class, Flags, JsString, StringBuilder, Value};
use crate::runtime::{Call, Completion, Descriptor, Member, Native, Property, Vm, accessor, method, shared};

pub(super) static MEMBERS: &[Member] = &[
    method("__defineGetter__", 2, |vm, call| define_accessor(vm, call, "Getter", |descriptor| &mut descriptor.get)),
    method("__defineSetter__", 2, |vm, call| define_accessor(vm, call, "Setter", |descriptor| &mut descriptor.set)),
    method("hasOwnProperty", 1, has_own_property),
    method("__lookupGetter__", 1, |vm, call| look_up_accessor(vm, call, |accessor| accessor.get)),
    method("__lookupSetter__", 1, |vm, call| look_up_accessor(vm, call, |accessor| accessor.set)),
    method("isPrototypeOf", 1, is_prototype_of),
    method("propertyIsEnumerable", 1, property_is_enumerable),
    shared("toString", &TO_STRING),
    method("valueOf", 0, |vm, call| vm.to_object(call.this()).map(Value::from)),
    accessor("__proto__", |vm, call| prototype_of(vm, call.this()), set_proto),
    method("toLocaleString", 0, to_locale_string),
];

pub static TO_STRING: Native = Native::new("toString", 0, |vm, call| object_to_string(vm, call.this()));

fn has_own_property(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (key, object) = (vm.to_property_key(call.arg(0))?, vm.to_object(call.this())?);
    vm.has_own_property(object, key).map(Value::from)
}

fn property_is_enumerable(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (key, object) = (vm.to_property_key(call.arg(0))?, vm.to_object(call.this())?);
    Ok(vm.own_property(object, key)?.is_some_and(Property::is_enumerable).into())
}

fn is_prototype_of(vm: &mut Vm, call: Call) -> Completion<Value> {
    let Some(object) = call.arg(0).as_object() else { return Ok(Value::FALSE) };
    let prototype = vm.to_object(call.this())?;
    vm.inherits_from(object, prototype).map(Value::from)
}

/// `[object Tag]`
pub fn object_to_string(vm: &mut Vm, value: Value) -> Completion<Value> {
    if value.is_nullish() {
        return Ok(vm.static_value(if value.is_null() { "[object Null]" } else { "[object Undefined]" }));
    }
    let object = vm.to_object(value)?;
    let legacy = match object.erased_data().map_or("", |data| data.class_name()) {
        _ if vm.is_array(value)? => "[object Array]",
        _ if object.has(Flags::CALLABLE) => "[object Function]",
        name if name == "Arguments" || object.class() == Class::Arguments => "[object Arguments]",
        "Error" => "[object Error]",
        "Boolean" => "[object Boolean]",
        "Number" => "[object Number]",
        "String" => "[object String]",
        "Date" => "[object Date]",
        "RegExp" => "[object RegExp]",
        _ => "[object Object]",
    };
    match vm.get(object, "@@toStringTag")?.as_string() {
        Some(tag) => bracketed(vm, tag).map(Value::from),
        None => Ok(vm.static_value(legacy)),
    }
}

fn bracketed(vm: &mut Vm, tag: JsString) -> Completion<JsString> {
    let mut text = StringBuilder::with_capacity(32);
    text.push_str("[object ");
    text.push_string(tag);
    text.push_str("]");
    vm.finish_string(&text)
}

fn to_locale_string(vm: &mut Vm, call: Call) -> Completion<Value> {
    if call.this().is_nullish() {
        return Err(vm.type_error("Object.prototype.toLocaleString called on null or undefined"));
    }
    vm.invoke(call.this(), "toString", &[])
}

fn set_proto(vm: &mut Vm, call: Call) -> Completion<Value> {
    if call.this().is_nullish() {
        return Err(vm.type_error("set Object.prototype.__proto__ called on null or undefined"));
    }
    if call.arg(0).is_object() || call.arg(0).is_null() {
        change_prototype(vm, call.this(), call.arg(0).as_object())?;
    }
    Ok(Value::UNDEFINED)
}

fn define_accessor(
    vm: &mut Vm,
    call: Call,
    role: &str,
    field: fn(&mut Descriptor) -> &mut Option<Value>,
) -> Completion<Value> {
    let object = vm.to_object(call.this())?;
    if !call.arg(1).is_callable() {
        return Err(vm.type_error(format_args!("Object.prototype.__define{role}__: Expecting function")));
    }
    let mut descriptor = Descriptor { enumerable: Some(true), configurable: Some(true), ..Descriptor::default() };
    *field(&mut descriptor) = Some(call.arg(1));
    let key = vm.to_property_key(call.arg(0))?;
    vm.define(object, key, &descriptor).map(|()| Value::UNDEFINED)
}

fn look_up_accessor(vm: &mut Vm, call: Call, half: fn(&Accessor) -> Value) -> Completion<Value> {
    let (mut holder, key) = (Some(vm.to_object(call.this())?), vm.to_property_key(call.arg(0))?);
    while let Some(object) = holder {
        if let Some(property) = vm.own_property(object, key)? {
            return Ok(property.accessor().map_or(Value::UNDEFINED, |accessor| half(&accessor)));
        }
        vm.charge(1)?;
        holder = vm.get_prototype_of(object)?;
    }
    Ok(Value::UNDEFINED)
}
