//! What hosts rely on in promises, jobs and modules, and no program's output shows.

use std::rc::Rc;

use jiff::tz::TimeZone;
use loopscope::heap::Value;
use loopscope::interpreter::{Script, ScriptKind, Source};
use loopscope::modules::{self, Contents, Loader, ModuleRequest, Obstacle};
use loopscope::runtime::{Completion, Halt, Host, Options, Vm, method};

/// Its modules' texts are made from their names.
struct TestHost(fn(&str) -> String);

impl Host for TestHost {
    fn now(&self, _: &mut Vm) -> f64 {
        0.0
    }

    fn random(&self) -> f64 {
        0.0
    }

    fn time_zone(&self) -> TimeZone {
        TimeZone::UTC
    }
}

impl Loader for TestHost {
    fn resolve(&self, _: &mut Vm, _: &str, request: &ModuleRequest) -> Completion<String> {
        Ok(request.specifier.clone())
    }

    fn load(&self, _: &mut Vm, name: &str, _: &ModuleRequest) -> Completion<Contents> {
        Ok(Contents::Source(Script::compile(Source::new(name, self.0(name)), ScriptKind::Module, 100).unwrap()))
    }
}

fn new_vm(options: Options, module_text: fn(&str) -> String) -> Vm {
    let host = Rc::new(TestHost(module_text));
    let mut vm = Vm::new(options, host.clone());
    modules::install_loader(&mut vm, host);
    vm
}

fn stressed_vm() -> Vm {
    new_vm(Options { stress_collector: true, ..Options::default() }, str::to_owned)
}

fn try_run(vm: &mut Vm, text: &str) -> Completion<Value> {
    let value = vm.run_script(Script::compile(Source::new("main.js", text), ScriptKind::Classic, 100).unwrap())?;
    vm.run_microtasks().map(|()| value)
}

/// The script's value, once the microtasks have run.
fn run(vm: &mut Vm, text: &str) -> String {
    let (Ok(value) | Err(value)) = vm.attempt(|vm| try_run(vm, text)).expect("no halt");
    vm.to_text(value).unwrap()
}

#[test]
fn long_chains_need_no_native_stack() {
    let vm = &mut new_vm(Options::default(), str::to_owned);
    let program = "
        const results = [];
        let chained = Promise.resolve(0), nested = Promise.resolve('nested');
        for (let i = 0; i < 300000; i++) chained = chained.then((n) => n + 1);
        for (let i = 0; i < 300000; i++) nested = new Promise((resolve) => resolve(nested));
        const generator = (async function* () { await 0; })();
        for (let i = 0; i < 300000; i++) generator.next();
        Promise.all([chained, nested, generator.return('queued').then((step) => step.value)])
            .then((all) => results.push(...all));
        results";
    assert_eq!(run(vm, program), "300000,nested,queued");
}

#[test]
fn endless_loops_of_jobs_keep_no_garbage_and_meet_the_step_limit() {
    for program in [
        "(async () => { for (;;) try { await Promise.reject(new Array(20).fill(0)); } catch {} })()",
        "(async () => { for await (const _ of (async function* () { for (;;) yield [0]; })()); })()",
        "(function again() { Promise.resolve([0]).then(again); })()",
        "Promise.resolve({ then(resolve) { resolve(this); } })",
    ] {
        let options = Options { max_steps: Some(3_000_000), max_memory: 8 << 20, ..Options::default() };
        let vm = &mut new_vm(options, str::to_owned);
        assert!(try_run(vm, program).is_err());
        assert_eq!(vm.halt_reason(), Some(Halt::Steps), "{program}");
    }
}

#[test]
fn a_rejection_is_reported_once_and_so_is_its_late_handler() {
    let vm = &mut stressed_vm();
    run(vm, "var late = Promise.reject('a'); Promise.reject('b').catch(() => {}); Promise.reject('c').then(); 0");
    let reasons: Vec<_> = vm
        .take_unhandled_rejections()
        .iter()
        .inspect(|each| each.promise.mark_reported())
        .map(|each| vm.describe(each.promise.result()))
        .collect();
    assert_eq!(reasons, ["a", "c"]);
    run(vm, "late.catch(() => {}); late.catch(() => {}); 0");
    assert_eq!(vm.next_rejection_handled_late().map(|late| vm.describe(late.result())).as_deref(), Some("a"));
    assert!(vm.next_rejection_handled_late().is_none() && vm.take_unhandled_rejections().is_empty());
}

