//! Matches uses with declarations, and then decides where each variable lives and what each closure captures.

use rustc_hash::FxHashSet;

use super::collect::{Access, Collector, Use};
use super::functions::has_simple_parameters;
use super::*;

/// For each `arguments` that is used, its most revealing use.
type ArgumentsUses = FxHashMap<BindingId, Access>;

impl Collector<'_> {
    pub fn resolve(mut self) -> Scopes {
        self.hoist_block_functions();
        let Collector { mut scopes, uses, direct_evals, exports, .. } = self;
        let mut arguments_uses = ArgumentsUses::default();
        for used in uses {
            let Resolution { dynamic, binding } = scopes.lookup(used.scope, used.name);
            for scope in dynamic {
                scopes.use_binding(scopes[scope].names[DYNAMIC], used.scope, used.position);
            }
            if let Some(binding) = binding {
                scopes.use_binding(binding, used.scope, used.position);
                scopes.note_access(binding, used.access, &mut arguments_uses);
            }
        }
        // An `eval` may do anything to whatever it can see, at any time.
        for scope in direct_evals.into_iter().collect::<FxHashSet<_>>() {
            for binding in scopes.visible_bindings(scope) {
                scopes.use_binding(binding, scope, 0);
                scopes.note_access(binding, Access::Write, &mut arguments_uses);
                scopes[binding].is_captured = true;
            }
        }
        let top = scopes[FunctionId::TOP].scope;
        for name in exports {
            let binding = scopes[top].names[name];
            (scopes[binding].is_used, scopes[binding].is_captured) = (true, true);
        }
        scopes.share_parameters_with_body();
        arguments_uses.into_iter().for_each(|(binding, access)| scopes.map_arguments(binding, access));
        scopes.choose_storage();
        for index in 0..scopes.crossings.len() {
            let (function, binding) = scopes.crossings[index];
            scopes.capture(function, binding);
        }
        scopes
    }

    /// In sloppy code a function in a block is also a `var`, unless that would be a conflict.
    fn hoist_block_functions(&mut self) {
        let global_lexicals: FxHashSet<Name> =
            self.scopes.escaping.iter().filter(|(_, kind)| kind.is_lexical()).map(|(name, _)| name.clone()).collect();
        for (block, name, function) in std::mem::take(&mut self.block_functions) {
            let Some(outer) = self.scopes[block].parent else { continue };
            let owner = self.scopes[self.scopes[block].function.unwrap_or(FunctionId::TOP)].scope;
            let is_parameter =
                self.scopes[owner].names.get(name).is_some_and(|&own| self.scopes[own].kind == BindingKind::Parameter);
            let is_global_lexical = self.scopes.var_scope(outer).is_none() && global_lexicals.contains(name);
            if !is_parameter && !is_global_lexical && !self.scopes.blocks_var(outer, name) {
                self.declare_var(outer, name, BindingKind::BlockFunction);
                self.scopes[function].escapes_block = true;
                // Reaching the declaration copies the one variable to the other.
                self.uses.push(Use { scope: block, name, position: u32::MAX, access: Access::Read });
                if let Some(scope) = self.scopes.var_scope(outer) {
                    self.uses.push(Use { scope, name, position: u32::MAX, access: Access::Write });
                }
            }
        }
    }
}

impl Scopes {
    /// A name that is declared again stays one variable. The later declaration wins, unless it is a mere `var`.
    pub(super) fn add_binding(&mut self, scope: ScopeId, name: &str, kind: BindingKind, ready_at: u32) {
        let fresh = BindingId(self.bindings.len() as u32);
        let id = *self[scope].names.entry(name.into()).or_insert(fresh);
        let binding = Binding {
            name: name.into(),
            kind,
            scope,
            storage: Storage::Slot,
            is_used: false,
            is_captured: false,
            is_reassigned: false,
            is_used_early: false,
            ready_at,
        };
        if id == fresh {
            self.bindings.push(binding);
        } else if kind == BindingKind::Function && self[id].kind == BindingKind::Parameter {
            self[id].is_reassigned = true;
        } else if kind != BindingKind::Hidden && (kind != BindingKind::Var || self[id].kind == BindingKind::OwnName) {
            self[id] = binding;
        }
    }

