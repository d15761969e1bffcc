//! What an embedder plugs into a run: a chooser, which can reach every order of a race, an observer, and files.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use loopscope::Execution;
use loopscope::event_loop::{Event, Hooks, Observer, Time};
use loopscope::explore::{Explorer, Options};
use loopscope::hosts::{Program, Settings, Surface};
use loopscope::runtime::Vm;
use loopscope::system::{Captured, Files, MemoryFiles, Stream};

const MAIN: &str = "/app/main.js";

fn files_with(text: &str) -> Rc<MemoryFiles> {
    let files = Rc::new(MemoryFiles::default());
    files.add(MAIN, text);
    files
}

fn printed_by(files: Rc<dyn Files>, hooks: Hooks) -> String {
    let (program, output) = (Program::read(&*files, Path::new(MAIN)).unwrap(), Rc::new(Captured::default()));
    let mut settings = Settings::default();
    settings.access.write.push("/app".into());
    let outcome =
        Execution::new(program, settings.into(), Surface { files, ..Surface::new(output.clone()) }, hooks).run();
    assert_eq!(outcome.message, "");
    output.text(Stream::Stdout)
}

fn orders(text: &str) -> Vec<String> {
    let files =
        files_with(&format!("const fs = require('fs'), say = (name) => () => process.stdout.write(name); {text}"));
    let (program, options) =
        (Program::read(&*files, Path::new(MAIN)).unwrap(), Options { skips: false, ..Options::default() });
    let report = Explorer::new(program, Settings::default(), options, &*files).unwrap().explore(files);
    assert!(report.is_complete);
    BTreeSet::from_iter(report.findings.into_iter().map(|finding| finding.stdout)).into_iter().collect()
}

#[test]
fn real_races_go_both_ways() {
    assert_eq!(orders("setTimeout(say('a')); setImmediate(say('b'))"), ["ab", "ba"]);
    assert_eq!(orders("setTimeout(say('a'), 2); setTimeout(say('b'), 1)"), ["ab", "ba"]);
    assert_eq!(orders("fs.readFile(__filename, say('a')); fs.readFile(__filename, say('b'))"), ["ab", "ba"]);
    assert_eq!(orders("fs.stat(__filename, say('a')); setTimeout(say('b'), 20)"), ["ab", "ba"]);
}

#[test]
fn fixed_orders_stay_fixed() {
    assert_eq!(orders("fs.stat(__filename, () => { setTimeout(say('b')); setImmediate(say('a')); })"), ["ab"]);
    assert_eq!(orders("setTimeout(say('a'), 5); setTimeout(say('b'), 5); setTimeout(say('c'), 20)"), ["abc"]);
    assert_eq!(orders("fs.readFile(__filename, say('b')); setImmediate(say('a'))"), ["ab"]);
    assert_eq!(orders("fs.stat(__filename, say('a')); setTimeout(say('b'), 100)"), ["ab"]);
}

#[derive(Default)]
struct Log(RefCell<Vec<String>>);

impl Observer for Log {
    fn observe(&self, _: &Vm, now: Time, event: Event) {
        if let Event::Started(task) = event {
            self.0.borrow_mut().push(format!("{:?} at {}", task.kind, now.as_millis()));
        }
    }
}

#[test]
fn an_observer_sees_each_task_start() {
    let (log, files) = (Rc::new(Log::default()), files_with("setTimeout(() => process.nextTick(Object), 30)"));
    printed_by(files, Hooks { observer: Some(log.clone()), ..Hooks::default() });
    assert_eq!(*log.0.borrow(), ["Script at 0", "Timeout at 30", "Tick at 30", "Lifecycle at 30", "Lifecycle at 30"]);
}

#[test]
fn a_layer_in_memory_keeps_writes_from_its_base() {
    let base = files_with(
        "const fs = require('fs');
        fs.mkdirSync('/app/made');
        fs.writeFileSync('/app/made/note', 'one');
        fs.appendFileSync('/app/made/note', ' two');
        fs.renameSync('/app/made', '/app/moved');
        fs.unlinkSync(__filename);
        console.log(fs.readdirSync('/app'), fs.readFileSync('/app/moved/note', 'utf8'));",
    );
    assert_eq!(printed_by(Rc::new(MemoryFiles::over(base.clone())), Hooks::default()), "[ 'moved' ] one two\n");
    assert_eq!(base.list(Path::new("/app")).unwrap(), ["main.js"]);
}
