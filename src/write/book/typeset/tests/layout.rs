//! Where things land on the sheets: wide tables, other scripts, pictures and breaks.

use super::{A_AND_B, BOOK, Pdf, SQUARE, Sheet};

impl Sheet {
    fn is_turned(&self) -> bool {
        self.width > self.height
    }

    /// The left edge, the baseline and the right edge of the first run that holds `text`.
    #[track_caller]
    fn find(&self, text: &str) -> (f64, f64, f64) {
        let (_, start, end) = self.runs.iter().find(|(run, ..)| run.contains(text)).expect(text);
        (start.x.to_pt(), start.y.to_pt(), *end)
    }
}

impl Pdf {
    #[track_caller]
    fn assert_nothing_overprints(&self) {
        for sheet in &self.sheets {
            let runs: Vec<_> =
                sheet.runs.iter().filter(|(run, ..)| !run.trim().is_empty()).collect();
            for (index, (text, start, end)) in runs.iter().enumerate() {
                for (other, other_start, other_end) in &runs[..index] {
                    let overlap = end.min(*other_end) - start.x.max(other_start.x).to_pt();
                    let is_level = (start.y - other_start.y).to_pt().abs() < 4.0;
                    assert!(!is_level || overlap < 1.0, "{text:?} is over {other:?}");
                }
            }
        }
    }
}

/// A table whose cells are `word` and their column's number, in rows named `first` and `second`.
fn table(columns: usize, word: &str) -> String {
    let row = |name: &str, word: &str| {
        format!("|{name}|{}\n", (1..columns).map(|x| format!("{word}{x} ok|")).collect::<String>())
    };
    [row("name", "Heat"), "|-".repeat(columns) + "|\n", row("first", word), row("second", word)]
        .concat()
}

fn prefixed(prefix: &str, text: &str) -> String {
    text.lines().map(|line| format!("{prefix}{line}\n")).collect()
}

#[test]
fn a_wide_table_turns_its_sheet_and_takes_its_heading_along() {
    let wide = table(16, "glaze");
    let page = format!(
        "# A\n{}## Cones\nAs measured.\n\n{wide}\n## More\n{wide}\nAfter.\n",
        "filler\n\n".repeat(9)
    );
    let pdf = Pdf::clean(&[("a.md", &page)]);
    let turned: Vec<_> = pdf.sheets.iter().map(Sheet::is_turned).collect();
    assert_eq!(turned, [false, false, false, true, false]);
    assert_eq!(["Cones", "More", "After."].map(|text| pdf.sheet_of(text)), [3, 3, 4]);
    assert_eq!(pdf.text().matches("glaze15").count(), 4);
    pdf.assert_fits();
    pdf.assert_nothing_overprints();
}

#[test]
fn a_block_that_holds_little_but_a_wide_table_turns_with_it() {
    let wide = table(16, "glaze");
    for block in [
        format!("> [!NOTE]\n> Lead.\n>\n{}", prefixed("> ", &wide)),
        format!("1. Lead.\n\n{}", prefixed("   ", &wide)),
        format!("<details><summary>Lead.</summary>\n\n{wide}\n</details>\n"),
        format!("<div lang=de>Lead.\n\n{wide}\n</div>\n"),
        format!(
            "{{{{#tabs}}}}\n{{{{#tab name=\"Lead.\"}}}}\n{wide}{{{{#endtab}}}}\n{{{{#endtabs}}}}\n"
        ),
    ] {
        let pdf = Pdf::clean(&[("a.md", &format!("# A\n{block}\nAfter.\n"))]);
        let turned =
            ["Lead.", "glaze15", "After."].map(|text| pdf.sheets[pdf.sheet_of(text)].is_turned());
        assert_eq!(turned, [true, true, false], "{block}");
        assert!(!pdf.text().contains("Continued"));
        pdf.assert_fits();
    }
}

#[test]
fn a_table_that_no_sheet_can_hold_is_split_with_its_words_whole() {
    let wide = table(45, "vitrification");
    // So much text keeps its quotation upright.
    let quoted = format!("> {}\n>\n{}", "Much prose. ".repeat(200), prefixed("> ", &wide));
    for (table, is_turned) in [(wide, true), (quoted, false)] {
        let pdf = Pdf::clean(&[("a.md", &format!("# A\n{table}"))]);
        let text = pdf.text();
        assert!((1..45).all(|x| text.contains(&format!("vitrification{x}"))), "{text}");
        assert_eq!(text.matches("second").count(), text.matches("Continued").count() + 1);
        assert!(text.contains("Continued") && pdf.sheets[2].is_turned() == is_turned);
        pdf.assert_fits();
        pdf.assert_nothing_overprints();
    }
}

