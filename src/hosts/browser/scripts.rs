//! Compiles and runs the scripts and modules that the library has fetched.
//!
//! The library passes a source as `{ name, text }`.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::call_library;
use crate::diagnostics::throw_syntax_error;
use crate::heap::{Object, Value};
use crate::hosts::Environment;
use crate::interpreter::{Script, ScriptKind, Source};
use crate::modules::{self, Contents, Loader, ModuleRequest};
use crate::runtime::{Call, Completion, Job, Throw, Vm};
use crate::trace_fields;

pub fn install_loader(vm: &mut Vm) {
    modules::install_loader(vm, Rc::new(PageLoader));
}

fn compile(vm: &mut Vm, source: Value, kind: ScriptKind) -> Completion<Arc<Script>> {
    let (name, text) = (vm.get_value(source, "name")?, vm.get_value(source, "text")?);
    let source = Source::new(vm.to_text(name)?, vm.to_text(text)?);
    Environment::of(vm).compile(&source, kind).map_err(|error| throw_syntax_error(vm, &source, error))
}

pub fn is_module(source: &Source) -> bool {
    Path::new(&source.name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mjs"))
}

/// The program, which is a lone script or module, as a page would compile it.
pub fn compile_entry(vm: &mut Vm) -> Completion<Arc<Script>> {
    let program = Environment::of(vm).program.clone();
    let kind = if is_module(&program.source) { ScriptKind::Module } else { ScriptKind::Classic };
    Environment::of(vm).compile(&program.source, kind).map_err(|error| throw_syntax_error(vm, &program.source, error))
}

/// `(source)`
pub fn run_classic(vm: &mut Vm, call: Call) -> Completion<Value> {
    let script = compile(vm, call.arg(0), ScriptKind::Classic)?;
    vm.run_script(script)
}

/// `(source)` gives the function whose body it is.
pub fn compile_function(vm: &mut Vm, call: Call) -> Completion<Value> {
    let script = compile(vm, call.arg(0), ScriptKind::FunctionBody(&[]))?;
    let unit = vm.new_unit(script);
    Ok(vm.top_level_function(unit).into())
}

/// For a timer whose handler is a string.
pub fn run_text(vm: &mut Vm, text: Value) -> Completion<Value> {
    let source = Source::new("<timer>", vm.to_text(text)?);
    let script = Script::compile(source.clone(), ScriptKind::Classic, vm.options().max_depth());
    let script = script.map_err(|error| throw_syntax_error(vm, &source, error))?;
    vm.run_script(script)
}

/// `(source)` gives the specifiers that a module imports.
pub fn imports_of(vm: &mut Vm, call: Call) -> Completion<Value> {
    let script = compile(vm, call.arg(0), ScriptKind::Module)?;
    let requests = modules::requests_of(&script);
    let specifiers: Vec<Value> = requests.iter().map(|request| vm.new_string(&request.specifier).into()).collect();
    Ok(vm.new_array(&specifiers).into())
}

/// `(url)` gives a promise for the end of the module, all of whose imports have been fetched.
pub fn run_module(vm: &mut Vm, call: Call) -> Completion<Value> {
    let url = vm.to_text(call.arg(0))?;
    let module = match modules::find(vm, &url) {
        Some(module) => module,
        None => load(vm, &url, false).map(|contents| modules::define(vm, &url, contents))?,
    };
    let promise = modules::evaluate(vm, module)?;
    let Some(Err(error)) = promise.outcome() else { return Ok(promise.into()) };
    vm.mark_promise_handled(promise);
    Err(vm.throw(error))
}

fn load(vm: &mut Vm, url: &str, is_json: bool) -> Completion<Contents> {
    let url = vm.new_string(url).into();
    let fetched = call_library(vm, "modules", if is_json { "dataOf" } else { "sourceOf" }, &[url])?;
    if is_json {
        Ok(Contents::Default(fetched))
    } else {
        compile(vm, fetched, ScriptKind::Module).map(Contents::Source)
    }
}

struct PageLoader;

impl Loader for PageLoader {
    fn resolve(&self, vm: &mut Vm, referrer: &str, request: &ModuleRequest) -> Completion<String> {
        if let Some((key, value)) = request.attributes.iter().find(|(key, value)| key != "type" || value != "json") {
            return Err(super::unsupported(vm, &format!("The import attribute {key}: {value:?}")));
        }
        let arguments = [vm.new_string(&request.specifier).into(), vm.new_string(referrer).into()];
        let url = call_library(vm, "modules", "resolve", &arguments)?;
        vm.to_text(url)
    }

    fn load(&self, vm: &mut Vm, name: &str, request: &ModuleRequest) -> Completion<Contents> {
        load(vm, name, !request.attributes.is_empty())
    }

    fn fill_import_meta(&self, vm: &mut Vm, name: &str, meta: Object) -> Completion<()> {
        let name = vm.new_string(name).into();
        call_library(vm, "modules", "fillImportMeta", &[meta.into(), name]).map(drop)
    }

    fn schedule_import(&self, vm: &mut Vm, referrer: &str, request: &ModuleRequest, start: Object) {
        let fetch = |vm: &mut Vm, import| call_library(vm, "modules", "fetchForImport", &[import]).map(drop);
        let (specifier, referrer) = (vm.new_string(&request.specifier).into(), vm.new_string(referrer).into());
        let import = vm.new_record([("specifier", specifier), ("referrer", referrer), ("start", start.into())]);
        vm.enqueue_job(Job::Host(fetch, import.into()));
    }

    fn throw_link_error(&self, vm: &mut Vm, source: &Arc<Source>, error: loopscope_grammar::SyntaxError) -> Throw {
        throw_syntax_error(vm, source, error)
    }
}

/// How far into the page's text the inline scripts have been found.
#[derive(Default)]
struct Cursor(Cell<usize>);

trace_fields!(Cursor);

/// `(text)` gives the page's next inline script with blanks in front, so that its lines and offsets are the page's.
pub fn keep_in_place(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (text, cursor, environment) = (vm.to_text(call.arg(0))?, vm.state::<Cursor>(), Environment::of(vm));
    let page = &environment.program.source.text;
    // The parser has turned each line ending into a line feed.
    let spellings = [text.clone(), text.replace('\n', "\r\n")];
    let found = spellings.iter().find_map(|text| Some((page[cursor.0.get()..].find(&format!(">{text}</"))? + 1, text)));
    let Some((distance, text)) = found else { return Ok(call.arg(0)) };
    let start = cursor.0.get() + distance;
    cursor.0.set(start + text.len());
    let blanks = page[..start].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
    Ok(vm.new_string(&blanks.chain(text.chars()).collect::<String>()).into())
}
