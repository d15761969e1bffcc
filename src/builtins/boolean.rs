//! The `Boolean` constructor and its prototype.

use crate::runtime::Builtin;

pub static BOOLEAN: Builtin = Builtin::object("Boolean", &[]);
