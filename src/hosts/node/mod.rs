//! Node 24: its loop's phases, its globals, its module systems and its library.

pub mod errors;
mod fs;
pub mod library;
mod loader;
mod modules;
mod phases;
mod ports;
pub mod process;
mod thread_pool;
mod timers;
pub mod uncaught;
mod web_host;

pub use loader::{compile_entry, path_from_url, url_from_path};
pub use phases::NodeLoop;

use crate::heap::Value;
use crate::hosts::library::{BuiltinModule, Library};
use crate::hosts::web;
use crate::runtime::{Builtin, Call, Completion, Member, Vm, builtin, constant, lazy, method, tag};

static GLOBALS: &[Member] = &[
    lazy("global", |vm| Ok(vm.global().into())).enumerable(),
    lazy("console", library::global_console),
    lazy("Buffer", |vm| modules::builtin_member(vm, "buffer", "Buffer")),
    builtin("process", &process::PROCESS),
    method("queueMicrotask", 1, queue_microtask).enumerable(),
    builtin("navigator", &NAVIGATOR).enumerable(),
    tag("global"),
];

static NAVIGATOR: Builtin = Builtin::object(
    "Navigator",
    &[
        constant("hardwareConcurrency", 4.0),
        Member::text("language", "en-US"),
        Member::text("platform", "Linux x86_64"),
        Member::text("userAgent", "Node.js/24"),
    ],
);

static LIBRARY: &[&[BuiltinModule]] =
    &[modules::MODULES, modules::stand_ins::STAND_INS, library::MODULES, web::MODULES, web_host::MODULES];

pub fn install(vm: &mut Vm) {
    Library::install(vm, LIBRARY, modules::unsupported);
    NodeLoop::install(vm);
    loader::install(vm);
    vm.install(vm.global(), GLOBALS);
    vm.install(vm.global(), timers::FUNCTIONS);
    vm.install(vm.global(), web::GLOBALS);
}

fn queue_microtask(vm: &mut Vm, call: Call) -> Completion<Value> {
    let callback = errors::require_function(vm, "callback", call.arg(0))?;
    vm.enqueue_microtask(callback);
    Ok(Value::UNDEFINED)
}
