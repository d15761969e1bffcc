//! Adds probes when the VM has a monitor. Without one, each function here gives back what it was given.

use loopscope_grammar::ast::{Expression, ExpressionKind as E, Span, Statement, StatementKind as S};

use super::Lowering;
use super::bindings::Home;
use super::lowered::Lowered;
use crate::interpreter::nodes::*;
use crate::interpreter::scopes::{BindingId, BindingKind, FunctionId, ScopeKind, Storage};

/// Every step looks at each of these, and nobody could read more.
const MOST_VARIABLES: usize = 32;
/// How far into a scope, or into what a function uses from outside, to look for them.
const MOST_CANDIDATES: usize = 256;

impl<'a> Lowering<'a> {
    /// Library code is followed only into and out of its functions.
    fn is_followed(&self) -> bool {
        self.vm.is_monitored() && !self.script.source.is_internal
    }

    /// Whether a variable needs a home. One that nothing uses still does if it can be shown.
    pub fn is_kept(&self, id: BindingId) -> bool {
        let binding = &self.scopes[id];
        binding.is_used
            || self.is_followed()
                && binding.storage == Storage::Slot
                && matches!(binding.kind, BindingKind::Let | BindingKind::Const | BindingKind::Parameter)
    }

    pub fn probe_frame(&self, body: Node) -> Node {
        let is_internal = self.script.source.is_internal;
        if self.vm.is_monitored() { Node::new(FrameProbe { body, is_internal }) } else { body }
    }

    pub fn probe_coroutine(&self, body: Node) -> Node {
        let (coroutine_slot, is_generator) = (self.coroutine_slot, self.function.is_generator);
        if self.is_followed() { Node::new(CoroutineProbe { body, coroutine_slot, is_generator }) } else { body }
    }

    pub fn probe_expression(&self, expression: &Expression, lowered: Lowered) -> Lowered {
        let is_notable = matches!(
            expression.kind,
            E::Call(_) | E::New(_) | E::TaggedTemplate { .. } | E::Await(_) | E::Yield { .. }
        );
        if !self.is_followed() || !is_notable {
            return lowered;
        }
        lowered.wrap(|node| ExpressionProbe { expression: node, span: expression.span })
    }

    pub fn probe_statement(&mut self, statement: &Statement) -> Option<Lowered> {
        let span = match &statement.kind {
            _ if !self.is_followed() => return None,
            S::Empty | S::Function(_) | S::Block(_) | S::If { .. } | S::Try(_) | S::Labelled { .. } => return None,
            S::DoWhile { .. } | S::Import(_) | S::Export(_) => return None,
            _ => self.head(statement),
        };
        Some(Lowered::leaf(StepProbe { span: Some(span), variables: self.variables_at(span.start) }))
    }

    /// The test of an `if`, which is a step of its own.
    pub fn probed_test(&mut self, test: &'a Expression) -> Lowered {
        if !self.is_followed() {
            return self.expression(test);
        }
        let probe = StepProbe { span: Some(test.span), variables: self.variables_at(test.span.start) };
        let steps = [Lowered::leaf(probe), self.expression(test)];
        self.sequence(steps)
    }

    pub fn probe_loop(&self, statement: &Statement, lowered: Lowered) -> Lowered {
        if !self.is_followed() {
            return lowered;
        }
        lowered.wrap(|node| LoopProbe { statement: node, head: self.head(statement) })
    }

    pub fn probe_round(&mut self, body: &Statement) -> Option<Lowered> {
        self.is_followed()
            .then(|| Lowered::leaf(StepProbe { span: None, variables: self.variables_at(body.span.start) }))
    }

    pub fn probe_closure(&mut self, function: FunctionId, closure: Lowered) -> Lowered {
        let variables = if self.is_followed() { self.outer_variables(function) } else { Vec::new() };
        if variables.is_empty() {
            return closure;
        }
        closure.wrap(|node| ClosureProbe { closure: node, variables: variables.into() })
    }

