//! Between a count of milliseconds and the fields of the Gregorian calendar.
//!
//! A `Date` spans half a million years and jiff twenty thousand. The calendar repeats every 400 years, weekdays
//! included, so we ask jiff about the same day in a nearby cycle.

use std::ops::Index;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

pub const SECOND: i64 = 1000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;
pub const CYCLE: i64 = 146_097 * DAY;
const CYCLE_YEARS: i64 = 400;
const LATEST: f64 = 8.64e15;

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// In the order of the constructor's arguments. Months count from zero and days from one.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Field {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
    Millisecond,
}

pub struct Fields(pub [i32; 7]);

impl Index<Field> for Fields {
    type Output = i32;

    fn index(&self, field: Field) -> &i32 {
        &self.0[field as usize]
    }
}

impl Fields {
    #[inline]
    pub fn of(reading: i64) -> Fields {
        let second = Timestamp::from_second(reading.rem_euclid(CYCLE) / SECOND).unwrap_or_default();
        let civil = Offset::UTC.to_datetime(second);
        Fields([
            i32::from(civil.year()) + (reading.div_euclid(CYCLE) * CYCLE_YEARS) as i32,
            i32::from(civil.month()) - 1,
            civil.day().into(),
            civil.hour().into(),
            civil.minute().into(),
            civil.second().into(),
            reading.rem_euclid(SECOND) as i32,
        ])
    }
}

/// Zero is Sunday.
pub fn weekday(reading: i64) -> i32 {
    // 1970 began on a Thursday.
    (reading.div_euclid(DAY) + 4).rem_euclid(7) as i32
}

/// The standard's `MakeDate`, `MakeDay` and `MakeTime`. Fields may overflow into their neighbours, and the order of
/// the floating-point operations is observable.
pub fn make_date(fields: [f64; 7]) -> f64 {
    let [year, month, day, hour, minute, second, millisecond] = fields.map(f64::trunc);
    let time = hour * HOUR as f64 + minute * MINUTE as f64 + second * SECOND as f64 + millisecond;
    first_of_month(year, month).map_or(f64::NAN, |first| (first as f64 + day - 1.0) * DAY as f64 + time)
}

/// In days since 1970. The bounds are V8's.
fn first_of_month(year: f64, month: f64) -> Option<i64> {
    let months = (year.abs() <= 1e6 && month.abs() <= 1e7).then(|| year as i64 * 12 + month as i64)?;
    let year = months.div_euclid(12);
    let first = Date::new(year.rem_euclid(CYCLE_YEARS) as i16, months.rem_euclid(12) as i8 + 1, 1).ok()?;
    let days = first.duration_since(Date::constant(1970, 1, 1)).as_hours() / 24;
    Some(days + year.div_euclid(CYCLE_YEARS) * (CYCLE / DAY))
}

pub fn time_clip(time: f64) -> f64 {
    if time.abs() <= LATEST { time as i64 as f64 } else { f64::NAN }
}
