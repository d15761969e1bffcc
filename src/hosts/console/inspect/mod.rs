//! Shows any value as text, as Node's `util.inspect` does.
//!
//! An object is shown in three steps: [`heading`] decides what stands before its brackets, [`entries`] turns its
//! contents and properties into a list of texts, and [`layout`] puts that list on one line or on many.

mod binding;
mod entries;
mod errors;
mod heading;
mod kind;
mod layout;
mod naming;
mod options;
mod primitives;
mod style;

pub use binding::{CUSTOM_INSPECT, inspect_function};
pub use heading::keys_beside_elements;
pub use kind::{Kind, class_name, items, unwrap_proxies};
pub use layout::display_width;
pub(super) use naming::is_builtin_constructor;
pub use options::{Compact, Options};
pub use primitives::number_text;
pub use style::strip_escape_sequences;

use heading::Heading;
use indexmap::IndexSet;
use layout::{Arrangement, Brackets};
use options::Sorting;
use style::{Palette, Style};

use crate::heap::{MAX_STRING_LENGTH, Object, Value};
use crate::runtime::{Completion, Vm};

/// Once this much text has been made at one depth, objects are only named. A graph that shares its nodes would
/// otherwise take exponential time.
const TEXT_BUDGET: usize = 1 << 27;

/// About where Node runs out of stack. Indentation makes the text grow with the square of the depth.
const DEEPEST: usize = 1000;

/// `util.inspect(value)`
pub fn inspect(vm: &mut Vm, value: Value) -> Completion<String> {
    let options = Options::current(vm)?;
    inspect_with(vm, value, options)
}

pub fn inspect_with(vm: &mut Vm, value: Value, options: Options) -> Completion<String> {
    let palette = if options.colors { Palette::current(vm)? } else { Palette::default() };
    let mut inspector = Inspector {
        vm,
        options,
        palette,
        ancestors: Vec::new(),
        circular: IndexSet::new(),
        indentation: 0,
        last_level_entered: 0,
        spent: Vec::new(),
    };
    inspector.value(value, 0)
}

/// Throughout, `level` counts the objects that enclose the value being shown.
struct Inspector<'vm> {
    vm: &'vm mut Vm,
    options: Options,
    palette: Palette,
    ancestors: Vec<Object>,
    /// The addresses of the objects found inside themselves. Each is numbered by its place here.
    circular: IndexSet<usize>,
    indentation: usize,
    /// Tells an object, once its entries are done, how deep its last branch went.
    last_level_entered: usize,
    /// The length of the text made so far, by level.
    spent: Vec<usize>,
}

