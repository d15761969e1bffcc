//! Percent-encoding: `encodeURI`, `decodeURI`, their `Component` twins, and the older `escape` and `unescape`.

use super::error::URI_ERROR;
use crate::heap::{JsString, StringBuilder, Units, Value};
use crate::runtime::{Call, Completion, Meter, Throw, Vm};

const PERCENT: u16 = b'%' as u16;

/// The characters that separate the parts of a URI.
fn is_delimiter(byte: u8) -> bool {
    matches!(byte, b';' | b'/' | b'?' | b':' | b'@' | b'&' | b'=' | b'+' | b'$' | b',' | b'#')
}

fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b'!' | b'~' | b'*' | b'\'' | b'(' | b')')
}

pub fn encode_uri(vm: &mut Vm, call: Call) -> Completion<Value> {
    encode(vm, call, |byte| is_unreserved(byte) || is_delimiter(byte))
}

pub fn encode_uri_component(vm: &mut Vm, call: Call) -> Completion<Value> {
    encode(vm, call, is_unreserved)
}

pub fn decode_uri(vm: &mut Vm, call: Call) -> Completion<Value> {
    decode(vm, call, is_delimiter)
}

pub fn decode_uri_component(vm: &mut Vm, call: Call) -> Completion<Value> {
    decode(vm, call, |_| false)
}

fn text_and_output(vm: &mut Vm, call: Call) -> Completion<(JsString, StringBuilder, Meter)> {
    let text = vm.to_string(call.arg(0))?;
    Ok((text, StringBuilder::with_capacity(text.len() + 16), Meter::default()))
}

fn encode(vm: &mut Vm, call: Call, is_kept: impl Fn(u8) -> bool) -> Completion<Value> {
    let (text, mut output, mut meter) = text_and_output(vm, call)?;
    for decoded in char::decode_utf16(text.units().iter()) {
        for byte in decoded.map_err(|_| malformed(vm))?.encode_utf8(&mut [0; 4]).bytes() {
            if is_kept(byte) { output.push_unit(byte.into()) } else { push_hex(&mut output, "%", &[byte]) }
        }
        meter.check_builder(vm, &output)?;
    }
    vm.finish_string(&output).map(Value::from)
}

fn decode(vm: &mut Vm, call: Call, stays_encoded: impl Fn(u8) -> bool) -> Completion<Value> {
    let (text, mut output, mut meter) = text_and_output(vm, call)?;
    let (units, mut index) = (text.units(), 0);
    while let Some(unit) = units.get(index) {
        meter.check_builder(vm, &output)?;
        if unit != PERCENT {
            output.push_unit(unit);
            index += 1;
            continue;
        }
        let character = encoded_character(units, index).ok_or_else(|| malformed(vm))?;
        let end = index + 3 * character.len_utf8();
        if character.is_ascii() && stays_encoded(character as u8) {
            output.push_units(units.slice(index..end));
        } else {
            output.push_code_point(character.into());
        }
        index = end;
    }
    vm.finish_string(&output).map(Value::from)
}

/// The character whose UTF-8 bytes are spelled `%XX%XX` from `start`.
fn encoded_character(units: Units, start: usize) -> Option<char> {
    let byte = |count: usize| {
        let at = start + 3 * count;
        read_hex(units, at + 1, 2).filter(|_| units.get(at) == Some(PERCENT)).map(|byte| byte as u8)
    };
    let mut bytes = [byte(0)?, 0, 0, 0];
    let bytes = bytes.get_mut(..bytes_in_sequence(byte(0)?))?;
    for (count, slot) in bytes.iter_mut().enumerate().skip(1) {
        *slot = byte(count)?;
    }
    str::from_utf8(bytes).ok()?.chars().next()
}

fn bytes_in_sequence(first: u8) -> usize {
    first.leading_ones().max(1) as usize
}

pub fn escape(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (text, mut output, mut meter) = text_and_output(vm, call)?;
    for unit in text.units().iter() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii_alphanumeric() || b"@*_+-./".contains(&byte) => output.push_unit(unit),
            Ok(byte) => push_hex(&mut output, "%", &[byte]),
            Err(_) => push_hex(&mut output, "%u", &unit.to_be_bytes()),
        }
        meter.check_builder(vm, &output)?;
    }
    vm.finish_string(&output).map(Value::from)
}

pub fn unescape(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (text, mut output, mut meter) = text_and_output(vm, call)?;
    let (units, mut index) = (text.units(), 0);
    while let Some(unit) = units.get(index) {
        let (prefix, digits) = if units.get(index + 1) == Some(b'u'.into()) { (2, 4) } else { (1, 2) };
        let escaped = if unit == PERCENT { read_hex(units, index + prefix, digits) } else { None };
        output.push_unit(escaped.unwrap_or(unit));
        meter.check_builder(vm, &output)?;
        index += if escaped.is_some() { prefix + digits } else { 1 };
    }
    vm.finish_string(&output).map(Value::from)
}

#[inline]
fn push_hex(output: &mut StringBuilder, prefix: &str, bytes: &[u8]) {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]).map(|digit| b"0123456789ABCDEF"[digit as usize]);
    prefix.bytes().chain(digits).for_each(|byte| output.push_unit(byte.into()));
}

fn read_hex(units: Units, start: usize, digits: usize) -> Option<u16> {
    let digit = |index| char::from_u32(units.get(index)?.into())?.to_digit(16);
    (start..start + digits).try_fold(0, |sum, index| Some(sum << 4 | digit(index)? as u16))
}

#[cold]
fn malformed(vm: &mut Vm) -> Throw {
    vm.throw_error(&URI_ERROR, &"URI malformed")
}
