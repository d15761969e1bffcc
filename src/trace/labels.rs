//! Names functions, items and listeners for a reader: by their own code where they have some.

use loopscope_grammar::ast::{self, FunctionKind};

use super::event::{Api, Item, Kind, Listen, Moment, Span};
use super::recorder::Recorder;
use super::{page, preview};
use crate::builtins::promise::Reaction;
use crate::counts::grouped;
use crate::event_loop::{Listener, Place, Task, TaskKind, Time};
use crate::heap::{Gc, Instance, Value};
use crate::hosts::scenario::Action;
use crate::hosts::web::network::url_of;
use crate::hosts::{Environment, HostKind};
use crate::interpreter::scopes::{Body, FunctionScope};
use crate::interpreter::{Code, Coroutine};
use crate::runtime::{Job, Vm};
use crate::stack::Activation;

const LONGEST_LABEL: usize = 60;
const LONGEST_URL: usize = 200;
/// How many to search for the one that a built-in was called on. The host's own come first.
const MOST_GLOBALS: usize = 1024;
const ANONYMOUS: &str = "(anonymous)";
/// The label of an item that runs none of the program's code.
const BUILT_IN: &str = "work of a built-in";

impl Recorder {
    pub(super) fn describe_task(&mut self, vm: &Vm, task: &Task) -> Item {
        let (kind, api) = self.classify(task);
        let origin = task.origin.map(|place| (place, ast::Span { start: place.offset, end: place.offset }));
        let at = self.current_span(vm).or_else(|| origin.map(|(place, span)| self.span(place.source(), span)));
        let call = vm.monitoring.expression.get().zip(task.origin);
        let call = call.and_then(|(span, place)| text_of(&place.code, span));
        let (label, code) = self.label_of(vm, task.callback).unwrap_or_else(|| {
            let label = match kind {
                Kind::Script => self.sources.relative_name(&Environment::of(vm).program.source.name),
                Kind::Render => "draw a frame".to_owned(),
                Kind::Input => self.next_user_action(vm).unwrap_or_else(|| "standard input".to_owned()),
                Kind::Lifecycle => "an event of the host's own".to_owned(),
                _ => call.clone().unwrap_or_else(|| BUILT_IN.to_owned()),
            };
            (label, None)
        });
        let detail = call.filter(|_| matches!(api, Some(Api::Network | Api::Pool)));
        let queue = if kind == Kind::Tick { "tick" } else { "task" };
        Item { queue, code, at, api, detail, ..new_item(kind, label) }
    }

    fn classify(&self, task: &Task) -> (Kind, Option<Api>) {
        match task.kind {
            TaskKind::Script => (Kind::Script, None),
            TaskKind::Tick => (Kind::Tick, None),
            TaskKind::Timeout => (Kind::Timeout, None),
            TaskKind::Interval => (Kind::Interval, None),
            TaskKind::Immediate => (Kind::Immediate, None),
            TaskKind::File if self.host == HostKind::Node => (Kind::File, Some(Api::Pool)),
            TaskKind::File | TaskKind::Network => (Kind::Network, Some(Api::Network)),
            TaskKind::Message => (Kind::Message, None),
            TaskKind::Close => (Kind::Close, None),
            TaskKind::Input => (Kind::Input, Some(Api::User)),
            TaskKind::AnimationFrame if task.callback.is_undefined() => (Kind::Render, Some(Api::Frame)),
            TaskKind::AnimationFrame => (Kind::AnimationFrame, Some(Api::Frame)),
            TaskKind::Idle => (Kind::Idle, None),
            TaskKind::Lifecycle => (Kind::Lifecycle, None),
        }
    }

