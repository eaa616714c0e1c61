//! Hands the theme's [`Words`] to templates and scripts, as text in each.

use minijinja::value::Kwargs;
use minijinja::{Error, ErrorKind, Value};

use crate::base::escape;
use crate::base::words::{self, Words};
use crate::project::settings::Settings;

/// A template's `say("key", blank=value)`. If a value is HTML, so is the result.
pub fn say(settings: &Settings, key: &str, values: &Kwargs) -> Result<Value, Error> {
    let Some(word) = settings.words.find(key) else {
        return Err(Error::new(
            ErrorKind::InvalidOperation,
            format!("the theme has no word `{key}`"),
        ));
    };
    if !word.contains('{') {
        return Ok(word.into());
    }
    // Among right-to-left words, the parts of a date or a version would otherwise change places.
    let (open, close) =
        if settings.is_right_to_left() { ("\u{2068}", "\u{2069}") } else { ("", "") };
    let mut pieces: Vec<Value> = Vec::new();
    for (text, blank) in words::parts(word) {
        pieces.push(text.into());
        if let Some(blank) = blank {
            pieces.extend([open.into(), values.get::<Value>(blank)?, close.into()]);
        }
    }
    if !pieces.iter().any(Value::is_safe) {
        return Ok(pieces.iter().map(Value::to_string).collect::<String>().into());
    }
    let html = |piece: &Value| match piece.is_safe() {
        true => piece.to_string(),
        false => escape::html(&piece.to_string()),
    };
    Ok(Value::from_safe_string(pieces.iter().map(html).collect()))
}

/// Replaces each `{{ say("key") }}` in a template of HTML with its value, so that no page pays for
/// the call. A word that could be taken for the template's syntax is left to [`say`].
pub fn fill_template(template: &str, words: &Words) -> String {
    replace_calls(template, "{{ say(", |call| {
        let (quoted, rest) = call.split_once(") }}")?;
        let word = words.find(quoted.trim_matches(['"', '\'']))?;
        (!word.contains(['{', '\n'])).then(|| (escape::html(word), rest))
    })
}

/// Replaces each `themeWord("key")` and `themeForms("key")` in a script with its value, so that a
/// page loads no table and only the words that it uses.
pub fn fill_script(script: &str, words: &Words) -> String {
    replace_calls(script, "theme", |call| value_of_call(call, words))
}

/// `value` is given what follows each `opening`, and may return a replacement and what is left.
fn replace_calls<'a>(
    text: &'a str,
    opening: &str,
    value: impl Fn(&'a str) -> Option<(String, &'a str)>,
) -> String {
    let mut pieces = text.split(opening);
    let mut filled = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match value(piece) {
            Some((value, rest)) => filled.extend([&*value, rest]),
            None => filled.extend([opening, piece]),
        }
    }
    filled
}

/// The JSON for a call that `text` opens with, after its `theme`, and what follows the call.
fn value_of_call<'a>(text: &'a str, words: &Words) -> Option<(String, &'a str)> {
    let (function, rest) = text.split_once("(\"")?;
    let (key, rest) = rest.split_once("\")")?;
    let word = words.find(key)?;
    let value = match function {
        "Word" => escape::script_json(&word),
        "Forms" => {
            let forms = words.forms(key).chain([("other", word), ("language", words.counts_in())]);
            escape::script_json(&forms.collect::<std::collections::BTreeMap<_, _>>())
        }
        _ => return None,
    };
    Some((value, rest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::words::OwnWord;

    #[test]
    fn only_fixed_words_are_put_into_a_template() {
        let own = [("next", "<b>"), ("menu", "{% if")];
        let words =
            Words::new("en", &own.map(|(key, text)| OwnWord::new("en", key, text).unwrap()));
        let kept = "{{ say('menu') }} {{ say('part', number=1) }} {{ say('next') | upper }}";
        let filled = fill_template(&["{{ say('next') }} ", kept].concat(), &words);
        assert_eq!(filled, ["&lt;b&gt; ", kept].concat());
    }
}
