//! Runs a book's own preprocessors, by the protocol of mdBook 0.4 and 0.5.
//!
//! `book.toml` goes in, and the steps come out in the order in which mdBook would take them. A step
//! turns the book's items into new ones. Nothing is run unless whoever runs the build allows it.

mod order;
mod process;
mod protocol;

use std::path::{Path, PathBuf};
use std::process::Command;

use self::process::Ending;
pub use self::protocol::{Chapter, Context, Item};
use crate::base::diagnostic::{Diagnostic, Location, Result};
use crate::base::value::Value;
use crate::disk::input::Input;
use crate::project::program;

/// One thing that mdBook does to a book before it is rendered.
pub enum Step {
    /// Expands `{{#include}}` and its relatives.
    Links,
    /// Renames each `README.md` to `index.md`.
    Index,
    Run(Preprocessor),
}

/// A program that a book names.
pub struct Preprocessor {
    name: String,
    /// Its table in `book.toml`.
    table: Value,
    place: Location,
    /// The folder of `book.toml`.
    root: PathBuf,
}

/// The steps for the book in `root`, with those of its preprocessors that `runs` accepts.
pub fn steps(
    config: &Value,
    root: &Path,
    runs: &dyn Fn(&str) -> bool,
    locate: &dyn Fn(&str) -> Location,
) -> Result<Vec<Step>> {
    let names = order::of(config).map_err(|fault| fault.at(locate("preprocessor")))?;
    let step = |name: &str| match name {
        "links" => Some(Step::Links),
        "index" => Some(Step::Index),
        _ => runs(name).then(|| {
            Step::Run(Preprocessor {
                name: name.into(),
                table: config.get("preprocessor").get(name).clone(),
                place: locate(&format!("preprocessor.{name}")),
                root: root.into(),
            })
        }),
    };
    Ok(names.into_iter().filter_map(step).collect())
}

/// Whether a preprocessor's table lets it run for a web site.
pub fn is_for_html(table: &Value) -> bool {
    table.get("renderers").is_nil() || table.get("renderers").texts().iter().any(|r| r == "html")
}

/// Reads any text as a reply. If it is a book, a preprocessor that changes nothing gives it back.
#[cfg(any(test, fuzzing))]
pub fn exercise(text: &str) {
    let Ok(items) = protocol::reply(text.as_bytes(), &[]) else { return };
    let request = protocol::request(&Context::new(Path::new(""), &Value::Nil, false), &items);
    if let Ok((_, book)) = serde_json::from_slice::<(Value, serde_json::Value)>(&request) {
        assert_eq!(protocol::reply(book.to_string().as_bytes(), &items), Ok(items));
    }
}

impl Preprocessor {
    /// The items that it makes of `items`, or `None` if it has no part in this build.
    pub fn run(
        &self,
        context: &Context,
        items: &[Item],
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Option<Vec<Item>>> {
        if self.table.get("renderers").is_nil() {
            let asked = self.start(&["supports", "html"], Vec::new(), input, faults)?;
            match asked {
                Some(ending) if ending.status.success() => {}
                // The protocol's "no" is a silent 1, and a crash must not pass for that.
                Some(ending) if ending.status.code() != Some(1) || ending.has_complained() => {
                    return Err(self.failure(&ending));
                }
                _ => return Ok(None),
            }
        }
        let request = protocol::request(context, items);
        let Some(ending) = self.start(&[], request, input, faults)? else { return Ok(None) };
        if !ending.status.success() {
            return Err(self.failure(&ending));
        }
        let items = protocol::reply(&ending.stdout, items).map_err(|reason| {
            self.error(&format!("printed something other than a book: {reason}"))
                .hint("it must print only the book, as JSON, and any messages to standard error")
        })?;
        if ending.has_complained() {
            let message =
                format!("the preprocessor `{}` says:\n{}", self.name, ending.last_words());
            faults.push(Diagnostic::note(message));
        }
        Ok(Some(items))
    }

    /// Runs the program to its end. `None` if it is optional and not installed.
    fn start(
        &self,
        arguments: &[&str],
        request: Vec<u8>,
        input: &Input,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Option<Ending>> {
        let mut command = self.command(input)?;
        let child = match process::spawn(command.args(arguments)) {
            Ok(child) => child,
            Err(error) => {
                let program = command.get_program().display();
                let fault = self.error(&format!("cannot be started as `{program}`: {error}"));
                let fault = fault.hint("install it, or correct its `command`");
                if self.table.get("optional").as_bool() != Some(true) {
                    return Err(fault);
                }
                faults.push(Diagnostic::note(fault.message).at(self.place.clone()));
                return Ok(None);
            }
        };
        let stopped = |stop: process::Stop| self.error(&stop.reason).hint(stop.hint);
        process::finish(child, request).map(Some).map_err(stopped)
    }

    fn command(&self, input: &Input) -> Result<Command> {
        let line = self.table.get("command").to_text();
        let words = shlex::split(&line.unwrap_or_else(|| format!("mdbook-{}", self.name)));
        let Some([name, arguments @ ..]) = words.as_deref() else {
            let fault = self.error("has a `command` that is empty or has an unclosed quote");
            return Err(fault.hint("write it as you would in a shell"));
        };
        // Asking for a script has Cargo and the preview build again when that changes.
        let files = words.iter().flatten().map(|word| self.root.join(word));
        files.filter(|file| file.is_file()).for_each(|file| _ = input.is_file(&file));

        let is_path = Path::new(name).components().count() > 1;
        let mut command =
            program::detached(if is_path { self.root.join(name) } else { name.into() });
        command.args(arguments).current_dir(&self.root);
        // Many commands are `cargo run`, which would wait for ever for the lock of a running build.
        if let Some(scratch) = program::script_folder() {
            program::build_in(&mut command, &scratch.join("preprocessors"));
        }
        Ok(command)
    }

    fn failure(&self, ending: &Ending) -> Diagnostic {
        let message = format!("failed ({})\n{}", ending.status, ending.last_words());
        self.error(message.trim_end()).hint("correct it, or build without `--allow-run` for it")
    }

    fn error(&self, predicate: &str) -> Diagnostic {
        Diagnostic::error(format!("the preprocessor `{}` {predicate}", self.name))
            .at(self.place.clone())
    }
}
