//! Checks what is drawn on the sheets, which needs no reader of PDF files.

#![allow(clippy::disallowed_methods, reason = "tests set up real files")]

mod layout;
mod structure;

use std::fs;

use typst::foundations::NativeElement;
use typst::introspection::{Introspector, Location, Tag};
use typst::layout::{Frame, FrameItem, Point, Transform};
use typst::model::{Destination, HeadingElem};
use typst::pdf::ArtifactElem;
use typst::visualize::ImageKind;

use super::*;
use crate::Build;
use crate::disk::input::{Bounds, Input};
use crate::write::book::Plan;

/// A laid-out book.
struct Pdf {
    sheets: Vec<Sheet>,
    /// Each with a `>` for every level under the first.
    bookmarks: Vec<String>,
    warnings: Vec<String>,
    /// The file, whose dictionaries are not compressed.
    file: String,
}

#[derive(Default)]
struct Sheet {
    /// With `\n` wherever the baseline changes.
    text: String,
    /// Where each stretch of text starts and ends.
    runs: Vec<(String, Point, f64)>,
    links: Vec<(Point, Destination)>,
    /// The source of each SVG.
    pictures: Vec<String>,
    /// How high each of those is.
    picture_heights: Vec<f64>,
    /// How thick each line is.
    strokes: Vec<f64>,
    /// The text that a screen reader skips.
    artifacts: String,
    /// The artifact that the reading of the sheet is in.
    artifact: Option<Location>,
    width: f64,
    height: f64,
}

impl Pdf {
    fn of(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let source = crate::disk::input::real_path(folder.path());
        for (path, text) in files {
            fs::create_dir_all(source.join(path).parent().unwrap()).unwrap();
            fs::write(source.join(path), text).unwrap();
        }
        let report = Build::new().source(&source).dry_run(true).run();
        let bounds = Bounds { project: vec![source.clone()], allowed: vec![], outputs: vec![] };
        let (input, faults) = (Input::new(bounds), &mut Vec::new());
        let theme = Theme::load(&source.join("_theme"), &input, faults);
        let plan = Plan::load(&source, &input, faults);
        let book =
            Book::new(report.site.clone().unwrap(), &plan, &Default::default(), None, faults);
        let cache = Cache::default();
        let typesetter = Typesetter {
            book: &book,
            resources: Resources::new(&book, &theme),
            sizes: &Sizes::of(&book.site, "", &input, &cache),
            input: &input,
            cache: &cache,
        };
        let (document, mut notices) =
            typesetter.lay_out(&pool().unwrap(), &|_, _| ()).map_err(Diagnostic::from).unwrap();

        let file = String::from_utf8_lossy(&export(&document, &mut notices).unwrap()).into();

        let headings = document.introspector().query(&HeadingElem::ELEM.select());
        let bookmarks =
            headings.iter().filter_map(|found| found.to_packed::<HeadingElem>()).map(|heading| {
                let level = heading.resolve_level(Default::default()).get();
                ">".repeat(level - 1) + &heading.body.plain_text()
            });
        Self {
            sheets: document.pages().iter().map(|page| Sheet::of(&page.frame)).collect(),
            file,
            bookmarks: bookmarks.collect(),
            warnings: notices.iter().map(|notice| book.locate(notice).to_string()).collect(),
        }
    }

    /// As [`of`](Self::of), and asserts that nothing is lacking.
    #[track_caller]
    fn clean(files: &[(&str, &str)]) -> Self {
        let pdf = Self::of(files);
        assert_eq!(pdf.warnings, [""; 0]);
        pdf
    }

    fn text(&self) -> String {
        self.sheets.iter().map(|sheet| &*sheet.text).collect()
    }

    /// The index of the last sheet that has `text`.
    #[track_caller]
    fn sheet_of(&self, text: &str) -> usize {
        self.sheets.iter().rposition(|sheet| sheet.text.contains(text)).expect(text)
    }

    /// The sheet, and the text from there on, that the first link on or after `text` leads to.
    #[track_caller]
    fn follow(&self, sheet: usize, text: &str) -> (usize, String) {
        let sheet = &self.sheets[sheet];
        let (_, start, _) = sheet.runs.iter().find(|(run, ..)| run.contains(text)).expect(text);
        let is_near = |at: &Point| (at.y - start.y).to_pt().abs() < 13.0 && at.x >= start.x;
        let link = sheet
            .links
            .iter()
            .filter(|(at, _)| is_near(at) && at.y < start.y)
            .min_by_key(|(at, _)| at.x);
        let Some((_, Destination::Position(to))) = link else { panic!("no link: {link:?}") };
        let runs = self.sheets[to.page.get() - 1].runs.iter();
        let after = runs.skip_while(|(_, at, _)| at.y.to_pt() < to.point.y.to_pt() - 1.0);
        (to.page.get() - 1, after.map(|(run, ..)| &**run).collect())
    }

