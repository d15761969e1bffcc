//! What the shared algorithms need from an array or a typed array, and how any object provides it.

use std::ops::Range;

use super::construct::species_create;
use crate::heap::{Flags, Object, Value};
use crate::runtime::{Call, Completion, PlainArray, Property, Throw, Vm};

/// An object, with the length that it had when the method began. The elements that it returns are pinned.
pub trait Sequence: Copy {
    /// The `this` of the running method, without its length being read.
    fn receiver(vm: &mut Vm, call: Call) -> Completion<Object>;

    /// The `this` of the running method.
    fn open(vm: &mut Vm, call: Call) -> Completion<Self>;

    fn object(self) -> Object;

    fn length(self) -> u64;

    /// `None` for a hole.
    fn get_if_present(self, vm: &mut Vm, index: u64) -> Completion<Option<Value>>;

    /// `undefined` for a hole.
    fn get(self, vm: &mut Vm, index: u64) -> Completion<Value>;

    /// The element that `forEach` and its kin pass to their callback, or `None` if they skip this index.
    fn visited(self, vm: &mut Vm, index: u64) -> Completion<Option<Value>>;

    /// A new sequence of the kind that `constructor[Symbol.species]` asks for.
    fn species_create(self, vm: &mut Vm, length: u64) -> Completion<Self>;

    /// Stores into what `species_create` made.
    fn initialize(self, vm: &mut Vm, index: u64, value: Value) -> Completion<()>;

