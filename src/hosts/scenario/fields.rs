//! Reads JSON values while remembering where each one is, so that an error can say so.

use serde_json::Value;

use crate::event_loop::{Time, milliseconds};

pub(super) type Parsed<T> = Result<T, String>;

/// About thirty years, which keeps sums of times far from overflowing.
const LONGEST_TIME: f64 = 1e12;

pub(super) struct Field<'a> {
    pub value: &'a Value,
    /// Such as `routes[2].latency`.
    place: String,
}

impl<'a> Field<'a> {
    pub fn root(value: &'a Value) -> Field<'a> {
        Field { value, place: String::new() }
    }

    pub fn name(&self) -> &str {
        if self.place.is_empty() { "the whole file" } else { &self.place }
    }

    /// Gives `found`, or says what the value must be.
    pub fn expect<T>(&self, expected: &str, found: Option<T>) -> Parsed<T> {
        found.ok_or_else(|| format!("{} must be {expected}, not {:.60}", self.name(), self.value.to_string()))
    }

    /// Checks that it is an object with no other keys than these.
    pub fn with_keys(self, keys: &[&str]) -> Parsed<Field<'a>> {
        let object = self.expect("an object", self.value.as_object())?;
        let Some(unknown) = object.keys().find(|key| !keys.contains(&key.as_str())) else { return Ok(self) };
        let place = if self.place.is_empty() { String::new() } else { format!(" in {}", self.place) };
        let advice = match keys.iter().find(|key| strsim::osa_distance(key, unknown) <= key.len() / 3) {
            Some(similar) => format!("did you mean {similar:?}?"),
            None => format!("the keys are {}", keys.join(", ")),
        };
        Err(format!("unknown key {unknown:?}{place}; {advice}"))
    }

    pub fn optional<T>(&self, key: &str, read: impl FnOnce(Field<'a>) -> Parsed<T>) -> Parsed<Option<T>> {
        let place = if self.place.is_empty() { key.to_owned() } else { format!("{}.{key}", self.place) };
        self.value.get(key).map(|value| read(Field { value, place })).transpose()
    }

    pub fn required<T>(&self, key: &str, read: impl FnOnce(Field<'a>) -> Parsed<T>) -> Parsed<T> {
        self.optional(key, read)?.ok_or_else(|| format!("{} needs the key {key:?}", self.name()))
    }

    /// A list that is left out is empty.
    pub fn list<T>(&self, key: &str, read: impl Fn(Field<'a>) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.optional(key, |list| list.items(read)).map(Option::unwrap_or_default)
    }

    pub fn items<T>(&self, read: impl Fn(Field<'a>) -> Parsed<T>) -> Parsed<Vec<T>> {
        let items = self.expect("a list", self.value.as_array())?.iter().enumerate();
        items.map(|(index, value)| read(Field { value, place: format!("{}[{index}]", self.place) })).collect()
    }

    pub fn text(self) -> Parsed<String> {
        self.expect("a string", self.value.as_str().map(str::to_owned))
    }

    /// A string, or a number or a boolean as it is written.
    pub fn scalar_text(self) -> Parsed<String> {
        if self.value.is_number() || self.value.is_boolean() { Ok(self.value.to_string()) } else { self.text() }
    }

    pub fn time(self) -> Parsed<Time> {
        let count = self.value.as_f64().filter(|count| (0.0..=LONGEST_TIME).contains(count));
        self.expect("a number of milliseconds, from 0 to 1e12", count.map(milliseconds))
    }
}
