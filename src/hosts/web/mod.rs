//! The parts of the web platform that both hosts have. They are JavaScript, loaded when a global is first read.
//!
//! Each host gives them a library module called `internal/host`, with these members:
//!
//! | Member | Meaning |
//! | --- | --- |
//! | `isBrowser` | Picks the wording and the order of events, where Node and Chromium differ. |
//! | `reportError(error)` | A listener has thrown. |
//! | `microtaskCheckpoint()` | A listener has returned to an empty stack. |
//! | `setTimer(callback, delay)` | A timer with no id, which does not keep Node running. |
//! | `queueMessage(callback, port)` | Queues the task that delivers a message. Ports are numbered as they are made. |
//! | `baseURL()` | What a relative URL is resolved against, if anything. |

mod natives;
pub mod network;
mod text;

use super::library::{BuiltinModule, builtin_member};
use crate::runtime::{Member, lazy};

pub static MODULES: &[BuiltinModule] = &[
    BuiltinModule::script("internal/web/abort", include_str!("abort.js")),
    BuiltinModule::script("internal/web/event", include_str!("event.js")),
    BuiltinModule::script("internal/web/event_target", include_str!("event_target.js")),
    BuiltinModule::script("internal/web/exception", include_str!("exception.js")),
    BuiltinModule::script("internal/web/interfaces", include_str!("interfaces.js")),
    BuiltinModule::table("internal/web/natives", &natives::NATIVES),
    BuiltinModule::script("internal/web/network", include_str!("network.js")),
    BuiltinModule::table("internal/web/wire", &network::WIRE),
];

/// A global that a module exports under the same name.
macro_rules! export {
    ($name:literal from $module:literal) => {
        lazy($name, |vm| builtin_member(vm, concat!("internal/web/", $module), $name))
    };
}

pub static GLOBALS: &[Member] = &[
    export!("AbortController" from "abort"),
    export!("AbortSignal" from "abort"),
    export!("CustomEvent" from "event"),
    export!("DOMException" from "exception"),
    export!("Event" from "event"),
    export!("EventTarget" from "event_target"),
];