    /// A page schedules the scenario's events in turn.
    fn next_user_action(&mut self, vm: &Vm) -> Option<String> {
        let environment = Environment::of(vm);
        let event = environment.settings.scenario().events.get(self.page.user_actions);
        let event = event.filter(|_| self.host == HostKind::Browser)?;
        self.page.user_actions += 1;
        let action = match &event.action {
            Action::Click => "click on".to_owned(),
            Action::Input { value } => format!("type {value:?} into"),
            Action::KeyDown { key } => format!("press {key} in"),
            Action::Submit => "submit".to_owned(),
        };
        Some(one_line(&format!("{action} {}", event.target.as_deref().unwrap_or("the page"))))
    }

    /// Also says why it was queued.
    pub(super) fn describe_job(&mut self, vm: &Vm, job: Job) -> (Item, &'static str) {
        let is_from_loader = self.frames.is_empty() && self.items.is_in_script();
        let plain = |label: &str| new_item(Kind::Microtask, label.to_owned());
        let mut calling = |callback: Value| match self.label_of(vm, callback) {
            Some((label, code)) => Item { code, ..plain(&label) },
            None => plain(BUILT_IN),
        };
        let (mut item, cause) = match job {
            Job::Callback(callback) => (calling(callback.into()), "It is next in the queue"),
            Job::Host(..) if is_from_loader => (plain("run the module"), "The module has loaded"),
            Job::Host(..) => (plain(BUILT_IN), "It is next in the queue"),
            Job::FollowThenable { .. } => {
                (plain("call then() on the result"), "A promise was resolved with another, which it must now follow")
            }
            Job::React(reaction, outcome) => {
                let cause = if outcome.is_ok() { "Its promise is fulfilled" } else { "Its promise is rejected" };
                let item = match reaction {
                    Reaction::Then { on_fulfilled, on_rejected, .. } => {
                        let handler = if outcome.is_ok() { on_fulfilled } else { on_rejected };
                        match handler {
                            Some(handler) => calling(handler.into()),
                            None if outcome.is_ok() => plain("pass the value down the chain"),
                            None => plain("pass the rejection down the chain"),
                        }
                    }
                    Reaction::Follow(_) => plain("settle the promise that follows it"),
                    Reaction::Resume { body, .. } => self.resuming(Some(body)),
                    Reaction::ResumeGenerator(generator) => self.resuming(generator.body()),
                    Reaction::Element(..) => plain("collect a result for Promise.all or its kin"),
                    Reaction::Native(..) => plain(BUILT_IN),
                };
                (item, cause)
            }
        };
        item.at = item.at.or_else(|| self.current_span(vm));
        (item, cause)
    }

    fn resuming(&mut self, body: Option<Instance<Coroutine>>) -> Item {
        let Some((body, code)) = body.and_then(|body| Some((body, own_code(body.function().into())?))) else {
            return new_item(Kind::Microtask, BUILT_IN.to_owned());
        };
        let name =
            if code.is_top_level() { self.sources.relative_name(&code.source().name) } else { function_name(&code) };
        let (resumes, at) = self.closures.suspended.get(&body.object()).map(|call| (call.id, call.at)).unzip();
        let code = at.or_else(|| Some(self.span(code.source(), code.span())));
        Item { code, at, resumes, ..new_item(Kind::Microtask, format!("resume {name}")) }
    }

    /// `None` for a listener that the library adds for its own ends.
    pub(super) fn describe_listener(&mut self, vm: &Vm, listener: Listener) -> Option<Listen> {
        let event = one_line(&listener.event.as_string()?.to_string());
        let (label, code) = match listener.callback {
            callback if callback.is_callable() => self.label_of(vm, callback)?,
            callback if callback.is_null() => (format!("its on{event} attribute"), None),
            callback => (self.preview(vm, callback), None),
        };
        let target = match listener.target.as_object()? {
            target if target == vm.global() => "window".to_owned(),
            target => page::name_of(target).or_else(|| preview::class_name(vm, target))?,
        };
        Some(Listen { id: 0, target, event, label, code, at: self.current_span(vm) })
    }

