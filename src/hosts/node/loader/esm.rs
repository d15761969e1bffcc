//! Finds ES modules for the language, and lets them import built-in, CommonJS and JSON modules.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use loopscope_grammar::SyntaxError;
use url::{Position, Url};

use super::resolve::{Mode, Resolved, is_path, resolve};
use super::{Compiled, commonjs, compile_file, export_names, extension, path_from_url, url_from_path};
use crate::builtins::error::{ERROR, TYPE_ERROR};
use crate::diagnostics::throw_syntax_error;
use crate::heap::{Object, Value};
use crate::hosts::Environment;
use crate::hosts::node::errors::throw_coded;
use crate::hosts::node::fs::path_value;
use crate::hosts::node::modules::{require_builtin, stand_ins};
use crate::interpreter::{Script, ScriptKind, Source};
use crate::modules::{self, Contents, ImportStage, Loader, ModuleRequest, Obstacle};
use crate::runtime::{Call, Completion, Native, Throw, Vm};
use crate::system::path_to_text;

pub(super) struct NodeLoader;

impl Loader for NodeLoader {
    /// As counted in Node 24, so that an `import()` keeps its place among other promises.
    fn ticks_after(&self, stage: ImportStage) -> u32 {
        match stage {
            ImportStage::Loaded { new_levels: 0 } => 1,
            ImportStage::Loaded { new_levels } => 2 + 2 * new_levels,
            ImportStage::Failed => 3,
            ImportStage::Evaluated => 4,
        }
    }

    fn resolve(&self, vm: &mut Vm, referrer: &str, request: &ModuleRequest) -> Completion<String> {
        let name = resolve_url(vm, referrer, &request.specifier)?;
        check_attributes(vm, &name, request)?;
        if let Some(builtin) = name.strip_prefix("node:") {
            stand_ins::check_access(vm, builtin, &referrer_path(vm, referrer))?;
        }
        Ok(name)
    }

    fn load(&self, vm: &mut Vm, name: &str, _: &ModuleRequest) -> Completion<Contents> {
        let Some(path) = path_from_url(name) else {
            let exports = require_builtin(vm, name.trim_start_matches("node:"))?;
            let object = vm.to_object(exports)?;
            let names = vm.enumerable_own_keys(object)?.iter().map(ToString::to_string).collect();
            return Ok(synthetic(vm, name, names));
        };
        match extension(&path).as_str() {
            "json" => commonjs::load(vm, &path, Value::UNDEFINED).map(Contents::Default),
            "" | "js" | "mjs" | "cjs" => Ok(match compile_file(vm, &path)? {
                Compiled::Module(script) => Contents::Source(script),
                Compiled::CommonJs(script) => {
                    let mut names = export_names::detect(vm, path, script)?;
                    names.push("module.exports".to_owned());
                    synthetic(vm, name, names)
                }
            }),
            other => {
                let message = format_args!("Unknown file extension \".{other}\" for {}", path.display());
                Err(throw_coded(vm, &TYPE_ERROR, "ERR_UNKNOWN_FILE_EXTENSION", message))
            }
        }
    }

    fn fill_import_meta(&self, vm: &mut Vm, name: &str, meta: Object) -> Completion<()> {
        static RESOLVE: Native = Native::new("resolve", 1, resolve_for_meta);
        let (path, url) = (path_from_url(name).unwrap_or_default(), Value::from(vm.new_string(name)));
        for (key, path) in [("dirname", path.parent().unwrap_or(&path)), ("filename", &path)] {
            let text = path_value(vm, path);
            vm.put(meta, key, text);
        }
        let is_main = Environment::of(vm).entry_path() == path;
        let resolve = vm.new_native(&RESOLVE, &[url]);
        for (key, value) in [("main", is_main.into()), ("resolve", resolve.into()), ("url", url)] {
            vm.put(meta, key, value);
        }
        Ok(())
    }

    fn throw_link_error(&self, vm: &mut Vm, source: &Arc<Source>, error: SyntaxError) -> Throw {
        throw_syntax_error(vm, source, error)
    }
}

/// A relative specifier is a URL, whose query makes it a module of its own.
fn as_url(specifier: &str, referrer: &Path) -> Option<Url> {
    let base = Url::parse(&url_from_path(referrer)).ok().filter(|_| is_path(specifier));
    Url::options().base_url(base.as_ref()).parse(specifier).ok().filter(|url| url.scheme() != "node")
}

fn referrer_path(vm: &Vm, referrer: &str) -> PathBuf {
    path_from_url(referrer).unwrap_or_else(|| Environment::of(vm).settings.current_folder.join(referrer))
}

