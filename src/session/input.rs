//! Runs one piece of text in a session, and waits for it if it has a top-level `await`.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use loopscope_grammar::{SyntaxError, SyntaxErrorKind};

use super::{Failure, Session};
use crate::builtins::promise::{Outcome, Reaction};
use crate::diagnostics::{self, Diagnostic};
use crate::heap::{Attributes, Value};
use crate::hosts::console::inspect::{Options, inspect_with};
use crate::hosts::{Environment, print};
use crate::interpreter::{Script, ScriptKind, Source};
use crate::runtime::{Completion, Descriptor, Vm};
use crate::system::Stream;
use crate::trace_fields;

/// The latest input.
#[derive(Default)]
struct Latest {
    number: Cell<u32>,
    is_echoed: Cell<bool>,
    value: Cell<Option<Value>>,
    error: RefCell<Option<String>>,
    /// What `_` was last given. If it holds anything else, the name is the user's.
    underscore: Cell<Value>,
}

trace_fields!(Latest: value, underscore);

impl Latest {
    fn is_waiting(&self) -> bool {
        self.value.get().is_none() && self.error.borrow().is_none()
    }
}

/// `{ a: 1 }` is taken for an object if it can be one, though a script would read it as a block.
fn compile(vm: &Vm, name: &str, text: &str) -> Result<Arc<Script>, (Arc<Source>, SyntaxError)> {
    let attempt = |text: &str| {
        let source = Source::new(name, text);
        Script::compile(source.clone(), ScriptKind::Interactive, vm.options().max_depth())
            .map_err(|error| (source, error))
    };
    let code = text.trim();
    if !code.starts_with('{') || code.ends_with(';') {
        return attempt(text);
    }
    attempt(&format!("({code}\n)")).or_else(|_| {
        attempt(text).map_err(|as_block| match attempt(&format!("({code}")) {
            Err(as_object) if as_object.1.kind == SyntaxErrorKind::UnexpectedEnd => as_object,
            _ => as_block,
        })
    })
}

impl Session {
    /// Whether the text stops short, so that another line could make it valid.
    pub fn is_unfinished(&self, text: &str) -> bool {
        let continues_string = text.ends_with("\\\n");
        compile(&self.execution.vm, "", text)
            .is_err_and(|(_, error)| error.kind == SyntaxErrorKind::UnexpectedEnd || continues_string)
    }

    /// Runs text as a script, with its microtasks, and gives the value of its last statement. What it declares stays
    /// declared. If it has a top-level `await`, the event loop runs until that is over.
    pub fn evaluate(&mut self, text: &str) -> Result<Value, Failure> {
        self.run_input(text, false)
    }

    /// Like [`evaluate`](Session::evaluate), but prints the value as soon as there is one, and keeps it in `_`.
    pub fn evaluate_and_print(&mut self, text: &str) -> Result<Value, Failure> {
        self.run_input(text, true)
    }

    fn run_input(&mut self, text: &str, is_echoed: bool) -> Result<Value, Failure> {
        let latest = self.vm().state::<Latest>();
        latest.number.update(|number| number + 1);
        latest.is_echoed.set(is_echoed);
        latest.value.take();
        latest.error.take();
        self.within_limits(|session| {
            session.driver.run_task(&mut session.execution.vm, |vm| start(vm, text, latest.number.get()))?;
            session.turn_while(|_| latest.is_waiting())
        })?;
        if latest.is_waiting() {
            let title = "this await has not finished, and nothing is left that could settle its promise";
            Diagnostic { is_warning: true, title: title.to_owned(), ..Diagnostic::default() }.print(self.vm());
            return Err(Failure::Error(title.to_owned()));
        }
        latest.value.get().ok_or_else(|| Failure::Error(latest.error.take().unwrap_or_default()))
    }
}

fn start(vm: &mut Vm, text: &str, number: u32) -> Completion<()> {
    let script = compile(vm, &format!("REPL{number}"), text);
    let is_async = script.as_ref().is_ok_and(|script| script.is_async());
    let outcome = vm.attempt(|vm| match script {
        Ok(script) => vm.run_script(script),
        Err((source, mut error)) => {
            if error.kind == SyntaxErrorKind::ModuleSyntax {
                error.kind = SyntaxErrorKind::Invalid;
                error.hint =
                    Some("an input is not a module; to import, write `const { a } = await import('name')`".into());
            }
            Err(diagnostics::throw_syntax_error(vm, &source, error))
        }
    })?;
    match outcome.ok().filter(|_| is_async).and_then(Value::downcast) {
        Some(promise) => vm.add_reaction(promise, Reaction::Native(end, number.into())),
        None => end(vm, number.into(), outcome)?,
    }
    Ok(())
}

/// An input that was given up on may still end later. Then only its error is of interest.
fn end(vm: &mut Vm, number: Value, outcome: Outcome) -> Completion<()> {
    let latest = vm.state::<Latest>();
    let is_latest = number.is(latest.number.get().into());
    let outcome = match outcome {
        Ok(value) if is_latest && latest.is_echoed.get() => vm.attempt(|vm| echo(vm, value).map(|()| value))?,
        outcome => outcome,
    };
    match outcome {
        Ok(value) if is_latest => latest.value.set(Some(value)),
        Ok(_) => {}
        Err(exception) => {
            let diagnostic = diagnostics::describe_uncaught(vm, exception)?;
            diagnostic.print(vm);
            if is_latest {
                latest.error.replace(Some(diagnostic.summary(vm)));
            }
        }
    }
    Ok(())
}

fn echo(vm: &mut Vm, value: Value) -> Completion<()> {
    let (value, latest, global) = (vm.pin(value), vm.state::<Latest>(), vm.global());
    if !vm.has_own_property(global, "_")? || vm.peek(global, "_").is_some_and(|own| own.is(latest.underscore.get())) {
        // The global object may be frozen, which is no reason to lose the result.
        vm.attempt(|vm| vm.define(global, "_", &Descriptor::data(value, Attributes::HIDDEN)))?.ok();
        latest.underscore.set(value);
    }
    let colors = Environment::of(vm).has_color(Stream::Stdout);
    let options = Options { colors, show_proxy: true, ..Options::current(vm)? };
    let text = inspect_with(vm, value, options)?;
    print(vm, Stream::Stdout, text + "\n")
}
