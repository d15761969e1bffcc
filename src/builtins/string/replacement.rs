//! Builds the result of `replace`, for text and for regular expressions alike.

use std::ops::Range;

use super::search::find_unit;
use crate::heap::{JsString, Object, StringBuilder, Units, Value};
use crate::runtime::{Completion, Meter, Vm};

const DOLLAR: u16 = b'$' as u16;
/// More than this after the last match is shared, so that `text = text.replace(/^\w+/, "")` in a loop stays linear.
const LONGEST_COPIED_REST: usize = 512;

/// Text that a group matched. It becomes a string only if a program is to see it.
#[derive(Clone, Copy)]
pub(crate) struct Capture {
    string: JsString,
    start: u32,
    end: u32,
}

impl Capture {
    #[inline]
    pub fn new(string: JsString, range: Range<usize>) -> Capture {
        Capture { string, start: range.start as u32, end: range.end as u32 }
    }

    pub fn whole(string: JsString) -> Capture {
        Capture::new(string, 0..string.len())
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The string, which is not pinned, or `undefined` for a group that took no part.
    #[inline]
    pub fn to_value(capture: Option<Capture>, vm: &Vm) -> Value {
        capture.map_or(Value::UNDEFINED, |capture| vm.heap.substring(capture.string, capture.range()).into())
    }
}

#[derive(Clone, Copy)]
enum Replacement {
    Function(Object),
    Text(JsString),
    /// Text with a `$` in it.
    Template(JsString),
}

/// Copies a subject from left to right, replacing the matches that it is told of.
pub(crate) struct Rewriter {
    subject: JsString,
    replacement: Replacement,
    /// `None` until the first match, so that a subject with no match is never copied.
    output: Option<StringBuilder>,
    meter: Meter,
    consumed: usize,
    arguments: Vec<Value>,
}

impl Rewriter {
    #[inline]
    pub fn new(vm: &mut Vm, subject: JsString, replacement: Value) -> Completion<Rewriter> {
        let replacement = match replacement.as_callable() {
            Some(function) => Replacement::Function(function),
            None => match vm.to_string(replacement)? {
                text if find_unit(text.units(), DOLLAR).is_some() => Replacement::Template(text),
                text => Replacement::Text(text),
            },
        };
        Ok(Rewriter { subject, replacement, output: None, meter: Meter::default(), consumed: 0, arguments: Vec::new() })
    }

    pub fn calls_function(&self) -> bool {
        matches!(self.replacement, Replacement::Function(_))
    }

    /// `groups` starts with the whole match. `named` is the `groups` object of the match, or `undefined`.
    pub fn replace(
        &mut self,
        vm: &mut Vm,
        position: usize,
        groups: &[Option<Capture>],
        named: Value,
    ) -> Completion<()> {
        let subject = self.subject;
        let output = self
            .output
            .get_or_insert_with(|| StringBuilder::with_capacity(subject.len().min(LONGEST_COPIED_REST) + 32));
        let length_before = output.units().len();
        let end = position + groups[0].map_or(0, |whole| whole.range().len());
        output.push_units(subject.units().slice(self.consumed..position.max(self.consumed)));
        match self.replacement {
            Replacement::Text(text) => output.push_string(text),
            Replacement::Template(template) => {
                let matched = Matched { subject, range: position..end.min(subject.len()), groups, named };
                vm.scoped(|vm| matched.expand(vm, template, output, &mut self.meter))?;
            }
            Replacement::Function(function) => {
                self.arguments.clear();
                self.arguments.extend(groups.iter().map(|&group| Capture::to_value(group, vm)));
                self.arguments.extend([position.into(), Value::from(subject)]);
                self.arguments.extend((!named.is_undefined()).then_some(named));
                output.push_string(vm.scoped(|vm| {
                    vm.call(function, Value::UNDEFINED, &self.arguments).and_then(|result| vm.to_string(result))
                })?);
            }
        }
        self.meter.check_builder(vm, output)?;
        // A custom `exec` may report matches that go backwards. Their replacements are computed, then dropped.
        if position < self.consumed {
            vm.charge((output.units().len() - length_before) / 16)?;
            output.truncate(length_before);
        } else {
            self.consumed = end.min(subject.len());
        }
        vm.charge(1)
    }

    pub fn finish(self, vm: &mut Vm) -> Completion<Value> {
        let Some(mut output) = self.output else { return Ok(self.subject.into()) };
        let rest = self.consumed..self.subject.len();
        if rest.len() > LONGEST_COPIED_REST {
            let (start, rest) = (vm.finish_string(&output)?, vm.substring(self.subject, rest));
            return vm.concat(start, rest).map(Value::from);
        }
        output.push_units(self.subject.units().slice(rest));
        vm.finish_string(&output).map(Value::from)
    }
}

/// All that a template can refer to.
struct Matched<'a> {
    subject: JsString,
    range: Range<usize>,
    groups: &'a [Option<Capture>],
    named: Value,
}

impl Matched<'_> {
    /// The standard's `GetSubstitution`.
    fn expand(&self, vm: &mut Vm, template: JsString, output: &mut StringBuilder, meter: &mut Meter) -> Completion<()> {
        let named = if self.named.is_undefined() { None } else { Some(vm.to_object(self.named)?) };
        vm.charge(template.len() / 4)?;
        let mut rest = template.units();
        while let Some(dollar) = rest.iter().position(|unit| unit == DOLLAR) {
            output.push_units(rest.slice(0..dollar));
            rest = rest.slice(dollar + 1..rest.len());
            let used = self.expand_reference(vm, rest, named, output)?;
            if used == 0 {
                output.push_unit(DOLLAR);
            }
            meter.check_builder(vm, output)?;
            rest = rest.slice(used..rest.len());
        }
        output.push_units(rest);
        Ok(())
    }

    /// Expands what follows a `$`, and says how many units that was. Zero means that the `$` stands for itself.
    fn expand_reference(
        &self,
        vm: &mut Vm,
        text: Units,
        named: Option<Object>,
        output: &mut StringBuilder,
    ) -> Completion<usize> {
        let character = |index| char::from_u32(text.get(index)?.into());
        let (capture, used) = match (character(0), named) {
            (Some('$'), _) => (Some(Capture::whole(vm.heap.character(DOLLAR))), 1),
            (Some('&'), _) => (self.groups[0], 1),
            (Some('`'), _) => (Some(Capture::new(self.subject, 0..self.range.start)), 1),
            (Some('\''), _) => (Some(Capture::new(self.subject, self.range.end..self.subject.len())), 1),
            (Some('<'), Some(named)) => {
                let close = find_unit(text, b'>'.into());
                vm.charge(close.unwrap_or(text.len()) / 64)?;
                let Some(close) = close else { return Ok(0) };
                let name = vm.new_string_from(text.slice(1..close));
                let value = vm.get(named, name)?;
                (if value.is_undefined() { None } else { Some(Capture::whole(vm.to_string(value)?)) }, close + 1)
            }
            _ => {
                let digit = |index| Some(character(index)?.to_digit(10)? as usize);
                let group = |number: &usize| (1..self.groups.len()).contains(number);
                match (
                    digit(0).zip(digit(1)).map(|(tens, ones)| 10 * tens + ones).filter(group),
                    digit(0).filter(group),
                ) {
                    (Some(number), _) => (self.groups[number], 2),
                    (None, Some(number)) => (self.groups[number], 1),
                    (None, None) => (None, 0),
                }
            }
        };
        if let Some(capture) = capture {
            output.push_units(capture.string.units().slice(capture.range()));
        }
        Ok(used)
    }
}
