//! Runs a linked graph: each module after its dependencies, and as soon as none of them is at a top-level `await`.
//!
//! The modules of a cycle succeed or fail together, so the walk finds cycles as it goes, with Tarjan's algorithm.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;

use super::{Module, Registry, Status, link, namespace};
use crate::builtins::promise::{Continuation, Outcome, Promise, Reaction};
use crate::heap::{Instance, Object, Value};
use crate::runtime::{Completion, Vm};
use crate::trace_fields;

#[derive(Default)]
pub(super) struct Progress {
    error: Cell<Option<Value>>,
    /// The lowest place on the walk's stack that can be reached from this module.
    reach: Cell<usize>,
    /// The module by which the walk entered its cycle, and which ends last. It stands for the whole cycle.
    cycle_root: Cell<Option<Instance<Module>>>,
    /// Set while it has to wait. Modules that become ready together run in this order.
    turn: Cell<Option<u64>>,
    awaited_dependencies: Cell<usize>,
    waiting_importers: RefCell<Vec<Instance<Module>>>,
    promise: Cell<Option<Instance<Promise>>>,
}

trace_fields!(Progress: error, cycle_root, waiting_importers, promise);

impl Module {
    fn has_top_level_await(&self) -> bool {
        self.script().is_some_and(|script| script.is_async())
    }

    fn rethrow(&self, vm: &mut Vm) -> Completion<()> {
        self.progress.error.get().map_or(Ok(()), |error| Err(vm.throw(error)))
    }
}

fn cycle_root(module: Instance<Module>) -> Instance<Module> {
    module.progress.cycle_root.get().unwrap_or(module)
}

/// Runs a module, linking it first if need be. The promise settles when it and all that it imports have ended.
pub fn evaluate(vm: &mut Vm, module: Instance<Module>) -> Completion<Instance<Promise>> {
    link(vm, module)?;
    let module = cycle_root(module);
    if let Some(promise) = module.progress.promise.get() {
        return Ok(promise);
    }
    let promise = vm.new_promise();
    module.progress.promise.set(Some(promise));
    let outcome = vm.attempt(|vm| run_graph(vm, module))?;
    if module.status() == Status::Evaluated {
        vm.settle_promise(promise, outcome.map(|()| Value::UNDEFINED))?;
    }
    Ok(promise)
}

/// Why a module cannot be run on the spot.
#[derive(Clone, Copy)]
pub enum Obstacle {
    /// This module in its graph awaits at its top level.
    TopLevelAwait(Instance<Module>),
    /// This module in its graph is running, further up the call stack.
    Cycle(Instance<Module>),
}

/// Runs a module to its end and gives its namespace, as `require` of an ES module does.
pub fn evaluate_now(vm: &mut Vm, module: Instance<Module>) -> Completion<Result<Object, Obstacle>> {
    link(vm, module)?;
    let (mut pending, mut seen) = (vec![module], FxHashSet::default());
    while let Some(next) = pending.pop() {
        if next.status() == Status::Evaluating {
            return Ok(Err(Obstacle::Cycle(next)));
        }
        if next.has_top_level_await() {
            return Ok(Err(Obstacle::TopLevelAwait(next)));
        }
        pending.extend(next.dependencies.borrow().iter().filter(|dependency| seen.insert(dependency.object())));
    }
    run_graph(vm, module)?;
    Ok(Ok(namespace(vm, module)))
}

fn run_graph(vm: &mut Vm, root: Instance<Module>) -> Completion<()> {
    if root.status() == Status::Linked {
        let mut walk = Walk::default();
        if let Err(error) = vm.attempt(|vm| walk.run(vm, root))? {
            for module in walk.stack {
                end(vm, module, Err(error))?;
            }
        }
    }
    root.rethrow(vm)
}

#[derive(Default)]
struct Walk {
    /// The modules that have been entered, and whose cycle is not complete.
    stack: Vec<Instance<Module>>,
    /// The chain of imports down to the present module.
    path: Vec<Visit>,
}

#[derive(Clone, Copy)]
struct Visit {
    module: Instance<Module>,
    place_on_stack: usize,
    next_request: usize,
}

impl Walk {
    fn run(&mut self, vm: &mut Vm, root: Instance<Module>) -> Completion<()> {
        self.enter(root);
        while let Some(visit) = self.path.last_mut() {
            match visit.module.dependency(visit.next_request) {
                Some(dependency) if dependency.status() == Status::Linked => self.enter(dependency),
                Some(dependency) => {
                    visit.next_request += 1;
                    note_dependency(vm, visit.module, dependency)?;
                }
                None => {
                    let visit = *visit;
                    self.path.pop();
                    vm.scoped(|vm| run_or_postpone(vm, visit.module))?;
                    self.leave(visit);
                }
            }
        }
        Ok(())
    }

