//! A time zone's offset from UTC, and its English names.

use jiff::Timestamp;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use super::calendar::{CYCLE, Field, Fields, HOUR, MINUTE, SECOND, make_date, weekday};

const NAMES: &str = include_str!("zone_names.txt");

/// A moment within jiff's range at which every zone has the same offset as at `time`. In the far future the rules
/// repeat with the calendar, and in the far past nothing changes.
fn equivalent_timestamp(time: i64) -> Timestamp {
    let time = if time > 19 * CYCLE { 18 * CYCLE + time % CYCLE } else { time.max(-19 * CYCLE) };
    Timestamp::from_second(time.div_euclid(SECOND)).unwrap_or_default()
}

/// How many milliseconds the zone's clocks are ahead of UTC at an instant.
pub fn offset_at(zone: &TimeZone, time: i64) -> i64 {
    i64::from(zone.to_offset(equivalent_timestamp(time)).seconds()) * SECOND
}

/// The offset when the zone's clocks show `reading`. One that they skip or repeat gets the offset before the change.
pub fn offset_for_reading(zone: &TimeZone, reading: i64) -> i64 {
    let (AmbiguousOffset::Unambiguous { offset }
    | AmbiguousOffset::Gap { before: offset, .. }
    | AmbiguousOffset::Fold { before: offset, .. }) =
        zone.to_ambiguous_timestamp(Offset::UTC.to_datetime(equivalent_timestamp(reading))).offset();
    i64::from(offset.seconds()) * SECOND
}

/// An offset as its sign, hours and minutes.
pub fn split_offset(offset: i64) -> (char, i64, i64) {
    (if offset < 0 { '-' } else { '+' }, offset.abs() / HOUR, offset.abs() % HOUR / MINUTE)
}

/// "Eastern Daylight Time", or "GMT-04:00" for a zone with no name.
pub fn long_name(zone: &TimeZone, time: i64) -> String {
    listed_name(zone, time, 0).map_or_else(|| long_offset(offset_at(zone, time)), str::to_owned)
}

/// The name in `Date.prototype.toString`. Outside 1970 to 2037, V8 asks about a recent year with the same calendar.
pub fn name_for_date(zone: &TimeZone, time: i64) -> String {
    if (0..=i64::from(i32::MAX) * SECOND).contains(&time) {
        return long_name(zone, time);
    }
    let year = Fields::of(time)[Field::Year];
    let calendar_of = |year| [0, 2].map(|month| weekday(start_of_month(year, month)));
    let recent = (2008..2036).find(|&recent| calendar_of(recent) == calendar_of(year)).unwrap_or(year);
    long_name(zone, time - start_of_month(year, 0) + start_of_month(recent, 0))
}

/// "EDT", or "GMT+2" for a zone whose abbreviation is not used in the United States.
pub fn short_name(zone: &TimeZone, time: i64) -> String {
    listed_name(zone, time, 2).map_or_else(|| short_offset(offset_at(zone, time)), str::to_owned)
}

pub fn long_offset(offset: i64) -> String {
    let (sign, hours, minutes) = split_offset(offset);
    format!("GMT{sign}{hours:02}:{minutes:02}{}", odd_seconds(offset))
}

pub fn short_offset(offset: i64) -> String {
    match split_offset(offset) {
        (sign, hours, _) if offset % HOUR == 0 => format!("GMT{sign}{hours}"),
        (sign, hours, minutes) => format!("GMT{sign}{hours}:{minutes:02}{}", odd_seconds(offset)),
    }
}

/// Before there were zones, a town's clocks kept its own mean time.
fn odd_seconds(offset: i64) -> String {
    match offset.abs() % MINUTE / SECOND {
        0 => String::new(),
        seconds => format!(":{seconds:02}"),
    }
}

/// The name in `column` of the zone's row, or in the next column during summer time. The names date from
/// 1970, except for that of UTC itself.
fn listed_name(zone: &TimeZone, time: i64, column: usize) -> Option<&'static str> {
    let place = zone.iana_name()?.rsplit('/').next()?;
    let is_whole_word = |&(at, _): &(usize, &str)| {
        NAMES[..at].ends_with([';', ',']) && NAMES[at + place.len()..].starts_with([',', '\n'])
    };
    let (at, _) = NAMES.match_indices(place).find(is_whole_word)?;
    let row = NAMES[..at].rsplit('\n').next().filter(|row| time >= 0 || row.contains(";UTC;"))?;
    row.split(';').nth(column + usize::from(is_summer_time(zone, time))).filter(|name| !name.is_empty())
}

/// The database's own flag would not do, since it calls Ireland's winter the exception.
fn is_summer_time(zone: &TimeZone, time: i64) -> bool {
    let year = Fields::of(time)[Field::Year];
    let offset_in = |month| offset_at(zone, start_of_month(year, month));
    offset_at(zone, time) > offset_in(0).min(offset_in(6))
}

fn start_of_month(year: i32, month: i32) -> i64 {
    make_date([year, month, 1, 0, 0, 0, 0].map(f64::from)) as i64
}
