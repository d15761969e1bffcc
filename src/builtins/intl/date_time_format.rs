//! `Intl.DateTimeFormat` and the `toLocale...String` methods of dates: their options and their time zone.

use jiff::tz::{Offset, TimeZone};

use super::date_time_pattern::{Components, Pattern};
use super::{Options, Resolved, SERVICE_STATICS, Settings, unsupported};
use super::{bind, bound_service, construct, missing_method, read_options, resolved_options, this_service};
use crate::builtins::date::{self, DATE, Date, zone};
use crate::heap::Value;
use crate::runtime::{Builtin, Call, Completion, Native, Vm, getter, method, tag};

const STYLES: [&str; 4] = ["full", "long", "medium", "short"];
const NUMERIC: [&str; 2] = ["numeric", "2-digit"];
const TEXTUAL: [&str; 3] = ["narrow", "short", "long"];

/// Identifiers in common use that V8 reports under another name.
const ZONE_ALIASES: [(&str, &str); 14] = [
    ("Etc/UTC", "UTC"),
    ("Etc/GMT", "UTC"),
    ("GMT", "UTC"),
    ("Universal", "UTC"),
    ("America/Argentina/Buenos_Aires", "America/Buenos_Aires"),
    ("Asia/Ho_Chi_Minh", "Asia/Saigon"),
    ("Asia/Kathmandu", "Asia/Katmandu"),
    ("Asia/Kolkata", "Asia/Calcutta"),
    ("Asia/Yangon", "Asia/Rangoon"),
    ("Europe/Kyiv", "Europe/Kiev"),
    ("US/Central", "America/Chicago"),
    ("US/Eastern", "America/New_York"),
    ("US/Mountain", "America/Denver"),
    ("US/Pacific", "America/Los_Angeles"),
];

/// What a system's database of zones may hold beside them.
const NOT_ZONES: [&str; 3] = ["Factory", "localtime", "posixrules"];

pub static DATE_TIME_FORMAT: Builtin =
    Builtin::class("DateTimeFormat", 0, construct::<DateTimeFormat>).statics(&SERVICE_STATICS).prototype(&[
        method("resolvedOptions", 0, resolved_options::<DateTimeFormat>),
        method("formatToParts", 1, format_to_parts),
        getter("format", |vm, call| bind::<DateTimeFormat>(vm, call, &FORMAT)),
        method("formatRange", 2, missing_method::<DateTimeFormat>),
        method("formatRangeToParts", 2, missing_method::<DateTimeFormat>),
        tag(DateTimeFormat::NAME),
    ]);

static FORMAT: Native = Native::new("", 1, |vm, call| {
    let time = time_to_format(vm, call.arg(0))?;
    Ok(bound_service::<DateTimeFormat>(call).settings.format(vm, time))
});

fn format_to_parts(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (service, time) = (this_service::<DateTimeFormat>(vm, call)?, time_to_format(vm, call.arg(0))?);
    service.settings.pattern.to_parts(time, &service.settings.zone).to_array(vm)
}

fn time_to_format(vm: &mut Vm, value: Value) -> Completion<i64> {
    let time = if value.is_undefined() { date::now(vm) } else { vm.to_number(value)? };
    Date::new(time).valid_time().ok_or_else(|| vm.range_error("Invalid time value"))
}

/// What a method shows if its options ask for nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Defaults {
    Date,
    Time,
    Both,
    /// The date, but only if no time is asked for either.
    DateIfNothing,
}

pub fn to_locale_string(vm: &mut Vm, call: Call, defaults: Defaults) -> Completion<Value> {
    let Some(time) = vm.this_instance::<Date>(call, &DATE)?.valid_time() else {
        return Ok(vm.static_value("Invalid Date"));
    };
    let owner = match defaults {
        Defaults::Date => "Date.prototype.toLocaleDateString",
        Defaults::Time => "Date.prototype.toLocaleTimeString",
        Defaults::Both | Defaults::DateIfNothing => "Date.prototype.toLocaleString",
    };
    let options = read_options(vm, call, 0, owner)?;
    Ok(DateTimeFormat::new(vm, options, defaults)?.format(vm, time))
}

