//! Stack traces: which calls to remember, and how V8 writes them.
//!
//! Capturing copies three words for each call. Names, lines and columns are worked out only if someone asks.

use std::fmt::Write;
use std::sync::Arc;

use super::Activation;
use crate::builtins::promise::{AsyncCaller, PROMISE};
use crate::builtins::{function, reflect};
use crate::heap::{Attributes, Flags, Object, PropertyKey, Value};
use crate::interpreter::{LineColumn, Source};
use crate::runtime::Vm;
use crate::trace_fields;

/// The most functions that may take turns in a recursion for it to be folded.
const LONGEST_CYCLE: usize = 24;

/// One call, as it stood when the trace was captured.
#[derive(Clone, Copy)]
pub struct CallSite {
    pub function: Object,
    pub this: Value,
    /// A byte offset in the function's source. It means nothing for a native.
    pub position: u32,
    pub kind: CallKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CallKind {
    Plain,
    Construct,
    /// Not on the stack, but suspended at an `await` for the result of what is.
    Await,
    /// `Promise.all` or its kin, which waits for the input with this index.
    Element(u32),
}

trace_fields!(CallSite: function, this);

/// Calls, innermost first, that occur `count` times in a row.
#[derive(Clone)]
pub struct Run {
    pub sites: Vec<CallSite>,
    pub count: usize,
}

trace_fields!(Run: sites);

impl Vm {
    /// The innermost calls that a program would recognise. With `below`, only those outside its innermost call.
    pub fn call_sites(&mut self, limit: usize, below: Option<Object>) -> Vec<CallSite> {
        let all = self.activations();
        let end = below.map_or(all.len(), |below| all.iter().rposition(|call| call.callee() == below).unwrap_or(0));
        let visible = (0..end).rev().filter(|&index| is_visible(all[index], &all[..index]));
        let mut sites = Vec::with_capacity(limit.min(end));
        sites.extend(visible.take(limit).map(|index| CallSite::from(all[index])));
        if sites.len() < limit && end > 0 {
            let room = limit - sites.len();
            sites.extend(self.async_callers().filter_map(|caller| self.async_call_site(caller)).take(room));
        }
        sites
    }

    fn async_call_site(&mut self, caller: AsyncCaller) -> Option<CallSite> {
        match caller {
            AsyncCaller::Function(body) => {
                let (function, position) = (body.function(), body.position());
                let site = CallSite { function, this: body.this(), position, kind: CallKind::Await };
                function.user_code().map(|_| site)
            }
            AsyncCaller::Combinator { name, index } => {
                let promise = self.intrinsic(&PROMISE);
                let function = self.peek(promise, name)?.as_callable()?;
                Some(CallSite { function, this: promise.into(), position: 0, kind: CallKind::Element(index) })
            }
        }
    }

    /// The whole stack, innermost first, with each recursion written once.
    pub fn folded_call_sites(&mut self) -> Vec<Run> {
        fold(&self.call_sites(usize::MAX, None))
    }
}

/// Hides our own library code with the natives that it calls, and whatever only passes a call on.
fn is_visible(call: Activation, callers: &[Activation]) -> bool {
    let is_internal = |call: &Activation| call.callee().code().map(|code| code.source().is_internal);
    let Some(native) = call.callee().native() else { return is_internal(&call) == Some(false) };
    let forwards = [&function::CALL, &function::APPLY, &reflect::APPLY, &reflect::CONSTRUCT];
    !native.name.is_empty()
        && !forwards.into_iter().any(|forwarder| std::ptr::eq(forwarder, native))
        && callers.last().and_then(is_internal) != Some(true)
}

/// Groups repeated calls. Those between two recursions make one run, with a count of one.
pub fn fold(mut sites: &[CallSite]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    while !sites.is_empty() {
        let repeats = |period: usize| {
            1 + sites.iter().zip(&sites[period..]).take_while(|(inner, outer)| inner.is_same_place(outer)).count()
                / period
        };
        let cycles = (1..=LONGEST_CYCLE.min(sites.len() / 2)).map(|period| (period, repeats(period)));
        // Of equals `max_by_key` takes the last, hence the reversal: the shortest cycle is the true one.
        let best = cycles.filter(|&(_, count)| count > 2).rev().max_by_key(|&(period, count)| period * (count - 1));
        let (period, count) = best.unwrap_or((1, 1));
        match runs.last_mut() {
            Some(last) if count == 1 && last.count == 1 => last.sites.push(sites[0]),
            _ => runs.push(Run { sites: sites[..period].to_vec(), count }),
        }
        sites = &sites[period * count..];
    }
    runs
}

impl From<Activation> for CallSite {
    fn from(call: Activation) -> CallSite {
        let this = call.this().unwrap_or_default();
        let kind = if call.is_constructing() { CallKind::Construct } else { CallKind::Plain };
        CallSite { function: call.callee(), this, position: call.offset(), kind }
    }
}

impl CallSite {
    /// `None` for a native.
    pub fn source(&self) -> Option<Arc<Source>> {
        self.function.code().map(|code| code.source().clone())
    }

    pub fn line_column(&self) -> Option<LineColumn> {
        self.function.code().map(|code| code.source().locate(self.position))
    }

    pub fn is_constructor(&self) -> bool {
        self.kind == CallKind::Construct
    }

    pub fn is_async(&self) -> bool {
        matches!(self.kind, CallKind::Await | CallKind::Element(_))
    }

    pub fn promise_index(&self) -> Option<u32> {
        if let CallKind::Element(index) = self.kind { Some(index) } else { None }
    }

    /// Different closures of one function count as the same.
    fn is_same_place(&self, other: &CallSite) -> bool {
        self.position == other.position
            && (self.function == other.function
                || self.function.code().is_some_and(|code| Some(code) == other.function.code()))
    }

