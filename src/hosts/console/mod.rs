//! The `console` object, which both hosts have.

mod format;
pub mod inspect;
mod table;

use std::cell::{Cell, RefCell};

pub use format::{append_formatted, format};
use inspect::{Options, inspect_with};
use rustc_hash::FxHashMap;

use super::{Environment, print};
use crate::builtins::error;
use crate::event_loop::{EventLoop, Time};
use crate::heap::{Attributes, Instance, Object, ObjectData, Value};
use crate::runtime::{Call, Completion, Meter, Native, Vm};
use crate::system::Stream::{self, Stderr, Stdout};
use crate::trace_fields;

/// Each captures its console, so that it works without a `this`.
static METHODS: &[Native] = &[
    Native::new("log", 0, log),
    Native::new("info", 0, log),
    Native::new("debug", 0, log),
    Native::new("warn", 0, warn),
    Native::new("error", 0, warn),
    Native::new("dir", 0, dir),
    Native::new("time", 0, time),
    Native::new("timeEnd", 0, time_end),
    Native::new("timeLog", 0, time_log),
    Native::new("trace", 0, trace),
    Native::new("assert", 0, assert),
    Native::new("clear", 0, clear),
    Native::new("count", 0, count),
    Native::new("countReset", 0, count_reset),
    Native::new("group", 0, group),
    Native::new("groupEnd", 0, group_end),
    Native::new("table", 0, table),
    Native::new("dirxml", 0, log),
    Native::new("groupCollapsed", 0, group),
    // These only talk to an attached debugger.
    Native::new("profile", 0, |_, _| Ok(Value::UNDEFINED)),
    Native::new("profileEnd", 0, |_, _| Ok(Value::UNDEFINED)),
    Native::new("timeStamp", 0, |_, _| Ok(Value::UNDEFINED)),
];

/// A buffer that has grown past this is not kept for the next line.
const LARGEST_KEPT_BUFFER: usize = 1 << 16;

#[derive(Default)]
pub struct Console {
    /// Objects with a `write` method. Without one, text goes straight to the standard stream.
    writers: [Cell<Option<Object>>; 2],
    inspect_options: Cell<Value>,
    colors: [bool; 2],
    group_indentation: usize,
    group_depth: Cell<usize>,
    counts: RefCell<FxHashMap<String, u64>>,
    timers: RefCell<FxHashMap<String, Time>>,
    buffer: Cell<String>,
}

trace_fields!(Console: writers, inspect_options, counts, timers);

impl ObjectData for Console {
    fn class_name(&self) -> &'static str {
        "Object"
    }
}

struct GlobalConsole(Instance<Console>);

trace_fields!(GlobalConsole: 0);

/// For a host's table of globals: `lazy("console", console::global)`.
pub fn global(vm: &mut Vm) -> Completion<Value> {
    Ok(global_console(vm).object().into())
}

/// From now on the global console prints by calling `writer.write`, which a program may replace to capture its output.
/// Node's host calls this when it makes `process.stdout` or `process.stderr`.
pub fn route_through(vm: &mut Vm, stream: Stream, writer: Object) {
    global_console(vm).writers[stream as usize].set(Some(writer));
}

fn global_console(vm: &mut Vm) -> Instance<Console> {
    if let Some(global) = vm.existing_state::<GlobalConsole>() {
        return global.0;
    }
    let colors = [Stdout, Stderr].map(|stream| Environment::of(vm).has_color(stream));
    let prototype = vm.new_object();
    let console = new_console(vm, prototype, Console { colors, group_indentation: 2, ..Console::default() });
    let tag = vm.static_value("console");
    vm.put_with(console.object(), "@@toStringTag", tag, Attributes::CONFIGURABLE);
    vm.install_state(GlobalConsole(console)).0
}

/// What Node's `new Console` makes.
pub fn new_console_over(
    vm: &mut Vm,
    prototype: Object,
    writers: [Object; 2],
    inspect_options: Value,
    group_indentation: usize,
) -> Object {
    let (writers, inspect_options) = (writers.map(|writer| Cell::new(Some(writer))), inspect_options.into());
    new_console(vm, prototype, Console { writers, inspect_options, group_indentation, ..Console::default() }).object()
}

fn new_console(vm: &mut Vm, prototype: Object, data: Console) -> Instance<Console> {
    let console = vm.new_instance_with_prototype(Some(prototype), data);
    for method in METHODS {
        let function = vm.new_native(method, &[console.object().into()]);
        vm.put(console.object(), method.name, function);
    }
    console
}

