//! How an object lies in memory.
//!
//! ```text
//! header | the class's payload, if it has one | the first slots
//! ```
//!
//! Named properties are in *slots*, which the shape describes. Indexed ones are in a buffer of *dense elements*.
//!
//! Invariant: the slots that the shape counts, and the elements below the buffer's length, hold values.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::NonNull;

use super::pointer::prefetch;
use super::{Class, Flags, Gc, Heap, ObjectData, Shape, ShapeId, Trace, Tracer, Value, allocator};
use crate::interpreter::Code;
use crate::runtime::Native;

#[repr(C, align(8))]
struct Header {
    /// A copy of the shape's id, which saves caches a load.
    shape_id: Cell<ShapeId>,
    class: Class,
    /// It understates room for more than 255, which is harmless. Moved slots have their true capacity in their buffer.
    slot_capacity: Cell<u8>,
    flags: Cell<Flags>,
    shape: Cell<Shape>,
    slots: Cell<NonNull<Cell<Value>>>,
    elements: Cell<NonNull<Buffer>>,
}

/// Followed by `capacity` values.
#[repr(C, align(8))]
struct Buffer {
    length: u32,
    capacity: u32,
    /// How many values this header has moved into its cell, which makes `shift` constant time.
    skipped: usize,
}

static NO_ELEMENTS: Buffer = Buffer { length: 0, capacity: 0, skipped: 0 };

/// The payload of a function, followed by the values that it captured.
#[repr(C, align(8))]
struct FunctionPayload {
    /// A `Gc<Code>` or a `&'static Native`.
    target: usize,
    capture_count: usize,
}

#[repr(C)]
struct DataPayload<T> {
    kind: &'static DataKind,
    data: T,
}

struct DataKind {
    type_id: TypeId,
    erase: unsafe fn(Object) -> &'static dyn ObjectData,
}

/// Compares and hashes by identity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Object(NonNull<Header>);

/// An object that is known to carry a `T`, to which it dereferences.
pub struct Instance<T>(Object, PhantomData<T>);

impl Heap {
    /// An object with `values` in the slots of `shape`, and room for `capacity` slots if that is more.
    #[inline(always)]
    pub fn new_object(&self, class: Class, shape: Shape, values: &[Value], capacity: usize) -> Object {
        debug_assert!(matches!(class, Class::Ordinary | Class::Array | Class::Arguments));
        self.allocate_object(class, Flags::empty(), shape, 0, values, capacity)
    }

    #[inline(always)]
    fn allocate_object(
        &self,
        class: Class,
        flags: Flags,
        shape: Shape,
        payload: usize,
        values: &[Value],
        capacity: usize,
    ) -> Object {
        debug_assert!(values.len() == shape.slot_count());
        let slots_offset = size_of::<Header>() + payload;
        let bytes = (slots_offset + capacity.max(values.len()) * size_of::<Value>()).next_multiple_of(16);
        let cell = self.allocate(bytes);
        // SAFETY: the memory is fresh, and has room for the header, the payload and the values.
        unsafe {
            let slots = cell.add(slots_offset).cast::<Cell<Value>>();
            cell.cast().write(Header {
                shape_id: Cell::new(if flags.contains(Flags::OPAQUE) { ShapeId::UNCACHEABLE } else { shape.id() }),
                class,
                slot_capacity: Cell::new(((bytes - slots_offset) / size_of::<Value>()) as u8),
                flags: Cell::new(flags),
                shape: Cell::new(shape),
                slots: Cell::new(slots),
                elements: Cell::new(NonNull::from(&NO_ELEMENTS)),
            });
            copy_values(values, slots);
        }
        Object(cell.cast())
    }

    #[inline(always)]
    pub(crate) fn new_closure(
        &self,
        class: Class,
        flags: Flags,
        shape: Shape,
        code: Gc<Code>,
        captures: impl ExactSizeIterator<Item = Value>,
    ) -> Object {
        debug_assert!(matches!(class, Class::Closure | Class::ClassConstructor));
        self.new_function(class, flags, shape, code.address(), captures)
    }

    #[inline]
    pub(crate) fn new_native(&self, flags: Flags, shape: Shape, native: &'static Native, captures: &[Value]) -> Object {
        self.new_function(Class::Native, flags, shape, native as *const Native as usize, captures.iter().copied())
    }

