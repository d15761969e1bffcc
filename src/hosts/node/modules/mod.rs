//! The table of Node's built-in modules. Each is made when it is first required.

mod registry;

pub use crate::hosts::library::{BuiltinModule, add_lacking, builtin_member, require_builtin};
pub use registry::{builtin_names, find_builtin, unsupported};

use super::{errors, fs, loader, process, timers};

/// A name that starts with `internal/` is for our own library code alone.
pub(super) static MODULES: &[BuiltinModule] = &[
    BuiltinModule::table("module", &loader::MODULE).lacking("register registerHooks syncBuiltinESMExports"),
    BuiltinModule::table("process", &process::PROCESS),
    BuiltinModule::table("timers", &timers::MODULE),
    BuiltinModule::script("timers/promises", include_str!("../timers/promises.js")),
    BuiltinModule::table("internal/checks", &errors::CHECKS),
    BuiltinModule::table("internal/files", &fs::BINDING),
    BuiltinModule::table("internal/input", &process::STDIN_BINDING),
    BuiltinModule::script("internal/stdin", include_str!("../process/stdin.js")),
];
