//! The sentences that say why an item runs now, and why its order is not certain.

use super::event::Kind;
use super::items::Pending;
use super::labels::clock_time;
use super::recorder::Recorder;
use crate::event_loop::{Race, Time};
use crate::hosts::HostKind;

/// A shorter wait than this is not worth a word.
const NOTICEABLE: Time = Time::from_millis(1);

pub fn why(recorder: &Recorder, pending: &Pending) -> String {
    let is_node = recorder.host == HostKind::Node;
    let subject = match pending.item.kind {
        Kind::Microtask => return format!("{}, and microtasks run as soon as the stack is empty.", pending.cause),
        Kind::Timeout | Kind::Interval => "This timer was due",
        Kind::File => "The thread pool finished this work",
        Kind::Network => "The reply arrived",
        Kind::Input if is_node => "The input arrived",
        Kind::Input => "The user did this",
        Kind::Render => "The display asked for a frame",
        _ => "",
    };
    let Some(due) = pending.item.due.filter(|_| !subject.is_empty()).map(|due| due.0.min(recorder.now)) else {
        return without_a_time(pending, is_node).to_owned();
    };
    let (time, busy_until) = (clock_time(due), recorder.items.last_finish);
    if busy_until >= due + NOTICEABLE {
        format!("{subject} at {time}, but the stack was busy until {}.", clock_time(busy_until))
    } else if recorder.now >= due + NOTICEABLE {
        format!("{subject} at {time}, but the page first drew what the user had changed.")
    } else {
        format!("{subject} at {time}, and the stack and the microtask queue are empty.")
    }
}

fn without_a_time(pending: &Pending, is_node: bool) -> &'static str {
    match pending.item.kind {
        Kind::Script => "The script is the first task, and nothing can interrupt it.",
        Kind::Tick if pending.is_from_microtask => "A microtask queued this tick, so it waited for all the microtasks.",
        Kind::Tick => "The stack is empty, and Node runs its ticks before the microtasks.",
        Kind::Timeout | Kind::Interval => "This timer had no delay, but still waited its turn in the task queue.",
        Kind::Immediate => "The loop has reached its check phase, which runs the immediates.",
        Kind::Message if is_node => "The loop has reached its poll phase, which delivers messages.",
        Kind::Close => "The loop has reached its close phase.",
        Kind::AnimationFrame => "The page is about to be drawn, and animation frame callbacks run just before that.",
        Kind::Idle => "The page has nothing else to do, or this callback's timeout has passed.",
        Kind::Lifecycle if is_node => "Nothing is left for the loop to wait for, so the process is about to exit.",
        Kind::Lifecycle => "The page has an event of its own to fire, or a step of its loading to take.",
        _ => "It is next in the task queue, and the stack and the microtask queue are empty.",
    }
}

pub fn race(race: Race) -> &'static str {
    match race {
        Race::Completion => "In the real host this takes a time that varies, so it may come earlier or later.",
        Race::TimerAgainstReadyWork => "Whether the timer is due yet depends on how fast the code before it ran.",
        Race::CloseDeadlines => "Another timer is due so close to this one that slower code would swap them.",
        Race::TaskSource => "The browser is free to take either task source first.",
    }
}
