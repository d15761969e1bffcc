//! Shows what each stage has made of a script: its tokens, its syntax tree, its scopes and its nodes.

use std::sync::Arc;

use loopscope_grammar::{Goal, Options};

use super::nodes::outline::outline;
use super::scopes::{BindingId, Body, FunctionId, ScopeId, Setting, Storage};
use super::{Code, Script, lower};
use crate::runtime::Vm;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Tokens,
    SyntaxTree,
    Scopes,
    Nodes,
}

impl Vm {
    /// Runs nothing.
    pub fn show_stage(&mut self, script: &Arc<Script>, stage: Stage) -> String {
        match stage {
            Stage::Tokens => script.show_tokens(),
            Stage::SyntaxTree => loopscope_grammar::outline(&script.program),
            Stage::Scopes => script.show_scopes(),
            Stage::Nodes => self.show_nodes(script),
        }
    }

    /// A real run lowers a function at its first call, when it can also fold in the constants that have a value.
    fn show_nodes(&mut self, script: &Arc<Script>) -> String {
        let unit = self.new_unit(script.clone());
        let show = |function| {
            let (code, mut frame_size) = (Code::new(self, unit, function, self.heap.new_str(""), None), 0);
            let nodes = outline(|| {
                let executable = lower::function(self, &code);
                frame_size = executable.frame_size;
                executable
            });
            format!("{}, with a frame of {frame_size} slots\n{nodes}", script.function_title(function))
        };
        (0..script.scopes.functions.len() as u32).map(FunctionId).map(show).collect::<Vec<_>>().join("\n")
    }
}

impl Script {
    fn show_tokens(&self) -> String {
        let goal = match self.scopes.setting {
            Setting::Module => Goal::Module,
            Setting::FunctionBody(_) => Goal::FunctionBody,
            _ => Goal::Script,
        };
        let tokens = loopscope_grammar::tokens(&self.source.text, &Options { goal, ..Options::default() });
        let lines = tokens.unwrap_or_default().into_iter().map(|(kind, span)| {
            let text = self.source.text[span.start as usize..span.end as usize].replace('\n', "\\n");
            let text = if text.is_empty() { "(inserted)" } else { &text };
            format!("{:<8} {:<22} {text}\n", self.place(span.start), format!("{kind:?}"))
        });
        lines.collect()
    }

    fn show_scopes(&self) -> String {
        let mut children = vec![Vec::new(); self.scopes.scopes.len()];
        for (index, scope) in (0..).zip(&self.scopes.scopes) {
            scope.parent.inspect(|parent| children[parent.0 as usize].push(ScopeId(index)));
        }
        let (mut text, mut waiting) = (String::new(), vec![(self.scopes[FunctionId::TOP].scope, 0)]);
        while let Some((scope, depth)) = waiting.pop() {
            for (index, line) in self.describe_scope(scope).iter().enumerate() {
                text += &format!("{}{line}\n", "  ".repeat(depth + index.min(1)));
            }
            waiting.extend(children[scope.0 as usize].iter().rev().map(|&child| (child, depth + 1)));
        }
        text
    }

    /// A title, and a line for each variable that is declared here or used from outside.
    fn describe_scope(&self, id: ScopeId) -> Vec<String> {
        let (scopes, scope) = (&self.scopes, &self.scopes[id]);
        let function = scope.function.filter(|&function| scopes[function].scope == id);
        let title = function.map_or_else(
            || format!("{} scope at {}", format!("{:?}", scope.kind).to_lowercase(), self.place(scope.start)),
            |function| self.function_title(function),
        );
        let mut lines = vec![title];
        if function == Some(FunctionId::TOP) {
            let kind = |kind| format!("{kind:?}").to_lowercase();
            lines.extend(scopes.escaping.iter().map(|(name, own)| format!("{name}: {}, global", kind(own))));
        }
        lines.extend(scope.names.values().filter_map(|&binding| self.describe_binding(binding)));
        let outer = function.into_iter().flat_map(|function| scopes.outer_variables(function));
        lines.extend(outer.map(|binding| match scopes[binding].storage {
            Storage::Slot => format!("captures a copy of {}", scopes[binding].name),
            Storage::Cell => format!("captures the cell of {}", scopes[binding].name),
            Storage::Fixed => format!("points to the cell of {}", scopes[binding].name),
        }));
        lines
    }

    /// `None` for a variable that the program has neither declared nor used.
    fn describe_binding(&self, id: BindingId) -> Option<String> {
        use super::scopes::BindingKind::*;
        let binding = &self.scopes[id];
        let is_implicit = matches!(binding.kind, Hidden | Arguments | OwnName)
            || binding.kind == Parameter && binding.scope == self.scopes[FunctionId::TOP].scope;
        let kind = match binding.kind {
            Hidden => "implicit".to_owned(),
            OwnName => "its own name".to_owned(),
            CatchName => "exception".to_owned(),
            BlockFunction => "var of a block's function".to_owned(),
            kind => format!("{kind:?}").to_lowercase(),
        };
        let storage = match binding.storage {
            _ if !binding.is_used && is_implicit => return None,
            _ if !binding.is_used => "unused",
            Storage::Slot => "in a slot",
            Storage::Cell => "in a cell",
            Storage::Fixed => "in a fixed cell",
        };
        let notes = [
            (binding.is_captured, ", captured"),
            (binding.is_reassigned, ", assigned"),
            (
                binding.is_used_early && matches!(binding.kind, Let | Const | Parameter),
                ", may be used in its dead zone",
            ),
        ];
        let notes: String = notes.iter().filter(|(holds, _)| *holds).map(|&(_, note)| note).collect();
        Some(format!("{}: {kind}, {storage}{notes}", binding.name))
    }

    fn function_title(&self, id: FunctionId) -> String {
        let function = &self.scopes[id];
        let title = match &function.body {
            Body::Program => return "top level".to_owned(),
            Body::Function(literal) => match &literal.name {
                Some(name) => format!("function {}", name.name),
                None => "function".to_owned(),
            },
            Body::DefaultConstructor(_) => "default constructor".to_owned(),
            Body::Fields(_) => "field initialisers".to_owned(),
            Body::Statics(_) => "static initialisers".to_owned(),
        };
        format!("{title} at {}", self.place(function.span.start))
    }

    fn place(&self, offset: u32) -> String {
        let place = self.source.locate(offset);
        format!("{}:{}", place.line, place.column)
    }
}