fn resolve_url(vm: &mut Vm, referrer: &str, specifier: &str) -> Completion<String> {
    let referrer = referrer_path(vm, referrer);
    let url = as_url(specifier, &referrer);
    let wanted = match &url {
        None => specifier.to_owned(),
        Some(url) => path_from_url(url.as_str()).map(|path| path_to_text(&path)).ok_or_else(|| {
            let message = format_args!("Only file and node URLs can be imported. Received '{}:'", url.scheme());
            throw_coded(vm, &ERROR, "ERR_UNSUPPORTED_ESM_URL_SCHEME", message)
        })?,
    };
    let query = url.as_ref().map_or("", |url| &url[Position::AfterPath..]);
    match resolve(vm, &wanted, &referrer, Mode::Import)? {
        Some(Resolved::Builtin(name)) => Ok(format!("node:{name}")),
        Some(Resolved::File(path)) => Ok(url_from_path(&path) + query),
        None => {
            let kind = if url.is_some() { "module" } else { "package" };
            let message = format_args!("Cannot find {kind} '{wanted}' imported from {}", referrer.display());
            Err(throw_coded(vm, &ERROR, "ERR_MODULE_NOT_FOUND", message))
        }
    }
}

/// Unlike an import, it does not ask that a path exist.
fn resolve_for_meta(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (referrer, specifier) = (vm.to_text(call.captured(0))?, vm.to_text(call.arg(0))?);
    let url = match as_url(&specifier, &referrer_path(vm, &referrer)) {
        Some(url) => url.into(),
        None => resolve_url(vm, &referrer, &specifier)?,
    };
    Ok(vm.new_string(&url).into())
}

fn check_attributes(vm: &mut Vm, name: &str, request: &ModuleRequest) -> Completion<()> {
    let is_json = name.split(['?', '#']).next().is_some_and(|path| extension(path.as_ref()) == "json");
    let unsupported = request.attributes.iter().find(|(key, value)| key != "type" || value != "json");
    let (code, message) = match (unsupported, request.attributes.is_empty(), is_json) {
        (Some((key, value)), ..) => (
            "ERR_IMPORT_ATTRIBUTE_UNSUPPORTED",
            format!("Import attribute \"{key}\" with value \"{value}\" is not supported"),
        ),
        (None, true, true) => {
            ("ERR_IMPORT_ATTRIBUTE_MISSING", format!("Module \"{name}\" needs an import attribute of \"type: json\""))
        }
        (None, false, false) => {
            ("ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE", format!("Module \"{name}\" is not of type \"json\""))
        }
        _ => return Ok(()),
    };
    Err(throw_coded(vm, &TYPE_ERROR, code, message))
}

/// A module whose default export is what `require` gives, and whose other exports are read from that.
fn synthetic(vm: &mut Vm, name: &str, mut names: Vec<String>) -> Contents {
    static EVALUATE: Native = Native::new("", 0, evaluate_synthetic);
    names.push("default".to_owned());
    let name = vm.new_string(name);
    let list: Vec<Value> = names.iter().map(|name| vm.new_string(name).into()).collect();
    let list = vm.new_array(&list);
    Contents::Synthetic { names, evaluate: vm.new_native(&EVALUATE, &[name.into(), list.into()]) }
}

fn evaluate_synthetic(vm: &mut Vm, call: Call) -> Completion<Value> {
    let name = vm.to_text(call.captured(0))?;
    let exports = match path_from_url(&name) {
        Some(path) => commonjs::load(vm, &path, Value::UNDEFINED)?,
        None => require_builtin(vm, name.trim_start_matches("node:"))?,
    };
    let values = vm.new_object_with_prototype(None);
    for name in vm.list_from_array_like(call.captured(1))? {
        let key = vm.to_property_key(name)?;
        let is_whole = key.is("default") || key.is("module.exports");
        let value = if is_whole { Ok(exports) } else { vm.attempt(|vm| vm.get_value(exports, key))? };
        vm.put(values, key, value.unwrap_or_default());
    }
    Ok(values.into())
}

/// `require` of an ES module, which gives its namespace.
pub(super) fn require_module(vm: &mut Vm, path: &Path, script: Arc<Script>) -> Completion<Value> {
    let url = url_from_path(path);
    let namespace = evaluate_now(vm, &url, script)?;
    if let Some(exports) = vm.get_if_present(namespace, "module.exports")? {
        return Ok(exports);
    }
    if !vm.has_property(namespace, "default")? || vm.has_property(namespace, "__esModule")? {
        return Ok(namespace.into());
    }
    // Compiled code looks for this mark before it reads `default`.
    let text = format!("export * from {url:?}; export {{ default }} from {url:?}; export const __esModule = true;");
    let source = Source::internal(format!("{url}#required"), text);
    let script = Script::compile(source.clone(), ScriptKind::Module, vm.options().max_depth())
        .map_err(|error| vm.syntax_error(error))?;
    evaluate_now(vm, &source.name, script).map(Value::from)
}

fn evaluate_now(vm: &mut Vm, url: &str, script: Arc<Script>) -> Completion<Object> {
    let module = modules::define(vm, url, Contents::Source(script));
    modules::evaluate_now(vm, module)?.map_err(|obstacle| match obstacle {
        Obstacle::TopLevelAwait(module) => {
            let message = format_args!(
                "require() cannot be used on an ESM graph with top-level await. Use import() instead. The await is in {}",
                module.name
            );
            throw_coded(vm, &ERROR, "ERR_REQUIRE_ASYNC_MODULE", message)
        }
        Obstacle::Cycle(module) => {
            let message = format_args!("Cannot require() ES Module {} in a cycle.", module.name);
            throw_coded(vm, &ERROR, "ERR_REQUIRE_CYCLE_MODULE", message)
        }
    })
}
