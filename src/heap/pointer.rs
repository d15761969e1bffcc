//! The pointer to a collected cell.
//!
//! Invariant: a `Gc` is only used while its cell is reachable from a root, or before the next collection. The compiler
//! cannot check that. The stress mode does, by collecting at every chance and poisoning what it frees.
#![allow(unsafe_code)]

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::ptr::NonNull;

use super::{Heap, Trace, Tracer, allocator};

/// Compares and hashes by identity. Cells change through `Cell` and `RefCell`.
#[repr(transparent)]
pub struct Gc<T>(NonNull<T>);

impl Heap {
    #[inline(always)]
    pub fn alloc<T: Trace + 'static>(&self, contents: T) -> Gc<T> {
        const { assert!(align_of::<T>() <= 8) };
        let cell = self.allocate(size_of::<T>());
        // SAFETY: the memory is fresh, and large and aligned enough.
        unsafe { cell.cast().write(contents) };
        if std::mem::needs_drop::<T>() {
            // SAFETY: the finalizer runs once, on the `T` written above.
            self.finalize_with(cell, |cell| unsafe { cell.cast::<T>().drop_in_place() });
        }
        Gc(cell.cast())
    }
}

impl<T> Gc<T> {
    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    /// # Safety
    /// The address came from `address` on a `Gc` of the same type.
    #[inline(always)]
    pub(super) unsafe fn from_address(address: usize) -> Gc<T> {
        // SAFETY: no cell is at address zero.
        Gc(unsafe { NonNull::new_unchecked(address as *mut T) })
    }

    pub(super) fn heap(&self) -> &Heap {
        allocator::heap_of(self.0.cast())
    }

    pub(super) fn is_marked(self) -> bool {
        allocator::is_marked(self.0.cast())
    }
}

/// A marked cell whose children are not marked yet.
pub(super) struct Unscanned(NonNull<u8>, unsafe fn(NonNull<u8>, &mut Tracer));

impl Unscanned {
    pub fn address(&self) -> usize {
        self.0.as_ptr() as usize
    }

    pub fn scan(self, tracer: &mut Tracer) {
        // SAFETY: `trace` below paired the cell with the function for its type.
        unsafe { (self.1)(self.0, tracer) }
    }
}

impl<T: Trace> Trace for Gc<T> {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        if allocator::mark(self.0.cast()) {
            // SAFETY: the function only ever gets this cell.
            tracer
                .cells
                .push(Unscanned(self.0.cast(), |cell, tracer| unsafe { cell.cast::<T>().as_ref() }.trace(tracer)));
        }
    }
}

impl<T> Deref for Gc<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the file's invariant.
        unsafe { self.0.as_ref() }
    }
}

impl<T> Clone for Gc<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Gc<T> {}

impl<T> PartialEq for Gc<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Gc<T> {}

impl<T> Hash for Gc<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

/// Asks the processor to start loading some bytes.
#[inline(always)]
pub(super) fn prefetch(address: usize, bytes: usize) {
    // The bytes may start as late as 48 into a cache line of 64.
    for _line in (address..address + bytes + 48).step_by(64) {
        // SAFETY: a prefetch reads nothing, whatever the address.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line as *const i8)
        }
    }
}
