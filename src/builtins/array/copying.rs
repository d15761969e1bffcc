//! The methods that build a new array out of the elements of others.

use std::ops::Range;

use super::callbacks::Callback;
use super::construct::{array_create, unusual_species};
use super::editing::spliced_range;
use super::sequence::{
    ArrayLike, Direction, Sequence, charge_bulk, few_stored_indices, in_memory, index_from_either_end, relative_range,
};
use crate::heap::{Object, Value};
use crate::runtime::{Call, Completion, MAX_SAFE_INTEGER, PlainArray, Vm, number_to_string};

/// The result of a method that keeps holes and respects `Symbol.species`, filled from the front.
struct Output {
    /// Its length is the next index to fill.
    array: ArrayLike,
    /// Whether we made it, so that no program has seen it and all that lies ahead is holes.
    is_ours: bool,
}

impl Output {
    #[inline]
    fn new(vm: &mut Vm, original: Object, length: u64) -> Completion<Output> {
        let (object, is_ours) = match unusual_species(vm, original)? {
            Some(constructor) => (vm.construct(constructor, &[length.into()])?, false),
            None => (array_create(vm, length)?, true),
        };
        Ok(Output { array: ArrayLike { object, length: 0 }, is_ours })
    }

    /// Claims the next indices, and gives the first of them.
    #[inline]
    fn advance(&mut self, vm: &mut Vm, count: u64) -> Completion<u64> {
        let first = self.array.length;
        self.array.length += count;
        if self.array.length > MAX_SAFE_INTEGER { Err(vm.type_error("Invalid array length")) } else { Ok(first) }
    }

    #[inline]
    fn push(&mut self, vm: &mut Vm, value: Value) -> Completion<()> {
        let index = self.advance(vm, 1)?;
        self.array.initialize(vm, index, value)
    }

    fn append(&mut self, vm: &mut Vm, source: ArrayLike, range: Range<u64>) -> Completion<()> {
        let (start, first) = (range.start, self.advance(vm, range.end - range.start)?);
        let target =
            vm.as_plain_array(self.array.object).filter(|own| self.is_ours && first <= own.cells().len() as u64);
        if let (Some(source), Some(target)) = (source.as_plain(vm), target) {
            let cells = &source.cells()[in_memory(range)];
            vm.reserve(size_of_val(cells))?;
            target.resize(self.array.length as usize);
            target.cells()[first as usize..].iter().zip(cells).for_each(|(copy, cell)| copy.set(cell.get()));
            return charge_bulk(vm, cells.len());
        }
        let stored = if self.is_ours { few_stored_indices(vm, source.object, &range)? } else { None };
        Direction::Forward.through_stored(range, stored).try_for_each(|index| {
            vm.charge(1)?;
            vm.scoped(|vm| match source.get_if_present(vm, index)? {
                Some(element) => self.array.initialize(vm, first + (index - start), element),
                None => Ok(()),
            })
        })
    }

    #[inline]
    fn finish(self, vm: &mut Vm) -> Completion<Value> {
        self.array.set_length(vm, self.array.length).map(|()| self.array.object.into())
    }
}

pub fn slice(vm: &mut Vm, call: Call) -> Completion<Value> {
    let array = ArrayLike::open(vm, call)?;
    let range = relative_range(vm, call, 0, array.length)?;
    copy_of_range(vm, array, range)
}

pub fn copy_of_range(vm: &mut Vm, array: ArrayLike, range: Range<u64>) -> Completion<Value> {
    let mut output = Output::new(vm, array.object, range.end - range.start)?;
    output.append(vm, array, range)?;
    output.finish(vm)
}

pub fn concat(vm: &mut Vm, call: Call) -> Completion<Value> {
    let first = ArrayLike::receiver(vm, call)?;
    let mut output = Output::new(vm, first, 0)?;
    let items = std::iter::once(first.into()).chain(call.args().iter().copied());
    if output.is_ours {
        let sizes = items.clone().map(|item| item.as_object().map_or(1, |object| object.elements().len().max(1)));
        let expected = sizes.fold(0, usize::saturating_add).min(i32::MAX as usize);
        vm.reserve(expected.saturating_mul(size_of::<Value>()))?;
        output.array.object.reserve_elements(expected);
    }
    for item in items {
        match as_concat_spreadable(vm, item)? {
            Some(source) => output.append(vm, source, 0..source.length)?,
            None => output.push(vm, item)?,
        }
    }
    output.finish(vm)
}

