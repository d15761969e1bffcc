//! The `Date` constructor and its prototype.

pub(crate) mod calendar;
mod format;
mod parse;
pub(crate) mod zone;

use std::cell::Cell;

pub use format::to_iso_string;

use self::calendar::{Field, Fields, time_clip};
use self::format::Style;
use super::intl::date_time_format::{Defaults, to_locale_string};
use crate::heap::{Attributes, Instance, ObjectData, Value};
use crate::runtime::{Builtin, Call, Completion, Hint, Native, Vm, method, shared};
use crate::trace_fields;

use Clock::{Local, Utc};

pub static DATE: Builtin = Builtin::class("Date", 7, construct)
    .statics(&[method("now", 0, |vm, _| Ok(now(vm).into())), method("parse", 1, parse), method("UTC", 7, utc)])
    .prototype(&[
        method("toString", 0, |vm, call| to_string(vm, call, Style::Full)),
        method("toDateString", 0, |vm, call| to_string(vm, call, Style::Date)),
        method("toTimeString", 0, |vm, call| to_string(vm, call, Style::Time)),
        method("toISOString", 0, iso_string),
        shared("toUTCString", &TO_UTC_STRING),
        shared("toGMTString", &TO_UTC_STRING),
        method("getDate", 0, |vm, call| get(vm, call, Local, Field::Day)),
        method("setDate", 1, |vm, call| set(vm, call, Local, Field::Day)),
        method("getDay", 0, |vm, call| read(vm, call, Local, calendar::weekday)),
        method("getFullYear", 0, |vm, call| get(vm, call, Local, Field::Year)),
        method("setFullYear", 3, |vm, call| set(vm, call, Local, Field::Year)),
        method("getHours", 0, |vm, call| get(vm, call, Local, Field::Hour)),
        method("setHours", 4, |vm, call| set(vm, call, Local, Field::Hour)),
        method("getMilliseconds", 0, |vm, call| get(vm, call, Local, Field::Millisecond)),
        method("setMilliseconds", 1, |vm, call| set(vm, call, Local, Field::Millisecond)),
        method("getMinutes", 0, |vm, call| get(vm, call, Local, Field::Minute)),
        method("setMinutes", 3, |vm, call| set(vm, call, Local, Field::Minute)),
        method("getMonth", 0, |vm, call| get(vm, call, Local, Field::Month)),
        method("setMonth", 2, |vm, call| set(vm, call, Local, Field::Month)),
        method("getSeconds", 0, |vm, call| get(vm, call, Local, Field::Second)),
        method("setSeconds", 2, |vm, call| set(vm, call, Local, Field::Second)),
        method("getTime", 0, get_time),
        method("setTime", 1, set_time),
        method("getTimezoneOffset", 0, get_timezone_offset),
        method("getUTCDate", 0, |vm, call| get(vm, call, Utc, Field::Day)),
        method("setUTCDate", 1, |vm, call| set(vm, call, Utc, Field::Day)),
        method("getUTCDay", 0, |vm, call| read(vm, call, Utc, calendar::weekday)),
        method("getUTCFullYear", 0, |vm, call| get(vm, call, Utc, Field::Year)),
        method("setUTCFullYear", 3, |vm, call| set(vm, call, Utc, Field::Year)),
        method("getUTCHours", 0, |vm, call| get(vm, call, Utc, Field::Hour)),
        method("setUTCHours", 4, |vm, call| set(vm, call, Utc, Field::Hour)),
        method("getUTCMilliseconds", 0, |vm, call| get(vm, call, Utc, Field::Millisecond)),
        method("setUTCMilliseconds", 1, |vm, call| set(vm, call, Utc, Field::Millisecond)),
        method("getUTCMinutes", 0, |vm, call| get(vm, call, Utc, Field::Minute)),
        method("setUTCMinutes", 3, |vm, call| set(vm, call, Utc, Field::Minute)),
        method("getUTCMonth", 0, |vm, call| get(vm, call, Utc, Field::Month)),
        method("setUTCMonth", 2, |vm, call| set(vm, call, Utc, Field::Month)),
        method("getUTCSeconds", 0, |vm, call| get(vm, call, Utc, Field::Second)),
        method("setUTCSeconds", 2, |vm, call| set(vm, call, Utc, Field::Second)),
        method("valueOf", 0, get_time),
        method("getYear", 0, |vm, call| read(vm, call, Local, |time| Fields::of(time)[Field::Year] - 1900)),
        method("setYear", 1, set_year),
        method("toJSON", 1, to_json),
        method("toLocaleString", 0, |vm, call| to_locale_string(vm, call, Defaults::Both)),
        method("toLocaleDateString", 0, |vm, call| to_locale_string(vm, call, Defaults::Date)),
        method("toLocaleTimeString", 0, |vm, call| to_locale_string(vm, call, Defaults::Time)),
        method("@@toPrimitive", 1, to_primitive).with_attributes(Attributes::CONFIGURABLE),
    ]);

