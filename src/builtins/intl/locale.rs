//! `Intl.Locale`, which date libraries ask on which day a week starts.

use super::options::locale_of_tag;
use super::{Options, Resolved, Service, Settings, construct_with_new, missing_method, this_service};
use crate::heap::Value;
use crate::runtime::{Builtin, Call, Completion, Vm, getter, method, tag};

/// Each of these would make another locale than ours.
const OPTIONS: [&str; 10] = [
    "language",
    "script",
    "region",
    "calendar",
    "collation",
    "firstDayOfWeek",
    "hourCycle",
    "caseFirst",
    "numeric",
    "numberingSystem",
];

pub static LOCALE: Builtin = Builtin::class("Locale", 1, construct).prototype(&[
    method("toString", 0, |vm, call| part(vm, call, Some)),
    method("maximize", 0, missing_method::<Locale>),
    method("minimize", 0, missing_method::<Locale>),
    getter("language", |vm, call| part(vm, call, |tag| tag.split('-').next())),
    getter("region", |vm, call| part(vm, call, |tag| tag.split('-').nth(1))),
    getter("baseName", |vm, call| part(vm, call, Some)),
    getter("numeric", |vm, call| this_service::<Locale>(vm, call).map(|_| Value::FALSE)),
    getter("calendars", missing_method::<Locale>),
    getter("collations", missing_method::<Locale>),
    getter("hourCycles", missing_method::<Locale>),
    getter("numberingSystems", missing_method::<Locale>),
    getter("textInfo", text_info),
    getter("timeZones", missing_method::<Locale>),
    getter("weekInfo", week_info),
    method("getCalendars", 0, missing_method::<Locale>),
    method("getCollations", 0, missing_method::<Locale>),
    method("getHourCycles", 0, missing_method::<Locale>),
    method("getNumberingSystems", 0, missing_method::<Locale>),
    method("getTimeZones", 0, missing_method::<Locale>),
    method("getTextInfo", 0, text_info),
    method("getWeekInfo", 0, week_info),
    tag(Locale::NAME),
]);

struct Locale;

impl Settings for Locale {
    const NAME: &'static str = "Intl.Locale";

    fn builtin() -> &'static Builtin {
        &LOCALE
    }

    fn read(vm: &mut Vm, options: Options) -> Completion<Locale> {
        OPTIONS.into_iter().try_for_each(|name| options.allow_only(vm, name, &[])).map(|()| Locale)
    }

    fn describe(&self, _: &mut Resolved) {}
}

/// The language tag, if the value is an `Intl.Locale`.
pub(super) fn tag_of(value: Value) -> Option<&'static str> {
    value.downcast::<Service<Locale>>().map(|service| service.locale)
}

fn construct(vm: &mut Vm, call: Call) -> Completion<Value> {
    if !call.arg(0).is_string() && !call.arg(0).is_object() {
        return Err(vm.type_error("First argument to Intl.Locale constructor can't be empty or missing"));
    }
    construct_with_new::<Locale>(vm, call, locale_of_tag)
}

fn part(vm: &mut Vm, call: Call, pick: fn(&'static str) -> Option<&'static str>) -> Completion<Value> {
    Ok(pick(this_service::<Locale>(vm, call)?.locale).map_or(Value::UNDEFINED, |part| vm.static_value(part)))
}

fn text_info(vm: &mut Vm, call: Call) -> Completion<Value> {
    this_service::<Locale>(vm, call)?;
    let direction = vm.static_value("ltr");
    Ok(vm.new_record([("direction", direction)]).into())
}

fn week_info(vm: &mut Vm, call: Call) -> Completion<Value> {
    const SATURDAY: i32 = 6;
    const SUNDAY: i32 = 7;
    this_service::<Locale>(vm, call)?;
    let weekend = vm.new_array(&[SATURDAY.into(), SUNDAY.into()]);
    Ok(vm.new_record([("firstDay", SUNDAY.into()), ("weekend", weekend.into())]).into())
}
