//! Chromium: its event loop, and a page with a document but no layout. See `docs/browser.md`.
//!
//! The loop, the tree and the running of scripts are Rust. The interfaces that a page sees are JavaScript, in
//! `library`, and are loaded only if the page uses them.

pub mod dom;
mod globals;
mod page;
mod scheduler;
mod scripts;
mod uncaught;

pub use scheduler::{FRAME_INTERVAL, Scheduler};
pub use scripts::compile_entry;

use crate::builtins::error::ERROR;
use crate::event_loop::TaskKind;
use crate::heap::Value;
use crate::hosts::library::{BuiltinModule, Library, builtin_member};
use crate::hosts::web;
use crate::runtime::{Builtin, Completion, Throw, Vm, lazy, method};

macro_rules! library {
    ($($name:literal)*) => {
        &[$(BuiltinModule::script(concat!("internal/browser/", $name), include_str!(concat!("library/", $name, ".js")))),*]
    };
}

static SCRIPTS: &[BuiltinModule] = library!(
    "activation" "attributes" "bindings" "collections" "dialogs" "document" "dom" "element" "events" "fetching" "fields"
    "focus" "forms" "handlers" "html_elements" "inner_text" "loading" "location" "modules" "mutation" "node" "observers"
    "scheduling" "script_tags" "select" "storage" "string_map" "style" "tables" "traversal" "user" "validation" "window"
    "xhr"
);

static TABLES: &[BuiltinModule] = &[
    BuiltinModule::table("internal/host", &HOST),
    BuiltinModule::table("internal/browser/loop", &scheduler::NATIVES),
    BuiltinModule::table("internal/browser/page", &page::NATIVES),
    BuiltinModule::table("internal/browser/tree", &dom::NATIVES),
];

static LIBRARY: &[&[BuiltinModule]] = &[TABLES, SCRIPTS, web::MODULES];

/// What the code that both hosts share asks of this one.
static HOST: Builtin = Builtin::object(
    "host",
    &[
        lazy("isBrowser", |_| Ok(Value::TRUE)),
        method("reportError", 1, uncaught::report_error),
        method("microtaskCheckpoint", 0, |vm, _| {
            scheduler::perform_microtask_checkpoint(vm).map(|()| Value::UNDEFINED)
        }),
        method("setTimer", 2, scheduler::set_timer),
        method("queueMessage", 1, scheduler::queue_message),
        method("baseURL", 0, |vm, _| call_library(vm, "location", "baseURL", &[])),
        method("formEntries", 1, |vm, call| call_library(vm, "forms", "entriesOf", &[call.arg(0)])),
    ],
);

pub fn install(vm: &mut Vm) {
    Library::install(vm, LIBRARY, unsupported);
    Scheduler::install(vm);
    scripts::install_loader(vm);
    globals::install(vm);
}

/// Loads the page, and runs it until nothing more can happen. Only a halt is an `Err`.
pub fn run(vm: &mut Vm) -> Completion<()> {
    start(vm)?;
    Scheduler::of(vm).run_until_idle(vm)
}

/// Runs the first task of loading the page.
pub fn start(vm: &mut Vm) -> Completion<()> {
    Scheduler::of(vm).run_host_task(vm, TaskKind::Script, |vm| call_library(vm, "loading", "start", &[]).map(drop))
}

fn call_library(vm: &mut Vm, module: &str, function: &'static str, arguments: &[Value]) -> Completion<Value> {
    let function = builtin_member(vm, &format!("internal/browser/{module}"), function)?;
    vm.call(function, Value::UNDEFINED, arguments)
}

fn unsupported(vm: &mut Vm, subject: &str) -> Throw {
    vm.throw_error(&ERROR, &format_args!("{subject} is part of the browser, but loopscope does not have it"))
}
