//! The natives beneath `node:fs`. Each does its work at once; `submit` is what makes a call take time.

mod errors;

use std::io;
use std::path::{Path, PathBuf};

pub(super) use errors::throw_file_error;

use super::errors::{invalid_argument_type, throw_coded};
use super::loader::path_from_url;
use super::thread_pool;
use crate::builtins::array_buffer::View;
use crate::builtins::error::TYPE_ERROR;
use crate::builtins::typed_array::new_uint8_array;
use crate::event_loop::{EventLoop, TaskKind};
use crate::heap::Value;
use crate::hosts::{Environment, read_input};
use crate::runtime::{Builtin, Call, Completion, Vm, method};
use crate::system::{Change, FileKind, Files};

/// The first argument of most is the name of the system call that an error blames.
pub(super) static BINDING: Builtin = Builtin::object(
    "files",
    &[
        method("toPath", 1, to_path),
        method("submit", 2, submit),
        method("read", 3, read),
        method("fail", 3, fail),
        method("describe", 2, describe),
        method("list", 2, list),
        method("realPath", 2, real_path),
        method("write", 3, |vm, call| write(vm, call, |bytes| Change::Write(bytes))),
        method("append", 3, |vm, call| write(vm, call, |bytes| Change::Append(bytes))),
        method("removeFile", 2, |vm, call| change(vm, call, Change::RemoveFile)),
        method("makeDirectory", 2, |vm, call| change(vm, call, Change::MakeDirectory)),
        method("removeDirectory", 2, |vm, call| change(vm, call, Change::RemoveDirectory)),
        method("rename", 3, rename),
    ],
);

fn to_path(vm: &mut Vm, call: Call) -> Completion<Value> {
    let value = call.arg(0);
    let href = value.as_object().map(|object| vm.get(object, "href")).transpose()?.and_then(Value::as_string);
    let path = match (value.as_string(), View::of_view(value), href) {
        (Some(text), ..) => text.to_string(),
        (_, Some(view), _) => String::from_utf8_lossy(&view.bytes()).into_owned(),
        (.., Some(href)) => match path_from_url(&href.to_string()) {
            Some(path) => path.to_string_lossy().into_owned(),
            None => {
                return Err(throw_coded(vm, &TYPE_ERROR, "ERR_INVALID_URL_SCHEME", "The URL must be of scheme file"));
            }
        },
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

/// Acts on the path in the second argument, and throws Node's error if that fails.
fn perform<T>(vm: &mut Vm, call: Call, action: impl FnOnce(&dyn Files, &Path) -> io::Result<T>) -> Completion<T> {
    let (environment, path) = (Environment::of(vm), PathBuf::from(vm.to_text(call.arg(1))?));
    let result = match path.as_os_str().is_empty() {
        true => Err(io::ErrorKind::NotFound.into()),
        false => action(&environment.files, &environment.settings.current_folder.join(&path)),
    };
    result.or_else(|error| {
        let system_call = vm.to_text(call.arg(0))?;
        Err(throw_file_error(vm, &error, &system_call, &[&path]))
    })
}

fn read(vm: &mut Vm, call: Call) -> Completion<Value> {
    if call.arg(1).as_string().is_some_and(|path| path.is("/dev/stdin")) {
        return read_all_input(vm, call.arg(2));
    }
    let metadata = perform(vm, call, |files, path| match files.metadata(path)? {
        // A device or a pipe may never end.
        metadata if metadata.kind == FileKind::Other => Err(io::ErrorKind::Unsupported.into()),
        metadata => Ok(metadata),
    })?;
    vm.reserve(metadata.size.try_into().unwrap_or(usize::MAX))?;
    let bytes = perform(vm, call, |files, path| files.read(path))?;
    contents(vm, bytes, call.arg(2))
}

/// `fail(code, systemCall, path)`, for the failures that the library finds itself.
fn fail(vm: &mut Vm, call: Call) -> Completion<Value> {
    let is_taken = call.arg(0).as_string().is_some_and(|code| code.is("EEXIST"));
    let failure = if is_taken { errors::classify(io::ErrorKind::AlreadyExists) } else { errors::BAD_DESCRIPTOR };
    let (system_call, path) = (vm.to_text(call.arg(1))?, call.arg(2).as_string().map(|path| path.to_string()));
    let error = errors::new_system_error(vm, failure, &system_call, path.as_deref().map(Path::new).as_slice());
    Err(vm.throw(error))
}

fn read_all_input(vm: &mut Vm, as_text: Value) -> Completion<Value> {
    let mut bytes = Vec::new();
    loop {
        let chunk = read_input(vm)?;
        if chunk.is_empty() {
            return contents(vm, bytes, as_text);
        }
        vm.reserve(bytes.len() + chunk.len())?;
        bytes.extend(chunk);
    }
}

/// Text needs no `Buffer`, so reading it loads no other module.
fn contents(vm: &mut Vm, bytes: Vec<u8>, as_text: Value) -> Completion<Value> {
    vm.charge(bytes.len() / 16)?;
    if !as_text.is_truthy() {
        return Ok(new_uint8_array(vm, bytes, None).into());
    }
    if bytes.len() > crate::heap::MAX_STRING_LENGTH {
        return Err(vm.invalid_string_length());
    }
    Ok(vm.new_string(&String::from_utf8_lossy(&bytes)).into())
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
    Ok(vm.new_string(&path.to_string_lossy()).into())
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
    let (from, to) = (PathBuf::from(vm.to_text(call.arg(1))?), PathBuf::from(vm.to_text(call.arg(2))?));
    let environment = Environment::of(vm);
    let folder = &environment.settings.current_folder;
    let result = environment.files.change(&folder.join(&from), Change::RenameTo(&folder.join(&to)));
    result.map(|()| Value::UNDEFINED).map_err(|error| throw_file_error(vm, &error, "rename", &[&from, &to]))
}
