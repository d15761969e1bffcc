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
//! | `queueMessage(callback, port)` | Queues the task that delivers a message. |
//! | `baseURL()` | What a relative URL is resolved against, if anything. |
//! | `numberPort()` | In Node alone: the number of a new port, for `queueMessage`. |
//! | `isServingPort(number)` | In Node alone: whether that port's messages are being delivered. |
//! | `queueClose(callback)` | In Node alone: queues a port's `close` event. |
//! | `formEntries(form)` | In a page alone: a form's `[name, value]` pairs, for `FormData`. |

mod natives;
pub mod network;
mod text;

use super::library::{BuiltinModule, builtin_member};
use crate::runtime::{Member, lazy};

pub static MODULES: &[BuiltinModule] = &[
    BuiltinModule::script("internal/web/abort", include_str!("abort.js")),
    BuiltinModule::script("internal/web/blob", include_str!("blob.js")),
    BuiltinModule::script("internal/web/body", include_str!("body.js")),
    BuiltinModule::script("internal/web/clone", include_str!("clone.js")),
    BuiltinModule::script("internal/web/crypto", include_str!("crypto.js")),
    BuiltinModule::script("internal/web/encoding", include_str!("encoding.js")),
    BuiltinModule::script("internal/web/event", include_str!("event.js")),
    BuiltinModule::script("internal/web/event_target", include_str!("event_target.js")),
    BuiltinModule::script("internal/web/exception", include_str!("exception.js")),
    BuiltinModule::script("internal/web/fetch", include_str!("fetch.js")),
    BuiltinModule::script("internal/web/form_data", include_str!("form_data.js")),
    BuiltinModule::script("internal/web/headers", include_str!("headers.js")),
    BuiltinModule::script("internal/web/interfaces", include_str!("interfaces.js")),
    BuiltinModule::script("internal/web/messaging", include_str!("messaging.js")),
    BuiltinModule::script("internal/web/network", include_str!("network.js")),
    BuiltinModule::script("internal/web/performance", include_str!("performance.js")),
    BuiltinModule::script("internal/web/request", include_str!("request.js")),
    BuiltinModule::script("internal/web/response", include_str!("response.js")),
    BuiltinModule::script("internal/web/search_params", include_str!("search_params.js")),
    BuiltinModule::script("internal/web/url", include_str!("url.js")),
    BuiltinModule::table("internal/web/natives", &natives::NATIVES),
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
    export!("Blob" from "blob"),
    export!("Crypto" from "crypto"),
    export!("CustomEvent" from "event"),
    export!("DOMException" from "exception"),
    export!("Event" from "event"),
    export!("EventTarget" from "event_target"),
    export!("File" from "blob"),
    export!("FormData" from "form_data"),
    export!("Headers" from "headers"),
    export!("MessageChannel" from "messaging"),
    export!("MessageEvent" from "messaging"),
    export!("MessagePort" from "messaging"),
    export!("Performance" from "performance"),
    export!("PerformanceEntry" from "performance"),
    export!("PerformanceMark" from "performance"),
    export!("PerformanceMeasure" from "performance"),
    export!("PerformanceObserver" from "performance"),
    export!("Request" from "request"),
    export!("Response" from "response"),
    export!("TextDecoder" from "encoding"),
    export!("TextEncoder" from "encoding"),
    export!("URL" from "url"),
    export!("URLSearchParams" from "search_params"),
    export!("atob" from "encoding").enumerable(),
    export!("btoa" from "encoding").enumerable(),
    export!("crypto" from "crypto").enumerable(),
    export!("fetch" from "fetch").enumerable(),
    export!("performance" from "performance").enumerable(),
    export!("structuredClone" from "clone").enumerable(),
];