    pub(super) fn make_dynamic(&mut self, scope: ScopeId) {
        self[scope].is_dynamic = true;
        self.add_binding(scope, DYNAMIC, BindingKind::Hidden, 0);
    }

    /// Notes a use. One from an inner function may happen as soon as the owner makes the closure that leads to it.
    pub(super) fn use_binding(&mut self, id: BindingId, from: ScopeId, mut position: u32) {
        if let Some(owner) = self[self[id].scope].function
            && let Some(mut function) = self[from].function
            && function != owner
        {
            self.crossings.push((function, id));
            self[id].is_captured = true;
            while let Some(parent) = self[function].parent.filter(|&parent| parent != owner) {
                function = parent;
            }
            position = self[function].created_at;
        }
        self[id].is_used = true;
        self[id].is_used_early |= self.may_be_early(id, position);
    }

    fn note_access(&mut self, id: BindingId, access: Access, arguments_uses: &mut ArgumentsUses) {
        self[id].is_reassigned |= access == Access::Write;
        if self[id].kind == BindingKind::Arguments {
            let worst = arguments_uses.entry(id).or_insert(access);
            *worst = access.max(*worst);
        }
    }

    /// A `var` in a body that has a scope of its own starts as a copy of the parameter of its name.
    fn share_parameters_with_body(&mut self) {
        for index in 0..self.bindings.len() {
            if let Some(parameter) = self.shadowed_parameter(BindingId(index as u32)) {
                self[parameter].is_used = true;
            }
        }
    }

    pub(in crate::interpreter) fn shadowed_parameter(&self, id: BindingId) -> Option<BindingId> {
        let binding = &self[id];
        let parameters = self[binding.scope]
            .parent
            .filter(|_| binding.kind == BindingKind::Var && self[binding.scope].kind == ScopeKind::Body)?;
        self[parameters].names.get(&binding.name).copied().filter(|&own| self[own].kind != BindingKind::OwnName)
    }

    /// Ties `arguments` to the parameters, which puts those in cells, but only if the program could tell.
    fn map_arguments(&mut self, arguments: BindingId, access: Access) {
        let scope = self[arguments].scope;
        let Some(id) = self[scope].function else { return };
        // `arguments.callee` could call it again.
        self[id].runs_once &= access == Access::Length;
        let parameters: Vec<_> =
            self[scope].names.values().copied().filter(|&own| self[own].kind == BindingKind::Parameter).collect();
        let could_show = access > Access::Element
            || access == Access::Element && parameters.iter().any(|&own| self[own].is_reassigned);
        let is_tied = !self[id].is_strict
            && matches!(&self[id].body, Body::Function(function) if has_simple_parameters(function));
        if could_show && is_tied && parameters.iter().any(|&own| self[own].is_used) {
            self[id].maps_arguments = true;
            for parameter in parameters {
                let parameter = &mut self[parameter];
                (parameter.is_used, parameter.is_captured, parameter.is_reassigned) = (true, true, true);
            }
        }
    }

    fn choose_storage(&mut self) {
        // A parent comes before its children.
        for index in 0..self.functions.len() {
            let parent_runs_once = self.functions[index].parent.is_none_or(|parent| self[parent].runs_once);
            self.functions[index].runs_once &= parent_runs_once;
        }
        for id in (0..self.bindings.len() as u32).map(BindingId) {
            let (binding, scope) = (&self[id], &self[self[id].scope]);
            let is_entered_once = scope.function.is_none_or(|function| self[function].runs_once && !scope.repeats);
            let is_shared = binding.is_captured || binding.kind == BindingKind::Import || scope.function.is_none();
            self[id].storage = match (is_shared, is_entered_once) {
                (true, true) => Storage::Fixed,
                // A copy would be stale if the variable changed, or got its first value, after the closure was made.
                (true, false) if binding.is_reassigned || binding.is_used_early => Storage::Cell,
                _ => Storage::Slot,
            };
        }
    }

    /// A closure can only copy from its maker, so every function on the way to the owner captures the binding too.
    fn capture(&mut self, mut function: FunctionId, binding: BindingId) {
        let owner = self[self[binding].scope].function;
        while self[binding].storage != Storage::Fixed
            && Some(function) != owner
            && self[function].captures.insert(binding)
        {
            function = self[function].parent.unwrap_or(FunctionId::TOP);
        }
    }
}