    #[inline(always)]
    fn new_function(
        &self,
        class: Class,
        flags: Flags,
        shape: Shape,
        target: usize,
        captures: impl ExactSizeIterator<Item = Value>,
    ) -> Object {
        let capture_count = captures.len();
        let payload = size_of::<FunctionPayload>() + capture_count * size_of::<Value>();
        let function = self.allocate_object(class, flags | Flags::CALLABLE | Flags::UNFINISHED, shape, payload, &[], 0);
        // SAFETY: the payload has room for exactly these.
        unsafe {
            function.payload().write(FunctionPayload { target, capture_count });
            let first = function.payload::<FunctionPayload>().add(1).cast::<Value>();
            captures.enumerate().for_each(|(index, value)| first.add(index).write(value));
        }
        function
    }

    /// An object that carries `data`, with `values` in the slots of `shape`.
    #[inline]
    pub fn new_instance<T: ObjectData>(&self, shape: Shape, values: &[Value], data: T) -> Instance<T> {
        const { assert!(align_of::<T>() <= 8) };
        let flags = data.exotic().map_or(Flags::empty(), |exotic| Flags::EXOTIC | exotic.flags());
        let payload = size_of::<DataPayload<T>>().next_multiple_of(8);
        let object = self.allocate_object(Class::Data, flags, shape, payload, values, 0);
        // SAFETY: `erase` and the finalizer are only given this object, whose payload is written here.
        unsafe {
            let kind = const {
                &DataKind {
                    type_id: TypeId::of::<T>(),
                    erase: |object| &object.payload::<DataPayload<T>>().as_ref().data,
                }
            };
            object.payload().write(DataPayload { kind, data });
            if std::mem::needs_drop::<T>() {
                self.finalize_with(object.0.cast(), |cell| {
                    Object(cell.cast()).payload::<DataPayload<T>>().drop_in_place()
                });
            }
        }
        Instance(object, PhantomData)
    }

    #[inline(always)]
    fn new_buffer(&self, contents: &[Cell<Value>], capacity: usize) -> NonNull<Buffer> {
        let capacity = capacity.max(contents.len()).next_multiple_of(2);
        let buffer = self.allocate(size_of::<Buffer>() + capacity * size_of::<Value>()).cast::<Buffer>();
        // SAFETY: the memory is fresh, and has room for the contents.
        unsafe {
            buffer.write(Buffer { length: contents.len() as u32, capacity: capacity as u32, skipped: 0 });
            if !contents.is_empty() {
                values_of(buffer).as_ptr().copy_from_nonoverlapping(contents.as_ptr(), contents.len());
            }
        }
        buffer
    }
}

#[inline(always)]
fn values_of(buffer: NonNull<Buffer>) -> NonNull<Cell<Value>> {
    // SAFETY: at worst this is one past the end of the buffer.
    unsafe { buffer.add(1).cast() }
}

/// A short list is copied one value at a time, which the volatile read enforces. Its values were just stored that way,
/// and a wider load would have to wait for those stores to finish.
///
/// # Safety
/// There is room for the values at `destination`.
#[inline(always)]
pub(crate) unsafe fn copy_values(values: &[Value], destination: NonNull<Cell<Value>>) {
    // SAFETY: the caller's promise.
    unsafe {
        if values.len() > 16 {
            return destination.cast::<Value>().as_ptr().copy_from(values.as_ptr(), values.len());
        }
        for (index, value) in values.iter().enumerate() {
            destination.add(index).write(Cell::new(std::ptr::read_volatile(value)));
        }
    }
}

