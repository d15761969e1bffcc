//! Shows the values that are not objects.

use std::fmt::Write;

use super::{Compact, Inspector, Style, counted};
use crate::heap::{JsString, PropertyKey, Units, Unpacked, Value};
use crate::runtime::{Completion, Meter, Vm, number_to_string};

/// Shorter strings are never split at their newlines.
const SHORTEST_SPLIT: usize = 17;

impl Inspector<'_> {
    pub(super) fn primitive(&mut self, value: Value) -> Completion<String> {
        let separated = self.options.numeric_separator;
        Ok(match value.unpack() {
            Unpacked::String(string) => return self.string(string),
            Unpacked::Number(number) => self.paint(number_text(number, separated), Style::Number),
            Unpacked::BigInt(_) => {
                let digits = self.vm.to_text(value)?;
                self.paint(if separated { separate_thousands(&digits) } else { digits } + "n", Style::BigInt)
            }
            Unpacked::Boolean(boolean) => self.paint(boolean.to_string(), Style::Boolean),
            Unpacked::Symbol(symbol) => self.paint(PropertyKey::from(symbol).to_string(), Style::Symbol),
            Unpacked::Null => self.paint("null", Style::Null),
            Unpacked::Undefined | Unpacked::Object(_) => self.paint("undefined", Style::Undefined),
        })
    }

    fn string(&mut self, string: JsString) -> Completion<String> {
        let length = string.len().min(self.options.max_string_length as usize);
        self.vm.charge(length / 16)?;
        let units = string.units().slice(0..length);
        let is_split = self.options.compact != Compact::Tight
            && length >= SHORTEST_SPLIT
            && (length + self.indentation + 4) as f64 > self.options.break_length;
        let line_ends = (1..length).filter(|&end| is_split && units.at(end - 1) == u16::from(b'\n'));
        let (mut text, mut start, mut meter) = (String::new(), 0, Meter::default());
        for end in line_ends {
            text += &self.quoted(units.slice(start..end))?;
            text += " +\n";
            text += &" ".repeat(self.indentation + 2);
            meter.check(self.vm, text.len())?;
            start = end;
        }
        text += &self.quoted(units.slice(start..length))?;
        if length < string.len() {
            text += &format!("... {}", counted(string.len() - length, "more character"));
        }
        Ok(text)
    }

    pub(super) fn key(&mut self, key: PropertyKey) -> Completion<String> {
        if key.as_symbol().is_some() {
            let (units, mut text) = (key.to_string().encode_utf16().collect::<Vec<_>>(), String::new());
            escape(self.vm, Units::Utf16(&units), '\'', &mut text)?;
            return Ok(self.paint(text, Style::Symbol));
        }
        let Some(name) = key.as_name() else { return Ok(self.paint(format!("'{key}'"), Style::String)) };
        match name.units().as_ascii().filter(|name| is_plain_name(name)) {
            Some("__proto__") => Ok("['__proto__']".to_owned()),
            Some(name) => Ok(self.paint(name, Style::Name)),
            None => self.quoted(name.units()),
        }
    }

    fn quoted(&mut self, units: Units) -> Completion<String> {
        let (mark, mut text) = (quotation_mark(units), String::with_capacity(units.len() + 2));
        text.push(mark);
        escape(self.vm, units, mark, &mut text)?;
        text.push(mark);
        Ok(self.paint(text, Style::String))
    }
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The one that needs no escapes, if there is one.
fn quotation_mark(units: Units) -> char {
    let has = |character: u8| units.iter().any(|unit| unit == u16::from(character));
    let interpolates = || units.iter().zip(units.iter().skip(1)).any(|pair| pair == (b'$'.into(), b'{'.into()));
    if !has(b'\'') {
        '\''
    } else if !has(b'"') {
        '"'
    } else if !has(b'`') && !interpolates() {
        '`'
    } else {
        '\''
    }
}

fn escape(vm: &mut Vm, units: Units, mark: char, text: &mut String) -> Completion<()> {
    let mut meter = Meter::default();
    for decoded in char::decode_utf16(units.iter()) {
        match decoded {
            Ok('\n') => *text += "\\n",
            Ok('\t') => *text += "\\t",
            Ok('\r') => *text += "\\r",
            Ok('\x08') => *text += "\\b",
            Ok('\x0c') => *text += "\\f",
            Ok(character) if character == mark || character == '\\' => text.extend(['\\', character]),
            Ok(control) if control.is_control() => _ = write!(text, "\\x{:02X}", u32::from(control)),
            Ok(character) => text.push(character),
            Err(lone) => _ = write!(text, "\\u{:x}", lone.unpaired_surrogate()),
        }
        meter.check(vm, text.len())?;
    }
    Ok(())
}

/// Unlike `String(number)`, it shows the sign of a negative zero.
pub fn number_text(number: f64, separated: bool) -> String {
    if number == 0.0 && number.is_sign_negative() {
        return "-0".to_owned();
    }
    let text = number_to_string(number);
    if !separated || !number.is_finite() || text.contains('e') {
        return text;
    }
    let Some((whole, fraction)) = text.split_once('.') else { return separate_thousands(&text) };
    let groups: Vec<_> = fraction.as_bytes().chunks(3).map(String::from_utf8_lossy).collect();
    format!("{}.{}", separate_thousands(whole), groups.join("_"))
}

fn separate_thousands(integer: &str) -> String {
    let (sign, digits) = integer.split_at(usize::from(integer.starts_with('-')));
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    sign.to_owned() + &groups.join("_")
}
