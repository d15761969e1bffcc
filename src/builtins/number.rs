//! The `Number` constructor and its prototype.

use crate::runtime::Builtin;

pub static NUMBER: Builtin = Builtin::object("Number", &[]);