impl Console {
    fn of(call: Call) -> Instance<Console> {
        call.captured(0).downcast().expect("every method captures its console")
    }

    fn options(&self, vm: &mut Vm, stream: Stream) -> Completion<Options> {
        let mut options = Options::current(vm)?;
        options.colors |= self.colors[stream as usize];
        options.overridden_by(vm, self.inspect_options.get())
    }

    fn print_formatted(&self, vm: &mut Vm, stream: Stream, arguments: &[Value]) -> Completion<Value> {
        let (mut text, options) = (self.buffer.take(), self.options(vm, stream)?);
        append_formatted(vm, &mut text, arguments, options)?;
        self.print_line(vm, stream, text)
    }

    fn print_line(&self, vm: &mut Vm, stream: Stream, mut text: String) -> Completion<Value> {
        let indentation = self.group_depth.get() * self.group_indentation;
        if indentation > 0 {
            let (margin, mut indented, mut meter) = (" ".repeat(indentation), String::new(), Meter::default());
            for line in text.split('\n') {
                meter.check(vm, text.len() + indented.len() + indentation + line.len())?;
                indented.extend([&margin, line, "\n"]);
            }
            text = indented;
        } else {
            text.push('\n');
        }
        self.write(vm, stream, &text)?;
        if text.capacity() <= LARGEST_KEPT_BUFFER {
            text.clear();
            self.buffer.set(text);
        }
        Ok(Value::UNDEFINED)
    }

    fn write(&self, vm: &mut Vm, stream: Stream, text: &str) -> Completion<()> {
        let Some(writer) = self.writers[stream as usize].get() else { return print(vm, stream, text) };
        let text = vm.new_long_string(text)?;
        vm.invoke(writer, "write", &[text.into()]).map(drop)
    }
}

/// Methods that print through another, such as `count` through `log`, use whatever the program has put there.
fn forward(vm: &mut Vm, call: Call, method: &'static str, first: &str, rest: &[Value]) -> Completion<Value> {
    let arguments = [&[vm.new_long_string(first)?.into()], rest].concat();
    vm.invoke(call.captured(0), method, &arguments).map(|_| Value::UNDEFINED)
}

/// Node reports a misused label as a process warning. A page gets a plain one.
fn complain(vm: &mut Vm, call: Call, message: String) -> Completion<Value> {
    let process = vm.get(vm.global(), "process")?;
    if process.is_object() && vm.get_value(process, "emitWarning")?.is_callable() {
        let message = vm.new_string(&message);
        return vm.invoke(process, "emitWarning", &[message.into()]);
    }
    Console::of(call).print_line(vm, Stderr, message)
}

fn label(vm: &mut Vm, call: Call) -> Completion<String> {
    let label = if call.arg(0).is_undefined() { "default".to_owned() } else { vm.to_text(call.arg(0))? };
    // The console may keep it.
    vm.heap.note_growth(size_of::<String>() + label.len());
    Ok(label)
}

fn log(vm: &mut Vm, call: Call) -> Completion<Value> {
    Console::of(call).print_formatted(vm, Stdout, call.args())
}

fn warn(vm: &mut Vm, call: Call) -> Completion<Value> {
    Console::of(call).print_formatted(vm, Stderr, call.args())
}

fn dir(vm: &mut Vm, call: Call) -> Completion<Value> {
    let console = Console::of(call);
    let options = Options { custom_inspect: false, ..console.options(vm, Stdout)? }.overridden_by(vm, call.arg(1))?;
    let text = inspect_with(vm, call.arg(0), options)?;
    console.print_line(vm, Stdout, text)
}

fn table(vm: &mut Vm, call: Call) -> Completion<Value> {
    let wanted = if call.arg(1).is_undefined() {
        None
    } else if vm.is_array(call.arg(1))? {
        let names = vm.list_from_array_like(call.arg(1))?;
        Some(names.into_iter().map(|name| vm.to_property_key(name)).collect::<Completion<_>>()?)
    } else {
        return Err(super::node::errors::invalid_argument_type(vm, "properties", "an instance of Array", call.arg(1)));
    };
    let Some(data) = call.arg(0).as_object().filter(|_| !call.arg(0).is_callable()) else {
        return vm.invoke(call.captured(0), "log", &[call.arg(0)]);
    };
    let options = Console::of(call).options(vm, Stdout)?;
    let text = table::draw(vm, data, wanted, options)?;
    forward(vm, call, "log", &text, &[])
}

