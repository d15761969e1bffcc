//! The `Object` constructor and its static methods.

mod prototype;

pub use prototype::{TO_STRING, object_to_string};

use super::typed_array::TypedArray;
use crate::heap::{Attributes, Flags, Integrity, Object, PropertyKey, ShapeId, Value};
use crate::runtime::{Builtin, Call, Completion, Property, Throw, Vm, method};

pub static OBJECT: Builtin = Builtin::class("Object", 1, construct)
    .statics(&[
        method("assign", 2, assign),
        method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
        method("getOwnPropertyDescriptors", 1, get_own_property_descriptors),
        method("getOwnPropertyNames", 1, |vm, call| own_keys_where(vm, call, |key| key.as_symbol().is_none())),
        method("getOwnPropertySymbols", 1, |vm, call| own_keys_where(vm, call, |key| key.as_symbol().is_some())),
        method("hasOwn", 2, has_own),
        method("is", 2, |_, call| Ok(call.arg(0).same_value(call.arg(1)).into())),
        method("preventExtensions", 1, |vm, call| restrict(vm, call, Integrity::NotExtensible)),
        method("seal", 1, |vm, call| restrict(vm, call, Integrity::Sealed)),
        method("create", 2, create),
        method("defineProperties", 2, define_properties),
        method("defineProperty", 3, define_property),
        method("freeze", 1, |vm, call| restrict(vm, call, Integrity::Frozen)),
        method("getPrototypeOf", 1, |vm, call| prototype_of(vm, call.arg(0))),
        method("setPrototypeOf", 2, set_prototype_of),
        method("isExtensible", 1, |vm, call| Ok((!has_integrity(vm, call.arg(0), Integrity::NotExtensible)?).into())),
        method("isFrozen", 1, |vm, call| has_integrity(vm, call.arg(0), Integrity::Frozen).map(Value::from)),
        method("isSealed", 1, |vm, call| has_integrity(vm, call.arg(0), Integrity::Sealed).map(Value::from)),
        method("keys", 1, keys),
        method("entries", 1, entries),
        method("fromEntries", 1, from_entries),
        method("values", 1, |vm, call| list_properties(vm, call.arg(0), |_, _, value| value)),
        method("groupBy", 2, group_by),
    ])
    .prototype(prototype::MEMBERS);

fn construct(vm: &mut Vm, call: Call) -> Completion<Value> {
    if call.new_target().is_some_and(|target| target != call.callee()) {
        let prototype = vm.prototype_from_constructor(call, &OBJECT)?;
        return Ok(vm.new_object_with_prototype(Some(prototype)).into());
    }
    Ok(if call.arg(0).is_nullish() { vm.new_object() } else { vm.to_object(call.arg(0))? }.into())
}

/// The first argument of one of `owner`'s functions.
#[inline]
pub(super) fn require_object(vm: &mut Vm, call: Call, owner: &'static Builtin) -> Completion<Object> {
    call.arg(0).as_object().ok_or_else(|| called_on(vm, call, owner, "non-object"))
}

#[cold]
fn called_on(vm: &mut Vm, call: Call, owner: &'static Builtin, what: &str) -> Throw {
    vm.type_error(format_args!("{}.{} called on {what}", owner.name, call.name()))
}

pub(super) fn to_prototype(vm: &mut Vm, value: Value) -> Completion<Option<Object>> {
    if value.is_object() || value.is_null() {
        return Ok(value.as_object());
    }
    let value = vm.describe(value);
    Err(vm.type_error(format_args!("Object prototype may only be an Object or null: {value}")))
}

pub(super) fn keys_to_array(vm: &mut Vm, keys: Vec<PropertyKey>) -> Completion<Value> {
    let array = vm.new_array_with_capacity(keys.len());
    for key in keys {
        vm.charge(1)?;
        array.push(vm.scoped(|vm| vm.key_to_value(key)));
    }
    Ok(array.into())
}

pub(super) fn own_descriptor_object(vm: &mut Vm, object: Object, key: PropertyKey) -> Completion<Value> {
    Ok(vm.own_property(object, key)?.map_or(Value::UNDEFINED, |own| vm.descriptor_to_object(&own.into()).into()))
}

impl Object {
    /// Whether the object is still laid out as it was when it had this id.
    #[inline]
    pub(crate) fn has_shape(self, id: ShapeId) -> bool {
        self.shape_id() == id && id != ShapeId::UNCACHEABLE
    }

    /// Whether walking the shape gives all of the object's keys, with the strings among them in the standard's order.
    #[inline]
    pub fn is_described_by_shape(self) -> bool {
        !self.has(Flags::EXOTIC | Flags::UNFINISHED) && self.elements().is_empty() && !self.shape().is_dictionary()
    }
}