    fn urls(&self) -> Vec<&str> {
        let links = self.sheets.iter().flat_map(|sheet| &sheet.links);
        links
            .filter_map(|(_, to)| if let Destination::Url(url) = to { Some(&***url) } else { None })
            .collect()
    }

    /// Asserts that no text is much beyond the margins.
    #[track_caller]
    fn assert_fits(&self) {
        for sheet in &self.sheets {
            for (text, start, end) in &sheet.runs {
                assert!(start.x.to_pt() > 70.0 && *end < sheet.width - 70.0, "{text:?} sticks out");
                assert!((20.0..sheet.height - 20.0).contains(&start.y.to_pt()), "{text:?} is off");
            }
        }
    }
}

impl Sheet {
    fn of(frame: &Frame) -> Self {
        let (width, height) = (frame.width().to_pt(), frame.height().to_pt());
        let mut sheet = Self { width, height, ..Self::default() };
        sheet.read(frame, Transform::identity());
        sheet
    }

    fn read(&mut self, frame: &Frame, transform: Transform) {
        for (position, item) in frame.items() {
            let at = position.transform(transform);
            match item {
                FrameItem::Group(group) => {
                    let moved = transform.pre_concat(Transform::translate(position.x, position.y));
                    self.read(&group.frame, moved.pre_concat(group.transform));
                }
                FrameItem::Text(text) => {
                    if self.runs.last().is_none_or(|(_, last, _)| !last.y.approx_eq(at.y)) {
                        self.text.push('\n');
                    }
                    self.text.push_str(&text.text);
                    self.artifacts.extend(self.artifact.map(|_| &*text.text));
                    self.runs.push((text.text.to_string(), at, (at.x + text.width()).to_pt()));
                }
                FrameItem::Link(destination, _) => self.links.push((at, destination.clone())),
                FrameItem::Image(image, size, _) => {
                    self.picture_heights.push(size.y.to_pt() * transform.sy.get());
                    let ImageKind::Svg(svg) = image.kind() else { panic!("a sheet holds pixels") };
                    self.pictures.push(String::from_utf8_lossy(svg.data()).into());
                }
                FrameItem::Tag(tag @ Tag::Start(element, _)) if element.is::<ArtifactElem>() => {
                    self.artifact.get_or_insert(tag.location());
                }
                FrameItem::Tag(tag) => _ = self.artifact.take_if(|open| *open == tag.location()),
                FrameItem::Shape(shape, _) => {
                    self.strokes
                        .extend(shape.stroke.as_ref().map(|stroke| stroke.thickness.to_pt()));
                }
            }
        }
    }
}

const BOOK: (&str, &str) = ("book.toml", "[book]\ntitle = \"T\"\n");
const A_AND_B: (&str, &str) = ("src/SUMMARY.md", "- [A](a.md)\n- [B](b.md)\n");
const SQUARE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"/>"#;

#[test]
fn one_footnote_label_serves_two_chapters() {
    let pdf = Pdf::clean(&[
        BOOK,
        A_AND_B,
        ("src/a.md", "# A\nHot[^n]\n\nagain[^n]\n\n[^n]: Wear gloves.[^n]\n"),
        ("src/b.md", "# B\nDusty[^n]\n\n[^n]: Wear a mask.\n"),
    ]);
    for note in ["Wear gloves.", "Wear a mask."] {
        assert_eq!(pdf.text().matches(note).count(), 1);
    }
    let dusty = pdf.sheet_of("Dusty");
    let (sheet, text) = pdf.follow(dusty, "Dusty");
    assert!(sheet == dusty && text.contains("Wear a mask.") && !text.contains("Dusty"), "{text}");
}

#[test]
fn links_between_chapters_lead_to_their_heading() {
    let b = format!("# B\n{}## Safety\nsecond\n", "filler\n\n".repeat(200));
    let a = "# A\n[far](b.md#safety)\n\n[web](https://example.org/a) [file](notes.txt)\n## Safety\nfirst\n";
    let pdf =
        Pdf::clean(&[BOOK, A_AND_B, ("src/a.md", a), ("src/b.md", &b), ("src/notes.txt", "")]);
    let (sheet, text) = pdf.follow(pdf.sheet_of("far"), "far");
    assert_eq!(sheet, pdf.sheet_of("second"));
    assert!(text.starts_with("Safetysecond"), "{text}");
    assert_eq!(pdf.urls(), ["https://example.org/a"]);
}

