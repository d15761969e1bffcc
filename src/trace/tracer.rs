//! The one object that a run reports to, as its monitor, observer, chooser and output.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use super::items::MOST_RIVALS;
use super::recorder::Recorder;
use crate::Outcome;
use crate::event_loop::{self, Alternative, Chooser, Hooks, Moment, Observer, Race, Time};
use crate::heap::{self, Instance, ObjectData};
use crate::runtime::{Activity, Monitor, Vm};
use crate::system::{Output, Stream};

const CHUNK: usize = 1 << 16;
/// An order counts as a race if code that ran this much slower, as it often does, would change it.
const EVERYDAY_JITTER: Time = Time::from_millis(1);

pub struct Tracer<W> {
    recorder: Rc<RefCell<Recorder>>,
    /// After a failure, the reason for it.
    writer: RefCell<io::Result<W>>,
    diagnostics: Rc<dyn Output>,
}

impl<W: Write + 'static> Tracer<W> {
    pub fn new(recorder: Recorder, writer: W, diagnostics: Rc<dyn Output>) -> Tracer<W> {
        Tracer { recorder: Rc::new(recorder.into()), writer: Ok(writer).into(), diagnostics }
    }

    pub fn hooks(self: &Rc<Self>) -> Hooks {
        Hooks { chooser: Some(self.clone()), observer: Some(self.clone()), monitor: Some(self.clone()) }
    }

    /// The recorder knows closures and cells by their addresses, which the collector hands out again.
    pub fn hear_of_collections(&self, vm: &mut Vm) {
        let census = vm.scoped(|vm| vm.new_instance_with_prototype(None, Census(self.recorder.clone())));
        vm.install_state::<Instance<Census>>(census);
    }

    pub fn finish(&self, vm: &Vm, outcome: &Outcome) -> io::Result<W> {
        self.record(|recorder| recorder.end(vm, outcome));
        self.flush().ok();
        self.writer.replace(Err(io::ErrorKind::BrokenPipe.into()))
    }

    fn record(&self, action: impl FnOnce(&mut Recorder)) {
        let mut recorder = self.recorder.borrow_mut();
        action(&mut recorder);
        if recorder.bytes.len() >= CHUNK {
            self.hand_over(&mut recorder.bytes);
        }
    }

    fn hand_over(&self, bytes: &mut Vec<u8>) {
        let mut writer = self.writer.borrow_mut();
        if let Ok(Err(error)) = writer.as_mut().map(|writer| writer.write_all(bytes).and_then(|()| writer.flush())) {
            *writer = Err(error);
        }
        bytes.clear();
    }

    fn status(&self) -> io::Result<()> {
        self.writer.borrow().as_ref().map(drop).map_err(|error| error.kind().into())
    }
}

impl<W: Write + 'static> Monitor for Tracer<W> {
    fn notice(&self, vm: &Vm, activity: Activity) {
        self.record(|recorder| recorder.notice(vm, activity));
    }
}

impl<W: Write + 'static> Observer for Tracer<W> {
    fn observe(&self, vm: &Vm, now: Time, event: event_loop::Event) {
        self.record(|recorder| recorder.observe(vm, now, event));
    }
}

/// It always takes the usual order. Being asked is how it learns of a race.
impl<W: Write + 'static> Chooser for Tracer<W> {
    fn choose(&self, race: Race, alternatives: &[Alternative]) -> usize {
        self.record(|recorder| recorder.note_race(race, alternatives));
        0
    }

    fn choose_time(&self, moment: Moment, earliest: Time, usual: Time) -> Time {
        if let Some((race, rival)) = moment.race_within(earliest, EVERYDAY_JITTER) {
            self.choose(race, &[Alternative::Pass, Alternative::Run(rival)]);
        }
        usual
    }

    fn breadth(&self) -> usize {
        MOST_RIVALS
    }
}

impl<W: Write + 'static> Output for Tracer<W> {
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if self.recorder.borrow().printing.awaits_diagnostic {
            self.diagnostics.write(stream, bytes).ok();
        }
        self.record(|recorder| recorder.print(stream, bytes));
        self.status()
    }

    fn flush(&self) -> io::Result<()> {
        self.hand_over(&mut self.recorder.borrow_mut().bytes);
        self.status()
    }
}

/// An object that keeps nothing alive. Each collection counts the recorder's memory through it, and tells it what is
/// about to be freed.
struct Census(Rc<RefCell<Recorder>>);

impl heap::Trace for Census {
    fn trace(&self, tracer: &mut heap::Tracer) {
        tracer.add_bytes(self.0.borrow().items.bytes());
    }
}

impl ObjectData for Census {
    fn class_name(&self) -> &'static str {
        "Census"
    }

    fn holds_weakly(&self) -> bool {
        true
    }

    fn forget_dead(&self, marks: &heap::Tracer) {
        self.0.borrow_mut().forget_dead(marks);
    }
}
