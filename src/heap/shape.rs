//! Shapes: which properties an object has, and in which slots.
//!
//! Objects that got the same properties in the same order share a shape, so a cache can check one number where it
//! would otherwise search. An object that is used as a table or as a prototype gets a *dictionary* instead: a shape of
//! its own, which changes in place.

use std::cell::{Cell, RefCell};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Attributes, Gc, Heap, Object, PropertyKey, Trace, Tracer};

/// Rough sizes of the Rust memory behind a shape and behind a row of its table, for pacing the collector.
const SHAPE_BYTES: usize = 100;
const ROW_BYTES: usize = 40;

/// Never reused, so a cache may hold one after its shape has died.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ShapeId(pub(crate) u32);

impl ShapeId {
    /// On an object that no cache may remember.
    pub const UNCACHEABLE: ShapeId = ShapeId(0);
    /// In a cache that remembers nothing yet.
    pub const NONE: ShapeId = ShapeId(u32::MAX);
}

/// What `preventExtensions`, `seal` and `freeze` leave.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Integrity {
    NotExtensible,
    Sealed,
    Frozen,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Transition {
    Add(PropertyKey, Attributes),
    Restrict(Integrity),
}

/// A property's place in the table is its slot.
type Table = IndexMap<PropertyKey, Attributes, FxBuildHasher>;

pub type Shape = Gc<ShapeCell>;

pub struct ShapeCell {
    id: Cell<ShapeId>,
    /// How much of `table` is this shape's. A chain of shapes shares one table, each owning a prefix.
    slot_count: Cell<u32>,
    table: Gc<RefCell<Table>>,
    prototype: Cell<Option<Object>>,
    parent: Option<Shape>,
    /// The transition last taken, which spares most lookups in `transitions`.
    latest: Cell<Option<(Transition, Shape)>>,
    transitions: RefCell<FxHashMap<Transition, Shape>>,
    is_dictionary: bool,
    /// Whether it is shared, and has only what assigning names to an empty object creates.
    is_plain: Cell<bool>,
    /// How many of a dictionary's slots are gaps.
    deleted: Cell<u32>,
    /// A cache points to this shape, so it lives as long as its parent.
    is_cached: Cell<bool>,
    /// In a prototype's dictionary, the empty shape of the objects that inherit from it.
    pub(crate) heirs: Cell<Option<Shape>>,
    /// In an empty shape, how many slots its objects have come to need.
    pub(crate) expected_slots: Cell<u8>,
}

impl Heap {
    pub(crate) fn empty_shape(&self, prototype: Option<Object>) -> Shape {
        self.new_shape(prototype, None, self.alloc(RefCell::default()), false)
    }

    fn new_shape(
        &self,
        prototype: Option<Object>,
        parent: Option<Shape>,
        table: Gc<RefCell<Table>>,
        is_dictionary: bool,
    ) -> Shape {
        self.note_growth(SHAPE_BYTES);
        let slot_count = table.borrow().len() as u32;
        self.alloc(ShapeCell {
            id: Cell::new(self.next_shape_id()),
            slot_count: Cell::new(slot_count),
            table,
            prototype: Cell::new(prototype),
            parent,
            latest: Cell::new(None),
            transitions: RefCell::default(),
            is_dictionary,
            is_plain: Cell::new(parent.is_none() && !is_dictionary),
            deleted: Cell::new(0),
            is_cached: Cell::new(false),
            heirs: Cell::new(None),
            expected_slots: Cell::new(2),
        })
    }

    /// When the numbers run out, new shapes are slow but still right.
    fn next_shape_id(&self) -> ShapeId {
        let id = ShapeId(self.last_shape_id.get() + 1);
        if id == ShapeId::NONE {
            return ShapeId::UNCACHEABLE;
        }
        self.last_shape_id.set(id.0);
        id
    }
}

impl Shape {
    #[inline(always)]
    pub fn id(self) -> ShapeId {
        self.id.get()
    }

    #[inline(always)]
    pub fn slot_count(self) -> usize {
        self.slot_count.get() as usize
    }

    #[inline(always)]
    pub fn prototype(self) -> Option<Object> {
        self.prototype.get()
    }

    #[inline(always)]
    pub fn is_dictionary(self) -> bool {
        self.is_dictionary
    }

    #[inline(always)]
    pub fn is_plain(self) -> bool {
        self.is_plain.get()
    }

    /// The slot and attributes of a property.
    #[inline]
    pub fn find(self, key: PropertyKey) -> Option<(usize, Attributes)> {
        let table = self.table.borrow();
        // A few keys are quicker to compare than to hash.
        let slot = if self.slot_count() <= 8 {
            table.keys().take(self.slot_count()).position(|&own| own == key)?
        } else {
            table.get_index_of(&key).filter(|&slot| slot < self.slot_count())?
        };
        Some((slot, table[slot]))
    }

    /// The property in a slot below `slot_count`, unless it was deleted.
    #[inline]
    pub fn property(self, slot: usize) -> Option<(PropertyKey, Attributes)> {
        let (&key, &attributes) = self.table.borrow().get_index(slot)?;
        (!key.is_tombstone()).then_some((key, attributes))
    }

