//! The grammars that a site brings for its own languages, as `.sublime-syntax` files.

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use syntect::parsing::{SyntaxDefinition, SyntaxSet, SyntaxSetBuilder};

use super::scanner::Scanner;
use super::{Class, borrowed};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::digest::Digest;
use crate::base::url;
use crate::disk::input::Input;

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
        let (mut builder, mut texts) = (SyntaxSetBuilder::new(), Vec::new());
        for found in input.walk(folder, &keep, faults) {
            let (name, _) = url::split_extension(url::file_name(&found.path));
            let read = |text: String| {
                Ok((definition(name, &text).map_err(|f| f.in_file(&found.file))?, text))
            };
            match input.text(&found.file).and_then(read) {
                Ok((definition, text)) => {
                    builder.add(definition);
                    texts.push((name.to_owned(), text));
                }
                Err(fault) => faults.push(fault),
            }
        }
        Self { set: (!texts.is_empty()).then(|| builder.build().into()), key: Digest::of(&texts) }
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

/// The grammar in the file called `name`, which also answers to that name.
fn definition(name: &str, text: &str) -> Result<SyntaxDefinition> {
    let mut definition = SyntaxDefinition::load_from_str(text, true, Some(name)).map_err(|error| {
        Diagnostic::error(format!("cannot read this grammar: {error}"))
            .hint("check it against Sublime Text's syntax format; `extends` and `branch` are not read")
    })?;
    definition.file_extensions.push(name.into());
    Ok(definition)
}

/// Takes `text` as the rest of a grammar, and as code in that language. Panics unless the grammar
/// is refused with a hint, or gives pieces that together are the code.
#[cfg(any(test, fuzzing))]
pub fn exercise(text: &str) {
    let mut builder = SyntaxSetBuilder::new();
    match definition("own", &format!("scope: source.own\n{text}")) {
        Ok(definition) => builder.add(definition),
        Err(fault) => return assert!(fault.hint.is_some()),
    }
    let syntaxes = Syntaxes { set: Some(builder.build().into()), ..Syntaxes::default() };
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
