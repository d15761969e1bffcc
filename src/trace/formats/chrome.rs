//! The Trace Event format, which Perfetto and DevTools open.

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::json;

use super::{Encoder, append_json};
use crate::trace::event::{Event, Header, Moment};

#[derive(Default)]
pub struct Chrome {
    items: FxHashMap<u64, Pending>,
}

struct Pending {
    name: String,
    /// The name of its wait in the host, while that lasts.
    wait: Option<String>,
    has_scheduler: bool,
}

/// One entry of `traceEvents`.
#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    cat: &'static str,
    /// `B` and `E` enclose a slice, `b` and `e` a wait, and `s` and `f` an arrow. `i` is an instant.
    ph: char,
    /// In microseconds.
    ts: f64,
    pid: u32,
    tid: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
    /// Binds an arrow's head to the slice around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    bp: Option<char>,
    /// The event that it stands for.
    #[serde(skip_serializing_if = "Option::is_none")]
    args: Option<Event<'a>>,
}

impl Encoder for Chrome {
    fn begin(&mut self, bytes: &mut Vec<u8>, header: &Header) {
        let naming =
            |name, value| json!({ "name": name, "ph": "M", "ts": 0, "pid": 1, "tid": 1, "args": { "name": value } });
        bytes.extend(br#"{"displayTimeUnit":"ms","otherData":"#);
        append_json(bytes, header);
        bytes.extend(b",\"traceEvents\":[\n");
        append_json(bytes, &naming("process_name", header.entry));
        bytes.extend(b",\n");
        append_json(bytes, &naming("thread_name", "JavaScript"));
    }

    fn encode(&mut self, bytes: &mut Vec<u8>, time: Moment, event: Event) {
        let ts = time.0.as_nanos() as f64 / 1e3;
        let mut write = |ph, cat, name: &str, id: Option<u64>| {
            let (bp, args) = ((ph == 'f').then_some('e'), "BEbi".contains(ph).then_some(event));
            bytes.extend(b",\n");
            append_json(bytes, &Entry { name, cat, ph, ts, pid: 1, tid: 1, id, bp, args });
        };
        if let Event::Ready { id } | Event::Cancel { id } = event
            && let Some(wait) = self.items.get_mut(&id).and_then(|item| item.wait.take())
        {
            write('e', "wait", &wait, Some(id));
        }
        match event {
            Event::Push(push) => write('B', "call", push.name, None),
            Event::Pop(pop) => write('E', "call", pop.name, None),
            Event::Schedule(item) => {
                let name = format!("{}: {}", super::story::noun(item.kind), item.label);
                let wait = item.api.map(|_| item.detail.clone().unwrap_or_else(|| name.clone()));
                wait.iter().for_each(|wait| write('b', "wait", wait, Some(item.id)));
                item.by.inspect(|_| write('s', "schedule", "schedule", Some(item.id)));
                self.items.insert(item.id, Pending { name, wait, has_scheduler: item.by.is_some() });
            }
            Event::Start(start) => {
                let Some(item) = self.items.get(&start.id) else { return };
                write('B', "task", &item.name, None);
                if item.has_scheduler {
                    write('f', "schedule", "schedule", Some(start.id));
                }
            }
            Event::Finish { id } => self.items.remove(&id).iter().for_each(|item| write('E', "task", &item.name, None)),
            Event::Cancel { id } => _ = self.items.remove(&id),
            Event::Output { stream, .. } => write('i', "output", stream, None),
            Event::Problem(problem) => write('i', "problem", problem.text, None),
            Event::Phase { name } => write('i', "phase", name, None),
            Event::Fold(fold) => write('i', "fold", fold.text, None),
            Event::Dropped { .. } => write('i', "frame", "dropped frames", None),
            Event::End { .. } => {
                let mut waits: Vec<_> =
                    self.items.iter().filter_map(|(&id, item)| Some((id, item.wait.as_ref()?))).collect();
                waits.sort_unstable();
                waits.into_iter().for_each(|(id, wait)| write('e', "wait", wait, Some(id)));
                write('i', "end", "end", None);
                bytes.extend(b"\n]}\n");
            }
            _ => {}
        }
    }
}