#[test]
fn code_keeps_its_direction_among_right_to_left_words() {
    let page = "# A\nדלת `--heat=9;` חלון `one()` `two()` קיר\n";
    for language in ["he", "en"] {
        let settings = format!("language = \"{language}\"");
        let pdf = Pdf::clean(&[("trifold.toml", &settings), ("a.md", page)]);
        let sheet = &pdf.sheets[2];
        // A run has one direction, so its punctuation has not moved to the other end.
        let [heat, one, two] = ["--heat=9;", "one()", "two()"].map(|code| sheet.find(code).0);
        assert!(two < one && one < heat, "{language}");
    }
}

#[test]
fn code_in_a_plain_title_keeps_its_direction() {
    let pdf = Pdf::clean(&[
        ("book.toml", "[book]\ntitle = \"T\"\nlanguage = \"he\"\n"),
        ("src/SUMMARY.md", "- [דלת `Box<T>` קיר `--heat`](a.md)\n"),
        ("src/a.md", "Text.\n## חלון `fire()`\n"),
    ]);
    for (sheet, code) in [(1, "Box<T>"), (1, "--heat"), (1, "fire()"), (2, "Box<T>")] {
        // A run has one direction.
        assert!(pdf.sheets[sheet].runs.iter().any(|(run, ..)| run.contains(code)), "{code}");
    }
}

#[test]
fn a_reading_stands_over_its_base() {
    let page = "# A\nSo <ruby>kama<rp>(</rp><rt>kiln</rt><rp>)</rp>do<rt>earth</rt></ruby> hot.\n";
    let pdf = Pdf::clean(&[("a.md", page)]);
    let sheet = &pdf.sheets[2];
    for (base, reading) in [("kama", "kiln"), ("do", "earth")] {
        let (base, reading) = (sheet.find(base), sheet.find(reading));
        assert!((base.0 + base.2 - reading.0 - reading.2).abs() < 1.0 && reading.1 < base.1 - 7.0);
        assert!((base.1 - sheet.find("hot").1).abs() < 0.1);
    }
    assert!(!sheet.text.contains('('));
}

#[test]
fn cjk_lines_are_justified() {
    // One ideograph is enough to tell, and no font for more may be installed.
    let page = format!("# 窑\n{}\n", "kiln a porcelain of glazes ".repeat(30));
    for (language, is_justified) in [("zh", true), ("en", false)] {
        let settings = format!("language = \"{language}\"");
        let pdf = Pdf::of(&[("trifold.toml", &settings), ("a.md", &page), ("b.md", "# B\n")]);
        let sheet = &pdf.sheets[pdf.sheet_of("porcelain")];
        let lines = sheet.runs.iter().filter(|(run, ..)| run.contains("kiln"));
        let ends: Vec<_> = lines.map(|(.., end)| *end).take(5).collect();
        assert_eq!(ends.iter().all(|end| (end - ends[0]).abs() < 0.5), is_justified, "{ends:?}");
    }
}

#[test]
fn an_icon_is_drawn_on_its_line() {
    let page = "# A\nPress <i class=\"fas fa-gear\"></i> twice.\n";
    let pdf = Pdf::clean(&[BOOK, A_AND_B, ("src/a.md", page), ("src/b.md", "# B\n")]);
    let sheet = &pdf.sheets[2];
    let (before, after) = (sheet.find("Press"), sheet.find("twice."));
    assert!(sheet.pictures.len() == 1 && sheet.pictures[0].contains("<path d=\"M"));
    assert!((before.1 - after.1).abs() < 0.1 && (6.0..14.0).contains(&(after.0 - before.2)));
}

#[test]
fn serif_text_in_an_svg_gets_a_serif_font() {
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' width='90' height='90'>\
        <text font-family='serif'>cone</text></svg>";
    let pdf = Pdf::clean(&[("a.md", "# A\n![](s.svg)\n"), ("s.svg", svg)]);
    let family = pdf.sheets[2].pictures[0].split("<text font-family=").nth(1).unwrap();
    assert!(["'Times", "'Tinos", "'Liber"].iter().any(|name| family.starts_with(name)), "{family}");
}

