//! The table of Node's built-in modules. Each is made when it is first required.

mod registry;
pub(super) mod stand_ins;

pub use crate::hosts::library::{BuiltinModule, add_lacking, builtin_member, require_builtin};
pub use registry::{builtin_names, find_builtin, unsupported};

use super::{fs, loader, process, timers};

/// A name that starts with `internal/` is for our own library code alone.
pub(super) static MODULES: &[BuiltinModule] = &[
    BuiltinModule::table("module", &loader::MODULE)
        .lacking("findPackageJSON register registerHooks stripTypeScriptTypes syncBuiltinESMExports"),
    BuiltinModule::table("process", &process::PROCESS),
    BuiltinModule::table("timers", &timers::MODULE),
    BuiltinModule::script("timers/promises", include_str!("../timers/promises.js")),
    BuiltinModule::script("fs", include_str!("../fs/fs.js")).lacking(
        "chmod chmodSync chown chownSync cp cpSync fchmod fchmodSync fchown fchownSync ftruncate ftruncateSync futimes \
         futimesSync glob globSync link linkSync lutimes lutimesSync openAsBlob opendir opendirSync readlink \
         readlinkSync readv readvSync statfs statfsSync symlink symlinkSync truncate truncateSync unwatchFile utimes \
         utimesSync watch watchFile writev writevSync",
    ),
    BuiltinModule::script("fs/promises", include_str!("../fs/promises.js"))
        .lacking("chmod chown cp glob link lutimes opendir readlink statfs symlink truncate utimes watch"),
    BuiltinModule::script("internal/fs/descriptors", include_str!("../fs/descriptors.js")),
    BuiltinModule::script("internal/fs/operations", include_str!("../fs/operations.js")),
    BuiltinModule::script("internal/fs/stats", include_str!("../fs/stats.js")),
    BuiltinModule::script("internal/fs/streams", include_str!("../fs/streams.js")),
    BuiltinModule::table("internal/files", &fs::BINDING),
    BuiltinModule::table("internal/input", &process::STDIN_BINDING),
    BuiltinModule::script("internal/stdin", include_str!("../process/stdin.js")),
];
