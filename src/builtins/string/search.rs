//! Finding one string in another.

use memchr::memmem;

use super::{this_string, to_position};
use crate::builtins::regexp::is_regexp;
use crate::heap::{JsString, Units, Value};
use crate::runtime::{Call, Completion, Vm};

/// Setting up a linear search costs about as much as this many false starts, and most searches end sooner.
const FALSE_STARTS: usize = 8;
/// In UTF-16, skipping to each first unit beats the linear search unless a false start can cost more than this.
const SHORT_NEEDLE: usize = 16;

/// The first occurrence of `needle` at or after `from`.
#[inline]
pub fn find(haystack: Units, needle: Units, mut from: usize) -> Option<usize> {
    let Some(first) = needle.get(0) else { return (from <= haystack.len()).then_some(from) };
    let last_start = haystack.len().checked_sub(needle.len())?;
    let keeps_skipping = matches!(haystack, Units::Utf16(_)) && needle.len() <= SHORT_NEEDLE;
    for _ in 0..if keeps_skipping { usize::MAX } else { FALSE_STARTS } {
        if from > last_start {
            return None;
        }
        from += find_unit(haystack.slice(from..last_start + 1), first)?;
        if needle.len() == 1 || haystack.slice(from..from + needle.len()) == needle {
            return Some(from);
        }
        from += 1;
    }
    Some(from + find_in_linear_time(haystack.slice(from..haystack.len()), needle)?)
}

#[inline]
pub(crate) fn find_unit(haystack: Units, unit: u16) -> Option<usize> {
    match haystack {
        Units::Latin1(units) => memchr::memchr(u8::try_from(unit).ok()?, units),
        Units::Utf16(units) => {
            // `contains` compares a whole block at once, which `position` cannot.
            let start = 32 * units.chunks(32).position(|block| block.contains(&unit))?;
            Some(start + units[start..].iter().position(|&other| other == unit)?)
        }
    }
}

#[inline(never)]
fn find_in_linear_time(haystack: Units, needle: Units) -> Option<usize> {
    match (haystack, needle) {
        (Units::Latin1(haystack), Units::Latin1(needle)) => memmem::find(haystack, needle),
        _ => Some(units_until_found(haystack.iter(), needle.iter().collect())? - needle.len()),
    }
}

fn find_last(haystack: Units, needle: Units) -> Option<usize> {
    match (haystack, needle) {
        _ if needle.is_empty() => Some(haystack.len()),
        (Units::Latin1(haystack), Units::Latin1(&[byte])) => memchr::memrchr(byte, haystack),
        (Units::Latin1(haystack), Units::Latin1(needle)) => memmem::rfind(haystack, needle),
        _ => Some(haystack.len() - units_until_found(haystack.iter().rev(), needle.iter().rev().collect())?),
    }
}

/// How many units must be read to see the whole needle, which is not empty. This is Knuth, Morris and Pratt's search:
/// `memmem` on UTF-16 would also find matches that straddle units, and skipping those takes quadratic time.
fn units_until_found(mut haystack: impl Iterator<Item = u16>, needle: Vec<u16>) -> Option<usize> {
    // For each prefix of the needle, how much of it is still matched after a mismatch.
    let mut fallbacks = vec![0; needle.len() + 1];
    let extend = |fallbacks: &[u32], mut matched: usize, unit| {
        while matched > 0 && needle[matched] != unit {
            matched = fallbacks[matched] as usize;
        }
        matched + usize::from(needle[matched] == unit)
    };
    for length in 1..needle.len() {
        fallbacks[length + 1] = extend(&fallbacks, fallbacks[length] as usize, needle[length]) as u32;
    }
    let mut matched = 0;
    let last = haystack.position(|unit| {
        matched = extend(&fallbacks, matched, unit);
        matched == needle.len()
    })?;
    Some(last + 1)
}

/// Where the code point at `index` ends.
#[inline]
pub(crate) fn after_code_point(units: Units, index: usize) -> usize {
    index + if units.code_point_at(index).is_some_and(|code_point| code_point > 0xFFFF) { 2 } else { 1 }
}

/// Asks for what `units_until_found` would keep about a long needle.
#[inline]
fn reserve_for(vm: &mut Vm, needle: JsString) -> Completion<()> {
    if needle.len() <= SHORT_NEEDLE { Ok(()) } else { vm.reserve(needle.len() * (size_of::<u16>() + size_of::<u32>())) }
}

/// `find`, with its work counted.
#[inline]
pub(super) fn find_charged(
    vm: &mut Vm,
    haystack: JsString,
    needle: JsString,
    from: usize,
) -> Completion<Option<usize>> {
    reserve_for(vm, needle)?;
    let found = find(haystack.units(), needle.units(), from);
    vm.charge((found.unwrap_or(haystack.len()).saturating_sub(from) + needle.len()) / 64)?;
    Ok(found)
}

pub(super) fn index_of(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (haystack, needle) = (this_string(vm, call)?, vm.to_string(call.arg(0))?);
    let from = to_position(vm, call.arg(1), haystack.len(), 0)?;
    Ok(find_charged(vm, haystack, needle, from)?.map_or(Value::int(-1), Value::from))
}

pub(super) fn last_index_of(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (haystack, needle) = (this_string(vm, call)?, vm.to_string(call.arg(0))?);
    let from = vm.to_number(call.arg(1))?;
    let end = haystack.len().min(if from.is_nan() { usize::MAX } else { needle.len().saturating_add(from as usize) });
    reserve_for(vm, needle)?;
    let found = find_last(haystack.units().slice(0..end), needle.units());
    vm.charge((end - found.unwrap_or(0)) / 64)?;
    Ok(found.map_or(Value::int(-1), Value::from))
}

pub(super) fn includes(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (haystack, needle) = haystack_and_needle(vm, call)?;
    let from = to_position(vm, call.arg(1), haystack.len(), 0)?;
    Ok(find_charged(vm, haystack, needle, from)?.is_some().into())
}

pub(super) fn starts_with(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (haystack, needle) = haystack_and_needle(vm, call)?;
    let start = to_position(vm, call.arg(1), haystack.len(), 0)?;
    let end = start + needle.len();
    Ok((end <= haystack.len() && haystack.units().slice(start..end) == needle.units()).into())
}

pub(super) fn ends_with(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (haystack, needle) = haystack_and_needle(vm, call)?;
    let end = to_position(vm, call.arg(1), haystack.len(), haystack.len())?;
    Ok(end.checked_sub(needle.len()).is_some_and(|start| haystack.units().slice(start..end) == needle.units()).into())
}

/// For the methods that refuse a regular expression, which would otherwise be searched for as text.
#[inline(always)]
fn haystack_and_needle(vm: &mut Vm, call: Call) -> Completion<(JsString, JsString)> {
    let haystack = this_string(vm, call)?;
    if is_regexp(vm, call.arg(0))? {
        let name = call.name();
        return Err(
            vm.type_error(format_args!("First argument to String.prototype.{name} must not be a regular expression"))
        );
    }
    let needle = vm.to_string(call.arg(0))?;
    vm.charge(needle.len() / 64)?;
    Ok((haystack, needle))
}