/// Visits the enumerable own properties whose keys are `wanted`. One that an earlier getter removed is left out.
#[inline]
fn for_each_enumerable(
    vm: &mut Vm,
    object: Object,
    wanted: fn(PropertyKey) -> bool,
    mut visit: impl FnMut(&mut Vm, PropertyKey, Value) -> Completion<()>,
) -> Completion<()> {
    let shape = object.is_described_by_shape().then(|| object.shape_id());
    let keys = vm.own_keys(object)?;
    for (slot, key) in keys.into_iter().enumerate().filter(|&(_, key)| wanted(key)) {
        vm.charge(1)?;
        let is_plainly_in_slot = shape.is_some_and(|shape| object.has_shape(shape))
            && object.shape().property(slot) == Some((key, Attributes::DEFAULT));
        if is_plainly_in_slot {
            let value = vm.pin(object.slot(slot).get());
            visit(vm, key, value)?;
        } else if vm.own_property(object, key)?.is_some_and(Property::is_enumerable) {
            let value = vm.get(object, key)?;
            visit(vm, key, value)?;
        }
    }
    Ok(())
}

fn assign(vm: &mut Vm, call: Call) -> Completion<Value> {
    let target = vm.to_object(call.arg(0))?;
    for &source in call.rest(1).iter().filter(|source| !source.is_nullish()) {
        let source = vm.to_object(source)?;
        for_each_enumerable(vm, source, |_| true, |vm, key, value| vm.set(target, key, value))?;
    }
    Ok(target.into())
}

fn keys(vm: &mut Vm, call: Call) -> Completion<Value> {
    let object = vm.to_object(call.arg(0))?;
    if object.is_described_by_shape() {
        let enumerable = object.shape().properties().filter(|(.., own)| own.contains(Attributes::ENUMERABLE));
        let array = vm.new_array_with_capacity(object.shape().slot_count());
        enumerable.filter_map(|(_, key, _)| key.as_name()).for_each(|name| array.push(name));
        return vm.charge(array.cells().len()).map(|()| array.into());
    }
    let keys = vm.enumerable_own_keys(object)?;
    keys_to_array(vm, keys)
}

fn entries(vm: &mut Vm, call: Call) -> Completion<Value> {
    list_properties(vm, call.arg(0), |vm, key, value| {
        let key = vm.key_to_value(key);
        vm.new_array(&[key, value]).into()
    })
}

#[inline]
fn list_properties(
    vm: &mut Vm,
    value: Value,
    item: impl Fn(&mut Vm, PropertyKey, Value) -> Value,
) -> Completion<Value> {
    let object = vm.to_object(value)?;
    let list = vm.new_array_with_capacity(object.shape().slot_count());
    let is_string = |key: PropertyKey| key.as_symbol().is_none();
    for_each_enumerable(vm, object, is_string, |vm, key, value| {
        list.push(vm.scoped(|vm| item(vm, key, value)));
        Ok(())
    })?;
    Ok(list.into())
}

fn own_keys_where(vm: &mut Vm, call: Call, wanted: fn(&PropertyKey) -> bool) -> Completion<Value> {
    let object = vm.to_object(call.arg(0))?;
    let mut keys = vm.own_keys(object)?;
    keys.retain(wanted);
    keys_to_array(vm, keys)
}

fn has_own(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (object, key) = (vm.to_object(call.arg(0))?, vm.to_property_key(call.arg(1))?);
    vm.has_own_property(object, key).map(Value::from)
}

fn get_own_property_descriptor(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (object, key) = (vm.to_object(call.arg(0))?, vm.to_property_key(call.arg(1))?);
    own_descriptor_object(vm, object, key)
}

fn get_own_property_descriptors(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (object, descriptors) = (vm.to_object(call.arg(0))?, vm.new_object());
    for key in vm.own_keys(object)? {
        vm.charge(1)?;
        let descriptor = own_descriptor_object(vm, object, key)?;
        if !descriptor.is_undefined() {
            vm.put(descriptors, key, descriptor);
        }
    }
    Ok(descriptors.into())
}

fn create(vm: &mut Vm, call: Call) -> Completion<Value> {
    let prototype = to_prototype(vm, call.arg(0))?;
    let object = vm.new_object_with_prototype(prototype);
    if call.arg(1).is_undefined() { Ok(object.into()) } else { define_all(vm, object, call.arg(1)) }
}

fn define_property(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (object, key) = (require_object(vm, call, &OBJECT)?, vm.to_property_key(call.arg(1))?);
    let descriptor = vm.to_property_descriptor(call.arg(2))?;
    vm.define(object, key, &descriptor).map(|()| object.into())
}

fn define_properties(vm: &mut Vm, call: Call) -> Completion<Value> {
    let object = require_object(vm, call, &OBJECT)?;
    define_all(vm, object, call.arg(1))
}