    /// A statement without the statements inside it.
    fn head(&self, statement: &Statement) -> Span {
        let start = statement.span.start;
        let before = |body: &Statement| {
            let text = &self.script.source.text[start as usize..body.span.start as usize];
            Span { start, end: start + text.trim_end().len() as u32 }
        };
        match &statement.kind {
            S::While { body, .. } | S::With { body, .. } => before(body),
            S::For(header) => before(&header.body),
            S::ForEach(each) => before(&each.body),
            S::DoWhile { test: head, .. } | S::Switch { discriminant: head, .. } => head.span,
            _ => statement.span,
        }
    }

    /// The function's own variables that are in scope, outermost first, and then those that it uses from outside.
    fn variables_at(&mut self, position: u32) -> Box<[Visible]> {
        let (scopes, function) = (self.scopes, self.scopes[self.function.scope].function);
        let chain = scopes.chain(self.scope).take_while(|&scope| scopes[scope].function == function);
        let mut own: Vec<BindingId> = Vec::new();
        for &id in chain.flat_map(|scope| scopes[scope].names.values().take(MOST_CANDIDATES).rev()) {
            // A cell holds the hole until it is initialised, but a slot holds whatever was there before.
            let is_readable = scopes[id].storage != Storage::Slot || !scopes.may_be_early(id, position);
            let is_shadowed = own.iter().any(|&inner| scopes[inner].name == scopes[id].name);
            if own.len() < MOST_VARIABLES && is_readable && !is_shadowed && self.is_worth_showing(id) {
                own.push(id);
            }
        }
        let mut variables = if function == Some(FunctionId::TOP) { self.global_variables() } else { Vec::new() };
        variables.extend(own.into_iter().rev().filter_map(|id| self.visible(id)));
        variables.extend(function.map(|function| self.outer_variables(function)).unwrap_or_default());
        variables.into()
    }

    /// What a classic script declares at its top.
    fn global_variables(&mut self) -> Vec<Visible> {
        let declared = self.scopes.escaping.iter().take(MOST_CANDIDATES);
        let names = declared.filter(|(_, kind)| *kind != BindingKind::Function).take(MOST_VARIABLES);
        let global = |(name, _): &(loopscope_grammar::ast::Name, _)| {
            let whereabouts = Whereabouts::Global(self.key(name));
            Visible { name: name.clone(), binding: None, is_own: true, whereabouts }
        };
        names.map(global).collect()
    }

    fn outer_variables(&mut self, function: FunctionId) -> Vec<Visible> {
        let used = self.scopes.outer_variables(function).take(MOST_CANDIDATES);
        let shown: Vec<_> = used.filter(|&id| self.is_worth_showing(id)).take(MOST_VARIABLES).collect();
        shown.into_iter().filter_map(|id| self.visible(id)).collect()
    }

    /// A file's functions and imports, and the parameters that `require` gives it, would bury its variables.
    fn is_worth_showing(&self, id: BindingId) -> bool {
        let binding = &self.scopes[id];
        match (binding.kind, self.scopes[binding.scope].kind) {
            (_, ScopeKind::Class) => false,
            (BindingKind::Var | BindingKind::Let | BindingKind::Const | BindingKind::CatchName, _) => {
                !binding.name.starts_with('*')
            }
            (BindingKind::Parameter | BindingKind::Function, scope) => scope != ScopeKind::Top,
            _ => false,
        }
    }

    fn visible(&mut self, id: BindingId) -> Option<Visible> {
        let (scopes, binding) = (self.scopes, &self.scopes[id]);
        let has_home =
            binding.storage == Storage::Fixed || self.slots.contains_key(&id) || self.function.captures.contains(&id);
        let whereabouts = match has_home.then(|| self.home(id))? {
            Home::Frame(place) => Whereabouts::Frame(place),
            Home::Fixed(variable) => Whereabouts::Fixed(variable),
        };
        let is_own = scopes[binding.scope].function == scopes[self.function.scope].function;
        Some(Visible { name: binding.name.clone(), binding: Some(id), is_own, whereabouts })
    }
}
