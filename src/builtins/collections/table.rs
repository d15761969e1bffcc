//! The insertion-ordered hash table inside every Map and Set, weak or not.
//!
//! Entries lie in a list, and a hash table holds their places. Deleting leaves a gap, and the gaps are closed once they
//! outnumber the entries. A loop may be half way through when that happens, so each entry has a serial number by which
//! the loop finds its place again.

use std::cell::RefCell;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry as Place;
use rustc_hash::FxBuildHasher;

use crate::heap::{Heap, Trace, Tracer, Value};

/// In a Set the value is the key again. In a gap the key is the hole.
#[derive(Clone, Copy)]
struct Entry {
    key: Value,
    value: Value,
    serial: u64,
}

/// What an entry takes, with its place in the hash table.
const ENTRY_BYTES: usize = size_of::<Entry>() + size_of::<u64>();

#[derive(Default, Clone)]
struct Contents {
    entries: Vec<Entry>,
    places: HashTable<u32>,
    /// Only gaps lie before this, so a Map that is used as a queue finds its oldest entry at once.
    first: usize,
    last_serial: u64,
}

/// What it returns is not pinned.
#[derive(Default)]
pub struct Table(RefCell<Contents>);

impl Trace for Table {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.add_bytes(self.owned_bytes());
        self.0.borrow().entries.iter().for_each(|entry| (entry.key, entry.value).trace(tracer));
    }
}

/// A loop's place, which survives any change to the table. The default is the start.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    /// The serial number of the entry that was visited last.
    serial: u64,
    /// Where that entry was.
    index: usize,
}

/// Gives equal numbers equal bits, and turns -0 into 0.
#[inline(always)]
fn canonical(key: Value) -> Value {
    match key.as_number() {
        Some(number) if key.as_int().is_none() => Value::from(number + 0.0),
        _ => key,
    }
}

#[inline(always)]
fn hash(key: Value) -> u64 {
    let word = match (key.as_string(), key.as_bigint()) {
        (Some(string), _) => string.content_hash().into(),
        (_, Some(bigint)) => FxBuildHasher.hash_one(bigint.all_digits()),
        _ => key.bits(),
    };
    // Folding brings the high bits, which are all that differs between doubles, down to where the table looks.
    let product = u128::from(word) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn is_same(own: Value, key: Value) -> bool {
    own.is(key) || (key.is_string() || key.is_bigint()) && own.strictly_equals(key)
}

impl Table {
    #[inline]
    pub fn len(&self) -> usize {
        self.0.borrow().places.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(super) fn owned_bytes(&self) -> usize {
        self.0.borrow().entries.capacity() * ENTRY_BYTES
    }

    #[inline]
    pub fn get(&self, key: Value) -> Option<Value> {
        let (Contents { entries, places, .. }, key) = (&*self.0.borrow(), canonical(key));
        let place = places.find(hash(key), |&place| is_same(entries[place as usize].key, key))?;
        Some(entries[*place as usize].value)
    }

    #[inline]
    pub fn has(&self, key: Value) -> bool {
        self.get(key).is_some()
    }

    /// For a Map.
    #[inline]
    pub fn insert(&self, heap: &Heap, key: Value, value: Value) {
        let (Contents { entries, places, last_serial, .. }, key) = (&mut *self.0.borrow_mut(), canonical(key));
        let key_at = |place: &u32| entries[*place as usize].key;
        match places.entry(hash(key), |place| is_same(key_at(place), key), |place| hash(key_at(place))) {
            Place::Occupied(place) => entries[*place.get() as usize].value = value,
            Place::Vacant(place) => {
                place.insert(entries.len() as u32);
                if entries.len() == entries.capacity() {
                    heap.note_growth(entries.len().max(4) * ENTRY_BYTES);
                }
                *last_serial += 1;
                entries.push(Entry { key, value, serial: *last_serial });
            }
        }
    }

    /// For a Set.
    #[inline]
    pub fn add(&self, heap: &Heap, key: Value) {
        self.insert(heap, key, canonical(key));
    }

    /// Says whether the key was there.
    #[inline]
    pub fn remove(&self, key: Value) -> bool {
        let (contents, key) = (&mut *self.0.borrow_mut(), canonical(key));
        let Contents { entries, places, first, .. } = contents;
        let Ok(place) = places.find_entry(hash(key), |&place| is_same(entries[place as usize].key, key)) else {
            return false;
        };
        let entry = &mut entries[place.remove().0 as usize];
        (entry.key, entry.value) = (Value::HOLE, Value::UNDEFINED);
        *first += entries[*first..].iter().take_while(|entry| entry.key.is_hole()).count();
        if entries.len() > 2 * places.len() + 16 {
            contents.close_gaps();
        }
        true
    }

    pub fn clear(&self) {
        let contents = &mut *self.0.borrow_mut();
        *contents = Contents { last_serial: contents.last_serial, ..Contents::default() };
    }

    /// Fills a table that no loop has started on.
    pub fn copy_from(&self, heap: &Heap, source: &Table) {
        self.0.replace(source.0.borrow().clone());
        heap.note_growth(self.owned_bytes());
    }

    /// The key and value after `cursor`, which moves on to them.
    #[inline]
    pub fn next(&self, cursor: &mut Cursor) -> Option<(Value, Value)> {
        let Contents { entries, first, .. } = &*self.0.borrow();
        let start = match entries.get(cursor.index) {
            Some(last) if last.serial == cursor.serial => cursor.index + 1,
            _ if cursor.serial == 0 => *first,
            _ => entries.partition_point(|entry| entry.serial <= cursor.serial),
        };
        let index = (start.max(*first)..entries.len()).find(|&index| !entries[index].key.is_hole())?;
        *cursor = Cursor { serial: entries[index].serial, index };
        Some((entries[index].key, entries[index].value))
    }

    /// Keys and values, oldest first. The table may change meanwhile.
    pub fn entries(&self) -> impl Iterator<Item = (Value, Value)> {
        self.entries_after(Cursor::default())
    }

    pub fn entries_after(&self, mut cursor: Cursor) -> impl Iterator<Item = (Value, Value)> {
        std::iter::from_fn(move || self.next(&mut cursor))
    }
}

impl Contents {
    #[inline(never)]
    fn close_gaps(&mut self) {
        let Contents { entries, places, .. } = self;
        entries.retain(|entry| !entry.key.is_hole());
        entries.shrink_to(4 * entries.len() + 32);
        *places = HashTable::with_capacity(entries.len() + 1);
        for (place, entry) in entries.iter().enumerate() {
            places.insert_unique(hash(entry.key), place as u32, |&place| hash(entries[place as usize].key));
        }
        self.first = 0;
    }
}
