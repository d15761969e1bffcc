//! Lowers what happens on the way into a function, and the making of closures.
//!
//! ```text
//! callee | this | parameters | `var`s, or else `arguments` and the rest | discard | coroutine | variables, temporaries
//! ```

use loopscope_grammar::ast::{self, FunctionKind, PatternKind, Span};

use super::Lowering;
use super::bindings::Home;
use super::lowered::Lowered;
use super::patterns::Binder;
use crate::builtins::{async_function, async_generator, generator};
use crate::heap::{Attributes, PropertyKey, Value};
use crate::interpreter::Code;
use crate::interpreter::arguments::{ArgumentsTemplate, map_arguments};
use crate::interpreter::code::{Executable, Resumable};
use crate::interpreter::nodes::*;
use crate::interpreter::scopes::*;
use crate::interpreter::subject::Origin;
use crate::stack::Frame;

/// Where an anonymous function or class gets its `name`.
#[derive(Clone, Copy)]
pub enum Naming<'a> {
    Anonymous,
    Variable(&'a str),
    Key(PropertyKey),
    /// A key that is only known at run time, in this slot.
    KeyIn(u32),
    /// It has no name, but stack traces call it after this target.
    AssignedTo(Span),
}

impl<'a> Lowering<'a> {
    pub fn executable(mut self) -> Executable {
        let literal = if let Body::Function(function) = &self.function.body { Some(&**function) } else { None };
        let parameter_count = self.place_parameters(literal);
        let mut entry = self.place_vars_or_collect_arguments(literal, parameter_count);
        self.discard_slot = self.temporary();
        let (is_async, is_generator) = (self.function.is_async, self.function.is_generator);
        if is_async || is_generator {
            self.coroutine_slot = self.temporary();
        }
        let mut prologue = self.prologue(literal, parameter_count);
        let live = self.next_slot;
        let body = self.body();
        // A generator binds its parameters when it is called. An async function turns their errors into a rejection.
        let (body, resumable) = match (is_generator, is_async) {
            (true, _) => {
                entry.append(&mut prologue);
                (self.start_generator(live), Some(body))
            }
            (false, true) => (self.start_async_function(), Some(self.sequence(prologue.into_iter().chain([body])))),
            (false, false) => {
                entry.append(&mut prologue);
                (body, None)
            }
        };
        let body = self.sequence(entry.into_iter().chain([body])).into_node();
        Executable {
            body: self.probe_frame(body),
            frame_size: self.frame_size,
            parameter_count,
            cleared_end: self.cleared_end,
            coerces_this: !self.function.is_strict && self.used(THIS).is_some(),
            resumable: resumable.map(|body| Resumable {
                saved_count: body.effects.saved_count,
                body: self.probe_coroutine(body.into_node()),
            }),
            constants: self.constants,
            inner_functions: self.inner_functions,
        }
    }

    /// One of the function's own outermost bindings, if anything uses it.
    fn used(&self, name: &str) -> Option<BindingId> {
        self.scopes[self.function.scope].names.get(name).copied().filter(|&binding| self.is_kept(binding))
    }

    /// The names of the parameters that are not patterns.
    fn parameter_names(&self, literal: Option<&'a ast::Function>) -> Vec<Option<&'a str>> {
        let name = |each: &'a ast::PatternElement| {
            if let PatternKind::Identifier(name) = &each.target.kind { Some(name.as_str()) } else { None }
        };
        match (literal, &self.function.body, self.scopes.setting) {
            (Some(function), ..) => function.parameters.iter().map(name).collect(),
            (_, Body::Program, Setting::FunctionBody(names)) => names.iter().copied().map(Some).collect(),
            _ => Vec::new(),
        }
    }

    /// Leaves `this` and the parameters in the slots where they arrive, where that is possible.
    fn place_parameters(&mut self, literal: Option<&'a ast::Function>) -> u32 {
        let names = self.parameter_names(literal);
        self.temporaries(names.len() as u32);
        for (slot, name) in (Frame::THIS..).zip([Some(THIS)].iter().chain(&names)) {
            if let Some(id) = name.and_then(|name| self.used(name))
                && self.scopes[id].storage == Storage::Slot
                && (slot == Frame::THIS
                    || self.scopes[id].kind == BindingKind::Parameter && !self.scopes[id].is_used_early)
            {
                self.slots.insert(id, slot);
            }
        }
        names.len() as u32
    }

