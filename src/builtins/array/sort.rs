//! `sort` and `toSorted`: which elements take part, and how two of them compare.

use super::copying::{new_dense_array, push_elements};
use super::merge_sort::{sort_by_halves, sort_by_runs};
use super::sequence::{ArrayLike, Sequence};
use crate::heap::{JsString, Object, Value};
use crate::runtime::{Call, Completion, PlainArray, Vm};

pub fn sort(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (comparator, array) = (comparator(vm, call)?, ArrayLike::open(vm, call)?);
    // V8 leaves so short an array untouched, and so does not mind if it is frozen.
    if array.length < 2 {
        return Ok(array.object.into());
    }
    let sorted = vm.new_array_with_capacity(array.object.elements().len());
    for index in 0..array.length {
        vm.scoped(|vm| array.get_if_present(vm, index))?.inspect(|&element| sorted.push(element));
    }
    sort_copy(vm, sorted, comparator)?;
    if let Some(plain) = array.as_plain(vm) {
        let elements = sorted.values().chain(std::iter::repeat(Value::HOLE));
        plain.cells().iter().zip(elements).for_each(|(cell, element)| cell.set(element));
    } else {
        let mut elements = sorted.values();
        (0..array.length).try_for_each(|index| array.set_or_delete(vm, index, elements.next()))?;
    }
    Ok(array.object.into())
}

pub fn to_sorted(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (comparator, array) = (comparator(vm, call)?, ArrayLike::open(vm, call)?);
    let sorted = new_dense_array(vm, array.length)?;
    push_elements(vm, sorted, array, 0..array.length)?;
    sort_copy(vm, sorted, comparator).map(|()| sorted.into())
}

pub fn comparator(vm: &mut Vm, call: Call) -> Completion<Option<Object>> {
    match call.arg(0) {
        given if given.is_undefined() || given.is_callable() => Ok(given.as_object()),
        given => {
            let given = vm.describe(given);
            Err(vm.type_error(format_args!("The comparison function must be either a function or undefined: {given}")))
        }
    }
}

#[inline(always)]
fn compare(vm: &mut Vm, comparator: Object, left: Value, right: Value) -> Completion<f64> {
    vm.scoped(|vm| vm.call(comparator, Value::UNDEFINED, &[left, right]).and_then(|order| vm.to_number(order)))
}

/// Sorts an array that no program can reach. It is written only at the end, so it keeps its elements alive meanwhile.
/// A merge sort needs half as much memory again as its items.
fn sort_copy(vm: &mut Vm, copy: PlainArray, comparator: Option<Object>) -> Completion<()> {
    vm.charge(copy.cells().len())?;
    vm.reserve(size_of_val(copy.cells()) / 2 * 3)?;
    let mut items: Vec<_> = copy.values().filter(|item| !item.is_undefined()).collect();
    match comparator {
        Some(comparator) => {
            sort_by_runs(&mut items, &mut |later, earlier| Ok(compare(vm, comparator, later, earlier)? < 0.0))?
        }
        None if items.iter().any(|item| item.is_object() || item.is_symbol()) => {
            sort_by_runs(&mut items, &mut |later, earlier| {
                vm.scoped(|vm| vm.charge(1).and_then(|()| Ok(vm.to_string(later)? < vm.to_string(earlier)?)))
            })?
        }
        None => sort_primitives_as_text(vm, &mut items)?,
    }
    let items = items.into_iter().chain(std::iter::repeat(Value::UNDEFINED));
    copy.cells().iter().zip(items).for_each(|(cell, item)| cell.set(item));
    Ok(())
}

/// No program can watch a primitive become a string, so each is converted just once.
fn sort_primitives_as_text(vm: &mut Vm, items: &mut [Value]) -> Completion<()> {
    charge_for_sorting(vm, items.len())?;
    let texts = items.iter().map(|&item| vm.charge(1).and_then(|()| vm.to_string(item)));
    let texts = texts.collect::<Completion<Vec<_>>>()?;
    vm.reserve(items.len().saturating_mul(size_of::<(u128, usize, Value)>() / 2 * 3))?;
    let mut keyed: Vec<_> = (0..items.len()).map(|index| (opening_of(texts[index]), index, items[index])).collect();
    keyed.sort_by(|left, right| left.0.cmp(&right.0).then_with(|| texts[left.1].cmp(&texts[right.1])));
    items.iter_mut().zip(keyed).for_each(|(item, (_, _, sorted))| *item = sorted);
    Ok(())
}

/// The first eight code units as one number, which settles most comparisons without a visit to the strings.
fn opening_of(text: JsString) -> u128 {
    let units = text.units();
    (0..8).fold(0, |opening, index| opening << 16 | u128::from(units.get(index).unwrap_or(0)))
}

/// The elements of a typed array, in a comparator's order. They are pinned.
pub fn sorted_by(vm: &mut Vm, source: impl Sequence, comparator: Object) -> Completion<Vec<Value>> {
    vm.reserve((source.length() as usize).saturating_mul(2 * size_of::<Value>()))?;
    let mut items = (0..source.length()).map(|index| source.get(vm, index)).collect::<Completion<Vec<_>>>()?;
    let mut precedes = |later, earlier| Ok(compare(vm, comparator, earlier, later)? > 0.0);
    sort_by_halves(&mut items, &mut Vec::new(), &mut precedes)?;
    Ok(items)
}

/// Counts in advance the comparisons of a sort that runs no JavaScript.
pub fn charge_for_sorting(vm: &mut Vm, length: usize) -> Completion<()> {
    vm.charge(length.saturating_mul(length.max(1).ilog2() as usize))
}
