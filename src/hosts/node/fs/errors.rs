//! Node's errors for failed system calls, with Linux's numbers on every system.

use std::io::{self, ErrorKind};
use std::path::Path;

use crate::builtins::error::{ERROR, new_error};
use crate::hosts::node::errors::new_coded_error;
use crate::runtime::{Throw, Vm};
use crate::system::Refused;

/// `paths` are as the program wrote them: the subject, and then any destination.
pub fn throw_file_error(vm: &mut Vm, error: &io::Error, system_call: &str, paths: &[&Path]) -> Throw {
    // A directory can be opened. It is the read that fails.
    let is_read = error.kind() == ErrorKind::IsADirectory && system_call == "read";
    let (system_call, paths) = match system_call {
        "read" if is_read => ("read", &[][..]),
        "read" => ("open", paths),
        _ => (system_call, paths),
    };
    let exception = match Refused::behind(error) {
        Some(refusal) => new_coded_error(vm, &ERROR, "ERR_ACCESS_DENIED", refusal),
        None => {
            let (number, code, meaning) = classify(error.kind());
            let names: Vec<_> = paths.iter().map(|path| format!(" '{}'", path.display())).collect();
            let exception = new_error(vm, &ERROR, &format!("{code}: {meaning}, {system_call}{}", names.join(" ->")));
            vm.put(exception, "errno", -number);
            for (key, text) in [("code", code), ("syscall", system_call)] {
                let text = vm.new_string(text);
                vm.put(exception, key, text);
            }
            exception
        }
    };
    for (key, path) in ["path", "dest"].into_iter().zip(paths) {
        let text = vm.new_string(&path.to_string_lossy());
        vm.put(exception, key, text);
    }
    vm.throw(exception)
}

fn classify(kind: ErrorKind) -> (i32, &'static str, &'static str) {
    match kind {
        ErrorKind::NotFound => (2, "ENOENT", "no such file or directory"),
        ErrorKind::PermissionDenied => (13, "EACCES", "permission denied"),
        ErrorKind::AlreadyExists => (17, "EEXIST", "file already exists"),
        ErrorKind::CrossesDevices => (18, "EXDEV", "cross-device link not permitted"),
        ErrorKind::NotADirectory => (20, "ENOTDIR", "not a directory"),
        ErrorKind::IsADirectory => (21, "EISDIR", "illegal operation on a directory"),
        ErrorKind::InvalidInput => (22, "EINVAL", "invalid argument"),
        ErrorKind::StorageFull => (28, "ENOSPC", "no space left on device"),
        ErrorKind::ReadOnlyFilesystem => (30, "EROFS", "read-only file system"),
        ErrorKind::InvalidFilename => (36, "ENAMETOOLONG", "name too long"),
        ErrorKind::DirectoryNotEmpty => (39, "ENOTEMPTY", "directory not empty"),
        ErrorKind::Unsupported => (95, "ENOTSUP", "operation not supported"),
        _ => (5, "EIO", "i/o error"),
    }
}
