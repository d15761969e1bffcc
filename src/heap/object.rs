//! What an object can be: its class, its flags, its properties' attributes and the Rust data that it may carry.

use std::any::Any;

use bitflags::bitflags;

use super::{Integrity, Trace, Tracer};
use crate::runtime::Exotic;
use crate::trace_fields;

/// Says what follows the object's header in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Class {
    Ordinary,
    /// Its first slot is `length`.
    Array,
    /// An `arguments` object that is not tied to its function's parameters.
    Arguments,
    /// A function written in JavaScript, with the variables that it captured.
    Closure,
    /// A closure that only `new` may call.
    ClassConstructor,
    /// A function written in Rust.
    Native,
    /// It carries an [`ObjectData`].
    Data,
}

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Flags: u16 {
        const NOT_EXTENSIBLE = 1;
        /// The dense elements are not configurable.
        const SEALED_ELEMENTS = 1 << 1;
        /// The dense elements are not writable.
        const FROZEN_ELEMENTS = 1 << 2;
        /// Some index keys are in the shape: those far apart, or with attributes of their own.
        const SPARSE = 1 << 3;
        const FIXED_LENGTH = 1 << 4;
        const PROTOTYPE = 1 << 5;
        /// A cache relies on this prototype keeping its layout.
        const WATCHED = 1 << 6;
        /// A function whose `length`, `name` and `prototype` nobody has looked at yet, so they do not exist.
        const UNFINISHED = 1 << 7;
        const EXOTIC = 1 << 8;
        /// An exotic object that may answer for any key, so that no cache applies to it.
        const OPAQUE = 1 << 9;
        const CALLABLE = 1 << 10;
        const CONSTRUCTOR = 1 << 11;
        /// The slots outgrew the object's own cell.
        const SLOTS_MOVED = 1 << 12;
    }
}

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub struct Attributes: u8 {
        const WRITABLE = 1;
        const ENUMERABLE = 1 << 1;
        const CONFIGURABLE = 1 << 2;
        /// The slot holds an [`Accessor`](super::Accessor).
        const ACCESSOR = 1 << 3;
        /// The value is made on first use. Until then the slot holds the number of its maker.
        const LAZY = 1 << 4;
        /// An array's `length`, which deletes elements when it is written.
        const ARRAY_LENGTH = 1 << 5;
        /// A built-in method that fast paths assume. Writing it expires every cache.
        const PROTECTED = 1 << 6;

        /// What assignment creates.
        const DEFAULT = Self::WRITABLE.bits() | Self::ENUMERABLE.bits() | Self::CONFIGURABLE.bits();
        /// What methods have.
        const HIDDEN = Self::WRITABLE.bits() | Self::CONFIGURABLE.bits();
    }
}

trace_fields!(Attributes);

impl Attributes {
    pub(crate) fn restricted(self, integrity: Integrity) -> Attributes {
        match integrity {
            Integrity::NotExtensible => self,
            Integrity::Sealed => self - Attributes::CONFIGURABLE,
            Integrity::Frozen => self - Attributes::HIDDEN,
        }
    }
}

/// The internal slots of a built-in object, such as a Map's entries. They are stored in the object's own cell.
pub trait ObjectData: Trace + Any {
    /// The name in "Method Map.prototype.get called on incompatible receiver", and `#<Map>`.
    fn class_name(&self) -> &'static str;

    /// Overrides the object's internal methods.
    fn exotic(&self) -> Option<&dyn Exotic> {
        None
    }

    /// Whether the collector should call the two methods below.
    fn holds_weakly(&self) -> bool {
        false
    }

    /// Traces what is alive only because something else is. Called once in each collection.
    fn trace_conditionally(&self, _tracer: &mut Tracer) {}

    /// Drops whatever [`Tracer::is_alive`] denies, before it is freed.
    fn forget_dead(&self, _tracer: &Tracer) {}
}
