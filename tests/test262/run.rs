//! Runs one test in each of its modes, each time in a VM of its own, and judges the result.

use std::cell::Cell;
use std::collections::HashMap;
use std::fs;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use loopscope::interpreter::{Script, ScriptKind};
use loopscope::modules::{self, Contents};
use loopscope::runtime::{Completion, Halt, Options, Vm};

use crate::case::{Case, Mode};
use crate::host::{self, Printed};

pub const THREAD_STACK: usize = 256 << 20;
/// The longest tests loop over every code point several times.
const MAX_STEPS: u64 = 400_000_000;
/// Under stress each step costs a whole collection.
const MAX_STEPS_UNDER_STRESS: u64 = 50_000;
const MAX_REASON_LENGTH: usize = 200;

thread_local! {
    /// Set while a test runs, so that a panic becomes its failure instead of being printed.
    static PANIC_MESSAGE: Cell<Option<String>> = const { Cell::new(None) };
}

#[derive(PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed(String),
    TooLongForStress,
}

pub struct Runner {
    harness_folder: PathBuf,
    harness: Mutex<HashMap<String, Arc<Script>>>,
    options: Options,
}

impl Runner {
    pub fn new(suite: &Path, stress_collector: bool) -> Runner {
        let usual_hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match PANIC_MESSAGE.take() {
            Some(_) => PANIC_MESSAGE.set(Some(panic.to_string())),
            None => usual_hook(panic),
        }));
        let max_steps = Some(if stress_collector { MAX_STEPS_UNDER_STRESS } else { MAX_STEPS });
        let options = Options { max_steps, native_stack: THREAD_STACK / 4, stress_collector, ..Options::default() };
        Runner { harness_folder: suite.join("harness"), harness: Mutex::default(), options }
    }

    pub fn judge(&self, case: &Case) -> Verdict {
        for &mode in case.modes() {
            PANIC_MESSAGE.set(Some(String::new()));
            let verdict = panic::catch_unwind(AssertUnwindSafe(|| self.judge_in_mode(case, mode)));
            let panic_message = PANIC_MESSAGE.take().unwrap_or_default();
            match verdict.unwrap_or(Verdict::Failed(panic_message)) {
                Verdict::Passed => {}
                Verdict::TooLongForStress => return Verdict::TooLongForStress,
                Verdict::Failed(reason) => {
                    let reason: String = reason.replace(['\n', '\r'], " ").chars().take(MAX_REASON_LENGTH).collect();
                    return Verdict::Failed(format!("[{mode:?}] {reason}"));
                }
            }
        }
        Verdict::Passed
    }

    fn judge_in_mode(&self, case: &Case, mode: Mode) -> Verdict {
        let vm = &mut host::new_vm(self.options.clone());
        let mut phase = "parse";
        let outcome = vm.attempt(|vm| self.run(vm, case, mode, &mut phase));
        Verdict::Failed(match (outcome, case.expected_error()) {
            (Err(_), _) => match vm.halt_reason() {
                Some(Halt::Steps) if self.options.stress_collector => return Verdict::TooLongForStress,
                reason => format!("halted: {reason:?}"),
            },
            (Ok(Err(error)), expected) => {
                let class = error.as_object().and_then(|error| vm.constructor_name(error)).unwrap_or_default();
                if expected == Some((phase, &class)) {
                    return Verdict::Passed;
                }
                format!("{phase}: {}", vm.to_text(error).unwrap_or(class))
            }
            (Ok(Ok(())), Some((phase, class))) => format!("expected a {class} in the {phase} phase"),
            (Ok(Ok(())), None) if case.has_flag("async") => {
                let printed = vm.state::<Printed>().0.take();
                match printed.iter().find(|line| line.starts_with("Test262:AsyncTestFailure")) {
                    Some(failure) => failure.clone(),
                    None if printed.iter().any(|line| line == "Test262:AsyncTestComplete") => return Verdict::Passed,
                    None => "$DONE was never called".to_owned(),
                }
            }
            (Ok(Ok(())), None) => return Verdict::Passed,
        })
    }

    /// `phase` follows along, with the names that front matter uses.
    fn run(&self, vm: &mut Vm, case: &Case, mode: Mode, phase: &mut &str) -> Completion<()> {
        let name = case.path.display().to_string();
        let text = [if mode == Mode::Strict { "'use strict';\n" } else { "" }, &case.text].concat();
        let kind = if mode == Mode::Module { ScriptKind::Module } else { ScriptKind::Classic };
        let script = host::compile(vm, &name, text, kind)?;
        *phase = "harness";
        for include in case.includes() {
            let script = self.harness_script(vm, include)?;
            vm.run_script(script)?;
        }
        if mode != Mode::Module {
            *phase = "runtime";
            vm.run_script(script)?;
            return vm.run_microtasks();
        }
        *phase = "resolution";
        let module = modules::define(vm, &name, Contents::Source(script));
        modules::link(vm, module)?;
        *phase = "runtime";
        let evaluation = modules::evaluate(vm, module)?;
        vm.run_microtasks()?;
        match evaluation.outcome() {
            Some(outcome) => outcome.map(drop).map_err(|error| vm.throw(error)),
            None => Err(vm.type_error("The module is still at a top-level await")),
        }
    }

    fn harness_script(&self, vm: &mut Vm, name: &str) -> Completion<Arc<Script>> {
        if let Some(script) = self.harness.lock().unwrap().get(name) {
            return Ok(script.clone());
        }
        let text = fs::read_to_string(self.harness_folder.join(name)).expect("a harness file");
        let script = host::compile(vm, name, text, ScriptKind::Classic)?;
        self.harness.lock().unwrap().insert(name.to_owned(), script.clone());
        Ok(script)
    }
}
