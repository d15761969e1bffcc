//! A host's own modules, in Rust or in JavaScript. Each is made when it is first required.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Environment, HostKind};
use crate::heap::{Attributes, Object, Value};
use crate::interpreter::{ScriptKind, Source};
use crate::runtime::{Builtin, Call, Completion, Native, Throw, Vm};
use crate::trace_fields;

pub struct BuiltinModule {
    pub name: &'static str,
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

    /// The members that only the real host has, separated by spaces. Each becomes a function that says so.
    pub const fn lacking(self, lacking: &'static str) -> BuiltinModule {
        BuiltinModule { lacking, ..self }
    }
}

type Refusal = fn(&mut Vm, &str) -> Throw;

pub struct Library {
    tables: &'static [&'static [BuiltinModule]],
    refuse: Refusal,
    /// The `module` object of each one that is loaded or loading.
    loaded: RefCell<FxHashMap<&'static str, Object>>,
}

trace_fields!(Library: loaded);

impl Library {
    /// `refuse` throws the host's error for something that it lacks.
    pub fn install(vm: &mut Vm, tables: &'static [&'static [BuiltinModule]], refuse: Refusal) {
        vm.install_state(Library { tables, refuse, loaded: RefCell::default() });
    }

    fn of(vm: &Vm) -> Rc<Library> {
        vm.existing_state().expect("a host installs its library before its globals")
    }
}

/// The exports of the module with this plain name.
pub fn require_builtin(vm: &mut Vm, name: &str) -> Completion<Value> {
    let library = Library::of(vm);
    let known = library.loaded.borrow().get(name).copied();
    if let Some(module) = known {
        return vm.get(module, "exports");
    }
    let Some(row) = library.tables.iter().copied().flatten().find(|row| row.name == name) else {
        return Err((library.refuse)(vm, &format!("The module 'node:{name}'")));
    };
    let exports = vm.new_object();
    let module = vm.new_record([("exports", exports.into())]);
    library.loaded.borrow_mut().insert(row.name, module);
    let exports = vm.unwitnessed(|vm| evaluate(vm, row, module, exports));
    let exports = exports.inspect_err(|_| _ = library.loaded.borrow_mut().remove(name))?;
    vm.put(module, "exports", exports);
    if let Some(exports) = exports.as_object() {
        add_lacking(vm, exports, name, row.lacking);
    }
    Ok(exports)
}

pub fn is_loaded(vm: &Vm, name: &str) -> bool {
    Library::of(vm).loaded.borrow().contains_key(name)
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
    let prefix = if Environment::of(vm).settings.host == HostKind::Node { "node:" } else { "" };
    let source = Source::internal(format!("{prefix}{}", row.name), text);
    let script = Environment::of(vm).compile(&source, ScriptKind::FunctionBody(&["exports", "require", "module"]));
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
        // A class may extend it, and is refused only when it is constructed.
        let prototype = vm.new_object();
        vm.put_with(function, "prototype", prototype, Attributes::WRITABLE);
        vm.put(object, member, function);
    }
}

fn refuse(vm: &mut Vm, call: Call) -> Completion<Value> {
    let name = vm.to_text(call.captured(0))?;
    Err((Library::of(vm).refuse)(vm, &name))
}
