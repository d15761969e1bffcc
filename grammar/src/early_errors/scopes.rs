//! Finds names that are declared twice.
//!
//! A scope's lexical names are entered before its statements are checked. A `var` then only has to look whether
//! one of them lies between itself and its function, and need not be entered at all.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use crate::ast::{StatementKind as S, *};
use crate::visit::walk_statements;

#[derive(Clone, Copy, PartialEq)]
pub enum Declared {
    Lexical,
    /// A plain function in a sloppy block, which another of its kind may repeat.
    SloppyFunction,
    /// A function's parameter or a `catch` clause's lone name, which a `var` may repeat.
    Parameter,
}

#[derive(Default)]
pub struct Scopes<'a> {
    /// The declarations of all open scopes, outermost first.
    entries: Vec<Entry<'a>>,
    innermost: FxHashMap<&'a str, usize>,
    /// Where the current scope's entries start.
    scope_start: usize,
    function_start: usize,
    /// The `var`s of a module's top level, which it may export.
    module_variables: FxHashSet<&'a str>,
}

struct Entry<'a> {
    name: &'a str,
    span: Span,
    declared: Declared,
    shadows: Option<usize>,
}

impl Scopes<'_> {
    pub fn declares(&self, name: &str) -> bool {
        self.innermost.contains_key(name) || self.module_variables.contains(name)
    }
}

impl<'a> Checker<'a> {
    pub(super) fn in_scope(&mut self, check: impl FnOnce(&mut Self)) {
        let outer_start = std::mem::replace(&mut self.scopes.scope_start, self.scopes.entries.len());
        check(self);
        let Scopes { entries, innermost, scope_start, .. } = &mut self.scopes;
        for entry in entries.drain(*scope_start..).rev() {
            match entry.shadows {
                Some(outer) => innermost.insert(entry.name, outer),
                None => innermost.remove(entry.name),
            };
        }
        *scope_start = outer_start;
    }

    /// A scope that no `var`, `break` or `continue` leaves.
    pub(super) fn in_function_scope(&mut self, check: impl FnOnce(&mut Self)) {
        let outer_start = std::mem::replace(&mut self.scopes.function_start, self.scopes.entries.len());
        let outer_labels = std::mem::take(&mut self.labels);
        self.in_scope(check);
        self.labels = outer_labels;
        self.scopes.function_start = outer_start;
    }

    /// The statements of a script or a function, where a function declaration acts like a `var`.
    pub(super) fn check_body(&mut self, body: &'a [Statement]) {
        for statement in body.iter().filter(|statement| declared_function(statement).is_none()) {
            self.declare_lexical_names(statement);
        }
        for name in body.iter().filter_map(|statement| declared_function(statement)?.name.as_ref()) {
            self.declare_variable(&name.name, name.span);
        }
        walk_statements(self, body);
    }

    pub(super) fn check_block_items(&mut self, items: &'a [Statement]) {
        items.iter().for_each(|item| self.declare_lexical_names(item));
        walk_statements(self, items);
    }

    pub(super) fn declare_lexical_names(&mut self, statement: &'a Statement) {
        match &statement.kind {
            S::Variables(Variables { kind: VariableKind::Let | VariableKind::Const, declarators }) => {
                declarators.iter().for_each(|declarator| self.declare_let_or_const(&declarator.target));
            }
            S::Function(function) => {
                let is_plain = !(self.context.strict || function.is_async || function.is_generator);
                let declared = if is_plain { Declared::SloppyFunction } else { Declared::Lexical };
                function.name.iter().for_each(|name| self.declare(&name.name, name.span, declared));
            }
            S::Class(class) => {
                class.name.iter().for_each(|name| self.declare(&name.name, name.span, Declared::Lexical))
            }
            S::Labelled { body, .. } => self.declare_lexical_names(body),
            S::Import(import) => {
                for ImportBinding { local, .. } in &import.bindings {
                    self.check_target_name(&local.name, local.span);
                    self.declare(&local.name, local.span, Declared::Lexical);
                }
            }
            S::Export(export) => {
                if let Export::Declaration(declaration) | Export::DefaultDeclaration(declaration) = &**export {
                    self.declare_lexical_names(declaration);
                }
            }
            _ => {}
        }
    }

    pub(super) fn declare_let_or_const(&mut self, pattern: &'a Pattern) {
        pattern.for_each_name(&mut |name, span| {
            if name == "let" && !self.context.strict {
                self.refuse(span, "let is disallowed as a lexically bound name");
            }
            self.declare(name, span, Declared::Lexical);
        });
    }

    pub(super) fn declare(&mut self, name: &'a str, span: Span, declared: Declared) {
        let earlier = self.enter_name(name, span, declared);
        if earlier.is_some_and(|earlier| earlier != declared || declared != Declared::SloppyFunction) {
            self.refuse_redeclaration(name, span);
        }
    }

    /// Gives how the same scope has already declared the name, if it has.
    pub(super) fn enter_name(&mut self, name: &'a str, span: Span, declared: Declared) -> Option<Declared> {
        let Scopes { entries, innermost, scope_start, .. } = &mut self.scopes;
        let slot = innermost.entry(name).or_insert(entries.len());
        if *slot < entries.len() && *slot >= *scope_start {
            return Some(entries[*slot].declared);
        }
        let shadows = Some(std::mem::replace(slot, entries.len())).filter(|&outer| outer < entries.len());
        entries.push(Entry { name, span, declared, shadows });
        None
    }

    pub(super) fn declare_variables(&mut self, pattern: &'a Pattern) {
        pattern.for_each_name(&mut |name, span| self.declare_variable(name, span));
    }

    fn declare_variable(&mut self, name: &'a str, span: Span) {
        let Scopes { entries, innermost, function_start, module_variables, .. } = &mut self.scopes;
        if self.context.at_top_level && self.context.is_async {
            module_variables.insert(name);
        }
        let clash = std::iter::successors(innermost.get(name).copied(), |&index| entries[index].shadows)
            .take_while(|index| index >= function_start)
            .find(|&index| entries[index].declared != Declared::Parameter);
        if let Some(lexical) = clash.map(|index| entries[index].span) {
            self.refuse_redeclaration(name, if lexical.start > span.start { lexical } else { span });
        }
    }

    pub(super) fn refuse_redeclaration(&mut self, name: &str, span: Span) {
        self.refuse(span, format!("Identifier '{name}' has already been declared"));
    }
}

/// The function that a statement declares, perhaps behind labels.
pub fn declared_function(statement: &Statement) -> Option<&Function> {
    match &without_labels(statement).kind {
        S::Function(function) => Some(function),
        _ => None,
    }
}

pub fn without_labels(mut statement: &Statement) -> &Statement {
    while let S::Labelled { body, .. } = &statement.kind {
        statement = body;
    }
    statement
}
