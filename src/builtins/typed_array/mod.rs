//! Typed arrays: objects whose indices are the elements of an `ArrayBuffer`.

mod construct;
mod exotic;
mod kind;
mod prototype;

use std::ops::Deref;

pub use kind::*;
pub use prototype::{TYPED_ARRAY, get_length};

use super::array::Sequence;
use super::array_buffer::{View, new_array_buffer};
use crate::heap::{Instance, Object, ObjectData, Value};
use crate::runtime::{Call, Completion, Exotic, Vm};
use crate::trace_fields;

/// It dereferences to its [`View`], for the buffer and the bytes.
pub struct TypedArray {
    pub kind: Kind,
    pub view: View,
}

trace_fields!(TypedArray: view);

impl ObjectData for TypedArray {
    fn class_name(&self) -> &'static str {
        self.kind.name()
    }

    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

impl Deref for TypedArray {
    type Target = View;

    #[inline(always)]
    fn deref(&self) -> &View {
        &self.view
    }
}

/// The fast half of `array[index]`. It succeeds for an index in range of a typed array that holds numbers.
#[inline]
pub fn get_element(object: Object, index: usize) -> Option<Value> {
    let array = object.downcast::<TypedArray>()?;
    array.kind.load_number(&array.bytes(), index)
}

/// The fast half of `array[index] = value`. It succeeds where `get_element` does, if the value is a number already.
#[inline]
pub fn set_element(object: Object, index: usize, value: Value) -> bool {
    let array = object.downcast::<TypedArray>();
    array.is_some_and(|array| array.kind.store_number(&mut array.bytes_mut(), index, value).is_some())
}

/// A typed array over `view`, whose length is a multiple of the element size. `prototype` defaults to the kind's own.
pub fn new_typed_array(vm: &mut Vm, kind: Kind, view: View, prototype: Option<Object>) -> Instance<TypedArray> {
    let prototype = prototype.unwrap_or_else(|| vm.prototype(kind.builtin()));
    vm.new_instance_with_prototype(Some(prototype), TypedArray { kind, view })
}

/// A `Uint8Array` with a buffer of its own. [`View::of`] is the way back to the bytes.
pub fn new_uint8_array(vm: &mut Vm, bytes: Vec<u8>, prototype: Option<Object>) -> Instance<TypedArray> {
    let view = View::whole(new_array_buffer(vm, bytes));
    new_typed_array(vm, Kind::Uint8, view, prototype)
}

impl TypedArray {
    /// The number of elements, which is zero once the buffer is detached.
    #[inline]
    pub fn element_count(&self) -> usize {
        self.byte_length() >> self.kind.size().trailing_zeros()
    }

    /// `None` if the index is out of range.
    #[inline]
    pub fn element(&self, vm: &mut Vm, index: usize) -> Completion<Option<Value>> {
        self.kind.load(vm, &self.bytes(), index)
    }

    /// Converts the value first, and then stores it if the index is still in range.
    #[inline]
    pub fn store(&self, vm: &mut Vm, index: usize, value: Value) -> Completion<()> {
        let is_stored = self.kind.store_number(&mut self.bytes_mut(), index, value).is_some();
        if !is_stored {
            self.store_encoded(index, self.kind.encode(vm, value)?);
        }
        Ok(())
    }

    fn store_encoded(&self, index: usize, encoded: Encoded) {
        let size = self.kind.size();
        if let Some(place) = self.bytes_mut().chunks_exact_mut(size).nth(index) {
            place.copy_from_slice(&encoded[..size]);
        }
    }
}

/// A typed array as the algorithms that it shares with `Array` see it.
#[derive(Clone, Copy)]
pub(super) struct Typed {
    array: Instance<TypedArray>,
    length: usize,
}

impl Typed {
    pub(super) fn of(array: Instance<TypedArray>) -> Typed {
        Typed { array, length: array.element_count() }
    }

    /// The standard's `ValidateTypedArray`.
    #[inline]
    fn validate(vm: &mut Vm, call: Call, value: Value) -> Completion<Typed> {
        let typed = Typed::require(vm, value)?;
        typed.require_attached(vm, call).map(|()| typed)
    }

    #[inline]
    fn require(vm: &mut Vm, value: Value) -> Completion<Typed> {
        value.downcast().map(Typed::of).ok_or_else(|| vm.type_error("this is not a typed array."))
    }

    #[inline]
    fn require_attached(self, vm: &mut Vm, call: Call) -> Completion<()> {
        self.buffer.require_attached_for(vm, call, "%TypedArray%")
    }
}

impl Deref for Typed {
    type Target = TypedArray;

    #[inline(always)]
    fn deref(&self) -> &TypedArray {
        &self.array
    }
}

impl Sequence for Typed {
    fn receiver(vm: &mut Vm, call: Call) -> Completion<Object> {
        Typed::open(vm, call).map(Typed::object)
    }

    #[inline]
    fn open(vm: &mut Vm, call: Call) -> Completion<Typed> {
        Typed::validate(vm, call, call.this())
    }

    #[inline(always)]
    fn object(self) -> Object {
        self.array.object()
    }

    #[inline(always)]
    fn length(self) -> u64 {
        self.length as u64
    }

    #[inline(always)]
    fn get_if_present(self, vm: &mut Vm, index: u64) -> Completion<Option<Value>> {
        // Each BigInt that is read is a new cell, and most are garbage at once.
        if self.kind.is_bigint() {
            vm.safepoint()?;
        }
        self.element(vm, index as usize)
    }

    #[inline(always)]
    fn get(self, vm: &mut Vm, index: u64) -> Completion<Value> {
        self.get_if_present(vm, index).map(Option::unwrap_or_default)
    }

    /// A callback that detaches the buffer is still called for the remaining indices.
    #[inline(always)]
    fn visited(self, vm: &mut Vm, index: u64) -> Completion<Option<Value>> {
        self.get(vm, index).map(Some)
    }

    fn species_create(self, vm: &mut Vm, length: u64) -> Completion<Typed> {
        construct::species_create(vm, self, &[length.into()])
    }

    #[inline(always)]
    fn initialize(self, vm: &mut Vm, index: u64, value: Value) -> Completion<()> {
        self.store(vm, index as usize, value)
    }
}
