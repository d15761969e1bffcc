//! The collector: mark what the roots reach, settle the weak references, free the rest.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::pointer::Unscanned;
use super::{Heap, Object, Shape, Symbol, Unpacked, Value};

/// Something that may hold cells. [`trace_fields!`](crate::trace_fields) writes the usual impl.
pub trait Trace {
    fn trace(&self, tracer: &mut Tracer);
}

/// Implements [`Trace`] for a struct by listing the fields that hold cells: `trace_fields!(Pair: left, right)`.
#[macro_export]
macro_rules! trace_fields {
    ($type:ty $(: $($field:tt),+)?) => {
        impl $crate::heap::Trace for $type {
            fn trace(&self, _tracer: &mut $crate::heap::Tracer) {
                $($($crate::heap::Trace::trace(&self.$field, _tracer);)+)?
            }
        }
    };
}

/// Marks from worklists, since a long linked list would overflow the Rust stack.
#[derive(Default)]
pub struct Tracer {
    pub(super) objects: Vec<Object>,
    pub(super) cells: Vec<Unscanned>,
    /// Marked objects whose data holds something weakly.
    pub(super) weak_holders: Vec<Object>,
    /// Marked shapes that have transitions, which are weak.
    pub(super) branching_shapes: Vec<Shape>,
    /// The values of WeakMaps whose keys have not been reached. Each links to the one before it with the same key.
    waiting: Vec<(Value, Option<usize>)>,
    /// By a key's address, the last of the values that wait for it.
    last_waiting: FxHashMap<usize, usize>,
    owned_bytes: usize,
}

impl Heap {
    pub(crate) fn collect(&self, limit: usize, poison: bool, trace_roots: impl FnOnce(&mut Tracer)) {
        self.allocator.clear_marks();
        let mut tracer = Tracer::default();
        trace_roots(&mut tracer);
        self.characters.trace(&mut tracer);
        tracer.drain();
        // A WeakMap's value is alive only if its key is. Marking one can bring other keys and WeakMaps to life.
        let mut visited = 0;
        while let Some(&holder) = tracer.weak_holders.get(visited) {
            holder.erased_data().inspect(|data| data.trace_conditionally(&mut tracer));
            tracer.drain();
            visited += 1;
        }
        for holder in &tracer.weak_holders {
            holder.erased_data().inspect(|data| data.forget_dead(&tracer));
        }
        tracer.branching_shapes.iter().for_each(|shape| shape.forget_dead_transitions());
        self.names.borrow_mut().retain(|(_, name)| name.is_marked());
        self.allocator.free_unmarked(tracer.owned_bytes, limit, poison);
    }
}

impl Tracer {
    /// Marks all that the worklists reach.
    fn drain(&mut self) {
        let mut fetching = VecDeque::new();
        loop {
            while let Some(object) = self.next_object(&mut fetching) {
                object.scan(self);
                self.trace_waiting_for(object.address());
            }
            let Some(cell) = self.cells.pop() else { return };
            self.trace_waiting_for(cell.address());
            cell.scan(self);
        }
    }

    #[inline(always)]
    fn trace_waiting_for(&mut self, key: usize) {
        if self.last_waiting.is_empty() {
            return;
        }
        let mut link = self.last_waiting.remove(&key);
        while let Some((value, previous)) = link.map(|index| self.waiting[index]) {
            value.trace(self);
            link = previous;
        }
    }

    /// An object waits in a short queue while the processor fetches it, so that several cache misses overlap.
    #[inline(always)]
    fn next_object(&mut self, fetching: &mut VecDeque<Object>) -> Option<Object> {
        while fetching.len() < 8
            && let Some(object) = self.objects.pop()
        {
            object.prefetch();
            fetching.push_back(object);
        }
        fetching.pop_front()
    }

    /// Counts Rust memory that a live cell owns. The standard collections count themselves.
    pub fn add_bytes(&mut self, bytes: usize) {
        self.owned_bytes += bytes;
    }

    /// Traces `value` now or as soon as `key`, an object or a symbol, is reached. So each pair is looked at only once.
    pub fn trace_if_alive(&mut self, key: Value, value: Value) {
        if self.is_alive(key) {
            value.trace(self);
        } else if value.is_cell()
            && let Some(key) = key.as_object().map(Object::address).or(key.as_symbol().map(Symbol::address))
        {
            let previous = self.last_waiting.insert(key, self.waiting.len());
            self.waiting.push((value, previous));
        }
    }

