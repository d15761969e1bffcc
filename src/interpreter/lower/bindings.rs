//! Enters scopes, and reads and writes the variables that scope analysis found.

use loopscope_grammar::ast::Name;

use super::Lowering;
use super::functions::Naming;
use super::lowered::{Form, Lowered, fuse};
use crate::heap::{Value, Variable};
use crate::interpreter::nodes::*;
use crate::interpreter::scopes::{self, BindingId, BindingKind, DYNAMIC, ScopeId, ScopeKind, Setting, Storage};
use crate::runtime::{Mode, Vm};

/// Where a binding is, seen from the function being lowered.
pub enum Home {
    Frame(Capture),
    Fixed(Variable),
}

impl Home {
    /// The cell of a binding that has one.
    pub fn variable(&self, frame: crate::stack::Frame) -> Variable {
        match self {
            Home::Frame(place) => place.get(frame).known_variable(),
            Home::Fixed(variable) => *variable,
        }
    }
}

impl Lowering<'_> {
    /// Lowers `body` inside the scope that starts at `start`, if there is one. It appends to the scope's entry steps.
    pub fn in_scope<T>(&mut self, start: u32, kind: ScopeKind, body: impl FnOnce(&mut Self, Vec<Lowered>) -> T) -> T {
        let outer = self.scope;
        let result = self.releasing(|this| {
            let mut steps = Vec::new();
            if let Some(scope) = this.scopes.scope_at(start, kind) {
                this.scope = scope;
                this.create_bindings(&mut steps);
                this.hoist_functions(&mut steps);
            }
            body(this, steps)
        });
        self.scope = outer;
        result
    }

    /// Gives the present scope's variables their slots, cells and first values.
    pub fn create_bindings(&mut self, steps: &mut Vec<Lowered>) {
        let scope = &self.scopes[self.scope];
        for &id in scope.names.values() {
            let binding = &self.scopes[id];
            // A parameter or `var` that the call itself fills in.
            let is_placed = self.slots.get(&id).is_some_and(|&slot| slot < self.cleared_end);
            let is_hoisted = self.is_hoisted_by_linking(id);
            if is_placed || is_hoisted || !self.is_kept(id) {
                continue;
            }
            if binding.storage != Storage::Fixed {
                let slot = self.temporary();
                self.slots.insert(id, slot);
                if binding.storage == Storage::Cell {
                    steps.push(Lowered::leaf(NewCell { slot, value: Constant(Value::HOLE) }));
                } else if binding.is_used_early {
                    steps.push(self.write_local(slot, Lowered::constant(Value::HOLE)));
                }
            }
            let first_value = match (binding.kind, self.scopes.shadowed_parameter(id)) {
                (_, Some(parameter)) => self.read_binding(parameter, u32::MAX),
                (BindingKind::Var, None) => Lowered::undefined(),
                _ if binding.name == DYNAMIC && scope.kind != ScopeKind::With => {
                    self.apply(0, [], |vm, _, []| Ok(vm.new_object_with_prototype(None).into()))
                }
                _ => continue,
            };
            steps.push(self.initialize_binding(id, first_value));
        }
    }

    /// Whether `Vm::hoist_module` has already initialised it.
    fn is_hoisted_by_linking(&self, id: BindingId) -> bool {
        let binding = &self.scopes[id];
        self.scopes.setting == Setting::Module
            && self.scopes[binding.scope].kind == ScopeKind::Top
            && binding.storage == Storage::Fixed
    }

    pub fn hoist_functions(&mut self, steps: &mut Vec<Lowered>) {
        let scope = &self.scopes[self.scope];
        for (name, function) in &scope.functions {
            let binding = scope.names.get(name).copied();
            if binding.is_some_and(|binding| !self.scopes[binding].is_used || self.is_hoisted_by_linking(binding)) {
                continue;
            }
            let closure = self.closure(*function, Naming::Variable(scopes::function_name(name)));
            steps.push(match binding {
                Some(binding) => self.initialize_binding(binding, closure),
                None => self.assign_var(name, closure),
            });
        }
    }

    /// Assigns to a `var`, past any block or `with` that hides it.
    pub fn assign_var(&mut self, name: &Name, value: Lowered) -> Lowered {
        let key = self.key(name);
        let value = self.touching_anything(value);
        let Some(scope) = self.scopes.var_scope(self.scope) else {
            return self.apply(0, [value], move |vm, _, [value]| {
                let is_hidden = vm.realm.lexicals.contains_key(&key);
                if is_hidden { Ok(value) } else { vm.assign(vm.global().into(), key, value, false).map(|()| value) }
            });
        };
        match self.own_variable(scope, name) {
            Some(binding) => self.initialize_binding(binding, value),
            None => {
                let object = self.hidden(scope, DYNAMIC);
                self.apply(0, [object, value], move |vm, _, [object, value]| {
                    vm.assign(object, key, value, false).map(|()| value)
                })
            }
        }
    }

    /// What a `var` of this name in `scope` would be, if that is already declared.
    pub fn own_variable(&self, scope: ScopeId, name: &str) -> Option<BindingId> {
        self.scopes[scope].names.get(name).copied().filter(|&binding| self.scopes[binding].kind != BindingKind::OwnName)
    }

    pub fn home(&mut self, id: BindingId) -> Home {
        if self.scopes[id].storage == Storage::Fixed {
            return Home::Fixed(self.unit.variable(&self.vm.heap, id));
        }
        Home::Frame(match self.function.captures.get_index_of(&id) {
            Some(index) => Capture::Captured(Captured(index as u32)),
            None => Capture::Local(Local(self.slots[&id])),
        })
    }

    pub fn read_binding(&mut self, id: BindingId, position: u32) -> Lowered {
        let read = self.read_from_home(id, position);
        self.touching_binding(id, Mode::Read, read)
    }

    fn read_from_home(&mut self, id: BindingId, position: u32) -> Lowered {
        let binding = &self.scopes[id];
        let dead_zone = DeadZone { binding: id, position };
        let is_settled = !binding.is_reassigned && binding.kind != BindingKind::Import;
        match (self.home(id), binding.storage) {
            // Functions are lowered at their first call, by when most of what they use has its final value.
            (Home::Fixed(variable), _) if is_settled && !variable.get().is_hole() => Lowered::constant(variable.get()),
            (Home::Fixed(variable), _) => Form::Fixed(ReadCell(variable, dead_zone)).into(),
            (Home::Frame(Capture::Local(local)), Storage::Cell) => Lowered::leaf(ReadCell(local, dead_zone)),
            (Home::Frame(Capture::Captured(captured)), Storage::Cell) => {
                Form::Shared(ReadCell(captured, dead_zone)).into()
            }
            (Home::Frame(Capture::Captured(captured)), _) => Form::Captured(captured).into(),
            (Home::Frame(Capture::Local(local)), _) if self.needs_check(id, position) => {
                Lowered::leaf(CheckedLocal(local, dead_zone))
            }
            (Home::Frame(Capture::Local(local)), _) => Form::Local(local).into(),
        }
    }

    fn needs_check(&self, id: BindingId, position: u32) -> bool {
        self.scopes[id].is_used_early && self.scopes.may_be_early(id, position)
    }

    /// A variable of our own making, as seen from `scope`.
    pub fn hidden(&mut self, scope: ScopeId, name: &str) -> Lowered {
        self.scopes
            .lookup(scope, name)
            .binding
            .map_or_else(Lowered::undefined, |binding| self.read_binding(binding, u32::MAX))
    }

    /// The binding's value, or the hole if it has none yet.
    pub fn peek_binding(&mut self, id: BindingId) -> Lowered {
        match (self.home(id), self.scopes[id].storage) {
            (Home::Frame(Capture::Local(local)), Storage::Slot) => Form::Local(local).into(),
            (Home::Frame(Capture::Captured(captured)), Storage::Slot) => Form::Captured(captured).into(),
            (home, _) => self.apply(0, [], move |_, frame, []| Ok(home.variable(frame).get())),
        }
    }

    pub fn initialize_binding(&mut self, id: BindingId, value: Lowered) -> Lowered {
        if self.is_kept(id) { self.write_binding(id, value, None) } else { value }
    }

    /// Initialises a `let`, `const`, class or parameter of the present scope.
    pub fn initialize(&mut self, name: &str, value: Lowered) -> Lowered {
        if let Some(binding) = self.scopes.lookup(self.scope, name).binding {
            return self.initialize_binding(binding, value);
        }
        let key = self.key(name);
        let value = self.touching_global(key, Mode::Write, value);
        self.apply(0, [value], move |vm, _, [value]| {
            vm.realm.lexicals[&key].variable.set(value);
            Ok(value)
        })
    }

    pub fn assign_binding(&mut self, id: BindingId, value: Lowered, position: u32) -> Lowered {
        let binding = &self.scopes[id];
        let is_constant = matches!(binding.kind, BindingKind::Const | BindingKind::Import | BindingKind::OwnName);
        if binding.kind == BindingKind::OwnName && !self.is_strict {
            return value;
        }
        if !is_constant && (binding.storage != Storage::Slot || !self.needs_check(id, position)) {
            return self.write_binding(id, value, Some(DeadZone { binding: id, position }));
        }
        // The value is evaluated before either error, and the dead zone's comes before the constant's.
        let slot = self.temporary();
        let check = self.read_binding(id, position);
        let write = if is_constant {
            self.fail(position, Vm::assigned_constant)
        } else {
            self.write_binding(id, Lowered::local(slot), None)
        };
        let evaluate = self.write_local(slot, value);
        self.sequence([evaluate, check, write])
    }

    fn write_binding(&mut self, id: BindingId, value: Lowered, dead_zone: Option<DeadZone>) -> Lowered {
        let value = self.touching_binding(id, Mode::Write, value);
        let effects = value.effects.clone();
        let node = match self.home(id) {
            Home::Frame(Capture::Local(local)) if self.scopes[id].storage == Storage::Slot => {
                return self.write_local(local.0, value);
            }
            Home::Fixed(location) => fuse!(value in [Local] => Node::new(WriteCell { location, value, dead_zone })),
            Home::Frame(Capture::Local(location)) => {
                fuse!(value in [Local] => Node::new(WriteCell { location, value, dead_zone }))
            }
            Home::Frame(Capture::Captured(location)) => {
                fuse!(value in [Local] => Node::new(WriteCell { location, value, dead_zone }))
            }
        };
        Lowered::new(node, effects)
    }

    /// Gives each captured variable of a `for (let ...)` a new cell, so that each round's closures keep their own.
    pub fn renew_cells(&mut self) -> Vec<Lowered> {
        let cells = self.scopes[self.scope].names.values().filter(|&&id| self.scopes[id].storage == Storage::Cell);
        let renew = |&binding| {
            let slot = self.slots[&binding];
            Lowered::leaf(NewCell { slot, value: ReadCell(Local(slot), DeadZone { binding, position: 0 }) })
        };
        cells.map(renew).collect()
    }
}
