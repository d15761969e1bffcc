//! Node's errors for failed system calls, with Linux's numbers on every system.

use std::io::{self, ErrorKind};
use std::path::Path;

use crate::builtins::error::{ERROR, new_error};
use crate::heap::Object;
use crate::hosts::node::errors::new_coded_error;
use crate::runtime::{Throw, Vm};
use crate::system::Refused;

/// Its number, its code and its meaning.
type Failure = (i32, &'static str, &'static str);

pub(super) const BAD_DESCRIPTOR: Failure = (9, "EBADF", "bad file descriptor");

/// `paths` are as the program wrote them: the subject, and then any destination.
pub fn throw_file_error(vm: &mut Vm, error: &io::Error, system_call: &str, paths: &[&Path]) -> Throw {
    let failure = classify(error.kind());
    let exception = match (Refused::behind(error), system_call) {
        (Some(refusal), _) => new_coded_error(vm, &ERROR, "ERR_ACCESS_DENIED", refusal),
        // Reading a whole file gets as far as the read only if the file is a directory.
        (_, "read") if error.kind() == ErrorKind::IsADirectory => new_system_error(vm, failure, "read", &[]),
        (_, "read") => new_system_error(vm, failure, "open", paths),
        _ => new_system_error(vm, failure, system_call, paths),
    };
    vm.throw(exception)
}

pub(super) fn new_system_error(vm: &mut Vm, failure: Failure, system_call: &str, paths: &[&Path]) -> Object {
    let (number, code, meaning) = failure;
    let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    let quoted: Vec<_> = paths.iter().map(|path| format!(" '{path}'")).collect();
    let error = new_error(vm, &ERROR, &format!("{code}: {meaning}, {system_call}{}", quoted.join(" ->")));
    vm.put(error, "errno", -number);
    let texts = [code, system_call].into_iter().chain(paths.iter().map(|path| &**path));
    for (key, text) in ["code", "syscall", "path", "dest"].into_iter().zip(texts) {
        let text = vm.new_string(text);
        vm.put(error, key, text);
    }
    error
}

pub(super) fn classify(kind: ErrorKind) -> Failure {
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
