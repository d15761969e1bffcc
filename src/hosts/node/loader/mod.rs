//! Loads a program's files: CommonJS, ES modules, and each from the other.

mod commonjs;
mod entry;
mod esm;
mod export_names;
mod file_url;
mod package;
mod resolve;

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

pub(super) use commonjs::MODULE;
pub use entry::compile_entry;
pub(super) use entry::{note_unsettled_entry, run_entry};
pub use file_url::{path_from_url, url_from_path};
use loopscope_grammar::ast::{PatternKind, StatementKind, VariableKind};
use loopscope_grammar::{SyntaxError, SyntaxErrorKind};

use super::errors::throw_coded;
use super::fs::{read_file, throw_file_error};
use crate::builtins::error::{ERROR, SYNTAX_ERROR};
use crate::builtins::json;
use crate::diagnostics::throw_syntax_error;
use crate::heap::{MAX_STRING_LENGTH, Value};
use crate::hosts::Environment;
use crate::interpreter::{Script, ScriptKind, Source};
use crate::modules;
use crate::runtime::{Completion, Vm};
use crate::system::decode;

const COMMONJS_PARAMETERS: &[&str] = &["exports", "require", "module", "__filename", "__dirname"];

enum Compiled {
    CommonJs(Arc<Script>),
    Module(Arc<Script>),
}

pub(super) fn install(vm: &mut Vm) {
    modules::install_loader(vm, Rc::new(esm::NodeLoader));
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn read(vm: &mut Vm, path: &Path) -> Completion<String> {
    let bytes = read_file(vm, path)?.map_err(|error| throw_file_error(vm, &error, "open", &[path.to_owned()]))?;
    Ok(decode(&bytes))
}

fn compile_file(vm: &mut Vm, path: &Path) -> Completion<Compiled> {
    if extension(path) == "node" {
        let message = format_args!("loopscope cannot load the native addon {}", path.display());
        return Err(throw_coded(vm, &ERROR, "ERR_DLOPEN_DISABLED", message));
    }
    let source = Source::new(path.to_string_lossy(), read(vm, path)?);
    compile(vm, path, &source)
}

/// The extension decides which kind of module a file is, or else its package does, or else its syntax.
fn compile(vm: &mut Vm, path: &Path, source: &Arc<Source>) -> Completion<Compiled> {
    let environment = Environment::of(vm);
    let is_module = match extension(path).as_str() {
        "mjs" => Some(true),
        "cjs" => Some(false),
        _ if environment.program.path.is_none() && Arc::ptr_eq(source, &environment.program.source) => None,
        _ => package::enclosing(vm, path.parent().unwrap_or(path))?.and_then(|package| package.is_module()),
    };
    let as_commonjs = || {
        let script = environment.compile(source, ScriptKind::FunctionBody(COMMONJS_PARAMETERS))?;
        redeclared_parameter(&script).map_or(Ok(Compiled::CommonJs(script)), Err)
    };
    let as_module = || environment.compile(source, ScriptKind::Module).map(Compiled::Module);
    let compiled = match is_module {
        Some(true) => as_module(),
        Some(false) => as_commonjs(),
        None => as_commonjs().or_else(|error| match error.kind {
            SyntaxErrorKind::ModuleSyntax => as_module().map_err(|second| {
                // An `await` in a plain function is no sign of a module, and the first error says it better.
                if second.span.start == error.span.start { error } else { second }
            }),
            _ => Err(error),
        }),
    };
    if let Ok(Compiled::Module(script)) = &compiled {
        script.source.url.get_or_init(|| url_from_path(path));
    }
    compiled.map_err(|error| throw_syntax_error(vm, source, error))
}

/// Only an ES module can say `const require = ...`.
fn redeclared_parameter(script: &Script) -> Option<SyntaxError> {
    let mut declarators = script.program.body.iter().flat_map(|statement| match &statement.kind {
        StatementKind::Variables(variables) if variables.kind != VariableKind::Var => &variables.declarators[..],
        _ => &[],
    });
    declarators.find_map(|declarator| match &declarator.target.kind {
        PatternKind::Identifier(name) if COMMONJS_PARAMETERS.contains(&name.as_str()) => Some(SyntaxError {
            message: format!("Identifier '{name}' has already been declared"),
            span: declarator.target.span,
            kind: SyntaxErrorKind::ModuleSyntax,
            hint: None,
        }),
        _ => None,
    })
}

fn load_json(vm: &mut Vm, path: &Path) -> Completion<Value> {
    let text = read(vm, path)?;
    if text.len() > MAX_STRING_LENGTH {
        return Err(vm.invalid_string_length());
    }
    let text = vm.new_string(&text);
    vm.attempt(|vm| json::parse(vm, text))?.or_else(|error| {
        let message = vm.get_value(error, "message")?;
        let message = vm.to_text(message)?;
        Err(vm.throw_error(&SYNTAX_ERROR, &format_args!("{}: {message}", path.display())))
    })
}
