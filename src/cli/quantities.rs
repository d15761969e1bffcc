//! Reads the durations, sizes, dates and zones in options.

use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{Timestamp, civil};
use loopscope::hosts::parse_duration;

use super::Usage;

pub fn duration(text: &str) -> Usage<Duration> {
    parse_duration(text).ok_or_else(|| "expected a time such as 500ms, 90s, 2h or 7d".to_owned())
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
