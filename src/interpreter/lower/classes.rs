//! Lowers class definitions, and the functions that a class implies.

use loopscope_grammar::ast::{Class, ClassMember, ClassMemberKind, Name, PropertyName};
use rustc_hash::FxHashMap;

use super::Lowering;
use super::functions::Naming;
use super::literals::Key;
use super::lowered::Lowered;
use crate::heap::{SymbolCell, SymbolKind, Value};
use crate::interpreter::nodes::DeadZone;
use crate::interpreter::scopes::*;
use crate::stack::Frame;

impl<'a> Lowering<'a> {
    pub fn class(&mut self, class: &'a Class, naming: Naming) -> Lowered {
        let was_strict = std::mem::replace(&mut self.is_strict, true);
        let naming = class.name.as_ref().map_or(naming, |name| Naming::Variable(&name.name));
        let lowered =
            self.in_scope(class.span.start, ScopeKind::Class, |this, entry| this.define_class(class, naming, entry));
        self.is_strict = was_strict;
        lowered
    }

    /// In the standard's order: private names, the parent, the constructor, the members, the static initialisers.
    fn define_class(&mut self, class: &'a Class, naming: Naming, mut steps: Vec<Lowered>) -> Lowered {
        let start = class.span.start;
        let refusals: FxHashMap<_, _> = class.members.iter().filter_map(|member| refusal_of(class, member)).collect();
        for (name, &binding) in self.scopes[self.scope].names.iter().filter(|(name, _)| name.starts_with('#')) {
            let description = Some(self.keep(self.vm.heap.new_str(name)));
            let refusal = refusals.get(name).map(|text| self.keep(self.vm.heap.new_str(text)));
            let symbol = self.apply(start, [], move |vm, _, []| {
                Ok(vm.heap.alloc(SymbolCell { description, kind: SymbolKind::Private, refusal }).into())
            });
            steps.push(self.initialize_binding(binding, symbol));
        }
        let parent =
            class.heritage.as_ref().map_or(Lowered::constant(Value::HOLE), |heritage| self.expression(heritage));
        let (constructor, prototype) = (self.temporary(), self.temporary());
        let function = self
            .function_at(class.constructor.as_ref().map_or(start, |function| function.span.start), ScopeKind::Function);
        let closure = self.closure(function, naming);
        let operands = [parent, self.write_local(constructor, closure)];
        let position = class.heritage.as_ref().map_or(start, |heritage| heritage.span.start);
        let linked = self.apply(position, operands, |vm, _, [parent, constructor]| {
            Ok(vm.set_up_class(constructor.known_object(), parent)?.into())
        });
        steps.push(self.write_local(prototype, linked));
        steps.extend([
            self.initialize(CONSTRUCTOR, Lowered::local(constructor)),
            self.initialize(HOME, Lowered::local(prototype)),
        ]);
        for member in &class.members {
            self.releasing(|this| {
                this.append_member(member, if member.is_static { constructor } else { prototype }, &mut steps)
            });
        }
        if let Some(fields) = self.scopes.function_at(start, ScopeKind::Fields) {
            let closure = self.closure(fields, Naming::Variable("<instance_members_initializer>"));
            steps.push(self.initialize(FIELDS, closure));
        }
        steps.extend(class.name.as_ref().map(|name| self.initialize(&name.name, Lowered::local(constructor))));
        if let Some(statics) = self.scopes.function_at(start, ScopeKind::Statics) {
            let closure = self.closure(statics, Naming::Variable("<static_initializer>"));
            steps.push(self.call_hidden(closure, Lowered::local(constructor), start));
        }
        self.sequence(steps.into_iter().chain([Lowered::local(constructor)]))
    }

    /// Defines a public method, or puts aside what a deferred member will need.
    fn append_member(&mut self, member: &'a ClassMember, target: u32, steps: &mut Vec<Lowered>) {
        let saved = match &member.kind {
            ClassMemberKind::Method { key: PropertyName::Private(name), function } => {
                let key = self.key(&name.name);
                self.function_literal(function, Naming::Key(key))
            }
            ClassMemberKind::Method { key, function } => {
                let key = self.property_key(key, steps);
                return steps.push(self.define_method(target, key, function, false));
            }
            ClassMemberKind::Field { key: key @ PropertyName::Computed(_), .. } => {
                self.property_key(key, steps).value()
            }
            ClassMemberKind::Field { .. } | ClassMemberKind::StaticBlock(_) => return,
        };
        steps.push(self.initialize(&member_variable(member.span), saved));
    }

