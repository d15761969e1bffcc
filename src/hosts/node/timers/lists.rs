//! Node keeps one first-in, first-out list of timers for each duration, and orders only the lists by expiry.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::timeout::Timeout;
use crate::event_loop::{Task, Time, TimerKey, TimerQueue};
use crate::heap::Instance;
use crate::trace_fields;

type Link = Option<Instance<Timeout>>;

/// A timer's neighbours. They lie in the timer itself, so that clearing one takes constant time.
#[derive(Default)]
pub(super) struct Links {
    previous: Cell<Link>,
    next: Cell<Link>,
    is_listed: Cell<bool>,
}

trace_fields!(Links: previous, next);

impl Links {
    pub fn is_listed(&self) -> bool {
        self.is_listed.get()
    }
}

struct List {
    key: TimerKey,
    first: Link,
    last: Link,
}

trace_fields!(List: first);

#[derive(Default)]
pub struct TimerLists {
    by_duration: RefCell<FxHashMap<u32, List>>,
    /// Of durations.
    by_expiry: RefCell<TimerQueue<u32>>,
    pub(super) referenced: Cell<usize>,
}

trace_fields!(TimerLists: by_duration, by_expiry);

impl TimerLists {
    pub fn keep_loop_alive(&self) -> bool {
        self.referenced.get() > 0
    }

    pub fn next_expiry(&self) -> Option<Time> {
        self.by_expiry.borrow().next_due()
    }

    /// The first list's expiry that is later than `time`, with the task at its head.
    pub fn first_after(&self, time: Time) -> Option<(Time, Task)> {
        let (key, duration) = self.by_expiry.borrow().first_after(time).map(|(key, &duration)| (key, duration))?;
        Some((key.due, self.by_duration.borrow()[&duration].first?.task.get()))
    }

    pub(super) fn append(&self, timer: Instance<Timeout>) {
        self.unlink(timer);
        let mut lists = self.by_duration.borrow_mut();
        let list = lists.entry(timer.duration).or_insert_with(|| List {
            key: self.by_expiry.borrow_mut().insert(timer.due(), timer.duration),
            first: None,
            last: None,
        });
        timer.links.is_listed.set(true);
        timer.links.previous.set(list.last);
        match list.last.replace(timer) {
            Some(last) => last.links.next.set(Some(timer)),
            None => list.first = Some(timer),
        }
    }

    /// The list keeps its expiry, even if this was its head.
    pub(super) fn unlink(&self, timer: Instance<Timeout>) {
        if !timer.links.is_listed.replace(false) {
            return;
        }
        let mut lists = self.by_duration.borrow_mut();
        let Some(list) = lists.get_mut(&timer.duration) else { return };
        let (previous, next) = (timer.links.previous.take(), timer.links.next.take());
        match previous {
            Some(previous) => previous.links.next.set(next),
            None => list.first = next,
        }
        match next {
            Some(next) => {
                next.links.previous.set(previous);
                // The timers of one list lie far apart in memory when there are very many.
                next.links.next.get().inspect(|later| later.prefetch());
                next.task.get().callback.as_object().inspect(|callback| callback.prefetch());
            }
            None => list.last = previous,
        }
    }

    pub(super) fn drop_list_if_empty(&self, duration: u32) {
        let mut lists = self.by_duration.borrow_mut();
        if lists.get(&duration).is_some_and(|list| list.first.is_none()) {
            lists.remove(&duration).and_then(|list| self.by_expiry.borrow_mut().remove(list.key));
        }
    }

    /// The duration of the list that expired first, if one has.
    pub fn first_due_list(&self, now: Time) -> Option<u32> {
        self.by_expiry.borrow().first().filter(|(key, _)| key.due <= now).map(|(_, &duration)| duration)
    }

    /// A list's first timer, if that is due. If not, the list gets a new expiry, with which it loses ties, or is dropped.
    pub fn due_head(&self, duration: u32, now: Time) -> Option<Instance<Timeout>> {
        let (mut lists, mut by_expiry) = (self.by_duration.borrow_mut(), self.by_expiry.borrow_mut());
        let list = lists.get_mut(&duration)?;
        let old_key = list.key;
        match list.first {
            Some(timer) if timer.due() <= now => return Some(timer),
            Some(timer) => list.key = by_expiry.insert(timer.due(), duration),
            None => _ = lists.remove(&duration),
        }
        by_expiry.remove(old_key);
        None
    }
}
