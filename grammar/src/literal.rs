//! The values that the text of names, numbers and strings stands for.

use std::ops::Range;

use crate::ast::{Name, Utf16};

const FIRST_ENCODED_SURROGATE: u32 = 0x10F800;

pub fn identifier(mut text: &str) -> Name {
    if !text.bytes().any(|byte| byte == b'\\') {
        return Name::new(text);
    }
    std::iter::from_fn(|| {
        let (character, rest) = identifier_character(text)?;
        text = rest;
        Some(character)
    })
    .collect()
}

/// Splits off one character, which may be written as a Unicode escape.
pub fn identifier_character(text: &str) -> Option<(char, &str)> {
    if let Some(escape) = text.strip_prefix("\\u") {
        let (code, rest) = unicode_escape(escape).ok()?;
        return Some((char::from_u32(code)?, rest));
    }
    let mut characters = text.chars();
    Some((characters.next()?, characters.as_str()))
}

/// Splits `0x`, `0o` or `0b` from the digits.
pub fn radix_and_digits(text: &str) -> (u32, &str) {
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'o' | b'O', ..] => (8, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        [b'0', rest @ ..] if !rest.is_empty() && rest.iter().all(|digit| matches!(digit, b'0'..=b'7')) => (8, text),
        _ => (10, text),
    }
}

pub fn number(text: &str) -> f64 {
    let (radix, digits) = radix_and_digits(text);
    if radix == 10 {
        return digits.parse().or_else(|_| digits.replace('_', "").parse()).expect("the lexer matched a number");
    }
    // Rounding at each digit would go wrong. Keep the leading bits, and note in the last whether any later one is set.
    let (mut leading, mut scale) = (0u128, 1.0);
    for digit in digits.chars().filter_map(|digit| digit.to_digit(radix)) {
        if leading >> 120 == 0 {
            leading = leading * u128::from(radix) + u128::from(digit);
        } else {
            leading |= u128::from(digit != 0);
            scale *= f64::from(radix);
        }
    }
    leading as f64 * scale
}

/// The text between the delimiters of a string, a template or a regular expression.
#[derive(Clone, Copy)]
pub struct Text<'s> {
    pub text: &'s str,
    pub encoded_surrogates: bool,
}

/// An escape that is malformed, or that only sloppy strings allow. The range is within the text.
pub struct BadEscape<Reason> {
    pub range: Range<usize>,
    pub reason: Reason,
}

#[derive(Clone, Copy)]
pub enum LegacyEscape {
    Octal,
    EightOrNine,
}

pub struct Cooked {
    pub value: Utf16,
    pub first_legacy_escape: Option<BadEscape<LegacyEscape>>,
}

impl Text<'_> {
    /// The text with its escapes left as they are.
    pub fn raw(self) -> Utf16 {
        let mut units = Vec::with_capacity(self.text.len());
        self.push_plain(self.text, &mut units);
        units.into()
    }

    pub fn cooked(self) -> Result<Cooked, BadEscape<&'static str>> {
        let mut units = Vec::with_capacity(self.text.len());
        let mut first_legacy_escape = None;
        let mut rest = self.text;
        while let Some((plain, escape)) = rest.split_once('\\') {
            self.push_plain(plain, &mut units);
            let start = self.text.len() - escape.len() - 1;
            let (code, after) = self.escape(escape).map_err(|reason| BadEscape { range: start..start + 2, reason })?;
            code.into_iter().for_each(|code| push_code_point(code, &mut units));
            rest = after;
            let reason = match escape.as_bytes() {
                [b'1'..=b'7', ..] | [b'0', b'0'..=b'9', ..] => LegacyEscape::Octal,
                [b'8' | b'9', ..] => LegacyEscape::EightOrNine,
                _ => continue,
            };
            first_legacy_escape.get_or_insert(BadEscape { range: start..self.text.len() - rest.len(), reason });
        }
        self.push_plain(rest, &mut units);
        Ok(Cooked { value: units.into(), first_legacy_escape })
    }

    /// Splits off what follows a backslash. An escaped line break has no value.
    fn escape(self, text: &str) -> Result<(Option<u32>, &str), &'static str> {
        let mut characters = text.chars();
        let first = characters.next().expect("the lexer pairs each backslash with a character");
        let rest = characters.as_str();
        let (code, rest) = match first {
            '\r' => return Ok((None, rest.strip_prefix('\n').unwrap_or(rest))),
            '\n' | '\u{2028}' | '\u{2029}' => return Ok((None, rest)),
            'b' => (0x08, rest),
            't' => (0x09, rest),
            'n' => (0x0A, rest),
            'v' => (0x0B, rest),
            'f' => (0x0C, rest),
            'r' => (0x0D, rest),
            'x' => hexadecimal(rest, 2).ok_or("Invalid hexadecimal escape sequence")?,
            'u' => unicode_escape(rest)?,
            '0'..='7' => {
                let longest = if first <= '3' { 3 } else { 2 };
                let digits = text.chars().take(longest).map_while(|digit| digit.to_digit(8));
                digits.fold((0, text), |(code, rest), digit| (code * 8 + digit, &rest[1..]))
            }
            other => (self.code_point(other), rest),
        };
        Ok((Some(code), rest))
    }

    /// Only a template can hold a carriage return, and it reads each kind of line ending as a line feed.
    fn push_plain(self, text: &str, units: &mut Vec<u16>) {
        if text.bytes().all(|byte| byte.is_ascii() && byte != b'\r') {
            return units.extend(text.bytes().map(u16::from));
        }
        for character in text.replace("\r\n", "\n").replace('\r', "\n").chars() {
            push_code_point(self.code_point(character), units);
        }
    }

    fn code_point(self, character: char) -> u32 {
        match u32::from(character).checked_sub(FIRST_ENCODED_SURROGATE) {
            Some(offset) if self.encoded_surrogates => 0xD800 + offset,
            _ => character.into(),
        }
    }
}

fn push_code_point(code: u32, units: &mut Vec<u16>) {
    match char::from_u32(code) {
        Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
        None => units.push(code as u16),
    }
}

/// Splits off what follows `\u`.
fn unicode_escape(text: &str) -> Result<(u32, &str), &'static str> {
    const MALFORMED: &str = "Invalid Unicode escape sequence";
    let Some(braced) = text.strip_prefix('{') else { return hexadecimal(text, 4).ok_or(MALFORMED) };
    let length = braced.bytes().take_while(u8::is_ascii_hexdigit).count();
    match hexadecimal(braced, length).filter(|_| length > 0).ok_or(MALFORMED)? {
        (0x110000.., _) => Err("Undefined Unicode code-point"),
        (code, rest) => Ok((code, rest.strip_prefix('}').ok_or(MALFORMED)?)),
    }
}

fn hexadecimal(text: &str, length: usize) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at_checked(length)?;
    let code = digits.chars().try_fold(0u32, |code, digit| Some(code.saturating_mul(16) | digit.to_digit(16)?))?;
    Some((code, rest))
}
