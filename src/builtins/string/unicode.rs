//! The methods that know Unicode: letter case, normal forms and lone surrogates.

use icu_normalizer::{ComposingNormalizerBorrowed as Composing, DecomposingNormalizerBorrowed as Decomposing};
use icu_properties::CodePointSetData;
use icu_properties::props::{CaseIgnorable, Cased};

use super::this_string;
use crate::builtins::intl::resolve_locale;
use crate::heap::{JsString, StringBuilder, Units, Value};
use crate::runtime::{Call, Completion, Meter, NativeFunction, Vm};

/// ASCII strings up to this long change case without a trip to the allocator.
const SHORT: usize = 64;

pub(super) fn to_lower_case(vm: &mut Vm, call: Call) -> Completion<Value> {
    change_case(vm, call, <[u8]>::make_ascii_lowercase, |vm, text| map_text(vm, text, lower_case))
}

pub(super) fn to_upper_case(vm: &mut Vm, call: Call) -> Completion<Value> {
    change_case(vm, call, <[u8]>::make_ascii_uppercase, |vm, text| map_text(vm, text, upper_case))
}

fn upper_case(text: Units<'_>) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_uppercase)
}

/// `str::to_lowercase` does the same, but cannot be interrupted.
fn lower_case(text: Units<'_>) -> impl Iterator<Item = char> {
    let mut end = 0;
    text.chars().flat_map(move |character| {
        end += character.len_utf16();
        let is_final_sigma =
            character == 'Σ' && meets_letter(text, (0..end - 1).rev()) && !meets_letter(text, end..text.len());
        if is_final_sigma { 'ς' } else { character }.to_lowercase()
    })
}

/// Whether the first character at these indices, accents and apostrophes aside, is a letter that has case.
fn meets_letter(text: Units, indices: impl Iterator<Item = usize>) -> bool {
    let mut characters = indices.filter_map(|index| char::from_u32(text.code_point_at(index)?));
    let first = characters.find(|&character| !CodePointSetData::new::<CaseIgnorable>().contains(character));
    first.is_some_and(|character| CodePointSetData::new::<Cased>().contains(character))
}

/// English has no rules of its own for case, so all there is to do is to refuse other locales.
pub(super) fn in_locale(vm: &mut Vm, call: Call, change: NativeFunction) -> Completion<Value> {
    let changed = change(vm, call)?;
    vm.pin(changed);
    resolve_locale(vm, call.arg(0)).map(|_| changed)
}

#[inline(always)]
fn change_case(
    vm: &mut Vm,
    call: Call,
    ascii: impl Fn(&mut [u8]),
    full: fn(&mut Vm, Units) -> Completion<Value>,
) -> Completion<Value> {
    let string = this_string(vm, call)?;
    let bytes = match string.units() {
        Units::Latin1(bytes) if bytes.is_ascii() => bytes,
        units => return full(vm, units),
    };
    vm.charge(bytes.len() / 16)?;
    let (mut short, mut long);
    let changed = if bytes.len() <= SHORT {
        short = [0; SHORT];
        short[..bytes.len()].copy_from_slice(bytes);
        ascii(&mut short);
        &short[..bytes.len()]
    } else {
        vm.reserve(2 * bytes.len())?;
        long = bytes.to_vec();
        ascii(&mut long);
        &long[..]
    };
    Ok(if changed == bytes { string } else { vm.heap.new_string(Units::Latin1(changed)) }.into())
}

/// Transforms the stretches between lone surrogates, which are no `char`s and stay as they are.
/// The result comes a character at a time, so that the limits can be checked in between.
fn map_text<'a, I: Iterator<Item = char>>(
    vm: &mut Vm,
    mut rest: Units<'a>,
    transform: impl Fn(Units<'a>) -> I,
) -> Completion<Value> {
    let (mut output, mut meter) = (StringBuilder::with_capacity(rest.len()), Meter::default());
    loop {
        let end = first_lone_surrogate(rest).unwrap_or(rest.len());
        transform(rest.slice(0..end)).try_for_each(|character| {
            match u16::try_from(character) {
                Ok(unit) => output.push_unit(unit),
                Err(_) => output.push_code_point(character.into()),
            }
            meter.check_builder(vm, &output)
        })?;
        let Some(lone) = rest.get(end) else { return vm.finish_string(&output).map(Value::from) };
        output.push_unit(lone);
        meter.check_builder(vm, &output)?;
        rest = rest.slice(end + 1..rest.len());
    }
}

fn first_lone_surrogate(text: Units) -> Option<usize> {
    let Units::Utf16(units) = text else { return None };
    let well_formed = char::decode_utf16(units.iter().copied()).map_while(Result::ok).map(char::len_utf16).sum();
    (well_formed < units.len()).then_some(well_formed)
}

pub(super) fn normalize(vm: &mut Vm, call: Call) -> Completion<Value> {
    let string = this_string(vm, call)?;
    let form = if call.arg(0).is_undefined() { "NFC".to_owned() } else { vm.to_text(call.arg(0))? };
    let normalize: fn(&mut Vm, Units) -> Completion<Value> = match form.as_str() {
        "NFC" => |vm, text| map_text(vm, text, |part| Composing::new_nfc().normalize_iter(part.chars())),
        "NFKC" => |vm, text| map_text(vm, text, |part| Composing::new_nfkc().normalize_iter(part.chars())),
        "NFD" => |vm, text| map_text(vm, text, |part| Decomposing::new_nfd().normalize_iter(part.chars())),
        "NFKD" => |vm, text| map_text(vm, text, |part| Decomposing::new_nfkd().normalize_iter(part.chars())),
        _ => return Err(vm.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD.")),
    };
    vm.charge(string.len() / 64)?;
    if string.units().as_ascii().is_some() { Ok(string.into()) } else { normalize(vm, string.units()) }
}

fn has_lone_surrogate(vm: &mut Vm, string: JsString) -> Completion<bool> {
    vm.charge(if string.is_wide() { string.len() / 16 } else { 0 })?;
    Ok(first_lone_surrogate(string.units()).is_some())
}

pub(super) fn is_well_formed(vm: &mut Vm, call: Call) -> Completion<Value> {
    let string = this_string(vm, call)?;
    Ok((!has_lone_surrogate(vm, string)?).into())
}

pub(super) fn to_well_formed(vm: &mut Vm, call: Call) -> Completion<Value> {
    let string = this_string(vm, call)?;
    if !has_lone_surrogate(vm, string)? {
        return Ok(string.into());
    }
    vm.to_text(string.into()).and_then(|text| vm.new_long_string(&text)).map(Value::from)
}
