//! Runs the examples in the text files of `tests/spec/`.
//!
//! A file is prose with examples in it. Whatever follows `@@ example` on its line is passed on as
//! options, and space around the two outputs is ignored.
//!
//! ```text
//! @@ example OPTIONS
//! the input
//! @@ gives
//! the output
//! @@ end
//! ```

/// Asserts that `run`, given each example's options and input, gives its output.
#[track_caller]
pub fn check(spec: &str, run: impl Fn(&str, &str) -> String) {
    // Git may check the file out with CRLF.
    let spec = spec.replace("\r\n", "\n");
    let mut failures = Vec::new();
    let examples: Vec<_> = spec.match_indices("@@ example").collect();
    for &(start, marker) in &examples {
        let line = spec[..start].lines().count() + 1;
        let parts = || {
            let (options, rest) = spec[start + marker.len()..].split_once('\n')?;
            let (input, rest) = rest.split_once("@@ gives\n")?;
            Some((options.trim(), input, rest.split_once("@@ end")?.0))
        };
        let Some((options, input, expected)) = parts() else {
            panic!("line {line}: unfinished example")
        };
        let actual = run(options, input);
        if actual.trim() != expected.trim() {
            failures.push(format!(
                "line {line}:\n{input}-- expected:\n{expected}-- got:\n{}\n",
                actual.trim()
            ));
        }
    }
    assert!(!examples.is_empty(), "the file has no examples");
    assert!(failures.is_empty(), "{} examples failed\n\n{}", failures.len(), failures.join("\n"));
}
