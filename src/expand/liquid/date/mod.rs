//! A moment in time, which can be read as people write it and printed as Ruby would.

mod format;
mod reading;

use std::time::{SystemTime, UNIX_EPOCH};

use self::reading::Reading;
use super::Zone;
use crate::base::value::Value;

const DAY: i64 = 86_400;

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
];

/// From the weekday of 1 January 1970.
const WEEKDAYS: [&str; 7] =
    ["Thursday", "Friday", "Saturday", "Sunday", "Monday", "Tuesday", "Wednesday"];

/// A date and a time of day, in the zone in which they were written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// Days since 1970.
    days: i64,
    /// Seconds since midnight.
    seconds: i64,
    /// Seconds ahead of UTC.
    offset: i64,
}

impl Moment {
    /// The format in which a time is printed when a template names none.
    pub const PLAIN: &str = "%F %T %z";

    /// The start of the present day in UTC, so that all of a day's builds agree.
    pub fn today() -> Self {
        Self::today_in(None)
    }

    /// The start of the present day in `zone`.
    pub fn today_in(zone: Option<&Zone>) -> Self {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs());
        Self { seconds: 0, ..Self::at(now as i64, 0).in_zone(zone) }
    }

    /// Reads `2031-03-04 15:06 +0100`, `March 4, 2031`, `3:06 pm`, `now` or a Unix time.
    pub fn parse(value: &Value) -> Option<Self> {
        Self::parse_in(value, None)
    }

    /// As [`parse`](Self::parse), with `zone` for a time that names none.
    pub fn parse_in(value: &Value, zone: Option<&Zone>) -> Option<Self> {
        if value.as_str().is_some_and(|text| text.len() > 100) {
            return None;
        }
        let text = value.to_text()?.trim().to_ascii_lowercase();
        if text == "now" || text == "today" {
            return Some(Self::today_in(zone));
        }
        if let Ok(time) = text.parse::<i64>() {
            return ((time / DAY).abs() < 3_000_000).then(|| Self::at(time, 0).in_zone(zone));
        }
        let reading = Reading::of(&text)?;
        let zone = zone.filter(|_| reading.offset.is_none());
        let moment = reading.finish()?;
        // YAML takes `2031-03-04 15:06:07` for UTC. Any shorter form is in the site's zone.
        let is_timestamp = text.get(4..5) == Some("-") && text.matches(':').count() == 2;
        Some(match zone {
            Some(zone) if !is_timestamp => {
                let about = moment.timestamp() - zone.offset_at(moment.timestamp());
                Self { offset: zone.offset_at(about), ..moment }
            }
            _ => moment.in_zone(zone),
        })
    }

    /// As [`parse_in`](Self::parse_in), and converts a time that names another zone.
    pub fn parse_local(value: &Value, zone: Option<&Zone>) -> Option<Self> {
        Self::parse_in(value, zone).map(|moment| moment.in_zone(zone))
    }

    /// A Unix time, on a clock that is `offset` seconds ahead of UTC.
    fn at(timestamp: i64, offset: i64) -> Self {
        let local = timestamp + offset;
        Self { days: local.div_euclid(DAY), seconds: local.rem_euclid(DAY), offset }
    }

    fn in_zone(self, zone: Option<&Zone>) -> Self {
        zone.map_or(self, |zone| Self::at(self.timestamp(), zone.offset_at(self.timestamp())))
    }

    /// Seconds since 1970 in UTC.
    pub fn timestamp(self) -> i64 {
        self.days * DAY + self.seconds - self.offset
    }

    /// Whether this is on a day that has not yet begun.
    pub fn is_future(self) -> bool {
        self.timestamp() >= Self::today().timestamp() + DAY
    }

    /// The year, the month and the day, the last two counted from 1.
    pub fn date(self) -> (i64, i64, i64) {
        let mut year = 1971 + (self.days * 400).div_euclid(146_097);
        while days_to(year, 1) > self.days {
            year -= 1;
        }
        let month = (1..=12).rfind(|&month| days_to(year, month) <= self.days).unwrap_or(1);
        (year, month, self.days - days_to(year, month) + 1)
    }
}

/// The days from the start of 1970 to the start of a month.
fn days_to(year: i64, month: i64) -> i64 {
    // With March as the first month, a leap day is the last of its year.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 - 719_468
}
