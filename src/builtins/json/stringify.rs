//! Writes a value as JSON text.

use std::fmt::Write;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::parse::is_special;
use crate::heap::{Attributes, JsString, Object, PropertyKey, StringBuilder, Units, Unpacked, Value};
use crate::runtime::{Completion, IntoKey, Throw, Vm};

const LONGEST_INDENT: usize = 10;
/// Up to this depth, searching the path for a cycle is quicker than hashing.
const SHALLOW: usize = 32;

/// `JSON.stringify`. It gives `None` for a value that JSON cannot express, such as a function.
pub fn stringify(vm: &mut Vm, value: Value, replacer: Value, space: Value) -> Completion<Option<JsString>> {
    let mut writer = Writer {
        replacer: replacer.as_callable(),
        allowed_keys: read_allowed_keys(vm, replacer)?,
        indent: read_indent(vm, space)?,
        to_json: vm.key("toJSON"),
        text: StringBuilder::with_capacity(128),
        pending: Vec::new(),
        path: Vec::new(),
        deep_path: FxHashSet::default(),
    };
    let (root, key) = (vm.new_record([("", value)]), vm.key(""));
    let Some(value) = writer.prepare(vm, root, key, value)? else { return Ok(None) };
    writer.value(vm, key, value)?;
    vm.finish_string(&writer.text).map(Some)
}

/// The keys that a replacer lists, if it is an array.
fn read_allowed_keys(vm: &mut Vm, replacer: Value) -> Completion<Option<Rc<[PropertyKey]>>> {
    if !vm.is_array(replacer)? {
        return Ok(None);
    }
    let (list, mut keys) = (vm.to_object(replacer)?, IndexSet::with_hasher(FxBuildHasher));
    for index in 0..vm.length_of_array_like(list)? {
        vm.safepoint()?;
        let item = vm.scoped(|vm| vm.get(list, index))?;
        if item.unwrapped().is_string() || item.unwrapped().is_number() {
            vm.pin(item);
            keys.insert(vm.to_string(item)?.into_key(vm));
        }
    }
    Ok(Some(keys.into_iter().collect()))
}

fn read_indent(vm: &mut Vm, space: Value) -> Completion<StringBuilder> {
    let mut indent = StringBuilder::default();
    if space.unwrapped().is_number() {
        indent.push_str(&" ".repeat((vm.to_number(space)? as usize).min(LONGEST_INDENT)));
    } else if space.unwrapped().is_string() {
        let text = vm.to_string(space)?;
        indent.push_units(text.units().slice(0..text.len().min(LONGEST_INDENT)));
    }
    Ok(indent)
}

struct Writer {
    replacer: Option<Object>,
    allowed_keys: Option<Rc<[PropertyKey]>>,
    indent: StringBuilder,
    to_json: PropertyKey,
    text: StringBuilder,
    /// The keys of the objects that are being written, each with its slot if that holds a plain value.
    pending: Vec<(PropertyKey, Option<usize>)>,
    /// The objects that are being written, outermost first, each with the key that led to it.
    path: Vec<(PropertyKey, Object)>,
    /// Those of them that are deeper than `SHALLOW`.
    deep_path: FxHashSet<Object>,
}

impl Writer {
    /// What to write for a property, after `toJSON` and the replacer. `None` leaves it out.
    #[inline]
    fn prepare(&self, vm: &mut Vm, holder: Object, key: PropertyKey, mut value: Value) -> Completion<Option<Value>> {
        if value.is_object() || value.is_bigint() {
            vm.pin(value);
            if let Some(to_json) = vm.get_value(value, self.to_json)?.as_callable() {
                let name = vm.key_to_value(key);
                value = vm.call(to_json, value, &[name])?;
            }
        }
        if let Some(replacer) = self.replacer {
            let name = vm.key_to_value(key);
            value = vm.call(replacer, holder, &[name, value])?;
        }
        Ok((!value.is_undefined() && !value.is_symbol() && !value.is_callable()).then_some(value))
    }

