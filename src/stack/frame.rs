//! Frames: windows onto one stack of values, and the list of those that are active.
//!
//! ```text
//!  -1           0        1      2 ...
//!  new.target | callee | this | arguments, then local variables, then the windows of the calls that it makes
//! ```
//!
//! A caller evaluates arguments straight into the callee's window, so a call copies and allocates nothing.
//!
//! Invariant: every slot below `ready` holds a value that is valid until the next collection, and a frame is only used
//! within the size that `has_room` accepted. Calls do not clear their windows. Instead the collector clears what lies
//! above the top frame, so no slot ever points to a freed cell.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::ptr::NonNull;

use crate::heap::{Object, Trace, Tracer, Value};

/// Enough for a call with a few hundred thousand spread arguments, as in V8.
const MINIMUM_SLOTS: usize = 1 << 19;
/// On average. One frame may be far larger.
const SLOTS_PER_FRAME: usize = 96;
/// How many more slots are readied than a call asks for, so that the next few calls need not ask.
const SPARE_SLOTS: usize = 256;
const CONSTRUCTING: u32 = 1 << 31;

/// A pointer to slot 0 of a call. Every node is handed the frame that it runs in.
#[derive(Clone, Copy)]
pub struct Frame(NonNull<Value>);

impl Frame {
    pub const CALLEE: u32 = 0;
    pub const THIS: u32 = 1;
    pub const FIRST_ARGUMENT: u32 = 2;

    #[inline(always)]
    pub(crate) fn get(self, slot: u32) -> Value {
        // SAFETY: the file's invariant.
        unsafe { self.0.add(slot as usize).read() }
    }

    #[inline(always)]
    pub(crate) fn set(self, slot: u32, value: Value) {
        // SAFETY: the file's invariant.
        unsafe { self.0.add(slot as usize).write(value) }
    }

    #[inline(always)]
    pub(crate) fn fill(self, first: u32, values: &[Value]) {
        // SAFETY: the file's invariant.
        unsafe { crate::heap::copy_values(values, self.0.add(first as usize).cast()) }
    }

    /// The frame that starts at `slot` of this one.
    #[inline(always)]
    pub(crate) fn window(self, slot: u32) -> Frame {
        // SAFETY: the slot is in this frame, or just past it.
        Frame(unsafe { self.0.add(slot as usize) })
    }

    #[inline(always)]
    pub(crate) fn callee(self) -> Object {
        self.get(Frame::CALLEE).known_object()
    }

    /// Whoever constructs reserves the slot before the window for it.
    #[inline(always)]
    pub(crate) fn new_target(self) -> Value {
        // SAFETY: the stack's first slot belongs to no frame.
        unsafe { self.0.sub(1).read() }
    }

    /// Slots that nothing writes while the slice is in use.
    #[inline(always)]
    pub(crate) fn slots(&self, first: u32, count: usize) -> &[Value] {
        // SAFETY: the file's invariant.
        unsafe { std::slice::from_raw_parts(self.0.add(first as usize).as_ptr(), count) }
    }

    /// The address just past its first `size` slots.
    #[inline(always)]
    fn end(self, size: usize) -> usize {
        self.0.as_ptr() as usize + size * size_of::<Value>()
    }
}

/// One call in progress.
#[derive(Clone, Copy)]
pub struct Activation {
    pub(crate) frame: Frame,
    /// Where in its source the function last called out or failed.
    pub position: u32,
    /// Their count, and the `CONSTRUCTING` bit.
    arguments: u32,
}

impl Activation {
    #[inline(always)]
    pub(crate) fn new(frame: Frame, argument_count: u32, constructing: bool) -> Activation {
        Activation { frame, position: 0, arguments: argument_count | if constructing { CONSTRUCTING } else { 0 } }
    }

    pub fn callee(self) -> Object {
        self.frame.callee()
    }

    /// Where it is: at its start, until it has called out or failed.
    pub fn offset(self) -> u32 {
        self.callee().code().filter(|_| self.position == 0).map_or(self.position, |code| code.span().start)
    }

    /// A derived constructor has none until it calls `super`.
    pub fn this(self) -> Option<Value> {
        Some(self.frame.get(Frame::THIS)).filter(|this| !this.is_hole())
    }

    #[inline(always)]
    pub fn argument_count(self) -> u32 {
        self.arguments & !CONSTRUCTING
    }

    #[inline(always)]
    pub fn is_constructing(self) -> bool {
        self.arguments & CONSTRUCTING != 0
    }

    #[inline(always)]
    fn size(self) -> u32 {
        let code = self.frame.get(Frame::CALLEE).as_object().and_then(Object::code);
        code.map_or(0, |code| code.frame_size()).max(Frame::FIRST_ARGUMENT + self.argument_count())
    }
}

