//! Describes an exception that nothing caught, a syntax error included.

use std::cell::OnceCell;
use std::sync::Arc;

use loopscope_grammar::{SyntaxError, SyntaxErrorKind};

use super::render::frame_lines;
use super::{Diagnostic, Location, advice};
use crate::builtins::error::{self, SYNTAX_ERROR, call_sites_of, error_to_string};
use crate::event_loop::EventLoop;
use crate::heap::{Attributes, Object, ObjectData, Value};
use crate::hosts::console::inspect::inspect;
use crate::hosts::{Environment, HostKind};
use crate::interpreter::Source;
use crate::runtime::{Completion, Throw, Vm};
use crate::stack::CallSite;
use crate::trace_fields;

/// The hidden property of an error in source text, which holds its [`Fault`].
const FAULT: &str = "[[SyntaxFault]]";

struct Fault {
    location: Location,
    hint: Option<String>,
}

trace_fields!(Fault);

impl ObjectData for Fault {
    fn class_name(&self) -> &'static str {
        "SyntaxFault"
    }
}

#[derive(Default)]
struct FirstFailure(OnceCell<String>);

trace_fields!(FirstFailure);

/// Throws an error that remembers its place, in case nothing catches it. Too deep a source overflows the stack, as in V8.
pub fn throw_syntax_error(vm: &mut Vm, source: &Arc<Source>, error: SyntaxError) -> Throw {
    let (exception, hint) = match error.kind {
        SyntaxErrorKind::TooDeep => (error::new_overflow_error(vm), Some(error.message)),
        SyntaxErrorKind::ModuleSyntax if Environment::of(vm).settings.host == HostKind::Browser => {
            let hint = "this needs a module: name the file .mjs, or give its tag type=\"module\"";
            (error::new_error(vm, &SYNTAX_ERROR, &error.message), Some(hint.to_owned()))
        }
        _ => (error::new_error(vm, &SYNTAX_ERROR, &error.message), error.hint),
    };
    let location = Location { source: source.clone(), start: error.span.start, end: Some(error.span.end) };
    let fault = vm.new_instance_with_prototype(None, Fault { location, hint });
    vm.put_with(exception, FAULT, fault, Attributes::HIDDEN);
    vm.throw(exception)
}

/// Prints it, and makes the run's ending an error. Only a halt is an `Err`.
pub fn report_uncaught(vm: &mut Vm, exception: Value) -> Completion<()> {
    describe_uncaught(vm, exception).map(|diagnostic| report(vm, diagnostic))
}

/// The same for the reason of a promise, or the error that a host has made of it. `site` is where it was rejected.
pub fn report_rejection(vm: &mut Vm, reason: Value, site: Option<CallSite>) -> Completion<()> {
    let mut diagnostic = describe_uncaught(vm, reason)?;
    diagnostic.location = diagnostic.location.or_else(|| site.and_then(Location::of_call));
    let note = "a promise was rejected with this while it had no handler; an `await` or a `catch` that comes later is too late";
    diagnostic.notes.push(note.to_owned());
    report(vm, diagnostic);
    Ok(())
}

fn report(vm: &mut Vm, mut diagnostic: Diagnostic) {
    // An error that the host made, for a file call or a deadline, has none of the user's code on its stack.
    if diagnostic.location.is_none()
        && let Some(origin) = EventLoop::of(vm).current_task().and_then(|task| task.origin)
    {
        (diagnostic.location, diagnostic.label) = (Some(origin.into()), "this started the work that failed".to_owned());
    }
    diagnostic.print(vm);
    note_failure(vm, diagnostic.summary(vm));
}

/// Makes the run's ending an error, without printing anything.
pub fn note_failure(vm: &mut Vm, summary: String) {
    vm.state::<FirstFailure>().0.get_or_init(|| summary);
}

/// The summary of the first exception that was reported.
pub fn first_failure(vm: &Vm) -> Option<String> {
    vm.existing_state::<FirstFailure>()?.0.get().cloned()
}

pub fn describe_uncaught(vm: &mut Vm, exception: Value) -> Completion<Diagnostic> {
    let exception = vm.pin(exception);
    let Some((error, sites)) = exception.as_object().zip(call_sites_of(vm, exception)) else {
        let location = vm.thrower_of(exception).and_then(Location::of_call);
        let title = format!("Uncaught {}", show(vm, exception)?);
        let help = Some("throw an `Error`, which carries a stack trace".to_owned());
        return Ok(Diagnostic { title, location, help, ..Diagnostic::default() });
    };
    let runs = vm.pin(sites).folded();
    let headline = vm.attempt(|vm| error_to_string(vm, error))?;
    let headline = headline.map_or_else(|_| vm.describe(exception), |text| text.to_string());
    let mut diagnostic = Diagnostic {
        title: format!("Uncaught {headline}"),
        location: Location::of_innermost(&runs),
        notes: vm.attempt(|vm| details(vm, error))?.unwrap_or_default(),
        frames: frame_lines(vm, &runs),
        ..Diagnostic::default()
    };
    if let Some(fault) = vm.peek(error, FAULT).and_then(Value::downcast::<Fault>) {
        let (location, help) = (Some(fault.location.clone()), fault.hint.clone());
        return Ok(Diagnostic { title: headline, location, help, ..diagnostic });
    }
    diagnostic.help = advice::for_error(vm, &headline, &runs)?;
    Ok(diagnostic)
}

/// What Node shows after the stack: the cause, and the error's own properties.
fn details(vm: &mut Vm, error: Object) -> Completion<Vec<String>> {
    let mut keys = vm.enumerable_own_keys(error)?;
    keys.retain(|key| !["name", "message", "stack", "requireStack", "cause", "errors"].iter().any(|name| key.is(name)));
    for name in ["cause", "errors"] {
        if vm.has_own_property(error, name)? {
            keys.push(vm.key(name));
        }
    }
    let describe = |key| vm.get(error, key).and_then(|value| Ok(format!("{key}: {}", show(vm, value)?)));
    keys.into_iter().map(describe).collect()
}

/// Inspecting runs the program's own code, which may throw.
fn show(vm: &mut Vm, value: Value) -> Completion<String> {
    Ok(vm.attempt(|vm| inspect(vm, value))?.unwrap_or_else(|_| vm.describe(value)))
}
