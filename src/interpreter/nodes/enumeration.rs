//! The nodes of `for...in`, which lists an object's keys once and then skips those that have gone.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use super::*;
use crate::builtins::proxy::Proxy;
use crate::heap::{Flags, Object, PropertyKey, ShapeId, Variable};

/// A chain of prototypes can be endless only through proxies.
const MOST_PROXIES: usize = 100_000;

/// Starts a `for...in`. Its three slots get the object, an array of its keys, and an index.
pub struct OpenKeys {
    pub subject: Input,
    pub first_slot: u32,
    /// The keys that objects of one shape had, in one epoch.
    pub cached_keys: Variable,
    pub cached_for: Cell<(ShapeId, u64)>,
    pub position: u32,
}

impl Evaluate for OpenKeys {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let subject = self.subject.evaluate(vm, frame)?;
        let object = if subject.is_nullish() { vm.new_object_with_prototype(None) } else { vm.to_object(subject)? };
        frame.set(self.first_slot, object.into());
        let follows_shape = object.elements().is_empty()
            && !object.has(Flags::EXOTIC)
            && !object.shape().is_dictionary()
            && !vm.realm.prototypes_have_elements;
        if !follows_shape || self.cached_for.get() != (object.shape_id(), vm.caches.epoch) {
            vm.stack.set_position(self.position);
            self.cached_keys.set(vm.scoped(|vm| enumerate(vm, object))?);
            let shape = if follows_shape && object.shape_id() != ShapeId::UNCACHEABLE {
                object.shape_id()
            } else {
                ShapeId::NONE
            };
            self.cached_for.set((shape, vm.caches.epoch));
        }
        frame.set(self.first_slot + 1, self.cached_keys.get());
        frame.set(self.first_slot + 2, Value::int(0));
        Ok(Value::UNDEFINED)
    }
}

/// An array of the keys of an object and its prototypes.
fn enumerate(vm: &mut Vm, object: Object) -> Completion<Value> {
    // A nearer key hides a farther one, even if it is not enumerable. But most prototypes add no key, so an object's
    // keys join `hidden` only when one does.
    let (mut keys, mut hidden, mut nearer) = (Vec::new(), FxHashSet::default(), Vec::new());
    let (mut holder, mut proxies) = (Some(object), 0);
    while let Some(current) = holder {
        // As in V8, a proxy is asked whether a key is enumerable only when the loop reaches that key.
        let is_proxy = is_proxy(vm, current, &mut proxies)?;
        let own = if is_proxy { vm.own_keys(current)? } else { vm.enumerable_own_keys(current)? };
        if !own.is_empty() {
            for earlier in nearer.drain(..) {
                hidden.extend(vm.own_keys(earlier)?);
            }
        }
        keys.extend(own.iter().filter(|&key| key.as_symbol().is_none() && !hidden.contains(key)));
        if is_proxy {
            hidden.extend(own)
        } else {
            nearer.push(current)
        }
        // A change to a watched prototype ends the epoch, and with it the cache of these keys.
        holder = vm.get_prototype_of(current)?.inspect(|prototype| prototype.set_flags(Flags::WATCHED, true));
    }
    Ok(vm.new_array_from(keys.into_iter().map(PropertyKey::to_compact_value)).into())
}

/// Also counts the proxies of one walk along a chain, and throws if there seems to be no end to them.
fn is_proxy(vm: &mut Vm, object: Object, count: &mut usize) -> Completion<bool> {
    let is_proxy = object.downcast::<Proxy>().is_some();
    *count += usize::from(is_proxy);
    if *count > MOST_PROXIES { Err(vm.stack_overflow()) } else { Ok(is_proxy) }
}

/// Whether the object still has the key, and no proxy on the way says that it is not enumerable.
fn is_still_listed(vm: &mut Vm, object: Object, key: PropertyKey) -> Completion<bool> {
    // A proxy among the prototypes counts as one that has elements.
    if !object.has(Flags::OPAQUE) && !vm.realm.prototypes_have_elements {
        return vm.has_property(object, key);
    }
    let (mut holder, mut proxies) = (Some(object), 0);
    while let Some(current) = holder {
        let is_proxy = is_proxy(vm, current, &mut proxies)?;
        if let Some(property) = vm.own_property(current, key)? {
            return Ok(!is_proxy || property.is_enumerable());
        }
        holder = vm.get_prototype_of(current)?;
    }
    Ok(false)
}

/// Puts the next key that has not been deleted in a slot, and says whether there was one.
pub struct StepKeys {
    pub first_slot: u32,
    pub key_slot: u32,
    pub position: u32,
}

condition!(impl[] StepKeys, |self, vm, frame| {
    let (object, keys) = (frame.get(self.first_slot).known_object(), frame.get(self.first_slot + 1).known_object());
    let first = frame.get(self.first_slot + 2).as_int().unwrap_or_default() as usize;
    vm.stack.set_position(self.position);
    for (index, key) in keys.elements().iter().enumerate().skip(first) {
        let key = vm.to_property_key(key.get())?;
        if is_still_listed(vm, object, key)? {
            frame.set(self.first_slot + 2, (index + 1).into());
            frame.set(self.key_slot, vm.key_to_value(key));
            return Ok(true);
        }
    }
    Ok(false)
});
