//! What a screen reader is given, and how a reader on paper finds a place.

use super::{A_AND_B, BOOK, Pdf, SQUARE};

impl Pdf {
    /// The values of a key such as `/S` in the PDF's dictionaries, in the file's order.
    fn values(&self, key: &str) -> Vec<&str> {
        let values =
            self.file.split(key).skip(1).map(str::trim_start).filter_map(|rest| {
                match rest.split_at_checked(1)? {
                    ("(", text) => text.split(')').next(),
                    ("/", name) => name.split(|c: char| !c.is_alphanumeric()).next(),
                    _ => None,
                }
            });
        values.collect()
    }

    pub(super) fn count(&self, tag: &str) -> usize {
        self.values("/S").iter().filter(|&&found| found == tag).count()
    }
}

#[test]
fn two_chapters_with_the_same_content_share_one_structure() {
    let page = "# Same\nSee `it`[^n] and [more](https://example.org/).\n\n#### Deep\n- a\n- b\n\n\
        > quoted\n\n| h |\n|---|\n| d |\n\n![A cone](s.svg)\n\n$$x^2$$\n\n```\ncode\n```\n\n[^n]: Noted.\n";
    let settings =
        ("book.toml", "[book]\ntitle = \"T\"\nlanguage = \"de-AT\"\n[preprocessor.katex]\n");
    let pdf = Pdf::clean(&[
        settings,
        A_AND_B,
        ("src/a.md", page),
        ("src/b.md", page),
        ("src/s.svg", SQUARE),
    ]);
    for (tag, count) in [
        ("Document", 1),
        ("TOCI", 4),
        ("H1", 3),
        ("H2", 2),
        ("L", 2),
        ("LI", 4),
        ("BlockQuote", 2),
        ("Table", 2),
        ("TH", 2),
        ("TD", 2),
        ("Figure", 2),
        ("Formula", 2),
        ("Code", 4),
        ("Note", 2),
    ] {
        assert_eq!(pdf.count(tag), count, "{tag}");
    }
    assert_eq!(pdf.values("/Alt"), ["A cone", "x^2", "A cone", "x^2"]);
    assert!(pdf.values("/Lang").contains(&"de-AT"));
    assert!(pdf.values("/Contents").iter().all(|description| !description.starts_with('#')));
}

#[test]
fn running_heads_and_page_numbers_are_not_read() {
    let page = format!("# Glazes\n{}", "filler\n\n".repeat(100));
    let pdf = Pdf::clean(&[("a.md", &page)]);
    let last = pdf.sheets.last().unwrap();
    assert_eq!(last.artifacts, format!("Glazes{}", pdf.sheets.len() - 2));
}

#[test]
fn heading_levels_have_no_gaps() {
    let pdf = Pdf::clean(&[("a.md", "# A\n## B\n##### C\n#### D\n## E\n")]);
    assert_eq!(["H2", "H3", "H4", "H5"].map(|tag| pdf.count(tag)), [2, 2, 0, 0]);
}

#[test]
fn a_style_from_before_the_tags_still_has_them() {
    let style = "#import \"sheets.typ\": book, contents, cover, divider, margins\n\
        #import \"content.typ\": opening, lead-in\n#let section(depth, body) = block(body)\n";
    let pdf = Pdf::clean(&[
        ("_theme/book/style.typ", style),
        ("a.md", "# A\n## B\n<ruby>a<rt>b</rt></ruby>\n"),
    ]);
    assert_eq!(pdf.count("H2"), 1);
}

#[test]
fn a_book_for_print_says_where_its_links_lead() {
    let a = "# A\nSee [safety](b.md#safety), [the web](https://example.org/a) and <https://example.org/b>.\n";
    let b = format!("# B\n{}## Safety\nGloves. Go [back](a.md).\n", "filler\n\n".repeat(90));
    let mut files = vec![BOOK, A_AND_B, ("src/a.md", a), ("src/b.md", &b)];
    assert!(!Pdf::clean(&files).text().contains("(p."));

    files.push(("trifold.toml", "print = true"));
    let pdf = Pdf::clean(&files);
    let (text, page) = (pdf.text(), pdf.sheet_of("Gloves.") - 1);
    assert!(
        text.contains(&format!("safety (p. {page}),")) && text.contains("back (p. 1)."),
        "{text}"
    );
    assert_eq!(["example.org/a", "example.org/b"].map(|url| text.matches(url).count()), [1, 1]);
}

#[test]
fn keywords_make_an_index_with_page_numbers() {
    let a = "---\nkeywords: [kiln, Écaille]\n---\n# A\n## Near\n{: index=\"kiln\" }\n";
    let b =
        format!("# B\n{}## Far\n{{: index=\"Kiln, ash\" }}\nEmbers.\n", "filler\n\n".repeat(60));
    let pdf = Pdf::clean(&[("a.md", a), ("b.md", &b)]);
    let (index, far) = (pdf.sheets.len() - 1, pdf.sheet_of("Embers."));
    let expected = format!("\nIndex\nA\nash, {0}\nE\nÉcaille, 1\nK\nkiln, 1, {0}\n", far - 1);
    assert!(pdf.sheets[index].text.starts_with(&expected), "{}", pdf.sheets[index].text);
    assert_eq!(pdf.follow(index, "ash").0, far);
    assert_eq!(pdf.follow(1, "Index").0, index);
    assert_eq!(pdf.bookmarks.last().unwrap(), "Index");
}

#[test]
fn a_sites_own_words_stay_text() {
    let settings = "[words.en]\ncontents = '#panic(\"*a*\") \\'\nchapter = 'C# {number}'";
    let book = ("book.toml", "[book]\ntitle = \"T\"\n");
    let pages = [("src/a.md", "# A\nText.\n"), ("src/b.md", "# B\nText.\n")];
    let text = Pdf::clean(&[book, ("trifold.toml", settings), A_AND_B, pages[0], pages[1]]).text();
    assert!(text.contains("#panic(\"*a*\") \\") && text.contains("C# 2"), "{text}");
}

#[test]
fn a_persian_book_counts_in_its_own_digits() {
    // The text is Latin, since no font for Persian may be installed.
    let pdf = Pdf::of(&[
        ("book.toml", "[book]\ntitle = \"T\"\nlanguage = \"fa\"\n"),
        ("trifold.toml", "print = true"),
        ("src/SUMMARY.md", "# Summary\n# Making\n- [A](a.md)\n  - [B](b.md)\n"),
        ("src/a.md", "---\nkeywords: [kiln]\n---\n# A\n7. Hot[^n], [see](b.md)\n\n[^n]: Noted.\n"),
        ("src/b.md", "# B\nText.\n"),
    ]);
    assert_eq!(pdf.bookmarks[..3], ["۱ Making", ">۱ A", ">>۱.۱ B"]);
    let text = pdf.text();
    assert!(text.contains('۷') && !text.contains(|c: char| c.is_ascii_digit()), "{text}");
}
