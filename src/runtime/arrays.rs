//! Indexed properties, which stay dense until they cannot, and the `length` that makes an array an array.

use std::cell::Cell;
use std::ops::Range;

use super::{Completion, Descriptor, Property, Refusal, Verdict, Vm};
use crate::heap::{Attributes, Class, Flags, Object, PropertyKey, Shape, Value};

const LENGTH: Attributes = Attributes::WRITABLE.union(Attributes::ARRAY_LENGTH);
/// How many holes one assignment may leave before its index is stored by name instead.
const LARGEST_GAP: usize = 4096;
/// Up to this length, `new Array(n)` and `length = n` make room at once.
const LARGEST_PREALLOCATION: usize = 1 << 25;
const NOT_PLAIN: Flags =
    Flags::NOT_EXTENSIBLE.union(Flags::SPARSE).union(Flags::FIXED_LENGTH).union(Flags::EXOTIC).union(Flags::PROTOTYPE);

impl Object {
    /// The `length` of an object whose class is `Array`.
    #[inline(always)]
    pub fn array_length(self) -> u32 {
        self.slot(0).get().as_number().unwrap_or_default() as u32
    }

    #[inline(always)]
    fn set_array_length(self, length: usize) {
        self.slot(0).set(length.into());
    }

    #[inline]
    pub(super) fn element_attributes(self) -> Attributes {
        match (self.has(Flags::FROZEN_ELEMENTS), self.has(Flags::SEALED_ELEMENTS)) {
            (true, _) => Attributes::ENUMERABLE,
            (false, true) => Attributes::ENUMERABLE | Attributes::WRITABLE,
            (false, false) => Attributes::DEFAULT,
        }
    }
}

/// An array that can be read and changed directly, because no program could tell the difference: its elements are all
/// dense and writable, and a hole means `undefined`. It stays one only until JavaScript next runs.
#[derive(Clone, Copy)]
pub struct PlainArray(Object);

crate::trace_fields!(PlainArray: 0);

impl PlainArray {
    /// An array that is still being built.
    pub(crate) fn unseen(array: Object) -> PlainArray {
        PlainArray(array)
    }

    #[inline(always)]
    pub fn object(self) -> Object {
        self.0
    }

    /// The elements, holes included.
    #[inline(always)]
    pub fn cells(&self) -> &[Cell<Value>] {
        self.0.elements()
    }

    /// The elements, with `undefined` for a hole.
    #[inline]
    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator {
        self.cells().iter().map(|cell| if cell.get().is_hole() { Value::UNDEFINED } else { cell.get() })
    }

    #[inline(always)]
    pub fn push(self, value: impl Into<Value>) {
        self.0.push_element(value.into());
        self.0.set_array_length(self.cells().len());
    }

    /// Cuts the array short, or pads it with holes. Ask [`Vm::reserve`] first if the program chose the length.
    #[inline]
    pub fn resize(self, length: usize) {
        self.0.resize_elements(length);
        self.0.set_array_length(length);
    }

    /// Replaces a range of elements.
    pub fn splice(self, removed: Range<usize>, inserted: &[Value]) {
        let old_length = self.cells().len();
        let new_length = old_length - removed.len() + inserted.len();
        if new_length < old_length && removed.start < old_length - removed.end {
            self.0.copy_elements_within(0..removed.start, old_length - new_length);
            self.0.drop_first_elements(old_length - new_length);
        } else if new_length != old_length {
            self.0.resize_elements(old_length.max(new_length));
            self.0.copy_elements_within(removed.end..old_length, removed.start + inserted.len());
        }
        self.resize(new_length);
        self.cells()[removed.start..].iter().zip(inserted).for_each(|(cell, &value)| cell.set(value));
    }
}

impl From<PlainArray> for Value {
    #[inline(always)]
    fn from(array: PlainArray) -> Value {
        array.0.into()
    }
}

impl Vm {
    #[inline(always)]
    pub fn as_plain_array(&self, value: impl Into<Value>) -> Option<PlainArray> {
        let array =
            value.into().as_object().filter(|object| object.class() == Class::Array && !object.has(NOT_PLAIN))?;
        let is_dense = array.slot(0).get().is(Value::int(array.elements().len() as i32));
        (is_dense && !self.realm.prototypes_have_elements).then_some(PlainArray(array))
    }

