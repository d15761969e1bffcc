//! The `Intl` object and the `toLocaleString` methods, for American English only.

pub(super) mod collator;
pub(super) mod date_time_format;
mod date_time_pattern;
mod locale;
mod missing;
pub(super) mod number_format;
mod options;
mod rounding;
mod segmenter;

use std::cell::Cell;

use self::missing::{missing_member, missing_method};
pub(super) use self::options::resolve_locale;
use self::options::{Options, Resolved, supported_locales_of};
use crate::heap::{Instance, Object, ObjectData, Trace, Tracer, Value};
use crate::runtime::{Builtin, Call, Completion, Member, Native, Throw, Vm, builtin, method, tag};

pub static INTL: Builtin = Builtin::object(
    "Intl",
    &[
        method("getCanonicalLocales", 1, options::get_canonical_locales),
        method("supportedValuesOf", 1, missing_member),
        builtin("DateTimeFormat", &date_time_format::DATE_TIME_FORMAT),
        builtin("NumberFormat", &number_format::NUMBER_FORMAT),
        builtin("Collator", &collator::COLLATOR),
        builtin("PluralRules", &missing::PLURAL_RULES),
        builtin("RelativeTimeFormat", &missing::RELATIVE_TIME_FORMAT),
        builtin("ListFormat", &missing::LIST_FORMAT),
        builtin("Locale", &locale::LOCALE),
        builtin("DisplayNames", &missing::DISPLAY_NAMES),
        builtin("Segmenter", &segmenter::SEGMENTER),
        builtin("DurationFormat", &missing::DURATION_FORMAT),
        tag("Intl"),
    ],
);

static SERVICE_STATICS: [Member; 1] = [method("supportedLocalesOf", 1, supported_locales_of)];

#[cold]
fn unsupported(vm: &mut Vm, what: std::fmt::Arguments) -> Throw {
    vm.range_error(format_args!("{what} is not supported by loopscope"))
}

/// The options of a formatter or a collator, once they have been read and checked.
trait Settings: Sized + 'static {
    const NAME: &'static str;

    fn builtin() -> &'static Builtin;

    fn read(vm: &mut Vm, options: Options) -> Completion<Self>;

    /// Lists them for `resolvedOptions`.
    fn describe(&self, resolved: &mut Resolved);
}

/// Checks the `locales` argument of a method, which is at `index`, and gives the `options` argument after it.
fn read_options(vm: &mut Vm, call: Call, index: usize, owner: &'static str) -> Completion<Options> {
    resolve_locale(vm, call.arg(index))?;
    Options::new(vm, call.arg(index + 1), owner)
}

fn read_settings<T: Settings>(vm: &mut Vm, call: Call, index: usize, owner: &'static str) -> Completion<T> {
    read_options(vm, call, index, owner).and_then(|options| T::read(vm, options))
}

/// A formatter or a collator as an object.
struct Service<T> {
    settings: T,
    locale: &'static str,
    /// What the `format` or `compare` getter gave the first time.
    bound: Cell<Option<Object>>,
}

impl<T> Trace for Service<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.bound.trace(tracer);
    }
}

impl<T: Settings> ObjectData for Service<T> {
    fn class_name(&self) -> &'static str {
        T::NAME
    }
}

/// Reads a constructor's first argument.
type LocaleReader = fn(&mut Vm, Value) -> Completion<&'static str>;

/// The oldest constructors also work without `new`.
fn construct<T: Settings>(vm: &mut Vm, call: Call) -> Completion<Value> {
    new_service::<T>(vm, call, resolve_locale)
}

fn construct_with_new<T: Settings>(vm: &mut Vm, call: Call, read_locale: LocaleReader) -> Completion<Value> {
    if call.new_target().is_none() {
        return Err(vm.type_error(format_args!("Constructor {} requires 'new'", T::NAME)));
    }
    new_service::<T>(vm, call, read_locale)
}

fn new_service<T: Settings>(vm: &mut Vm, call: Call, read_locale: LocaleReader) -> Completion<Value> {
    let prototype = vm.prototype_from_constructor(call, T::builtin())?;
    let (locale, options) = (read_locale(vm, call.arg(0))?, Options::new(vm, call.arg(1), T::NAME)?);
    let service = Service { settings: T::read(vm, options)?, locale, bound: Cell::new(None) };
    Ok(vm.new_instance_with_prototype(Some(prototype), service).into())
}

fn this_service<T: Settings>(vm: &mut Vm, call: Call) -> Completion<Instance<Service<T>>> {
    vm.this_instance(call, T::builtin())
}

/// The getter of a function that needs no `this`, so that it can be passed to `map` or `sort`.
fn bind<T: Settings>(vm: &mut Vm, call: Call, native: &'static Native) -> Completion<Value> {
    let service = this_service::<T>(vm, call)?;
    let function = service.bound.get().unwrap_or_else(|| vm.new_native(native, &[service.into()]));
    service.bound.set(Some(function));
    Ok(function.into())
}

fn bound_service<T: Settings>(call: Call) -> Instance<Service<T>> {
    call.captured(0).downcast().expect("`bind` captures the service")
}

fn resolved_options<T: Settings>(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (service, object) = (this_service::<T>(vm, call)?, vm.new_object());
    let mut resolved = Resolved { vm, object };
    resolved.text("locale", service.locale);
    service.settings.describe(&mut resolved);
    Ok(object.into())
}

/// Formatted text, in pieces that each have a type such as `"integer"` or `"literal"`.
#[derive(Default)]
struct Parts {
    text: String,
    /// Each piece's type and where it ends.
    ends: Vec<(&'static str, usize)>,
}

impl Parts {
    fn push(&mut self, kind: &'static str, piece: &str) {
        if piece.is_empty() {
            return;
        }
        self.text.push_str(piece);
        self.ends.pop_if(|(last, _)| kind == "literal" && *last == kind);
        self.ends.push((kind, self.text.len()));
    }

    /// What `formatToParts` returns.
    fn to_array(&self, vm: &mut Vm) -> Completion<Value> {
        let (array, mut start) = (vm.new_array(&[]), 0);
        for &(kind, end) in &self.ends {
            vm.charge(1)?;
            let fields = [("type", vm.static_value(kind)), ("value", vm.new_string(&self.text[start..end]).into())];
            array.push(vm.new_record(fields));
            start = end;
        }
        Ok(array.into())
    }
}