    /// Whether it was called on nothing in particular.
    pub fn is_top_level(&self, vm: &Vm) -> bool {
        !self.is_constructor() && (self.this.is_nullish() || self.this.is(vm.global().into()))
    }

    fn receiver(&self, vm: &mut Vm) -> Option<Object> {
        if self.is_constructor() || self.is_top_level(vm) {
            return None;
        }
        self.this.as_object().or_else(|| vm.primitive_prototype(self.this))
    }

    pub fn function_name(&self, vm: &mut Vm) -> Option<String> {
        let inferred = || self.function.code().map(|code| code.display_name());
        let name = peek_name(vm, self.function, "name").or_else(inferred).filter(|name| !name.is_empty());
        if self.evaluated_at().is_none() {
            return name;
        }
        name.filter(|name| name != "anonymous").or_else(|| Some("eval".to_owned()))
    }

    /// The call that made this code from a string, if one did.
    pub fn evaluated_at(&self) -> Option<CallSite> {
        self.function.code()?.unit.origin.get()
    }

    /// `eval at f (file:1:2)`, nested once for each `eval` on the way.
    pub fn eval_origin(&self, vm: &mut Vm) -> Option<String> {
        let origins: Vec<_> = std::iter::successors(self.evaluated_at(), CallSite::evaluated_at).collect();
        let mut text = String::new();
        for origin in &origins {
            let name = peek_name(vm, origin.function, "name");
            _ = write!(text, "eval at {} (", name.as_deref().unwrap_or("<anonymous>"));
        }
        Some(text + &origins.last()?.location() + &")".repeat(origins.len()))
    }

    /// The `Foo` of `Foo.bar`.
    pub fn type_name(&self, vm: &mut Vm) -> Option<String> {
        let receiver = self.receiver(vm)?;
        if receiver.downcast::<crate::builtins::proxy::Proxy>().is_some() {
            return Some("Proxy".to_owned());
        }
        let own_name = if receiver.has(Flags::CALLABLE) { peek_name(vm, receiver, "name") } else { None };
        let name = own_name.or_else(|| vm.constructor_name(receiver).filter(|name| name != "Object"));
        Some(name.or_else(|| peek_name(vm, receiver, "@@toStringTag")).unwrap_or_else(|| "Object".to_owned()))
    }

    /// The key under which the receiver has the function: its own name, or else the only enumerable one.
    pub fn method_name(&self, vm: &mut Vm) -> Option<String> {
        let receiver = self.receiver(vm)?;
        let own_name = self.function_name(vm).unwrap_or_default();
        let own_name = own_name.strip_prefix("get ").or(own_name.strip_prefix("set ")).unwrap_or(&own_name);
        let function = Value::from(self.function);
        let mut keys: Vec<PropertyKey> = Vec::new();
        for holder in std::iter::once(receiver).chain(receiver.prototypes()) {
            for (slot, key, attributes) in holder.shape().properties().filter(|(_, key, _)| key.as_name().is_some()) {
                let contents = holder.slot(slot).get();
                let pair = contents.as_accessor().map_or([contents; 2], |accessor| [accessor.get, accessor.set]);
                if !pair.iter().any(|own| own.is(function)) {
                    continue;
                } else if key.is(own_name) {
                    return Some(own_name.to_owned());
                } else if attributes.contains(Attributes::ENUMERABLE) && !keys.contains(&key) {
                    keys.push(key);
                }
            }
        }
        (keys.len() == 1).then(|| keys[0].to_string())
    }

    /// What comes before the location: `Foo.bar`, `new Foo`, `Object.f [as g]`, or nothing.
    pub fn title(&self, vm: &mut Vm) -> Option<String> {
        let name = self.function_name(vm);
        let or_anonymous = |name: Option<String>| name.unwrap_or_else(|| "<anonymous>".to_owned());
        if self.is_constructor() {
            return Some(format!("new {}", or_anonymous(name)));
        }
        let Some(type_name) = self.type_name(vm) else { return name };
        let method = self.method_name(vm);
        let Some(name) = name else { return Some(format!("{type_name}.{}", or_anonymous(method))) };
        let is_identifier = name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '$'));
        let mut title = if is_identifier && name != type_name { format!("{type_name}.{name}") } else { name.clone() };
        let ends_name = |method: &str| {
            name.strip_suffix(method).is_some_and(|start| start.is_empty() || start.ends_with(['.', ' ']))
        };
        if let Some(method) = method.filter(|method| !ends_name(method)) {
            _ = write!(title, " [as {method}]");
        }
        Some(title)
    }

    /// `file:1:2`, or `<anonymous>` for a native.
    pub fn location(&self) -> String {
        self.location_with(|source| source.url_or_name().to_owned())
    }

    pub fn location_with(&self, name: impl FnOnce(&Source) -> String) -> String {
        match self.source().zip(self.line_column()) {
            Some((source, LineColumn { line, column })) => format!("{}:{line}:{column}", name(&source)),
            None => self.promise_index().map_or_else(|| "<anonymous>".to_owned(), |index| format!("index {index}")),
        }
    }

    /// A line of a stack trace, without its `at`. It runs no JavaScript.
    pub fn describe(&self, vm: &mut Vm) -> String {
        let prefix = if self.is_async() { "async " } else { "" };
        let location = self.eval_origin(vm).map(|origin| origin + ", ").unwrap_or_default() + &self.location();
        self.title(vm).map_or_else(|| format!("{prefix}{location}"), |title| format!("{prefix}{title} ({location})"))
    }
}

fn peek_name(vm: &mut Vm, object: Object, key: &'static str) -> Option<String> {
    vm.peek(object, key)?.as_string().filter(|name| !name.is_empty()).map(|name| name.to_string())
}
