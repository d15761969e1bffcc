//! A trace changes nothing, is well formed however the run ends, and says what happened.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use loopscope::event_loop::{EventLoop, Hooks};
use loopscope::hosts::{HostKind, Program, Settings, Surface};
use loopscope::suite::find_programs;
use loopscope::system::{Captured, Disk, Stream};
use loopscope::threads::{THREAD_STACK, vm_stack};
use loopscope::trace::{self, Folding, Format, Options};
use loopscope::{Execution, Outcome};
use rayon::prelude::*;
use serde_json::{Value, json};

const TIGHT: Folding = Folding { rounds: 2, frames: 3, steps: 20, events: 150, ..Folding::NEVER };

fn surface(output: Rc<Captured>) -> Surface {
    Surface { files: Rc::new(Disk), ..Surface::new(output) }
}

fn write(program: &Arc<Program>, settings: &Settings, options: Options) -> (Outcome, String) {
    let (outcome, bytes) =
        trace::write(program.clone(), settings.clone().into(), surface(Rc::default()), options, Vec::new()).unwrap();
    (outcome, String::from_utf8(bytes).unwrap())
}

fn events(program: &Arc<Program>, settings: &Settings, folding: Folding) -> (Outcome, Vec<Value>) {
    let (outcome, text) = write(program, settings, Options { format: Format::JsonLines, folding });
    let events: Vec<Value> = text.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_well_formed(&events, &program.source.name);
    events.iter().for_each(assert_documented);
    (outcome, events)
}

/// Each type of event with its keys, from the tables that readers of version 1 rely on.
static DOCUMENTED: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let rows = include_str!("../docs/trace.md").lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
    rows.filter_map(|(name, rest)| Some((name, rest.split_once(" | ")?.0)))
        .filter(|(_, keys)| keys.starts_with('`'))
        .map(|(name, keys)| (name, keys.split(", ").map(|key| key.trim_matches('`')).collect()))
        .collect()
});

fn assert_documented(event: &Value) {
    let (own, keys) = (event.as_object().unwrap(), &DOCUMENTED[event["type"].as_str().unwrap()]);
    let present = keys.iter().filter(|key| own.contains_key(key.trim_end_matches('?'))).count();
    assert!(keys.iter().all(|key| key.ends_with('?') || own.contains_key(*key)), "{event} lacks one of {keys:?}");
    assert_eq!(own.len(), present + ["type", "time"].len(), "{event} has a key that is not in {keys:?}");
}

fn assert_well_formed(events: &[Value], name: &str) {
    let (mut frames, mut running, mut is_folded) = (Vec::new(), Vec::new(), false);
    let (mut is_queued, mut cells, mut time) = (HashMap::new(), HashSet::new(), 0.0);
    for event in events {
        let id = event["id"].as_u64();
        let is_right = match event["type"].as_str().unwrap() {
            "push" => (frames.push(&event["name"]), !is_folded).1,
            "pop" => frames.pop() == Some(&event["name"]),
            "step" | "vars" => !frames.is_empty(),
            "schedule" => is_queued.insert(id, event["api"].is_null()).is_none(),
            "delay" => is_queued.insert(id, false).is_some(),
            "ready" => is_queued.insert(id, true) == Some(false),
            "cancel" => is_queued.remove(&id).is_some(),
            "start" => (running.push(id), is_queued.remove(&id) == Some(true)).1,
            "finish" => running.pop() == Some(id),
            "cell" => (cells.insert(id), true).1,
            "closure" => event["cells"].as_array().unwrap().iter().all(|cell| cells.contains(&cell.as_u64())),
            "fold" => !std::mem::replace(&mut is_folded, true),
            "unfold" => std::mem::replace(&mut is_folded, false),
            _ => true,
        };
        let now = event["time"].as_f64().unwrap();
        assert!(is_right && now >= std::mem::replace(&mut time, now), "{name}: {event} is out of place");
    }
    assert!(frames.is_empty() && running.is_empty() && !is_folded, "{name}: something is left open");
    assert_eq!(events.last().unwrap()["type"], "end");
}

fn of_type<'a>(events: &'a [Value], kind: &'a str) -> impl Iterator<Item = &'a Value> {
    events.iter().filter(move |event| event["type"] == kind)
}

/// One key of each event of a type.
fn column(events: &[Value], kind: &str, key: &str) -> Value {
    of_type(events, kind).map(|event| event[key].clone()).collect()
}

