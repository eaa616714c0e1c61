//! Finds the macros that a site's JavaScript gives to MathJax or KaTeX.
//!
//! No script is run. Only a literal is read, as in `macros: { RR: "\\mathbb{R}" }`, and only up to
//! the first entry that is computed.

use super::Definitions;

impl Definitions {
    /// Adds the macros of each such literal in `text`, which may also be HTML around a script.
    pub fn define_from_script(&mut self, text: &str) {
        let mut script = Script(text);
        // MathJax 2 has `Macros`, and its successors and KaTeX have `macros`.
        while let Some((before, after)) = script.0.split_once("acros") {
            script.0 = after.trim_start_matches(['"', '\'']);
            if before.ends_with(['m', 'M']) && script.eat(':') && script.eat('{') {
                while script.entry(self).is_some() && script.eat(',') {}
            }
        }
    }
}

/// The text that is left to read. It never goes back, so the time is linear.
struct Script<'a>(&'a str);

impl Script<'_> {
    /// Reads `name: "body"` or `name: ["body", 2]`.
    fn entry(&mut self, definitions: &mut Definitions) -> Option<()> {
        let name = self.string().unwrap_or_else(|| self.word().into());
        self.eat(':').then_some(())?;
        let is_list = self.eat('[');
        let body = self.string()?;
        let mut is_plain = true;
        if is_list {
            let count = if self.eat(',') { self.word().parse().ok()? } else { 0 };
            is_plain = count == Definitions::parameters(&body);
            // A third item is the default of an optional argument.
            while self.eat(',') && self.string().is_some() {
                is_plain = false;
            }
            self.eat(']').then_some(())?;
        }
        self.skip_blanks();
        if is_plain && self.0.starts_with([',', '}']) {
            definitions.define(&format!("\\{}", name.trim_prefix('\\')), &body);
        }
        Some(())
    }

    fn string(&mut self) -> Option<String> {
        let quote = ['"', '\'', '`'].into_iter().find(|&quote| self.eat(quote))?;
        let (mut rest, mut string) = (std::mem::take(&mut self.0).chars(), String::new());
        loop {
            match rest.next()? {
                '\\' => string.push(match rest.next()? {
                    'n' | 'r' | 't' => ' ',
                    escaped => escaped,
                }),
                end if end == quote => break,
                other => string.push(other),
            }
        }
        self.0 = rest.as_str();
        Some(string)
    }

    /// A name or a number.
    fn word(&mut self) -> &str {
        self.skip_blanks();
        let end = self.0.find(|c: char| !c.is_alphanumeric()).unwrap_or(self.0.len());
        let word;
        (word, self.0) = self.0.split_at(end);
        word
    }

    /// Passes `mark` if it comes next, and says whether it did.
    fn eat(&mut self, mark: char) -> bool {
        self.skip_blanks();
        self.0.strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }

    /// Passes spaces and comments.
    fn skip_blanks(&mut self) {
        loop {
            self.0 = self.0.trim_start();
            let end = match self.0.get(..2) {
                Some("//") => "\n",
                Some("/*") => "*/",
                _ => return,
            };
            self.0 = self.0[2..].split_once(end).map_or("", |(_, rest)| rest);
        }
    }
}

/// Takes `text` as a script, and as the body of a macro in one. Panics unless that body comes back.
#[cfg(any(test, fuzzing))]
pub fn exercise(text: &str) {
    let mut definitions = Definitions::default();
    definitions.define_from_script(text);
    let escaped = text.replace('\\', r"\\").replace('"', "\\\"");
    definitions.define_from_script(&format!("macros: {{ a: \"{escaped}\" }}"));
    assert_eq!(&*definitions.macros[r"\a"], text);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_written_out_is_defined() {
        for (script, expected) in [
            (r#"TeX: { Macros: { R: "\\bf R", b: ['{#1}', 1,], } }"#, r"\R=\bf R \b={#1}"),
            (r#"{ "macros" : { '\\a': "1", /* b: "2", */ "\\c": `3` } }"#, r"\a=1 \c=3"),
            ("macros: {\n  // It's a: '1',\n  b: ['2'] // Two.\n}", r"\b=2"),
            ("macros: { a: ['#1', 2], b: ['#1', 1, 'x'], c: '3' }", r"\c=3"),
            ("macros: { a: '1', b: '2' + more, c: '3' } macros: { d: '4' }", r"\a=1 \d=4"),
            ("It's across: { a: '1' } macros: all, macros: { b: '2", ""),
        ] {
            let mut definitions = Definitions::default();
            definitions.define_from_script(script);
            let found = definitions.macros.iter().map(|(name, body)| format!("{name}={body}"));
            assert_eq!(Vec::from_iter(found).join(" "), expected, "{script}");
        }
    }
}
