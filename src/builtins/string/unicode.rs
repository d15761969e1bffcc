//! The methods that know Unicode: letter case, normal forms and lone surrogates.

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

use super::this_string;
use crate::builtins::intl::resolve_locale;
use crate::heap::{JsString, StringBuilder, Units, Value};
use crate::runtime::{Call, Completion, NativeFunction, Vm};

/// ASCII strings up to this long change case without a trip to the allocator.
const SHORT: usize = 64;

pub(super) fn to_lower_case(vm: &mut Vm, call: Call) -> Completion<Value> {
    change_case(vm, call, <[u8]>::make_ascii_lowercase, str::to_lowercase)
}

pub(super) fn to_upper_case(vm: &mut Vm, call: Call) -> Completion<Value> {
    change_case(vm, call, <[u8]>::make_ascii_uppercase, str::to_uppercase)
}

/// English has no rules of its own for case, so all there is to do is to refuse other locales.
pub(super) fn in_locale(vm: &mut Vm, call: Call, change: NativeFunction) -> Completion<Value> {
    let changed = change(vm, call)?;
    vm.pin(changed);
    resolve_locale(vm, call.arg(0)).map(|_| changed)
}

#[inline(always)]
fn change_case(vm: &mut Vm, call: Call, ascii: impl Fn(&mut [u8]), full: fn(&str) -> String) -> Completion<Value> {
    let string = this_string(vm, call)?;
    let bytes = match string.units() {
        Units::Latin1(bytes) if bytes.is_ascii() => bytes,
        _ => return map_text(vm, string, &full),
    };
    vm.charge(bytes.len() / 16)?;
    let (mut short, mut long);
    let changed = if bytes.len() <= SHORT {
        short = [0; SHORT];
        short[..bytes.len()].copy_from_slice(bytes);
        ascii(&mut short);
        &short[..bytes.len()]
    } else {
        long = bytes.to_vec();
        ascii(&mut long);
        &long[..]
    };
    Ok(if changed == bytes { string } else { vm.heap.new_string(Units::Latin1(changed)) }.into())
}

/// Transforms the stretches between lone surrogates, which Rust's text cannot hold and which stay as they are.
fn map_text(vm: &mut Vm, string: JsString, transform: &dyn Fn(&str) -> String) -> Completion<Value> {
    vm.reserve(string.len().saturating_mul(4))?;
    let (mut output, mut stretch) = (StringBuilder::with_capacity(string.len()), String::with_capacity(string.len()));
    for decoded in char::decode_utf16(string.units().iter()) {
        match decoded {
            Ok(character) => stretch.push(character),
            Err(lone) => {
                output.push_str(&transform(&stretch));
                output.push_unit(lone.unpaired_surrogate());
                stretch.clear();
            }
        }
    }
    output.push_str(&transform(&stretch));
    vm.finish_string(&output).map(Value::from)
}

pub(super) fn normalize(vm: &mut Vm, call: Call) -> Completion<Value> {
    let string = this_string(vm, call)?;
    let form = if call.arg(0).is_undefined() { "NFC".to_owned() } else { vm.to_text(call.arg(0))? };
    let normalize: fn(&str) -> String = match form.as_str() {
        "NFC" => |text| ComposingNormalizerBorrowed::new_nfc().normalize(text).into_owned(),
        "NFKC" => |text| ComposingNormalizerBorrowed::new_nfkc().normalize(text).into_owned(),
        "NFD" => |text| DecomposingNormalizerBorrowed::new_nfd().normalize(text).into_owned(),
        "NFKD" => |text| DecomposingNormalizerBorrowed::new_nfkd().normalize(text).into_owned(),
        _ => return Err(vm.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD.")),
    };
    vm.charge(string.len() / 64)?;
    if string.units().as_ascii().is_some() { Ok(string.into()) } else { map_text(vm, string, &normalize) }
}

fn has_lone_surrogate(vm: &mut Vm, string: JsString) -> Completion<bool> {
    let Units::Utf16(units) = string.units() else { return Ok(false) };
    vm.charge(units.len() / 16)?;
    Ok(char::decode_utf16(units.iter().copied()).any(|decoded| decoded.is_err()))
}

pub(super) fn is_well_formed(vm: &mut Vm, call: Call) -> Completion<Value> {
    let string = this_string(vm, call)?;
    Ok((!has_lone_surrogate(vm, string)?).into())
}

pub(super) fn to_well_formed(vm: &mut Vm, call: Call) -> Completion<Value> {
    let string = this_string(vm, call)?;
    Ok(if has_lone_surrogate(vm, string)? { vm.new_string(&string.to_string()) } else { string }.into())
}