struct DateTimeFormat {
    zone: TimeZone,
    date_style: Option<&'static str>,
    time_style: Option<&'static str>,
    pattern: Pattern,
}

impl Settings for DateTimeFormat {
    const NAME: &'static str = "Intl.DateTimeFormat";

    fn builtin() -> &'static Builtin {
        &DATE_TIME_FORMAT
    }

    fn read(vm: &mut Vm, options: Options) -> Completion<DateTimeFormat> {
        DateTimeFormat::new(vm, options, Defaults::DateIfNothing)
    }

    fn describe(&self, resolved: &mut Resolved) {
        let Pattern { components, hour_cycle, .. } = &self.pattern;
        resolved.text("calendar", "gregory");
        resolved.text("numberingSystem", "latn");
        resolved.text("timeZone", zone_identifier(&self.zone).as_str());
        if components.hour.is_some() {
            resolved.text("hourCycle", *hour_cycle);
            resolved.value("hour12", self.pattern.has_day_period());
        }
        if self.date_style.or(self.time_style).is_some() {
            resolved.text("dateStyle", self.date_style);
            return resolved.text("timeStyle", self.time_style);
        }
        resolved.text("weekday", components.weekday);
        resolved.text("era", components.era);
        resolved.text("year", components.year);
        resolved.text("month", components.month);
        resolved.text("day", components.day);
        resolved.text("hour", components.hour);
        resolved.text("minute", components.minute);
        resolved.text("second", components.second);
        if let Some(digits) = components.fraction_digits {
            resolved.value("fractionalSecondDigits", digits);
        }
        resolved.text("timeZoneName", components.zone_name);
    }
}

impl DateTimeFormat {
    fn new(vm: &mut Vm, options: Options, defaults: Defaults) -> Completion<DateTimeFormat> {
        options.check_locale_matcher(vm)?;
        options.allow_only(vm, "calendar", &["gregory"])?;
        options.allow_only(vm, "numberingSystem", &["latn"])?;
        let hour_cycle =
            match (options.flag(vm, "hour12")?, options.one_of(vm, "hourCycle", &["h12", "h11", "h23", "h24"])?) {
                (Some(true), _) => "h12",
                (Some(false), _) => "h23",
                (None, hour_cycle) => hour_cycle,
            };
        let zone = match options.text(vm, "timeZone")? {
            Some(name) => {
                find_zone(&name).ok_or_else(|| vm.range_error(format_args!("Invalid time zone specified: {name}")))?
            }
            None => vm.host().time_zone(),
        };
        let mut components = read_components(vm, options)?;
        options.one_of(vm, "formatMatcher", &["best fit", "basic"])?;
        let (date_style, time_style) =
            (options.choice(vm, "dateStyle", &STYLES)?, options.choice(vm, "timeStyle", &STYLES)?);
        match (date_style, time_style, defaults) {
            (None, None, _) => add_defaults(&mut components, defaults),
            _ if components != Components::default() => return Err(vm.type_error("Invalid option : option")),
            (_, Some(_), Defaults::Date) => return Err(vm.type_error("Invalid option : timeStyle")),
            (Some(_), _, Defaults::Time) => return Err(vm.type_error("Invalid option : dateStyle")),
            _ => components = components_of_styles(date_style, time_style),
        }
        let pattern = Pattern::new(components, hour_cycle)
            .map_err(|what| unsupported(vm, format_args!("{} with {what}", Self::NAME)))?;
        Ok(DateTimeFormat { zone, date_style, time_style, pattern })
    }

    fn format(&self, vm: &mut Vm, time: i64) -> Value {
        // V8 keeps the narrow space before "PM" in `formatToParts` only, since too many programs parse the text.
        vm.new_string(&self.pattern.to_parts(time, &self.zone).text.replace('\u{202f}', " ")).into()
    }
}

