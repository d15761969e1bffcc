//! Places: the names and properties that can be read, assigned, called and deleted.
//!
//! A place is what the standard calls a reference, but it exists only while lowering. For `f().x += 1`, its first use
//! evaluates `f()` and leaves the result in a slot, and its second use reads that slot.

use loopscope_grammar::ast::{Expression, ExpressionKind as E, Member, MemberProperty, Pattern, PatternKind};

use super::Lowering;
use super::functions::Naming;
use super::lowered::{Effects, Form, Lowered, fuse};
use crate::heap::{PropertyKey, Value};
use crate::interpreter::nodes::*;
use crate::interpreter::scopes::{BindingId, BindingKind, DYNAMIC, Resolution, ScopeKind};
use crate::runtime::{Mode, Touch};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Once,
    /// Read and then assigned or called, with its object and key evaluated only once.
    Twice,
    /// Read by `typeof`, for which a missing global is no error.
    Typeof,
}

pub struct Place<'a> {
    pub kind: PlaceKind<'a>,
    /// What must be evaluated to find the place. After the first use, these only fetch the earlier results.
    operands: Vec<Lowered>,
    /// What fetches those results, if it is to be used twice.
    repeats: Vec<Lowered>,
    /// Where a failed read points in a stack trace.
    pub position: u32,
    /// The same for a failed write.
    pub store_position: u32,
}

#[derive(Clone, Copy)]
pub enum PlaceKind<'a> {
    /// Under `with` or beside a sloppy `eval` it has two operands: a search, and then the object that turned out to
    /// have the name, which is `undefined` if none has. Otherwise it has none.
    Name { name: &'a str, binding: Option<BindingId>, usage: Usage },
    /// Its operand is the object.
    Property(PropertyKey),
    /// Its operands are the object and the key.
    Element,
    /// Its operands are `this`, the key, and the object to start looking at.
    Super,
    /// Its operand is a call, to which old code may assign, and which then throws.
    Invalid,
}

impl Place<'_> {
    pub fn take_operands(&mut self) -> Vec<Lowered> {
        let again = self.repeats.iter().filter_map(Lowered::copy).collect();
        std::mem::replace(&mut self.operands, again)
    }

    /// The `this` for a call of what was loaded from it.
    pub fn receiver(&self) -> Option<Lowered> {
        self.repeats.first()?.copy()
    }
}

fn array<const N: usize>(operands: Vec<Lowered>) -> [Lowered; N] {
    let mut operands = operands.into_iter();
    std::array::from_fn(|_| operands.next().unwrap_or_else(Lowered::undefined))
}

