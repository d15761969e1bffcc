//! The trace as a story for a terminal: a paragraph for each task, with its calls indented.

use std::fmt::Display;
use std::io::Write;

use rustc_hash::FxHashMap;

use super::Encoder;
use crate::counts::counted;
use crate::event_loop::Time;
use crate::trace::event::{Api, Event, FrameKind, Header, Item, Kind, Moment, Pop, Push, Span, Start};
use crate::trace::labels::clock_time;

#[derive(Default)]
pub struct Story {
    /// Each with the offsets at which its lines start.
    sources: Vec<(String, Vec<u32>)>,
    items: FxHashMap<u64, Item>,
    /// The running items and, inside them, the frames.
    levels: Vec<Option<FrameKind>>,
    /// Only Node's phases are worth naming.
    names_phases: bool,
    phase: Option<&'static str>,
    /// How far the clock will have jumped when the next task starts.
    idle_until: Option<Time>,
    last_start: Time,
    /// The exception that the last frame ended with, if nothing has happened since.
    unwinding: Option<String>,
}

impl Encoder for Story {
    fn begin(&mut self, bytes: &mut Vec<u8>, header: &Header) {
        self.names_phases = header.host == "node";
        self.say(
            bytes,
            format_args!("{} in {}, with --seed {} --now {}", header.entry, header.host, header.seed, header.date),
        );
    }

    fn encode(&mut self, bytes: &mut Vec<u8>, Moment(time): Moment, event: Event) {
        if !matches!(event, Event::Pop(_)) {
            self.unwinding = None;
        }
        match event {
            Event::Source { name, text, .. } => {
                let breaks = (1..).zip(text.encode_utf16()).filter(|&(_, unit)| unit == u16::from(b'\n'));
                self.sources.push((name.to_owned(), breaks.map(|(end, _)| end).collect()));
            }
            Event::Output { stream, text } => {
                let verb = if stream == "stdout" { "prints" } else { "stderr" };
                text.lines().for_each(|line| self.say(bytes, format!("{verb} │ {line}").trim_end()));
            }
            Event::Schedule(item) => self.schedule(bytes, item),
            Event::Ready { id } if !self.levels.is_empty() => {
                self.say(
                    bytes,
                    format_args!("({} falls due at {}, and waits in the task queue)", self.name(id), clock_time(time)),
                );
            }
            Event::Cancel { id } => {
                self.say(bytes, format_args!("cancels {}", self.name(id)));
                self.items.remove(&id);
            }
            Event::Start(start) => self.start(bytes, time, start),
            Event::Finish { id } => {
                self.levels.pop();
                self.items.remove(&id);
            }
            Event::Phase { name } => self.phase = self.names_phases.then_some(name),
            Event::Idle { until } => self.idle_until = Some(until.0),
            Event::Listen(listen) => {
                self.say(bytes, format_args!("listens for {} on {}: {}", listen.event, listen.target, listen.label));
            }
            Event::Push(push) => self.push(bytes, push),
            Event::Pop(pop) => self.pop(bytes, pop),
            Event::Suspend { kind: "await", at, waits, .. } => {
                self.say(bytes, format_args!("awaits {waits}{}", self.place(Some(at))));
            }
            Event::Suspend { at, value, .. } => self.say(bytes, format_args!("yields {value}{}", self.place(Some(at)))),
            Event::Dropped { count, .. } => {
                self.say(bytes, format_args!("  The page was too busy to draw {}.", counted(count, "frame")))
            }
            Event::Fold(fold) => {
                self.say(bytes, format_args!("… {}{}", fold.text, self.place(fold.at)));
            }
            Event::Unfold { steps, calls, rounds } => {
                let counts = [(rounds, "round"), (steps, "statement"), (calls, "call")];
                let parts: Vec<_> =
                    counts.iter().filter(|(count, _)| *count > 0).map(|&(count, noun)| counted(count, noun)).collect();
                if !parts.is_empty() {
                    self.say(bytes, format_args!("… Not shown: {}.", parts.join(", ")));
                }
            }
            Event::End { ending, exit, message } => {
                let how = match ending {
                    "ok" => "The program ends",
                    "error" => "The program fails",
                    "stuck" => "The program is stuck",
                    _ => "A limit stops the program",
                };
                let reason = if message.is_empty() { ".".to_owned() } else { format!(": {message}") };
                self.say(bytes, format_args!("\n[{}] {how}, with exit code {exit}{reason}", clock_time(time)));
            }
            _ => {}
        }
    }
}

impl Story {
    fn say(&self, bytes: &mut Vec<u8>, line: impl Display) {
        bytes.resize(bytes.len() + 2 * self.levels.len(), b' ');
        writeln!(bytes, "{line}").ok();
    }

