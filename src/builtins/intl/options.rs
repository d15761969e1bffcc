//! The `locales` and `options` arguments.

use super::{locale, unsupported};
use crate::heap::{Object, Value};
use crate::runtime::{Call, Completion, Throw, Vm};

const DEFAULT_LOCALE: &str = "en-US";
const LOCALES: [&str; 2] = [DEFAULT_LOCALE, "en"];
/// No real language tag comes near this.
const MOST_SUBTAGS: usize = 256;

/// The locale that a list of them asks for: the first that names a language.
pub(crate) fn resolve_locale(vm: &mut Vm, locales: Value) -> Completion<&'static str> {
    // "default" is a common way of asking for the system's.
    match canonical_locales(vm, locales)?.iter().find(|tag| !matches!(tag.as_str(), "default" | "und")) {
        Some(tag) => require_supported(vm, tag),
        None => Ok(DEFAULT_LOCALE),
    }
}

pub(super) fn locale_of_tag(vm: &mut Vm, tag: Value) -> Completion<&'static str> {
    canonical_tag(vm, tag).and_then(|tag| require_supported(vm, &tag))
}

/// Refuses every locale but ours, since falling back to English would quietly print something else than Node does.
fn require_supported(vm: &mut Vm, tag: &str) -> Completion<&'static str> {
    LOCALES.into_iter().find(|&locale| locale == tag).ok_or_else(|| {
        vm.range_error(format_args!(
            "The locale \"{tag}\" is not supported by loopscope, which has only \"{DEFAULT_LOCALE}\""
        ))
    })
}

pub(super) fn supported_locales_of(vm: &mut Vm, call: Call) -> Completion<Value> {
    let mut tags = canonical_locales(vm, call.arg(0))?;
    Options::new(vm, call.arg(1), "supportedLocalesOf")?.check_locale_matcher(vm)?;
    tags.retain(|tag| LOCALES.contains(&tag.as_str()));
    Ok(to_array(vm, &tags))
}

/// Other languages have old names to replace, such as `iw` for `he`, which we do not know.
pub(super) fn get_canonical_locales(vm: &mut Vm, call: Call) -> Completion<Value> {
    let tags = canonical_locales(vm, call.arg(0))?;
    tags.iter().try_for_each(|tag| require_supported(vm, tag).map(drop))?;
    Ok(to_array(vm, &tags))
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
    if locales.is_string() || locale::tag_of(locales).is_some() {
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
    let mut parts: Vec<String> = tag.splitn(MOST_SUBTAGS, '-').map(str::to_owned).collect();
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

    /// With one language, the two ways of matching locales agree.
    pub fn check_locale_matcher(self, vm: &mut Vm) -> Completion<()> {
        self.choice(vm, "localeMatcher", &["best fit", "lookup"]).map(drop)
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
