//! Decides what stands before an object's entries, and whether it has any.

use super::layout::Brackets;
use super::naming::Name;
use super::{Inspector, Kind, Style, class_name};
use crate::builtins::{date::to_iso_string, error::ERROR};
use crate::heap::{Attributes, Class, Object, PropertyKey, Unpacked, Value};
use crate::runtime::Completion;

/// All that is known of an object before any of its values are shown.
pub(super) struct Subject {
    pub object: Object,
    pub kind: Kind,
    pub name: Name,
    /// The own properties to show, without a list's elements.
    pub keys: Vec<PropertyKey>,
    /// For `showHidden`: what its classes define beside methods, each with its holder.
    pub inherited: Vec<(Object, PropertyKey)>,
}

impl Subject {
    pub fn is_list(&self) -> bool {
        matches!(self.kind, Kind::Array | Kind::TypedArray { .. })
    }

    pub fn fallback_name(&self) -> &'static str {
        Some(class_name(self.object)).filter(|&name| name != self.name.tag).unwrap_or("Object")
    }

    fn has_properties(&self) -> bool {
        !self.keys.is_empty() || !self.inherited.is_empty()
    }
}

pub(super) enum Heading {
    /// There are no entries, so this is all.
    Whole(String),
    Opening(Brackets),
}