static TO_UTC_STRING: Native = Native::new("toUTCString", 0, |vm, call| to_string(vm, call, Style::Utc));

pub struct Date(Cell<f64>);

trace_fields!(Date);

impl ObjectData for Date {
    fn class_name(&self) -> &'static str {
        "Date"
    }
}

impl Date {
    pub fn new(time: f64) -> Date {
        Date(Cell::new(time_clip(time)))
    }

    /// Milliseconds since 1970 in UTC, or NaN for an invalid date.
    pub fn time(&self) -> f64 {
        self.0.get()
    }

    /// `None` for an invalid date.
    pub fn valid_time(&self) -> Option<i64> {
        (!self.time().is_nan()).then(|| self.time() as i64)
    }

    fn set_time(&self, time: f64) -> Value {
        self.0.set(time_clip(time));
        self.time().into()
    }
}

/// Which wall clock a method reads.
#[derive(Clone, Copy)]
enum Clock {
    Local,
    Utc,
}

impl Clock {
    /// What this clock shows at an instant, as milliseconds since it showed the start of 1970.
    #[inline]
    fn reading(self, vm: &Vm, time: i64) -> i64 {
        match self {
            Local => time + zone::offset_at(&vm.host().time_zone(), time),
            Utc => time,
        }
    }

    /// The instant at which this clock shows `reading`.
    fn instant(self, vm: &Vm, reading: f64) -> f64 {
        match self {
            Local if reading.is_finite() => {
                reading - zone::offset_for_reading(&vm.host().time_zone(), reading as i64) as f64
            }
            _ => reading,
        }
    }
}

pub(crate) fn now(vm: &mut Vm) -> f64 {
    vm.host().now(vm).floor()
}

fn construct(vm: &mut Vm, call: Call) -> Completion<Value> {
    if call.new_target().is_none() {
        let time = now(vm) as i64;
        return Ok(vm.new_string(&format::in_style(time, Style::Full, &vm.host().time_zone())).into());
    }
    let time = match *call.args() {
        [] => now(vm),
        [only] => time_from_value(vm, only)?,
        _ => reading_from_arguments(vm, call).map(|reading| Local.instant(vm, reading))?,
    };
    vm.construct_instance(call, &DATE, Date::new(time)).map(Value::from)
}

fn time_from_value(vm: &mut Vm, value: Value) -> Completion<f64> {
    if let Some(date) = value.downcast::<Date>() {
        return Ok(date.time());
    }
    let primitive = vm.to_primitive(value, Hint::Default)?;
    if primitive.is_string() { time_from_text(vm, primitive) } else { vm.to_number(primitive) }
}

fn time_from_text(vm: &mut Vm, text: Value) -> Completion<f64> {
    let text = vm.to_string(text)?;
    vm.charge(text.len() / 16)?;
    Ok(match parse::parse(text.units()) {
        Some(parse::Parsed { reading, offset: Some(offset) }) => reading - offset,
        Some(parse::Parsed { reading, offset: None }) => Local.instant(vm, reading),
        None => f64::NAN,
    })
}

fn reading_from_arguments(vm: &mut Vm, call: Call) -> Completion<f64> {
    let mut fields = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    for (index, field) in fields.iter_mut().enumerate().take(call.args().len()) {
        *field = vm.to_number(call.arg(index))?;
    }
    fields[0] = full_year(fields[0]);
    Ok(calendar::make_date(fields))
}

/// A year of two digits is in the twentieth century.
fn full_year(year: f64) -> f64 {
    if (0.0..=99.0).contains(&year.trunc()) { year.trunc() + 1900.0 } else { year }
}

fn parse(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(time_clip(time_from_text(vm, call.arg(0))?).into())
}

fn utc(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(time_clip(reading_from_arguments(vm, call)?).into())
}

