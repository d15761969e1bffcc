//! `ArrayBuffer`: a fixed run of bytes, and the windows onto it that typed arrays and `DataView`s hold.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::fmt::Display;
use std::ops::Range;

use super::array::sequence::{in_memory, relative_range};
use super::data_view::DataView;
use super::typed_array::TypedArray;
use crate::heap::{Instance, ObjectData, Trace, Tracer, Value};
use crate::runtime::{Builtin, Call, Completion, Vm, getter, method, tag};
use crate::trace_fields;

/// Small enough that every element of a typed array has an array index, and that Rust can allocate it on any platform.
const MAX_LENGTH: u64 = if usize::BITS > 32 { u32::MAX as u64 } else { i32::MAX as u64 };

/// It has no `resize`, whose presence is how libraries test for resizable buffers.
pub static ARRAY_BUFFER: Builtin = Builtin::class("ArrayBuffer", 1, construct)
    .statics(&[
        method("isView", 1, |_, call| Ok(View::of_view(call.arg(0)).is_some().into())),
        getter("@@species", |_, call| Ok(call.this())),
    ])
    .prototype(&[
        getter("byteLength", byte_length),
        method("slice", 2, slice),
        getter("maxByteLength", byte_length),
        getter("resizable", |vm, call| this(vm, call).map(|_| Value::FALSE)),
        method("transfer", 0, transfer),
        method("transferToFixedLength", 0, transfer),
        getter("detached", |vm, call| Ok(this(vm, call)?.is_detached().into())),
        tag("ArrayBuffer"),
    ]);

/// Never keep its bytes borrowed while JavaScript runs.
pub struct ArrayBuffer {
    /// Empty once it is detached, so that the bounds check of an access covers that too.
    bytes: RefCell<Vec<u8>>,
    is_detached: Cell<bool>,
}

impl Trace for ArrayBuffer {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.add_bytes(self.byte_length());
    }
}

impl ObjectData for ArrayBuffer {
    fn class_name(&self) -> &'static str {
        "ArrayBuffer"
    }
}

impl ArrayBuffer {
    fn holding(vm: &Vm, bytes: Vec<u8>) -> ArrayBuffer {
        vm.heap.note_growth(bytes.capacity());
        ArrayBuffer { bytes: RefCell::new(bytes), is_detached: Cell::new(false) }
    }

    pub fn byte_length(&self) -> usize {
        self.bytes.borrow().len()
    }

    #[inline]
    pub fn is_detached(&self) -> bool {
        self.is_detached.get()
    }

    /// Takes the bytes away for good.
    pub fn detach(&self) -> Vec<u8> {
        self.is_detached.set(true);
        self.bytes.take()
    }

    #[inline]
    pub fn require_attached(&self, vm: &mut Vm, operation: impl Display) -> Completion<()> {
        if self.is_detached() {
            return Err(vm.type_error(format_args!("Cannot perform {operation} on a detached ArrayBuffer")));
        }
        Ok(())
    }

    /// `require_attached` for the running method of `class`.
    #[inline]
    pub(super) fn require_attached_for(&self, vm: &mut Vm, call: Call, class: &str) -> Completion<()> {
        if !self.is_detached() {
            return Ok(());
        }
        self.require_attached(vm, format_args!("{class}.prototype.{}", call.name()))
    }
}

/// A range of a buffer's bytes. It reads as empty once the buffer is detached.
#[derive(Clone, Copy)]
pub struct View {
    pub buffer: Instance<ArrayBuffer>,
    start: usize,
    end: usize,
}

trace_fields!(View: buffer);

impl View {
    /// `None` unless the range lies within the buffer.
    pub fn new(buffer: Instance<ArrayBuffer>, Range { start, end }: Range<u64>) -> Option<View> {
        (start <= end && end <= buffer.byte_length() as u64).then_some(View {
            buffer,
            start: start as usize,
            end: end as usize,
        })
    }

    pub fn whole(buffer: Instance<ArrayBuffer>) -> View {
        View { buffer, start: 0, end: buffer.byte_length() }
    }

    /// The bytes of an `ArrayBuffer`, a typed array or a `DataView`.
    pub fn of(value: Value) -> Option<View> {
        View::of_view(value).or_else(|| value.downcast().map(View::whole))
    }

    /// The bytes of a typed array or a `DataView`.
    pub fn of_view(value: Value) -> Option<View> {
        value.downcast::<TypedArray>().map(|array| array.view).or_else(|| Some(value.downcast::<DataView>()?.view))
    }

    /// The offset that it was made with, which programs no longer see once the buffer is detached.
    pub(super) fn start(&self) -> usize {
        self.start
    }

    pub fn byte_offset(&self) -> usize {
        if self.buffer.is_detached() { 0 } else { self.start }
    }

    #[inline]
    pub fn byte_length(&self) -> usize {
        if self.buffer.is_detached() { 0 } else { self.end - self.start }
    }