    /// Surplus arguments lie where the local variables go. So either the call overwrites them, or they are read first.
    fn place_vars_or_collect_arguments(
        &mut self,
        literal: Option<&ast::Function>,
        parameter_count: u32,
    ) -> Vec<Lowered> {
        let wants_arguments = self.used(ARGUMENTS).is_some_and(|id| self.scopes[id].kind == BindingKind::Arguments);
        let forwards_arguments =
            matches!(&self.function.body, Body::DefaultConstructor(class) if class.heritage.is_some());
        let wants_rest = forwards_arguments || literal.is_some_and(|function| function.rest.is_some());
        if !wants_arguments && !wants_rest {
            for &id in self.scopes[self.scope].names.values() {
                if matches!(
                    self.scopes[id],
                    Binding { kind: BindingKind::Var, storage: Storage::Slot, is_used: true, .. }
                ) {
                    let slot = self.temporary();
                    self.slots.insert(id, slot);
                }
            }
            self.cleared_end = self.next_slot;
            return Vec::new();
        }
        self.cleared_end = self.temporaries(2);
        let (arguments_slot, rest_slot) = (self.arguments_slot(), self.rest_slot());
        let has_callee = !self.is_strict && !self.scopes[self.scope].precedes_body;
        let template = wants_arguments.then(|| {
            let (template, sample) = ArgumentsTemplate::new(self.vm, has_callee);
            self.keep(sample);
            template
        });
        vec![self.apply(0, [], move |vm, frame, []| {
            let values = frame.slots(Frame::FIRST_ARGUMENT, vm.stack.top().argument_count() as usize);
            let arguments =
                template.as_ref().map(|template| template.instantiate(vm, frame.get(Frame::CALLEE), values).into());
            let rest = wants_rest
                .then(|| vm.unpinned_array(values.get(parameter_count as usize..).unwrap_or_default()).into());
            frame.set(arguments_slot, arguments.unwrap_or_default());
            frame.set(rest_slot, rest.unwrap_or_default());
            Ok(Value::UNDEFINED)
        })]
    }

    /// Where the `arguments` object is first put, in a function that has one.
    fn arguments_slot(&self) -> u32 {
        self.cleared_end
    }

    /// The same for the array of a rest parameter.
    pub fn rest_slot(&self) -> u32 {
        self.cleared_end + 1
    }

    /// The steps that give the function's outermost variables their first values.
    fn prologue(&mut self, literal: Option<&'a ast::Function>, parameter_count: u32) -> Vec<Lowered> {
        let mut steps = Vec::new();
        if matches!(self.function.body, Body::Program) {
            steps.extend(self.declare_escaping());
        }
        self.create_bindings(&mut steps);
        self.bind_implicit_variables(literal, &mut steps);
        if self.function.kind == FunctionKind::BaseConstructor {
            steps.push(self.initialize_fields(Lowered::local(Frame::THIS)));
        }
        for (index, name) in self.parameter_names(literal).into_iter().enumerate() {
            let slot = Frame::FIRST_ARGUMENT + index as u32;
            if let Some(element) = literal.map(|function| &function.parameters[index])
                && (name.is_none() || element.initializer.is_some())
            {
                let argument = &mut |_: &mut Self| Lowered::local(slot);
                steps.push(self.bind_element(element, Binder::Initialize, Origin::Unnamed, argument));
            } else if let Some(id) = name.and_then(|name| self.used(name))
                && self.scopes[id].kind == BindingKind::Parameter
                // It could not stay where it arrived.
                && self.slots.get(&id).is_none_or(|&own| own >= Frame::FIRST_ARGUMENT + parameter_count)
            {
                steps.push(self.initialize_binding(id, Lowered::local(slot)));
            }
        }
        if let Some(rest) = literal.and_then(|function| function.rest.as_ref()) {
            let slot = self.rest_slot();
            steps.push(self.bind(rest, Binder::Initialize, Origin::Unnamed, &mut |_| Lowered::local(slot)));
        }
        if self.scopes[self.scope].precedes_body {
            self.scope = self.scopes.scope_at(self.function.span.start, ScopeKind::Body).unwrap_or(self.scope);
            self.create_bindings(&mut steps);
        }
        self.hoist_functions(&mut steps);
        steps
    }

    /// `this`, `new.target`, `arguments` and the function's own name.
    fn bind_implicit_variables(&mut self, literal: Option<&'a ast::Function>, steps: &mut Vec<Lowered>) {
        for &id in self.scopes[self.scope].names.values().filter(|&&id| self.scopes[id].is_used) {
            let value = match (self.scopes[id].kind, self.scopes[id].name.as_str()) {
                (BindingKind::Hidden, THIS) if self.scopes[id].storage != Storage::Slot => Lowered::local(Frame::THIS),
                (BindingKind::Hidden, NEW_TARGET) => Lowered::leaf(NewTarget),
                (BindingKind::OwnName, _) => Lowered::local(Frame::CALLEE),
                (BindingKind::Arguments, _) if self.function.maps_arguments => self.mapped_arguments(literal),
                (BindingKind::Arguments, _) => Lowered::local(self.arguments_slot()),
                _ => continue,
            };
            steps.push(self.initialize_binding(id, value));
        }
    }