    fn enter(&mut self, module: Instance<Module>) {
        module.status.set(Status::Evaluating);
        module.progress.reach.set(self.stack.len());
        self.path.push(Visit { module, place_on_stack: self.stack.len(), next_request: 0 });
        self.stack.push(module);
    }

    /// A module from which nothing earlier can be reached completes a cycle, if only of itself.
    fn leave(&mut self, Visit { module, place_on_stack, .. }: Visit) {
        if module.progress.reach.get() == place_on_stack || self.path.is_empty() {
            for member in self.stack.drain(place_on_stack..) {
                let is_waiting = member.progress.turn.get().is_some();
                member.status.set(if is_waiting { Status::EvaluatingAsync } else { Status::Evaluated });
                member.progress.cycle_root.set(Some(module));
            }
        }
    }
}

fn note_dependency(vm: &mut Vm, importer: Instance<Module>, dependency: Instance<Module>) -> Completion<()> {
    if dependency.status() == Status::Evaluating {
        importer.progress.reach.update(|reach| reach.min(dependency.progress.reach.get()));
    }
    dependency.rethrow(vm)?;
    let dependency = cycle_root(dependency);
    dependency.rethrow(vm)?;
    if dependency.progress.turn.get().is_some() {
        importer.progress.awaited_dependencies.update(|count| count + 1);
        dependency.progress.waiting_importers.borrow_mut().push(importer);
    }
    Ok(())
}

fn run_or_postpone(vm: &mut Vm, module: Instance<Module>) -> Completion<()> {
    let is_ready = module.progress.awaited_dependencies.get() == 0;
    if !is_ready || module.has_top_level_await() {
        let started = &vm.state::<Registry>().async_modules_started;
        module.progress.turn.set(Some(started.replace(started.get() + 1)));
    }
    if is_ready { run_body(vm, module) } else { Ok(()) }
}

fn run_body(vm: &mut Vm, module: Instance<Module>) -> Completion<()> {
    if let Some(unit) = module.unit {
        let body = vm.top_level_function(unit);
        if let Some(promise) = vm.call(body, Value::UNDEFINED, &[])?.downcast() {
            vm.add_reaction(promise, Reaction::continuing(module));
        }
    } else if let Some(evaluate) = module.evaluate {
        let exports = vm.call(evaluate, Value::UNDEFINED, &[])?;
        let variables = module.resolved.borrow().clone();
        for (name, variable) in variables {
            let key = vm.intern(&name);
            variable.set(vm.get_value(exports, key)?);
        }
    }
    Ok(())
}

/// The body of a module with a top-level `await` has ended.
impl Continuation for Module {
    fn resume(vm: &mut Vm, module: Instance<Module>, outcome: Outcome) -> Completion<()> {
        if let Err(error) = outcome {
            return fail_with_importers(vm, module, error);
        }
        if module.status() == Status::Evaluated {
            return Ok(());
        }
        end(vm, module, outcome)?;
        for importer in release_importers(module) {
            if importer.status() == Status::Evaluated {
                continue;
            }
            match vm.attempt(|vm| run_body(vm, importer))? {
                Err(error) => fail_with_importers(vm, importer, error)?,
                Ok(()) if importer.has_top_level_await() => {}
                Ok(()) => end(vm, importer, outcome)?,
            }
        }
        Ok(())
    }
}

/// The modules that can run now that this one has ended, counting on those without an `await` to end at once.
fn release_importers(module: Instance<Module>) -> Vec<Instance<Module>> {
    let (mut ready, mut ending) = (Vec::new(), vec![module]);
    while let Some(dependency) = ending.pop() {
        for &importer in dependency.progress.waiting_importers.borrow().iter() {
            importer.progress.awaited_dependencies.update(|count| count - 1);
            if importer.progress.awaited_dependencies.get() == 0 && cycle_root(importer).progress.error.get().is_none()
            {
                ready.push(importer);
                ending.extend(Some(importer).filter(|importer| !importer.has_top_level_await()));
            }
        }
    }
    ready.sort_by_key(|importer| importer.progress.turn.get());
    ready
}

fn fail_with_importers(vm: &mut Vm, module: Instance<Module>, error: Value) -> Completion<()> {
    let mut pending = vec![module];
    while let Some(module) = pending.pop() {
        if module.status() != Status::Evaluated {
            end(vm, module, Err(error))?;
            pending.extend(module.progress.waiting_importers.borrow().iter().rev());
        }
    }
    Ok(())
}

fn end(vm: &mut Vm, module: Instance<Module>, outcome: Outcome) -> Completion<()> {
    module.status.set(Status::Evaluated);
    module.progress.turn.set(None);
    module.progress.error.set(outcome.err());
    module.progress.promise.get().map_or(Ok(()), |promise| vm.settle_promise(promise, outcome))
}