fn trace(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (mut message, options) = (String::new(), Console::of(call).options(vm, Stderr)?);
    append_formatted(vm, &mut message, call.args(), options)?;
    let (name, message) = (vm.static_value("Trace"), vm.new_string(&message));
    let holder = vm.new_record([("name", name), ("message", message.into())]);
    error::attach_stack(vm, holder, Some(call.callee()))?;
    let stack = vm.get(holder, "stack")?;
    vm.invoke(call.captured(0), "error", &[stack])
}

fn assert(vm: &mut Vm, call: Call) -> Completion<Value> {
    match call.arg(1).as_string() {
        _ if call.arg(0).is_truthy() => Ok(Value::UNDEFINED),
        Some(message) => forward(vm, call, "warn", &format!("Assertion failed: {message}"), call.rest(2)),
        None => forward(vm, call, "warn", "Assertion failed", call.rest(1)),
    }
}

fn clear(vm: &mut Vm, call: Call) -> Completion<Value> {
    let console = Console::of(call);
    if console.colors[Stdout as usize] {
        console.write(vm, Stdout, "\x1b[1;1H\x1b[0J")?;
    }
    Ok(Value::UNDEFINED)
}

fn group(vm: &mut Vm, call: Call) -> Completion<Value> {
    if !call.args().is_empty() {
        vm.invoke(call.captured(0), "log", call.args())?;
    }
    Console::of(call).group_depth.update(|depth| depth + 1);
    Ok(Value::UNDEFINED)
}

fn group_end(_: &mut Vm, call: Call) -> Completion<Value> {
    Console::of(call).group_depth.update(|depth| depth.saturating_sub(1));
    Ok(Value::UNDEFINED)
}

fn count(vm: &mut Vm, call: Call) -> Completion<Value> {
    let label = label(vm, call)?;
    let count =
        *Console::of(call).counts.borrow_mut().entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
    forward(vm, call, "log", &format!("{label}: {count}"), &[])
}

fn count_reset(vm: &mut Vm, call: Call) -> Completion<Value> {
    let label = label(vm, call)?;
    let count = Console::of(call).counts.borrow_mut().remove(&label);
    count.map_or_else(|| complain(vm, call, format!("Count for '{label}' does not exist")), |_| Ok(Value::UNDEFINED))
}

fn time(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (console, label) = (Console::of(call), label(vm, call)?);
    if console.timers.borrow().contains_key(&label) {
        return complain(vm, call, format!("Label '{label}' already exists for console.time()"));
    }
    console.timers.borrow_mut().insert(label, EventLoop::of(vm).read_clock(vm));
    Ok(Value::UNDEFINED)
}

fn time_log(vm: &mut Vm, call: Call) -> Completion<Value> {
    let label = label(vm, call)?;
    let start = Console::of(call).timers.borrow().get(&label).copied();
    report_time(vm, call, &label, start, call.rest(1))
}

fn time_end(vm: &mut Vm, call: Call) -> Completion<Value> {
    let label = label(vm, call)?;
    let start = Console::of(call).timers.borrow_mut().remove(&label);
    report_time(vm, call, &label, start, &[])
}

fn report_time(vm: &mut Vm, call: Call, label: &str, start: Option<Time>, extras: &[Value]) -> Completion<Value> {
    let Some(start) = start else {
        let method = call.name();
        return complain(vm, call, format!("No such label '{label}' for console.{method}()"));
    };
    let elapsed = duration_text(EventLoop::of(vm).read_clock(vm).saturating_sub(start));
    let arguments = [&[vm.new_string(label).into(), vm.new_string(&elapsed).into()], extras].concat();
    forward(vm, call, "log", "%s: %s", &arguments)
}

fn duration_text(duration: Time) -> String {
    let (minutes, seconds) = (duration.as_secs() / 60, duration.as_secs_f64() % 60.0);
    match duration.as_secs() {
        0 => format!("{}ms", (duration.as_secs_f64() * 1e6).round() / 1e3),
        1..60 => format!("{seconds:.3}s"),
        60..3600 => format!("{minutes}:{seconds:06.3} (m:ss.mmm)"),
        _ => format!("{}:{:02}:{seconds:06.3} (h:mm:ss.mmm)", minutes / 60, minutes % 60),
    }
}
