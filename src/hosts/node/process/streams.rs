//! `process.stdout` and `process.stderr`.

use super::emitter::EMITTER;
use crate::builtins::array_buffer::View;
use crate::heap::{Object, ObjectData, Value};
use crate::hosts::node::NodeLoop;
use crate::hosts::node::errors::invalid_argument_type;
use crate::hosts::node::modules::builtin_member;
use crate::hosts::{Environment, console, print};
use crate::runtime::{Builtin, Call, Completion, Member, Native, Vm, method};
use crate::system::Stream;
use crate::trace_fields;

/// Writing is synchronous, as it is in Node to a file or a terminal, so there is nothing to cork or to drain.
static WRITE_STREAM: Builtin =
    Builtin::class("WriteStream", 0, |vm, _| Err(vm.type_error("Illegal constructor"))).extends(&EMITTER).prototype(&[
        method("write", 3, write),
        method("end", 3, end),
        method("cork", 0, |_, _| Ok(Value::UNDEFINED)),
        method("uncork", 0, |_, _| Ok(Value::UNDEFINED)),
        method("destroy", 0, |_, call| Ok(call.this())),
    ]);

/// Only a terminal has these.
static CURSOR_METHODS: &[Member] = &[
    method("cursorTo", 3, forward_to_readline),
    method("moveCursor", 3, forward_to_readline),
    method("clearLine", 2, forward_to_readline),
    method("clearScreenDown", 1, forward_to_readline),
];

struct WriteStream(Stream);

trace_fields!(WriteStream);

impl ObjectData for WriteStream {
    fn class_name(&self) -> &'static str {
        "WriteStream"
    }
}

pub(super) fn output(vm: &mut Vm, stream: Stream) -> Object {
    let object = vm.new_instance(&WRITE_STREAM, WriteStream(stream)).object();
    vm.put(object, "fd", stream as i32 + 1);
    vm.put(object, "writable", true);
    vm.put(object, "_isStdio", true);
    if Environment::of(vm).output.is_terminal(stream) {
        vm.put(object, "isTTY", true);
        vm.install(object, CURSOR_METHODS);
    }
    console::route_through(vm, stream, object);
    object
}

fn write(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (stream, mut chunk) = (vm.this_instance::<WriteStream>(call, &WRITE_STREAM)?.0, call.arg(0));
    if chunk.as_string().is_some() && call.arg(1).as_string().is_some_and(|encoding| !encoding.is("utf8")) {
        let buffer = builtin_member(vm, "buffer", "Buffer")?;
        chunk = vm.invoke(buffer, "from", &[chunk, call.arg(1)])?;
    }
    match (chunk.as_string(), View::of_view(chunk)) {
        (Some(text), _) => print(vm, stream, text.to_string())?,
        (_, Some(view)) => print(vm, stream, &*view.bytes())?,
        _ => {
            let expected = "of type string or an instance of Buffer, TypedArray, or DataView";
            return Err(invalid_argument_type(vm, "chunk", expected, chunk));
        }
    }
    if let Some(callback) = call.rest(1).iter().find_map(|argument| argument.as_callable()) {
        NodeLoop::of(vm).queue_tick(vm, callback, &[Value::NULL]);
    }
    Ok(Value::TRUE)
}

fn forward_to_readline(vm: &mut Vm, call: Call) -> Completion<Value> {
    let function = builtin_member(vm, "readline", call.name())?;
    vm.call(function, Value::UNDEFINED, &[&[call.this()], call.args()].concat())
}

/// The stream stays open, since the console goes on using it.
fn end(vm: &mut Vm, call: Call) -> Completion<Value> {
    static FINISH: Native = Native::new("finish", 0, |vm, call| {
        let name = vm.static_value("finish");
        vm.invoke(call.captured(0), "emit", &[name])
    });
    if !call.arg(0).is_nullish() && !call.arg(0).is_callable() {
        write(vm, call)?;
    } else if let Some(callback) = call.args().iter().find_map(|argument| argument.as_callable()) {
        NodeLoop::of(vm).queue_tick(vm, callback, &[Value::NULL]);
    }
    let finish = vm.new_native(&FINISH, &[call.this()]);
    NodeLoop::of(vm).queue_tick(vm, finish, &[]);
    Ok(call.this())
}
