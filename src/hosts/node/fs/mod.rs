//! The natives beneath `node:fs`. Each does its work at once; `submit` is what makes a call take time.

mod errors;

use std::io;
use std::path::{Path, PathBuf};

pub(super) use errors::throw_file_error;

use super::errors::{invalid_argument_type, throw_coded};
use super::library::Encoding;
use super::modules::require_builtin;
use super::thread_pool;
use crate::builtins::array_buffer::View;
use crate::builtins::error::TYPE_ERROR;
use crate::builtins::typed_array::new_uint8_array;
use crate::event_loop::{EventLoop, TaskKind};
use crate::heap::Value;
use crate::hosts::Environment;
use crate::runtime::{Builtin, Call, Completion, Vm, method};
use crate::system::{Change, FileKind, Files, path_from_text, path_to_text};

/// The first argument of most is the name of the system call that an error blames.
pub(super) static BINDING: Builtin = Builtin::object(
    "files",
    &[
        method("toPath", 1, to_path),
        method("submit", 2, submit),
        method("read", 3, read),
        method("failAsTaken", 3, fail_as_taken),
        method("failAsClosed", 1, fail_as_closed),
        method("describe", 2, describe),
        method("list", 2, list),
        method("realPath", 2, real_path),
        method("write", 3, |vm, call| write(vm, call, |bytes| Change::Write(bytes))),
        method("append", 3, |vm, call| write(vm, call, |bytes| Change::Append(bytes))),
        method("removeFile", 2, |vm, call| change(vm, call, Change::RemoveFile)),
        method("makeDirectory", 2, |vm, call| change(vm, call, Change::MakeDirectory)),
        method("removeDirectory", 2, |vm, call| change(vm, call, Change::RemoveDirectory)),
        method("rename", 3, rename),
        method("copyFile", 3, copy_file),
    ],
);

/// A path as a program sees it.
pub(super) fn path_value(vm: &mut Vm, path: &Path) -> Value {
    vm.new_string(&path_to_text(path)).into()
}

/// The outer error is a limit's, for a file that is too large to hold.
pub(super) fn read_file(vm: &mut Vm, path: &Path) -> Completion<io::Result<Vec<u8>>> {
    let files = &Environment::of(vm).files;
    let size = files.metadata(path).map_or(0, |metadata| metadata.size.try_into().unwrap_or(usize::MAX));
    vm.reserve(size)?;
    vm.charge(size / 16)?;
    Ok(files.read(path))
}

fn to_path(vm: &mut Vm, call: Call) -> Completion<Value> {
    let value = call.arg(0);
    let href = value.as_object().map(|object| vm.get(object, "href")).transpose()?.and_then(Value::as_string);
    let path = match (value.as_string(), View::of_view(value), href) {
        (Some(text), ..) => text.to_string(),
        (_, Some(view), _) => String::from_utf8_lossy(&view.bytes()).into_owned(),
        (.., Some(href)) => {
            let url_module = require_builtin(vm, "url")?;
            let path = vm.invoke(url_module, "fileURLToPath", &[href.into()])?;
            vm.to_text(path)?
        }
        _ => return Err(invalid_argument_type(vm, "path", "of type string or an instance of Buffer or URL", value)),
    };
    if path.contains('\0') {
        let message = "The argument 'path' must be a string, Uint8Array, or URL without null bytes";
        return Err(throw_coded(vm, &TYPE_ERROR, "ERR_INVALID_ARG_VALUE", message));
    }
    Ok(vm.new_string(&path).into())
}

/// `submit(steps, finish)`
fn submit(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (steps, task) = (vm.to_uint32(call.arg(0))?, EventLoop::of(vm).new_task(vm, TaskKind::File, call.arg(1), &[]));
    thread_pool::submit(vm, task, steps.max(1));
    Ok(Value::UNDEFINED)
}

/// The `N` paths that follow the name of the system call, as the program wrote them.
fn paths_of<const N: usize>(call: Call) -> [PathBuf; N] {
    std::array::from_fn(|index| {
        call.arg(index + 1).as_string().map(|text| path_from_text(&text.to_string())).unwrap_or_default()
    })
}

