//! Turns what an object holds, and then its properties, into a list of texts.

use std::fmt::Write;

use super::heading::Subject;
use super::layout::{Arrangement, Brackets, LONGEST_UNGROUPED};
use super::options::Getters;
use super::{Compact, Inspector, Kind, Style, counted, display_width, is_builtin_constructor, items};
use crate::builtins::array_buffer::{ArrayBuffer, View};
use crate::heap::{Accessor, Attributes, Flags, Instance, Object, PropertyKey, Value};
use crate::runtime::{Completion, Meter, Property};

/// How far up the prototype chain `showHidden` looks.
const PROTOTYPES_SHOWN: usize = 3;
/// About what a short entry takes until it has been laid out.
const ENTRY_BYTES: usize = 3 * size_of::<String>();

impl Inspector<'_> {
    pub(super) fn entries(&mut self, subject: &Subject, level: usize) -> Completion<Vec<String>> {
        let object = subject.object;
        let mut entries = self.contents(subject, level)?;
        // In the tight layout, an entry starts beside its bracket and so one column further in.
        let indent = if self.options.compact == Compact::Tight && !subject.is_list() { 3 } else { 2 };
        for &key in &subject.keys {
            entries.push(match self.tolerating(|this| this.own_or_inherited(object, key))? {
                Ok(property) => self.property(object, key, property, level, indent)?,
                Err(_) => format!("{}: {}", self.key(key)?, self.paint("<uninitialized>", Style::Special)),
            });
        }
        for &(holder, key) in &subject.inherited {
            let property = self.own_or_inherited(holder, key)?;
            let entry = self.property(object, key, property, level - 1, indent)?;
            entries.push(if self.options.colors { format!("\x1b[2m{entry}\x1b[22m") } else { entry });
        }
        Ok(entries)
    }

    pub(super) fn arrangement(&mut self, subject: &Subject, entry_count: usize) -> Completion<Arrangement> {
        if !subject.is_list() || entry_count <= LONGEST_UNGROUPED {
            return Ok(Arrangement::Lines);
        }
        for index in 0..entry_count {
            let element = self.vm.own_property(subject.object, index)?.and_then(Property::value);
            if !element.is_some_and(|element| element.is_number() || element.is_bigint()) {
                return Ok(Arrangement::LeftAlignedColumns);
            }
        }
        Ok(Arrangement::RightAlignedColumns)
    }

    fn contents(&mut self, subject: &Subject, level: usize) -> Completion<Vec<String>> {
        let object = subject.object;
        match subject.kind {
            Kind::Array => self.elements(object, level),
            Kind::TypedArray { length, .. } => self.typed_elements(object, length, level),
            Kind::WeakMap | Kind::WeakSet if !self.options.show_hidden => {
                Ok(vec![self.paint("<items unknown>", Style::Special)])
            }
            Kind::Map(_) | Kind::Set(_) | Kind::WeakMap | Kind::WeakSet | Kind::CollectionIterator { .. } => {
                self.collection(subject, level)
            }
            Kind::ArrayBuffer(buffer) => Ok(vec![self.bytes(buffer)?, self.slot(object, "byteLength", level)?]),
            Kind::DataView => {
                ["byteLength", "byteOffset", "buffer"].into_iter().map(|name| self.slot(object, name, level)).collect()
            }
            Kind::Promise(promise) => Ok(vec![match promise.outcome() {
                None => self.paint("<pending>", Style::Special),
                Some(Ok(value)) => self.nested(value, level, 2)?,
                Some(Err(reason)) => {
                    format!("{} {}", self.paint("<rejected>", Style::Special), self.nested(reason, level, 2)?)
                }
            }]),
            _ => Ok(Vec::new()),
        }
    }

    fn item_limit(&self) -> usize {
        self.options.max_array_length as usize
    }

    fn elements(&mut self, array: Object, level: usize) -> Completion<Vec<String>> {
        let (length, limit) = (array.array_length() as usize, self.item_limit());
        let (mut entries, mut next, indices) = (Vec::new(), 0, present_indices(array, limit));
        self.vm.reserve(indices.len().min(limit).saturating_mul(ENTRY_BYTES))?;
        for index in indices.into_iter().chain([length]) {
            if index > next && entries.len() < limit {
                entries.push(self.paint(format!("<{}>", counted(index - next, "empty item")), Style::Undefined));
                next = index;
            }
            if index >= length || entries.len() >= limit {
                break;
            }
            let property = self.own_or_inherited(array, PropertyKey::index(index as u32))?;
            entries.push(self.property_value(array, property, level, 2)?);
            next = index + 1;
        }
        entries.extend(more_items(length - next));
        Ok(entries)
    }

    fn typed_elements(&mut self, array: Object, length: usize, level: usize) -> Completion<Vec<String>> {
        let shown = length.min(self.item_limit());
        self.vm.reserve(shown.saturating_mul(ENTRY_BYTES))?;
        let mut entries = Vec::new();
        for index in 0..shown {
            self.vm.charge(1)?;
            let element = self.vm.get(array, index)?;
            entries.push(self.primitive(element)?);
        }
        entries.extend(more_items(length - shown));
        if self.options.show_hidden {
            for name in ["BYTES_PER_ELEMENT", "length", "byteLength", "byteOffset"] {
                entries.push(self.slot(array, name, level)?);
            }
            // Its bytes would only repeat the elements.
            if let Some(buffer) = self.vm.get(array, "buffer")?.as_object() {
                let label = self.name(buffer, level)?.label("ArrayBuffer");
                let size = self.slot(buffer, "byteLength", level)?;
                entries.push(format!("{}: {label} {{ {size} }}", self.paint("[buffer]", Style::String)));
            }
        }
        Ok(entries)
    }

    /// An inherited getter's value, shown as if it were the object's own.
    fn slot(&mut self, object: Object, name: &'static str, level: usize) -> Completion<String> {
        let value = self.vm.get(object, name)?;
        Ok(format!("{}: {}", self.paint(format!("[{name}]"), Style::String), self.nested(value, level, 2)?))
    }

    fn bytes(&mut self, buffer: Instance<ArrayBuffer>) -> Completion<String> {
        if buffer.is_detached() {
            return Ok(self.paint("(detached)", Style::Special));
        }
        let (view, length) = (View::whole(buffer), buffer.byte_length());
        let (shown, mut text, mut meter) = (length.min(self.item_limit()), String::new(), Meter::default());
        for byte in &view.bytes()[..shown] {
            _ = write!(text, "{}{byte:02x}", if text.is_empty() { "" } else { " " });
            meter.check(self.vm, text.len())?;
        }
        if length > shown {
            text += &format!(" ... {}", counted(length - shown, "more byte"));
        }
        Ok(format!("{}: <{text}>", self.paint("[Uint8Contents]", Style::Special)))
    }

    fn collection(&mut self, subject: &Subject, level: usize) -> Completion<Vec<String>> {
        let (items, size) = items(self.vm, subject.object, self.item_limit());
        let mut entries = Vec::new();
        for &(key, value) in &items {
            let key = self.nested(key, level, 2)?;
            entries.push(match subject.kind {
                Kind::Map(_) | Kind::WeakMap => format!("{key} => {}", self.nested(value, level, 2)?),
                Kind::CollectionIterator { yields_pairs: true, .. } => {
                    let pair = vec![key, self.nested(value, level, 2)?];
                    self.indentation += 2;
                    let text = self.lay_out(pair, &Brackets::square(""), Arrangement::Lines, level);
                    self.indentation -= 2;
                    text
                }
                _ => key,
            });
        }
        if matches!(subject.kind, Kind::WeakMap | Kind::WeakSet) {
            entries.sort();
        }
        entries.extend(more_items(size - items.len()));
        Ok(entries)
    }

    fn own_or_inherited(&mut self, object: Object, key: PropertyKey) -> Completion<Property> {
        match self.vm.own_property(object, key)? {
            Some(property) => Ok(property),
            None => Ok(Property::data(self.vm.get(object, key)?, Attributes::DEFAULT)),
        }
    }

    fn property(
        &mut self,
        receiver: Object,
        key: PropertyKey,
        property: Property,
        level: usize,
        indent: usize,
    ) -> Completion<String> {
        let value = self.property_value(receiver, property, level, indent)?;
        let name = if property.is_enumerable() { self.key(key)? } else { format!("[{}]", self.key(key)?) };
        if indent > 2 && display_width(&value) as f64 > self.options.break_length {
            return Ok(format!("{name}:\n{}{value}", " ".repeat(self.indentation + indent)));
        }
        Ok([&name, ": ", &value].concat())
    }

    fn property_value(
        &mut self,
        receiver: Object,
        property: Property,
        level: usize,
        indent: usize,
    ) -> Completion<String> {
        let Some(accessor) = property.accessor() else {
            return self.nested(property.value().unwrap_or_default(), level, indent);
        };
        let Accessor { get, set } = *accessor;
        let label = match (get.is_undefined(), set.is_undefined()) {
            (true, true) => return self.primitive(Value::UNDEFINED),
            (true, false) => return Ok(self.paint("[Setter]", Style::Special)),
            (false, true) => "Getter",
            (false, false) => "Getter/Setter",
        };
        let is_called = match self.options.getters {
            Getters::None => false,
            Getters::All => true,
            Getters::WithoutSetter => set.is_undefined(),
            Getters::WithSetter => !set.is_undefined(),
        };
        let bare = self.paint(format!("[{label}]"), Style::Special);
        if !is_called {
            return Ok(bare);
        }
        let text = match self.vm.attempt(|vm| vm.call(get, receiver, &[]))? {
            Ok(value) if value.is_object() => return Ok(format!("{bare} {}", self.nested(value, level, 2)?)),
            Ok(value) => self.nested(value, level, 2)?,
            Err(exception) => format!("<Inspection threw ({})>", self.nested(exception, level, 2)?),
        };
        Ok(format!("{} {text}{}", self.paint(format!("[{label}:"), Style::Special), self.paint("]", Style::Special)))
    }

    /// What the program's own classes give an object beside methods, unless something nearer hides it.
    pub(super) fn inherited_properties(&mut self, object: Object) -> Completion<Vec<(Object, PropertyKey)>> {
        let mut found = Vec::new();
        let mut hidden = self.vm.own_keys(object)?.into_iter().collect::<rustc_hash::FxHashSet<_>>();
        let mut holder = object;
        for _ in 0..PROTOTYPES_SHOWN {
            let Some(prototype) = self.vm.get_prototype_of(holder)? else { break };
            if self.own_constructor(prototype)?.is_some_and(|class| is_builtin_constructor(self.vm, class)) {
                break;
            }
            holder = prototype;
            for key in self.vm.own_keys(holder)? {
                let value = self.vm.own_property(holder, key)?.and_then(Property::value);
                if hidden.insert(key) && !key.is("constructor") && !value.is_some_and(Value::is_callable) {
                    found.push((holder, self.vm.pin_key(key)));
                }
            }
        }
        Ok(found)
    }
}

/// The first indices of an array that are not holes.
fn present_indices(array: Object, limit: usize) -> Vec<usize> {
    let dense = (0..array.elements().len()).filter(|&index| array.element(index).is_some());
    let mut indices: Vec<usize> = dense.take(limit).collect();
    if array.has(Flags::SPARSE) {
        indices.extend(array.shape().properties().filter_map(|(_, key, _)| Some(key.as_index()? as usize)));
        indices.sort_unstable();
    }
    indices
}

fn more_items(count: usize) -> Option<String> {
    (count > 0).then(|| format!("... {}", counted(count, "more item")))
}
