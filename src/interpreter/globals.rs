//! Names that scope analysis cannot pin down: globals, the properties of a `with` object, and what `eval` declares.

use std::cell::Cell;

use loopscope_grammar::ast::Name;

use super::scopes::BindingKind;
use crate::heap::{Attributes, Object, PropertyKey, Value};
use crate::runtime::{Completion, Descriptor, GlobalLexical, Throw, Vm};

impl Vm {
    /// `None` if there is no such global.
    pub(super) fn read_global(&mut self, key: PropertyKey) -> Completion<Option<Value>> {
        match self.realm.lexicals.get(&key).map(|lexical| lexical.variable.get()) {
            Some(value) if value.is_hole() => Err(self.used_early(key)),
            Some(value) => Ok(Some(value)),
            None => self.get_if_present(self.global(), key),
        }
    }

    pub(super) fn write_global(&mut self, key: PropertyKey, value: Value, is_strict: bool) -> Completion<()> {
        match self.realm.lexicals.get(&key).copied() {
            Some(lexical) if lexical.variable.get().is_hole() => return Err(self.used_early(key)),
            Some(lexical) if lexical.is_constant => return Err(self.assigned_constant()),
            Some(lexical) => lexical.variable.set(value),
            None => self.write_object_binding(self.global(), key, value, is_strict)?,
        }
        Ok(())
    }

    /// Assigns to a variable that is a property.
    pub(super) fn write_object_binding(
        &mut self,
        object: Object,
        key: PropertyKey,
        value: Value,
        is_strict: bool,
    ) -> Completion<()> {
        self.pin(value);
        if !self.has_property(object, key)? && is_strict {
            return Err(self.not_defined(key));
        }
        self.assign(object.into(), key, value, is_strict)
    }

    /// Whether a `with` statement's object provides a name.
    pub(super) fn has_with_binding(&mut self, object: Object, key: PropertyKey) -> Completion<bool> {
        if !self.has_property(object, key)? {
            return Ok(false);
        }
        let Some(hidden) = self.get(object, "@@unscopables")?.as_object() else { return Ok(true) };
        Ok(!self.get(hidden, key)?.is_truthy())
    }

    /// Declares a classic script's or global `eval`'s names: all of them, or none if one is refused.
    pub(super) fn declare_globals(&mut self, declarations: &[(Name, BindingKind)], can_delete: bool) -> Completion<()> {
        let global = self.global();
        let is_extensible = self.is_extensible(global)?;
        let mut accepted = Vec::new();
        for &(ref name, kind) in declarations {
            let key = self.intern(name);
            let existing = self.own_property(global, key)?;
            let permanent = existing.filter(|property| !property.is_configurable());
            let is_taken = self.realm.lexicals.contains_key(&key) || kind.is_lexical() && permanent.is_some();
            let is_refused = match permanent {
                Some(property) => {
                    kind == BindingKind::Function && !(property.is_writable() && property.is_enumerable())
                }
                None => existing.is_none() && !is_extensible && !kind.is_lexical(),
            };
            match kind {
                BindingKind::BlockFunction if is_taken || is_refused => {}
                _ if is_taken => return Err(self.already_declared(name)),
                _ if is_refused => return Err(self.type_error(format_args!("Cannot redefine property: {name}"))),
                _ if kind.is_lexical()
                    || existing.is_none()
                    || kind == BindingKind::Function && permanent.is_none() =>
                {
                    accepted.push((key, kind))
                }
                _ => {}
            }
        }
        // Functions come before variables in the global object's order.
        accepted.sort_by_key(|&(_, kind)| kind == BindingKind::Var);
        let attributes = if can_delete { Attributes::DEFAULT } else { Attributes::WRITABLE | Attributes::ENUMERABLE };
        for (key, kind) in accepted {
            if kind.is_lexical() {
                let variable = self.heap.alloc(Cell::new(Value::HOLE));
                self.realm.lexicals.insert(key, GlobalLexical { variable, is_constant: kind == BindingKind::Const });
                // It may hide a property that a node has cached.
                global.shape().renew_id();
                global.set_shape(global.shape());
            } else {
                self.define(global, key, &Descriptor::data(Value::UNDEFINED, attributes))?;
            }
        }
        Ok(())
    }

    #[cold]
    pub(super) fn not_defined(&mut self, name: impl std::fmt::Display) -> Throw {
        self.reference_error(format_args!("{name} is not defined"))
    }

    #[cold]
    pub(super) fn used_early(&mut self, name: impl std::fmt::Display) -> Throw {
        self.reference_error(format_args!("Cannot access '{name}' before initialization"))
    }

    #[cold]
    pub(super) fn assigned_constant(&mut self) -> Throw {
        self.type_error("Assignment to constant variable.")
    }

    #[cold]
    pub(super) fn already_declared(&mut self, name: &str) -> Throw {
        self.syntax_error(format_args!("Identifier '{name}' has already been declared"))
    }
}