fn read_components(vm: &mut Vm, options: Options) -> Completion<Components> {
    options.allow_only(vm, "dayPeriod", &[])?;
    let zone_names = ["short", "long", "shortOffset", "longOffset", "shortGeneric", "longGeneric"];
    let components = Components {
        weekday: options.choice(vm, "weekday", &TEXTUAL)?,
        era: options.choice(vm, "era", &TEXTUAL)?,
        year: options.choice(vm, "year", &NUMERIC)?,
        month: options.choice(vm, "month", &["numeric", "2-digit", "narrow", "short", "long"])?,
        day: options.choice(vm, "day", &NUMERIC)?,
        hour: options.choice(vm, "hour", &NUMERIC)?,
        minute: options.choice(vm, "minute", &NUMERIC)?,
        second: options.choice(vm, "second", &NUMERIC)?,
        fraction_digits: options.integer(vm, "fractionalSecondDigits", 1, 3)?,
        zone_name: options.choice(vm, "timeZoneName", &zone_names)?,
    };
    match components.zone_name {
        Some(generic) if generic.ends_with("Generic") => Err(options.unsupported(vm, "timeZoneName", generic)),
        _ => Ok(components),
    }
}

fn add_defaults(components: &mut Components, defaults: Defaults) {
    let has_date = components.weekday.or(components.year).or(components.month).or(components.day).is_some();
    let has_time =
        components.hour.or(components.minute).or(components.second).is_some() || components.fraction_digits.is_some();
    let has_nothing = !has_date && !has_time;
    let (adds_date, adds_time) = match defaults {
        Defaults::Date => (!has_date, false),
        Defaults::Time => (false, !has_time),
        Defaults::Both => (has_nothing, has_nothing),
        Defaults::DateIfNothing => (has_nothing, false),
    };
    if adds_date {
        [components.year, components.month, components.day] = [Some("numeric"); 3];
    }
    if adds_time {
        [components.hour, components.minute, components.second] = [Some("numeric"); 3];
    }
}

fn components_of_styles(date: Option<&str>, time: Option<&str>) -> Components {
    Components {
        weekday: date.filter(|&style| style == "full").map(|_| "long"),
        year: date.map(|style| if style == "short" { "2-digit" } else { "numeric" }),
        month: date.map(|style| match style {
            "short" => "numeric",
            "medium" => "short",
            _ => "long",
        }),
        day: date.map(|_| "numeric"),
        hour: time.map(|_| "numeric"),
        minute: time.map(|_| "numeric"),
        second: time.filter(|&style| style != "short").map(|_| "numeric"),
        zone_name: time.and_then(|style| match style {
            "full" => Some("long"),
            "long" => Some("short"),
            _ => None,
        }),
        ..Components::default()
    }
}

/// By its identifier, or by an offset such as `+05:30`.
fn find_zone(name: &str) -> Option<TimeZone> {
    let Some(digits) = name.strip_prefix(['+', '-']) else {
        let is_place = !NOT_ZONES.iter().any(|file| file.eq_ignore_ascii_case(name));
        return TimeZone::get(name).ok().filter(|zone| is_place && !zone.is_unknown());
    };
    let (hours, minutes) = digits.split_at_checked(2)?;
    let minutes = if minutes.is_empty() { "00" } else { minutes.strip_prefix(':').unwrap_or(minutes) };
    let read = |pair: &str, limit| {
        pair.parse::<i32>().ok().filter(|&number| number < limit && pair == format!("{:02}", number.abs()))
    };
    let seconds = (read(hours, 24)? * 60 + read(minutes, 60)?) * 60;
    Some(TimeZone::fixed(Offset::from_seconds(if name.starts_with('-') { -seconds } else { seconds }).ok()?))
}

fn zone_identifier(zone: &TimeZone) -> String {
    match zone.iana_name() {
        Some(name) => ZONE_ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, usual)| usual).to_owned(),
        None => zone::long_offset(zone::offset_at(zone, 0)).replace("GMT", ""),
    }
}
