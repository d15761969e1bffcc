//! The `Object` constructor and its prototype.

use crate::runtime::Builtin;

pub static OBJECT: Builtin = Builtin::object("Object", &[]);
