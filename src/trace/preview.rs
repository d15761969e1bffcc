//! Shows a value in a few characters. Unlike `console.log`, it only looks: no getter or trap runs, and no step is taken.

use std::fmt::Write;

use super::sources::Sources;
use super::{labels, page};
use crate::builtins::collections::{Map, Set};
use crate::builtins::promise::Promise;
use crate::builtins::proxy::Proxy;
use crate::heap::{Attributes, Class, Flags, JsString, Object, PropertyKey, Unpacked, Value};
use crate::hosts::console::inspect::number_text;
use crate::runtime::Vm;

const MOST_ENTRIES: usize = 5;
const LONGEST_TEXT: usize = 48;
/// Reading a string joins its pieces, which for a long one would take time and memory that the program never asked for.
const LONGEST_READ: usize = 1 << 14;
const MOST_BIGINT_BITS: u64 = 256;
/// How many prototypes, or hidden properties, to pass over in a search.
const LONGEST_SEARCH: usize = 16;

pub fn of(vm: &Vm, sources: &Sources, value: Value) -> String {
    let mut preview = Preview { vm, sources, text: String::new() };
    preview.value(value, true);
    preview.text
}

struct Preview<'a> {
    vm: &'a Vm,
    sources: &'a Sources,
    text: String,
}

