//! Loads a program's files: CommonJS, ES modules, and each from the other.

mod commonjs;
mod esm;
mod export_names;
mod file_url;
mod package;
mod resolve;

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

pub(super) use commonjs::MODULE;
pub use file_url::{path_from_url, url_from_path};
use loopscope_grammar::ast::{PatternKind, StatementKind, VariableKind};
use loopscope_grammar::{SyntaxError, SyntaxErrorKind};

use super::errors::throw_coded;
use super::fs::throw_file_error;
use super::process::Process;
use super::uncaught::{self, Origin};
use crate::builtins::error::{ERROR, SYNTAX_ERROR};
use crate::builtins::json;
use crate::builtins::promise::{Outcome, Promise, PromiseState, Reaction};
use crate::diagnostics::throw_syntax_error;
use crate::heap::{Instance, Value};
use crate::hosts::Environment;
use crate::interpreter::{Script, ScriptKind, Source};
use crate::modules::{self, Contents};
use crate::runtime::{Completion, Job, Vm};
use crate::system::Files;
use crate::trace_fields;

const COMMONJS_PARAMETERS: &[&str] = &["exports", "require", "module", "__filename", "__dirname"];
const UNSETTLED_TOP_LEVEL_AWAIT: i32 = 13;

enum Compiled {
    CommonJs(Arc<Script>),
    Module(Arc<Script>),
}

/// The entry, if it is an ES module.
#[derive(Default)]
struct Entry {
    end: Cell<Option<Instance<Promise>>>,
    ticks_since_failure: Cell<u32>,
}

trace_fields!(Entry: end);

pub(super) fn install(vm: &mut Vm) {
    modules::install_loader(vm, Rc::new(esm::NodeLoader));
}

pub(super) fn run_entry(vm: &mut Vm) -> Completion<()> {
    let environment = Environment::of(vm);
    let source = &environment.program.source;
    let path = environment.entry_path();
    match compile(vm, &path, source)? {
        Compiled::CommonJs(script) => commonjs::run_main(vm, &path, script),
        Compiled::Module(script) => {
            // Node's loader is asynchronous, so the body runs as a microtask, and its microtasks precede its ticks.
            let module = modules::define(vm, &url_from_path(&path), Contents::Source(script));
            vm.enqueue_job(Job::Host(evaluate_entry, module.into()));
            Ok(())
        }
    }
}

/// The program as `run_entry` would compile it.
pub fn compile_entry(vm: &mut Vm) -> Completion<Arc<Script>> {
    let environment = Environment::of(vm);
    let (Compiled::CommonJs(script) | Compiled::Module(script)) =
        compile(vm, &environment.entry_path(), &environment.program.source)?;
    Ok(script)
}

fn evaluate_entry(vm: &mut Vm, module: Value) -> Completion<()> {
    let promise = modules::evaluate(vm, module.downcast().expect("`run_entry` queued a module"))?;
    vm.state::<Entry>().end.set(Some(promise));
    vm.add_reaction(promise, Reaction::Native(end_entry, Value::UNDEFINED));
    Ok(())
}

fn end_entry(vm: &mut Vm, _: Value, outcome: Outcome) -> Completion<()> {
    outcome.map_or_else(|error| report_failure(vm, error), |_| Ok(()))
}

/// In Node the error first passes through three promises of the loader.
fn report_failure(vm: &mut Vm, error: Value) -> Completion<()> {
    let entry = vm.state::<Entry>();
    if entry.ticks_since_failure.replace(entry.ticks_since_failure.get() + 1) == 3 {
        return uncaught::handle(vm, error, Origin::Rejection);
    }
    vm.enqueue_job(Job::Host(report_failure, error));
    Ok(())
}

pub(super) fn note_unsettled_entry(vm: &mut Vm) {
    if vm.state::<Entry>().end.get().is_some_and(|promise| promise.state() == PromiseState::Pending) {
        let code = &vm.state::<Process>().exit_code;
        code.set(code.get().filter(|&code| code != 0).or(Some(UNSETTLED_TOP_LEVEL_AWAIT)));
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn read(vm: &mut Vm, path: &Path) -> Completion<String> {
    Environment::of(vm).files.read_text(path).map_err(|error| throw_file_error(vm, &error, "open", &[path]))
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
        let script = environment.program.compile(source, ScriptKind::FunctionBody(COMMONJS_PARAMETERS))?;
        redeclared_parameter(&script).map_or(Ok(Compiled::CommonJs(script)), Err)
    };
    let as_module = || environment.program.compile(source, ScriptKind::Module).map(Compiled::Module);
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
    let text = vm.new_string(&text);
    vm.attempt(|vm| json::parse(vm, text))?.or_else(|error| {
        let message = vm.get_value(error, "message")?;
        let message = vm.to_text(message)?;
        Err(vm.throw_error(&SYNTAX_ERROR, &format_args!("{}: {message}", path.display())))
    })
}
