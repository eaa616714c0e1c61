//! Reads dates as people write them, and prints them as Ruby's `strftime` does.

use std::time::{SystemTime, UNIX_EPOCH};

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
        let mut reading = Reading::default();
        let mut words = text.split([' ', ',']).filter(|word| !word.is_empty()).peekable();
        words.peek()?;
        words.try_for_each(|word| reading.word(word))?;
        let zone = zone.filter(|_| reading.offset.is_none());
        let moment = reading.finish()?;
        // YAML takes `2031-03-04 15:06:07` for UTC. Shorter forms are text, which Ruby reads.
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

    /// Replaces the `%` directives of `pattern`.
    pub fn format(self, pattern: &str) -> String {
        let mut out = String::new();
        let mut rest = pattern;
        while let Some((text, directive)) = rest.split_once('%') {
            out.push_str(text);
            let mut letters = directive.trim_start_matches(['-', '_', '0', '^', ':']).chars();
            let flags = &directive[..directive.len() - letters.as_str().len()];
            match letters.next().and_then(|letter| self.field(letter, flags)) {
                Some(field) if flags.contains('^') => out.push_str(&field.to_uppercase()),
                Some(field) => out.push_str(&field),
                None => {
                    out.push('%');
                    letters = directive.chars();
                }
            }
            rest = letters.as_str();
        }
        out + rest
    }

    fn field(self, letter: char, flags: &str) -> Option<String> {
        let (year, month, day) = self.date();
        let (hour, day_of_year) = (self.seconds / 3600, self.days - days_to(year, 1));
        let (from_sunday, from_monday) =
            ((self.days + 4).rem_euclid(7), (self.days + 3).rem_euclid(7));
        let weekday = WEEKDAYS[self.days.rem_euclid(7) as usize];
        // A week belongs to the year that has its Thursday.
        let thursday = self.days - from_monday + 3;
        let week_year = || Self { days: thursday, ..self }.date().0;
        let (number, width) = match letter {
            'Y' => (year, 1),
            'C' => (year / 100, 2),
            'y' => (year % 100, 2),
            'm' => (month, 2),
            'd' | 'e' => (day, 2),
            'j' => (day_of_year + 1, 3),
            'H' | 'k' => (hour, 2),
            'I' | 'l' => ((hour + 11) % 12 + 1, 2),
            'M' => (self.seconds / 60 % 60, 2),
            'S' => (self.seconds % 60, 2),
            'L' => (0, 3),
            'N' => (0, 9),
            's' => (self.timestamp(), 1),
            'u' => (from_monday + 1, 1),
            'w' => (from_sunday, 1),
            'U' => ((day_of_year + 7 - from_sunday) / 7, 2),
            'W' => ((day_of_year + 7 - from_monday) / 7, 2),
            'G' => (week_year(), 1),
            'V' => ((thursday - days_to(week_year(), 1)) / 7 + 1, 2),
            'A' => return Some(weekday.into()),
            'a' => return Some(weekday[..3].into()),
            'B' => return Some(MONTHS[month as usize - 1].into()),
            'b' | 'h' => return Some(MONTHS[month as usize - 1][..3].into()),
            'p' => return Some(if hour < 12 { "AM" } else { "PM" }.into()),
            'P' => return Some(if hour < 12 { "am" } else { "pm" }.into()),
            'Z' if self.offset == 0 => return Some("UTC".into()),
            'z' | 'Z' => {
                let (sign, minutes) =
                    (if self.offset < 0 { '-' } else { '+' }, self.offset.abs() / 60);
                let colon = if flags.contains(':') { ":" } else { "" };
                return Some(format!("{sign}{:02}{colon}{:02}", minutes / 60, minutes % 60));
            }
            '%' => return Some("%".into()),
            _ => return shorthand(letter).map(|pattern| self.format(pattern)),
        };
        let has_spaces = flags.contains('_') || "ekl".contains(letter) && !flags.contains('0');
        Some(match (flags.contains('-'), has_spaces) {
            (true, _) => number.to_string(),
            (false, true) => format!("{number:width$}"),
            (false, false) => format!("{number:0width$}"),
        })
    }
}