impl Object {
    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: as for any `Gc`.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    fn payload<T>(self) -> NonNull<T> {
        // SAFETY: at worst this is one past the end of the cell.
        unsafe { self.0.add(1).cast() }
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    /// # Safety
    /// The address came from `address`.
    #[inline(always)]
    pub(super) unsafe fn from_address(address: usize) -> Object {
        // SAFETY: no cell is at address zero.
        Object(unsafe { NonNull::new_unchecked(address as *mut Header) })
    }

    #[inline(always)]
    pub fn class(self) -> Class {
        self.header().class
    }

    /// Whether any of `flags` is set.
    #[inline(always)]
    pub fn has(self, flags: Flags) -> bool {
        self.header().flags.get().intersects(flags)
    }

    #[inline(always)]
    pub(crate) fn set_flags(self, flags: Flags, on: bool) {
        self.header().flags.update(|own| if on { own | flags } else { own - flags });
    }

    #[inline(always)]
    pub fn shape(self) -> Shape {
        self.header().shape.get()
    }

    #[inline(always)]
    pub fn shape_id(self) -> ShapeId {
        self.header().shape_id.get()
    }

    /// Adopts a shape that has no more slots than the present one, or picks up a dictionary's new id.
    #[inline]
    pub(crate) fn set_shape(self, shape: Shape) {
        self.header().shape.set(shape);
        self.header().shape_id.set(if self.has(Flags::OPAQUE) { ShapeId::UNCACHEABLE } else { shape.id() });
    }

    /// A slot that the object's shape has.
    #[inline(always)]
    pub(crate) fn slot(&self, slot: usize) -> &Cell<Value> {
        debug_assert!(slot < self.shape().slot_count());
        // SAFETY: slots are found through the shape, or through a cache that has checked the shape's id.
        unsafe { self.header().slots.get().add(slot).as_ref() }
    }

    /// Adopts `shape`, whose last slot is `slot` and is new. An opaque object needs `set_shape` afterwards.
    #[inline(always)]
    pub(crate) fn push_slot(self, shape: Shape, slot: usize, value: Value) {
        debug_assert!(slot + 1 == shape.slot_count());
        if slot >= self.header().slot_capacity.get().into() {
            self.make_room_for_slot(slot);
        }
        self.header().shape.set(shape);
        self.header().shape_id.set(shape.id());
        // SAFETY: room was made above.
        unsafe { self.header().slots.get().add(slot).write(Cell::new(value)) };
    }

    /// Gives an object that has no properties those of another, with its shape.
    pub(crate) fn copy_slots_from(self, source: Object) {
        let count = source.shape().slot_count();
        // SAFETY: the file's invariant gives the source's slots, and there is room for them in either case.
        unsafe {
            let values = source.first_slots(count);
            if count > self.header().slot_capacity.get().into() {
                self.move_slots(values, count + 1);
            } else {
                self.header().slots.get().as_ptr().copy_from(values.as_ptr(), count);
            }
        }
        self.set_shape(source.shape());
    }

    #[inline(never)]
    fn make_room_for_slot(self, slot: usize) {
        // SAFETY: moved slots are the values of a buffer, and those below `slot` are in use.
        let (buffer, used) = unsafe { (self.moved_slots().map(|buffer| buffer.as_ref()), self.first_slots(slot)) };
        if buffer.is_some_and(|buffer| slot < buffer.capacity as usize) {
            return;
        }
        self.move_slots(used, (slot * 2).max(4));
    }

    fn move_slots(self, used: &[Cell<Value>], capacity: usize) {
        self.header().slots.set(values_of(self.heap().new_buffer(used, capacity)));
        self.header().slot_capacity.set(capacity.min(255) as u8);
        self.set_flags(Flags::SLOTS_MOVED, true);
    }

    /// # Safety
    /// That many slots hold values.
    #[inline(always)]
    unsafe fn first_slots(&self, count: usize) -> &[Cell<Value>] {
        // SAFETY: the caller's promise.
        unsafe { std::slice::from_raw_parts(self.header().slots.get().as_ptr(), count) }
    }

    #[inline(always)]
    fn moved_slots(self) -> Option<NonNull<Buffer>> {
        // SAFETY: moved slots are the values of a buffer.
        self.has(Flags::SLOTS_MOVED).then(|| unsafe { self.header().slots.get().cast::<Buffer>().sub(1) })
    }

    #[inline(always)]
    pub(crate) fn heap(&self) -> &Heap {
        allocator::heap_of(self.0.cast())
    }

    /// The dense elements, holes included. Ask again after anything that may change them.
    #[inline(always)]
    pub fn elements(&self) -> &[Cell<Value>] {
        let buffer = self.header().elements.get();
        // SAFETY: the file's invariant.
        unsafe { std::slice::from_raw_parts(values_of(buffer).as_ptr(), buffer.as_ref().length as usize) }
    }

    /// A dense element that is not a hole.
    #[inline(always)]
    pub fn element(self, index: usize) -> Option<Value> {
        self.elements().get(index).map(Cell::get).filter(|value| !value.is_hole())
    }

    #[inline(always)]
    pub(crate) fn element_capacity(self) -> usize {
        // SAFETY: `elements` always points to a buffer.
        unsafe { self.header().elements.get().as_ref() }.capacity as usize
    }

    #[inline]
    pub(crate) fn reserve_elements(self, capacity: usize) {
        if capacity > self.element_capacity() {
            self.header().elements.set(self.heap().new_buffer(self.elements(), capacity));
        }
    }

    #[inline(never)]
    fn grow_elements(self, needed: usize) {
        let length = self.elements().len();
        let capacity = match self.heap().most_copied_elements {
            _ if length < 1 << 16 => 2 * length + 4,
            most if needed <= most => most.min(length + length / 2),
            _ => length + length / 2,
        };
        self.reserve_elements(needed.max(capacity));
    }

    #[inline(always)]
    pub(crate) fn push_element(self, value: Value) {
        let length = self.elements().len();
        if length == self.element_capacity() {
            self.grow_elements(length + 1);
        }
        let buffer = self.header().elements.get();
        // SAFETY: the buffer has room, so it is not the shared empty one.
        unsafe {
            values_of(buffer).add(length).write(Cell::new(value));
            (*buffer.as_ptr()).length += 1;
        }
    }

    /// Replaces the dense elements from `start` on.
    #[inline(always)]
    pub(crate) fn replace_elements_from(self, start: usize, values: &[Value]) {
        assert!(start <= self.elements().len());
        let length = start + values.len();
        if length == 0 {
            return self.resize_elements(0);
        }
        self.reserve_elements(length);
        let buffer = self.header().elements.get();
        // SAFETY: the buffer has room, so it is not the shared empty one.
        unsafe {
            copy_values(values, values_of(buffer).add(start));
            (*buffer.as_ptr()).length = length as u32;
        }
    }

    /// The dense elements as plain values, for passing on before anything can change them.
    #[inline(always)]
    pub(crate) fn element_values(&self) -> &[Value] {
        // SAFETY: a `Cell<Value>` is laid out as a `Value`, and callers write no element while they hold the slice.
        unsafe { std::slice::from_raw_parts(self.elements().as_ptr().cast(), self.elements().len()) }
    }

    /// Asks the processor to start loading the object.
    #[inline(always)]
    pub fn prefetch(self) {
        prefetch(self.address(), 2 * size_of::<Header>());
    }

    /// Cuts the dense elements short, or pads them with holes.
    #[inline]
    pub(crate) fn resize_elements(self, length: usize) {
        let old_length = self.elements().len();
        if length == old_length {
            return;
        }
        if length > self.element_capacity() {
            self.grow_elements(length);
        }
        let buffer = self.header().elements.get();
        // SAFETY: one of the two lengths is not zero and fits, so this is not the shared empty buffer.
        unsafe {
            (old_length..length).for_each(|index| values_of(buffer).add(index).write(Cell::new(Value::HOLE)));
            (*buffer.as_ptr()).length = length as u32;
        }
    }

    /// Moves dense elements as `slice::copy_within` does.
    pub(crate) fn copy_elements_within(self, source: std::ops::Range<usize>, destination: usize) {
        let elements = self.elements();
        let (from, to) = (&elements[source.clone()], &elements[destination..destination + source.len()]);
        // SAFETY: both ranges were checked by slicing, and cells may be written through a shared reference.
        unsafe { std::ptr::copy(from.as_ptr(), to.as_ptr().cast_mut(), from.len()) }
    }

    /// Drops the first `count` dense elements in constant time.
    pub(crate) fn drop_first_elements(self, count: usize) {
        if count >= self.elements().len() {
            return self.resize_elements(0);
        }
        let buffer = self.header().elements.get();
        // SAFETY: the header moves over the dropped values, staying inside its cell.
        unsafe {
            let Buffer { length, capacity, skipped } = buffer.read();
            let moved = buffer.byte_add(count * size_of::<Value>());
            moved.write(Buffer {
                length: length - count as u32,
                capacity: capacity - count as u32,
                skipped: skipped + count,
            });
            self.header().elements.set(moved);
        }
    }

    #[inline(always)]
    fn function(&self) -> Option<&FunctionPayload> {
        // SAFETY: these classes have this payload.
        matches!(self.class(), Class::Closure | Class::ClassConstructor | Class::Native)
            .then(|| unsafe { self.payload().as_ref() })
    }

    /// The code of a function written in JavaScript.
    #[inline(always)]
    pub fn code(self) -> Option<Gc<Code>> {
        let function = self.function().filter(|_| self.class() != Class::Native)?;
        // SAFETY: `new_closure` stored it.
        Some(unsafe { Gc::from_address(function.target) })
    }

    /// The same if the program wrote it, and not a host's library.
    pub fn user_code(self) -> Option<Gc<Code>> {
        self.code().filter(|code| !code.source().is_internal)
    }

    #[inline(always)]
    pub fn native(self) -> Option<&'static Native> {
        let function = self.function().filter(|_| self.class() == Class::Native)?;
        // SAFETY: `new_native` stored it.
        Some(unsafe { &*(function.target as *const Native) })
    }