#[test]
fn a_video_is_a_link_without_its_apology() {
    let page = "# A\n<video controls><source src=\"https://example.org/v.mp4\">Sorry, your browser…</video>\n";
    let pdf = Pdf::clean(&[("a.md", page)]);
    assert!(pdf.text().contains("v.mp4") && !pdf.text().contains("Sorry"));
    assert!(pdf.urls().contains(&"https://example.org/v.mp4"));
}

#[test]
fn an_object_that_is_an_image_is_shown() {
    let page = "# A\n<object data=\"s.svg\">Sorry</object> <embed src=\"s.svg\">\n";
    let pdf = Pdf::clean(&[("a.md", page), ("s.svg", SQUARE)]);
    assert!(pdf.sheets[2].pictures.len() == 2 && !pdf.text().contains("Sorry"));
}

/// A chapter for each way in which `block` can fall near the foot of a sheet, with `N` its number.
fn near_the_foot(block: &str) -> Pdf {
    let page = |n: usize| {
        format!("# A\n{}\n\n{}", "line  \n".repeat(n + 33), block.replace('N', &n.to_string()))
    };
    let pages: Vec<_> = (0..10).map(|n| (format!("{n}.md"), page(n))).collect();
    Pdf::clean(&pages.iter().map(|(path, page)| (&**path, &**page)).collect::<Vec<_>>())
}

#[test]
fn a_label_and_a_caption_stay_with_their_listing() {
    let code = "x\n".repeat(9);
    let pdf = near_the_foot(&format!(
        "<span class=\"filename\">File labelN.rs</span>\n\n```\ntopN\n{code}```\n"
    ));
    assert!(
        (0..10).all(|n| pdf.sheet_of(&format!("label{n}")) == pdf.sheet_of(&format!("top{n}")))
    );
    assert!(pdf.sheets.len() > 13, "no listing fell at the foot of a sheet");

    let pdf = near_the_foot("```\nendN\n```\n\n<span class=\"caption\">captionN</span>\n");
    assert!(
        (0..10).all(|n| pdf.sheet_of(&format!("end{n}")) == pdf.sheet_of(&format!("caption{n}")))
    );
}

#[test]
fn a_long_listing_is_divided_with_three_lines_and_its_caption_on_a_sheet() {
    for length in [11, 14] {
        let rows: String = (1..=length).map(|row| format!("rowN-{row}.\n")).collect();
        let pdf = near_the_foot(&format!("```\n{rows}```\n\n<p class=caption>captionN</p>\n"));
        let mut divided = 0;
        for n in 0..10 {
            let row = |row| pdf.sheet_of(&format!("row{n}-{row}."));
            assert_eq!((row(1), row(length - 2)), (row(3), pdf.sheet_of(&format!("caption{n}"))));
            divided += row(length) - row(1);
        }
        assert!(divided > 0);
    }
}

#[test]
fn a_heading_has_more_than_one_line_under_it() {
    let pdf = near_the_foot("## HeadN\nBy a potter.\n\nbodyN  \nmore  \nmore\n");
    assert!(
        (0..10).all(|n| pdf.sheet_of(&format!("Head{n}")) == pdf.sheet_of(&format!("body{n}")))
    );
}

#[test]
fn a_row_of_empty_sections_fills_the_sheet() {
    let page = format!("# A\nSoon.\n## First\n{}", "## Empty\n".repeat(40));
    let pdf = Pdf::clean(&[("a.md", &page)]);
    assert_eq!(pdf.sheet_of("First"), pdf.sheet_of("Soon."));
}

#[test]
fn a_formula_stays_with_the_words_that_lead_into_it() {
    let pdf = near_the_foot("whereN\n$$\\frac{\\text{topN}}{\\sum_i^n b}$$\nholds.\n");
    assert!(
        (0..10).all(|n| pdf.sheet_of(&format!("where{n}")) == pdf.sheet_of(&format!("top{n}")))
    );
}

#[test]
fn a_picture_shrinks_rather_than_leave_half_a_sheet_empty() {
    let tall = r#"<svg xmlns="http://www.w3.org/2000/svg" width="900" height="1400"/>"#;
    let pictures = |lines| {
        let page = format!("# A\n{}\n\n![t](t.svg)\n", "line  \n".repeat(lines));
        let pdf = Pdf::clean(&[("a.md", &page), ("t.svg", tall)]);
        pdf.sheets[2..].iter().map(|sheet| sheet.pictures.len()).collect::<Vec<_>>()
    };
    assert_eq!((pictures(18), pictures(36)), (vec![1], vec![0, 1]));
}

