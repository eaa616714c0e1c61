//! The grammars that a site brings for its own languages, as `.sublime-syntax` files.

mod definition;
mod endless;
mod totals;

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use syntect::parsing::{SyntaxSet, SyntaxSetBuilder};

use super::scanner::Scanner;
use super::{Class, borrowed};
use crate::base::diagnostic::Diagnostic;
use crate::base::digest::Digest;
use crate::base::url;
use crate::disk::input::{Found, Input};

const EXTENSION: &str = "sublime-syntax";

/// A site's own grammars. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Syntaxes {
    set: Option<Arc<SyntaxSet>>,
    /// Covers their texts.
    key: Digest,
}

impl Syntaxes {
    /// Reads those in `folder`. One that cannot be read is reported and left out.
    pub fn load(folder: &Path, input: &Input, faults: &mut Vec<Diagnostic>) -> Self {
        let keep = |path: &str, is_folder| is_folder || url::has_extension(path, &[EXTENSION]);
        let mut files = Vec::new();
        for found in input.walk(folder, &keep, faults) {
            match input.text(&found.file) {
                Ok(text) => files.push((found, text)),
                Err(fault) => faults.push(fault),
            }
        }
        Self::of(&files, faults)
    }

    fn of(files: &[(Found, String)], faults: &mut Vec<Diagnostic>) -> Self {
        let (mut definitions, mut origins) = (Vec::new(), Vec::new());
        for (Found { path, file }, text) in files {
            let (name, _) = url::split_extension(url::file_name(path));
            match definition::read(name, text, file) {
                Ok(definition) => {
                    definitions.push(definition);
                    origins.push(file);
                }
                Err(fault) => faults.push(fault),
            }
        }
        while let Some((index, reason)) = endless::find(&definitions) {
            definitions.remove(index);
            let fault = Diagnostic::error(format!("this grammar would never finish: {reason}"));
            faults.push(fault.in_file(origins.remove(index)).hint("break that circle"));
        }
        if definitions.is_empty() {
            return Self::default();
        }
        let mut builder = SyntaxSetBuilder::new();
        definitions.into_iter().for_each(|definition| builder.add(definition));
        let texts = Vec::from_iter(files.iter().map(|(found, text)| (&found.path, text)));
        Self { set: Some(builder.build().into()), key: Digest::of(&texts) }
    }

    /// As [`tokens`](super::tokens), with these grammars before all others.
    pub fn tokens(&self, language: &str, code: &str, emit: &mut dyn FnMut(Option<Class>, &str)) {
        let own =
            self.set.as_ref().and_then(|set| Some((set, set.find_syntax_by_token(language)?)));
        let Some((set, syntax)) = own else { return super::tokens(language, code, emit) };
        let mut scanner = Scanner::new(code, emit);
        borrowed::lex_with(syntax, set, &mut scanner);
        scanner.finish();
    }
}

/// Takes `text` as the rest of a grammar, and as code in that language. Panics unless the grammar
/// is refused with a hint, or gives pieces that together are the code.
#[cfg(any(test, fuzzing))]
pub fn exercise(text: &str) {
    let (found, mut faults) =
        (Found { path: "own".into(), file: Path::new("own").into() }, Vec::new());
    let syntaxes = Syntaxes::of(&[(found, format!("scope: source.own\n{text}"))], &mut faults);
    assert!(syntaxes.set.is_some() || faults[0].hint.is_some());
    let mut joined = String::new();
    syntaxes.tokens("own", text, &mut |_, piece| joined.push_str(piece));
    assert_eq!(joined, text);
}

impl PartialEq for Syntaxes {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Hash for Syntaxes {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}