fn compare_with_untraced(path: &Path, mut settings: Settings, folding: Folding) {
    settings.vm.native_stack = vm_stack(&settings.vm);
    let (program, output) = (Program::read(&Disk, path).unwrap(), Rc::new(Captured::default()));
    let mut plain = Execution::new(program.clone(), settings.clone().into(), surface(output.clone()), Hooks::default());
    let expected = plain.run();
    let (outcome, events) = events(&program, &settings, folding);
    let printed = of_type(&events, "output").filter(|event| event["stream"] == "stdout");
    let printed: String = printed.map(|event| event["text"].as_str().unwrap()).collect();
    assert_eq!((printed, outcome), (output.text(Stream::Stdout), expected), "{}", path.display());
    let end = EventLoop::of(&plain.vm).now(&plain.vm).as_nanos() as f64 / 1e6;
    let error = (events.last().unwrap()["time"].as_f64().unwrap() - end).abs();
    assert!(error <= end * 4.0 * f64::EPSILON, "{} ends at another time", path.display());
}

fn compare_recorded_programs(folding: Folding) {
    let threads = rayon::ThreadPoolBuilder::new().stack_size(THREAD_STACK).build().unwrap();
    for (group, host) in [("node", HostKind::Node), ("reports", HostKind::Node), ("browser", HostKind::Browser)] {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let programs = find_programs(&[root.join("tests/cases").join(group)]).unwrap();
        assert!(!programs.is_empty());
        let settings = Settings { host, current_folder: root.to_owned(), ..Settings::default() };
        threads.install(|| programs.par_iter().for_each(|path| compare_with_untraced(path, settings.clone(), folding)));
    }
}

#[test]
fn recorded_programs_print_the_same_and_end_at_the_same_time() {
    compare_recorded_programs(Folding { events: 20_000, ..Folding::PAGE });
}

#[test]
fn so_they_do_with_folds_everywhere() {
    compare_recorded_programs(TIGHT);
}

fn trace_with(code: &str, change: impl FnOnce(&mut Settings)) -> Vec<Value> {
    let mut settings = Settings::default();
    settings.vm.max_frames = 200;
    settings.vm.stress_collector = true;
    change(&mut settings);
    events(&Program::from_text("main.js", code), &settings, Folding::PAGE).1
}

fn trace(code: &str) -> Vec<Value> {
    trace_with(code, |_| {})
}

#[test]
fn a_timer_falls_due_while_the_stack_is_busy() {
    let events = trace("setTimeout(() => {}, 100); const end = Date.now() + 1012; while (Date.now() < end);");
    assert_eq!(column(&events, "ready", "time"), json!([100.0]));
    assert_eq!(
        column(&events, "start", "why")[1],
        "This timer was due at 100 ms, but the stack was busy until 1,012 ms."
    );
}

#[test]
fn only_a_real_race_is_marked() {
    let both = "setTimeout(() => {}); setImmediate(() => {});";
    let races =
        |events: &[Value]| -> Value { of_type(events, "start").map(|start| start["race"]["with"].clone()).collect() };
    assert_eq!(races(&trace(both)), json!([null, [3], [2]]));
    assert_eq!(races(&trace(&format!("setTimeout(() => {{ {both} }}, 50)"))), json!([null, null, null, null]));
}

#[test]
fn closures_share_the_variables_of_one_call() {
    let events = trace(
        "function pair(name) { let count = 0; return [() => ++count, () => name + count]; }
         const one = pair('a'), two = pair('b');
         one[0](); two[1]();",
    );
    assert_eq!(column(&events, "closure", "cells"), json!([[1], [3, 1], [5], [7, 5]]));
    assert_eq!(column(&events, "cell", "value"), json!(["0", "'a'", "0", "'b'", "1"]));
    assert_eq!(column(&events, "cell", "id"), json!([1, 3, 5, 7, 1]));
}

#[test]
fn a_closure_that_nothing_holds_is_freed() {
    let events =
        trace("const make = (x) => () => x; const kept = make(1); make(2); for (let i = 0; i < 9; i++) kept();");
    assert_eq!(column(&events, "free", "closures"), json!([[4], [2]]));
    assert_eq!(column(&events, "free", "cells"), json!([[3], [1]]));
}

