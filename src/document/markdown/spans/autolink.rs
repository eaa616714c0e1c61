//! URLs and e-mail addresses that stand bare in prose, by GitHub's rules.

use super::{Finder, Meaning};
use crate::document::markdown::{cjk, unescape};

/// No name of a host is longer.
const LONGEST_HOST: usize = 253;

impl Finder<'_> {
    /// Takes the link that has its `www.`, `://` or `@` at `at`.
    pub(super) fn autolink(&mut self, at: usize) -> Option<usize> {
        if self.place.links > 0 {
            return None;
        }
        let (before, rest) = self.text.split_at(at);
        // Nothing of an earlier token or span can be part of the link.
        let free = &before[self.done.max(self.tokens[0].start).min(at)..];
        let (start, length, scheme) = if rest.starts_with('@') {
            let (lead, length, scheme) = address(free, rest)?;
            (at - lead, lead + length, scheme)
        } else if rest.starts_with("www.") {
            let is_apart =
                |c: char| c.is_whitespace() || "*_~(|".contains(c) || cjk::is_unspaced(c);
            before.chars().next_back().is_none_or(is_apart).then_some(())?;
            (at, self.url(rest).filter(|&length| length > "www.".len())?, "http://")
        } else {
            let host = rest.strip_prefix("://")?;
            let name = &free[free.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len()..];
            ["http", "https", "ftp"].iter().find(|known| known.eq_ignore_ascii_case(name))?;
            (at - name.len(), name.len() + "://".len() + self.url(host)?, "")
        };
        let text = unescape(&self.text[start..start + length]).replace("&amp;", "&");
        let url = [scheme, &text].concat();
        self.take_inline(start..start + length, Meaning::Link { url, text })
    }

    /// How much of `rest`, which starts with a host, is a URL.
    fn url(&self, rest: &str) -> Option<usize> {
        let is_in_host = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
        let host = rest.chars().take(LONGEST_HOST).take_while(|&c| is_in_host(c));
        let host: String = host.collect();
        let mut last_labels = host.trim_end_matches(['.', '_']).rsplit('.').take(2);
        if !host.starts_with(char::is_alphanumeric) || last_labels.any(|name| name.contains('_')) {
            return None;
        }
        let ends = |&(at, c): &(usize, char)| match c {
            '<' | '`' => true,
            '|' => self.place.is_in_cell,
            '[' => rest[at + 1..].starts_with('^'),
            // Chinese has no space to end a URL with.
            _ => c.is_whitespace() || cjk::is_unspaced(c) && !c.is_alphanumeric(),
        };
        let end = rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at);
        Some(without_trailing_punctuation(&rest[..end]).len())
    }
}

/// A URL without the punctuation and closing brackets of the sentence around it.
fn without_trailing_punctuation(mut url: &str) -> &str {
    let unopened =
        |open, close| url.matches(close).count().saturating_sub(url.matches(open).count());
    let (mut round, mut square) = (unopened('(', ')'), unopened('[', ']'));
    while let Some(last) = url.chars().next_back() {
        let shorter = &url[..url.len() - last.len_utf8()];
        match last {
            '?' | '!' | '.' | ',' | ':' | '*' | '_' | '~' | '\'' | '"' | '\\' | '’' | '”' => {}
            ')' if round > 0 => round -= 1,
            ']' if square > 0 => square -= 1,
            ';' => {
                let lead = shorter.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
                if let Some(before_entity) = lead.strip_suffix('&') {
                    url = before_entity;
                    continue;
                }
            }
            _ => break,
        }
        url = shorter;
    }
    url
}

/// How much of `before` and of `rest`, which starts with `@`, is an address, and its missing scheme.
fn address(before: &str, rest: &str) -> Option<(usize, usize, &'static str)> {
    let is_in_host = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.');
    let lead = before.trim_end_matches(|c| is_in_host(c) || c == '+');
    let after = rest[1..].trim_start_matches(is_in_host);
    let host = rest[1..rest.len() - after.len()].trim_end_matches('.');
    let is_address = lead.len() < before.len()
        && !lead.ends_with(['/', '@'])
        && !after.starts_with('@')
        && host.contains('.')
        && host.ends_with(|c: char| c.is_ascii_alphabetic());
    let (lead, scheme) = lead.strip_suffix("mailto:").map_or((lead, "mailto:"), |lead| (lead, ""));
    is_address.then_some((before.len() - lead.len(), "@".len() + host.len(), scheme))
}