    /// What a function captured. Other objects capture nothing.
    #[inline(always)]
    pub fn captures(&self) -> &[Cell<Value>] {
        let count = self.function().map_or(0, |function| function.capture_count);
        // SAFETY: `new_function` wrote that many.
        unsafe { std::slice::from_raw_parts(self.payload::<FunctionPayload>().as_ptr().wrapping_add(1).cast(), count) }
    }

    /// A capture that scope analysis gave to this closure.
    #[inline(always)]
    pub(crate) fn known_capture(self, index: usize) -> Value {
        debug_assert!(index < self.captures().len());
        // SAFETY: a closure and the nodes of its code are made from one list of captures.
        unsafe { self.payload::<FunctionPayload>().add(1).cast::<Value>().add(index).read() }
    }

    #[inline(always)]
    fn data_kind(self) -> Option<&'static DataKind> {
        // SAFETY: every `DataPayload` starts with its kind.
        (self.class() == Class::Data).then(|| unsafe { self.payload().read() })
    }

    #[inline(always)]
    pub fn downcast<T: ObjectData>(self) -> Option<Instance<T>> {
        (self.data_kind()?.type_id == TypeId::of::<T>()).then_some(Instance(self, PhantomData))
    }

    #[inline]
    pub fn erased_data(&self) -> Option<&dyn ObjectData> {
        // SAFETY: this is the object that the kind was stored in.
        self.data_kind().map(|kind| unsafe { (kind.erase)(*self) })
    }

    pub(super) fn is_marked(self) -> bool {
        allocator::is_marked(self.0.cast())
    }

    /// Traces all that a marked object holds.
    #[inline(always)]
    pub(super) fn scan(self, tracer: &mut Tracer) {
        self.shape().trace(tracer);
        if let Some(buffer) = self.moved_slots() {
            allocator::mark(buffer.cast());
        }
        // SAFETY: the file's invariant.
        unsafe { self.first_slots(self.shape().slot_count()) }.trace(tracer);
        if self.element_capacity() != 0 {
            let buffer = self.header().elements.get();
            // SAFETY: this undoes `drop_first_elements`.
            allocator::mark(unsafe { buffer.byte_sub(buffer.as_ref().skipped * size_of::<Value>()).cast() });
            self.elements().trace(tracer);
        }
        if let Some(data) = self.erased_data() {
            data.trace(tracer);
            if data.holds_weakly() {
                tracer.weak_holders.push(self);
            }
        } else if self.function().is_some() {
            self.code().trace(tracer);
            self.captures().trace(tracer);
        }
    }
}

