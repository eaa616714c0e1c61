//! Tells what was typed from what was printed, in a block of code that has prompts.

use crate::document::highlight::{self, Class};
use crate::document::tree::Code;

/// A line without its prompt.
#[derive(Default)]
struct Line {
    text: String,
    has_prompt: bool,
}

/// What a reader would paste: the commands alone. `None` if that is all that the block holds.
pub fn commands(code: &Code) -> Option<String> {
    let lines = lines(code);
    let is_remark =
        |line: &&Line| !line.has_prompt && matches!(line.text.trim().as_bytes(), [] | [b'#', ..]);
    let is_transcript =
        ["console", "session", "terminal"].iter().any(|name| code.language.contains(name));
    // A script may quote a command further down.
    if !is_transcript && !lines.iter().find(|line| !is_remark(line))?.has_prompt {
        return None;
    }

    let (mut typed, mut rest) = (Vec::new(), lines.iter());
    while let Some(first) = rest.find(|line| line.has_prompt) {
        let mut last = first.text.as_str();
        typed.push(last);
        let mut waiting = Waiting::after(last, None);
        while let Some(line) = waiting.is_some().then(|| rest.next()).flatten() {
            // A shell shows this prompt while it waits for the rest of a command.
            last = line.text.trim_prefix("> ");
            typed.push(last);
            waiting = Waiting::after(last, waiting);
        }
    }
    (typed.len() < lines.len() || lines.iter().any(|line| line.text.starts_with("> ")))
        .then(|| typed.join("\n"))
}

/// Why a command goes on past the end of a line.
#[derive(Clone, Copy)]
enum Waiting<'a> {
    NextLine,
    Quote(char),
    /// For the line that ends a here-document, a loop or a condition.
    Word(&'a str),
}

impl<'a> Waiting<'a> {
    fn after(line: &'a str, before: Option<Self>) -> Option<Self> {
        let mut quote = match before {
            Some(Self::Word(word)) => {
                return before.filter(|_| line.trim_matches('\t').trim_end() != word);
            }
            Some(Self::Quote(quote)) => Some(quote),
            _ => None,
        };
        let (mut previous, mut end) = (' ', line.len());
        for (at, c) in line.char_indices() {
            match (quote, c) {
                _ if previous == '\\' && quote != Some('\'') => {}
                (Some(open), _) => quote = Some(open).filter(|&open| open != c),
                // An apostrophe inside a word is likelier to be prose.
                (None, '"' | '\'') if !previous.is_alphanumeric() => quote = Some(c),
                (None, '#') if previous == ' ' => {
                    end = at;
                    break;
                }
                _ => {}
            }
            previous = c;
        }
        let command = line[..end].trim_end();
        let goes_on = ["\\", "|", "&&"].iter().any(|sign| command.ends_with(sign));
        let word = || here_document(command).or_else(|| block_end(command)).map(Self::Word);
        quote.map(Self::Quote).or_else(word).or(goes_on.then_some(Self::NextLine))
    }
}

/// The word after `<<`, if a command has one.
fn here_document(command: &str) -> Option<&str> {
    let rest = command.split_once("<<")?.1.trim_start_matches(['-', ' ', '\'', '"', '\\']);
    let word = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    word.starts_with(char::is_uppercase).then_some(word)
}

/// The word that ends the loop or the condition which a command opens, if it does.
fn block_end(command: &str) -> Option<&'static str> {
    match command.split_whitespace().next()? {
        "for" | "while" | "until" if command.ends_with("do") => Some("done"),
        "if" if command.ends_with("then") => Some("fi"),
        _ => None,
    }
}

/// The lines that are shown.
fn lines(code: &Code) -> Vec<Line> {
    let (mut lines, mut line, mut index) = (Vec::new(), Line::default(), 0);
    highlight::tokens(&code.language, &code.text, &mut |class, token| {
        for part in token.split_inclusive('\n') {
            match class {
                Some(Class::Prompt) if line.text.trim().is_empty() => {
                    line = Line { text: String::new(), has_prompt: true }
                }
                _ => line.text.push_str(part.trim_end_matches('\n')),
            }
            if part.ends_with('\n') {
                let mut line = std::mem::take(&mut line);
                // Python's prompt for a further line, which its lexer does not know.
                if code.text.starts_with(">>> ")
                    && (line.text == "..." || line.text.starts_with("... "))
                {
                    line = Line {
                        text: line.text.get(4..).unwrap_or_default().into(),
                        has_prompt: true,
                    };
                }
                lines.extend(code.hidden.binary_search(&index).is_err().then_some(line));
                index += 1;
            }
        }
    });
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_was_typed_is_copied() {
        for (language, text, expected) in [
            ("console", "$ ls\na b\n$ make \\\n  all\ndone\n", Some("ls\nmake \\\n  all")),
            ("console", "Welcome\nme@kiln:~$ ls\n", Some("ls")),
            ("console", "$ cat <<EOF\nit's\nEOF\nit's\n", Some("cat <<EOF\nit's\nEOF")),
            ("console", "$ echo 'a\n> b'\na\nb\n", Some("echo 'a\nb'")),
            ("console", "$ for a; do\n>   ls\n> done\nb\n", Some("for a; do\n  ls\ndone")),
            ("sh", "# First\n$ ls # it's short\na\n", Some("ls # it's short")),
            ("python", ">>> if a:\n...     b\n1\n", Some("if a:\n    b")),
            ("console", "$ ls\n$ pwd\n", None),
            ("sh", "cd kiln\n$ make\n", None),
        ] {
            let code = Code { language: language.into(), text: text.into(), ..Code::default() };
            assert_eq!(commands(&code).as_deref(), expected, "{text}");
        }
    }
}
