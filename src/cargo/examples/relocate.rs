//! Corrects the places in what rustdoc printed, so that each is one that the author can open.

use std::path::{MAIN_SEPARATOR, Path};

use super::{COPIES, Examples, Line, MODULE, Place, Test};

impl Examples {
    /// `printed` with the real file and line for each place in a copy under `folder`.
    pub fn relocate(&self, printed: &str, folder: &Path) -> String {
        let copies = format!("{}{MAIN_SEPARATOR}{COPIES}/", folder.display());
        let printed = printed.replace(&copies, "");
        // Each failure has a section, whose first line names the test.
        let sections = printed.split("\n---- ").map(|section| {
            let title = section.lines().next().unwrap_or_default();
            let test =
                self.0.iter().find(|test| title.contains(&format!("{MODULE}::{} ", test.name)));
            test.map_or_else(|| section.into(), |test| test.relocate(section))
        });
        sections.collect::<Vec<_>>().join("\n---- ")
    }
}

impl Test {
    fn relocate(&self, section: &str) -> String {
        let lines: Vec<_> = section.split('\n').collect();
        let copy = format!("{}:", self.copy());
        let mut is_in_example = false;
        let corrected = lines.iter().enumerate().map(|(index, &line)| {
            if line.trim_start().starts_with("--> ") || line.trim_start().starts_with("::: ") {
                is_in_example = line.contains(&copy);
            }
            let corrected = match line.split_once(&copy) {
                // A panic's line number is in the program that rustdoc generated, and is no use.
                Some((before, _)) if before.ends_with("panicked at ") => {
                    let Place { file, line } = &self.fence;
                    Some(format!(
                        "{}in the example at {file}:{line}:",
                        before.trim_end_matches("at ")
                    ))
                }
                Some((before, after)) => after.split_once(':').and_then(|(number, column)| {
                    let number = number.parse().ok()?;
                    let mut shown = lines[index..].iter().filter_map(|line| excerpt(line));
                    let code = shown.find(|&(n, _)| n == number).map_or("", |(_, code)| code);
                    let Place { file, line } = self.origin(number, code)?;
                    Some(format!("{before}{file}:{line}:{column}"))
                }),
                None => excerpt(line).filter(|_| is_in_example).and_then(|(number, code)| {
                    let width = line.len() - code.len();
                    Some(format!("{:>width$}{code}", self.origin(number, code)?.line))
                }),
            };
            corrected.unwrap_or_else(|| line.into())
        });
        corrected.collect::<Vec<_>>().join("\n")
    }

    /// Where the line that rustc shows as `number` and `code` was written. Rustdoc's count is off
    /// by a line or two for many examples, so the nearest line with that text wins.
    fn origin(&self, number: usize, code: &str) -> Option<&Place> {
        let counted = number.saturating_sub(self.fence.line + 1);
        let differs =
            |line: &Line| line.code().is_empty() || !code.trim_end().ends_with(line.code());
        let lines = self.lines.iter().enumerate();
        let nearest = lines.min_by_key(|(index, line)| (differs(line), index.abs_diff(counted)));
        nearest.map(|(_, line)| &line.origin)
    }
}

/// The number in the margin of a line of code that rustc shows, and what follows it.
fn excerpt(line: &str) -> Option<(usize, &str)> {
    let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let number = line[..line.len() - rest.len()].trim_start().parse().ok()?;
    [" |", " +", " -", " ~"].iter().any(|bar| rest.starts_with(bar)).then_some((number, rest))
}

#[cfg(test)]
mod tests {
    use super::super::tests::test;

    #[test]
    fn an_error_moves_to_the_line_that_has_its_code() {
        let test =
            test(&[("page.md", 11, "# use kiln::*;"), ("a.rs", 4, "a();"), ("a.rs", 5, "b();")]);
        assert_eq!(
            test.relocate(
                "  --> page.md:13:1\n   |\n13 | a();\n  --> lib.rs:9:1\n 9 | fn a(_: u8)"
            ),
            "  --> a.rs:4:1\n   |\n 4 | a();\n  --> lib.rs:9:1\n 9 | fn a(_: u8)"
        );
        assert_eq!(
            test.relocate("thread 'main' panicked at page.md:3:1:"),
            "thread 'main' panicked in the example at page.md:10:"
        );
    }
}