#[test]
fn a_suspended_call_keeps_its_id_and_its_variables() {
    let events = trace("async function f(é) { await é; for await (const x of [é]) x; } f(7)");
    let next = "the iterator's next value";
    assert_eq!(column(&events, "suspend", "waits"), json!(["é", next, next]));
    assert_eq!(column(&events, "suspend", "at")[0], json!([0, 22, 29]));
    let calls = of_type(&events, "push").filter(|push| push["name"] == "f");
    assert_eq!(calls.map(|push| push["resumes"].clone()).collect::<Value>(), json!([null, 1, 1, 1]));
    assert_eq!(column(&events, "vars", "set")[1], json!([{ "name": "é", "value": "7" }]));
}

#[test]
fn a_preview_runs_none_of_the_program() {
    let events = trace(
        "const fail = () => process.exit(9);
         const values = [{ get a() { fail(); }, b: [1] }, new Proxy({}, { ownKeys: fail, get: fail }), new Map([[1, 2]])];
         values.push(values);
         function take(value) {}
         for (const value of values) take(value);",
    );
    let taken = of_type(&events, "push").filter(|push| push["name"] == "take").map(|push| push["args"][0].clone());
    assert_eq!(
        taken.collect::<Value>(),
        json!(["{ b: Array(1) }", "Proxy", "Map(1)", "[ {…}, Proxy, Map(1), Array(4) ]"])
    );
    assert_eq!(column(&events, "end", "exit"), json!([0]));
}

#[test]
fn a_run_that_goes_wrong_gives_a_short_trace_that_says_how() {
    for (code, reason, ending) in [("for (;;);", "loop", "limit"), ("(function f() { f(); })()", "depth", "error")] {
        let events = trace_with(code, |settings| settings.vm.max_steps = Some(20_000));
        assert!(events.len() < 500, "{code}");
        assert_eq!(
            (column(&events, "fold", "reason"), column(&events, "end", "ending")),
            (json!([reason]), json!([ending]))
        );
    }
    assert_eq!(column(&trace("let x = ;"), "problem", "at"), json!([[0, 8, 9]]));
}

#[test]
fn a_page_holds_only_so_much_output_and_says_so() {
    let mut settings = Settings::default();
    settings.vm.max_steps = Some(100_000);
    let program = Program::from_text("main.js", "for (;;) console.log(1)");
    let (_, events) = events(&program, &settings, Folding { output: 1000, ..Folding::PAGE });
    assert!(of_type(&events, "output").count() < 20);
    assert_eq!(column(&events, "problem", "warning"), json!([true, false]));
    assert_eq!(column(&events, "end", "ending"), json!(["limit"]));
}

#[test]
fn a_character_may_be_written_in_pieces() {
    let events =
        trace("for (const byte of Buffer.from('日é').subarray(0, 4)) process.stdout.write(Uint8Array.of(byte))");
    assert_eq!(column(&events, "output", "text"), json!(["日", "\u{fffd}"]));
}

#[test]
fn a_delegating_yield_shows_the_value_that_it_passes_on() {
    let events = trace("[...function* () { yield* [7]; }()]");
    assert_eq!(
        (column(&events, "suspend", "waits"), column(&events, "suspend", "value")),
        (json!(["[7]"]), json!(["7"]))
    );
}

#[test]
fn a_page_shows_its_listeners_its_document_and_its_dropped_frames() {
    let page = "<p id=a>1</p><script>a.onclick = () => {}; setTimeout(() => {
        a.textContent = 2; a.onclick = null; while (performance.now() < 110); }, 5)</script>";
    let settings = Settings { host: HostKind::Browser, ..Settings::default() };
    let (_, events) = events(&Program::from_text("page.html", page), &settings, Folding::PAGE);
    assert_eq!(column(&events, "listen", "target"), json!(["p#a"]));
    assert_eq!(column(&events, "listen", "code"), json!([[0, 33, 41]]));
    assert_eq!(column(&events, "unlisten", "id"), json!([1]));
    assert_eq!(column(&events, "dropped", "count"), json!([6]));
    let body = &of_type(&events, "dom").last().unwrap()["root"]["children"][1];
    assert_eq!(body["children"][0], json!({ "tag": "p", "attributes": { "id": "a" }, "children": ["2"] }));
}

#[test]
fn the_chrome_format_closes_all_that_it_opens() {
    let program = Program::from_text("main.js", "setTimeout(Object, 9e6); setTimeout(() => process.exit(), 5)");
    let (_, text) = write(&program, &Settings::default(), Options::new(Format::Chrome));
    let file: Value = serde_json::from_str(&text).unwrap();
    let count = |phase| file["traceEvents"].as_array().unwrap().iter().filter(|entry| entry["ph"] == phase).count();
    assert_eq!([count("B"), count("E"), count("b"), count("e")], [7, 7, 2, 2]);
}
