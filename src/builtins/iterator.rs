//! The `Iterator` constructor and its prototype.

use crate::runtime::Builtin;

pub static ITERATOR: Builtin = Builtin::object("Iterator", &[]);
