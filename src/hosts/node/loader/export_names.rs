//! Guesses a CommonJS module's exports from its text, since an `import` must know them before the module runs.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;
use loopscope_grammar::ast::{
    Argument, Call, Expression, ExpressionKind, MemberProperty, PatternKind, Property, PropertyName,
};
use loopscope_grammar::visit::{Visit, walk_expression, walk_statements};

use super::resolve::{Mode, Resolved, resolve};
use super::{Compiled, compile_file};
use crate::interpreter::Script;
use crate::runtime::{Completion, Vm};

/// The names that it assigns or defines, and those of the modules that it passes on.
pub fn detect(vm: &mut Vm, path: PathBuf, script: Arc<Script>) -> Completion<Vec<String>> {
    let (mut finder, mut seen) = (Finder::default(), IndexSet::from([path.clone()]));
    let mut pending = vec![(path, script)];
    while let Some((path, script)) = pending.pop() {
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
}

impl<'a> Visit<'a> for Finder {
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
            _ => {}
        }
    }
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
    let ExpressionKind::Call(call) = &expression.kind else { return None };
    let [Argument { value, .. }] = &call.arguments[..] else { return None };
    as_text(value).filter(|_| is_name(&call.callee, "require"))
}