impl Inspector<'_> {
    fn value(&mut self, value: Value, level: usize) -> Completion<String> {
        let Some(receiver) = value.as_object() else { return self.primitive(value) };
        self.vm.check_recursion()?;
        self.vm.charge(1)?;
        self.vm.pin(receiver);
        if self.options.show_proxy
            && let Kind::Proxy(Some((target, handler))) = Kind::of(receiver)
        {
            return self.proxy(target, handler, level);
        }
        // Showing a proxy must not spring its traps.
        let Some(object) = unwrap_proxies(receiver) else { return Ok(self.paint("<Revoked Proxy>", Style::Special)) };
        self.vm.pin(object);
        if let Some(text) = self.custom(object, receiver, level)? {
            return Ok(text);
        }
        if self.ancestors.contains(&object) {
            return Ok(self.back_reference(object));
        }
        self.object(object, level)
    }

    /// A value that stands `indent` columns further in than its parent.
    fn nested(&mut self, value: Value, level: usize, indent: usize) -> Completion<String> {
        self.indentation += indent;
        let text = self.value(value, level);
        self.indentation -= indent;
        let text = text?;
        self.spend(text.len(), level).map(|()| text)
    }

    fn is_too_deep(&self, level: usize) -> bool {
        self.options.depth.is_some_and(|depth| level as f64 > depth)
    }

    fn paint(&self, text: impl Into<String>, style: Style) -> String {
        self.palette.paint(text.into(), style)
    }

    fn indent_lines(&mut self, text: String) -> Completion<String> {
        if self.indentation == 0 {
            return Ok(text);
        }
        make_room(self.vm, text.matches('\n').count().saturating_mul(self.indentation).saturating_add(text.len()))?;
        Ok(text.replace('\n', &format!("\n{}", " ".repeat(self.indentation))))
    }

    fn circular_number(&self, object: Object) -> Option<usize> {
        self.circular.get_index_of(&object.address()).map(|index| index + 1)
    }

    fn back_reference(&mut self, object: Object) -> String {
        let number = self.circular.insert_full(object.address()).0 + 1;
        self.paint(format!("[Circular *{number}]"), Style::Special)
    }

    /// What the object's own `util.inspect.custom` method makes of it.
    fn custom(&mut self, object: Object, receiver: Object, level: usize) -> Completion<Option<String>> {
        if !self.options.custom_inspect {
            return Ok(None);
        }
        let key = binding::custom_key(self.vm);
        let Some(method) = self.vm.get(object, key)?.as_callable() else { return Ok(None) };
        let inspect = inspect_function(self.vm);
        if method == inspect || self.is_class_prototype(object)? {
            return Ok(None);
        }
        let depth = self.options.depth.map_or(Value::NULL, |depth| (depth - level as f64).into());
        let options = binding::options_for_custom_method(self.vm, &self.options)?;
        let result = self.vm.call(method, receiver, &[depth, options.into(), inspect.into()])?;
        match result.as_string() {
            Some(text) => self.vm.to_text(text.into()).and_then(|text| self.indent_lines(text)).map(Some),
            None if result.is(receiver.into()) => Ok(None),
            None => self.value(result, level).map(Some),
        }
    }

    fn is_class_prototype(&mut self, object: Object) -> Completion<bool> {
        let Some(constructor) = self.own_constructor(object)? else { return Ok(false) };
        Ok(self.vm.get(constructor, "prototype")?.is(object.into()))
    }

    fn proxy(&mut self, target: Object, handler: Object, level: usize) -> Completion<String> {
        if self.is_too_deep(level) {
            return Ok(self.paint("Proxy [Array]", Style::Special));
        }
        self.vm.pin(handler);
        let entries = vec![self.nested(target.into(), level + 1, 2)?, self.nested(handler.into(), level + 1, 2)?];
        Ok(self.lay_out(entries, &Brackets::square("Proxy "), Arrangement::Lines, level + 1))
    }

    fn object(&mut self, object: Object, level: usize) -> Completion<String> {
        let mut subject = self.study(object, level)?;
        let mut brackets = match self.heading(&mut subject, level)? {
            Heading::Whole(text) => return Ok(text),
            Heading::Opening(brackets) => brackets,
        };
        if self.is_too_deep(level) {
            let label = subject.name.label(subject.fallback_name());
            let label = if subject.name.constructor.is_some() { format!("[{label}]") } else { label };
            return Ok(self.paint(label, Style::Special));
        }

        self.ancestors.push(object);
        self.last_level_entered = level + 1;
        let entries = if level < DEEPEST { self.entries(&subject, level + 1) } else { Err(self.vm.stack_overflow()) };
        self.ancestors.pop();
        let mut entries = match entries {
            Ok(entries) => entries,
            Err(throw) => {
                let exception = self.vm.catch(throw)?;
                return self.interruption(exception, subject.name.label(subject.fallback_name()));
            }
        };

        if let Some(number) = self.circular_number(object) {
            let mark = self.paint(format!("<ref *{number}>"), Style::Special);
            let front = if self.options.compact == Compact::Tight { &mut brackets.open } else { &mut brackets.base };
            *front = if front.is_empty() { mark } else { format!("{mark} {front}") };
        }
        let in_order = if subject.is_list() { entries.len() - subject.keys.len() } else { 0 };
        self.sort(&mut entries[in_order..])?;
        let arrangement = self.arrangement(&subject, entries.len())?;
        Ok(self.lay_out(entries, &brackets, arrangement, level + 1))
    }

    /// Running out of stack cuts the text short. Any other exception goes on.
    fn interruption(&mut self, exception: Value, label: String) -> Completion<String> {
        const OVERFLOW: &str = "Maximum call stack size exceeded";
        let message = exception.as_object().and_then(|error| self.vm.peek(error, "message")?.as_string());
        if !message.is_some_and(|message| message.is(OVERFLOW)) {
            return Err(self.vm.throw(exception));
        }
        Ok(self.paint(format!("[{label}: Inspection interrupted prematurely. {OVERFLOW}.]"), Style::Special))
    }

    fn sort(&mut self, entries: &mut [String]) -> Completion<()> {
        match self.options.sorting {
            Sorting::None => {}
            Sorting::ByText => entries.sort_by(|left, right| left.encode_utf16().cmp(right.encode_utf16())),
            Sorting::By(comparator) => {
                let texts: Vec<Value> = entries.iter().map(|entry| self.vm.new_string(entry).into()).collect();
                let array = self.vm.new_array(&texts).object();
                self.vm.invoke(array, "sort", &[comparator.into()])?;
                for (index, entry) in entries.iter_mut().enumerate() {
                    *entry = self.text_of(array, index)?;
                }
            }
        }
        Ok(())
    }

    fn spend(&mut self, length: usize, level: usize) -> Completion<()> {
        if self.spent.len() <= level {
            self.spent.resize(level + 1, 0);
        }
        self.spent[level] += length;
        if self.spent[level] > TEXT_BUDGET {
            self.options.depth = Some(-1.0);
        }
        make_room(self.vm, self.spent[level])?;
        self.vm.charge(length / 16)
    }

    /// `String(object[key])`
    fn text_of(&mut self, object: Object, key: impl crate::runtime::IntoKey) -> Completion<String> {
        let value = self.vm.get(object, key)?;
        if value.is_symbol() { Ok(self.vm.describe(value)) } else { self.vm.to_text(value) }
    }

    /// Runs a step that a program's getter or trap may make throw, where Node carries on without the result.
    fn tolerating<T>(&mut self, step: impl FnOnce(&mut Self) -> Completion<T>) -> Completion<Result<T, Value>> {
        match step(self) {
            Ok(result) => Ok(Ok(result)),
            Err(throw) => self.vm.catch(throw).map(Err),
        }
    }
}

/// Asks before a text grows to this many bytes.
pub(super) fn make_room(vm: &mut Vm, length: usize) -> Completion<()> {
    if length > MAX_STRING_LENGTH { Err(vm.invalid_string_length()) } else { vm.reserve(length) }
}

/// `1 item`, `2 items`
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