    /// Slots, keys and attributes in order of creation, private keys included.
    pub fn properties(self) -> impl Iterator<Item = (usize, PropertyKey, Attributes)> {
        (0..self.slot_count())
            .filter_map(move |slot| self.property(slot).map(|(key, attributes)| (slot, key, attributes)))
    }

    /// The shape with one more property, whose key must be new. A dictionary changes and returns itself.
    pub fn with(self, key: PropertyKey, attributes: Attributes) -> Shape {
        if self.is_dictionary {
            self.heap().note_growth(ROW_BYTES);
            self.table.borrow_mut().insert(key, attributes);
            self.slot_count.update(|count| count + 1);
            return self;
        }
        self.follow(Transition::Add(key, attributes), || {
            let is_last_owner = self.table.borrow().len() == self.slot_count();
            let table = if is_last_owner { self.table } else { self.copy_table() };
            table.borrow_mut().insert(key, attributes);
            table
        })
    }

    /// The shape of an object that takes no more properties. A dictionary changes and returns itself.
    pub(crate) fn restricted(self, integrity: Integrity) -> Shape {
        let restrict = |table: Gc<RefCell<Table>>| {
            for (_, attributes) in table.borrow_mut().iter_mut().filter(|(key, _)| !key.is_private()) {
                *attributes = attributes.restricted(integrity);
            }
            table
        };
        if self.is_dictionary {
            restrict(self.table);
            self.renew_id();
            return self;
        }
        self.follow(Transition::Restrict(integrity), || restrict(self.copy_table()))
    }

    #[inline]
    fn follow(self, transition: Transition, make_table: impl FnOnce() -> Gc<RefCell<Table>>) -> Shape {
        let mut transitions = self.transitions.borrow_mut();
        match self.latest.get() {
            Some((latest, next)) if latest == transition => return next,
            Some((latest, next)) => drop(transitions.insert(latest, next)),
            None => {}
        }
        let known = transitions.get(&transition).copied();
        let next = known.unwrap_or_else(|| self.heap().new_shape(self.prototype(), Some(self), make_table(), false));
        let adds_plainly = matches!(transition, Transition::Add(key, Attributes::DEFAULT) if key.as_name().is_some());
        next.is_plain.set(self.is_plain() && adds_plainly);
        self.latest.set(Some((transition, next)));
        next
    }

    /// The shape before the last property was added.
    pub(crate) fn without_last(self) -> Option<Shape> {
        self.parent.filter(|parent| parent.slot_count() + 1 == self.slot_count())
    }

    pub(crate) fn keep_for_cache(self) {
        self.is_cached.set(true);
    }

    pub(crate) fn to_dictionary(self) -> Shape {
        if self.is_dictionary { self } else { self.heap().new_shape(self.prototype(), None, self.copy_table(), true) }
    }

    fn copy_table(self) -> Gc<RefCell<Table>> {
        self.heap().note_growth(ROW_BYTES * self.slot_count());
        let copy =
            self.table.borrow().iter().take(self.slot_count()).map(|(&key, &attributes)| (key, attributes)).collect();
        self.heap().alloc(RefCell::new(copy))
    }

    /// Changes a dictionary so that what was cached about it no longer holds.
    pub(crate) fn renew_id(self) {
        debug_assert!(self.is_dictionary);
        self.id.set(self.heap().next_shape_id());
    }

    pub(crate) fn set_attributes(self, slot: usize, attributes: Attributes) {
        self.table.borrow_mut()[slot] = attributes;
        self.renew_id();
    }

    pub(crate) fn set_prototype(self, prototype: Option<Object>) {
        self.prototype.set(prototype);
        self.renew_id();
    }

    /// Deletes from a dictionary. Once half of it is gaps they are closed, with `move_slot(from, to)`.
    pub(crate) fn remove(self, slot: usize, mut move_slot: impl FnMut(usize, usize)) {
        let replaced = self.table.borrow_mut().replace_index(slot, PropertyKey::tombstone(slot));
        debug_assert!(replaced.is_ok());
        self.deleted.update(|count| count + 1);
        if self.deleted.get() > 8 && self.deleted.get() * 2 > self.slot_count.get() {
            self.properties().enumerate().for_each(|(to, (from, ..))| move_slot(from, to));
            let mut table = self.table.borrow_mut();
            table.retain(|key, _| !key.is_tombstone());
            let remaining = table.len();
            table.shrink_to(2 * remaining + 16);
            self.slot_count.set(remaining as u32);
            self.deleted.set(0);
        }
        self.renew_id();
    }

    pub(super) fn forget_dead_transitions(self) {
        self.latest.update(|latest| latest.filter(|(_, next)| next.is_marked()));
        self.transitions.borrow_mut().retain(|_, next| next.is_marked());
    }
}

impl Trace for ShapeCell {
    fn trace(&self, tracer: &mut Tracer) {
        self.table.trace(tracer);
        self.prototype.trace(tracer);
        self.parent.trace(tracer);
        self.heirs.trace(tracer);
        let transitions = self.transitions.borrow();
        // Transitions are weak. A cell does not know its own `Shape`, but any child has it as its parent.
        let mut children = transitions.values().copied().chain(self.latest.get().map(|(_, next)| next)).peekable();
        if let Some(this) = children.peek().and_then(|child| child.parent) {
            tracer.branching_shapes.push(this);
        }
        children.filter(|child| child.is_cached.get()).for_each(|child| child.trace(tracer));
    }
}
