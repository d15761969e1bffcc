//! What all typed arrays inherit. Most methods are `Array`'s; those here work on whole runs of bytes.

use std::ops::Range;

use super::construct::{self, copy_elements, copy_typed, duplicate, species_create};
use super::{Typed, TypedArray};
use crate::builtins::array::callbacks::{self, Callback};
use crate::builtins::array::sequence::{
    ArrayLike, Sequence, copy_within_arguments, in_memory, index_from_either_end, relative_range,
};
use crate::builtins::array::{ARRAY_TO_STRING, iterator, join, search, sort};
use crate::builtins::array_buffer::charge_bytes;
use crate::heap::{Instance, Object, PropertyKey, Value};
use crate::runtime::{Builtin, Call, Completion, Native, NativeFunction, Vm, getter, method, shared};

static VALUES: Native = Native::new("values", 0, iterator::values::<Typed>);

pub static TYPED_ARRAY: Builtin =
    Builtin::class("TypedArray", 0, |vm, _| Err(vm.type_error("Abstract class TypedArray not directly constructable")))
        .statics(&[
            method("of", 0, construct::of),
            method("from", 1, construct::from),
            getter("@@species", |_, call| Ok(call.this())),
        ])
        .prototype(&[
            getter("buffer", |vm, call| Ok(this(vm, call)?.buffer.into())),
            getter("byteLength", |vm, call| Ok(this(vm, call)?.byte_length().into())),
            getter("byteOffset", |vm, call| Ok(this(vm, call)?.byte_offset().into())),
            getter("length", length),
            method("entries", 0, iterator::entries::<Typed>),
            method("keys", 0, iterator::keys::<Typed>),
            shared("values", &VALUES),
            method("at", 1, search::at::<Typed>),
            method("copyWithin", 2, copy_within),
            method("every", 1, callbacks::every::<Typed>),
            method("fill", 1, fill),
            method("filter", 1, filter),
            method("find", 1, search::find::<Typed>),
            method("findIndex", 1, search::find_index::<Typed>),
            method("findLast", 1, search::find_last::<Typed>),
            method("findLastIndex", 1, search::find_last_index::<Typed>),
            method("forEach", 1, callbacks::for_each::<Typed>),
            method("includes", 1, search::includes::<Typed>),
            method("indexOf", 1, search::index_of::<Typed>),
            method("join", 1, join::join::<Typed>),
            method("lastIndexOf", 1, search::last_index_of::<Typed>),
            method("map", 1, callbacks::map::<Typed>),
            method("reverse", 0, |vm, call| Typed::open(vm, call).and_then(|array| reverse(vm, array))),
            method("reduce", 1, callbacks::reduce::<Typed>),
            method("reduceRight", 1, callbacks::reduce_right::<Typed>),
            method("set", 1, set),
            method("slice", 2, slice),
            method("some", 1, callbacks::some::<Typed>),
            method("sort", 1, sort_in_place),
            method("subarray", 2, subarray),
            method("toReversed", 0, |vm, call| copy_of_this(vm, call).and_then(|copy| reverse(vm, copy))),
            method("toSorted", 1, to_sorted),
            method("with", 2, with),
            method("toLocaleString", 0, join::to_locale_string::<Typed>),
            shared("toString", &ARRAY_TO_STRING),
            getter("@@toStringTag", to_string_tag),
            shared("@@iterator", &VALUES),
        ]);

#[inline]
fn this(vm: &mut Vm, call: Call) -> Completion<Instance<TypedArray>> {
    vm.this_instance(call, &TYPED_ARRAY)
}

fn length(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(this(vm, call)?.element_count().into())
}

/// The fast half of `array.length`, which loops read on every round. It succeeds if the built-in getter would run.
#[inline]
pub fn get_length(vm: &mut Vm, target: Value, key: PropertyKey) -> Option<Value> {
    let array = target.downcast::<TypedArray>()?;
    let getter = vm.native_getter(array.object(), key)?;
    std::ptr::fn_addr_eq(getter.function, length as NativeFunction).then(|| array.element_count().into())
}

fn copy_of_this(vm: &mut Vm, call: Call) -> Completion<Typed> {
    Typed::open(vm, call).and_then(|array| duplicate(vm, array))
}

fn to_string_tag(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(call.this().downcast::<TypedArray>().map_or(Value::UNDEFINED, |array| vm.static_value(array.kind.name())))
}

fn in_bytes(array: Typed, elements: Range<u64>) -> Range<usize> {
    let Range { start, end } = in_memory(elements);
    start * array.kind.size()..end * array.kind.size()
}

fn copy_within(vm: &mut Vm, call: Call) -> Completion<Value> {
    let array = Typed::open(vm, call)?;
    let (source, destination) = copy_within_arguments(vm, call, array.length())?;
    let source = in_bytes(array, source);
    if !source.is_empty() {
        array.require_attached(vm, call)?;
        charge_bytes(vm, source.len())?;
        array.copy_from(destination as usize * array.kind.size(), &array, source);
    }
    Ok(call.this())
}

