//! Keeps the limits in force while a built-in makes a long text.

use super::{Completion, Vm};
use crate::heap::{JsString, MAX_STRING_LENGTH, StringBuilder, Units};

/// A text may grow by this many bytes between two checks, so a short one is never checked.
const STRIDE: usize = 1 << 16;

/// Watches one growing text. It is cheap enough to be told of every character.
#[derive(Default)]
pub struct Meter {
    checked: usize,
}

impl Meter {
    /// The text now takes `bytes`.
    #[inline]
    pub fn check(&mut self, vm: &mut Vm, bytes: usize) -> Completion<()> {
        if bytes < self.checked + STRIDE {
            return Ok(());
        }
        vm.charge((bytes - std::mem::replace(&mut self.checked, bytes)) / 16)?;
        vm.reserve(bytes)
    }

    /// Also counts the copy that `Vm::finish_string` will make.
    #[inline]
    pub fn check_builder(&mut self, vm: &mut Vm, builder: &StringBuilder) -> Completion<()> {
        match builder.units() {
            _ if builder.has_overflowed() => Err(vm.invalid_string_length()),
            Units::Latin1(units) => self.check(vm, 2 * size_of_val(units)),
            Units::Utf16(units) => self.check(vm, size_of_val(units).saturating_mul(2)),
        }
    }
}

impl Vm {
    /// Appends as UTF-8. A lone surrogate becomes U+FFFD.
    pub fn append_text(&mut self, text: &mut String, units: Units) -> Completion<()> {
        self.charge(units.len() / 64)?;
        let mut meter = Meter { checked: text.len() };
        if let Some(ascii) = units.as_ascii() {
            return meter.check(self, text.len() + ascii.len()).map(|()| text.push_str(ascii));
        }
        units.chars().try_for_each(|character| {
            text.push(character);
            meter.check(self, text.len())
        })
    }

    /// `new_string` for a text whose length the program chose.
    pub fn new_long_string(&mut self, text: &str) -> Completion<JsString> {
        let mut meter = Meter::default();
        if text.len() < STRIDE || text.len() <= MAX_STRING_LENGTH && text.is_ascii() {
            return meter.check(self, 2 * text.len()).map(|()| self.new_string(text));
        }
        let mut builder = StringBuilder::default();
        for unit in text.encode_utf16() {
            builder.push_unit(unit);
            meter.check_builder(self, &builder)?;
        }
        self.finish_string(&builder)
    }
}
