//! Remembers where named properties were found, by shape and key.
//!
//! A node keeps the last answer inline and comes here when that misses, so a site that sees many shapes costs one more
//! table probe and no search. An answer that depends on prototypes holds only during one *epoch*, which ends when a
//! prototype that some answer relied on changes its layout.

use super::numbers::is_numeric_name;
use super::{Completion, Vm};
use crate::heap::{Attributes, Flags, Object, PropertyKey, Shape, ShapeId, Value};

const ENTRIES: usize = 1024;
/// An object with more properties than this becomes a dictionary.
pub(super) const MAX_SHARED_SLOTS: usize = 100;

/// Where reading a key finds it, for objects of one shape.
#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub shape: ShapeId,
    /// `ABSENT` if no object in the chain has the key.
    pub slot: u32,
    /// `None` for the object itself.
    pub holder: Option<Object>,
    pub epoch: u64,
}

impl Location {
    pub const ABSENT: u32 = u32::MAX;
    pub const UNKNOWN: Location = Location { shape: ShapeId::NONE, slot: 0, holder: None, epoch: 0 };

    /// The value or the accessor pair there, or the hole if there is no such property.
    #[inline(always)]
    pub fn contents(self, object: Object) -> Value {
        if self.slot == Location::ABSENT {
            Value::HOLE
        } else {
            self.holder.unwrap_or(object).slot(self.slot as usize).get()
        }
    }
}

/// What assigning to a key does, for objects of one shape.
#[derive(Clone, Copy)]
pub(crate) struct Store {
    pub shape: ShapeId,
    pub slot: u32,
    /// The next shape, if the assignment adds the property.
    pub next: Option<Shape>,
    pub epoch: u64,
}

impl Store {
    pub const UNKNOWN: Store = Store { shape: ShapeId::NONE, slot: 0, next: None, epoch: 0 };

    #[inline(always)]
    pub fn apply(self, object: Object, value: Value) {
        match self.next {
            Some(next) => object.push_slot(next, self.slot as usize, value),
            None => object.slot(self.slot as usize).set(value),
        }
    }
}

pub(crate) struct Caches {
    pub epoch: u64,
    /// The epoch in which iterating a plain array was last seen to be unobservable.
    pub array_iteration_epoch: u64,
    /// Each answer is beside the bits of its key, or zero once it is forgotten.
    reads: Box<[(u64, Location); ENTRIES]>,
    writes: Box<[(u64, Store); ENTRIES / 2]>,
}

impl Caches {
    pub(super) fn new() -> Caches {
        let (reads, writes) =
            (Box::new([(0, Location::UNKNOWN); ENTRIES]), Box::new([(0, Store::UNKNOWN); ENTRIES / 2]));
        Caches { epoch: 1, array_iteration_epoch: 0, reads, writes }
    }

    /// Entries name keys and shapes that a collection may free.
    pub(super) fn clear(&mut self) {
        self.reads.iter_mut().for_each(|entry| entry.0 = 0);
        self.writes.iter_mut().for_each(|entry| entry.0 = 0);
    }
}

#[inline(always)]
fn probe(object: Object, key: PropertyKey) -> usize {
    ((key.bits() >> 4) as u32 ^ object.shape_id().0.wrapping_mul(0x9E5)) as usize
}

impl Object {
    /// A table keeps its shape's id as it grows, so only what it already has can be remembered. Classes and prototypes
    /// are dictionaries too, but seldom grow and often inherit, so they take a new id instead.
    pub(super) fn grows_unnoticed(self) -> bool {
        self.shape().is_dictionary() && !self.has(Flags::CALLABLE | Flags::PROTOTYPE)
    }
    /// A typed array may have the shape of an ordinary object, so what it would intercept is remembered for neither.
    fn may_intercept(self, key: PropertyKey) -> bool {
        self.exotic_for(key).is_some() || !self.shape().is_dictionary() && is_numeric_name(key)
    }
    /// The id for a cache to hold, which nothing matches if the object must not be remembered.
    fn cacheable_id(self) -> ShapeId {
        if self.shape_id() == ShapeId::UNCACHEABLE { ShapeId::NONE } else { self.shape_id() }
    }
    /// An own data property's value, if that lies ready in a slot. Looking changes nothing.
    pub fn stored_value(self, key: PropertyKey) -> Option<Value> {
        let (slot, attributes) = self.shape().find(key)?;
        (!attributes.intersects(Attributes::ACCESSOR | Attributes::LAZY)).then(|| self.slot(slot).get())
    }
}

impl Vm {
    /// Where a key that is no index is, or `None` if finding out could have effects.
    #[inline(always)]
    pub(crate) fn locate(&mut self, object: Object, key: PropertyKey) -> Option<Location> {
        let (known_key, location) = self.caches.reads[probe(object, key) % ENTRIES];
        let holds =
            known_key == key.bits() && location.shape == object.shape_id() && location.epoch == self.caches.epoch;
        if holds { Some(location) } else { self.search(object, key) }
    }

