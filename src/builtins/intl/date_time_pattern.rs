//! How American English arranges the components of a date and a time.

use jiff::tz::TimeZone;

use super::Parts;
use crate::builtins::date::calendar::{Fields, MONTHS, WEEKDAYS, weekday};
use crate::builtins::date::zone;

/// How to show each component, such as `"2-digit"` or `"long"`. `None` leaves it out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Components {
    pub weekday: Option<&'static str>,
    pub era: Option<&'static str>,
    pub year: Option<&'static str>,
    pub month: Option<&'static str>,
    pub day: Option<&'static str>,
    pub hour: Option<&'static str>,
    pub minute: Option<&'static str>,
    pub second: Option<&'static str>,
    pub fraction_digits: Option<i32>,
    pub zone_name: Option<&'static str>,
}

pub(super) struct Pattern {
    pub components: Components,
    pub hour_cycle: &'static str,
    /// Each capital letter stands for a component: see `to_parts`.
    template: String,
}

impl Pattern {
    /// The error describes a combination that English has no way to write.
    pub fn new(components: Components, hour_cycle: &'static str) -> Result<Pattern, &'static str> {
        let mut pattern = Pattern { components, hour_cycle, template: String::new() };
        pattern.settle_widths();
        let (date, time) = (pattern.date_template()?, pattern.time_template()?);
        let joint = match components {
            _ if date.is_empty() || time.is_empty() => "",
            Components { month: Some("long"), .. } => " at ",
            Components { hour: Some(_), fraction_digits: None, zone_name: None, .. } if date == "W" && time != "H" => {
                " "
            }
            _ => ", ",
        };
        pattern.template = [&date, joint, &time].concat();
        Ok(pattern)
    }

    pub fn has_day_period(&self) -> bool {
        matches!(self.hour_cycle, "h11" | "h12")
    }

    /// The parts of a time take their width from their neighbours, whatever the options asked for.
    fn settle_widths(&mut self) {
        let has_day_period = self.has_day_period();
        let Components { hour, minute, second, fraction_digits, .. } = &mut self.components;
        if minute.is_some() && fraction_digits.is_some() {
            *second = Some("numeric");
        }
        let width = if minute.is_some() && hour.or(*second).is_some() { "2-digit" } else { "numeric" };
        (*minute, *second) = (minute.map(|_| width), second.map(|_| width));
        *hour = hour.map(|asked| if has_day_period { asked } else { "2-digit" });
    }

    fn date_template(&self) -> Result<String, &'static str> {
        let Components { weekday, era, year, month, day, .. } = self.components;
        let is_named = month.is_some_and(|width| !matches!(width, "numeric" | "2-digit"));
        let (numeric, named) = match (year, month, day) {
            (Some(_), None, Some(_)) => return Err("a year and a day but no month"),
            (Some(_), _, None) | (_, Some(_), None) if weekday.is_some() => return Err("a weekday but no day"),
            (None, _, _) if era.is_some() => return Err("an era but no year"),
            (Some(_), Some(_), Some(_)) => ("M/D/Y", "M D, Y"),
            (Some(_), Some(_), None) => ("M/Y", "M Y"),
            (None, Some(_), Some(_)) => ("M/D", "M D"),
            (None, Some(_), None) => ("M", "M"),
            (Some(_), None, None) => ("Y", ""),
            (None, None, Some(_)) => ("D", ""),
            (None, None, None) => return Ok(weekday.map_or("", |_| "W").to_owned()),
        };
        let (before, after) = match (weekday, month.and(day)) {
            (None, _) => ("", ""),
            (Some(_), Some(_)) => ("W, ", ""),
            (Some(_), None) => ("", " W"),
        };
        Ok([before, if is_named { named } else { numeric }, era.map_or("", |_| " E"), after].concat())
    }

    fn time_template(&self) -> Result<String, &'static str> {
        let Components { hour, minute, second, fraction_digits, zone_name, .. } = self.components;
        if hour.is_some() && minute.is_none() && (second.is_some() || fraction_digits.is_some()) {
            return Err("hours and seconds but no minutes");
        }
        let mut template = String::new();
        let pieces = [
            (hour.is_some(), "", 'H'),
            (minute.is_some(), ":", 'N'),
            (second.is_some(), ":", 'S'),
            (fraction_digits.is_some(), ".", 'F'),
            (hour.is_some() && self.has_day_period(), "\u{202f}", 'P'),
            (zone_name.is_some(), " ", 'Z'),
        ];
        for (_, separator, letter) in pieces.into_iter().filter(|(is_shown, ..)| *is_shown) {
            template.push_str(if template.is_empty() { "" } else { separator });
            template.push(letter);
        }
        Ok(template)
    }

    pub fn to_parts(&self, time: i64, zone: &TimeZone) -> Parts {
        let (shown, offset) = (&self.components, zone::offset_at(zone, time));
        let Fields([year, month, day, hour, minute, second, millisecond]) = Fields::of(time + offset);
        let mut parts = Parts::default();
        for letter in self.template.chars() {
            match letter {
                'W' => parts.push("weekday", abbreviated(WEEKDAYS[weekday(time + offset) as usize], shown.weekday)),
                'E' => parts.push("era", era_name(year, shown.era)),
                'Y' => parts.push("year", &digits(if year > 0 { year } else { 1 - year }, shown.year)),
                'M' if matches!(shown.month, Some("numeric" | "2-digit")) => {
                    parts.push("month", &digits(month + 1, shown.month))
                }
                'M' => parts.push("month", abbreviated(MONTHS[month as usize], shown.month)),
                'D' => parts.push("day", &digits(day, shown.day)),
                'H' => parts.push("hour", &digits(self.hour_in_cycle(hour), shown.hour)),
                'N' => parts.push("minute", &digits(minute, shown.minute)),
                'S' => parts.push("second", &digits(second, shown.second)),
                'F' => parts.push(
                    "fractionalSecond",
                    &format!("{millisecond:03}")[..shown.fraction_digits.unwrap_or(3) as usize],
                ),
                'P' => parts.push("dayPeriod", if hour < 12 { "AM" } else { "PM" }),
                'Z' => parts.push(
                    "timeZoneName",
                    &match shown.zone_name {
                        Some("short") => zone::short_name(zone, time),
                        Some("long") => zone::long_name(zone, time),
                        Some("shortOffset") => zone::short_offset(offset),
                        _ => zone::long_offset(offset),
                    },
                ),
                literal => parts.push("literal", literal.encode_utf8(&mut [0; 4])),
            }
        }
        parts
    }

    fn hour_in_cycle(&self, hour: i32) -> i32 {
        match self.hour_cycle {
            "h11" => hour % 12,
            "h12" => (hour + 11) % 12 + 1,
            "h24" => (hour + 23) % 24 + 1,
            _ => hour,
        }
    }
}

fn digits(number: i32, width: Option<&str>) -> String {
    if width == Some("2-digit") { format!("{:02}", number % 100) } else { number.to_string() }
}

fn abbreviated(name: &'static str, width: Option<&str>) -> &'static str {
    match width {
        Some("narrow") => &name[..1],
        Some("short") => &name[..3],
        _ => name,
    }
}

fn era_name(year: i32, width: Option<&str>) -> &'static str {
    let (initials, name) = if year > 0 { ("AD", "Anno Domini") } else { ("BC", "Before Christ") };
    if width == Some("short") { initials } else { abbreviated(name, width) }
}
