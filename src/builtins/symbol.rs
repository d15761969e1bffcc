//! The `Symbol` constructor and its prototype.

use crate::runtime::Builtin;

pub static SYMBOL: Builtin = Builtin::object("Symbol", &[]);