impl Inspector<'_> {
    pub(super) fn study(&mut self, object: Object, level: usize) -> Completion<Subject> {
        let name = self.name(object, level)?;
        let error_prototype = self.vm.prototype(&ERROR);
        let kind = match Kind::of(object) {
            Kind::Other if self.vm.inherits_from(object, error_prototype)? => Kind::Error,
            Kind::Array | Kind::TypedArray { .. } | Kind::Map(_) | Kind::Set(_)
                if name.constructor.is_some() && !self.vm.has_property(object, "@@iterator")? =>
            {
                Kind::Other
            }
            Kind::Arguments if !name.is("Object") => Kind::Other,
            Kind::Error | Kind::Date(_) | Kind::RegExp(_) | Kind::Boxed(_) if name.is("Object") => Kind::Other,
            kind => kind,
        };
        let mut subject = Subject { object, kind, name, keys: Vec::new(), inherited: Vec::new() };
        subject.keys = if subject.is_list() || matches!(kind, Kind::Boxed(_)) {
            keys_beside_elements(object, self.options.show_hidden)
        } else {
            self.keys(object)?
        };
        for &key in &subject.keys {
            self.vm.pin_key(key);
        }
        if self.options.show_hidden && !self.is_too_deep(level) {
            subject.inherited = self.inherited_properties(object)?;
        }
        Ok(subject)
    }

    fn keys(&mut self, object: Object) -> Completion<Vec<PropertyKey>> {
        let mut keys = Vec::new();
        for key in self.vm.own_keys(object)? {
            // Asking for an export that is not initialised yet throws.
            if self
                .tolerating(|this| this.vm.own_property(object, key))?
                .map_or(true, |own| own.is_some_and(|own| self.shows(own)))
            {
                keys.push(key);
            }
        }
        Ok(keys)
    }

    pub(super) fn heading(&mut self, subject: &mut Subject, level: usize) -> Completion<Heading> {
        let (object, name) = (subject.object, &subject.name);
        let prefix = |fallback: &str, size: Option<usize>| name.sized_label(fallback, size) + " ";
        let (brackets, has_contents) = match subject.kind {
            Kind::Array => {
                let length = object.array_length() as usize;
                let is_plain = name.is("Array") && name.tag.is_empty();
                (Brackets::square(&if is_plain { String::new() } else { prefix("Array", Some(length)) }), length > 0)
            }
            Kind::TypedArray { name, length } => {
                (Brackets::square(&prefix(name, Some(length))), length > 0 || self.options.show_hidden)
            }
            Kind::Map(size) | Kind::Set(size) => (Brackets::curly(&prefix(class_name(object), Some(size))), size > 0),
            Kind::CollectionIterator { collection, yields_pairs } => {
                let label = format!("{collection} {}", if yields_pairs { "Entries" } else { "Iterator" });
                let is_usual = name.tag.is_empty() || name.tag == format!("{collection} Iterator");
                let tag = if is_usual { String::new() } else { format!("[{}] ", name.tag) };
                (Brackets::curly(&format!("{tag}[{label}] ")), true)
            }
            Kind::ArrayBuffer(_) | Kind::DataView | Kind::Promise(_) | Kind::WeakMap | Kind::WeakSet => {
                (Brackets::curly(&prefix(class_name(object), None)), true)
            }
            Kind::Namespace => (Brackets::curly(&prefix("Module", None)), true),
            Kind::Arguments => (Brackets::curly("[Arguments] "), false),
            Kind::Other | Kind::Proxy(_) if name.is("Object") && name.tag.is_empty() => (Brackets::curly(""), false),
            Kind::Other | Kind::Proxy(_) => (Brackets::curly(&prefix(subject.fallback_name(), None)), false),
            Kind::Function | Kind::RegExp(_) | Kind::Date(_) | Kind::Boxed(_) | Kind::Error => {
                return self.heading_with_base(subject, level);
            }
        };
        Ok(if has_contents || subject.has_properties() {
            Heading::Opening(brackets)
        } else {
            Heading::Whole(format!("{}{}", brackets.open, brackets.close))
        })
    }

    /// For objects that have a text of their own, and get brackets only if they also have properties.
    fn heading_with_base(&mut self, subject: &mut Subject, level: usize) -> Completion<Heading> {
        let qualified = |name: &Name, class: &str, text: String| match name.label(class) {
            label if label == class => text,
            label => format!("{label} {text}"),
        };
        let (base, style) = match subject.kind {
            Kind::Error => (self.error(subject)?, None),
            Kind::Boxed(primitive) => self.boxed(&subject.name, primitive).map(|(base, style)| (base, Some(style)))?,
            Kind::Date(time) => {
                let text = to_iso_string(time).unwrap_or_else(|| "Invalid Date".to_owned());
                (qualified(&subject.name, "Date", text), Some(Style::Date))
            }
            Kind::RegExp(regexp) => (qualified(&subject.name, "RegExp", regexp.to_literal()), Some(Style::RegExp)),
            _ => (self.function(subject)?, Some(Style::Special)),
        };
        if subject.has_properties() && !(matches!(subject.kind, Kind::RegExp(_)) && self.is_too_deep(level)) {
            return Ok(Heading::Opening(Brackets { base, ..Brackets::curly("") }));
        }
        Ok(Heading::Whole(match style {
            Some(style) => self.paint(base, style),
            None => base,
        }))
    }

    fn function(&mut self, subject: &Subject) -> Completion<String> {
        let (function, name) = (subject.object, &subject.name);
        if function.class() == Class::ClassConstructor {
            return self.class(function, name);
        }
        let kind = class_name(function);
        let own_name = self.vm.get(function, "name")?;
        let own_name = match own_name.as_string() {
            Some(text) if text.is_empty() => " (anonymous)".to_owned(),
            Some(text) => format!(": {text}"),
            None if own_name.is_undefined() => " (anonymous)".to_owned(),
            None => format!(": {}", self.value(own_name, 0)?),
        };
        Ok(match &name.constructor {
            None => format!("[{kind} (null prototype){own_name}]"),
            Some(constructor) if constructor == kind => format!("[{kind}{own_name}]"),
            Some(constructor) => format!("[{kind}{own_name}] {constructor}"),
        } + &name.tag_suffix())
    }

    fn class(&mut self, class: Object, name: &Name) -> Completion<String> {
        let is_named = self.vm.has_own_property(class, "name")? && self.vm.get(class, "name")?.is_truthy();
        let own_name = if is_named { self.text_of(class, "name")? } else { "(anonymous)".to_owned() };
        let mut text = format!("[class {own_name}");
        if let Some(constructor) = name.constructor.as_ref().filter(|_| !name.is("Function")) {
            text += &format!(" [{constructor}]");
        }
        text += &name.tag_suffix();
        match self.vm.get_prototype_of(class)? {
            None => text += " extends [null prototype]",
            Some(parent) if self.vm.get(parent, "name")?.is_truthy() => {
                text += &format!(" extends {}", self.text_of(parent, "name")?);
            }
            Some(_) => {}
        }
        Ok(text + "]")
    }

    fn boxed(&mut self, name: &Name, primitive: Value) -> Completion<(String, Style)> {
        let (class, style) = match primitive.unpack() {
            Unpacked::Number(_) => ("Number", Style::Number),
            Unpacked::String(_) => ("String", Style::String),
            Unpacked::Boolean(_) => ("Boolean", Style::Boolean),
            Unpacked::BigInt(_) => ("BigInt", Style::BigInt),
            _ => ("Symbol", Style::Symbol),
        };
        let subclass = match name.constructor.as_deref() {
            Some(constructor) if constructor == class => String::new(),
            constructor => format!(" ({})", constructor.unwrap_or("null prototype")),
        };
        let palette = std::mem::take(&mut self.palette);
        let text = self.primitive(primitive);
        self.palette = palette;
        Ok((format!("[{class}{subclass}: {}]{}", text?, name.tag_suffix()), style))
    }
}

/// Reads the shape, so that the cost does not grow with the number of elements.
pub fn keys_beside_elements(object: Object, show_hidden: bool) -> Vec<PropertyKey> {
    let shown = object.shape().properties().filter(|&(_, key, attributes)| {
        key.as_index().is_none() && !key.is_private() && (show_hidden || attributes.contains(Attributes::ENUMERABLE))
    });
    let mut keys: Vec<_> = shown.map(|(_, key, _)| key).collect();
    keys.sort_by_key(|key| key.as_symbol().is_some());
    keys
}
