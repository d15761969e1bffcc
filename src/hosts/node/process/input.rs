//! `internal/input`: the reads behind `process.stdin` and descriptor 0.

use crate::builtins::typed_array::new_uint8_array;
use crate::event_loop::{EventLoop, Latency, TaskKind, Time};
use crate::heap::Value;
use crate::hosts::read_input;
use crate::runtime::{Builtin, Call, Completion, Vm, method};

/// Input that is already there comes in the next poll phase. A person may take any time.
const INPUT_LATENCY: Latency = Latency { usual: Time::ZERO, least: Time::ZERO, most: Time::from_secs(60) };

pub static STDIN_BINDING: Builtin =
    Builtin::object("stdin", &[method("whenReadable", 1, when_readable), method("read", 0, read)]);

fn when_readable(vm: &mut Vm, call: Call) -> Completion<Value> {
    let event_loop = EventLoop::of(vm);
    let task = event_loop.new_task(vm, TaskKind::Input, call.arg(0), &[]);
    event_loop.start_operation(vm, task, INPUT_LATENCY);
    Ok(Value::UNDEFINED)
}

fn read(vm: &mut Vm, _: Call) -> Completion<Value> {
    read_input(vm).map(|bytes| new_uint8_array(vm, bytes, None).into())
}