#[test]
fn a_reaction_runs_in_the_context_where_it_was_registered() {
    let vm = &mut stressed_vm();
    let members = const {
        &[
            method("context", 0, |vm, _| Ok(vm.async_context())),
            method("within", 2, |vm, call| {
                vm.in_async_context(call.arg(0), |vm| vm.call(call.arg(1), Value::UNDEFINED, &[]))
            }),
        ]
    };
    vm.install(vm.global(), members);
    let program = "
        const seen = [], { promise, resolve } = Promise.withResolvers();
        within(['then'], () => promise.then(() => seen.push(context())));
        within(['await'], async () => { await promise; await 0; seen.push(context()); });
        within(['thenable'], () => Promise.resolve({ then() { seen.push(context()); } }));
        within(['resolver'], resolve);
        seen";
    assert_eq!(run(vm, program), "thenable,then,await");
    assert!(vm.async_context().is_undefined());
}

#[test]
fn awaits_that_cannot_end_are_listed_though_collected() {
    let vm = &mut stressed_vm();
    let program = "async function wait(promise) {
        await 0;
        await promise;
    }
    wait(new Promise(() => {})), wait(new Promise(() => {})), wait(Promise.resolve());
    (async function* () { yield 1; })().next();
    (async function* () { await new Promise(() => {}); })().next(); 0";
    run(vm, program);
    vm.collect_garbage();
    let places: Vec<_> =
        vm.pending_awaits().iter().map(|each| (each.source.locate(each.position).line, each.calls)).collect();
    assert_eq!(places, [(3, 2), (7, 1)]);
}

#[test]
fn a_long_chain_of_imports_needs_no_native_stack() {
    let vm = &mut new_vm(Options::default(), |name| match name.parse::<u32>().unwrap() {
        0 => "export let count = await 0; export const add = () => count++;".to_owned(),
        number => format!("export * from '{0}'; import {{ add }} from '{0}'; add();", number - 1),
    });
    assert_eq!(run(vm, "const counts = []; import('20000').then(({ count }) => counts.push(count)); counts"), "20000");
}

/// Each module's name is its text.
#[test]
fn link_errors_name_the_import() {
    for (text, message) in [
        ("import { a } from ';'", "The requested module ';' does not provide an export named 'a'"),
        (
            "import a from 'export * from \"export default 1\"'",
            "The requested module 'export * from \"export default 1\"' does not provide an export named 'default'",
        ),
        (
            "export { a } from 'export * from \"export let a\"; export * from \"export var a\"'",
            "The requested module 'export * from \"export let a\"; export * from \"export var a\"' contains \
             conflicting star exports for name 'a'",
        ),
    ] {
        let program = format!("const errors = []; import({text:?}).catch((error) => errors.push(error)); errors");
        assert_eq!(run(&mut stressed_vm(), &program), format!("SyntaxError: {message}"));
    }
}

#[test]
fn only_a_graph_without_await_is_evaluated_on_the_spot() {
    let vm = &mut stressed_vm();
    let evaluate_now = |vm: &mut Vm, text: &str| {
        let request = ModuleRequest { span: Default::default(), specifier: text.to_owned(), attributes: Vec::new() };
        modules::load(vm, "", &request).and_then(|module| modules::evaluate_now(vm, module)).unwrap()
    };
    let namespace = evaluate_now(vm, "export { default as a } from 'export default 6 * 7'").ok().unwrap();
    assert_eq!(vm.get(namespace, "a").unwrap().as_number(), Some(42.0));
    let refused = evaluate_now(vm, "import 'globalThis.ran = true'; import 'await 0'");
    assert!(matches!(refused, Err(Obstacle::TopLevelAwait(module)) if module.name == "await 0"));
    assert_eq!(run(vm, "typeof ran"), "undefined");
}
