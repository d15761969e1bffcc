//! The `BigInt` constructor and its prototype.

use crate::runtime::Builtin;

pub static BIGINT: Builtin = Builtin::object("BigInt", &[]);
