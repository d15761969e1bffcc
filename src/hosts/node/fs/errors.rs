//! Node's errors for failed system calls, with Linux's numbers on every system.

use std::cell::Cell;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use crate::builtins::error::{ERROR, new_error};
use crate::diagnostics::Diagnostic;
use crate::event_loop::{EventLoop, Place, TaskKind};
use crate::hosts::Environment;
use crate::hosts::node::errors::throw_coded;
use crate::runtime::{Throw, Vm};
use crate::system::{Refused, path_to_text};
use crate::trace_fields;

/// Its number, its code and its meaning.
type Failure = (i32, &'static str, &'static str);

pub(super) const BAD_DESCRIPTOR: Failure = (9, "EBADF", "bad file descriptor");

/// `paths` are as the program wrote them: the subject, and then any destination.
pub fn throw_file_error(vm: &mut Vm, error: &io::Error, system_call: &str, paths: &[PathBuf]) -> Throw {
    if let Some(Refused { path, option }) = Refused::behind(error) {
        let folder = &Environment::of(vm).settings.current_folder;
        let relative = path.strip_prefix(folder).ok().filter(|_| path != folder);
        let refusal = Refused { path: relative.unwrap_or(path).to_owned(), option };
        warn_once_in_callback(vm, &refusal);
        return throw_coded(vm, &ERROR, "ERR_ACCESS_DENIED", refusal);
    }
    let (system_call, paths) = match system_call {
        // Reading a whole file gets as far as the read only if the file is a directory.
        "read" if error.kind() == ErrorKind::IsADirectory => ("read", &[][..]),
        "read" => ("open", paths),
        _ => (system_call, paths),
    };
    throw_system_error(vm, classify(error.kind()), system_call, paths)
}

#[derive(Default)]
struct HasWarned(Cell<bool>);

trace_fields!(HasWarned);

/// A callback often ignores its error, and would then seem to have written a file that it has not.
fn warn_once_in_callback(vm: &mut Vm, refusal: &Refused) {
    let task = EventLoop::of(vm).current_task().filter(|task| task.kind == TaskKind::File);
    if let Some(task) = task.filter(|_| refusal.option == "--allow-write" && Place::current(vm).is_none())
        && !vm.state::<HasWarned>().0.replace(true)
    {
        let (title, location) = (refusal.to_string(), task.origin.map(Into::into));
        Diagnostic { is_warning: true, title, location, ..Diagnostic::default() }.print(vm);
    }
}

pub(super) fn throw_system_error(vm: &mut Vm, failure: Failure, system_call: &str, paths: &[PathBuf]) -> Throw {
    let (number, code, meaning) = failure;
    let paths: Vec<_> = paths.iter().map(|path| path_to_text(path)).collect();
    let quoted: Vec<_> = paths.iter().map(|path| format!(" '{path}'")).collect();
    let error = new_error(vm, &ERROR, &format!("{code}: {meaning}, {system_call}{}", quoted.join(" ->")));
    vm.put(error, "errno", -number);
    let texts = [code, system_call].into_iter().chain(paths.iter().map(String::as_str));
    for (key, text) in ["code", "syscall", "path", "dest"].into_iter().zip(texts) {
        let text = vm.new_string(text);
        vm.put(error, key, text);
    }
    vm.throw(error)
}

fn classify(kind: ErrorKind) -> Failure {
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
