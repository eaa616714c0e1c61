//! Prints a moment as Ruby's `strftime` does.

use super::{MONTHS, Moment, WEEKDAYS, days_to};

impl Moment {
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
