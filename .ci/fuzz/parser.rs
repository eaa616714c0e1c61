//! Fuzzes the parser that the environment variable `PARSER` names. `src/testing/exercise.rs` lists them.

#![no_main]

use std::sync::LazyLock;

static PARSER: LazyLock<fn(&str)> = LazyLock::new(|| {
    let name = std::env::var("PARSER").unwrap_or_default();
    let found = trifold::exercise::PARSERS.iter().find(|parser| parser.name == name);
    found.expect("set PARSER to the name of a parser").run
});

libfuzzer_sys::fuzz_target!(|text: &str| PARSER(text));
