//! The methods that take a pattern. An object, such as a RegExp, does the work itself; anything else is plain text.

use super::replacement::{Capture, Rewriter};
use super::require_this;
use super::search::find_charged;
use crate::builtins::regexp::symbols::{MATCH, MATCH_ALL, REPLACE, SEARCH, SPLIT, SymbolMethod, to_split_limit};
use crate::builtins::regexp::{self, is_regexp};
use crate::heap::Value;
use crate::runtime::{Call, Completion, Vm};

/// Hands the call over to the pattern, if it has the method for it.
#[inline]
fn delegate(vm: &mut Vm, call: Call, method: &'static SymbolMethod) -> Completion<Option<Value>> {
    let arguments = [require_this(vm, call)?, call.arg(1)];
    call.arg(0).as_object().map_or(Ok(None), |pattern| method.invoke(vm, pattern, arguments))
}

/// For the methods that read plain text as the source of a regular expression.
fn through_regexp(vm: &mut Vm, call: Call, method: &'static SymbolMethod, flags: &'static str) -> Completion<Value> {
    if let Some(result) = delegate(vm, call, method)? {
        return Ok(result);
    }
    let (subject, flags) = (vm.to_string(call.this())?, vm.static_value(flags));
    let regexp = regexp::create(vm, call.arg(0), flags)?;
    vm.invoke(regexp, method.native.name, &[subject.into()])
}

pub(super) fn match_(vm: &mut Vm, call: Call) -> Completion<Value> {
    through_regexp(vm, call, &MATCH, "")
}

pub(super) fn search(vm: &mut Vm, call: Call) -> Completion<Value> {
    through_regexp(vm, call, &SEARCH, "")
}

pub(super) fn match_all(vm: &mut Vm, call: Call) -> Completion<Value> {
    require_global(vm, call)?;
    through_regexp(vm, call, &MATCH_ALL, "g")
}

fn require_global(vm: &mut Vm, call: Call) -> Completion<()> {
    require_this(vm, call)?;
    if !is_regexp(vm, call.arg(0))? {
        return Ok(());
    }
    let (flags, name) = (vm.get_value(call.arg(0), "flags")?, call.name());
    if flags.is_nullish() {
        return Err(vm.type_error(format_args!(
            "The .flags property of the argument to String.prototype.{name} cannot be null or undefined"
        )));
    }
    if !vm.to_string(flags)?.units().chars().any(|flag| flag == 'g') {
        return Err(vm.type_error(format_args!("String.prototype.{name} called with a non-global RegExp argument")));
    }
    Ok(())
}

pub(super) fn replace(vm: &mut Vm, call: Call) -> Completion<Value> {
    replace_up_to(vm, call, 1)
}

pub(super) fn replace_all(vm: &mut Vm, call: Call) -> Completion<Value> {
    require_global(vm, call)?;
    replace_up_to(vm, call, usize::MAX)
}

fn replace_up_to(vm: &mut Vm, call: Call, limit: usize) -> Completion<Value> {
    if let Some(result) = delegate(vm, call, &REPLACE)? {
        return Ok(result);
    }
    let (subject, needle) = (vm.to_string(call.this())?, vm.to_string(call.arg(0))?);
    let mut rewriter = Rewriter::new(vm, subject, call.arg(1))?;
    let mut from = 0;
    for _ in 0..limit {
        let Some(position) = find_charged(vm, subject, needle, from)? else { break };
        rewriter.replace(vm, position, &[Some(Capture::whole(needle))], Value::UNDEFINED)?;
        from = position + needle.len().max(1);
    }
    rewriter.finish(vm)
}

pub(super) fn split(vm: &mut Vm, call: Call) -> Completion<Value> {
    if let Some(result) = delegate(vm, call, &SPLIT)? {
        return Ok(result);
    }
    let subject = vm.to_string(call.this())?;
    let limit = to_split_limit(vm, call.arg(1))?;
    let separator = vm.to_string(call.arg(0))?;
    if call.arg(0).is_undefined() {
        return Ok(vm.new_array(&[subject.into()][..limit.min(1)]).into());
    }
    if separator.is_empty() {
        let count = limit.min(subject.len());
        vm.reserve(count.saturating_mul(size_of::<Value>()))?;
        vm.charge(count)?;
        let characters = subject.units().iter().take(count).map(|unit| vm.heap.character(unit).into());
        return Ok(vm.unpinned_array(&characters.collect::<Vec<_>>()).into());
    }
    let (pieces, mut start) = (vm.new_array_with_capacity(4), 0);
    for _ in 0..limit {
        vm.charge(1)?;
        let found = find_charged(vm, subject, separator, start)?;
        pieces.push(vm.heap.substring(subject, start..found.unwrap_or(subject.len())));
        let Some(position) = found else { break };
        start = position + separator.len();
    }
    Ok(pieces.into())
}