    #[inline(always)]
    pub fn bytes(&self) -> Ref<'_, [u8]> {
        Ref::map(self.buffer.bytes.borrow(), |bytes| bytes.get(self.start..self.end).unwrap_or_default())
    }

    /// No other view of the same buffer may be borrowed meanwhile. See [`View::copy_from`].
    #[inline(always)]
    pub fn bytes_mut(&self) -> RefMut<'_, [u8]> {
        RefMut::map(self.buffer.bytes.borrow_mut(), |bytes| bytes.get_mut(self.start..self.end).unwrap_or_default())
    }

    /// Copies a range of `source`, which may overlap this view, to `offset`. What does not fit is left out.
    pub fn copy_from(&self, offset: usize, source: &View, range: Range<usize>) {
        let available = range.end.min(source.byte_length()).saturating_sub(range.start);
        let count = available.min(self.byte_length().saturating_sub(offset));
        if count == 0 {
            return;
        }
        if self.buffer == source.buffer {
            let from = source.start + range.start;
            self.buffer.bytes.borrow_mut().copy_within(from..from + count, self.start + offset);
        } else {
            self.bytes_mut()[offset..][..count].copy_from_slice(&source.bytes()[range.start..][..count]);
        }
    }
}

pub fn new_array_buffer(vm: &mut Vm, bytes: Vec<u8>) -> Instance<ArrayBuffer> {
    let buffer = ArrayBuffer::holding(vm, bytes);
    vm.new_instance(&ARRAY_BUFFER, buffer)
}

/// Detaches the value, and says whether it was an `ArrayBuffer`.
pub fn detach(value: Value) -> bool {
    value.downcast::<ArrayBuffer>().map(|buffer| buffer.detach()).is_some()
}

/// Zeroed bytes, in a number that a program chose.
pub fn allocate(vm: &mut Vm, length: u64) -> Completion<Vec<u8>> {
    // A program may catch the failure of an absurd size, as in Node. A sensible one that does not fit meets the limit.
    let is_absurd = length >= (vm.options().max_memory as u64).max(1 << 31);
    if length > MAX_LENGTH || is_absurd || !crate::heap::system_has_room(length as usize) {
        return Err(vm.range_error("Array buffer allocation failed"));
    }
    vm.reserve(length as usize)?;
    charge_bytes(vm, length as usize)?;
    Ok(vec![0; length as usize])
}

#[inline]
pub(super) fn charge_bytes(vm: &mut Vm, bytes: usize) -> Completion<()> {
    vm.charge(bytes / 32)
}

/// An argument that is an offset or a length. `complaint` words the error, given the argument.
pub(super) fn to_size(vm: &mut Vm, value: Value, complaint: impl FnOnce(&str) -> String) -> Completion<u64> {
    vm.to_index(value)?.ok_or_else(|| {
        let message = complaint(&vm.describe(value));
        vm.range_error(message)
    })
}

pub(super) fn bad_start_offset(offset: impl Display) -> String {
    format!("Start offset {offset} is outside the bounds of the buffer")
}

fn to_buffer_length(vm: &mut Vm, value: Value) -> Completion<u64> {
    to_size(vm, value, |_| "Invalid array buffer length".to_owned())
}

fn construct(vm: &mut Vm, call: Call) -> Completion<Value> {
    vm.require_new(call, &ARRAY_BUFFER)?;
    let length = to_buffer_length(vm, call.arg(0))?;
    if let Some(options) = call.arg(1).as_object()
        && !vm.get(options, "maxByteLength")?.is_undefined()
    {
        return Err(vm.type_error("loopscope leaves resizable ArrayBuffers (`maxByteLength`) out"));
    }
    let prototype = vm.prototype_from_constructor(call, &ARRAY_BUFFER)?;
    let buffer = allocate(vm, length).map(|bytes| ArrayBuffer::holding(vm, bytes))?;
    Ok(vm.new_instance_with_prototype(Some(prototype), buffer).into())
}

fn this(vm: &mut Vm, call: Call) -> Completion<Instance<ArrayBuffer>> {
    vm.this_instance(call, &ARRAY_BUFFER)
}

fn byte_length(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(this(vm, call)?.byte_length().into())
}

fn slice(vm: &mut Vm, call: Call) -> Completion<Value> {
    let buffer = this(vm, call)?;
    buffer.require_attached_for(vm, call, "ArrayBuffer")?;
    let range = in_memory(relative_range(vm, call, 0, buffer.byte_length() as u64)?);
    let default = vm.intrinsic(&ARRAY_BUFFER);
    let constructor = vm.species_constructor(buffer.object(), default)?;
    let made = vm.construct(constructor, &[range.len().into()])?;
    let copy = made.downcast::<ArrayBuffer>().ok_or_else(|| vm.complain(made, "is not an ArrayBuffer"))?;
    copy.require_attached_for(vm, call, "ArrayBuffer")?;
    if copy == buffer {
        return Err(vm.type_error("ArrayBuffer subclass returned this from species constructor"));
    } else if copy.byte_length() < range.len() {
        return Err(vm.type_error("ArrayBuffer subclass created a buffer which was too small"));
    }
    buffer.require_attached_for(vm, call, "ArrayBuffer")?;
    View::whole(copy).copy_from(0, &View::whole(buffer), range);
    Ok(copy.into())
}

fn transfer(vm: &mut Vm, call: Call) -> Completion<Value> {
    let buffer = this(vm, call)?;
    let length = if call.arg(0).is_undefined() { None } else { Some(to_buffer_length(vm, call.arg(0))?) };
    buffer.require_attached_for(vm, call, "ArrayBuffer")?;
    let Some(length) = length.filter(|&length| length != buffer.byte_length() as u64) else {
        return Ok(new_array_buffer(vm, buffer.detach()).into());
    };
    let resized = allocate(vm, length).map(|bytes| new_array_buffer(vm, bytes))?;
    View::whole(resized).copy_from(0, &View::whole(buffer), 0..buffer.byte_length());
    buffer.detach();
    Ok(resized.into())
}
