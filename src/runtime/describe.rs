//! Values as V8's error messages show them. Describing runs no JavaScript and cannot fail.

use super::{Vm, number_to_string};
use crate::heap::{Class, Flags, Object, PropertyKey, Unpacked, Value};

impl Vm {
    pub fn describe(&mut self, value: Value) -> String {
        match value.unpack() {
            Unpacked::Undefined => "undefined".to_owned(),
            Unpacked::Null => "null".to_owned(),
            Unpacked::Boolean(boolean) => boolean.to_string(),
            Unpacked::Number(number) => number_to_string(number),
            Unpacked::String(string) => string.to_string(),
            Unpacked::Symbol(symbol) => PropertyKey::from(symbol).to_string(),
            Unpacked::BigInt(bigint) if bigint.bits() > 6400 => "<a very large BigInt>".to_owned(),
            Unpacked::BigInt(bigint) => bigint.to_string(),
            Unpacked::Object(object) => self.describe_object(object),
        }
    }

    /// Like `describe`, with the type first and strings in quotes: `number 5`, `string "a"`, `object null`.
    pub fn describe_with_type(&mut self, value: Value) -> String {
        match value.unpack() {
            Unpacked::Undefined | Unpacked::Object(_) | Unpacked::Symbol(_) | Unpacked::BigInt(_) => {
                value.type_name().to_owned()
            }
            Unpacked::String(text) if text.len() > 100 => format!("string \"{}<...>\"", text.units().slice(0..100)),
            Unpacked::String(text) => format!("string \"{text}\""),
            _ => format!("{} {}", value.type_name(), self.describe(value)),
        }
    }

    fn describe_object(&mut self, object: Object) -> String {
        if let Some(code) = object.code() {
            return abridge_source(code.source_text());
        }
        if object.has(Flags::CALLABLE) {
            let name = object.native().and_then(|_| self.peek_text(object, "name"));
            return format!("function {}() {{ [native code] }}", name.unwrap_or_default());
        }
        let class_name = object.erased_data().map(|data| data.class_name());
        if class_name == Some("Error") {
            let parts = ["name", "message"].into_iter().filter_map(|key| self.peek_text(object, key));
            return parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
        }
        let usual_to_string = self.peek(self.object_prototype(), "toString").unwrap_or_default();
        let is_usual = self.peek(object, "toString").is_some_and(|own| own.is(usual_to_string));
        if let Some(name) = self.constructor_name(object).filter(|_| is_usual) {
            return format!("#<{name}>");
        }
        let class_name = class_name.unwrap_or(if object.class() == Class::Array { "Array" } else { "Object" });
        format!("[object {}]", self.peek_text(object, "@@toStringTag").as_deref().unwrap_or(class_name))
    }

    /// `object.constructor.name`, unless that is empty or needs JavaScript to run.
    pub fn constructor_name(&mut self, object: Object) -> Option<String> {
        let constructor = self.peek(object, "constructor")?.as_object()?;
        self.peek_text(constructor, "name").filter(|name| !name.is_empty())
    }

    fn peek_text(&mut self, object: Object, key: &'static str) -> Option<String> {
        Some(self.peek(object, key)?.as_string()?.to_string())
    }
}

/// A long function keeps only its start and its last two characters.
fn abridge_source(text: &str) -> String {
    let units: Vec<_> = text.encode_utf16().collect();
    if units.len() <= 128 {
        return text.to_owned();
    }
    let [start, end] = [&units[..111], &units[units.len() - 2..]].map(String::from_utf16_lossy);
    format!("{start}...<omitted>...{end}")
}