#[test]
fn a_long_listing_and_a_long_line_lose_nothing_by_being_divided() {
    let lines: String = (0..130).map(|n| format!("row {n}\n")).collect();
    let line: String = (0..1200).map(|n| format!("{n},")).collect();
    let pdf = Pdf::clean(&[("a.md", &format!("# A\n```\n{lines}{line}\n```\n"))]);
    let body = pdf.sheets[2..].iter().map(|sheet| sheet.text.rsplit_once('\n').unwrap().0);
    let bare = |text: &str| text.replace(|c: char| c.is_whitespace() || c == 'A', "");
    assert_eq!(bare(&body.collect::<String>()), bare(&(lines + &line)));
    // Typst takes quadratic time over a paragraph. The long line takes two, and the rows five.
    assert_eq!(pdf.count("P"), 7);
    pdf.assert_fits();
    pdf.assert_nothing_overprints();
}

#[test]
fn a_formula_that_is_taller_than_a_sheet_goes_on_or_shrinks() {
    let rows: String = (100..170).map(|n| format!("x &= {n} \\\\\n")).collect();
    for (environment, is_divided) in [("aligned", true), ("align", true), ("pmatrix", false)] {
        let page = format!("# A\n$$\\begin{{{environment}}}{rows}\\end{{{environment}}}$$\n");
        let pdf = Pdf::clean(&[("a.md", &page)]);
        assert_eq!(pdf.sheet_of("169") > pdf.sheet_of("100"), is_divided, "{environment}");
        pdf.assert_fits();
    }
}

#[test]
fn a_fraction_has_the_bar_that_it_asks_for() {
    let thickest = |tex: &str| {
        let pdf = Pdf::clean(&[("a.md", &format!("Title\n\n$${tex}$$\n"))]);
        pdf.sheets[2].strokes.iter().copied().fold(0.0, f64::max)
    };
    assert!(thickest(r"\frac{a}{b}") < 1.0);
    for tex in [r"{a \above{3pt} b}", r"\genfrac(){3pt}{1}{a}{b}"] {
        assert!((2.5..3.5).contains(&thickest(tex)), "{tex}");
    }
}

#[test]
fn formulas_take_the_room_of_their_symbols_and_not_of_their_source() {
    let row = "|$\\mathsf{\\alpha}_{\\mathrm{i}}$".repeat(10);
    let paragraph = "so $\\frac{a_i^2}{\\sqrt{b}}$ ".repeat(150);
    let page = format!("# A\n{row}|\n{}|\n{row}|\n\n{paragraph}\n", "|-".repeat(10));
    let pdf = Pdf::clean(&[("a.md", &page)]);
    assert!(!pdf.sheets.iter().any(Sheet::is_turned));
    assert_eq!(pdf.count("P"), 1, "the paragraph is divided");
}

#[test]
fn notes_stay_under_a_heading_that_has_nothing_else() {
    let pdf = Pdf::clean(&[("a.md", "# A\nHot[^n]\n## References\n[^n]: Leach.\n")]);
    let sheet = &pdf.sheets[2];
    assert!(sheet.find("Leach.").1 - sheet.find("References").1 < 40.0);
}

#[test]
fn an_svg_with_a_damaged_image_inside_spoils_nothing_else() {
    let image = "<image href='data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4'/>";
    let svg =
        format!("<svg xmlns='http://www.w3.org/2000/svg' width='90' height='90'>{image}</svg>");
    let pdf = Pdf::of(&[("a.md", "# A\n![cone](s.svg)\n"), ("s.svg", &svg)]);
    let [warning] = &pdf.warnings[..] else { panic!("{:?}", pdf.warnings) };
    assert!(warning.contains("`s.svg`") && pdf.text().contains("[cone]"), "{warning}");
}

#[test]
fn a_picture_has_the_size_that_its_style_or_its_class_gives_it() {
    let css = ".staff .photo { height: 60px } .capped { max-width: 3.75rem; max-height: 80px }";
    let tags = ["height=60", "class=photo height=80", "class=capped", "style=max-height:60px", ""];
    let page = tags.map(|attributes| format!("<p><img src=s.svg {attributes}></p>\n\n")).concat();
    let settings = ("trifold.toml", "css = ['own.css']");
    let pdf = Pdf::clean(&[settings, ("own.css", css), ("a.md", &page), ("s.svg", SQUARE)]);
    let heights = &pdf.sheets[2].picture_heights;
    let in_pixels = Vec::from_iter(heights.iter().map(|own| (own / heights[4] * 90.0).round()));
    assert_eq!(in_pixels, [60.0, 60.0, 60.0, 60.0, 90.0]);
}