    #[inline(never)]
    fn search(&mut self, object: Object, key: PropertyKey) -> Option<Location> {
        self.finish_function_for(object, key);
        let mut holder = object;
        let slot = loop {
            if holder.may_intercept(key) {
                return None;
            }
            if holder != object {
                holder.set_flags(Flags::WATCHED, true);
            }
            match (holder.shape().find(key), holder.next_in_chain()) {
                (Some((_, attributes)), _) if attributes.contains(Attributes::LAZY) => return None,
                (Some((slot, _)), _) => break slot as u32,
                (None, Some(prototype)) if !key.is_private() => holder = prototype,
                (None, _) => break Location::ABSENT,
            }
        };
        let may_be_shadowed = object.grows_unnoticed() && (holder != object || slot == Location::ABSENT);
        let shape = if may_be_shadowed { ShapeId::NONE } else { object.cacheable_id() };
        let location = Location { shape, slot, holder: (holder != object).then_some(holder), epoch: self.caches.epoch };
        if !may_be_shadowed {
            self.caches.reads[probe(object, key) % ENTRIES] = (key.bits(), location);
        }
        Some(location)
    }

    /// The getter that reading a key would call, if it is written in Rust.
    #[inline]
    pub(crate) fn native_getter(&mut self, object: Object, key: PropertyKey) -> Option<&'static super::Native> {
        self.locate(object, key)?.contents(object).as_accessor()?.get.as_object()?.native()
    }

    /// The value of a property whose slot holds `contents`.
    #[inline(always)]
    pub(crate) fn read_contents(&mut self, contents: Value, receiver: Value) -> Completion<Value> {
        match contents.as_accessor() {
            Some(accessor) if accessor.get.is_undefined() => Ok(Value::UNDEFINED),
            Some(accessor) => self.call(accessor.get, receiver, &[]),
            None => Ok(if contents.is_hole() { Value::UNDEFINED } else { contents }),
        }
    }

    /// How to assign to a key that is no index, if that just writes or adds a slot.
    #[inline(always)]
    pub(crate) fn plan_store(&mut self, object: Object, key: PropertyKey) -> Option<Store> {
        let (known_key, store) = self.caches.writes[probe(object, key) % (ENTRIES / 2)];
        let holds = known_key == key.bits() && store.shape == object.shape_id() && store.epoch == self.caches.epoch;
        if holds { Some(store) } else { self.search_store(object, key) }
    }

    #[inline(never)]
    fn search_store(&mut self, object: Object, key: PropertyKey) -> Option<Store> {
        if object.has(Flags::UNFINISHED | Flags::OPAQUE) || object.may_intercept(key) {
            return None;
        }
        let store = match object.shape().find(key) {
            Some((slot, attributes))
                if attributes - Attributes::ENUMERABLE - Attributes::CONFIGURABLE == Attributes::WRITABLE =>
            {
                Store { shape: object.cacheable_id(), slot: slot as u32, next: None, epoch: self.caches.epoch }
            }
            None if self.prototypes_allow_adding(object, key) => {
                self.plan_addition(object, key, Attributes::DEFAULT)?
            }
            _ => return None,
        };
        self.caches.writes[probe(object, key) % (ENTRIES / 2)] = (key.bits(), store);
        Some(store)
    }

    /// How to define a field, which ignores the prototypes, if that just writes or adds a slot.
    #[inline]
    pub(crate) fn plan_definition(&mut self, object: Object, key: PropertyKey) -> Option<Store> {
        // The flipped bits keep these entries apart from those of assignments.
        let index = !probe(object, key) % (ENTRIES / 2);
        let (known_key, store) = self.caches.writes[index];
        if known_key == !key.bits() && store.shape == object.shape_id() {
            return Some(Store { epoch: self.caches.epoch, ..store });
        }
        let store = match object.shape().find(key) {
            _ if object.may_intercept(key) => return None,
            None => self.plan_addition(object, key, Attributes::DEFAULT)?,
            Some((slot, Attributes::DEFAULT)) if !key.is_private() => {
                Store { shape: object.cacheable_id(), slot: slot as u32, ..Store::UNKNOWN }
            }
            Some(_) => return None,
        };
        self.caches.writes[index] = (!key.bits(), store);
        Some(store)
    }

    /// How to add a property that the object lacks, if objects of its shape all do it alike.
    fn plan_addition(&mut self, object: Object, key: PropertyKey, attributes: Attributes) -> Option<Store> {
        let shape = object.shape();
        let is_special = object.has(Flags::NOT_EXTENSIBLE | Flags::UNFINISHED | Flags::OPAQUE);
        if is_special || shape.is_dictionary() || shape.slot_count() >= MAX_SHARED_SLOTS {
            return None;
        }
        // Tell later objects of this kind how much room to start with.
        if let Some(empty) =
            shape.prototype().filter(|&own| own != self.object_prototype()).and_then(|own| own.shape().heirs.get())
        {
            empty.expected_slots.update(|expected| expected.max(shape.slot_count().min(31) as u8 + 1));
        }
        let next = Some(shape.with(key, attributes));
        Some(Store { shape: object.cacheable_id(), slot: shape.slot_count() as u32, next, epoch: self.caches.epoch })
    }

    fn prototypes_allow_adding(&mut self, object: Object, key: PropertyKey) -> bool {
        if object.shape().is_dictionary() {
            return false;
        }
        for prototype in object.prototypes() {
            prototype.set_flags(Flags::WATCHED, true);
            if prototype.exotic_for(key).is_some() {
                return false;
            }
            if let Some((_, attributes)) = prototype.shape().find(key) {
                return attributes.contains(Attributes::WRITABLE);
            }
        }
        true
    }

    /// Call it before an object's properties, their attributes or its prototype change.
    #[inline]
    pub(super) fn note_layout_change(&mut self, object: Object) {
        if object.has(Flags::WATCHED) {
            object.set_flags(Flags::WATCHED, false);
            self.caches.epoch += 1;
        }
    }
}
