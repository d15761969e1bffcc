//! CommonJS: `require`, its cache, and the `module` object.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::resolve::{Mode, Resolved, library_folders, resolve};
use super::{Compiled, compile_file, esm, extension, load_json, path_from_url};
use crate::builtins::error::{ERROR, TYPE_ERROR};
use crate::heap::{Attributes, Object, Value};
use crate::hosts::Environment;
use crate::hosts::node::errors::{new_coded_error, require_text, throw_coded};
use crate::hosts::node::fs::path_value;
use crate::hosts::node::modules::{builtin_names, find_builtin, require_builtin, stand_ins};
use crate::interpreter::Script;
use crate::runtime::{Builtin, Call, Completion, Native, Vm, getter, lazy, method};
use crate::system::{normalize, path_from_text, path_to_text};

/// Both the class of `module` objects and the module `node:module`.
pub static MODULE: Builtin = Builtin::class("Module", 0, |vm, _| Err(vm.type_error("Illegal constructor")))
    .statics(&[
        lazy("_cache", |vm| Ok(vm.new_object_with_prototype(None).into())).enumerable(),
        lazy("Module", |vm| Ok(vm.intrinsic(&MODULE).into())).enumerable(),
        lazy("builtinModules", builtin_modules).enumerable(),
        method("createRequire", 1, create_require).enumerable(),
        method("isBuiltin", 1, |vm, call| Ok(find_builtin(&vm.to_text(call.arg(0))?).is_some().into())).enumerable(),
    ])
    .prototype(&[
        method("require", 1, |vm, call| require(vm, call.this(), call.arg(0))),
        getter("parent", |vm, call| vm.get_value(call.this(), PARENT)),
        getter("paths", paths),
    ]);

const PARENT: &str = "[[Parent]]";
/// On the constructor.
const MAIN: &str = "[[Main]]";
/// Resolving starts from a file, so a folder is given one.
const ANY_FILE: &str = "noop.js";

static REQUIRE: Native = Native::new("require", 1, |vm, call| require(vm, call.captured(0), call.arg(0)));
static RESOLVE: Native = Native::new("resolve", 2, require_resolve);

pub(super) fn run_main(vm: &mut Vm, path: &Path, script: Arc<Script>) -> Completion<()> {
    let (module, class, id) = (new_module(vm, path, Value::NULL), vm.intrinsic(&MODULE), vm.static_value("."));
    vm.put(module, "id", id);
    vm.put_with(class, MAIN, module, Attributes::HIDDEN);
    fill(vm, module, |vm| evaluate(vm, module, script)).map(drop)
}

fn require(vm: &mut Vm, parent: Value, specifier: Value) -> Completion<Value> {
    let referrers = [filename(vm, parent)?];
    match locate(vm, parent, specifier, &referrers)? {
        Resolved::Builtin(name) => {
            stand_ins::check_access(vm, name, &referrers[0])?;
            require_builtin(vm, name)
        }
        Resolved::File(path) => load(vm, &path, parent),
    }
}

/// `require.resolve(specifier, { paths })`, where each of `paths` is a folder to start from.
fn require_resolve(vm: &mut Vm, call: Call) -> Completion<Value> {
    let folders = call.arg(1).as_object().map_or(Ok(Value::UNDEFINED), |options| vm.get(options, "paths"))?;
    let mut referrers = Vec::new();
    if folders.is_undefined() {
        referrers.push(filename(vm, call.captured(0))?);
    } else {
        for folder in vm.list_from_array_like(folders)? {
            let folder = path_from_text(&require_text(vm, "paths", folder)?);
            vm.reserve(referrers.len().saturating_mul(folder.as_os_str().len()))?;
            referrers.push(normalize(&Environment::of(vm).settings.current_folder.join(folder).join(ANY_FILE)));
        }
    }
    Ok(match locate(vm, call.captured(0), call.arg(0), &referrers)? {
        Resolved::Builtin(_) => call.arg(0),
        Resolved::File(path) => path_value(vm, &path),
    })
}

/// A file's exports. It runs only if the cache does not have it.
pub(super) fn load(vm: &mut Vm, path: &Path, parent: Value) -> Completion<Value> {
    let (cache, key) = (cache(vm)?, vm.intern(&path_to_text(path)));
    if let Some(cached) = vm.get_value(cache, key)?.as_object() {
        return vm.get(cached, "exports");
    }
    let module = new_module(vm, path, parent);
    if let Some(parent) = parent.as_object() {
        let children = vm.get(parent, "children")?;
        vm.as_plain_array(children).inspect(|children| children.push(module));
    }
    fill(vm, module, |vm| {
        let exports = match extension(path).as_str() {
            "json" => load_json(vm, path)?,
            _ => match compile_file(vm, path)? {
                Compiled::CommonJs(script) => return evaluate(vm, module, script),
                Compiled::Module(script) => esm::require_module(vm, path, script)?,
            },
        };
        vm.set(module, "exports", exports)
    })
}

