//! Reads a date and a time word by word, in whichever order they stand.

use super::{DAY, MONTHS, Moment, WEEKDAYS, days_to};

/// The parts of a date that have been read so far.
#[derive(Default)]
pub struct Reading {
    year: Option<i64>,
    month: Option<i64>,
    day: Option<i64>,
    seconds: Option<i64>,
    pub offset: Option<i64>,
}

impl Reading {
    /// Reads lower-case text.
    pub fn of(text: &str) -> Option<Self> {
        let mut reading = Self::default();
        let mut words = text.split([' ', ',']).filter(|word| !word.is_empty());
        words.try_for_each(|word| reading.word(word)).map(|()| reading)
    }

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

    pub fn finish(self) -> Option<Moment> {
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
