//! What `process` tells of itself. Nothing here depends on the machine, so that a seed fixes every byte of a run.

use crate::event_loop::{EventLoop, Time};
use crate::heap::{Attributes, Value};
use crate::hosts::Environment;
use crate::hosts::node::errors::invalid_argument_type;
use crate::runtime::{Call, Completion, Member, Native, Vm, constant, lazy, method};
use crate::system::path_to_text;

pub(super) const PROCESS_ID: u32 = 4242;
const EXECUTABLE: &str = "/usr/local/bin/node";
const VERSION: &str = "v24.16.0";
const V8_VERSION: &str = "13.6.233.17-node.49";

pub(super) static MEMBERS: &[Member] = &[
    Member::text("title", "node").enumerable(),
    Member::text("version", VERSION).enumerable(),
    lazy("versions", versions).enumerable(),
    Member::text("arch", "x64").enumerable(),
    Member::text("platform", "linux").enumerable(),
    lazy("release", |vm| Ok(texts_by_name(vm, [("name", "node")]))).enumerable(),
    lazy("features", |vm| Ok(vm.new_object().into())).enumerable(),
    lazy("env", super::variables::make).enumerable(),
    lazy("argv", arguments).enumerable(),
    Member::text("argv0", "node").enumerable(),
    lazy("execArgv", |vm| Ok(vm.new_array(&[]).into())).enumerable(),
    Member::text("execPath", EXECUTABLE).enumerable(),
    constant("pid", PROCESS_ID as f64).with_attributes(Attributes::DEFAULT),
    constant("ppid", 1.0).with_attributes(Attributes::DEFAULT),
    method("cwd", 0, current_folder).enumerable(),
    method("uptime", 0, |vm, _| Ok(read_clock(vm).as_secs_f64().into())).enumerable(),
    lazy("hrtime", make_hrtime).enumerable(),
    method("memoryUsage", 0, memory_usage).enumerable(),
    method("cpuUsage", 1, cpu_usage).enumerable(),
    method("umask", 1, |_, _| Ok(Value::int(0o022))).enumerable(),
];

fn texts_by_name<'a>(vm: &mut Vm, fields: impl IntoIterator<Item = (&'a str, &'a str)>) -> Value {
    let object = vm.new_object();
    for (name, text) in fields {
        let (key, text) = (vm.intern(name), vm.new_string(text));
        vm.put(object, key, text);
    }
    object.into()
}

fn versions(vm: &mut Vm) -> Completion<Value> {
    Ok(texts_by_name(vm, [("node", &VERSION[1..]), ("v8", V8_VERSION), ("loopscope", env!("CARGO_PKG_VERSION"))]))
}

fn arguments(vm: &mut Vm) -> Completion<Value> {
    let environment = Environment::of(vm);
    let file = environment.program.path.as_deref().map(path_to_text);
    let rest = environment.settings.arguments.iter().map(String::as_str);
    let texts = [EXECUTABLE].into_iter().chain(file.as_deref()).chain(rest);
    let values: Vec<Value> = texts.map(|text| vm.new_string(text).into()).collect();
    Ok(vm.new_array(&values).into())
}

fn current_folder(vm: &mut Vm, _: Call) -> Completion<Value> {
    Ok(vm.new_string(&path_to_text(&Environment::of(vm).settings.current_folder)).into())
}

fn read_clock(vm: &mut Vm) -> Time {
    EventLoop::of(vm).read_clock(vm)
}

fn make_hrtime(vm: &mut Vm) -> Completion<Value> {
    static HRTIME: Native = Native::new("hrtime", 1, hrtime);
    static BIGINT: Native = Native::new("hrtimeBigInt", 0, |vm, _| {
        let nanoseconds = read_clock(vm).as_nanos();
        vm.new_bigint(nanoseconds).map(Value::from)
    });
    let (hrtime, bigint) = (vm.new_native(&HRTIME, &[]), vm.new_native(&BIGINT, &[]));
    vm.put(hrtime, "bigint", bigint);
    Ok(hrtime.into())
}

/// `[seconds, nanoseconds]`, since an earlier reading if one is given.
fn hrtime(vm: &mut Vm, call: Call) -> Completion<Value> {
    let now = read_clock(vm);
    let mut parts = [now.as_secs() as f64, now.subsec_nanos().into()];
    if !call.arg(0).is_undefined() {
        if !vm.is_array(call.arg(0))? {
            return Err(invalid_argument_type(vm, "time", "an instance of Array", call.arg(0)));
        }
        for (index, part) in parts.iter_mut().enumerate() {
            let earlier = vm.get_value(call.arg(0), index)?;
            *part -= vm.to_number(earlier)?;
        }
    }
    if parts[1] < 0.0 {
        parts = [parts[0] - 1.0, parts[1] + 1e9];
    }
    Ok(vm.new_array(&parts.map(Value::from)).into())
}

/// Our own heap is all that there is to measure.
fn memory_usage(vm: &mut Vm, _: Call) -> Completion<Value> {
    let (used, none) = (Value::from(vm.heap.live_bytes() + vm.heap.new_bytes()), Value::int(0));
    let fields = [("rss", used), ("heapTotal", used), ("heapUsed", used), ("external", none), ("arrayBuffers", none)];
    Ok(vm.new_record(fields).into())
}

/// In microseconds, at a step a nanosecond.
fn cpu_usage(vm: &mut Vm, call: Call) -> Completion<Value> {
    let earlier = match call.arg(0).as_object() {
        Some(usage) => vm.get(usage, "user")?.as_number().unwrap_or(0.0),
        None => 0.0,
    };
    let user = (vm.steps() / 1000) as f64 - earlier;
    Ok(vm.new_record([("user", user.into()), ("system", Value::int(0))]).into())
}