    /// A new array. It may be filled through the `PlainArray` for as long as no program has seen it.
    #[inline]
    pub fn new_array(&mut self, values: &[Value]) -> PlainArray {
        self.pin(self.unpinned_array(values))
    }

    #[inline]
    pub fn new_array_from(&mut self, values: impl IntoIterator<Item = Value>) -> PlainArray {
        let values = values.into_iter();
        let array = self.heap.new_object(Class::Array, self.realm.array_shape, &[Value::int(0)], 0);
        array.reserve_elements(values.size_hint().0);
        values.for_each(|value| array.push_element(value));
        array.set_array_length(array.elements().len());
        self.pin(PlainArray(array))
    }

    #[inline(always)]
    pub(crate) fn unpinned_array(&self, values: &[Value]) -> PlainArray {
        let array = self.heap.new_object(Class::Array, self.realm.array_shape, &[values.len().into()], 0);
        array.replace_elements_from(0, values);
        PlainArray(array)
    }

    /// An empty array with room for `capacity` elements.
    #[inline]
    pub fn new_array_with_capacity(&mut self, capacity: usize) -> PlainArray {
        let array = self.new_array(&[]);
        array.0.reserve_elements(capacity.min(LARGEST_PREALLOCATION));
        array
    }

    pub fn new_array_with_prototype(&mut self, prototype: Object) -> Object {
        let shape = self.array_shape(prototype);
        self.pin(self.heap.new_object(Class::Array, shape, &[Value::int(0)], 0))
    }

    pub(super) fn array_shape(&mut self, prototype: Object) -> Shape {
        self.empty_shape(Some(prototype)).with(self.key("length"), LENGTH)
    }

    /// Whether the array has no named properties of its own and the usual prototype.
    #[inline(always)]
    pub fn has_array_shape(&self, object: Object) -> bool {
        object.shape() == self.realm.array_shape
    }

    /// Assigns to an index, if that just overwrites, fills a hole or appends.
    #[inline]
    pub(crate) fn try_store_element(&mut self, object: Object, index: usize, value: Value) -> bool {
        let (elements, may_add) = (object.elements(), !object.has(NOT_PLAIN) && !self.realm.prototypes_have_elements);
        match elements.get(index) {
            Some(element) if may_add || !element.get().is_hole() && !object.has(Flags::SEALED_ELEMENTS) => {
                element.set(value)
            }
            None if may_add && index == elements.len() => {
                object.push_element(value);
                if object.class() == Class::Array && index >= object.array_length() as usize {
                    object.set_array_length(index + 1);
                }
            }
            _ => return false,
        }
        true
    }

    /// Does the bookkeeping for an index, and stores it among the dense elements unless it belongs in the shape.
    pub(super) fn store_index_densely(&mut self, object: Object, index: u32, property: Property) -> bool {
        self.realm.prototypes_have_elements |= object.has(Flags::PROTOTYPE);
        if object.class() == Class::Array && index >= object.array_length() {
            object.set_array_length(index as usize + 1);
        }
        let (key, index, dense) = (PropertyKey::index(index), index as usize, object.elements().len());
        // Each index in the shape earns a wider gap, so that an array that is filled from its end turns dense.
        let sparse = if object.has(Flags::SPARSE) { object.shape().slot_count() } else { 0 };
        if index <= dense + LARGEST_GAP.max(dense / 2) + 8 * sparse
            && property.attributes == object.element_attributes()
            && !object.has(Flags::EXOTIC)
            && (sparse == 0 || object.shape().find(key).is_none())
        {
            object.resize_elements(dense.max(index + 1));
            object.elements()[index].set(property.contents);
            return true;
        }
        object.elements().get(index).inspect(|element| element.set(Value::HOLE));
        object.set_flags(Flags::SPARSE, true);
        self.make_dictionary(object);
        false
    }

