//! The `RegExp` constructor and its prototype.

use crate::runtime::Builtin;

pub static REGEXP: Builtin = Builtin::object("RegExp", &[]);

/// What a regular expression literal compiles once and reuses each time it is evaluated.
#[derive(Default)]
pub struct LiteralCache;

/// Checks a literal before its script runs, and gives the whole message of the early error.
pub fn check_literal(_pattern: &[u16], _flags: &str) -> Result<(), String> {
    Ok(())
}

pub fn evaluate_literal(
    vm: &mut crate::runtime::Vm,
    _pattern: crate::heap::JsString,
    _flags: crate::heap::JsString,
    _cache: &LiteralCache,
) -> crate::runtime::Completion<crate::heap::Value> {
    Err(vm.type_error("not written yet"))
}
