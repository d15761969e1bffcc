//! Keeps the rejections that nothing handles, for the host to report when it sees fit.

use std::collections::VecDeque;

use super::Promise;
use crate::heap::{Instance, Value};
use crate::runtime::Vm;
use crate::stack::{Activation, CallSite};
use crate::trace_fields;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Handling {
    #[default]
    Unhandled,
    /// The host has been told that it is unhandled.
    Reported,
    Handled,
}

#[derive(Clone, Copy)]
pub struct Rejection {
    pub promise: Instance<Promise>,
    /// The async context in which it was rejected.
    pub context: Value,
    /// The user's call that rejected it, if the reason is no object and so has no stack of its own.
    pub site: Option<CallSite>,
}

trace_fields!(Rejection: promise, context, site);

#[derive(Default)]
pub(crate) struct Rejections {
    /// They had no handler when they were rejected, but some may have gained one since.
    unreported: VecDeque<Rejection>,
    handled_late: VecDeque<Instance<Promise>>,
}

trace_fields!(Rejections: unreported, handled_late);

impl Promise {
    pub fn is_handled(&self) -> bool {
        self.handling.get() == Handling::Handled
    }

    /// From now on a first handler counts as late.
    pub fn mark_reported(&self) {
        if !self.is_handled() {
            self.handling.set(Handling::Reported);
        }
    }
}

impl Vm {
    pub(super) fn note_rejection(&mut self, promise: Instance<Promise>) {
        if promise.is_handled() {
            return;
        }
        let is_users = |call: &&Activation| call.callee().user_code().is_some();
        let calls = if promise.result().as_object().is_none() { self.activations() } else { &[] };
        let site = calls.iter().rev().find(is_users).map(|&call| CallSite { this: Value::UNDEFINED, ..call.into() });
        let rejection = Rejection { promise, context: self.async_context(), site };
        let unreported = &mut self.jobs.rejections.unreported;
        // A loop may reject and catch for ever without letting the host look.
        if unreported.len() == unreported.capacity() {
            unreported.retain(|rejection| !rejection.promise.is_handled());
            unreported.reserve(unreported.len());
        }
        unreported.push_back(rejection);
    }

    #[inline]
    pub fn mark_promise_handled(&mut self, promise: Instance<Promise>) {
        if promise.handling.replace(Handling::Handled) == Handling::Reported {
            self.jobs.rejections.handled_late.push_back(promise);
        }
    }

    /// The rejections that are still without a handler, oldest first and pinned.
    pub fn take_unhandled_rejections(&mut self) -> Vec<Rejection> {
        let mut rejections = Vec::new();
        while let Some(rejection) = self.jobs.rejections.unreported.pop_front() {
            if !rejection.promise.is_handled() {
                self.pin(rejection.promise);
                self.pin(rejection.context);
                rejection.site.map(|site| self.pin(site.function));
                rejections.push(rejection);
            }
        }
        rejections
    }

    /// The next promise that gained its first handler after it was reported.
    pub fn next_rejection_handled_late(&mut self) -> Option<Instance<Promise>> {
        self.jobs.rejections.handled_late.pop_front().map(|promise| self.pin(promise))
    }
}
