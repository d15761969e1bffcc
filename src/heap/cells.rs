//! The small kinds of cell: variables, accessors, symbols and BigInts.

use std::cell::Cell;

use super::{Gc, JsString, Trace, Tracer, Value};
use crate::trace_fields;

/// A variable that closures share, and that therefore outlives its frame.
pub type Variable = Gc<Cell<Value>>;

/// What the slot of an accessor property holds. A missing function is `undefined`.
pub struct Accessor {
    pub get: Value,
    pub set: Value,
}

trace_fields!(Accessor: get, set);

pub type Symbol = Gc<SymbolCell>;

pub struct SymbolCell {
    pub description: Option<JsString>,
    pub kind: SymbolKind,
    /// For the name of a private method: the words, which name its class, in which an object that lacks it is refused.
    pub refusal: Option<JsString>,
}

trace_fields!(SymbolCell: description, refusal);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SymbolKind {
    Unique,
    /// Made by `Symbol.for`.
    Registered,
    /// A class's `#name`, or a hidden field of ours. It is never inherited, listed or shown to a proxy.
    Private,
}

pub type BigInt = Gc<num_bigint::BigInt>;

impl BigInt {
    /// The number, for a reader that goes through all its digits. On a huge one that is an effort.
    #[inline]
    pub fn all_digits(&self) -> &num_bigint::BigInt {
        self.heap().note_effort(self.bits() as usize / 512);
        self
    }
}

impl Trace for num_bigint::BigInt {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.add_bytes(self.bits() as usize / 8);
    }
}
