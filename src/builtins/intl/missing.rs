//! The parts of `Intl` that we lack, each of which says so when it is used.
//!
//! The classes have their prototypes and methods, or a library's feature test would quietly take its fallback and
//! print something else than it does in Node.

use super::{SERVICE_STATICS, Settings};
use crate::heap::Value;
use crate::runtime::{Builtin, Call, Completion, Member, Vm, method};

const RESOLVED_OPTIONS: Member = method("resolvedOptions", 0, without_instance);

static FORMATTER: [Member; 3] =
    [RESOLVED_OPTIONS, method("format", 1, without_instance), method("formatToParts", 1, without_instance)];

pub static DURATION_FORMAT: Builtin = class("DurationFormat").prototype(&FORMATTER);
pub static LIST_FORMAT: Builtin = class("ListFormat").prototype(&FORMATTER);
pub static RELATIVE_TIME_FORMAT: Builtin = class("RelativeTimeFormat").prototype(&FORMATTER);
pub static DISPLAY_NAMES: Builtin =
    class("DisplayNames").prototype(&[RESOLVED_OPTIONS, method("of", 1, without_instance)]);
pub static PLURAL_RULES: Builtin = class("PluralRules").prototype(&[
    RESOLVED_OPTIONS,
    method("select", 1, without_instance),
    method("selectRange", 2, without_instance),
]);

const fn class(name: &'static str) -> Builtin {
    Builtin::class(name, 0, missing_member).statics(&SERVICE_STATICS)
}

pub(super) fn missing_member(vm: &mut Vm, call: Call) -> Completion<Value> {
    Err(vm.type_error(format_args!("Intl.{} is not supported by loopscope", call.name())))
}

pub(super) fn missing_method<T: Settings>(vm: &mut Vm, call: Call) -> Completion<Value> {
    Err(vm.type_error(format_args!("{}.prototype.{} is not supported by loopscope", T::NAME, call.name())))
}

fn without_instance(vm: &mut Vm, call: Call) -> Completion<Value> {
    Err(vm.type_error(format_args!("The Intl class with this {} is not supported by loopscope", call.name())))
}