fn fill(vm: &mut Vm, call: Call) -> Completion<Value> {
    let array = Typed::open(vm, call)?;
    let (encoded, size) = (array.kind.encode(vm, call.arg(0))?, array.kind.size());
    let range = in_bytes(array, relative_range(vm, call, 1, array.length())?);
    array.require_attached(vm, call)?;
    charge_bytes(vm, range.len())?;
    // Repeated to the width of the widest element, one pattern serves every kind.
    let pattern: [u8; 8] = std::array::from_fn(|index| encoded[index & (size - 1)]);
    let mut bytes = array.bytes_mut();
    let (words, rest) = bytes[range].as_chunks_mut();
    words.fill(pattern);
    rest.copy_from_slice(&pattern[..rest.len()]);
    Ok(call.this())
}

fn filter(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (array, test) = (Typed::open(vm, call)?, Callback::from_arguments(vm, call)?);
    let list = ArrayLike { object: vm.new_array(&[]).object(), length: 0 };
    let kept = callbacks::filter_into(vm, array, test, list)?;
    let result = array.species_create(vm, kept.length)?;
    copy_elements(vm, result, 0, kept, None).map(|()| result.object().into())
}

fn reverse(vm: &mut Vm, array: Typed) -> Completion<Value> {
    charge_bytes(vm, array.byte_length())?;
    let mut bytes = array.bytes_mut();
    match array.kind.size() {
        1 => bytes.reverse(),
        2 => bytes.as_chunks_mut::<2>().0.reverse(),
        4 => bytes.as_chunks_mut::<4>().0.reverse(),
        _ => bytes.as_chunks_mut::<8>().0.reverse(),
    }
    Ok(array.object().into())
}

fn set(vm: &mut Vm, call: Call) -> Completion<Value> {
    let out_of_bounds = |vm: &mut Vm| Err(vm.range_error("offset is out of bounds"));
    Typed::require(vm, call.this())?;
    let offset = vm.to_integer_or_infinity(call.arg(1))?;
    if offset < 0.0 {
        return out_of_bounds(vm);
    }
    let (target, offset) = (Typed::open(vm, call)?, offset as u64);
    let require_room = |vm: &mut Vm, length: u64| {
        if offset.saturating_add(length) > target.length() { out_of_bounds(vm) } else { Ok(Value::UNDEFINED) }
    };
    if call.arg(0).downcast::<TypedArray>().is_some() {
        let source = Typed::validate(vm, call, call.arg(0))?;
        require_room(vm, source.length())?;
        copy_typed(vm, target, offset, source)?;
    } else {
        let source = vm.to_object(call.arg(0)).and_then(|object| ArrayLike::of(vm, object))?;
        require_room(vm, source.length)?;
        copy_elements(vm, target, offset, source, None)?;
    }
    Ok(Value::UNDEFINED)
}

fn slice(vm: &mut Vm, call: Call) -> Completion<Value> {
    let array = Typed::open(vm, call)?;
    let range = relative_range(vm, call, 0, array.length())?;
    let copy = array.species_create(vm, range.end - range.start)?;
    if !range.is_empty() {
        array.require_attached(vm, call)?;
    }
    if copy.kind == array.kind && copy.buffer != array.buffer {
        copy.copy_from(0, &array, in_bytes(array, range));
    } else {
        // A species that shares the buffer sees each element as it is written.
        for (position, index) in range.enumerate() {
            vm.charge(1)?;
            vm.scoped(|vm| array.get(vm, index).and_then(|element| copy.store(vm, position, element)))?;
        }
    }
    Ok(copy.object().into())
}

fn subarray(vm: &mut Vm, call: Call) -> Completion<Value> {
    let array = Typed::of(this(vm, call)?);
    let range = relative_range(vm, call, 0, array.length())?;
    let (length, offset) = (range.end - range.start, array.start() + in_bytes(array, range).start);
    Ok(species_create(vm, array, &[array.buffer.into(), offset.into(), length.into()])?.object().into())
}

fn sort_in_place(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (comparator, array) = (sort::comparator(vm, call)?, Typed::open(vm, call)?);
    sort_elements(vm, array, comparator)
}

fn to_sorted(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (comparator, copy) = (sort::comparator(vm, call)?, copy_of_this(vm, call)?);
    sort_elements(vm, copy, comparator)
}

fn sort_elements(vm: &mut Vm, array: Typed, comparator: Option<Object>) -> Completion<Value> {
    if let Some(comparator) = comparator {
        let sorted = sort::sorted_by(vm, array, comparator)?;
        sorted.into_iter().enumerate().try_for_each(|(index, element)| array.store(vm, index, element))?;
    } else {
        sort::charge_for_sorting(vm, array.length)?;
        array.kind.sort(&mut array.bytes_mut());
    }
    Ok(array.object().into())
}

fn with(vm: &mut Vm, call: Call) -> Completion<Value> {
    let array = Typed::open(vm, call)?;
    let offset = vm.to_integer_or_infinity(call.arg(0))?;
    let encoded = array.kind.encode(vm, call.arg(1))?;
    let index = index_from_either_end(offset, array.length()).filter(|_| !array.buffer.is_detached());
    let index = index.ok_or_else(|| vm.range_error("Invalid typed array index"))?;
    let copy = duplicate(vm, array)?;
    copy.store_encoded(index as usize, encoded);
    Ok(copy.object().into())
}