    /// The body of the function that adds private methods and then fields to `this`, and runs static blocks.
    pub fn deferred_members(&mut self, class: &'a Class, is_static: bool) -> Lowered {
        let mut members: Vec<_> = class
            .members
            .iter()
            .filter(|member| member.is_static == is_static && is_initialized_later(member))
            .collect();
        members.sort_by_key(|member| !matches!(member.kind, ClassMemberKind::Method { .. }));
        let mut steps = Vec::new();
        members.into_iter().for_each(|member| self.releasing(|this| this.append_deferred_member(member, &mut steps)));
        self.sequence(steps.into_iter().chain([Lowered::undefined()]))
    }

    fn append_deferred_member(&mut self, member: &'a ClassMember, steps: &mut Vec<Lowered>) {
        let (this, position) = (Lowered::local(Frame::THIS), member.span.start);
        match &member.kind {
            ClassMemberKind::StaticBlock(block) => {
                self.in_scope(block.span.start, ScopeKind::StaticBlock, |this, mut entry| {
                    steps.append(&mut entry);
                    this.append_statements(&block.body, steps);
                })
            }
            ClassMemberKind::Method { key, .. } => {
                let operands = [
                    this,
                    self.property_key(key, steps).value(),
                    self.hidden(self.scope, &member_variable(member.span)),
                ];
                steps.push(self.apply(position, operands, |vm, _, [this, key, method]| {
                    let key = vm.to_property_key(key)?;
                    vm.add_private_method(this.known_object(), key, method.known_object()).map(|()| this)
                }));
            }
            ClassMemberKind::Field { key, initializer } => {
                let key = if let PropertyName::Computed(_) = key {
                    let (slot, saved) = (self.temporary(), self.hidden(self.scope, &member_variable(member.span)));
                    steps.push(self.write_local(slot, saved));
                    Key::InSlot(slot)
                } else {
                    self.property_key(key, steps)
                };
                let value = initializer
                    .as_ref()
                    .map_or_else(Lowered::undefined, |value| self.named_expression(value, key.naming()));
                steps.push(self.define(this, key, value, position));
            }
        }
    }

    /// Calls the class's `FIELDS` function on a new instance, if it has one.
    pub fn initialize_fields(&mut self, instance: Lowered) -> Lowered {
        let Some((scope, _)) = self.scopes.receiver(self.scope).filter(|(_, receiver)| receiver.has_fields) else {
            return Lowered::undefined();
        };
        let fields = self.hidden(scope, FIELDS);
        self.call_hidden(fields, instance, self.function.span.start)
    }

    pub fn default_constructor(&mut self, class: &Class) -> Lowered {
        if class.heritage.is_none() {
            return Lowered::undefined();
        }
        let arguments = Lowered::local(self.rest_slot());
        self.super_call(class.span, |this, parent, new_target| {
            this.apply(
                class.span.start,
                [parent, new_target, arguments],
                |vm, frame, [parent, new_target, arguments]| {
                    let arguments = arguments.known_object();
                    vm.construct_parent(frame.callee(), parent, arguments.element_values(), new_target.known_object())
                },
            )
        })
    }

    /// A derived constructor gives the object that it returns, or else the `this` that `super` made.
    pub fn derived_constructor_result(&mut self, body: Lowered) -> Lowered {
        let binding = self.scopes[self.function.scope].names[THIS];
        let position = self.function.span.start;
        // The signal of a `return` must stop here, and become its value.
        let result = body.unary(position, |vm, result| Ok(vm.returned_value(result)));
        let slot = self.temporary();
        let stored = self.write_local(slot, result);
        let this = self.peek_binding(binding);
        let checked =
            self.apply(position, [Lowered::local(slot), this], move |vm, frame, [result, this]| match result {
                _ if result.is_object() => Ok(result),
                _ if result.is_undefined() => DeadZone { binding, position }.check(vm, frame, this),
                _ => Err(vm.type_error("Derived constructors may only return object or undefined")),
            });
        self.sequence([stored, checked])
    }
}

/// A private method's name, and what V8 says when it is used on the wrong object.
fn refusal_of<'a>(class: &Class, member: &'a ClassMember) -> Option<(&'a Name, String)> {
    let ClassMemberKind::Method { key: PropertyName::Private(method), .. } = &member.kind else { return None };
    let class_name = class.name.as_ref().map_or("anonymous", |name| &name.name);
    let article = if member.is_static { "" } else { "an instance of " };
    Some((&method.name, format!("Receiver must be {article}class {class_name}")))
}
