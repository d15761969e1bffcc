//! The methods that look for one element: by position, by value or with a test.

use std::cell::Cell;
use std::ops::Range;

use super::callbacks::Callback;
use super::sequence::{Direction, Sequence, charge_bulk, few_stored_indices, in_memory, index_from_either_end};
use crate::builtins::typed_array::TypedArray;
use crate::heap::Value;
use crate::runtime::{Call, Completion, Vm};

const NOT_FOUND: Value = Value::int(-1);

pub fn at<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    let sequence = S::open(vm, call)?;
    let offset = vm.to_integer_or_infinity(call.arg(0))?;
    index_from_either_end(offset, sequence.length()).map_or(Ok(Value::UNDEFINED), |index| sequence.get(vm, index))
}

pub fn find<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(find_entry::<S>(vm, call, Direction::Forward)?.element)
}

pub fn find_index<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(find_entry::<S>(vm, call, Direction::Forward)?.index)
}

pub fn find_last<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(find_entry::<S>(vm, call, Direction::Backward)?.element)
}

pub fn find_last_index<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(find_entry::<S>(vm, call, Direction::Backward)?.index)
}

struct Entry {
    index: Value,
    element: Value,
}

fn find_entry<S: Sequence>(vm: &mut Vm, call: Call, direction: Direction) -> Completion<Entry> {
    let (sequence, test) = (S::open(vm, call)?, Callback::from_arguments(vm, call)?);
    for index in direction.through(0..sequence.length()) {
        let found = vm.scoped(|vm| {
            let element = sequence.get(vm, index)?;
            Ok(test.call_on_element(vm, sequence, element, index)?.is_truthy().then_some(element))
        })?;
        if let Some(element) = found {
            return Ok(Entry { index: index.into(), element });
        }
    }
    Ok(Entry { index: NOT_FOUND, element: Value::UNDEFINED })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sameness {
    /// `===`, and a hole matches nothing.
    Strict,
    /// `NaN` matches itself, and a hole is `undefined`.
    SameValueZero,
}

pub fn includes<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(search::<S>(vm, call, Direction::Forward, Sameness::SameValueZero)?.is_some().into())
}

pub fn index_of<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(search::<S>(vm, call, Direction::Forward, Sameness::Strict)?.map_or(NOT_FOUND, Value::from))
}

pub fn last_index_of<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(search::<S>(vm, call, Direction::Backward, Sameness::Strict)?.map_or(NOT_FOUND, Value::from))
}

fn search<S: Sequence>(vm: &mut Vm, call: Call, direction: Direction, sameness: Sameness) -> Completion<Option<u64>> {
    let (sequence, wanted) = (S::open(vm, call)?, call.arg(0));
    let range = searched_range(vm, call, direction, sequence.length())?;
    let matches_oddly =
        sameness == Sameness::SameValueZero && (wanted.is_undefined() || wanted.as_number().is_some_and(f64::is_nan));
    if !matches_oddly && let Some(found) = scan_storage(vm, sequence, range.clone(), wanted, direction) {
        let count = (range.end - range.start) as usize;
        let scanned = found.map(|offset| if direction == Direction::Forward { offset } else { count - offset });
        charge_bulk(vm, scanned.unwrap_or(count))?;
        return Ok(found.map(|offset| range.start + offset as u64));
    }
    let stored =
        if matches_oddly && wanted.is_undefined() { None } else { few_stored_indices(vm, sequence.object(), &range)? };
    for index in direction.through_stored(range, stored) {
        vm.charge(1)?;
        let is_match = vm.scoped(|vm| match sameness {
            Sameness::Strict => Ok(sequence.get_if_present(vm, index)?.is_some_and(|own| own.strictly_equals(wanted))),
            Sameness::SameValueZero => Ok(sequence.get(vm, index)?.same_value_zero(wanted)),
        })?;
        if is_match {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// The indices that the `fromIndex` argument leaves.
#[inline]
fn searched_range(vm: &mut Vm, call: Call, direction: Direction, length: u64) -> Completion<Range<u64>> {
    let Some(&from) = call.args().get(1).filter(|_| length > 0) else { return Ok(0..length) };
    if direction == Direction::Forward {
        return Ok(vm.to_relative_index(from, length, 0)?..length);
    }
    let offset = vm.to_integer_or_infinity(from)?;
    let last = if offset < 0.0 { length as f64 + offset } else { offset };
    Ok(0..length.min((last + 1.0) as u64))
}

/// The offset in `range` of an element that is `===` to `wanted`. The outer `None` means that the storage cannot tell.
#[inline]
fn scan_storage(
    vm: &Vm,
    sequence: impl Sequence,
    range: Range<u64>,
    wanted: Value,
    direction: Direction,
) -> Option<Option<usize>> {
    if let Some(array) = sequence.as_plain(vm) {
        return Some(scan_cells(&array.cells()[in_memory(range)], wanted, direction));
    }
    let array = sequence.object().downcast::<TypedArray>().filter(|array| range.end <= array.element_count() as u64)?;
    let (bytes, encoded, range) = (array.bytes(), array.kind.sole_encoding(wanted)?, in_memory(range));
    Some(match (array.kind.size(), direction) {
        (1, Direction::Forward) => memchr::memchr(encoded[0], &bytes[range]),
        (1, Direction::Backward) => memchr::memrchr(encoded[0], &bytes[range]),
        (2, _) => scan(&bytes.as_chunks::<2>().0[range], direction, |element| element[..] == encoded[..2]),
        (4, _) => scan(&bytes.as_chunks::<4>().0[range], direction, |element| element[..] == encoded[..4]),
        _ => scan(&bytes.as_chunks().0[range], direction, |element| *element == encoded),
    })
}

/// The type of `wanted` is examined once, so that the loop mostly just compares bits.
fn scan_cells(cells: &[Cell<Value>], wanted: Value, direction: Direction) -> Option<usize> {
    if let Some(number) = wanted.as_number().filter(|&number| number != 0.0 && !number.is_nan()) {
        let (compact, double) = (Value::from(number), Value::double(number));
        scan(cells, direction, |cell| cell.get().is(compact) | cell.get().is(double))
    } else if let Some(number) = wanted.as_number() {
        scan(cells, direction, |cell| cell.get().as_number() == Some(number))
    } else if let Some(string) = wanted.as_string() {
        scan(cells, direction, |cell| cell.get().as_string() == Some(string))
    } else if wanted.is_bigint() {
        scan(cells, direction, |cell| cell.get().strictly_equals(wanted))
    } else {
        scan(cells, direction, |cell| cell.get().is(wanted))
    }
}

#[inline(always)]
fn scan<T>(items: &[T], direction: Direction, matches: impl Fn(&T) -> bool) -> Option<usize> {
    match direction {
        Direction::Forward => items.iter().position(matches),
        Direction::Backward => items.iter().rposition(matches),
    }
}
