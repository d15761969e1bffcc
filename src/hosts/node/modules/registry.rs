//! Loads built-in modules, and names what Node has and we lack.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::MODULES;
use crate::builtins::error::ERROR;
use crate::heap::{Object, Value};
use crate::hosts::Environment;
use crate::hosts::node::{errors::throw_coded, library};
use crate::interpreter::{ScriptKind, Source};
use crate::runtime::{Builtin, Call, Completion, Native, Throw, Vm};
use crate::trace_fields;

/// Every public module of Node 24, apart from those that need the `node:` prefix.
const NODE_MODULES: &str = "assert assert/strict async_hooks buffer child_process cluster console constants crypto \
    dgram diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector \
    inspector/promises module net os path path/posix path/win32 perf_hooks process punycode querystring readline \
    readline/promises repl stream stream/consumers stream/promises stream/web string_decoder sys timers \
    timers/promises tls trace_events tty url util util/types v8 vm wasi worker_threads zlib";
const PREFIXED_MODULES: &str = "sea sqlite test test/reporters";

pub struct BuiltinModule {
    name: &'static str,
    body: Body,
    lacking: &'static str,
}

enum Body {
    Table(&'static Builtin),
    Made(fn(&mut Vm) -> Completion<Value>),
    Script(&'static str),
}

impl BuiltinModule {
    /// A module that is one object of natives.
    pub const fn table(name: &'static str, table: &'static Builtin) -> BuiltinModule {
        BuiltinModule { name, body: Body::Table(table), lacking: "" }
    }

    pub const fn made_by(name: &'static str, make: fn(&mut Vm) -> Completion<Value>) -> BuiltinModule {
        BuiltinModule { name, body: Body::Made(make), lacking: "" }
    }

    /// CommonJS text, which gets `exports`, `require` and `module`. Its `require` also finds the internal modules.
    pub const fn script(name: &'static str, text: &'static str) -> BuiltinModule {
        BuiltinModule { name, body: Body::Script(text), lacking: "" }
    }

    /// The members that only Node has, separated by spaces. Each becomes a function that says so.
    pub const fn lacking(self, lacking: &'static str) -> BuiltinModule {
        BuiltinModule { lacking, ..self }
    }
}

/// The `module` object of each one that is loaded or loading.
#[derive(Default)]
struct Loaded(RefCell<FxHashMap<&'static str, Object>>);

trace_fields!(Loaded: 0);

/// The plain name of the module of Node's that a program's specifier means, whether we have it or not.
pub fn find_builtin(specifier: &str) -> Option<&'static str> {
    let name = specifier.strip_prefix("node:");
    let prefixed = name.map_or("", |_| PREFIXED_MODULES);
    NODE_MODULES.split(' ').chain(prefixed.split_terminator(' ')).find(|known| *known == name.unwrap_or(specifier))
}

/// The exports of the module with this plain name.
pub fn require_builtin(vm: &mut Vm, name: &str) -> Completion<Value> {
    let loaded = vm.state::<Loaded>();
    let known = loaded.0.borrow().get(name).copied();
    if let Some(module) = known {
        return vm.get(module, "exports");
    }
    let Some(row) = MODULES.iter().chain(library::MODULES).find(|row| row.name == name) else {
        return Err(unsupported(vm, &format!("The module 'node:{name}'")));
    };
    let exports = vm.new_object();
    let module = vm.new_record([("exports", exports.into())]);
    loaded.0.borrow_mut().insert(row.name, module);
    let exports = evaluate(vm, row, module, exports).inspect_err(|_| _ = loaded.0.borrow_mut().remove(name))?;
    vm.put(module, "exports", exports);
    if let Some(exports) = exports.as_object() {
        add_lacking(vm, exports, name, row.lacking);
    }
    Ok(exports)
}

/// `require(name)[member]`, as a lazy global needs.
pub fn builtin_member(vm: &mut Vm, name: &str, member: &'static str) -> Completion<Value> {
    let exports = require_builtin(vm, name)?;
    vm.get_value(exports, member)
}

fn evaluate(vm: &mut Vm, row: &BuiltinModule, module: Object, exports: Object) -> Completion<Value> {
    let text = match row.body {
        Body::Table(table) => return Ok(vm.intrinsic(table).into()),
        Body::Made(make) => return make(vm),
        Body::Script(text) => text,
    };
    let source = Source::internal(format!("node:{}", row.name), text);
    let script =
        Environment::of(vm).program.compile(&source, ScriptKind::FunctionBody(&["exports", "require", "module"]));
    let script = script.map_err(|error| {
        vm.syntax_error(format_args!("{error} ({}:{})", source.name, source.locate(error.span.start).line))
    })?;
    let unit = vm.new_unit(script);
    let (body, require) = (vm.top_level_function(unit), vm.shared_native(&REQUIRE));
    vm.call(body, exports, &[exports.into(), require.into(), module.into()])?;
    vm.get(module, "exports")
}

static REQUIRE: Native = Native::new("require", 1, |vm, call| {
    let name = vm.to_text(call.arg(0))?;
    require_builtin(vm, name.strip_prefix("node:").unwrap_or(&name))
});

/// Gives `object` a function that refuses for each of `members`.
pub fn add_lacking(vm: &mut Vm, object: Object, owner: &str, members: &'static str) {
    static REFUSE: Native = Native::new("unsupported", 0, refuse).with_kind(crate::runtime::NativeKind::Constructor);
    for member in members.split_whitespace() {
        let name = vm.new_string(&format!("{owner}.{member}"));
        let function = vm.new_native(&REFUSE, &[name.into()]);
        vm.put(object, member, function);
    }
}

fn refuse(vm: &mut Vm, call: Call) -> Completion<Value> {
    let name = vm.to_text(call.captured(0))?;
    Err(unsupported(vm, &name))
}

pub fn unsupported(vm: &mut Vm, subject: &str) -> Throw {
    throw_coded(
        vm,
        &ERROR,
        "ERR_NOT_SUPPORTED",
        format_args!("{subject} is part of Node, but loopscope does not have it"),
    )
}

pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    NODE_MODULES.split(' ')
}
