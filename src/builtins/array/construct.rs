//! Making arrays: the constructor, `Array.from`, `Array.of`, and the results of methods.

use std::ops::ControlFlow;

use super::ARRAY;
use super::callbacks::Callback;
use super::sequence::{ArrayLike, Sequence, charge_bulk};
use crate::heap::{Object, Value};
use crate::runtime::{Call, Completion, Vm};

/// A longer array starts with no storage, since it is probably meant to be sparse.
const LONGEST_PREALLOCATED: u64 = 1 << 25;

pub fn construct(vm: &mut Vm, call: Call) -> Completion<Value> {
    let prototype = vm.prototype_from_constructor(call, &ARRAY)?;
    let array = match call.args() {
        [length] if let Some(length) = length.as_number() => {
            array_create(vm, if length == f64::from(length as u32) { length as u64 } else { u64::MAX })?
        }
        elements => vm.new_array(elements).object(),
    };
    let verdict = vm.ordinary_set_prototype_of(array, Some(prototype));
    vm.insist(verdict, array, None)?;
    Ok(array.into())
}

/// An array of holes.
#[inline]
pub fn array_create(vm: &mut Vm, length: u64) -> Completion<Object> {
    let array = vm.new_array(&[]);
    if length > LONGEST_PREALLOCATED {
        vm.set(array.object(), "length", length)?;
    } else if length > 0 {
        vm.reserve(length as usize * size_of::<Value>())?;
        charge_bulk(vm, length as usize)?;
        array.resize(length as usize);
    }
    Ok(array.object())
}

/// The standard's `ArraySpeciesCreate`.
pub fn species_create(vm: &mut Vm, original: Object, length: u64) -> Completion<Object> {
    match unusual_species(vm, original)? {
        Some(constructor) => vm.construct(constructor, &[length.into()]),
        None => array_create(vm, length),
    }
}

/// The constructor for a method's result, unless that is `Array` itself.
pub fn unusual_species(vm: &mut Vm, original: Object) -> Completion<Option<Object>> {
    if !vm.has_array_shape(original) && !vm.is_array(original.into())? {
        return Ok(None);
    }
    let mut species = vm.get(original, "constructor")?;
    if let Some(constructor) = species.as_object() {
        species = vm.species_of(constructor)?;
        if species.is_null() || species.is(vm.intrinsic(&ARRAY).into()) {
            return Ok(None);
        }
    }
    match species.as_constructor() {
        None if !species.is_undefined() => {
            Err(vm.type_error("object.constructor[Symbol.species] is not a constructor"))
        }
        constructor => Ok(constructor),
    }
}

/// What `from` and `of` fill: an instance of their `this`, if that is a constructor.
fn create_for_static(vm: &mut Vm, call: Call, known_length: Option<u64>) -> Completion<ArrayLike> {
    let length = known_length.unwrap_or(0);
    let object = match call.this().as_constructor().filter(|&constructor| constructor != vm.intrinsic(&ARRAY)) {
        Some(constructor) => vm.construct(constructor, known_length.map(Value::from).as_slice())?,
        None => array_create(vm, length)?,
    };
    Ok(ArrayLike { object, length })
}

pub fn from(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (items, mapper) = (call.arg(0), Callback::optional(vm, call.arg(1), call.arg(2))?);
    let is_plain_copy = mapper.is_none() && call.this().is(vm.intrinsic(&ARRAY).into());
    if items.is_nullish() || is_plain_copy && vm.as_plainly_iterable(items).is_some() {
        // For `null` and `undefined` this throws, in the words that V8 uses.
        return vm.iterable_to_array(items).map(Value::from);
    }
    let store = |vm: &mut Vm, result: ArrayLike, index: u64, value: Value| {
        let value = mapper.map_or(Ok(value), |mapper| mapper.call(vm, &[value, index.into()]))?;
        result.initialize(vm, index, value)
    };
    let result = if let Some(method) = vm.get_method(items, "@@iterator")? {
        let mut result = create_for_static(vm, call, None)?;
        let record = vm.get_iterator_from_method(items, method)?;
        vm.drain_iterator(record, |vm, value| {
            result.length += 1;
            store(vm, result, result.length - 1, value).map(ControlFlow::<()>::Continue)
        })?;
        result
    } else {
        let source = vm.to_object(items).and_then(|object| ArrayLike::of(vm, object))?;
        let result = create_for_static(vm, call, Some(source.length))?;
        for index in 0..source.length {
            vm.scoped(|vm| source.get(vm, index).and_then(|value| store(vm, result, index, value)))?;
        }
        result
    };
    result.set_length(vm, result.length)?;
    Ok(result.object.into())
}

pub fn of(vm: &mut Vm, call: Call) -> Completion<Value> {
    let result = create_for_static(vm, call, Some(call.args().len() as u64))?;
    (0..).zip(call.args()).try_for_each(|(index, &value)| result.initialize(vm, index, value))?;
    result.set_length(vm, result.length)?;
    Ok(result.object.into())
}
