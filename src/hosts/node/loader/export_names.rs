//! Guesses a CommonJS module's exports from its text, since an `import` must know them before the module runs.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;
use loopscope_grammar::ast::{
    Argument, Call, Expression, ExpressionKind, MemberProperty, PatternElement, PatternKind, Property, PropertyName,
    Statement, StatementKind,
};
use loopscope_grammar::visit::{Visit, walk_expression, walk_statement, walk_statements};
use rustc_hash::FxHashMap;

use super::resolve::{Mode, Resolved, resolve};
use super::{Compiled, compile_file};
use crate::interpreter::Script;
use crate::runtime::{Completion, Vm};

/// The names that it assigns or defines, and those of the modules that it passes on.
pub fn detect(vm: &mut Vm, path: PathBuf, script: Arc<Script>) -> Completion<Vec<String>> {
    let (mut finder, mut seen) = (Finder::default(), IndexSet::from([path.clone()]));
    let mut pending = vec![(path, script)];
    while let Some((path, script)) = pending.pop() {
        finder.required.clear();
        walk_statements(&mut finder, &script.program.body);
        for specifier in std::mem::take(&mut finder.passed_on) {
            if let Ok(Some(Resolved::File(file))) = vm.attempt(|vm| resolve(vm, &specifier, &path, Mode::Require))?
                && seen.insert(file.clone())
                && let Ok(Compiled::CommonJs(script)) = vm.attempt(|vm| compile_file(vm, &file))?
            {
                pending.push((file, script));
            }
        }
    }
    Ok(finder.names.into_iter().collect())
}

#[derive(Default)]
struct Finder {
    names: IndexSet<String>,
    /// Specifiers.
    passed_on: Vec<String>,
    /// The specifier behind each variable that holds a required module.
    required: FxHashMap<String, String>,
}

impl<'a> Visit<'a> for Finder {
    fn visit_statement(&mut self, statement: &'a Statement) {
        if let StatementKind::Variables(declaration) = &statement.kind {
            self.required.extend(declaration.declarators.iter().filter_map(as_required_variable));
        }
        walk_statement(self, statement);
    }

    fn visit_expression(&mut self, expression: &'a Expression) {
        match &expression.kind {
            ExpressionKind::Assignment(assignment) => {
                if let PatternKind::Expression(target) = &assignment.target.kind {
                    self.assignment(target, &assignment.value);
                }
            }
            ExpressionKind::Call(call) => self.call(call),
            _ => {}
        }
        walk_expression(self, expression);
    }
}

impl Finder {
    fn assignment(&mut self, target: &Expression, value: &Expression) {
        if let Some((_, name)) = as_member(target).filter(|(object, _)| is_exports(object)) {
            self.names.insert(name);
        } else if is_exports(target) {
            self.passed_on.extend(as_require(value));
            if let ExpressionKind::Object(properties) = &value.kind {
                properties.iter().for_each(|property| self.property(property));
            }
        }
    }

    fn property(&mut self, property: &Property) {
        match property {
            Property::Value { key: PropertyName::Text(name), .. }
            | Property::Method { key: PropertyName::Text(name), .. } => {
                self.names.insert(String::from_utf16_lossy(name));
            }
            Property::Spread(source) => self.passed_on.extend(as_require(source)),
            _ => {}
        }
    }

    /// The calls that compilers emit.
    fn call(&mut self, call: &Call) {
        let name = match &call.callee.kind {
            ExpressionKind::Identifier(name) => Some(name.to_string()),
            _ => as_member(&call.callee).map(|(_, name)| name),
        };
        match (name.as_deref(), &call.arguments[..]) {
            (Some("defineProperty"), [target, key, _]) if is_exports(&target.value) => {
                self.names.extend(as_text(&key.value));
            }
            (Some("__exportStar" | "__export"), [source, ..]) => self.passed_on.extend(as_require(&source.value)),
            (Some("forEach"), [copier]) if copies_to_exports(&copier.value) => {
                let source = as_keys_of_variable(&call.callee).and_then(|name| self.required.get(name));
                self.passed_on.extend(source.cloned());
            }
            _ => {}
        }
    }
}

/// `name = require('specifier')`, perhaps through a compiler's wrapper.
fn as_required_variable(declarator: &PatternElement) -> Option<(String, String)> {
    let (PatternKind::Identifier(name), Some(value)) = (&declarator.target.kind, &declarator.initializer) else {
        return None;
    };
    let specifier = as_require(value).or_else(|| as_require(only_argument(value)?.1))?;
    Some((name.to_string(), specifier))
}

/// The `name` in `Object.keys(name).forEach`, which is how Babel and Rollup begin an `export *`.
fn as_keys_of_variable(for_each: &Expression) -> Option<&str> {
    let (callee, argument) = only_argument(as_member(for_each)?.0)?;
    let ExpressionKind::Identifier(name) = &argument.kind else { return None };
    as_member(callee).filter(|(object, method)| is_name(object, "Object") && method == "keys").map(|_| &**name)
}

fn copies_to_exports(function: &Expression) -> bool {
    struct Search(bool);
    impl<'a> Visit<'a> for Search {
        fn visit_expression(&mut self, expression: &'a Expression) {
            self.0 |= is_exports(expression);
            walk_expression(self, expression);
        }
    }
    let mut search = Search(false);
    search.visit_expression(function);
    search.0
}

/// The callee and the argument of a call that has one.
fn only_argument(expression: &Expression) -> Option<(&Expression, &Expression)> {
    let ExpressionKind::Call(call) = &expression.kind else { return None };
    let [Argument { value, .. }] = &call.arguments[..] else { return None };
    Some((&call.callee, value))
}

fn is_name(expression: &Expression, name: &str) -> bool {
    matches!(&expression.kind, ExpressionKind::Identifier(own) if own == name)
}

fn is_exports(expression: &Expression) -> bool {
    is_name(expression, "exports")
        || as_member(expression).is_some_and(|(object, name)| is_name(object, "module") && name == "exports")
}

fn as_text(expression: &Expression) -> Option<String> {
    if let ExpressionKind::String(text) = &expression.kind { Some(String::from_utf16_lossy(text)) } else { None }
}

fn as_member(expression: &Expression) -> Option<(&Expression, String)> {
    let ExpressionKind::Member(member) = &expression.kind else { return None };
    match &member.property {
        MemberProperty::Named(identifier) => Some((&member.object, identifier.name.to_string())),
        MemberProperty::Computed { key, .. } => Some((&member.object, as_text(key)?)),
        MemberProperty::Private(_) => None,
    }
}

fn as_require(expression: &Expression) -> Option<String> {
    only_argument(expression).filter(|(callee, _)| is_name(callee, "require")).and_then(|(_, value)| as_text(value))
}
