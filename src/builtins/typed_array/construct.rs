//! Making typed arrays and filling them from other collections.

use std::ops::ControlFlow;

use super::{Kind, Typed, TypedArray, new_typed_array};
use crate::builtins::array::ARRAY_VALUES;
use crate::builtins::array::callbacks::Callback;
use crate::builtins::array::sequence::{ArrayLike, Sequence};
use crate::builtins::array_buffer::{
    ArrayBuffer, View, allocate, bad_start_offset, charge_bytes, new_array_buffer, to_size,
};
use crate::heap::{Instance, Object, Value};
use crate::runtime::{Call, Completion, Vm};

pub fn construct(vm: &mut Vm, call: Call, kind: Kind) -> Completion<Value> {
    vm.require_new(call, kind.builtin())?;
    let first = call.arg(0);
    // A length is converted before the prototype is read, and any other argument after it.
    let length = if first.is_object() { None } else { Some(to_size(vm, first, bad_length)?) };
    let prototype = Some(vm.prototype_from_constructor(call, kind.builtin())?);
    if let Some(buffer) = first.downcast::<ArrayBuffer>() {
        let view = view_for(vm, call, kind, buffer)?;
        return Ok(new_typed_array(vm, kind, view, prototype).into());
    }
    let made = if let Some(length) = length {
        zeroed(vm, kind, length, prototype)?
    } else if let Some(source) = first.downcast::<TypedArray>().map(Typed::of) {
        source.buffer.require_attached(vm, "Construct")?;
        let made = zeroed(vm, kind, source.length(), prototype)?;
        copy_typed(vm, made, 0, source).map(|()| made)?
    } else {
        let source = listed(vm, first)?;
        let made = zeroed(vm, kind, source.length, prototype)?;
        copy_elements(vm, made, 0, source, None).map(|()| made)?
    };
    Ok(made.object().into())
}

fn bad_length(length: &str) -> String {
    format!("Invalid typed array length: {length}")
}

/// The part of a buffer that the constructor's offset and length select.
fn view_for(vm: &mut Vm, call: Call, kind: Kind, buffer: Instance<ArrayBuffer>) -> Completion<View> {
    let size = kind.size() as u64;
    let require_aligned = |vm: &mut Vm, bytes: u64, what: &str| match bytes % size {
        0 => Ok(()),
        _ => Err(vm.range_error(format_args!("{what} of {} should be a multiple of {size}", kind.name()))),
    };
    let start = to_size(vm, call.arg(1), |given| bad_start_offset(given))?;
    require_aligned(vm, start, "start offset")?;
    let length = if call.arg(2).is_undefined() { None } else { Some(to_size(vm, call.arg(2), bad_length)?) };
    buffer.require_attached(vm, "Construct")?;
    let end = length.map_or(buffer.byte_length() as u64, |length| start + length * size);
    require_aligned(vm, end, "byte length")?;
    View::new(buffer, start..end).ok_or_else(|| {
        vm.range_error(length.map_or_else(|| bad_start_offset(start), |length| bad_length(&length.to_string())))
    })
}

fn zeroed(vm: &mut Vm, kind: Kind, length: u64, prototype: Option<Object>) -> Completion<Typed> {
    let bytes = allocate(vm, length * kind.size() as u64)?;
    let view = View::whole(new_array_buffer(vm, bytes));
    Ok(Typed::of(new_typed_array(vm, kind, view, prototype)))
}

/// A copy of the same kind, whatever the species.
pub fn duplicate(vm: &mut Vm, source: Typed) -> Completion<Typed> {
    let copy = zeroed(vm, source.kind, source.length(), None)?;
    copy_typed(vm, copy, 0, source).map(|()| copy)
}

pub fn species_create(vm: &mut Vm, original: Typed, arguments: &[Value]) -> Completion<Typed> {
    let default = vm.intrinsic(original.kind.builtin());
    let constructor = vm.species_constructor(original.object(), default)?;
    let made = create_with(vm, constructor, arguments)?;
    require_same_content_type(vm, made, original).map(|()| made)
}