    fn mapped_arguments(&mut self, literal: Option<&'a ast::Function>) -> Lowered {
        let names = self.parameter_names(literal);
        let home = |(index, name): (usize, &Option<&str>)| {
            // Of two parameters with one name, only the last is tied.
            let id = self.used(name.filter(|_| !names[index + 1..].contains(name))?)?;
            Some(self.home(id))
        };
        let homes: Vec<_> = names.iter().enumerate().map(home).collect();
        self.apply(0, [Lowered::local(self.arguments_slot())], move |vm, frame, [plain]| {
            let variables = homes.iter().map(|home| home.as_ref().map(|home| home.variable(frame)));
            Ok(map_arguments(vm, plain.known_object(), variables).into())
        })
    }

    /// Declares what a classic script or sloppy `eval` adds to the global object, or to the function around it.
    fn declare_escaping(&mut self) -> Vec<Lowered> {
        let (scopes, unit) = (self.scopes, self.unit);
        let Some(scope) = scopes.var_scope(self.scope) else {
            return vec![self.apply(0, [], move |vm, _, []| {
                let scopes = &unit.script.scopes;
                vm.declare_globals(&scopes.escaping, scopes.setting != Setting::Classic).map(|()| Value::UNDEFINED)
            })];
        };
        let mut steps = Vec::new();
        for (name, _) in &scopes.escaping {
            if self.own_variable(scope, name).is_none() {
                let (key, object) = (self.key(name), self.hidden(scope, DYNAMIC));
                steps.push(self.apply(0, [object], move |vm, _, [object]| {
                    let existing = vm.get_value(object, key)?;
                    vm.put(object.known_object(), key, existing);
                    Ok(Value::UNDEFINED)
                }));
            }
        }
        steps
    }

    /// Yields the function's result.
    fn body(&mut self) -> Lowered {
        let body = match &self.function.body {
            Body::Function(function) => self.returning(&function.body),
            Body::Program => self.program(),
            Body::DefaultConstructor(class) => self.default_constructor(class),
            Body::Fields(class) => self.deferred_members(class, false),
            Body::Statics(class) => self.deferred_members(class, true),
        };
        if self.function.kind == FunctionKind::DerivedConstructor {
            self.derived_constructor_result(body)
        } else {
            body
        }
    }

    fn program(&mut self) -> Lowered {
        let statements = &self.script.program.body;
        if matches!(self.scopes.setting, Setting::Module | Setting::FunctionBody(_)) {
            return self.returning(statements);
        }
        let slot = self.temporary();
        self.completion_slot = Some(slot);
        let mut steps = vec![self.write_local(slot, Lowered::undefined())];
        self.append_statements(statements, &mut steps);
        self.sequence(steps.into_iter().chain([Lowered::local(slot)]))
    }

    /// Calling a generator only saves its first `live` slots, and returns the generator object.
    fn start_generator(&mut self, live: u32) -> Lowered {
        let slot = self.coroutine_slot;
        let create = if self.function.is_async { async_generator::create } else { generator::create };
        self.apply(self.function.span.start, [], move |vm, frame, []| {
            let coroutine = vm.new_coroutine(frame, slot);
            coroutine.save(frame, live, 0, 0);
            create(vm, frame.callee(), coroutine)
        })
    }

    fn start_async_function(&mut self) -> Lowered {
        let slot = self.coroutine_slot;
        self.apply(self.function.span.start, [], move |vm, frame, []| {
            let coroutine = vm.new_coroutine(frame, slot);
            async_function::start(vm, coroutine)
        })
    }

    /// A function expression, arrow or method.
    pub fn function_literal(&mut self, function: &'a ast::Function, naming: Naming) -> Lowered {
        let naming = function.name.as_ref().map_or(naming, |name| Naming::Variable(&name.name));
        self.closure(self.function_at(function.span.start, ScopeKind::Function), naming)
    }

    pub fn function_at(&self, start: u32, kind: ScopeKind) -> FunctionId {
        self.scopes.function_at(start, kind).expect("scope analysis has seen every function")
    }

    pub fn closure(&mut self, function: FunctionId, naming: Naming) -> Lowered {
        let kind = self.scopes[function].kind;
        let name = match naming {
            Naming::Variable(name) => Some(self.vm.heap.new_str(name)),
            Naming::Key(key) => self.vm.function_name(key, kind).ok(),
            _ => None,
        };
        let assigned_to = if let Naming::AssignedTo(span) = naming { Some(span) } else { None };
        let code =
            Code::new(self.vm, self.unit, function, name.unwrap_or_else(|| self.vm.heap.new_str("")), assigned_to);
        self.inner_functions.push(code);
        let captures = self.scopes[function]
            .captures
            .iter()
            .filter_map(|&id| if let Home::Frame(place) = self.home(id) { Some(place) } else { None });
        let closure = Lowered::leaf(MakeClosure { code, captures: captures.collect() });
        let closure = self.probe_closure(function, closure);
        let Naming::KeyIn(slot) = naming else { return closure };
        self.apply(0, [closure, Lowered::local(slot)], move |vm, _, [closure, key]| {
            let name = vm.to_property_key(key).and_then(|key| vm.function_name(key, kind))?;
            vm.put_with(closure.known_object(), "name", name, Attributes::CONFIGURABLE);
            Ok(closure)
        })
    }
}
