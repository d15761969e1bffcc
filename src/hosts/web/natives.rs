//! `internal/web/natives`: what the JavaScript beside this file cannot do for itself.

use crate::event_loop::EventLoop;
use crate::heap::Value;
use crate::runtime::{Builtin, Call, Completion, Vm, method};

pub(super) static NATIVES: Builtin = Builtin::object("natives", &[method("now", 0, now)]);

/// Milliseconds since the start.
fn now(vm: &mut Vm, _: Call) -> Completion<Value> {
    Ok((EventLoop::of(vm).read_clock(vm).as_nanos() as f64 / 1e6).into())
}
