//! Patches.

use crate::document::highlight::Class;
use crate::document::highlight::scanner::Scanner;

pub fn patch(scanner: &mut Scanner) {
    const HEADERS: [&[u8]; 5] = [b"@@", b"+++ ", b"--- ", b"diff ", b"index "];
    while !scanner.rest().is_empty() {
        let line = scanner.line();
        let class = match line {
            _ if HEADERS.iter().any(|header| line.starts_with(header)) => Some(Class::Heading),
            [b'+' | b'>', ..] => Some(Class::Inserted),
            [b'-' | b'<', ..] => Some(Class::Deleted),
            [b'\\' | b'#', ..] => Some(Class::Comment),
            _ => None,
        };
        scanner.advance(line.len(), class);
        scanner.skip(1);
    }
}
