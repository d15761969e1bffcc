//! Property keys, and the interning that lets them compare by address.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Heap, JsString, Symbol, SymbolKind, Units, Value};
use crate::trace_fields;

/// An array index (below 2^32 - 1), an interned string that spells no such index, or a symbol.
#[derive(Clone, Copy)]
pub struct PropertyKey(Value);

trace_fields!(PropertyKey: 0);

impl PropertyKey {
    pub const MAX_INDEX: u32 = u32::MAX - 1;

    #[inline(always)]
    pub const fn index(index: u32) -> PropertyKey {
        debug_assert!(index <= PropertyKey::MAX_INDEX);
        PropertyKey(Value::int(index as i32))
    }

    /// Stands in for a deleted key, so that later keys keep their slots. No real key equals it.
    pub(super) fn tombstone(slot: usize) -> PropertyKey {
        PropertyKey(Value::double(slot as f64))
    }

    pub(super) fn is_tombstone(self) -> bool {
        self.0.is_number() && self.as_index().is_none()
    }

    /// The key that a value already is, with no conversion.
    #[inline(always)]
    pub fn from_ready(value: Value) -> Option<PropertyKey> {
        let ready = match value.as_string() {
            Some(string) => string.is_interned(),
            None => value.as_int().is_some_and(|index| index >= 0) || value.is_symbol(),
        };
        ready.then_some(PropertyKey(value))
    }

    #[inline(always)]
    pub fn as_index(self) -> Option<u32> {
        self.0.as_int().map(|index| index as u32)
    }

    /// The key as a string, unless it is an index or a symbol.
    #[inline(always)]
    pub fn as_name(self) -> Option<JsString> {
        self.0.as_string()
    }

    #[inline(always)]
    pub fn as_symbol(self) -> Option<Symbol> {
        self.0.as_symbol()
    }

    #[inline]
    pub fn is_private(self) -> bool {
        self.as_symbol().is_some_and(|symbol| symbol.kind == SymbolKind::Private)
    }

    pub fn is(self, name: &str) -> bool {
        self.as_name().is_some_and(|own| own.is(name))
    }

    /// A value that converts back to this key. An index stays a number.
    #[inline]
    pub fn to_compact_value(self) -> Value {
        self.as_index().map_or(self.0, Value::from)
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u64 {
        self.0.bits()
    }
}

impl Heap {
    /// The string becomes the interned one, unless an equal one already is.
    pub fn intern(&self, string: JsString) -> PropertyKey {
        if string.is_interned() {
            return PropertyKey(string.into());
        }
        self.intern_with(string.all_units(), || string.content_hash(), || string)
    }

    /// Allocates only if the name is new.
    pub fn intern_units(&self, units: Units) -> PropertyKey {
        self.intern_with(units, || units.content_hash(), || self.new_string(units))
    }

    pub fn intern_str(&self, name: &str) -> PropertyKey {
        if name.is_ascii() {
            self.intern_units(Units::Latin1(name.as_bytes()))
        } else {
            self.intern(self.new_str(name))
        }
    }

    #[inline]
    fn intern_with(&self, units: Units, hash: impl FnOnce() -> u32, make: impl FnOnce() -> JsString) -> PropertyKey {
        if let Some(index) = spelled_index(units) {
            return PropertyKey::index(index);
        }
        // The table reads the top bits of a hash too, and a string's has only 27.
        let spread = |hash: u32| u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let hash = hash();
        let mut names = self.names.borrow_mut();
        let is_same = |(own, name): &(u32, JsString)| *own == hash && name.units() == units;
        let entry = names.entry(spread(hash), is_same, |&(own, _)| spread(own));
        let (_, name) = *entry.or_insert_with(|| (hash, make().into_interned(hash))).get();
        PropertyKey(name.into())
    }
}

#[inline]
fn spelled_index(units: Units) -> Option<u32> {
    let digit = |unit: u16| unit.checked_sub(u16::from(b'0')).filter(|&digit| digit < 10);
    if digit(units.get(0)?)? == 0 && units.len() > 1 {
        return None;
    }
    let index = units.iter().try_fold(0u32, |sum, unit| sum.checked_mul(10)?.checked_add(digit(unit)?.into()))?;
    (index <= PropertyKey::MAX_INDEX).then_some(index)
}

impl From<Symbol> for PropertyKey {
    fn from(symbol: Symbol) -> PropertyKey {
        PropertyKey(symbol.into())
    }
}

impl PartialEq for PropertyKey {
    #[inline(always)]
    fn eq(&self, other: &PropertyKey) -> bool {
        self.0.is(other.0)
    }
}

impl Eq for PropertyKey {}

impl Hash for PropertyKey {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.bits());
    }
}

/// As error messages show a key.
impl fmt::Display for PropertyKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(name) = self.as_name() {
            return name.fmt(formatter);
        }
        let Some(symbol) = self.as_symbol() else { return self.as_index().unwrap_or_default().fmt(formatter) };
        let description = symbol.description.map(|text| text.to_string()).unwrap_or_default();
        if self.is_private() { description.fmt(formatter) } else { write!(formatter, "Symbol({description})") }
    }
}