    /// The elements for direct use, if this is a plain array that still has its length.
    #[inline(always)]
    fn as_plain(self, vm: &Vm) -> Option<PlainArray> {
        vm.as_plain_array(self.object()).filter(|array| array.cells().len() as u64 == self.length())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    #[inline(always)]
    pub fn through(self, Range { start, end }: Range<u64>) -> impl Iterator<Item = u64> {
        (start..end).map(move |index| if self == Direction::Forward { index } else { end - 1 - (index - start) })
    }

    /// The same, but through only the `stored` indices if [`few_stored_indices`] has found them.
    #[inline(always)]
    pub fn through_stored(self, range: Range<u64>, stored: Option<Vec<u64>>) -> impl Iterator<Item = u64> {
        let places = stored.as_ref().map_or(range, |stored| 0..stored.len() as u64);
        self.through(places).map(move |place| stored.as_ref().map_or(place, |stored| stored[place as usize]))
    }
}

/// The index that `at` and `with` mean, which counts from the end if it is negative.
pub fn index_from_either_end(offset: f64, length: u64) -> Option<u64> {
    let index = if offset < 0.0 { length as f64 + offset } else { offset };
    (0.0..length as f64).contains(&index).then_some(index as u64)
}

/// The `start` and `end` arguments of `slice` and its kin, of which `start` is argument number `first`.
#[inline]
pub fn relative_range(vm: &mut Vm, call: Call, first: usize, length: u64) -> Completion<Range<u64>> {
    let start = vm.to_relative_index(call.arg(first), length, 0)?;
    Ok(start..vm.to_relative_index(call.arg(first + 1), length, length)?.max(start))
}

/// The arguments of `copyWithin`: the source, cut short so that it fits, and the destination.
pub fn copy_within_arguments(vm: &mut Vm, call: Call, length: u64) -> Completion<(Range<u64>, u64)> {
    let destination = vm.to_relative_index(call.arg(0), length, 0)?;
    let source = relative_range(vm, call, 1, length)?;
    Ok((source.start..source.end.min(source.start + (length - destination)), destination))
}

/// A range that is known to lie within memory.
#[inline(always)]
pub fn in_memory(range: Range<u64>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// The indices in a vast range that have an element, if they are few and reading them runs no code. After `a[4e9] = 1`,
/// visiting every index would take minutes.
pub fn few_stored_indices(vm: &mut Vm, object: Object, range: &Range<u64>) -> Completion<Option<Vec<u64>>> {
    const VAST: u64 = 1 << 20;
    let stored = (object.elements().len() + object.shape().slot_count()) as u64;
    let has_elements = |own: Object| own.exotic().is_some() || own.has(Flags::SPARSE) || !own.elements().is_empty();
    let is_vast = range.end - range.start > VAST + 8 * stored && range.end <= u32::MAX.into();
    if !is_vast || object.exotic().is_some() || object.prototypes().any(has_elements) {
        return Ok(None);
    }
    vm.charge(stored as usize)?;
    let mut indices = Vec::new();
    for key in vm.own_keys(object)? {
        let Some(index) = key.as_index().map(u64::from).filter(|index| range.contains(index)) else { continue };
        if vm.own_property(object, key)?.and_then(Property::accessor).is_some() {
            return Ok(None);
        }
        indices.push(index);
    }
    Ok(Some(indices))
}

/// Counts the work of copying or scanning elements directly, which is far less than a step for each.
#[inline(always)]
pub fn charge_bulk(vm: &mut Vm, elements: usize) -> Completion<()> {
    vm.charge(elements / 4)
}

/// Any object, treated as an array. Its length may be up to 2^53 - 1 with next to nothing stored, so each access that
/// misses the dense elements is a safepoint.
#[derive(Clone, Copy)]
pub struct ArrayLike {
    pub object: Object,
    pub length: u64,
}

impl ArrayLike {
    #[inline]
    pub fn of(vm: &mut Vm, object: Object) -> Completion<ArrayLike> {
        Ok(ArrayLike { object, length: vm.length_of_array_like(object)? })
    }

    /// Assigns, or deletes if there is no value.
    #[inline]
    pub fn set_or_delete(self, vm: &mut Vm, index: u64, value: Option<Value>) -> Completion<()> {
        vm.scoped(|vm| {
            vm.safepoint()?;
            match value {
                Some(value) => vm.set(self.object, index, value),
                None => vm.delete(self.object, index),
            }
        })
    }

    #[inline]
    pub fn set_length(self, vm: &mut Vm, length: u64) -> Completion<()> {
        let is_unchanged = ArrayLike { length, ..self }.as_plain(vm).is_some();
        if is_unchanged { Ok(()) } else { vm.set(self.object, "length", length) }
    }

    #[inline(always)]
    fn dense(self, vm: &mut Vm, index: u64) -> Option<Value> {
        self.object.element(usize::try_from(index).ok()?).map(|element| vm.pin(element))
    }

    #[inline(never)]
    fn look_up_if_present(self, vm: &mut Vm, index: u64) -> Completion<Option<Value>> {
        vm.safepoint()?;
        if self.has_only_dense_elements(vm, index) { Ok(None) } else { vm.get_if_present(self.object, index) }
    }

    #[inline(never)]
    fn look_up(self, vm: &mut Vm, index: u64) -> Completion<Value> {
        vm.safepoint()?;
        if self.has_only_dense_elements(vm, index) { Ok(Value::UNDEFINED) } else { vm.get(self.object, index) }
    }

    /// Whether there is nowhere else to look. A larger index is an ordinary name, which even a plain array may have.
    fn has_only_dense_elements(self, vm: &Vm, index: u64) -> bool {
        vm.as_plain_array(self.object).is_some() && index < u32::MAX.into()
    }
}

impl Sequence for ArrayLike {
    #[inline(always)]
    fn receiver(vm: &mut Vm, call: Call) -> Completion<Object> {
        if call.this().is_nullish() { Err(called_on_nothing(vm, call)) } else { vm.to_object(call.this()) }
    }

    #[inline]
    fn open(vm: &mut Vm, call: Call) -> Completion<ArrayLike> {
        let object = ArrayLike::receiver(vm, call)?;
        ArrayLike::of(vm, object)
    }

    #[inline(always)]
    fn object(self) -> Object {
        self.object
    }

    #[inline(always)]
    fn length(self) -> u64 {
        self.length
    }

    #[inline(always)]
    fn get_if_present(self, vm: &mut Vm, index: u64) -> Completion<Option<Value>> {
        self.dense(vm, index).map_or_else(|| self.look_up_if_present(vm, index), |element| Ok(Some(element)))
    }

    #[inline(always)]
    fn get(self, vm: &mut Vm, index: u64) -> Completion<Value> {
        self.dense(vm, index).map_or_else(|| self.look_up(vm, index), Ok)
    }

    #[inline(always)]
    fn visited(self, vm: &mut Vm, index: u64) -> Completion<Option<Value>> {
        self.get_if_present(vm, index)
    }

    #[inline]
    fn species_create(self, vm: &mut Vm, length: u64) -> Completion<ArrayLike> {
        Ok(ArrayLike { object: species_create(vm, self.object, length)?, length })
    }

    #[inline(always)]
    fn initialize(self, vm: &mut Vm, index: u64, value: Value) -> Completion<()> {
        if usize::try_from(index).is_ok_and(|index| vm.try_store_element(self.object, index, value)) {
            return Ok(());
        }
        vm.create_data_property(self.object, index, value)
    }
}

#[cold]
fn called_on_nothing(vm: &mut Vm, call: Call) -> Throw {
    const NAMED_BY_V8: &str = "concat every filter find findIndex findLast findLastIndex forEach includes indexOf map \
                               reduce reduceRight some";
    let name = call.name();
    if NAMED_BY_V8.split(' ').any(|named| named == name) {
        vm.type_error(format_args!("Array.prototype.{name} called on null or undefined"))
    } else {
        vm.type_error("Cannot convert undefined or null to object")
    }
}