fn as_concat_spreadable(vm: &mut Vm, item: Value) -> Completion<Option<ArrayLike>> {
    let Some(object) = item.as_object() else { return Ok(None) };
    let wish = vm.get(object, "@@isConcatSpreadable")?;
    let is_spreadable = if wish.is_undefined() { vm.is_array(item)? } else { wish.is_truthy() };
    is_spreadable.then(|| ArrayLike::of(vm, object)).transpose()
}

pub fn flat(vm: &mut Vm, call: Call) -> Completion<Value> {
    let array = ArrayLike::open(vm, call)?;
    let depth = if call.arg(0).is_undefined() { 1 } else { vm.to_length(call.arg(0))? };
    flattened(vm, array, depth, None)
}

pub fn flat_map(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (array, mapper) = (ArrayLike::open(vm, call)?, Callback::from_arguments(vm, call)?);
    flattened(vm, array, 1, Some(mapper))
}

fn flattened(vm: &mut Vm, array: ArrayLike, depth: u64, mapper: Option<Callback>) -> Completion<Value> {
    let mut output = Output::new(vm, array.object, 0)?;
    flatten(vm, &mut output, array, depth, mapper)?;
    Ok(output.array.object.into())
}

fn flatten(
    vm: &mut Vm,
    output: &mut Output,
    source: ArrayLike,
    depth: u64,
    mapper: Option<Callback>,
) -> Completion<()> {
    vm.check_recursion()?;
    (0..source.length).try_for_each(|index| {
        vm.charge(1)?;
        vm.scoped(|vm| {
            let Some(element) = source.get_if_present(vm, index)? else { return Ok(()) };
            let element = mapper.map_or(Ok(element), |mapper| mapper.call_on_element(vm, source, element, index))?;
            match element.as_object() {
                Some(inner) if depth > 0 && vm.is_array(element)? => {
                    ArrayLike::of(vm, inner).and_then(|inner| flatten(vm, output, inner, depth - 1, None))
                }
                _ => output.push(vm, element),
            }
        })
    })
}

pub fn to_reversed(vm: &mut Vm, call: Call) -> Completion<Value> {
    let array = ArrayLike::open(vm, call)?;
    let copy = new_dense_array(vm, array.length)?;
    push_elements(vm, copy, array, (0..array.length).rev())?;
    Ok(copy.into())
}

pub fn to_spliced(vm: &mut Vm, call: Call) -> Completion<Value> {
    let array = ArrayLike::open(vm, call)?;
    let removed = spliced_range(vm, call, array.length)?;
    copy_replacing(vm, array, removed, call.rest(2))
}

pub fn with(vm: &mut Vm, call: Call) -> Completion<Value> {
    let array = ArrayLike::open(vm, call)?;
    let offset = vm.to_integer_or_infinity(call.arg(0))?;
    match index_from_either_end(offset, array.length) {
        Some(index) => copy_replacing(vm, array, index..index + 1, &[call.arg(1)]),
        None => Err(vm.range_error(format_args!("Invalid index : {}", number_to_string(offset)))),
    }
}

fn copy_replacing(vm: &mut Vm, array: ArrayLike, removed: Range<u64>, inserted: &[Value]) -> Completion<Value> {
    let copy = new_dense_array(vm, array.length - (removed.end - removed.start) + inserted.len() as u64)?;
    push_elements(vm, copy, array, 0..removed.start)?;
    inserted.iter().for_each(|&value| copy.push(value));
    push_elements(vm, copy, array, removed.end..array.length)?;
    Ok(copy.into())
}

/// An empty array that is about to be given `length` elements.
pub fn new_dense_array(vm: &mut Vm, length: u64) -> Completion<PlainArray> {
    let length = u32::try_from(length).map_err(|_| vm.range_error("Invalid array length"))? as usize;
    Ok(vm.new_array_with_capacity(length))
}

/// Copies elements, with `undefined` for a hole.
pub fn push_elements(
    vm: &mut Vm,
    copy: PlainArray,
    source: impl Sequence,
    mut indices: impl Iterator<Item = u64>,
) -> Completion<()> {
    indices.try_for_each(|index| {
        copy.push(vm.scoped(|vm| source.get(vm, index))?);
        vm.charge(1)
    })
}