impl Preview<'_> {
    fn put(&mut self, text: impl std::fmt::Display) {
        write!(self.text, "{text}").ok();
    }

    /// An object is opened only at the top.
    fn value(&mut self, value: Value, is_open: bool) {
        if let Some(integer) = value.as_int() {
            return self.text.push_str(itoa::Buffer::new().format(integer));
        }
        match value.unpack() {
            _ if value.is_hole() => self.put(if is_open { "<uninitialized>" } else { "<empty>" }),
            Unpacked::Undefined => self.put("undefined"),
            Unpacked::Null => self.put("null"),
            Unpacked::Boolean(boolean) => self.put(boolean),
            Unpacked::Number(number) => self.put(number_text(number, false)),
            Unpacked::String(string) if string.len() > LONGEST_READ => {
                self.put(format_args!("String({})", string.len()))
            }
            Unpacked::String(string) => self.put(format_args!("'{}'", self.shorten(string))),
            Unpacked::Symbol(symbol) => self.put(labels::one_line(&PropertyKey::from(symbol).to_string())),
            Unpacked::BigInt(number) if number.bits() > MOST_BIGINT_BITS => self.put("BigInt(…)"),
            Unpacked::BigInt(number) => self.put(format_args!("{}n", *number)),
            Unpacked::Object(object) => self.object(object, is_open),
        }
    }

    fn shorten(&self, string: JsString) -> String {
        if string.len() > LONGEST_READ {
            return "…".to_owned();
        }
        let start = self.sources.without_folder(&string.units().slice(0..string.len().min(512)).to_string());
        let mut text = String::new();
        for (count, character) in start.chars().enumerate().take(LONGEST_TEXT + 1) {
            match character {
                _ if count == LONGEST_TEXT => text.push('…'),
                _ if character.is_control() => text.extend(character.escape_debug()),
                _ => text.push(character),
            }
        }
        text
    }

    fn object(&mut self, object: Object, is_open: bool) {
        let data = object.erased_data().map(|data| data.class_name());
        if object.class() == Class::ClassConstructor || Value::from(object).is_callable() {
            let kind = if object.class() == Class::ClassConstructor { "class" } else { "ƒ" };
            let name = name_of_function(self.vm, object).map(|name| format!(" {name}")).unwrap_or_default();
            return self.put(format_args!("{kind}{name}"));
        }
        if object.class() == Class::Array {
            return self.array(object, is_open);
        }
        if object.downcast::<Proxy>().is_some() {
            return self.put("Proxy");
        }
        if let Some(name) = page::name_of(object) {
            return self.put(format_args!("<{name}>"));
        }
        let name = class_name(self.vm, object).or(data.map(str::to_owned)).unwrap_or_else(|| "Object".to_owned());
        let size = object.downcast::<Map>().map(|map| map.len()).or(object.downcast::<Set>().map(|set| set.len()));
        match (size, object.downcast::<Promise>().filter(|_| is_open), data) {
            (Some(size), ..) => self.put(format_args!("{name}({size})")),
            (_, Some(promise), _) => self.promise(&promise),
            (.., Some("Error")) => self.error(object, &name),
            (.., Some(_)) => self.put(name),
            _ if !is_open => self.put(if name == "Object" { "{…}" } else { &name }),
            _ => self.properties(object, &name),
        }
    }

    fn array(&mut self, array: Object, is_open: bool) {
        let length = array.array_length() as usize;
        if !is_open || length > MOST_ENTRIES {
            self.put(format_args!("Array({length}){}", if is_open { " " } else { "" }));
        }
        if is_open {
            let elements = (0..length).map(|index| (None, array.element(index).unwrap_or(Value::HOLE)));
            self.list(['[', ']'], elements);
        }
    }

    fn promise(&mut self, promise: &Promise) {
        self.put("Promise { ");
        match promise.outcome() {
            None => self.put("<pending>"),
            Some(outcome @ (Ok(value) | Err(value))) => {
                self.put(if outcome.is_ok() { "" } else { "<rejected> " });
                self.value(value, false);
            }
        }
        self.put(" }");
    }

    fn error(&mut self, error: Object, name: &str) {
        self.put(name);
        if let Some(message) = stored(self.vm, error, "message").and_then(Value::as_string) {
            self.put(format_args!(": {}", self.shorten(message)));
        }
    }

    fn properties(&mut self, object: Object, name: &str) {
        if name != "Object" {
            self.put(format_args!("{name} "));
        }
        let elements =
            (0..MOST_ENTRIES + 1).filter_map(|index| Some((Some(index.to_string()), object.element(index)?)));
        let shown = Attributes::ENUMERABLE | Attributes::ACCESSOR | Attributes::LAZY;
        let named =
            object.shape().properties().take(LONGEST_SEARCH).filter(|&(_, key, attributes)| {
                attributes & shown == Attributes::ENUMERABLE && key.as_symbol().is_none()
            });
        let named = named.map(|(slot, key, _)| {
            (Some(key.as_name().map_or_else(|| key.to_string(), |name| self.shorten(name))), object.slot(slot).get())
        });
        let entries: Vec<_> = elements.chain(named).take(MOST_ENTRIES + 1).collect();
        self.list(['{', '}'], entries.into_iter());
    }

    fn list(&mut self, [open, close]: [char; 2], entries: impl Iterator<Item = (Option<String>, Value)>) {
        let start = self.text.len();
        self.put(open);
        for (index, (key, value)) in entries.enumerate() {
            self.put(if index == 0 { " " } else { ", " });
            if index == MOST_ENTRIES || self.text.len() > start + LONGEST_TEXT {
                self.put('…');
                break;
            }
            key.inspect(|key| self.put(format_args!("{key}: ")));
            self.value(value, false);
        }
        self.put(format_args!("{}{close}", if self.text.len() > start + 1 { " " } else { "" }));
    }
}

/// An own data property.
pub fn stored(vm: &Vm, object: Object, name: &str) -> Option<Value> {
    object.stored_value(vm.heap.intern_str(name))
}

pub fn name_of_function(vm: &Vm, function: Object) -> Option<String> {
    // Most functions never have their properties made.
    let given = (!function.has(Flags::UNFINISHED)).then(|| stored(vm, function, "name")?.as_string()).flatten();
    let name = match (given.filter(|name| name.len() < LONGEST_TEXT), function.code(), function.native()) {
        (Some(name), ..) => name.to_string(),
        (_, Some(code), _) => code.name().to_string(),
        (.., native) => native?.full_name(),
    };
    (!name.is_empty()).then_some(name)
}

/// The name of the nearest constructor.
pub fn class_name(vm: &Vm, object: Object) -> Option<String> {
    let prototypes = std::iter::successors(object.shape().prototype(), |object| object.shape().prototype());
    let mut prototypes = prototypes.take(LONGEST_SEARCH).take_while(|&prototype| prototype != vm.object_prototype());
    name_of_function(vm, prototypes.find_map(|prototype| stored(vm, prototype, "constructor")?.as_object())?)
}