#[test]
fn nothing_runs_off_the_sheet_or_lacks_a_glyph_unsaid() {
    let cells = format!("|{}", "porcelain slip kiln ".repeat(5)).repeat(8);
    let page = format!(
        "# A\n```\n{}ENDCODE\n{}\n```\n\n{}|\n{}|\n{cells}ENDCELL|\n\n{}\n\n`{}`\n\n{} deep\n\n$${}z$$\n\n```\nλ ├─ \u{10FFFD}\n```\n",
        "slip ".repeat(60),
        ".".repeat(300),
        "|h".repeat(8),
        "|-".repeat(8),
        "W".repeat(200),
        "set_heat".repeat(40),
        ">".repeat(60),
        "a+".repeat(80),
    );
    let pdf = Pdf::of(&[("a.md", &page)]);
    for marker in ["ENDCODE", "ENDCELL", "deep", "λ ├─"] {
        assert!(pdf.text().contains(marker), "{marker}");
    }
    pdf.assert_fits();
    let [warning] = &pdf.warnings[..] else { panic!("{:?}", pdf.warnings) };
    assert!(warning.contains("a.md:20:") && warning.contains("U+10FFFD"), "{warning}");
}

#[test]
fn contents_bookmarks_and_margins_agree_with_the_body() {
    let summary = "# Making\n- [Clay](a.md)\n  - [Storing](b.md)\n  - [Again](a.md#wedging)\n";
    let a = format!("# Clay\nKeep damp.\n## Wedging\n{}", "filler\n\n".repeat(60));
    let pdf = Pdf::clean(&[
        BOOK,
        ("src/SUMMARY.md", &format!("# Summary\n{summary}")),
        ("src/a.md", &a),
        ("src/b.md", "No heading here.\n# Bags\n"),
    ]);
    assert_eq!(pdf.bookmarks, ["I Making", ">1 Clay", ">>Wedging", ">>1.1 Storing", ">>>Bags"]);
    assert_eq!(pdf.text().matches("Keep damp.").count(), 1);
    let storing = pdf.sheet_of("No heading here.");
    assert_eq!(pdf.follow(1, "1.1").0, storing);
    // The title page and the contents come before page 1.
    let number = storing - 1;
    assert!(
        pdf.sheets[1]
            .text
            .lines()
            .any(|line| line.contains("Storing") && line.ends_with(&number.to_string()))
    );
    let margins = format!("\n1\u{2002}Clay1.1\u{2002}Storing\n{number}");
    assert!(pdf.sheets[storing].text.ends_with(&margins), "{}", pdf.sheets[storing].text);
}

#[test]
fn a_long_table_repeats_its_header() {
    let page = format!("# A\n| Cone | Heat |\n|---|---|\n{}", "| six | hot |\n".repeat(60));
    let pdf = Pdf::clean(&[("a.md", &page)]);
    let with = |text| pdf.sheets.iter().filter(|sheet| sheet.text.contains(text)).count();
    assert_eq!((with("Cone"), with("six")), (2, 2));
}

#[test]
fn text_is_never_code() {
    let text = r#"#panic() ] } ") $x @ref <l> \u{41} // */ "#.trim();
    let page = format!("---\ntitle: '{text}'\n---\n`{text}`\n```\n{text}\n```\n");
    let pdf = Pdf::clean(&[("trifold.toml", &format!("title = '{text}'")), ("a.md", &page)]);
    // The title page, the contents, the heading, the span and the block.
    let bare = |text: &str| text.split_whitespace().collect::<String>();
    assert_eq!(bare(&pdf.text()).matches(&bare(text)).count(), 5, "{}", pdf.text());
}

#[test]
fn raw_html_keeps_its_text_links_images_and_tables() {
    let page = r#"# A
<div><blink>one <a href="https://example.org/">two</a></blink><img src="s.svg" alt=""></div>
<table>three<tr><td rowspan="9">four<td>five<tr><td colspan="99">six<tr><td><td><td>seven</table>
<details><summary>eight</summary><ul>nine<li>ten</ul></details>
<pre>eleven <b>twelve</b></pre>
<svg width="9" height="9" viewBox="0 0 1 1"><circle r="1"/></svg>
<img alt="" src="data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7">
<script>unseen()</script><p hidden>unseen</p>

```rust
# unseen();
thirteen();
```
"#;
    let pdf = Pdf::clean(&[("a.md", page), ("s.svg", SQUARE)]);
    for word in "one two three four five six seven eight nine ten eleven twelve thirteen".split(' ')
    {
        assert!(pdf.text().contains(word), "{word}");
    }
    assert!(!pdf.text().contains("unseen"));
    assert_eq!((pdf.urls(), pdf.sheets[2].pictures.len()), (vec!["https://example.org/"], 3));
}

