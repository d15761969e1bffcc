//! How a string lies in memory.
//!
//! - A *flat* string has its code units right behind its header.
//! - A *rope* is two strings not yet joined, which makes `+` constant time. Reading it turns it into a slice.
//! - A *slice* points into the units of a flat string, its owner.
//!
//! A rope's units go into a flat *buffer* that programs never see. A buffer may have room to spare, so that a string
//! that is appended to and read in turn is not copied each time.
//!
//! Invariant: units that a string can reach are never changed or moved.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr::NonNull;

use super::{Heap, Trace, Tracer, Units, allocator};

const WIDE: u32 = 1;
const ROPE: u32 = 2;
const SLICE: u32 = 4;
const BUFFER: u32 = 8;
const INTERNED: u32 = 16;
pub(super) const HASH_SHIFT: u32 = 5;

#[repr(C)]
struct Header {
    /// In a buffer, how many units are in use.
    length: Cell<u32>,
    /// The flags, and above them the hash, which is zero until someone asks for it.
    flags: Cell<u32>,
    /// The address of the units. In a rope, of the left half. In a buffer, its capacity.
    first: Cell<usize>,
}

/// A rope or a slice.
#[repr(C)]
struct Linked {
    header: Header,
    /// A rope's right half, or a slice's owner.
    second: Cell<JsString>,
}

/// An immutable sequence of UTF-16 code units. `==` compares the contents.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct JsString(NonNull<Header>);

impl Heap {
    /// A flat string of `parts` joined, which have `length` units in all, and are Latin-1 unless `wide`.
    #[inline]
    pub(super) fn new_flat(&self, parts: &[Units], length: usize, wide: bool) -> JsString {
        let string = self.allocate_flat(length, wide);
        let mut written = 0;
        for &part in parts {
            assert!(written + part.len() <= length);
            // SAFETY: the assertion above.
            unsafe { string.write_units(written, part) };
            written += part.len();
        }
        assert!(written == length);
        string
    }

    #[inline(always)]
    fn allocate_flat(&self, capacity: usize, wide: bool) -> JsString {
        let string = JsString(self.allocate(size_of::<Header>() + (capacity << u32::from(wide))).cast());
        let first = Cell::new(string.own_units());
        // SAFETY: the memory is fresh.
        unsafe { string.0.write(Header { length: Cell::new(capacity as u32), flags: Cell::new(wide.into()), first }) };
        string
    }

    #[inline]
    pub(super) fn new_rope(&self, left: JsString, right: JsString) -> JsString {
        let flags = ROPE | (left.flags() | right.flags()) & WIDE;
        self.new_linked(left.len() + right.len(), flags, left.address(), right)
    }

    pub(super) fn new_slice(&self, whole: JsString, range: std::ops::Range<usize>) -> JsString {
        let length = whole.units().slice(range.clone()).len();
        let owner = if whole.has(SLICE) { whole.second().get() } else { whole };
        let start = whole.header().first.get() + (range.start << (whole.flags() & WIDE));
        self.new_linked(length, SLICE | whole.flags() & WIDE, start, owner)
    }

    #[inline(always)]
    fn new_linked(&self, length: usize, flags: u32, first: usize, second: JsString) -> JsString {
        let cell = self.allocate(size_of::<Linked>());
        let header = Header { length: Cell::new(length as u32), flags: Cell::new(flags), first: Cell::new(first) };
        // SAFETY: the memory is fresh.
        unsafe { cell.cast().write(Linked { header, second: Cell::new(second) }) };
        JsString(cell.cast())
    }
}

impl JsString {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.header().length.get() as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Whether it is stored as UTF-16. It may still hold only Latin-1 characters.
    #[inline(always)]
    pub fn is_wide(self) -> bool {
        self.has(WIDE)
    }

