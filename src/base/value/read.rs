//! Reads YAML and TOML, and says where they are wrong.

use std::borrow::Cow;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

use super::{Value, truth};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::limits;

/// A version of YAML.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Yaml {
    /// A bare `yes`, `no`, `on` or `off` is a truth value, as in Ruby.
    V1_1,
    /// Those are text, so that `country: NO` is Norway.
    V1_2,
}

impl Yaml {
    /// Reads YAML that starts on `first_line` of `file`.
    pub fn read(self, text: &str, file: &Path, first_line: usize) -> Result<Value> {
        let options = serde_saphyr::options! {
            // Ruby's parser takes both of these, so real sites have them.
            duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
            strict_indentation: false,
            strict_booleans: true,
            non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
            with_snippet: false,
            budget: serde_saphyr::budget! {
                max_nodes: limits::YAML_NODES,
                max_events: 3 * limits::YAML_NODES,
                max_depth: limits::NESTING,
                max_total_scalar_bytes: 4 * limits::TEXT_BYTES,
                // One anchor may well serve a thousand entries. The limits above bound the result.
                enforce_alias_anchor_ratio: false,
            },
        };
        serde_saphyr::from_str_with_options(&self.respell(text), options).map_err(|error| {
            let mut place = Location::file(file);
            if let Some(found) = error.location() {
                place.line = Some((found.line() as usize + first_line).saturating_sub(1));
                place.column = Some(found.column() as usize);
            }
            let rendered = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
            // The parser's own line number ignores whatever stands above the YAML.
            let reason = rendered.rsplit_once(" at line ").map_or(&*rendered, |(reason, _)| reason);
            let usual = match error.budget_breach() {
                Some(_) => "split the file, or use fewer aliases",
                None => {
                    "indent with spaces, and put quotes around a value that holds `: ` or \
                     starts with a symbol"
                }
            };
            let hint = syntax_hint(text, first_line, usual);
            Diagnostic::error(format!("invalid YAML: {reason}")).at(place).hint(hint)
        })
    }

    /// `text`, with the bare values that the parser would misread spelt so that it cannot.
    fn respell(self, text: &str) -> Cow<'_, str> {
        if !text.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| self.plain(word).is_some())
        {
            return text.into();
        }
        let (mut spelt, mut done) = (String::new(), 0);
        for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
            if let Event::Scalar {
                value: word, style: ScalarStyle::Plain { .. }, tag: None, ..
            } = event
                && let Some((plain, range)) = self.plain(&word).zip(span.byte_range())
                && text.get(range.clone()) == Some(&word)
                && !text[range.end..].trim_start_matches(' ').starts_with(':')
            {
                spelt.extend([&text[done..range.start], &plain]);
                done = range.end;
            }
        }
        (spelt + &text[done..]).into()
    }

    /// The plain spelling of a word, if it needs one.
    fn plain(self, word: &str) -> Option<String> {
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|c| c.is_ascii_digit());
        match word.split_once(['e', 'E']) {
            // `415e898` is the hash of a commit far more often than it is a number.
            Some((before, after)) if is_digits(before) && is_digits(after) => {
                Some(format!("'{word}'"))
            }
            _ if self == Self::V1_1 && word.len() <= 3 => truth(word).map(|flag| flag.to_string()),
            _ => None,
        }
    }
}

/// Reads the whole of a TOML file.
pub fn from_toml<T: DeserializeOwned>(text: &str, file: &Path) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        Diagnostic::error(format!("invalid TOML: {}", error.message()))
            .at(Location::offset(file, text, offset))
            .hint(syntax_hint(text, 1, "write `key = \"value\"`, with straight quotes around text"))
    })
}

/// `usual`, unless the syntax has a no-break space in it, as text copied from a web page may.
fn syntax_hint(text: &str, first_line: usize, usual: &str) -> String {
    let has_one = |line: &str| {
        ["\u{A0}=", ":\u{A0}", "=\u{A0}", "-\u{A0}"].iter().any(|pair| line.contains(pair))
            || line.trim_start_matches(' ').starts_with('\u{A0}')
    };
    text.lines().position(has_one).map_or(usual.into(), |index| {
        format!("line {} has a no-break space (U+00A0): type a plain one", first_line + index)
    })
}

/// The line that sets `key` or opens its table, looking from the offset `from` in a TOML file.
pub fn locate_toml_key(file: &Path, text: &str, from: usize, key: &str) -> Location {
    let is_key = |&(at, _): &(usize, &str)| {
        let (before, after) =
            (&text[..at], text[at + key.len()..].trim_start_matches(['"', '\'', ' ', '\t']));
        at >= from
            && !before.ends_with(|c: char| c.is_alphanumeric() || "-_/".contains(c))
            && after.starts_with(['=', ']', '.'])
    };
    text.match_indices(key)
        .find(is_key)
        .map_or_else(|| Location::file(file), |(at, _)| Location::offset(file, text, at))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn json(version: Yaml, text: &str) -> String {
        serde_json::to_string(&version.read(text, Path::new(""), 1).unwrap()).unwrap()
    }

    #[test]
    fn only_the_older_version_takes_bare_words_for_truth() {
        let text = "on: [é, No, 'no', y, no more]\nb: |-\n  no";
        assert_eq!(json(Yaml::V1_1, text), r#"{"on":["é",false,"no","y","no more"],"b":"no"}"#);
        assert_eq!(json(Yaml::V1_2, text), r#"{"on":["é","No","no","y","no more"],"b":"no"}"#);
    }

    #[test]
    fn a_hash_is_not_a_number() {
        assert_eq!(json(Yaml::V1_2, "[415e898, 12e3, 1.5e3]"), r#"["415e898","12e3",1500.0]"#);
    }

    #[test]
    fn one_anchor_may_serve_many_entries() {
        let text = format!("- &a x\n{}", "- *a\n".repeat(1000));
        assert_eq!(json(Yaml::V1_2, &text).matches('x').count(), 1001);
    }
}