/// The module is in the cache while `body` runs, so that a cycle sees its exports so far.
fn fill(vm: &mut Vm, module: Object, body: impl FnOnce(&mut Vm) -> Completion<()>) -> Completion<Value> {
    let (cache, filename) = (cache(vm)?, vm.get(module, "filename")?);
    let (cache, key) = (vm.to_object(cache)?, vm.to_property_key(filename)?);
    vm.set(cache, key, module)?;
    if let Err(exception) = vm.attempt(body)? {
        vm.delete(cache, key)?;
        return Err(vm.throw(exception));
    }
    vm.set(module, "loaded", true)?;
    vm.get(module, "exports")
}

fn evaluate(vm: &mut Vm, module: Object, script: Arc<Script>) -> Completion<()> {
    let (exports, require) = (vm.get(module, "exports")?, new_require(vm, module)?);
    let arguments = [exports, require, module.into(), vm.get(module, "filename")?, vm.get(module, "path")?];
    let unit = vm.new_unit(script);
    unit.owner.set(arguments[3]);
    let body = vm.top_level_function(unit);
    vm.call(body, exports, &arguments).map(drop)
}

fn new_module(vm: &mut Vm, path: &Path, parent: Value) -> Object {
    let (filename, folder) = (path_value(vm, path), path_value(vm, path.parent().unwrap_or(path)));
    let (prototype, exports, children) = (vm.prototype(&MODULE), vm.new_object(), vm.new_array(&[]));
    let module = vm.new_object_with_prototype(Some(prototype));
    let fields = [
        ("id", filename),
        ("path", folder),
        ("exports", exports.into()),
        ("filename", filename),
        ("loaded", Value::FALSE),
        ("children", children.into()),
    ];
    fields.into_iter().for_each(|(name, value)| vm.put(module, name, value));
    vm.put_with(module, PARENT, parent, Attributes::HIDDEN);
    module
}

fn new_require(vm: &mut Vm, module: Object) -> Completion<Value> {
    let [require, resolve] = [&REQUIRE, &RESOLVE].map(|native| vm.new_native(native, &[module.into()]));
    let class = vm.intrinsic(&MODULE);
    let fields = [("resolve", resolve.into()), ("main", vm.get(class, MAIN)?), ("cache", cache(vm)?)];
    fields.into_iter().try_for_each(|(name, value)| vm.set(require, name, value))?;
    Ok(require.into())
}

fn cache(vm: &mut Vm) -> Completion<Value> {
    let class = vm.intrinsic(&MODULE);
    vm.get(class, "_cache")
}

/// Looks from each of `referrers` in turn. `parent` is the module that an error blames.
fn locate(vm: &mut Vm, parent: Value, specifier: Value, referrers: &[PathBuf]) -> Completion<Resolved> {
    let specifier = require_text(vm, "id", specifier)?;
    if specifier.is_empty() {
        let message = "The argument 'id' must be a non-empty string. Received ''";
        return Err(throw_coded(vm, &TYPE_ERROR, "ERR_INVALID_ARG_VALUE", message));
    }
    for referrer in referrers {
        vm.charge(1)?;
        if let Some(resolved) = resolve(vm, &specifier, referrer, Mode::Require)? {
            return Ok(resolved);
        }
    }
    let (mut message, stack) = (format!("Cannot find module '{specifier}'\nRequire stack:"), vm.new_array(&[]));
    let mut requirer = parent;
    while requirer.as_object().is_some() {
        let path = filename(vm, requirer)?;
        message += &format!("\n- {}", path.display());
        stack.push(path_value(vm, &path));
        requirer = vm.get_value(requirer, PARENT)?;
    }
    let error = new_coded_error(vm, &ERROR, "MODULE_NOT_FOUND", message)?;
    vm.put(error, "requireStack", stack);
    Err(vm.throw(error))
}

fn filename(vm: &mut Vm, module: Value) -> Completion<PathBuf> {
    let name = vm.get_value(module, "filename")?;
    Ok(path_from_text(&vm.to_text(name)?))
}

fn paths(vm: &mut Vm, call: Call) -> Completion<Value> {
    let file = filename(vm, call.this())?;
    vm.reserve(file.as_os_str().len().saturating_mul(file.iter().count()))?;
    let folders: Vec<_> = library_folders(file.parent().unwrap_or(&file)).map(|path| path_value(vm, &path)).collect();
    Ok(vm.new_array(&folders).into())
}

fn create_require(vm: &mut Vm, call: Call) -> Completion<Value> {
    let name = vm.to_text(call.arg(0))?;
    let mut path = path_from_url(&name).unwrap_or_else(|| path_from_text(&name));
    if !path.has_root() {
        let expected = "a file URL object, file URL string, or absolute path string";
        let message = format_args!("The argument 'filename' must be {expected}. Received '{name}'");
        return Err(throw_coded(vm, &TYPE_ERROR, "ERR_INVALID_ARG_VALUE", message));
    }
    if name.ends_with('/') {
        path.push(ANY_FILE);
    }
    let module = new_module(vm, &path, Value::UNDEFINED);
    new_require(vm, module)
}

fn builtin_modules(vm: &mut Vm) -> Completion<Value> {
    let names: Vec<Value> = builtin_names().map(|name| vm.new_string(name).into()).collect();
    Ok(vm.new_array(&names).into())
}