impl Trace for Object {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        if allocator::mark(self.0.cast()) {
            tracer.objects.push(*self);
        }
    }
}

impl Value {
    #[inline(always)]
    pub fn downcast<T: ObjectData>(self) -> Option<Instance<T>> {
        self.as_object()?.downcast()
    }

    /// The object in a slot that can hold nothing else, such as a frame's callee.
    #[inline(always)]
    pub(crate) fn known_object(self) -> Object {
        debug_assert!(self.is_object());
        // SAFETY: only used on slots that were filled with an object.
        unsafe { Object::from_address(self.bits() as usize) }
    }
}

impl<T> Instance<T> {
    /// Asks the processor to start loading the object and its data.
    pub fn prefetch(self) {
        prefetch(self.0.address(), size_of::<Header>() + size_of::<DataPayload<T>>());
    }

    #[inline(always)]
    pub fn object(self) -> Object {
        self.0
    }
}

impl<T> Deref for Instance<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: an `Instance<T>` is only made for an object that carries a `T`.
        unsafe { &self.0.payload::<DataPayload<T>>().as_ref().data }
    }
}

impl<T> Clone for Instance<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Instance<T> {}

impl<T> PartialEq for Instance<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Trace for Instance<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

impl<T> From<Instance<T>> for Value {
    #[inline(always)]
    fn from(instance: Instance<T>) -> Value {
        instance.0.into()
    }
}
