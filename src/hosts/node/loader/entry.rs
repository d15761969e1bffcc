//! Runs the program's first file, and follows an ES module there to its end.

use std::cell::Cell;
use std::sync::Arc;

use super::{Compiled, commonjs, compile, url_from_path};
use crate::builtins::promise::{Outcome, Promise, PromiseState, Reaction};
use crate::heap::{Instance, Value};
use crate::hosts::Environment;
use crate::hosts::node::process::Process;
use crate::hosts::node::uncaught::{self, Origin};
use crate::interpreter::Script;
use crate::modules::{self, Contents};
use crate::runtime::{Completion, Job, Vm};
use crate::trace_fields;

const UNSETTLED_TOP_LEVEL_AWAIT: i32 = 13;

/// The entry, if it is an ES module.
#[derive(Default)]
struct Entry {
    end: Cell<Option<Instance<Promise>>>,
    ticks_since_failure: Cell<u32>,
}

trace_fields!(Entry: end);

pub fn run_entry(vm: &mut Vm) -> Completion<()> {
    let environment = Environment::of(vm);
    let source = &environment.program.source;
    let path = environment.entry_path();
    match compile(vm, &path, source)? {
        Compiled::CommonJs(script) => commonjs::run_main(vm, &path, script),
        Compiled::Module(script) => {
            // Node's loader is asynchronous, so the body runs as a microtask, and its microtasks precede its ticks.
            let module = modules::define(vm, &url_from_path(&path), Contents::Source(script));
            vm.enqueue_job(Job::Host(evaluate_entry, module.into()));
            Ok(())
        }
    }
}

/// The program as `run_entry` would compile it.
pub fn compile_entry(vm: &mut Vm) -> Completion<Arc<Script>> {
    let environment = Environment::of(vm);
    let (Compiled::CommonJs(script) | Compiled::Module(script)) =
        compile(vm, &environment.entry_path(), &environment.program.source)?;
    Ok(script)
}

fn evaluate_entry(vm: &mut Vm, module: Value) -> Completion<()> {
    let promise = modules::evaluate(vm, module.downcast().expect("`run_entry` queued a module"))?;
    vm.state::<Entry>().end.set(Some(promise));
    vm.add_reaction(promise, Reaction::Native(end_entry, Value::UNDEFINED));
    Ok(())
}

fn end_entry(vm: &mut Vm, _: Value, outcome: Outcome) -> Completion<()> {
    outcome.map_or_else(|error| report_failure(vm, error), |_| Ok(()))
}

/// In Node the error first passes through three promises of the loader.
fn report_failure(vm: &mut Vm, error: Value) -> Completion<()> {
    let entry = vm.state::<Entry>();
    if entry.ticks_since_failure.replace(entry.ticks_since_failure.get() + 1) == 3 {
        return uncaught::handle(vm, error, Origin::Module);
    }
    vm.enqueue_job(Job::Host(report_failure, error));
    Ok(())
}

pub fn note_unsettled_entry(vm: &mut Vm) {
    if vm.state::<Entry>().end.get().is_some_and(|promise| promise.state() == PromiseState::Pending) {
        let code = &vm.state::<Process>().exit_code;
        code.set(code.get().filter(|&code| code != 0).or(Some(UNSETTLED_TOP_LEVEL_AWAIT)));
    }
}