    fn value(&mut self, vm: &mut Vm, key: PropertyKey, value: Value) -> Completion<()> {
        if let Some(integer) = value.as_int() {
            self.ascii(itoa::Buffer::new().format(integer));
            return Ok(());
        }
        match value.unwrapped().unpack() {
            Unpacked::String(_) => {
                let string = vm.to_string(value)?;
                self.quote(vm, string.units())?;
                vm.charge(string.len() / 16)?;
            }
            Unpacked::Number(_) => match vm.to_number(value)? {
                number if number.is_finite() => self.ascii(ryu_js::Buffer::new().format_finite(number)),
                _ => self.ascii("null"),
            },
            Unpacked::Boolean(boolean) => self.ascii(if boolean { "true" } else { "false" }),
            Unpacked::BigInt(_) => return Err(vm.type_error("Do not know how to serialize a BigInt")),
            _ => match value.as_object() {
                Some(object) => self.container(vm, key, object)?,
                None => self.ascii("null"),
            },
        }
        Ok(())
    }

    fn container(&mut self, vm: &mut Vm, key: PropertyKey, object: Object) -> Completion<()> {
        vm.check_recursion()?;
        let (is_array, is_deep) = (vm.is_array(object.into())?, self.path.len() >= SHALLOW);
        if self.path.iter().take(SHALLOW).any(|&(_, open)| open == object) || is_deep && !self.deep_path.insert(object)
        {
            return Err(self.circular_structure(vm, key, object));
        }
        self.path.push((key, object));
        self.ascii(if is_array { "[" } else { "{" });
        let start = self.text.units().len();
        if is_array { self.elements(vm, object) } else { self.members(vm, object) }?;
        self.path.pop();
        if is_deep {
            self.deep_path.remove(&object);
        }
        if self.text.units().len() > start {
            self.new_line();
        }
        self.ascii(if is_array { "]" } else { "}" });
        Ok(())
    }

    fn elements(&mut self, vm: &mut Vm, array: Object) -> Completion<()> {
        for index in 0..vm.length_of_array_like(array)? {
            vm.charge(1)?;
            self.start_item(vm, index == 0)?;
            vm.scoped(|vm| {
                let key = vm.key(index);
                let element = key.as_index().and_then(|index| array.element(index as usize));
                let element = element.map_or_else(|| vm.get(array, key), Ok)?;
                let element = self.prepare(vm, array, key, element)?;
                self.value(vm, key, element.unwrap_or(Value::NULL))
            })?;
        }
        Ok(())
    }

    fn members(&mut self, vm: &mut Vm, object: Object) -> Completion<()> {
        let mut is_first = true;
        if self.allowed_keys.is_some() || !object.is_described_by_shape() {
            let keys = self.allowed_keys.clone().map_or_else(|| vm.enumerable_own_keys(object).map(Rc::from), Ok)?;
            return keys.iter().try_for_each(|&key| self.member(vm, object, key, None, &mut is_first));
        }
        // A `toJSON` or a getter may reshape the object, so the keys are listed first.
        let (shape, first) = (object.shape_id(), self.pending.len());
        for (slot, key, attributes) in object.shape().properties() {
            if attributes.contains(Attributes::ENUMERABLE) && key.as_name().is_some() {
                let is_plain = !attributes.intersects(Attributes::ACCESSOR | Attributes::LAZY);
                self.pending.push((vm.pin_key(key), is_plain.then_some(slot)));
            }
        }
        for index in first..self.pending.len() {
            let (key, slot) = self.pending[index];
            let known = slot.filter(|_| object.has_shape(shape)).map(|slot| object.slot(slot).get());
            self.member(vm, object, key, known, &mut is_first)?;
        }
        self.pending.truncate(first);
        Ok(())
    }

