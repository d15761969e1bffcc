//! What must hold for any text. The seeded tests and the fuzzers share these checks, which panic when they fail.
//!
//! Most of them also say whether the text was valid.

use std::rc::Rc;
use std::sync::Arc;
use std::{panic, thread};

use loopscope::diagnostics::{report_uncaught, throw_syntax_error};
use loopscope::event_loop::{Hooks, Schedule};
use loopscope::hosts::{HostKind, Program, Settings, Surface};
use loopscope::interpreter::{Script, ScriptKind, Source, Stage};
use loopscope::system::{Captured, Stream};
use loopscope::threads::{thread_stack, vm_stack};
use loopscope::{Ending, Execution, Outcome};

const MAX_STEPS: u64 = 50_000;
/// A built-in may charge this much at once.
const LARGEST_CHARGE: u64 = 1 << 30;
/// A longer run would take too long under collector stress.
const MOST_STRESSED_STEPS: u64 = 1000;

/// It gets a syntax error that can be shown, or else every function in it can be lowered.
pub fn source(text: &str) -> bool {
    with_execution("", settings(HostKind::Node), |Execution { vm, .. }, _| {
        let source = Source::new("mutant.js", text);
        let kinds = [ScriptKind::Classic, ScriptKind::Module, ScriptKind::FunctionBody(&[])];
        let results = kinds.map(|kind| match Script::compile(source.clone(), kind, vm.options().max_depth()) {
            Ok(script) => !vm.show_stage(&script, Stage::Nodes).is_empty(),
            Err(error) => {
                let thrown = vm.attempt(|vm| Err::<(), _>(throw_syntax_error(vm, &source, error)));
                assert!(report_uncaught(vm, thrown.ok().unwrap().err().unwrap()).is_ok());
                false
            }
        });
        results.contains(&true)
    })
}

/// It ends within its limits, and prints the same however often the collector runs.
pub fn program(text: &str, host: HostKind) -> Ending {
    let mut settings = settings(host);
    let (outcome, stdout, steps) = run(text, settings.clone());
    assert!(steps <= MAX_STEPS || outcome.ending == Ending::Limit && steps <= MAX_STEPS + LARGEST_CHARGE);
    if steps < MOST_STRESSED_STEPS && outcome.ending != Ending::Limit {
        settings.vm.stress_collector = true;
        let sees_collections = ["Weak", "Finalization", "memory"].iter().any(|word| text.contains(word));
        let (_, stressed, _) = run(text, settings);
        assert!(sees_collections || stressed == stdout, "under stress it printed:\n{stressed}\nand not:\n{stdout}");
    }
    outcome.ending
}

pub fn pattern(text: &str) -> bool {
    holds_for(
        text,
        "for (const flags of ['dy', 'gi', 'giu', 'v']) {
            const pattern = RegExp(text, flags);
            assert(RegExp(pattern.source, flags).source === pattern.source);
            for (const subject of [`${text}aabcé😀`, '2024-1 aabc']) assert(subject.replace(pattern, '$&') === subject);
        }",
    )
}

pub fn json(text: &str) -> bool {
    holds_for(
        text,
        "const once = JSON.stringify(JSON.parse(text));
        assert(JSON.stringify(JSON.parse(once)) === once);
        assert(JSON.stringify(JSON.parse(text, (key, value) => value)) === once);",
    )
}

pub fn date(text: &str) -> bool {
    holds_for(
        text,
        "const date = new Date(text);
        if (isNaN(date)) throw new SyntaxError();
        assert(Date.parse(date.toISOString()) === +date);",
    )
}

/// It is refused, or else it survives being written again, and a program with races ends under it.
pub fn token(text: &str) -> bool {
    const RACES: &str = "
        const fs = require('fs');
        for (const delay of [0, 1, 3]) setTimeout(() => fs.stat('.', () => setImmediate(Object)), delay);
        for (const url of ['http://a.test/', 'http://b.test/']) fetch(url).catch(() => setTimeout(Date.now));";
    let Ok(schedule) = text.parse::<Schedule>() else { return false };
    assert_eq!(schedule.to_string().parse(), Ok(schedule.clone()));
    let (outcome, ..) = run(RACES, Settings { schedule: Some(schedule), ..settings(HostKind::Node) });
    assert!(outcome.ending == Ending::Ok || outcome.message.contains("does not fit"), "{}", outcome.message);
    true
}

/// `check` is JavaScript that can see `text`. It may throw only a `SyntaxError`.
fn holds_for(text: &str, check: &str) -> bool {
    let program = format!(
        "const text = {}, assert = (holds) => {{ if (!holds) throw new Error('it does not hold'); }};
        try {{ {check} }} catch (error) {{ if (error.name !== 'SyntaxError') throw error; console.log('refused'); }}",
        serde_json::Value::from(text)
    );
    let (outcome, stdout, _) = run(&program, settings(HostKind::Node));
    assert!(outcome.ending != Ending::Error || outcome.message.contains("call stack"), "{}", outcome.message);
    stdout.is_empty()
}

fn settings(host: HostKind) -> Settings {
    let mut settings = Settings { host, ..Settings::default() };
    (settings.vm.max_steps, settings.vm.max_memory, settings.vm.max_frames) = (Some(MAX_STEPS), 50 << 20, 200);
    settings.vm.native_stack = vm_stack(&settings.vm);
    settings
}

/// Also gives standard output, and the number of steps.
fn run(text: &str, settings: Settings) -> (Outcome, String, u64) {
    with_execution(text, settings, |execution, output| {
        (execution.run(), output.text(Stream::Stdout), execution.vm.steps())
    })
}

fn with_execution<T: Send>(
    text: &str,
    settings: Settings,
    work: impl FnOnce(&mut Execution, &Captured) -> T + Send,
) -> T {
    let builder = thread::Builder::new().stack_size(thread_stack(&settings.vm));
    let start = || {
        let (program, output) = (Program::from_text("mutant.js", text), Rc::new(Captured::default()));
        work(&mut Execution::new(program, Arc::new(settings), Surface::new(output.clone()), Hooks::default()), &output)
    };
    let result = thread::scope(|scope| builder.spawn_scoped(scope, start).unwrap().join());
    result.unwrap_or_else(|payload| panic::resume_unwind(payload))
}