    pub(super) fn define_array_length(&mut self, array: Object, descriptor: &Descriptor) -> Completion<Verdict> {
        let mut length = array.array_length();
        if let Some(value) = descriptor.value {
            length = self.to_uint32(value)?;
            if f64::from(length) != self.to_number(value)? {
                return Err(self.range_error("Invalid array length"));
            }
        }
        let attributes = if array.has(Flags::FIXED_LENGTH) { Attributes::ARRAY_LENGTH } else { LENGTH };
        let change = Descriptor { value: descriptor.value.map(|_| length.into()), ..*descriptor };
        if !change.is_compatible_with(Property::data(array.array_length(), attributes)) {
            return Ok(Err(Refusal::CannotRedefine));
        }
        let reached = if length < array.array_length() { self.delete_from_index(array, length) } else { length };
        if reached as usize <= LARGEST_PREALLOCATION && self.as_plain_array(array).is_some() {
            self.reserve(reached as usize * size_of::<Value>())?;
            self.heap.note_effort((reached as usize).saturating_sub(array.elements().len()) / 8);
            array.resize_elements(reached as usize);
        }
        array.set_array_length(reached as usize);
        if descriptor.writable == Some(false) {
            self.put_with(array, "length", reached, Attributes::ARRAY_LENGTH);
            array.set_flags(Flags::FIXED_LENGTH, true);
        }
        Ok(if reached == length { Ok(()) } else { Err(Refusal::CannotDeleteElement(reached - 1)) })
    }

    /// Deletes elements from the end down to `start`, or to one that refuses. Gives the length that is left.
    fn delete_from_index(&mut self, array: Object, mut start: u32) -> u32 {
        if array.has(Flags::SEALED_ELEMENTS) {
            let last = array.elements().iter().rposition(|element| !element.get().is_hole());
            start = start.max(last.map_or(0, |last| last as u32 + 1));
        }
        if array.has(Flags::SPARSE) {
            // Visit whichever are fewer, the indices that go or the keys, so that a `pop` does not read every key.
            let (shape, cut) = (array.shape(), start..array.array_length());
            self.heap.note_effort(cut.len().min(shape.slot_count()));
            let sparse: Vec<_> = if cut.len() < shape.slot_count() {
                cut.filter_map(|index| Some((index, shape.find(PropertyKey::index(index))?.1))).collect()
            } else {
                shape.properties().filter_map(|(_, key, attributes)| Some((key.as_index()?, attributes))).collect()
            };
            let fixed = sparse.iter().filter(|(_, attributes)| !attributes.contains(Attributes::CONFIGURABLE));
            start = fixed.map(|&(index, _)| index + 1).fold(start, u32::max);
            for &(index, _) in sparse.iter().filter(|&&(index, _)| index >= start) {
                self.remove_property(array, PropertyKey::index(index));
            }
        }
        array.resize_elements(array.elements().len().min(start as usize));
        start
    }

    /// `Array.isArray`
    pub fn is_array(&mut self, value: Value) -> Completion<bool> {
        let Some(object) = value.as_object() else { return Ok(false) };
        match object.exotic() {
            Some(exotic) => self.check_recursion().and_then(|()| exotic.is_array(self)),
            None => Ok(object.class() == Class::Array),
        }
    }

    #[inline]
    pub fn length_of_array_like(&mut self, object: Object) -> Completion<u64> {
        if object.class() == Class::Array {
            return Ok(object.array_length().into());
        }
        let length = self.get(object, "length")?;
        self.to_length(length)
    }

    /// The elements as arguments for a call, pinned.
    pub fn list_from_array_like(&mut self, value: Value) -> Completion<Vec<Value>> {
        let Some(object) = value.as_object() else {
            return Err(self.type_error("CreateListFromArrayLike called on non-object"));
        };
        let length = self.length_of_array_like(object)?;
        if length > LARGEST_PREALLOCATION as u64 {
            return Err(self.range_error("Invalid array length"));
        }
        // The list, and the pins.
        self.reserve(2 * length as usize * size_of::<Value>())?;
        self.charge(length as usize)?;
        self.reserve(length as usize * size_of::<Value>())?;
        let mut list = Vec::with_capacity(length as usize);
        for index in 0..length as usize {
            list.push(match object.element(index) {
                Some(element) => self.pin(element),
                None => self.get(object, index)?,
            });
        }
        Ok(list)
    }
}
