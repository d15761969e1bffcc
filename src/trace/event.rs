//! The events of a trace. Their names and fields are those of the JSON lines, which `docs/trace.md` explains.

use serde::{Serialize, Serializer};

use crate::event_loop::Time;

/// A source's id, and two offsets into it in UTF-16 units.
#[derive(Clone, Copy, Serialize)]
pub struct Span(pub u32, pub u32, pub u32);

/// Written as milliseconds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(pub Time);

impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.0.as_nanos() as f64 / 1e6)
    }
}

#[derive(Serialize)]
pub struct Header<'a> {
    pub format: &'static str,
    pub version: u32,
    pub host: &'static str,
    pub entry: &'a str,
    /// As text, since JavaScript's numbers cannot hold every seed.
    pub seed: String,
    pub date: String,
    pub clock: &'static str,
}

#[derive(Clone, Copy, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Event<'a> {
    Source { id: u32, name: &'a str, text: &'a str },
    Output { stream: &'static str, text: &'a str },
    Problem(Problem<'a>),
    End { ending: &'static str, exit: i32, message: &'a str },

    Schedule(&'a Item),
    Delay(Delay),
    Ready { id: u64 },
    Cancel { id: u64 },
    Start(Start<'a>),
    Finish { id: u64 },
    Phase { name: &'static str },
    Idle { until: Moment },
    Listen(&'a Listen),
    Unlisten { id: u64 },

    Push(Push<'a>),
    Pop(Pop<'a>),
    Step { at: Span },
    Vars { set: &'a [&'a Variable], drop: &'a [&'a str] },
    Suspend { id: u64, name: &'a str, kind: &'static str, at: Span, waits: &'a str, value: &'a str },

    Cell(SharedVariable<'a>),
    Closure { id: u64, name: &'a str, code: Span, cells: &'a [u64] },
    Free { closures: &'a [u64], cells: &'a [u64], calls: &'a [u64] },

    Dom { root: &'a DomNode, cut: bool },
    Dropped { count: u64, since: Moment },

    Fold(Fold<'a>),
    Unfold { steps: u64, calls: u64, rounds: u64 },
}

/// Declares structs whose fields after `optional` are left out of the JSON when they are `None`.
macro_rules! records {
    ($($(#[$meta:meta])* $name:ident $(<$life:lifetime>)? {
        $($field:ident: $type:ty),*; optional $($extra:ident: $extra_type:ty),* $(,)?
    })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Serialize)]
        pub struct $name $(<$life>)? {
            $(pub $field: $type,)*
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $extra: Option<$extra_type>,)*
        }
    )*};
}

records! {
    #[derive(Copy)]
    Problem<'a> { text: &'a str, warning: bool; optional at: Span }

    /// A task, a tick or a microtask.
    Item {
        id: u64, kind: Kind, queue: &'static str, label: String;
        optional code: Span, at: Span, by: u64, api: Api, detail: String, due: Moment, resumes: u64,
    }

    #[derive(Copy)]
    Delay { id: u64, due: Moment; optional thread: usize }

    #[derive(Copy)]
    Start<'a> { id: u64, why: &'a str; optional race: &'a Contest }

    Listen { id: u64, target: String, event: String, label: String; optional code: Span, at: Span }

    #[derive(Copy)]
    Push<'a> {
        name: &'a str, kind: FrameKind;
        optional code: Span, call: Span, args: &'a [String], closure: u64, resumes: u64,
    }

    #[derive(Copy)]
    Pop<'a> { name: &'a str; optional value: &'a str, error: &'a str, suspends: u64 }

    #[derive(PartialEq)]
    Variable { name: String, value: String; optional cell: u64, closure: u64 }

    #[derive(Copy)]
    SharedVariable<'a> { id: u64, name: &'a str, value: &'a str, owner: &'a str, top: bool; optional closure: u64 }

    #[derive(PartialEq)]
    DomElement {
        tag: String, attributes: serde_json::Map<String, serde_json::Value>, children: Vec<DomNode>;
        optional value: String, checked: bool,
    }

    #[derive(Copy)]
    Fold<'a> { reason: &'static str, text: &'a str; optional at: Span }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Script,
    Tick,
    Microtask,
    Timeout,
    Interval,
    Immediate,
    File,
    Network,
    Message,
    Close,
    Input,
    AnimationFrame,
    Render,
    Idle,
    Lifecycle,
}

/// The part of the host in which an item waits.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    Timer,
    Network,
    Pool,
    Frame,
    User,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FrameKind {
    Script,
    Function,
    Native,
}

/// A race that an item is in.
#[derive(Clone, Serialize)]
pub struct Contest {
    pub with: Vec<u64>,
    pub text: &'static str,
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum DomNode {
    Text(String),
    Element(DomElement),
}