impl<'a> Lowering<'a> {
    pub fn place(&mut self, target: &'a Expression, usage: Usage) -> Place<'a> {
        match &target.kind {
            E::Identifier(name) => self.name_place(name, target.span.start, usage),
            E::Member(member) => self.member_place(member, usage),
            _ => new_place(PlaceKind::Invalid, vec![self.expression(target)], Vec::new(), target.span.start),
        }
    }

    /// `None` for an array or object pattern.
    pub fn pattern_place(&mut self, pattern: &'a Pattern, usage: Usage) -> Option<Place<'a>> {
        match &pattern.kind {
            PatternKind::Identifier(name) => Some(self.name_place(name, pattern.span.start, usage)),
            PatternKind::Expression(target) => Some(self.place(target, usage)),
            PatternKind::Array { .. } | PatternKind::Object { .. } => None,
        }
    }

    pub fn name_place(&mut self, name: &'a str, position: u32, usage: Usage) -> Place<'a> {
        let Resolution { dynamic, binding } = self.scopes.lookup(self.scope, name);
        let kind = PlaceKind::Name { name, binding, usage };
        if dynamic.is_empty() {
            return new_place(kind, Vec::new(), Vec::new(), position);
        }
        let key = self.key(name);
        let (holder, this) = (self.temporary(), self.temporary());
        let mut arms = Vec::new();
        for scope in dynamic {
            let (object, is_with) = (self.hidden(scope, DYNAMIC), self.scopes[scope].kind == ScopeKind::With);
            let has_name = self.apply(position, [object], move |vm, frame, [object]| {
                frame.set(holder, object);
                frame.set(this, if is_with { object } else { Value::UNDEFINED });
                Ok(vm.has_with_binding(object.known_object(), key)?.into())
            });
            arms.push((has_name, Lowered::local(holder)));
        }
        let none = self.write_local(this, Lowered::undefined());
        let none = self.write_local(holder, none);
        let search = self.choice(arms, none);
        let search = self.touching_anything(search);
        // A call takes its `this` from the first of these, and a second use of the place needs the other.
        new_place(
            kind,
            vec![search, Lowered::local(holder)],
            vec![Lowered::local(this), Lowered::local(holder)],
            position,
        )
    }

    fn member_place(&mut self, member: &'a Member, usage: Usage) -> Place<'a> {
        let mut object = self.link(&member.object, Naming::Anonymous);
        if member.optional {
            object = self.guard(object);
        }
        // Taken now, since they are in use while the key is evaluated.
        let first_slot = if usage == Usage::Twice { self.temporaries(3) } else { 0 };
        let (key, position) = match &member.property {
            MemberProperty::Named(name) => {
                (Lowered::constant(self.key(&name.name).to_compact_value()), name.span.start)
            }
            MemberProperty::Private(name) => (self.hidden(self.scope, &name.name), name.span.start),
            MemberProperty::Computed { key, bracket } => (self.expression(key), *bracket),
        };
        let name = key.as_constant().and_then(PropertyKey::from_ready).filter(|key| key.as_index().is_none());
        let (kind, mut operands) = match (&member.object.kind, name) {
            (E::Super, _) => (PlaceKind::Super, vec![object, key, self.super_base()]),
            (_, Some(name)) => (PlaceKind::Property(name), vec![object]),
            (_, None) => (PlaceKind::Element, vec![object, key]),
        };
        let repeats = if usage == Usage::Twice { self.share(&mut operands, first_slot, position) } else { Vec::new() };
        new_place(kind, operands, repeats, position)
    }

    /// Makes an object, and perhaps a key and a base, leave their values in slots. Gives what fetches those again.
    fn share(&mut self, operands: &mut Vec<Lowered>, first_slot: u32, position: u32) -> Vec<Lowered> {
        let effects = Effects::sum(&*operands);
        let is_element = operands.len() == 2;
        let mut repeats: Vec<Lowered> = Vec::new();
        for (slot, operand) in (first_slot..).zip(std::mem::take(operands)) {
            let is_key = is_element && slot > first_slot;
            let is_steady = match operand.form {
                // A key that is an object must be converted only once.
                _ if is_key => operand.as_constant().is_some_and(|key| !key.is_object()),
                Form::Local(local) => !effects.may_write(local.0),
                _ => true,
            };
            if is_steady && let Some(copy) = operand.copy() {
                operands.push(operand);
                repeats.push(copy);
                continue;
            }
            operands.push(if is_key && let Some(object) = repeats[0].copy() {
                let (key, object) = (operand, object.into_input());
                let node = fuse!(key in [Local] => Node::new(SharedKey { key, object, slot, position }));
                Lowered::new(node, key.effects.writing(slot))
            } else {
                self.write_local(slot, operand)
            });
            repeats.push(Lowered::local(slot));
        }
        repeats
    }

    fn super_base(&mut self) -> Lowered {
        let home =
            self.scopes.receiver(self.scope).and_then(|(scope, receiver)| Some(self.hidden(scope, receiver.home?)));
        self.prototype_of(home.unwrap_or_else(Lowered::undefined))
    }

    /// The prototype of a home object or a class, which are ordinary objects.
    pub fn prototype_of(&mut self, object: Lowered) -> Lowered {
        object.unary(0, |_, object| {
            Ok(object.as_object().and_then(|object| object.shape().prototype()).map_or(Value::NULL, Value::from))
        })
    }

    pub fn load(&mut self, place: &mut Place<'a>) -> Lowered {
        let (mut operands, position) = (place.take_operands(), place.position);
        match place.kind {
            PlaceKind::Name { name, binding, usage } => {
                let variable = self.load_variable(name, binding, usage, position);
                let Some(holder) = operands.pop() else { return variable };
                let (key, is_strict) = (self.key(name), self.is_strict);
                let property = self.apply(position, [holder], move |vm, _, [holder]| {
                    match vm.get_if_present(holder.known_object(), key)? {
                        None if is_strict => Err(vm.not_defined(key)),
                        value => Ok(value.unwrap_or_default()),
                    }
                });
                self.dynamically(place, operands, property, variable)
            }
            PlaceKind::Property(key) => {
                let [object] = array(operands);
                self.get_property(object, key, position)
            }
            PlaceKind::Element => {
                let [object, key] = array(operands);
                self.get_element(object, key, position)
            }
            PlaceKind::Super => self.apply(position, array(operands), move |vm, _, [this, key, base]| {
                let key = to_key_of(vm, base, key, position)?;
                let Some(base) = base.as_object() else { return vm.get_value(base, key) };
                vm.get_with_receiver(base, key, this)
            }),
            PlaceKind::Invalid => self.invalid_target(operands, position),
        }
    }

    /// Finds out which object has a name, if that has not been done, and then picks one of two ways to use it.
    fn dynamically(
        &mut self,
        place: &Place,
        mut search: Vec<Lowered>,
        as_property: Lowered,
        as_variable: Lowered,
    ) -> Lowered {
        let holder = place.repeats.last().and_then(Lowered::copy).unwrap_or_else(Lowered::undefined);
        search.push(self.conditional(holder, as_property, as_variable));
        self.sequence(search)
    }

    fn invalid_target(&mut self, mut operands: Vec<Lowered>, position: u32) -> Lowered {
        operands.push(self.fail(position, |vm| vm.reference_error("Invalid left-hand side in assignment")));
        self.sequence(operands)
    }

    fn load_variable(&mut self, name: &str, binding: Option<BindingId>, usage: Usage, position: u32) -> Lowered {
        match (binding, name) {
            (Some(binding), _) => self.read_binding(binding, position),
            (None, "undefined") => Lowered::undefined(),
            (None, "NaN") => Lowered::constant(Value::NAN),
            (None, "Infinity") => Lowered::constant(f64::INFINITY),
            (None, _) => {
                let key = self.key(name);
                let read = match usage {
                    Usage::Typeof => {
                        self.apply(position, [], move |vm, _, []| Ok(vm.read_global(key)?.unwrap_or_default()))
                    }
                    _ => Lowered::leaf(Global::new(key, position)),
                };
                self.touching_global(key, Mode::Read, read)
            }
        }
    }

    pub fn get_property(&mut self, object: Lowered, key: PropertyKey, position: u32) -> Lowered {
        let object = self.touching_property(object, key);
        let (effects, cache) = (object.effects.clone(), ReadCache::new(key, position));
        let node = match object.form {
            _ if key.is("length") => {
                fuse!(object in [Local, Field] => Node::new(GetLength(GetProperty { object, cache })))
            }
            Form::Local(object) => return Form::Field(GetProperty { object, cache }).into(),
            _ => {
                fuse!(object in [Constant, Captured, Fixed, Shared, Field] => Node::new(GetProperty { object, cache }))
            }
        };
        Lowered::new(node, effects)
    }

    pub fn get_element(&mut self, mut object: Lowered, mut key: Lowered, position: u32) -> Lowered {
        if self.vm.is_witnessed() {
            return self.witnessed_read([object, key], position);
        }
        let effects = self.siblings([&mut object, &mut key]);
        let node = fuse!(object in [Local, Constant, Captured, Fixed, Shared, Field] => {
            fuse!(key in [Local, Constant, Update] => Node::new(GetElement { object, key, position }))
        });
        Lowered::new(node, effects)
    }

    pub fn set_property(
        &mut self,
        mut object: Lowered,
        key: PropertyKey,
        mut value: Lowered,
        kind: WriteKind,
        position: u32,
    ) -> Lowered {
        if self.vm.is_witnessed() {
            return self.witnessed_write([object, Lowered::constant(key.to_compact_value()), value], kind, position);
        }
        let effects = self.siblings([&mut object, &mut value]);
        let cache = WriteCache::new(key, position, kind);
        let node = fuse!(object in [Local] => fuse!(value in [Local, Constant] => {
            Node::new(SetProperty { object, value, cache })
        }));
        Lowered::new(node, effects)
    }

    fn set_element(&mut self, operands: [Lowered; 3], kind: WriteKind, position: u32) -> Lowered {
        if self.vm.is_witnessed() {
            return self.witnessed_write(operands, kind, position);
        }
        let [mut object, mut key, mut value] = operands;
        let effects = self.siblings([&mut object, &mut key, &mut value]);
        let node = fuse!(object in [Local, Constant, Field] => fuse!(key in [Local, Update] => {
            fuse!(value in [Local, Constant] => Node::new(SetElement { object, key, value, kind, position }))
        }));
        Lowered::new(node, effects)
    }

    /// Assigns to a place. Its operands are evaluated before `value`, which may load from the same place.
    pub fn store(
        &mut self,
        place: &mut Place<'a>,
        value: impl FnOnce(&mut Self, &mut Place<'a>) -> Lowered,
    ) -> Lowered {
        let (position, is_strict) = (place.store_position, self.is_strict);
        let kind = if is_strict { WriteKind::Strict } else { WriteKind::Sloppy };
        let mut operands = place.take_operands();
        let value = value(self, place);
        match place.kind {
            PlaceKind::Name { name, binding, .. } => {
                let Some(holder) = operands.pop() else {
                    return self.store_variable(name, binding, value, place.position);
                };
                let (key, slot) = (self.key(name), self.temporary());
                operands.push(self.write_local(slot, value));
                let property = self.apply(position, [holder, Lowered::local(slot)], move |vm, _, [holder, value]| {
                    vm.write_object_binding(holder.known_object(), key, value, is_strict).map(|()| value)
                });
                let variable = self.store_variable(name, binding, Lowered::local(slot), place.position);
                self.dynamically(place, operands, property, variable)
            }
            PlaceKind::Property(key) => {
                let [object] = array(operands);
                self.set_property(object, key, value, kind, position)
            }
            PlaceKind::Element => {
                let [object, key] = array(operands);
                self.set_element([object, key, value], kind, position)
            }
            PlaceKind::Super => {
                operands.push(self.touching_anything(value));
                self.apply(position, array(operands), move |vm, _, [this, key, base, value]| {
                    let key = to_key_of(vm, base, key, position)?;
                    let Some(base) = base.as_object() else { return vm.assign(base, key, value, true).map(|()| value) };
                    let verdict = vm.try_set(base, key, value, this)?;
                    if is_strict {
                        vm.insist(verdict, this, Some(key))?;
                    }
                    Ok(value)
                })
            }
            PlaceKind::Invalid => self.invalid_target(operands, position),
        }
    }

    fn store_variable(&mut self, name: &str, binding: Option<BindingId>, value: Lowered, position: u32) -> Lowered {
        if let Some(binding) = binding {
            return self.assign_binding(binding, value, position);
        }
        let key = self.key(name);
        let value = self.touching_global(key, Mode::Write, value);
        let (effects, global) = (value.effects.clone(), Global::new(key, position));
        Lowered::new(Node::new(WriteGlobal { global, value: value.into_node(), is_strict: self.is_strict }), effects)
    }

    /// The slot of a place that is a local variable and needs no checks.
    pub fn assignable_slot(&mut self, place: &Place) -> Option<u32> {
        let PlaceKind::Name { binding: Some(id), .. } = place.kind else { return None };
        let is_mutable = !matches!(self.scopes[id].kind, BindingKind::Const | BindingKind::OwnName);
        match self.read_binding(id, place.position).form {
            Form::Local(local) if is_mutable && place.operands.is_empty() => Some(local.0),
            _ => None,
        }
    }

    pub fn delete(&mut self, target: &'a Expression) -> Lowered {
        let mut place = match &target.kind {
            E::OptionalChain(chain) => return self.optional_chain(Value::TRUE, |this| this.delete(chain)),
            E::Identifier(_) | E::Member(_) => self.place(target, Usage::Once),
            _ => {
                let evaluated = self.link(target, Naming::Anonymous);
                return self.sequence([evaluated, Lowered::constant(true)]);
            }
        };
        let (mut operands, position) = (place.take_operands(), place.position);
        match place.kind {
            PlaceKind::Name { name, binding, .. } => {
                let key = self.key(name);
                let variable = self.apply(position, [], move |vm, _, []| {
                    vm.touch(Touch::Anything);
                    let is_property = binding.is_none() && !vm.realm.lexicals.contains_key(&key);
                    Ok((is_property && vm.try_delete(vm.global(), key)?.is_ok()).into())
                });
                let Some(holder) = operands.pop() else { return variable };
                let property = self.delete_property([holder, Lowered::constant(key.to_compact_value())], position);
                self.dynamically(&place, operands, property, variable)
            }
            PlaceKind::Super | PlaceKind::Invalid => {
                operands.push(self.fail(position, |vm| vm.reference_error("Unsupported reference to 'super'")));
                self.sequence(operands)
            }
            PlaceKind::Property(key) => {
                operands.push(Lowered::constant(key.to_compact_value()));
                self.delete_property(array(operands), position)
            }
            PlaceKind::Element => self.delete_property(array(operands), position),
        }
    }

    fn delete_property(&mut self, operands: [Lowered; 2], position: u32) -> Lowered {
        let is_strict = self.is_strict;
        self.apply(position, operands, move |vm, _, [target, key]| {
            let (object, key) = (vm.to_object(target)?, vm.to_property_key(key)?);
            vm.touch(Touch::Whole(object, Mode::Write));
            let verdict = vm.try_delete(object, key)?;
            if is_strict {
                vm.insist(verdict, object, Some(key)).map(|()| Value::TRUE)
            } else {
                Ok(verdict.is_ok().into())
            }
        })
    }
}

fn new_place(kind: PlaceKind, operands: Vec<Lowered>, repeats: Vec<Lowered>, position: u32) -> Place {
    Place { kind, operands, repeats, position, store_position: position }
}