#[test]
fn an_unusable_image_leaves_its_label_and_a_warning() {
    let page = "# A\n![cone](bad.png)\n\n![b](https://example.org/b.png) ![c](https://example.org/c.png)\n";
    let pdf = Pdf::of(&[("a.md", page), ("bad.png", "not an image")]);
    assert!(pdf.text().contains("[cone]") && pdf.text().contains("[b] [c]"));
    let [bad, remote] = &pdf.warnings[..] else { panic!("{:?}", pdf.warnings) };
    assert!(bad.contains("a.md:2:") && bad.contains("`bad.png`"), "{bad}");
    assert!(remote.contains("a.md:4:") && remote.contains("remote images"), "{remote}");
}

#[test]
fn maths_is_set_as_maths() {
    let formulas = [
        r"\frac{1}{x^2_i} \sqrt[3]{y} \binom{n}{k} \not\in \mathbb{R} \mathbf{v} \color{red} z",
        r"\sum_{i=0}^n \left( a \middle| b \right. \big[ \lim_{x \to 0} \text{a\#b} \quad \coloneqq",
        r"\hat a \check a \tilde a \acute a \grave a \dot a \ddot a \breve a \bar a \vec a \mathring a",
        r"\widehat{ab} \widetilde{ab} \overleftarrow{ab} \overleftrightarrow{ab} \overleftharpoon{ab}",
        r"\overline{a} \underline{a} \overbrace{a}^b \underbrace{a}_b \overset{!}{=} {} x^{}",
        r"\begin{aligned} a &= \begin{pmatrix} 1 & 2 \\ 3 \end{pmatrix} \\ &= \begin{cases} 1 & x \end{cases} \end{aligned}",
        r"\begin{array}{r|l} \hline a & b \\ \end{array} \displaystyle \mathcal{A} \mathsf{b}",
    ];
    let page: String = formulas.iter().map(|tex| format!("$${tex}$$\n\nSo ${tex}$.\n\n")).collect();
    let text = Pdf::clean(&[("a.md", &page)]).text();
    assert!(
        text.contains('∑') && text.contains('ℝ') && text.contains('𝑥') && !text.contains('\\'),
        "{text}"
    );
}

#[test]
fn a_page_that_fails_keeps_its_words_and_spoils_no_other() {
    let style =
        "#import \"sheets.typ\": *\n#import \"content.typ\": *\n#let quotation(body) = panic()\n";
    let pdf = Pdf::of(&[
        ("_theme/book/style.typ", style),
        ("g/README.md", "# G\n- listed\n\n[on](odd.md#x)"),
        ("g/odd.md", "# Odd\n> quoted\n## X\n"),
    ]);
    assert!(pdf.text().contains("•") && pdf.text().contains("quoted"));
    assert_eq!(pdf.follow(pdf.sheet_of("listed"), "on").0, pdf.sheet_of("quoted"));
    let [warning] = &pdf.warnings[..] else { panic!("{:?}", pdf.warnings) };
    assert!(
        warning.contains("odd.md") && warning.contains("line 3 of `book/style.typ`"),
        "{warning}"
    );
}

#[test]
fn a_plan_shapes_the_pdf() {
    let plan = "parts:\n  - title: Fire\n    intro: See [gas](/kilns/gas.html).\n    chapters:\n      - title: <i>Ovens</i>\n        subtitle: Hot\n        landing_page: /kilns/\n        page: /kilns/\n";
    let pdf = Pdf::clean(&[
        ("_book.yml", plan),
        ("trifold.toml", "paper = \"letter\"\nlanguage = \"de-AT\"\naccent = \"#fc0\""),
        ("kilns/README.md", "# Dropped\nLanding.\n"),
        ("kilns/gas.md", "# Gas\nBurner.\n"),
    ]);
    assert_eq!(pdf.bookmarks, ["I Fire", ">Ovens", ">>>Gas"]);
    assert!(pdf.text().contains("TEIL I") && !pdf.text().contains("Dropped"));
    assert_eq!(pdf.follow(pdf.sheet_of("See "), "See ").0, pdf.sheet_of("Burner."));
    assert_eq!(pdf.sheets[0].height.round(), 792.0);
}

#[cfg(feature = "mermaid")]
#[test]
fn diagrams_are_drawn() {
    let page = "# A\n```mermaid\ngraph LR\n  A --> B\n```\n![d](d.svg)\n";
    let pdf = Pdf::clean(&[("a.md", page), ("d.mmd", "graph LR\n  C --> D\n")]);
    assert!(pdf.sheets[2].pictures.len() == 2 && !pdf.text().contains("graph"));
}
