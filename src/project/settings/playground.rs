//! Whether a reader can run and edit blocks of Rust, and where they are run.

use serde::Serialize;

use crate::base::value::Value;

/// The settings of the Playground. Its script gets them under the same names.
#[derive(Clone, Debug, PartialEq, Hash, Serialize)]
pub struct Playground {
    /// Whether any block has a Run button.
    pub is_on: bool,
    /// Whether a block has one without asking for it.
    pub runnable: bool,
    /// Whether the blocks that say `editable` are.
    pub editable: bool,
    /// Whether those blocks have line numbers.
    pub line_numbers: bool,
    /// Whether blocks in any language have a Copy button.
    pub copyable: bool,
    /// That of a block which names none.
    pub edition: String,
    /// The server, without a final slash.
    pub url: String,
}

impl Default for Playground {
    fn default() -> Self {
        Self {
            is_on: false,
            runnable: false,
            editable: false,
            line_numbers: false,
            copyable: true,
            edition: "2024".into(),
            url: "https://play.rust-lang.org".into(),
        }
    }
}

impl Playground {
    /// What a `book.toml` asks for, with mdBook's defaults.
    pub fn of_book(config: &Value) -> Self {
        let html = config.get("output").get("html");
        let tables = [html.get("playground"), html.get("playpen")];
        let flag = |key| tables.iter().find_map(|table| table.get(key).as_bool());
        Self {
            is_on: true,
            runnable: flag("runnable").unwrap_or(true),
            editable: flag("editable").unwrap_or(false),
            line_numbers: flag("line-numbers").unwrap_or(false),
            copyable: flag("copyable").unwrap_or(true),
            edition: config.get("rust").get("edition").to_text().unwrap_or("2015".into()),
            ..Self::default()
        }
    }

    /// Turns running and editing on or off. A book that has it on already keeps its own choices.
    pub fn switch(&mut self, is_on: bool) {
        if is_on != self.is_on {
            (self.is_on, self.runnable, self.editable) = (is_on, is_on, is_on);
        }
    }
}