    /// Whether a weakly held object, symbol or variable has been reached.
    pub fn is_alive(&self, value: Value) -> bool {
        match value.unpack() {
            Unpacked::Object(object) => object.is_marked(),
            Unpacked::Symbol(symbol) => symbol.is_marked(),
            _ => value.as_variable().is_none_or(|variable| variable.is_marked()),
        }
    }
}

impl Trace for Value {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        if let Some(object) = self.as_object() {
            object.trace(tracer);
        } else if self.is_cell() {
            trace_other_cell(*self, tracer);
        }
    }
}

fn trace_other_cell(value: Value, tracer: &mut Tracer) {
    if let Some(string) = value.as_string() {
        return string.trace(tracer);
    }
    value.as_variable().trace(tracer);
    value.as_accessor().trace(tracer);
    value.as_symbol().trace(tracer);
    value.as_bigint().trace(tracer);
}

impl<T: Trace> Trace for Option<T> {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        if let Some(contents) = self {
            contents.trace(tracer);
        }
    }
}

impl<T: Trace> Trace for Result<T, T> {
    fn trace(&self, tracer: &mut Tracer) {
        let (Ok(contents) | Err(contents)) = self;
        contents.trace(tracer);
    }
}

impl<T: Trace + Copy> Trace for Cell<T> {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        self.get().trace(tracer);
    }
}

/// Never keep a mutable borrow while JavaScript runs: the collector reads the cell.
impl<T: Trace> Trace for RefCell<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.borrow().trace(tracer);
    }
}

impl<T: Trace> Trace for OnceCell<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.get().inspect(|contents| contents.trace(tracer));
    }
}

impl<T: Trace + ?Sized> Trace for Box<T> {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.add_bytes(size_of_val::<T>(self));
        T::trace(self, tracer);
    }
}

/// An `Rc` has no mark bit, so a cycle of them would be traced for ever. Cycles need a `Gc`.
impl<T: Trace + ?Sized> Trace for Rc<T> {
    fn trace(&self, tracer: &mut Tracer) {
        T::trace(self, tracer);
    }
}

impl<T: Trace> Trace for [T] {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        for item in self {
            item.trace(tracer);
        }
    }
}

impl<T: Trace, const N: usize> Trace for [T; N] {
    fn trace(&self, tracer: &mut Tracer) {
        self[..].trace(tracer);
    }
}

impl<A: Trace, B: Trace> Trace for (A, B) {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
        self.1.trace(tracer);
    }
}

macro_rules! trace_collections {
    ($(<$($parameter:ident),*> $collection:ty, $overhead:literal;)*) => {$(
        impl<T: Trace, $($parameter),*> Trace for $collection {
            fn trace(&self, tracer: &mut Tracer) {
                tracer.add_bytes(self.capacity() * (size_of::<T>() + $overhead));
                self.iter().for_each(|item| item.trace(tracer));
            }
        }
    )*};
}

trace_collections! {
    <> Vec<T>, 0;
    <> VecDeque<T>, 0;
    <S> IndexSet<T, S>, 18;
}

macro_rules! trace_maps {
    ($(<$($parameter:ident),*> $map:ty, $slack:literal;)*) => {$(
        impl<K: Trace, V: Trace, $($parameter),*> Trace for $map {
            fn trace(&self, tracer: &mut Tracer) {
                tracer.add_bytes(self.len() * (size_of::<(K, V)>() * $slack + 24));
                for (key, value) in self {
                    key.trace(tracer);
                    value.trace(tracer);
                }
            }
        }
    )*};
}

trace_maps! {
    <S> IndexMap<K, V, S>, 1;
    <S> HashMap<K, V, S>, 1;
    // Keys that come in order, as timers do, leave the nodes half full.
    <> BTreeMap<K, V>, 2;
}

impl Trace for String {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.add_bytes(self.capacity());
    }
}

macro_rules! trace_nothing {
    ($($type:ty),*) => {$(trace_fields!($type);)*};
}

trace_nothing!(
    (),
    bool,
    u8,
    u16,
    u32,
    u64,
    usize,
    i32,
    i64,
    f64,
    str,
    &'static str,
    std::any::TypeId,
    std::time::Duration
);
