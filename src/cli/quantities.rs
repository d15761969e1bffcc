//! Reads the durations, sizes, dates and zones in options.

use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{Span, SpanRelativeTo, Timestamp, civil};

use super::Usage;

/// A bare number counts milliseconds, as everywhere in JavaScript.
pub fn duration(text: &str) -> Usage<Duration> {
    let milliseconds = text.parse::<f64>().ok().and_then(|count| Duration::try_from_secs_f64(count / 1000.0).ok());
    let span = || text.parse::<Span>().ok()?.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.try_into().ok();
    let duration = milliseconds.or_else(span).filter(|duration| duration.as_secs() < u64::from(u32::MAX));
    duration.ok_or_else(|| "expected a time such as 500ms, 90s, 2h or 7d".to_owned())
}

pub fn size(text: &str) -> Usage<usize> {
    let size = text.parse::<bytesize::ByteSize>().ok().and_then(|size| size.as_u64().try_into().ok());
    size.ok_or_else(|| "expected a size such as 200MB or 2GiB".to_owned())
}

pub fn time_zone(name: &str) -> Usage<TimeZone> {
    TimeZone::get(name).map_err(|_| "expected a zone such as UTC or Europe/Paris".to_owned())
}

/// One with no offset is in `zone`.
pub fn date(text: &str, zone: TimeZone) -> Usage<Timestamp> {
    let local = |_| zone.to_timestamp(text.parse::<civil::DateTime>()?);
    text.parse().or_else(local).map_err(|_| format!("--now expects a date such as 2030-01-31T09:00, not '{text}'"))
}