/// V8's getters word their complaint differently from its other methods.
#[inline]
fn date_to_read(vm: &mut Vm, call: Call) -> Completion<Instance<Date>> {
    call.this().downcast().ok_or_else(|| vm.type_error("this is not a Date object."))
}

fn get_time(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(date_to_read(vm, call)?.time().into())
}

#[inline]
fn read(vm: &mut Vm, call: Call, clock: Clock, part: impl Fn(i64) -> i32) -> Completion<Value> {
    Ok(date_to_read(vm, call)?.valid_time().map_or(Value::NAN, |time| part(clock.reading(vm, time)).into()))
}

fn get(vm: &mut Vm, call: Call, clock: Clock, field: Field) -> Completion<Value> {
    read(vm, call, clock, |reading| Fields::of(reading)[field])
}

fn get_timezone_offset(vm: &mut Vm, call: Call) -> Completion<Value> {
    let time = date_to_read(vm, call)?.valid_time();
    Ok(time.map_or(Value::NAN, |time| ((time - Local.reading(vm, time)) / calendar::MINUTE).into()))
}

fn set_time(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(vm.this_instance::<Date>(call, &DATE)?.set_time(vm.to_number(call.arg(0))?))
}

/// Sets the field `first`, and from further arguments the smaller fields of the same half, date or time.
fn set(vm: &mut Vm, call: Call, clock: Clock, first: Field) -> Completion<Value> {
    let last = if first <= Field::Day { Field::Day } else { Field::Millisecond };
    update(vm, call, clock, first, |vm, fields| {
        let given = fields[first as usize..=last as usize].iter_mut().enumerate().take(call.args().len().max(1));
        given.into_iter().try_for_each(|(index, field)| vm.to_number(call.arg(index)).map(|number| *field = number))
    })
}

fn set_year(vm: &mut Vm, call: Call) -> Completion<Value> {
    update(vm, call, Local, Field::Year, |vm, fields| vm.to_number(call.arg(0)).map(|year| fields[0] = full_year(year)))
}

fn update(
    vm: &mut Vm,
    call: Call,
    clock: Clock,
    first: Field,
    change: impl FnOnce(&mut Vm, &mut [f64; 7]) -> Completion<()>,
) -> Completion<Value> {
    let date = vm.this_instance::<Date>(call, &DATE)?;
    // The time is read first, though converting an argument may change it.
    let reading = date.valid_time().map(|time| clock.reading(vm, time));
    let mut fields = Fields::of(reading.unwrap_or(0)).0.map(f64::from);
    change(vm, &mut fields)?;
    // Only a new year can make an invalid date valid.
    if reading.is_none() && first != Field::Year {
        return Ok(Value::NAN);
    }
    Ok(date.set_time(clock.instant(vm, calendar::make_date(fields))))
}

fn to_string(vm: &mut Vm, call: Call, style: Style) -> Completion<Value> {
    let time = vm.this_instance::<Date>(call, &DATE)?.valid_time();
    let text = time.map(|time| format::in_style(time, style, &vm.host().time_zone()));
    Ok(vm.new_string(text.as_deref().unwrap_or("Invalid Date")).into())
}

fn iso_string(vm: &mut Vm, call: Call) -> Completion<Value> {
    let text = to_iso_string(vm.this_instance::<Date>(call, &DATE)?.time());
    let text = text.ok_or_else(|| vm.range_error("Invalid time value"))?;
    Ok(vm.new_string(&text).into())
}

fn to_json(vm: &mut Vm, call: Call) -> Completion<Value> {
    let object = vm.to_object(call.this())?;
    if vm.to_primitive(object.into(), Hint::Number)?.as_number().is_some_and(|time| !time.is_finite()) {
        return Ok(Value::NULL);
    }
    vm.invoke(object, "toISOString", &[])
}

fn to_primitive(vm: &mut Vm, call: Call) -> Completion<Value> {
    let object = call.this().as_object().ok_or_else(|| vm.incompatible_receiver(call, &DATE))?;
    match call.arg(0).as_string() {
        Some(hint) if hint.is("number") => vm.ordinary_to_primitive(object, Hint::Number),
        Some(hint) if hint.is("string") || hint.is("default") => vm.ordinary_to_primitive(object, Hint::String),
        _ => {
            let hint = vm.describe(call.arg(0));
            Err(vm.type_error(format_args!("Invalid hint: {hint}")))
        }
    }
}
