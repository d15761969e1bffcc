//! The methods that change an array in place.

use std::ops::Range;

use super::copying::copy_of_range;
use super::sequence::{ArrayLike, Direction, Sequence, charge_bulk, copy_within_arguments, in_memory, relative_range};
use crate::heap::Value;
use crate::runtime::{Call, Completion, MAX_SAFE_INTEGER, Vm};

pub fn push(vm: &mut Vm, call: Call) -> Completion<Value> {
    if let (Some(array), &[element]) = (vm.as_plain_array(call.this()), call.args()) {
        array.push(element);
        return Ok(array.cells().len().into());
    }
    let array = ArrayLike::open(vm, call)?;
    replace_range(vm, array, array.length..array.length, call.args()).map(Value::from)
}

pub fn unshift(vm: &mut Vm, call: Call) -> Completion<Value> {
    let array = ArrayLike::open(vm, call)?;
    replace_range(vm, array, 0..0, call.args()).map(Value::from)
}

pub fn pop(vm: &mut Vm, call: Call) -> Completion<Value> {
    if let Some(array) = vm.as_plain_array(call.this()) {
        let last = array.values().next_back();
        array.resize(array.cells().len().saturating_sub(1));
        return Ok(last.unwrap_or_default());
    }
    let array = ArrayLike::open(vm, call)?;
    remove(vm, array, array.length.saturating_sub(1))
}

pub fn shift(vm: &mut Vm, call: Call) -> Completion<Value> {
    let array = ArrayLike::open(vm, call)?;
    remove(vm, array, 0)
}

#[inline]
fn remove(vm: &mut Vm, array: ArrayLike, index: u64) -> Completion<Value> {
    if array.length == 0 {
        return array.set_length(vm, 0).map(|()| Value::UNDEFINED);
    }
    let element = array.get(vm, index)?;
    replace_range(vm, array, index..index + 1, &[]).map(|_| element)
}

pub fn splice(vm: &mut Vm, call: Call) -> Completion<Value> {
    let array = ArrayLike::open(vm, call)?;
    let range = spliced_range(vm, call, array.length)?;
    let removed = copy_of_range(vm, array, range.clone())?;
    replace_range(vm, array, range, call.rest(2)).map(|_| removed)
}

/// The elements that the arguments of `splice` or `toSpliced` remove.
pub fn spliced_range(vm: &mut Vm, call: Call, length: u64) -> Completion<Range<u64>> {
    let start = vm.to_relative_index(call.arg(0), length, 0)?;
    let count = match call.args() {
        [] => 0,
        [_] => length - start,
        [_, count, ..] => vm.to_length(*count)?.min(length - start),
    };
    length_after_replacing(vm, length, count, call.rest(2))?;
    Ok(start..start + count)
}

#[inline]
fn length_after_replacing(vm: &mut Vm, length: u64, removed: u64, inserted: &[Value]) -> Completion<u64> {
    let length = length - removed + inserted.len() as u64;
    if length > MAX_SAFE_INTEGER { Err(vm.type_error("Invalid array length")) } else { Ok(length) }
}

/// What `push`, `pop`, `shift`, `unshift` and `splice` all come down to. Gives the new length.
#[inline]
fn replace_range(vm: &mut Vm, array: ArrayLike, removed: Range<u64>, inserted: &[Value]) -> Completion<u64> {
    let length = length_after_replacing(vm, array.length, removed.end - removed.start, inserted)?;
    if let Some(plain) = array.as_plain(vm) {
        // An array that shrinks moves its shorter side, which makes `shift` constant time.
        let (before, after) = (removed.start, array.length - removed.end);
        let moved = if length > array.length { after } else { before.min(after) };
        plain.splice(in_memory(removed), inserted);
        charge_bulk(vm, moved as usize + inserted.len())?;
    } else {
        replace_range_by_properties(vm, array, removed, inserted, length)?;
    }
    Ok(length)
}

#[inline(never)]
fn replace_range_by_properties(
    vm: &mut Vm,
    array: ArrayLike,
    removed: Range<u64>,
    inserted: &[Value],
    length: u64,
) -> Completion<()> {
    if length != array.length {
        let direction = if length < array.length { Direction::Forward } else { Direction::Backward };
        move_elements(vm, array, removed.end..array.length, removed.start + inserted.len() as u64, direction)?;
    }
    (length..array.length).rev().try_for_each(|index| array.set_or_delete(vm, index, None))?;
    (removed.start..).zip(inserted).try_for_each(|(index, &value)| array.set_or_delete(vm, index, Some(value)))?;
    array.set_length(vm, length)
}

fn move_elements(vm: &mut Vm, array: ArrayLike, source: Range<u64>, to: u64, direction: Direction) -> Completion<()> {
    direction.through(source.clone()).try_for_each(|index| {
        vm.scoped(|vm| {
            let element = array.get_if_present(vm, index)?;
            array.set_or_delete(vm, to + (index - source.start), element)
        })
    })
}

pub fn copy_within(vm: &mut Vm, call: Call) -> Completion<Value> {
    let array = ArrayLike::open(vm, call)?;
    let (source, destination) = copy_within_arguments(vm, call, array.length)?;
    if array.as_plain(vm).is_some() {
        charge_bulk(vm, (source.end - source.start) as usize)?;
        array.object.copy_elements_within(in_memory(source), destination as usize);
    } else {
        let would_overwrite_source = source.start < destination && destination < source.end;
        let direction = if would_overwrite_source { Direction::Backward } else { Direction::Forward };
        move_elements(vm, array, source, destination, direction)?;
    }
    Ok(array.object.into())
}

pub fn fill(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (array, value) = (ArrayLike::open(vm, call)?, call.arg(0));
    let mut range = relative_range(vm, call, 1, array.length)?;
    if let Some(plain) = array.as_plain(vm) {
        let cells = &plain.cells()[in_memory(range)];
        cells.iter().for_each(|cell| cell.set(value));
        charge_bulk(vm, cells.len())?;
    } else {
        range.try_for_each(|index| array.set_or_delete(vm, index, Some(value)))?;
    }
    Ok(array.object.into())
}

pub fn reverse(vm: &mut Vm, call: Call) -> Completion<Value> {
    let array = ArrayLike::open(vm, call)?;
    if let Some(plain) = array.as_plain(vm) {
        let (front, back) = plain.cells().split_at(plain.cells().len() / 2);
        front.iter().zip(back.iter().rev()).for_each(|(lower, upper)| lower.set(upper.replace(lower.get())));
        charge_bulk(vm, plain.cells().len())?;
        return Ok(plain.into());
    }
    for (lower, upper) in (0..array.length / 2).zip((0..array.length).rev()) {
        vm.scoped(|vm| match (array.get_if_present(vm, lower)?, array.get_if_present(vm, upper)?) {
            (None, None) => Ok(()),
            (low, high) => array.set_or_delete(vm, lower, high).and_then(|()| array.set_or_delete(vm, upper, low)),
        })?;
    }
    Ok(array.object.into())
}
