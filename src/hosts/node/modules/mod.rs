//! The table of Node's built-in modules. Each is made when it is first required.

mod registry;

pub use registry::{BuiltinModule, add_lacking, builtin_member, find_builtin, require_builtin, unsupported};

/// A name that starts with `internal/` is for our own library code alone.
static MODULES: &[BuiltinModule] = &[];