    #[inline]
    fn member(
        &mut self,
        vm: &mut Vm,
        object: Object,
        key: PropertyKey,
        known: Option<Value>,
        is_first: &mut bool,
    ) -> Completion<()> {
        vm.charge(1)?;
        vm.scoped(|vm| {
            let value = known.map_or_else(|| vm.get(object, key), Ok)?;
            let Some(value) = self.prepare(vm, object, key, value)? else { return Ok(()) };
            self.start_item(vm, std::mem::take(is_first))?;
            if let Some(name) = key.as_name() {
                self.quote(vm, name.units())?;
            } else if let Some(index) = key.as_index() {
                self.quote(vm, Units::Latin1(itoa::Buffer::new().format(index).as_bytes()))?;
            }
            self.text.push_unit(b':'.into());
            if !self.indent.units().is_empty() {
                self.text.push_unit(b' '.into());
            }
            self.value(vm, key, value)
        })
    }

    #[inline]
    fn start_item(&mut self, vm: &mut Vm, is_first: bool) -> Completion<()> {
        if !is_first {
            self.text.push_unit(b','.into());
        }
        self.new_line();
        vm.check_growth(&mut self.text)
    }

    #[inline]
    fn new_line(&mut self) {
        if !self.indent.units().is_empty() {
            self.ascii("\n");
            (0..self.path.len()).for_each(|_| self.text.push_units(self.indent.units()));
        }
    }

    #[inline(always)]
    fn ascii(&mut self, text: &str) {
        self.text.push_units(Units::Latin1(text.as_bytes()));
    }

    fn quote(&mut self, vm: &mut Vm, mut rest: Units) -> Completion<()> {
        self.text.push_unit(b'"'.into());
        loop {
            let special = match rest {
                Units::Latin1(units) => units.iter().position(|&unit| is_special(unit.into())),
                Units::Utf16(units) => {
                    units.iter().position(|&unit| is_special(unit) || matches!(unit, 0xD800..=0xDFFF))
                }
            };
            self.text.push_units(rest.slice(0..special.unwrap_or(rest.len())));
            let Some((index, code_point)) = special.and_then(|index| Some((index, rest.code_point_at(index)?))) else {
                break;
            };
            match char::from_u32(code_point) {
                Some('"') => self.ascii("\\\""),
                Some('\\') => self.ascii("\\\\"),
                Some('\u{8}') => self.ascii("\\b"),
                Some('\u{C}') => self.ascii("\\f"),
                Some('\n') => self.ascii("\\n"),
                Some('\r') => self.ascii("\\r"),
                Some('\t') => self.ascii("\\t"),
                Some('\u{10000}'..) => self.text.push_code_point(code_point),
                _ => self.ascii(&format!("\\u{code_point:04x}")),
            }
            rest = rest.slice(index + if code_point > 0xFFFF { 2 } else { 1 }..rest.len());
            vm.check_growth(&mut self.text)?;
        }
        self.text.push_unit(b'"'.into());
        Ok(())
    }

    /// Draws the circle as V8 does: its first two steps and its last.
    #[cold]
    fn circular_structure(&self, vm: &mut Vm, closing_key: PropertyKey, start: Object) -> Throw {
        let name = |key: PropertyKey| match key.as_index() {
            Some(index) => format!("index {index}"),
            None if key.is("") => "<anonymous>".to_owned(),
            None => format!("property '{key}'"),
        };
        let mut describe = |object| {
            format!("object with constructor '{}'", vm.constructor_name(object).unwrap_or_else(|| "Object".to_owned()))
        };
        let steps: Vec<_> = self.path.iter().skip_while(|&&(_, open)| open != start).skip(1).collect();
        let mut message = format!("Converting circular structure to JSON\n    --> starting at {}", describe(start));
        for (index, &&(key, object)) in steps.iter().enumerate() {
            if index < 2 || index == steps.len() - 1 {
                _ = write!(message, "\n    |     {} -> {}", name(key), describe(object));
            } else if index == 2 {
                message.push_str("\n    |     ...");
            }
        }
        vm.type_error(format_args!("{message}\n    --- {} closes the circle", name(closing_key)))
    }
}
