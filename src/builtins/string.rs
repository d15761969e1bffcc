//! The `String` constructor and its prototype.

use crate::runtime::Builtin;

pub static STRING: Builtin = Builtin::object("String", &[]);
