//! The fixed forms in which a date prints.

use jiff::tz::TimeZone;

use super::calendar::{Fields, MONTHS, WEEKDAYS, weekday};
use super::zone;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Full,
    Date,
    Time,
    Utc,
}

pub(super) fn in_style(time: i64, style: Style, zone: &TimeZone) -> String {
    let offset = if style == Style::Utc { 0 } else { zone::offset_at(zone, time) };
    let Fields([year, month, day, hour, minute, second, _]) = Fields::of(time + offset);
    let (weekday, month) = (&WEEKDAYS[weekday(time + offset) as usize][..3], &MONTHS[month as usize][..3]);
    let year = format_args!("{}{:04}", if year < 0 { "-" } else { "" }, year.abs());
    let date = format_args!("{weekday} {month} {day:02} {year}");
    let clock = format_args!("{hour:02}:{minute:02}:{second:02} GMT");
    let (sign, hours, minutes) = zone::split_offset(offset);
    match style {
        Style::Full => format!("{date} {clock}{sign}{hours:02}{minutes:02} ({})", zone::name_for_date(zone, time)),
        Style::Date => date.to_string(),
        Style::Time => format!("{clock}{sign}{hours:02}{minutes:02} ({})", zone::name_for_date(zone, time)),
        Style::Utc => format!("{weekday}, {day:02} {month} {year} {clock}"),
    }
}

/// `2025-01-31T23:59:59.999Z`, or `None` for the time of an invalid date.
pub fn to_iso_string(time: f64) -> Option<String> {
    if time.is_nan() {
        return None;
    }
    let Fields([year, month, day, hour, minute, second, millisecond]) = Fields::of(time as i64);
    let rest = format_args!("{:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{millisecond:03}Z", month + 1);
    Some(if (0..=9999).contains(&year) { format!("{year:04}-{rest}") } else { format!("{year:+07}-{rest}") })
}