/// Reads every descriptor before it applies the first.
fn define_all(vm: &mut Vm, object: Object, properties: Value) -> Completion<Value> {
    let (properties, mut descriptors) = (vm.to_object(properties)?, Vec::new());
    for_each_enumerable(
        vm,
        properties,
        |_| true,
        |vm, key, value| vm.to_property_descriptor(value).map(|descriptor| descriptors.push((key, descriptor))),
    )?;
    descriptors.iter().try_for_each(|(key, descriptor)| vm.define(object, *key, descriptor))?;
    Ok(object.into())
}

fn prototype_of(vm: &mut Vm, value: Value) -> Completion<Value> {
    let object = vm.to_object(value)?;
    Ok(vm.get_prototype_of(object)?.map_or(Value::NULL, Value::from))
}

fn set_prototype_of(vm: &mut Vm, call: Call) -> Completion<Value> {
    if call.arg(0).is_nullish() {
        return Err(called_on(vm, call, &OBJECT, "null or undefined"));
    }
    let prototype = to_prototype(vm, call.arg(1))?;
    change_prototype(vm, call.arg(0), prototype).map(|()| call.arg(0))
}

/// A primitive is left as it is.
fn change_prototype(vm: &mut Vm, value: Value, prototype: Option<Object>) -> Completion<()> {
    let Some(object) = value.as_object() else { return Ok(()) };
    let verdict = vm.set_prototype_of(object, prototype)?;
    vm.insist(verdict, object, None)
}

fn restrict(vm: &mut Vm, call: Call, integrity: Integrity) -> Completion<Value> {
    let Some(object) = call.arg(0).as_object() else { return Ok(call.arg(0)) };
    if integrity != Integrity::NotExtensible
        && object.downcast::<TypedArray>().is_some_and(|array| array.element_count() > 0)
    {
        vm.restrict(object, Integrity::NotExtensible);
        return Err(vm.type_error(format_args!("Cannot {} array buffer views with elements", call.name())));
    }
    let verdict = vm.set_integrity(object, integrity)?;
    vm.insist(verdict, object, None).map(|()| object.into())
}

fn has_integrity(vm: &mut Vm, value: Value, integrity: Integrity) -> Completion<bool> {
    let Some(object) = value.as_object() else { return Ok(true) };
    if vm.is_extensible(object)? {
        return Ok(false);
    }
    if integrity != Integrity::NotExtensible {
        for key in vm.own_keys(object)? {
            if vm.own_property(object, key)?.is_some_and(|own| own.attributes != own.attributes.restricted(integrity)) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// Visits the `[key, value]` pairs of an iterable, as `Object.fromEntries` and `new Map` read them.
pub fn for_each_entry(
    vm: &mut Vm,
    iterable: Value,
    mut visit: impl FnMut(&mut Vm, Value, Value) -> Completion<()>,
) -> Completion<()> {
    vm.iterate(iterable, |vm, entry| {
        let Some(entry) = entry.as_object() else {
            let entry = vm.describe(entry);
            return Err(vm.type_error(format_args!("Iterator value {entry} is not an entry object")));
        };
        let (key, value) = (vm.get(entry, 0usize)?, vm.get(entry, 1usize)?);
        visit(vm, key, value)
    })
}

fn from_entries(vm: &mut Vm, call: Call) -> Completion<Value> {
    if call.arg(0).is_nullish() {
        return Err(vm.type_error("undefined is not iterable"));
    }
    let object = vm.new_object();
    for_each_entry(vm, call.arg(0), |vm, key, value| vm.to_property_key(key).map(|key| vm.put(object, key, value)))?;
    Ok(object.into())
}

/// Both `groupBy`s. `group_for` finds or makes the array for a key.
pub(super) fn group_items(
    vm: &mut Vm,
    call: Call,
    owner: &'static Builtin,
    mut group_for: impl FnMut(&mut Vm, Value) -> Completion<Value>,
) -> Completion<()> {
    if call.arg(0).is_nullish() {
        return Err(called_on(vm, call, owner, "null or undefined"));
    }
    let callback = call.arg(1).as_callable().ok_or_else(|| vm.complain(call.arg(1), "is not a function"))?;
    let mut index = 0u64;
    vm.iterate(call.arg(0), |vm, item| {
        let key = vm.call(callback, Value::UNDEFINED, &[item, index.into()])?;
        index += 1;
        let group = group_for(vm, key)?.known_object();
        vm.create_data_property(group, group.elements().len(), item)
    })
}

fn group_by(vm: &mut Vm, call: Call) -> Completion<Value> {
    let groups = vm.new_object_with_prototype(None);
    group_items(vm, call, &OBJECT, |vm, key| {
        let key = vm.to_property_key(key)?;
        Ok(vm.get_if_present(groups, key)?.unwrap_or_else(|| {
            let group = vm.new_array(&[]);
            vm.put(groups, key, group);
            group.into()
        }))
    })?;
    Ok(groups.into())
}