    fn schedule(&mut self, bytes: &mut Vec<u8>, item: &Item) {
        self.items.insert(item.id, item.clone());
        let (name, label) = (self.name(item.id), &item.label);
        match (item.kind, item.api, item.due) {
            (Kind::Script | Kind::Lifecycle | Kind::Render, ..) => {}
            (Kind::Input, _, Some(due)) => {
                self.say(bytes, format_args!("expects {name} at {}: {label}", clock_time(due.0)))
            }
            (_, Some(Api::Timer), Some(due)) => {
                self.say(bytes, format_args!("sets {name} for {}: {label}", clock_time(due.0)))
            }
            (_, Some(Api::Frame), _) => self.say(bytes, format_args!("asks for {name}: {label}")),
            (_, Some(_), _) => self.say(bytes, format_args!("starts {name}: {label}")),
            (_, None, _) => self.say(bytes, format_args!("queues {name}: {label}")),
        }
    }

    fn start(&mut self, bytes: &mut Vec<u8>, time: Time, start: Start) {
        if self.levels.is_empty() {
            bytes.push(b'\n');
        }
        let previous = std::mem::replace(&mut self.last_start, time);
        if let Some(until) = self.idle_until.take().filter(|until| until.as_millis() > previous.as_millis()) {
            self.say(bytes, format_args!("Nothing can run, so the loop waits until {}.\n", clock_time(until)));
        }
        let item = self.items.get(&start.id);
        let phase =
            self.phase.filter(|_| item.is_some_and(|item| item.queue == "task" && item.kind != Kind::Lifecycle));
        let phase = phase.map(|phase| format!(", in the {phase} phase")).unwrap_or_default();
        let label = item.map_or("", |item| &item.label);
        self.say(bytes, format_args!("[{}] {}{phase}: {label}", clock_time(time), self.name(start.id)));
        self.levels.push(None);
        self.say(bytes, start.why);
        if let Some(race) = start.race {
            let rivals: Vec<_> = race.with.iter().map(|id| format!("#{id}")).collect();
            let with = if rivals.is_empty() { "" } else { " with " };
            self.say(bytes, format_args!("A real race{with}{}. {}", rivals.join(", "), race.text));
        }
    }

    fn push(&mut self, bytes: &mut Vec<u8>, push: Push) {
        let (name, place) = (push.name, self.place(push.call));
        match push.args {
            Some(arguments) => self.say(bytes, format_args!("→ {name}({}){place}", arguments.join(", "))),
            None if push.resumes.is_some() => self.say(bytes, format_args!("→ {name} resumes{place}")),
            None => self.say(bytes, format_args!("→ {name}{place}")),
        }
        self.levels.push(Some(push.kind));
    }

    fn pop(&mut self, bytes: &mut Vec<u8>, pop: Pop) {
        let (kind, name) = (self.levels.pop().flatten(), pop.name);
        let is_passed_on = std::mem::replace(&mut self.unwinding, pop.error.map(str::to_owned)).as_deref() == pop.error;
        match (pop.error, pop.value) {
            (Some(_), _) if is_passed_on => self.say(bytes, format_args!("← {name} does not catch it")),
            (Some(error), _) => self.say(bytes, format_args!("← {name} throws {error}")),
            _ if pop.suspends.is_some() => self.say(bytes, format_args!("← {name} is suspended")),
            (_, Some(value)) if kind == Some(FrameKind::Function) => {
                self.say(bytes, format_args!("← {name} returns {value}"))
            }
            _ => {}
        }
    }

    fn name(&self, id: u64) -> String {
        format!("{} #{id}", self.items.get(&id).map_or("task", |item| noun(item.kind)))
    }

    fn place(&self, span: Option<Span>) -> String {
        let Some(Span(source, start, _)) = span else { return String::new() };
        let (name, line_starts) = &self.sources[source as usize];
        let line = line_starts.partition_point(|&line_start| line_start <= start) + 1;
        if source == 0 { format!("  (line {line})") } else { format!("  ({name}:{line})") }
    }
}

pub fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Script => "script",
        Kind::Tick => "tick",
        Kind::Microtask => "microtask",
        Kind::Timeout => "timer",
        Kind::Interval => "interval",
        Kind::Immediate => "immediate",
        Kind::File => "file work",
        Kind::Network => "request",
        Kind::Message => "message",
        Kind::Close => "close callback",
        Kind::Input => "input",
        Kind::AnimationFrame => "animation frame",
        Kind::Render => "rendering",
        Kind::Idle => "idle callback",
        Kind::Lifecycle => "task",
    }
}
