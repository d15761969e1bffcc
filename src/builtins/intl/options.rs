//! The `locales` and `options` arguments.

use super::unsupported;
use crate::heap::{Object, Value};
use crate::runtime::{Call, Completion, Throw, Vm};

const DEFAULT_LOCALE: &str = "en-US";

/// Refuses every locale but ours, since falling back to English would quietly print something else than Node does.
pub(crate) fn resolve_locale(vm: &mut Vm, locales: Value) -> Completion<&'static str> {
    if locales.is_undefined() {
        return Ok(DEFAULT_LOCALE);
    }
    match canonical_locales(vm, locales)?.first().map(String::as_str) {
        // "default" names no language, and is a common way of asking for the system's.
        None | Some("en-US" | "default" | "und") => Ok(DEFAULT_LOCALE),
        Some("en") => Ok("en"),
        Some(other) => Err(vm.range_error(format_args!(
            "The locale \"{other}\" is not supported by loopscope, which has only \"{DEFAULT_LOCALE}\""
        ))),
    }
}

pub(super) fn supported_locales_of(vm: &mut Vm, call: Call) -> Completion<Value> {
    let mut tags = canonical_locales(vm, call.arg(0))?;
    tags.retain(|tag| tag == "en" || tag == DEFAULT_LOCALE);
    Ok(to_array(vm, &tags))
}

pub(super) fn get_canonical_locales(vm: &mut Vm, call: Call) -> Completion<Value> {
    canonical_locales(vm, call.arg(0)).map(|tags| to_array(vm, &tags))
}

fn to_array(vm: &mut Vm, tags: &[String]) -> Value {
    let array = vm.new_array(&[]);
    tags.iter().for_each(|tag| array.push(vm.new_string(tag)));
    array.into()
}

fn canonical_locales(vm: &mut Vm, locales: Value) -> Completion<Vec<String>> {
    if locales.is_undefined() {
        return Ok(Vec::new());
    }
    if locales.is_string() {
        return Ok(vec![canonical_tag(vm, locales)?]);
    }
    let (list, mut tags) = (vm.to_object(locales)?, indexmap::IndexSet::new());
    for index in 0..vm.length_of_array_like(list)? {
        vm.charge(1)?;
        tags.extend(vm.scoped(|vm| vm.get_if_present(list, index)?.map(|tag| canonical_tag(vm, tag)).transpose())?);
    }
    Ok(tags.into_iter().collect())
}

/// Checks the outline of a language tag, and puts its parts in their usual case: `zh-Hant-TW`.
fn canonical_tag(vm: &mut Vm, tag: Value) -> Completion<String> {
    if !tag.is_string() && !tag.is_object() {
        return Err(vm.type_error("Language ID should be string or object."));
    }
    let tag = vm.to_text(tag)?.to_ascii_lowercase();
    let mut parts: Vec<String> = tag.split('-').map(str::to_owned).collect();
    let is_part =
        |part: &String| (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_language = !matches!(parts[0].len(), 1 | 4) && parts[0].bytes().all(|byte| byte.is_ascii_alphabetic());
    if !is_language || !parts.iter().all(is_part) {
        return Err(vm.range_error("Incorrect locale information provided"));
    }
    for part in parts.iter_mut().skip(1).take_while(|part| part.len() > 1) {
        match part.len() {
            2 => part.make_ascii_uppercase(),
            4 => part[..1].make_ascii_uppercase(),
            _ => {}
        }
    }
    Ok(parts.join("-"))
}

/// An `options` argument, which may be missing.
#[derive(Clone, Copy)]
pub(super) struct Options {
    object: Option<Object>,
    /// The constructor or method to name in errors.
    owner: &'static str,
}

impl Options {
    pub fn new(vm: &mut Vm, options: Value, owner: &'static str) -> Completion<Options> {
        if options.is_null() {
            return Err(vm.type_error(format_args!("{owner} called on null or undefined")));
        }
        Ok(Options { object: (!options.is_undefined()).then(|| vm.to_object(options)).transpose()?, owner })
    }

    #[inline]
    pub fn value(self, vm: &mut Vm, name: &'static str) -> Completion<Option<Value>> {
        let value = self.object.map(|object| vm.get(object, name)).transpose()?;
        Ok(value.filter(|value| !value.is_undefined()))
    }

    pub fn flag(self, vm: &mut Vm, name: &'static str) -> Completion<Option<bool>> {
        Ok(self.value(vm, name)?.map(Value::is_truthy))
    }

    pub fn text(self, vm: &mut Vm, name: &'static str) -> Completion<Option<String>> {
        self.value(vm, name)?.map(|value| vm.to_text(value)).transpose()
    }

    pub fn choice(self, vm: &mut Vm, name: &'static str, choices: &[&'static str]) -> Completion<Option<&'static str>> {
        self.text(vm, name)?.map(|text| self.choose(vm, name, &text, choices)).transpose()
    }

    /// The first of the choices is the default.
    pub fn one_of(self, vm: &mut Vm, name: &'static str, choices: &[&'static str]) -> Completion<&'static str> {
        Ok(self.choice(vm, name, choices)?.unwrap_or(choices[0]))
    }

    pub fn choose(self, vm: &mut Vm, name: &str, text: &str, choices: &[&'static str]) -> Completion<&'static str> {
        choices.iter().copied().find(|&choice| choice == text).ok_or_else(|| {
            vm.range_error(format_args!("Value {text} out of range for {} options property {name}", self.owner))
        })
    }

    pub fn integer(self, vm: &mut Vm, name: &'static str, least: i32, most: i32) -> Completion<Option<i32>> {
        match self.value(vm, name)?.map(|value| vm.to_number(value)).transpose()? {
            Some(number) if !(least.into()..=most.into()).contains(&number) => Err(out_of_range(vm, name)),
            number => Ok(number.map(|number| number as i32)),
        }
    }

    /// For an option of which we have only the values in `supported`.
    pub fn allow_only(self, vm: &mut Vm, name: &'static str, supported: &[&str]) -> Completion<()> {
        match self.text(vm, name)? {
            Some(text) if !supported.contains(&text.as_str()) => Err(self.unsupported(vm, name, &text)),
            _ => Ok(()),
        }
    }

    pub fn unsupported(self, vm: &mut Vm, name: &str, value: &str) -> Throw {
        unsupported(vm, format_args!("The {} option {name}: \"{value}\"", self.owner))
    }
}

pub(super) fn out_of_range(vm: &mut Vm, name: &str) -> Throw {
    vm.range_error(format_args!("{name} value is out of range."))
}

/// The result of `resolvedOptions`, being filled in.
pub(super) struct Resolved<'a> {
    pub vm: &'a mut Vm,
    pub object: Object,
}

impl Resolved<'_> {
    pub fn value(&mut self, name: &'static str, value: impl Into<Value>) {
        self.vm.put(self.object, name, value);
    }

    /// `None` adds nothing.
    pub fn text<'a>(&mut self, name: &'static str, text: impl Into<Option<&'a str>>) {
        if let Some(text) = text.into() {
            let text = self.vm.new_string(text);
            self.value(name, text);
        }
    }
}
