//! Finds what to call an object, from its constructor and its `Symbol.toStringTag`.

use super::{Inspector, Options, class_name, inspect_with};
use crate::heap::{Object, Value};
use crate::runtime::{Completion, Property, Vm};

pub(super) struct Name {
    /// `None` for an object with no prototype.
    pub constructor: Option<String>,
    /// May be empty.
    pub tag: String,
}

impl Name {
    pub fn is(&self, constructor: &str) -> bool {
        self.constructor.as_deref() == Some(constructor)
    }

    /// `Foo [tag]`. The fallback stands in for a missing constructor.
    pub fn label(&self, fallback: &str) -> String {
        self.sized_label(fallback, None)
    }

    /// `Map(2)`
    pub fn sized_label(&self, fallback: &str, size: Option<usize>) -> String {
        let size = size.map(|size| format!("({size})")).unwrap_or_default();
        let (label, repeats_tag) = match &self.constructor {
            Some(constructor) => ([constructor.as_str(), &size].concat(), contains_word(constructor, &self.tag)),
            None => (format!("[{fallback}{size}: null prototype]"), fallback == self.tag),
        };
        if self.tag.is_empty() || repeats_tag { label } else { format!("{label} [{}]", self.tag) }
    }

    /// ` [tag]`, if that says anything new.
    pub fn tag_suffix(&self) -> String {
        if self.tag.is_empty() || self.is(&self.tag) { String::new() } else { format!(" [{}]", self.tag) }
    }
}

/// Whether `word` is in a camel-case name, and ends where one of its words does.
fn contains_word(name: &str, word: &str) -> bool {
    name.split_once(word).is_some_and(|(_, rest)| rest.chars().next().is_none_or(char::is_uppercase))
}

/// Whether a function is one of the language's own constructors.
pub fn is_builtin_constructor(vm: &mut Vm, constructor: Object) -> bool {
    let name = vm.peek(constructor, "name").and_then(Value::as_string);
    name.is_some_and(|name| crate::builtins::GLOBALS.iter().any(|global| name.is(global.name)))
}

impl Inspector<'_> {
    pub(super) fn name(&mut self, object: Object, level: usize) -> Completion<Name> {
        let constructor = self.constructor_name(object, level)?;
        let tag = self.tolerating(|this| this.vm.get(object, "@@toStringTag"))?.ok().and_then(Value::as_string);
        let mut tag = tag.map(|tag| tag.to_string()).unwrap_or_default();
        if !tag.is_empty() && self.vm.own_property(object, "@@toStringTag")?.is_some_and(|own| self.shows(own)) {
            tag.clear();
        }
        Ok(Name { constructor, tag })
    }

    pub(super) fn shows(&self, property: Property) -> bool {
        self.options.show_hidden || property.is_enumerable()
    }

    pub(super) fn own_constructor(&mut self, object: Object) -> Completion<Option<Object>> {
        Ok(self.vm.own_property(object, "constructor")?.and_then(Property::value).and_then(Value::as_callable))
    }

    fn constructor_name(&mut self, object: Object, level: usize) -> Completion<Option<String>> {
        let mut holder = Some(object);
        while let Some(current) = holder {
            self.vm.charge(1)?;
            if let Some(constructor) = self.own_constructor(current)? {
                let name = self.text_of(constructor, "name")?;
                let is_instance = |this: &mut Self| this.vm.instance_of(object.into(), constructor.into());
                if !name.is_empty() && self.tolerating(is_instance)?.unwrap_or(false) {
                    return Ok(Some(name));
                }
            }
            holder = self.vm.get_prototype_of(current)?;
        }
        // With no constructor to go by, the prototype itself is shown.
        let Some(prototype) = self.vm.get_prototype_of(object)? else { return Ok(None) };
        self.vm.check_recursion()?;
        let description = if self.is_too_deep(level) {
            "Complex prototype".to_owned()
        } else if let Some(name) = self.constructor_name(prototype, level + 1)? {
            name
        } else {
            inspect_with(
                self.vm,
                prototype.into(),
                Options { custom_inspect: false, depth: Some(-1.0), ..self.options },
            )?
        };
        Ok(Some(format!("{} <{description}>", class_name(object))))
    }
}