pub(crate) struct Stack {
    /// The running call. At the bottom is an entry for the host, which has no callee.
    top: NonNull<Activation>,
    last: NonNull<Activation>,
    /// The address up to which slots are initialised. Memory beyond it has never been touched.
    ready: usize,
    /// The lowest address that Rust's own stack may reach.
    native_limit: usize,
    activations: NonNull<[MaybeUninit<Activation>]>,
    values: NonNull<[MaybeUninit<Value>]>,
}

impl Stack {
    pub fn new(max_frames: usize, native_bytes: usize) -> Stack {
        let values = NonNull::from(Box::leak(Box::new_uninit_slice(MINIMUM_SLOTS.max(max_frames * SLOTS_PER_FRAME))));
        let activations = NonNull::from(Box::leak(Box::new_uninit_slice(max_frames + 1)));
        let (top, bottom) = (activations.cast::<Activation>(), Frame(values.cast()));
        // SAFETY: there are `max_frames + 1` entries.
        let last = unsafe {
            top.write(Activation::new(bottom, 0, false));
            top.add(max_frames)
        };
        let native_limit = native_stack_pointer().saturating_sub(native_bytes);
        let mut stack = Stack { top, last, ready: bottom.end(0), native_limit, activations, values };
        stack.make_room(bottom, 0);
        stack
    }

    /// The overflow check's fast half. If it says no, ask `make_room`.
    #[inline(always)]
    pub fn has_room(&self, frame: Frame, size: u32) -> bool {
        frame.end(size as usize) <= self.ready && self.top < self.last && self.has_native_room()
    }

    #[inline(always)]
    pub fn has_native_room(&self) -> bool {
        native_stack_pointer() > self.native_limit
    }

    /// Readies `size` slots at `frame`, and says whether one more call fits.
    #[cold]
    pub fn make_room(&mut self, frame: Frame, size: usize) -> bool {
        let capacity = self.bottom().end(self.values.len());
        if size > self.values.len() || frame.end(size) > capacity {
            return false;
        }
        let was_ready = self.ready;
        self.ready = frame.end(size + SPARE_SLOTS).min(capacity).max(was_ready);
        self.clear_from(was_ready);
        self.top < self.last && self.has_native_room()
    }

    fn clear_from(&mut self, address: usize) {
        let count = self.ready.saturating_sub(address) / size_of::<Value>();
        // SAFETY: `ready` is within the values.
        unsafe { std::slice::from_raw_parts_mut(address as *mut MaybeUninit<Value>, count) }
            .fill(MaybeUninit::new(Value::UNDEFINED));
    }

    fn bottom(&self) -> Frame {
        Frame(self.values.cast())
    }

    /// Only after `has_room` or `make_room` said yes.
    #[inline(always)]
    pub fn push(&mut self, activation: Activation) {
        debug_assert!(self.top < self.last);
        // SAFETY: the room was checked.
        unsafe {
            self.top = self.top.add(1);
            self.top.write(activation);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        debug_assert!(!self.activations().is_empty());
        // SAFETY: every pop follows a push.
        self.top = unsafe { self.top.sub(1) };
    }

    #[inline(always)]
    pub fn top(&self) -> Activation {
        // SAFETY: `top` is always initialised.
        unsafe { self.top.read() }
    }

    #[inline(always)]
    pub fn set_position(&mut self, position: u32) {
        // SAFETY: `top` is always initialised.
        unsafe { self.top.as_mut() }.position = position;
    }

    /// Where a call from Rust can put its slots. They are not ready yet.
    #[inline(always)]
    pub fn free_space(&self) -> Frame {
        self.top().frame.window(self.top().size())
    }

    /// The calls in progress, outermost first.
    pub fn activations(&self) -> &[Activation] {
        let host = self.activations.cast::<Activation>();
        // SAFETY: the entries up to `top` are initialised.
        unsafe { std::slice::from_raw_parts(host.as_ptr().wrapping_add(1), self.top.offset_from_unsigned(host)) }
    }

    /// Traces the slots in use and clears the rest, whose cells may be about to die.
    pub fn trace_and_clear(&mut self, tracer: &mut Tracer) {
        let (bottom, end) = (self.bottom(), self.free_space().end(0).min(self.ready));
        bottom.slots(0, (end - bottom.end(0)) / size_of::<Value>()).trace(tracer);
        self.clear_from(end);
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // SAFETY: both came from `Box::leak` in `new`.
        unsafe { drop((Box::from_raw(self.values.as_ptr()), Box::from_raw(self.activations.as_ptr()))) }
    }
}

#[inline(always)]
fn native_stack_pointer() -> usize {
    let marker = MaybeUninit::<u8>::uninit();
    marker.as_ptr() as usize
}
