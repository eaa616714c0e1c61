//! Recognises the syntax of tools that trifold does not read, which a page would show as text.

use crate::base::diagnostic::Problem;

/// The warning for the paragraph that `text` starts with, if another tool gives it a meaning.
pub fn warning(text: &str, offset: usize) -> Option<Problem> {
    const CALLOUT: &str = "write a callout as a quotation that opens with `> [!NOTE]`";
    const TABS: &str = "write tabs with `{{#tabs}}` and `{{#tab name=\"A\"}}`";
    const INCLUDE: &str = "include a file with `{{#include FILE}}`";
    const PLAIN: &str = "write it in Markdown or HTML";

    let has_word_after = |marks: &[char]| {
        text.trim_start_matches(marks)
            .trim_start_matches([' ', '{'])
            .starts_with(char::is_alphabetic)
    };
    let (syntax, tool, hint) = match text.as_bytes() {
        [b'!', b'!', b'!', ..] if has_word_after(&['!']) => ("!!! note", "MkDocs", CALLOUT),
        [b'?', b'?', b'?', ..] if has_word_after(&['?', '+']) => ("??? note", "MkDocs", CALLOUT),
        [b'=', ..] if text.starts_with("=== \"") => ("=== \"Tab\"", "MkDocs", TABS),
        [b'-', ..] if text.starts_with("--8<--") => ("--8<--", "MkDocs", INCLUDE),
        [b':', b':', b':', ..] if has_word_after(&[':']) => {
            ("::: tip", "Docusaurus, VitePress or MyST", CALLOUT)
        }
        [b'{', b'{', b'<' | b'%', ..] => ("{{< shortcode >}}", "Hugo", PLAIN),
        [b'{', b'%', ..] => ("{% tag %}", "Jekyll, GitBook or Zola", PLAIN),
        [b'i', b'm', ..] if is_import(text) => ("import A from 'a'", "MDX", PLAIN),
        _ => return None,
    };
    let message = format!("`{syntax}` is syntax of {tool}, and is shown as text");
    Some(Problem { is_site_wide: true, ..Problem::warning(offset, message, hint) })
}

/// The warning for the `<!-- cmdrun .. -->` of mdbook-cmdrun, which would vanish like any comment.
pub fn unrun_command(offset: usize) -> Problem {
    let hint = "add `[preprocessor.cmdrun]` to `book.toml` and pass `--allow-run cmdrun`, or make \
        the text with `Build::transform`";
    Problem::warning(offset, "this command is not run, so its output is missing", hint)
}

fn is_import(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default();
    line.starts_with("import ") && (line.contains(" from '") || line.contains(" from \""))
}