/// Gives `action` the call's paths, made absolute, and throws Node's error if it fails.
fn perform_on<T, const N: usize>(
    vm: &mut Vm,
    call: Call,
    action: impl FnOnce(&mut Vm, &dyn Files, [PathBuf; N]) -> Completion<io::Result<T>>,
) -> Completion<T> {
    let (environment, paths) = (Environment::of(vm), paths_of::<N>(call));
    let absolute = paths.each_ref().map(|path| environment.settings.current_folder.join(path));
    let result = match paths.iter().any(|path| path.as_os_str().is_empty()) {
        true => Err(io::ErrorKind::NotFound.into()),
        false => action(vm, &environment.files, absolute)?,
    };
    result.or_else(|error| {
        let system_call = vm.to_text(call.arg(0))?;
        Err(throw_file_error(vm, &error, &system_call, &paths))
    })
}

/// For a call on one path that needs nothing of the VM.
fn perform<T>(vm: &mut Vm, call: Call, action: impl FnOnce(&dyn Files, &Path) -> io::Result<T>) -> Completion<T> {
    perform_on(vm, call, |_, files, [path]| Ok(action(files, &path)))
}

/// `read(systemCall, path, asText)`. Text needs no `Buffer`, so reading it loads no other module.
fn read(vm: &mut Vm, call: Call) -> Completion<Value> {
    let bytes = perform_on(vm, call, |vm, _, [path]| read_file(vm, &path))?;
    match call.arg(2).is_truthy() {
        true => Encoding::Utf8.decode(vm, &bytes).map(Value::from),
        false => Ok(new_uint8_array(vm, bytes, None).into()),
    }
}

/// `failAsTaken(systemCall, ...paths)`
fn fail_as_taken(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (system_call, paths) = (vm.to_text(call.arg(0))?, paths_of::<2>(call));
    let paths = &paths[..if call.arg(2).is_undefined() { 1 } else { 2 }];
    Err(throw_file_error(vm, &io::ErrorKind::AlreadyExists.into(), &system_call, paths))
}

fn fail_as_closed(vm: &mut Vm, call: Call) -> Completion<Value> {
    let system_call = vm.to_text(call.arg(0))?;
    Err(errors::throw_system_error(vm, errors::BAD_DESCRIPTOR, &system_call, &[]))
}

/// `describe(systemCall, path)` follows a link unless the call is `lstat`.
fn describe(vm: &mut Vm, call: Call) -> Completion<Value> {
    let keeps_link = call.arg(0).as_string().is_some_and(|name| name.is("lstat"));
    let metadata =
        perform(vm, call, |files, path| if keeps_link { files.link_metadata(path) } else { files.metadata(path) })?;
    let kind = vm.static_value(match metadata.kind {
        FileKind::File => "file",
        FileKind::Directory => "directory",
        FileKind::Link => "link",
        FileKind::Other => "other",
    });
    let fields = [("kind", kind), ("size", (metadata.size as f64).into()), ("modified", metadata.modified.into())];
    Ok(vm.new_record(fields).into())
}

fn list(vm: &mut Vm, call: Call) -> Completion<Value> {
    let names = perform(vm, call, |files, path| files.list(path))?;
    let names: Vec<Value> = names.iter().map(|name| vm.new_string(name).into()).collect();
    Ok(vm.new_array(&names).into())
}

fn real_path(vm: &mut Vm, call: Call) -> Completion<Value> {
    let path = perform(vm, call, |files, path| files.real_path(path))?;
    Ok(path_value(vm, &path))
}

fn write(vm: &mut Vm, call: Call, as_change: fn(&[u8]) -> Change) -> Completion<Value> {
    let bytes = match View::of_view(call.arg(2)) {
        Some(view) => view.bytes().to_vec(),
        None => vm.to_text(call.arg(2))?.into_bytes(),
    };
    vm.charge(bytes.len() / 16)?;
    change(vm, call, as_change(&bytes))
}

fn change(vm: &mut Vm, call: Call, change: Change) -> Completion<Value> {
    perform(vm, call, |files, path| files.change(path, change)).map(|()| Value::UNDEFINED)
}

fn rename(vm: &mut Vm, call: Call) -> Completion<Value> {
    perform_on(vm, call, |_, files, [from, to]| Ok(files.change(&from, Change::RenameTo(&to))))?;
    Ok(Value::UNDEFINED)
}

fn copy_file(vm: &mut Vm, call: Call) -> Completion<Value> {
    perform_on(vm, call, |vm, files, [from, to]| {
        Ok(read_file(vm, &from)?.and_then(|bytes| files.change(&to, Change::Write(&bytes))))
    })?;
    Ok(Value::UNDEFINED)
}