    /// A function of the program's by its code, and a native by its name.
    fn label_of(&mut self, vm: &Vm, callback: Value) -> Option<(String, Option<Span>)> {
        if let Some(code) = own_code(callback) {
            return Some((one_line(code.source_text()), Some(self.span(code.source(), code.span()))));
        }
        let function = callback.as_callable().filter(|function| function.code().is_none())?;
        preview::name_of_function(vm, function).map(|name| (name, None))
    }
}

fn new_item(kind: Kind, label: String) -> Item {
    let (code, at, by, api, detail, due, resumes) = Default::default();
    Item { id: 0, kind, queue: "microtask", label, code, at, by, api, detail, due, resumes }
}

/// An item that is delayed, and is not waiting for anything else, is waiting for a timer.
pub fn describe_wait(item: &mut Item, task: &Task, now: Time, due: Time) {
    item.due = Some(Moment(due));
    // A task has no address yet when it is made.
    item.detail = url_of(task).map(|url| cut_after(url, LONGEST_URL)).or(item.detail.take());
    if item.api.is_none() {
        let function = if item.kind == Kind::Interval { "setInterval" } else { "setTimeout" };
        let delay = due.saturating_sub(now).as_nanos().div_ceil(1_000_000) as u64;
        (item.api, item.detail) = (Some(Api::Timer), Some(format!("{function} {} ms", grouped(delay))));
    }
}

/// The code of a function that the program wrote.
pub fn own_code(function: Value) -> Option<Gc<Code>> {
    function.as_object()?.user_code()
}

fn text_of(code: &Code, span: ast::Span) -> Option<String> {
    code.source().text.get(span.start as usize..span.end as usize).map(one_line)
}

pub fn function_name(code: &Code) -> String {
    match (code.display_name(), code.kind()) {
        (name, _) if name.is_empty() => ANONYMOUS.to_owned(),
        (name, FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor) => format!("new {name}"),
        (name, _) => name,
    }
}

pub fn declared_name(function: &FunctionScope) -> String {
    let name = if let Body::Function(function) = &function.body { function.name.as_ref() } else { None };
    name.map_or_else(|| ANONYMOUS.to_owned(), |name| name.name.to_string())
}

/// With the global that it was called on, as in `console.log`.
pub fn builtin_name(vm: &Vm, activation: Activation) -> String {
    let name = preview::name_of_function(vm, activation.callee()).or_else(|| name_at_call(vm));
    let name = name.unwrap_or_else(|| ANONYMOUS.to_owned());
    if activation.is_constructing() {
        return format!("new {name}");
    }
    let global = vm.global();
    let this = activation.this().filter(|this| this.is_object() && !this.is(global.into()) && !name.contains(' '));
    let mut globals = global.shape().properties().take(MOST_GLOBALS);
    let holder = this.and_then(|this| globals.find(|&(slot, ..)| global.slot(slot).get().is(this)));
    holder.map(|(_, key, _)| format!("{key}.{name}")).unwrap_or(name)
}

/// What the program calls a function that has no name, such as a promise's `resolve`.
fn name_at_call(vm: &Vm) -> Option<String> {
    let call = text_of(&Place::current(vm)?.code, vm.monitoring.expression.get()?)?;
    let (callee, _) = call.split_once('(')?;
    callee.chars().all(|letter| letter.is_alphanumeric() || "_$.".contains(letter)).then(|| callee.to_owned())
}

/// Joins the lines, and cuts off what is too long.
pub fn one_line(code: &str) -> String {
    let start = &code[..code.floor_char_boundary(16 * LONGEST_LABEL)];
    cut_after(start.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_LABEL)
}

fn cut_after(mut text: String, length: usize) -> String {
    if let Some((end, _)) = text.char_indices().nth(length) {
        text.replace_range(end.., "…");
    }
    text
}

/// In whole milliseconds, as `Date.now()` counts.
pub fn clock_time(time: Time) -> String {
    format!("{} ms", grouped(time.as_millis() as u64))
}
