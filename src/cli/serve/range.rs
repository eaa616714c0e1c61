//! Reads the `Range` header, with which a browser seeks in a video.

use std::ops::Range;

/// What to send of a file.
#[derive(Debug, PartialEq)]
pub enum Portion {
    Whole,
    Part(Range<u64>),
    /// The range lies past the end.
    Nothing,
}

/// The portion of a file of `length` bytes that `header` asks for. A server may ignore the header,
/// and this one does if it is malformed or has several ranges.
pub fn portion(header: &str, length: u64) -> Portion {
    let Some((first, last)) = header.strip_prefix("bytes=").and_then(|rest| rest.split_once('-'))
    else {
        return Portion::Whole;
    };
    let range = match (first.parse::<u64>(), last.parse::<u64>()) {
        (Ok(first), Ok(last)) if first <= last => first..last.saturating_add(1).min(length),
        (Ok(first), _) if last.is_empty() => first..length,
        (_, Ok(count)) if first.is_empty() => length.saturating_sub(count)..length,
        _ => return Portion::Whole,
    };
    if range.is_empty() { Portion::Nothing } else { Portion::Part(range) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_range_is_read() {
        for (header, expected) in [
            ("bytes=0-1", Portion::Part(0..2)),
            ("bytes=4-", Portion::Part(4..10)),
            ("bytes=-3", Portion::Part(7..10)),
            ("bytes=-30", Portion::Part(0..10)),
            ("bytes=8-18446744073709551615", Portion::Part(8..10)),
            ("bytes=10-", Portion::Nothing),
            ("bytes=-0", Portion::Nothing),
            ("bytes=5-2", Portion::Whole),
            ("bytes=0-1,4-5", Portion::Whole),
            ("lines=0-1", Portion::Whole),
        ] {
            assert_eq!(portion(header, 10), expected, "{header}");
        }
    }
}
