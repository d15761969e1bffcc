//! Sorts what a run reports, and writes events in the order of their times.

use std::sync::Arc;

use jiff::Timestamp;
use loopscope_grammar::ast;

use super::closures::Closures;
use super::event::{Event, Header, Moment, Span};
use super::folding::{ActiveFold, Folding};
use super::formats::Encoder;
use super::frames::Frame;
use super::items::Items;
use super::page::Page;
use super::printing::Printing;
use super::sources::Sources;
use super::{Options, preview};
use crate::Outcome;
use crate::event_loop::{self, ClockKind, EventLoop, Time};
use crate::heap::Value;
use crate::hosts::{HostKind, Program, Settings};
use crate::interpreter::Source;
use crate::runtime::{Activity, Vm};

/// Of the JSON lines. New types of event and new keys leave it as it is.
const VERSION: u32 = 1;

pub struct Recorder {
    /// What has been encoded and not yet handed to the writer.
    pub bytes: Vec<u8>,
    pub printing: Printing,
    encoder: Box<dyn Encoder>,
    pub(super) event_count: u64,
    pub(super) now: Time,
    pub(super) host: HostKind,
    pub(super) sources: Sources,
    /// Only those that were written.
    pub(super) frames: Vec<Frame>,
    pub(super) closures: Closures,
    pub(super) items: Items,
    pub(super) page: Page,
    pub(super) folding: Folding,
    pub(super) fold: Option<ActiveFold>,
}

impl Recorder {
    pub fn new(program: &Program, settings: &Settings, options: Options) -> Recorder {
        let mut recorder = Recorder {
            bytes: Vec::new(),
            printing: Printing::new(),
            encoder: options.format.encoder(),
            event_count: 0,
            now: Time::ZERO,
            host: settings.host,
            sources: Sources::new(program, settings),
            frames: Vec::new(),
            closures: Closures::default(),
            items: Items::default(),
            page: Page::default(),
            folding: options.folding,
            fold: None,
        };
        let header = Header {
            format: "loopscope-trace",
            version: VERSION,
            host: settings.host.name(),
            entry: &recorder.sources.relative_name(&program.source.name),
            seed: settings.seed.to_string(),
            date: Timestamp::from_millisecond(settings.start_date).unwrap_or_default().to_string(),
            clock: if settings.clock == ClockKind::Virtual { "virtual" } else { "real" },
        };
        recorder.encoder.begin(&mut recorder.bytes, &header);
        recorder.span(&program.source, ast::Span::default());
        recorder
    }

    pub fn notice(&mut self, vm: &Vm, activity: Activity) {
        self.advance(vm, EventLoop::of(vm).now(vm));
        match activity {
            Activity::Entered { resumed } => self.enter(vm, resumed),
            Activity::Left(result) => self.leave(vm, result),
            Activity::Statement(span, variables) => self.step(vm, span, variables),
            Activity::LoopEntered(head) => self.enter_loop(head),
            Activity::Round(variables) => self.start_round(vm, variables),
            Activity::LoopLeft => self.leave_loop(vm),
            Activity::Suspended { coroutine, at, is_await, operand } => {
                self.suspend(vm, coroutine, at, is_await, operand)
            }
            Activity::ClosureMade(closure, variables) => self.make_closure(vm, closure, variables),
            Activity::JobFinished => self.finish_item(vm),
            _ if self.is_cut() => {}
            Activity::JobQueued(job) => self.queue_job(vm, job),
            Activity::JobStarted => self.start_job(vm),
        }
    }

    pub fn observe(&mut self, vm: &Vm, now: Time, event: event_loop::Event) {
        use event_loop::Event::*;
        // A task's first due time belongs in the event that announces it.
        let is_first_due = matches!(event, Delayed { task, due } if self.set_first_due(task, due));
        self.advance(vm, now);
        match event {
            Reported { title, place, is_warning } => self.report(title, place, is_warning),
            Finished(_) => self.finish_item(vm),
            _ if self.is_cut() || is_first_due => {}
            Scheduled { task, .. } => self.schedule(vm, task),
            Delayed { task, due } => self.delay(task, due),
            Pooled { task, is_last_step } => self.note_pool_step(task, is_last_step),
            Cancelled(task) => self.cancel(task),
            Started(task) => self.start_task(vm, task),
            Phase(name) => self.items.next_phase = Some(name),
            Waiting { until } => self.wait(until),
            Listener { key, added } => self.note_listener(vm, key, added),
        }
    }

    pub fn end(&mut self, vm: &Vm, outcome: &Outcome) {
        self.advance(vm, EventLoop::of(vm).now(vm));
        self.finish_printing();
        self.unfold(vm);
        self.show_page(vm);
        self.report_dropped_frames();
        let message = &self.sources.without_folder(&outcome.message);
        self.emit(Event::End { ending: outcome.ending.name(), exit: outcome.exit_code, message });
    }

    /// Moves on to `now`, by way of whatever has fallen due since the last report.
    fn advance(&mut self, vm: &Vm, now: Time) {
        if !self.is_cut() {
            self.announce_task();
            self.admit_what_is_due(now);
            self.cut_if_too_long(vm);
        }
        self.now = self.now.max(now);
    }

    pub(super) fn emit(&mut self, event: Event) {
        self.wake_dormant_item();
        self.event_count += 1;
        self.encoder.encode(&mut self.bytes, Moment(self.now), event);
    }

    /// Writes the source first, if it is new.
    pub(super) fn span(&mut self, source: &Arc<Source>, span: ast::Span) -> Span {
        let (span, is_new) = self.sources.span(source, span);
        if is_new {
            let name = &self.sources.relative_name(&source.name);
            self.emit(Event::Source { id: span.0, name, text: &source.text });
        }
        span
    }

    pub(super) fn preview(&self, vm: &Vm, value: Value) -> String {
        preview::of(vm, &self.sources, value)
    }
}