/// Runs a constructor that a program chose, and checks what it made.
fn create_with(vm: &mut Vm, constructor: Object, arguments: &[Value]) -> Completion<Typed> {
    let made = vm.construct(constructor, arguments)?;
    let made = Typed::require(vm, made.into())?;
    made.buffer.require_attached(vm, "Construct")?;
    match arguments {
        [length] if length.as_number().is_some_and(|length| length > made.length as f64) => {
            Err(vm.type_error("Derived TypedArray constructor created an array which was too small"))
        }
        _ => Ok(made),
    }
}

fn require_same_content_type(vm: &mut Vm, one: Typed, other: Typed) -> Completion<()> {
    if one.kind.is_bigint() != other.kind.is_bigint() {
        return Err(vm.type_error("Cannot mix BigInt and other types, use explicit conversions"));
    }
    Ok(())
}

/// The values of an iterable, or else the object itself as an array-like.
fn listed(vm: &mut Vm, items: Value) -> Completion<ArrayLike> {
    if items.is_nullish() {
        return Err(vm.not_iterable(items));
    }
    let list = match vm.get_method(items, "@@iterator")? {
        Some(method) if Value::from(method).is_native(&ARRAY_VALUES) && vm.as_plainly_iterable(items).is_some() => {
            vm.iterable_to_array(items)?.object()
        }
        Some(method) => {
            let (record, list) = (vm.get_iterator_from_method(items, method)?, vm.new_array(&[]));
            vm.drain_iterator(record, |_, value| {
                list.push(value);
                Ok(ControlFlow::<()>::Continue(()))
            })?;
            list.object()
        }
        None => vm.to_object(items)?,
    };
    ArrayLike::of(vm, list)
}

/// Stores each element of `source`, or what `mapper` makes of it, from `offset` on.
pub fn copy_elements(
    vm: &mut Vm,
    target: Typed,
    offset: u64,
    source: impl Sequence,
    mapper: Option<Callback>,
) -> Completion<()> {
    (0..source.length()).try_for_each(|index| {
        vm.charge(1)?;
        vm.scoped(|vm| {
            let element = source.get(vm, index)?;
            let element = mapper.map_or(Ok(element), |mapper| mapper.call(vm, &[element, index.into()]))?;
            target.initialize(vm, offset + index, element)
        })
    })
}

/// Like `copy_elements`, from a typed array that may overlap the target. The caller has checked that it fits.
pub fn copy_typed(vm: &mut Vm, target: Typed, offset: u64, source: Typed) -> Completion<()> {
    require_same_content_type(vm, target, source)?;
    if target.kind == source.kind {
        target.copy_from(offset as usize * target.kind.size(), &source, 0..source.byte_length());
        return charge_bytes(vm, source.byte_length());
    }
    let source = if source.buffer == target.buffer { duplicate(vm, source)? } else { source };
    copy_elements(vm, target, offset, source, None)
}

fn this_constructor(vm: &mut Vm, call: Call) -> Completion<Object> {
    call.this().as_constructor().ok_or_else(|| vm.complain(call.this(), "is not a constructor"))
}

pub fn from(vm: &mut Vm, call: Call) -> Completion<Value> {
    let constructor = this_constructor(vm, call)?;
    let mapper = Callback::optional(vm, call.arg(1), call.arg(2))?;
    let source = listed(vm, call.arg(0))?;
    let made = create_with(vm, constructor, &[source.length.into()])?;
    copy_elements(vm, made, 0, source, mapper).map(|()| made.object().into())
}

pub fn of(vm: &mut Vm, call: Call) -> Completion<Value> {
    let constructor = this_constructor(vm, call)?;
    let made = create_with(vm, constructor, &[call.args().len().into()])?;
    call.args().iter().enumerate().try_for_each(|(index, &value)| made.store(vm, index, value))?;
    Ok(made.object().into())
}