fn shorthand(letter: char) -> Option<&'static str> {
    Some(match letter {
        'F' => "%Y-%m-%d",
        'T' | 'X' => "%H:%M:%S",
        'D' | 'x' => "%m/%d/%y",
        'R' => "%H:%M",
        'r' => "%I:%M:%S %p",
        'c' => "%a %b %e %H:%M:%S %Y",
        'n' => "\n",
        't' => "\t",
        _ => return None,
    })
}

/// The days from the start of 1970 to the start of a month.
fn days_to(year: i64, month: i64) -> i64 {
    // With March as the first month, a leap day is the last of its year.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 - 719_468
}

/// The parts of a date that have been read so far.
#[derive(Default)]
struct Reading {
    year: Option<i64>,
    month: Option<i64>,
    day: Option<i64>,
    seconds: Option<i64>,
    offset: Option<i64>,
}

impl Reading {
    /// Takes in one lower-case word, or fails if no date could hold it.
    fn word(&mut self, word: &str) -> Option<()> {
        let names = |name: &&str| {
            word.len() >= 3 && name.to_lowercase().starts_with(word.trim_end_matches('.'))
        };
        let rest = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':' || c == '.');
        let number = &word[..word.len() - rest.len()];
        if let Some(zone) = word.strip_prefix(['+', '-']) {
            let digits = zone.replace(':', "");
            let zone = numbers(&digits, ':')?[0] * if digits.len() <= 2 { 100 } else { 1 };
            let sign = if word.starts_with('-') { -1 } else { 1 };
            self.offset = Some(sign * (zone / 100 * 3600 + zone % 100 * 60));
        } else if let "z" | "utc" | "gmt" = word {
            self.offset.get_or_insert(0);
        } else if let "am" | "pm" = word {
            self.seconds = Some(self.seconds? % (DAY / 2) + if word == "pm" { DAY / 2 } else { 0 });
        } else if number.contains(':') || matches!(rest, "am" | "pm") {
            let parts = numbers(number.split('.').next()?, ':')?;
            self.seconds =
                Some(parts.iter().zip([3600, 60, 1]).map(|(part, unit)| part * unit).sum());
            return if rest.is_empty() { Some(()) } else { self.word(rest) };
        } else if let Some(separator @ ('-' | '/')) = rest.chars().next() {
            let (date, time) = word.split_once('t').unzip();
            let &[year, month, day] = numbers(date.unwrap_or(word), separator)?.as_slice() else {
                return None;
            };
            (self.year, self.month, self.day) = (Some(year), Some(month), Some(day));
            return time.map_or(Some(()), |time| self.word(time));
        } else if !number.is_empty() && matches!(rest, "" | "st" | "nd" | "rd" | "th") {
            let number = numbers(number.trim_end_matches('.'), ':')?[0];
            *if number > 31 { &mut self.year } else { &mut self.day } = Some(number);
        } else if let Some(month) = MONTHS.iter().position(names) {
            self.month = Some(month as i64 + 1);
        } else if word != "at" && !WEEKDAYS.iter().any(names) {
            return None;
        }
        Some(())
    }

    fn finish(self) -> Option<Moment> {
        let today = Moment::today().date();
        let (month, day) = match self.month {
            Some(month) => (month, self.day.unwrap_or(1)),
            None => self.seconds.map(|_| (today.1, today.2))?,
        };
        let seconds = self.seconds.unwrap_or(0);
        ((1..=12).contains(&month) && (1..=31).contains(&day) && seconds < DAY).then(|| {
            let days = days_to(self.year.unwrap_or(today.0), month) + day - 1;
            Moment { days, seconds, offset: self.offset.unwrap_or(0) }
        })
    }
}

/// One or more small numbers with `separator` between them.
fn numbers(text: &str, separator: char) -> Option<Vec<i64>> {
    text.split(separator).map(|part| part.parse::<u16>().ok().map(i64::from)).collect()
}