    #[inline(always)]
    pub fn units(&self) -> Units<'_> {
        if self.has(ROPE) {
            self.flatten();
        }
        let start = self.header().first.get();
        // SAFETY: in a flat string or a slice, `first` points at `length` units.
        unsafe {
            if self.is_wide() {
                Units::Utf16(std::slice::from_raw_parts(start as *const u16, self.len()))
            } else {
                Units::Latin1(std::slice::from_raw_parts(start as *const u8, self.len()))
            }
        }
    }

    /// The units, for a reader that goes through them all. On a long string that is an effort.
    #[inline(always)]
    pub(super) fn all_units(&self) -> Units<'_> {
        if self.len() > 256 {
            self.note_effort(self.len());
        }
        self.units()
    }

    #[inline(never)]
    fn note_effort(self, units: usize) {
        allocator::heap_of(self.0.cast()).note_effort(units / 64);
    }

    /// Turns a rope into a slice of a buffer. If its start already fills a buffer that has room, only the rest is copied.
    #[inline(never)]
    fn flatten(self) {
        let mut leftmost = self;
        while leftmost.has(ROPE) {
            leftmost = leftmost.left();
        }
        let grown_before = leftmost.has(SLICE) && leftmost.second().get().has(BUFFER);
        let (buffer, kept) = if grown_before && leftmost.can_grow_into(self) {
            (leftmost.second().get(), leftmost.len())
        } else {
            // A string that was mostly read before is likely being appended to, so it gets as much room again.
            let capacity = self.len() + if grown_before && leftmost.len() > self.len() / 2 { self.len() } else { 0 };
            let buffer = allocator::heap_of(self.0.cast()).allocate_flat(capacity, self.is_wide());
            buffer.header().flags.update(|flags| flags | BUFFER);
            buffer.header().first.set(capacity);
            (buffer, 0)
        };
        self.note_effort(self.len() - kept);
        // From the right, since ropes made by `+=` lean left and then need no stack.
        let (mut end, mut piece, mut waiting) = (self.len(), self, Vec::new());
        while end > kept {
            if !piece.has(ROPE) {
                end -= piece.len();
                // SAFETY: the pieces add up to this rope's length, for which the buffer has room.
                unsafe { buffer.write_units(end, piece.units()) };
                let Some(next) = waiting.pop() else { break };
                piece = next;
            } else if piece.second().get().has(ROPE) {
                waiting.push(piece.left());
                piece = piece.second().get();
            } else {
                let right = piece.second().get();
                end -= right.len();
                // SAFETY: as above.
                unsafe { buffer.write_units(end, right.units()) };
                piece = piece.left();
            }
        }
        buffer.header().length.set(self.len() as u32);
        self.header().flags.update(|flags| flags & !ROPE | SLICE);
        self.header().first.set(buffer.own_units());
        self.second().set(buffer);
    }

    /// Whether this slice is all that its buffer holds, and the buffer has room for `rope`.
    fn can_grow_into(self, rope: JsString) -> bool {
        let buffer = self.second().get();
        self.len() == buffer.len() && self.is_wide() == rope.is_wide() && rope.len() <= buffer.header().first.get()
    }

    /// # Safety
    /// The string is flat, has room for the units at `offset`, and nothing can reach that part yet.
    #[inline(always)]
    unsafe fn write_units(self, offset: usize, units: Units) {
        let (narrow, wide) = (self.own_units() as *mut u8, self.own_units() as *mut u16);
        // SAFETY: the caller's promise.
        unsafe {
            match (units, self.is_wide()) {
                (Units::Latin1(&[unit]), false) => narrow.add(offset).write(unit),
                (Units::Latin1(units), false) => narrow.add(offset).copy_from(units.as_ptr(), units.len()),
                (Units::Utf16(units), true) => wide.add(offset).copy_from(units.as_ptr(), units.len()),
                (Units::Latin1(units), true) => (offset..).zip(units).for_each(|(at, &u)| wide.add(at).write(u.into())),
                (Units::Utf16(units), false) => {
                    (offset..).zip(units).for_each(|(at, &u)| narrow.add(at).write(u as u8))
                }
            }
        }
    }

    /// A hash of the contents, computed once.
    #[inline]
    pub fn content_hash(self) -> u32 {
        if self.flags() >> HASH_SHIFT == 0 {
            let hash = self.all_units().content_hash();
            self.header().flags.update(|flags| flags | hash << HASH_SHIFT);
        }
        self.flags() >> HASH_SHIFT
    }

    #[inline(always)]
    pub fn is_interned(self) -> bool {
        self.has(INTERNED)
    }

    pub(super) fn into_interned(self, hash: u32) -> JsString {
        self.header().flags.update(|flags| flags | INTERNED | hash << HASH_SHIFT);
        self
    }

    pub(super) fn is_marked(self) -> bool {
        allocator::is_marked(self.0.cast())
    }

    #[inline(always)]
    pub(super) fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    /// # Safety
    /// The address came from `address`.
    #[inline(always)]
    pub(super) unsafe fn from_address(address: usize) -> JsString {
        // SAFETY: no cell is at address zero.
        JsString(unsafe { NonNull::new_unchecked(address as *mut Header) })
    }

    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: as for any `Gc`.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    fn flags(self) -> u32 {
        self.header().flags.get()
    }

    #[inline(always)]
    fn has(self, flags: u32) -> bool {
        self.flags() & flags != 0
    }

    #[inline(always)]
    fn own_units(self) -> usize {
        self.address() + size_of::<Header>()
    }

    fn left(self) -> JsString {
        debug_assert!(self.has(ROPE));
        // SAFETY: a rope's `first` is a string.
        unsafe { JsString::from_address(self.header().first.get()) }
    }

    fn second(&self) -> &Cell<JsString> {
        debug_assert!(self.has(ROPE | SLICE));
        // SAFETY: ropes and slices are `Linked`.
        unsafe { &self.0.cast::<Linked>().as_ref().second }
    }
}

impl Trace for JsString {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        if self.has(ROPE | SLICE) {
            // SAFETY: ropes and slices are `Linked`.
            unsafe { super::Gc::<Linked>::from_address(self.address()) }.trace(tracer);
        } else {
            allocator::mark(self.0.cast());
        }
    }
}

impl Trace for Linked {
    fn trace(&self, tracer: &mut Tracer) {
        let string = JsString(NonNull::from(self).cast());
        if string.has(ROPE) {
            string.left().trace(tracer);
        }
        self.second.trace(tracer);
    }
}
