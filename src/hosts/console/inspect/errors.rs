//! Shows an error as its stack, corrected to name its class and shortened by what its cause repeats.

use super::heading::Subject;
use super::naming::Name;
use super::{Inspector, Kind, Style};
use crate::builtins::error::error_to_string;
use crate::heap::{Object, Value};
use crate::runtime::Completion;

const FRAME: &str = "\n    at";
/// Fewer frames in common with a cause are not worth a note.
const FEWEST_SHARED_FRAMES: usize = 4;

impl Inspector<'_> {
    /// Also changes the subject's keys: those that the stack shows go, and `cause` and `errors` come.
    pub(super) fn error(&mut self, subject: &mut Subject) -> Completion<String> {
        let error = subject.object;
        let Ok(stack) = self.tolerating(|this| this.stack(error))? else { return Ok("[object Error]".to_owned()) };
        let (name, message) = (self.quietly_get(error, "name")?, self.quietly_get(error, "message")?);
        if !self.options.show_hidden {
            let is_news = |value: Value| value.as_string().is_some_and(|text| !stack.contains(&text.to_string()));
            subject.keys.retain(|key| {
                !key.is("stack") && (!key.is("name") || is_news(name)) && (!key.is("message") || is_news(message))
            });
        }
        let errors = self.quietly_get(error, "errors")?;
        for (key, is_wanted) in [("cause", true), ("errors", self.vm.is_array(errors)?)] {
            let key = self.vm.key(key);
            if is_wanted && !subject.keys.contains(&key) && self.vm.has_own_property(error, key)? {
                subject.keys.push(key);
            }
        }

        let stack = match name.as_string() {
            Some(name) => with_class_name(stack, &name.to_string(), &subject.name),
            None if name.is_nullish() => with_class_name(stack, "Error", &subject.name),
            None => {
                let name = self.text_of(error, "name")?;
                stack.replacen(&name, &format!("{name} [{}]", subject.name.label("Error")), 1)
            }
        };
        // The message may itself look like frames.
        let message = message.as_string().map(|text| text.to_string()).unwrap_or_default();
        let after_message = stack.find(&message).filter(|&start| start > 0).map_or(0, |start| start + message.len());
        let text = match stack[after_message..].find(FRAME) {
            Some(offset) => {
                let (header, frames) = stack.split_at(after_message + offset);
                format!("{header}\n{}", self.frames(error, &frames[1..])?.join("\n"))
            }
            None => format!("[{stack}]"),
        };
        self.indent_lines(text)
    }

    fn quietly_get(&mut self, error: Object, key: &'static str) -> Completion<Value> {
        Ok(self.vm.attempt(|vm| vm.get(error, key))?.unwrap_or_default())
    }

    fn stack(&mut self, error: Object) -> Completion<String> {
        let stack = self.quietly_get(error, "stack")?;
        if let Some(text) = stack.as_string().filter(|text| !text.is_empty()) {
            return self.vm.to_text(text.into());
        }
        let summary = error_to_string(self.vm, error)?.to_string();
        if !stack.is_truthy() {
            return Ok(summary);
        }
        self.ancestors.push(error);
        let text = self.nested(stack, 0, 4);
        self.ancestors.pop();
        Ok(format!("{summary}\n    {}", text?))
    }

    fn frames(&mut self, error: Object, frames: &str) -> Completion<Vec<String>> {
        let frames = self.split_frames(frames)?;
        let mut lines: Vec<String> = frames.iter().map(|frame| self.frame(frame)).collect();
        let cause =
            self.quietly_get(error, "cause")?.as_object().filter(|&cause| matches!(Kind::of(cause), Kind::Error));
        let Some(cause) = cause else { return Ok(lines) };
        let cause_stack = self.stack(cause)?;
        let Some(start) = cause_stack.find(FRAME) else { return Ok(lines) };
        let cause_frames = self.split_frames(&cause_stack[start + 1..])?;
        self.vm.charge(frames.len().saturating_mul(cause_frames.len()) / 16)?;
        if let Some((first, count)) = shared_run(&frames, &cause_frames) {
            let note = format!("    ... {} lines matching cause stack trace ...", count - 2);
            lines.splice(first + 1..first + count - 1, [self.paint(note, Style::Undefined)]);
        }
        Ok(lines)
    }

    /// A program may have set the stack to any text.
    fn split_frames<'a>(&mut self, frames: &'a str) -> Completion<Vec<&'a str>> {
        let count = frames.matches('\n').count();
        self.vm.reserve(count.saturating_mul(size_of::<&str>() + size_of::<String>()))?;
        self.vm.charge(count).map(|()| frames.split('\n').collect())
    }

    /// With colours, Node's own frames are dimmed and the names of packages stand out.
    fn frame(&self, frame: &str) -> String {
        if frame.contains("(node:") || frame.starts_with("    at node:") {
            return self.paint(frame, Style::Undefined);
        }
        let mut parts = frame.split("node_modules/");
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |line, part| {
            let (package, rest) = part.split_at(part.find('/').unwrap_or(part.len()));
            line + "node_modules/" + &self.paint(package, Style::Module) + rest
        })
    }
}

/// The start and length of the first long run of `frames` that is also in `others`.
fn shared_run(frames: &[&str], others: &[&str]) -> Option<(usize, usize)> {
    (0..frames.len()).find_map(|first| {
        let other = others.iter().position(|&frame| frame == frames[first])?;
        let count = frames[first..].iter().zip(&others[other..]).take_while(|(own, other)| own == other).count();
        (count >= FEWEST_SHARED_FRAMES).then_some((first, count))
    })
}

/// A subclass that sets no `name` has its parent's at the top of its stack.
fn with_class_name(stack: String, error_name: &str, name: &Name) -> String {
    let written = stack.split([':', '\n']).next().unwrap_or_default();
    let written = match name.constructor {
        Some(_) if written != error_name || !written.ends_with("Error") => return stack,
        None if !written.starts_with(char::is_uppercase) => return format!("{}: {stack}", name.label("Error")),
        _ => written,
    };
    let (label, rest) = (name.label(written), &stack[written.len()..]);
    if label.contains(written) { label + rest } else { format!("{label} [{written}]{rest}") }
}
