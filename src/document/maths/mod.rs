//! Turns a formula in TeX into MathML.
//!
//! The result is well-formed, and the formula's text stays text in it. A formula that is wrong,
//! too long or too deep gives a message of one line.

mod definitions;
mod macros;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use pulldown_latex::config::DisplayMode;
use pulldown_latex::event::{Content, Event};
use pulldown_latex::{Parser, ParserError, RenderConfig, Storage, push_mathml};

pub use self::definitions::Definitions;
use crate::base::{escape, limits};

/// The stack that the parser may need for each command, when it is not optimised.
const STACK_PER_COMMAND: usize = 32 << 10;

/// A formula with no more commands than this is parsed on the caller's stack.
const FEW_COMMANDS: usize = 16;

/// How many commands a formula may hold once its macros are expanded.
const COMMANDS: usize = 2000;

/// How many bytes the formulas of one page may hold once their macros are expanded.
const PAGE_BYTES: usize = 4 << 20;

/// Reads the formulas of one page, in order. A macro that one defines serves the rest.
#[derive(Default)]
pub struct Formulas {
    macros: Definitions,
    bytes: usize,
}

impl Formulas {
    /// Starts a page of a site that has these macros.
    pub fn new(macros: &Definitions) -> Self {
        Self { macros: macros.clone(), bytes: 0 }
    }

    /// One `<math>` element, set as a block if `display`.
    pub fn mathml(&mut self, tex: &str, display: bool) -> Result<String, String> {
        self.convert(tex, &|events| write(events, display))?
    }

    /// Parses a formula, and returns what `write` makes of its events.
    ///
    /// Groups nest at most [`limits::NESTING`] deep.
    pub fn convert<T: Send>(&mut self, tex: &str, write: &Write<T>) -> Result<T, String> {
        if self.bytes > PAGE_BYTES {
            return Err(format!("this page has more than {} MiB of maths", PAGE_BYTES >> 20));
        }
        let tex = macros::expand(tex, &mut self.macros)?;
        self.bytes += tex.len();
        check_numbers(&tex)?;
        convert(&tex, write)
    }
}

type Write<'a, T> = dyn Fn(&[Event]) -> T + Sync + 'a;

fn convert<T: Send>(tex: &str, write: &Write<T>) -> Result<T, String> {
    let work = || {
        let storage = Storage::new();
        // Other renderers let a formula have lines and columns without an environment.
        let environment = if tex.contains('&') { "aligned" } else { "gathered" };
        let wrapped = format!("\\begin{{{environment}}}{tex}\\end{{{environment}}}");
        let events = parse(tex, &storage)
            .or_else(|error| parse(&wrapped, &storage).map_err(|_| explain(&error, tex)))?;
        if depth(&events) > limits::NESTING {
            return Err(format!("it nests more than {} deep", limits::NESTING));
        }
        let texts: Vec<_> = events.iter().map(literal).collect();
        Ok(write(&with_texts(&events, &texts)))
    };
    // The parser recurses at each command that is the argument of another.
    let outcome = match tex.matches('\\').count() {
        ..=FEW_COMMANDS => catch_unwind(AssertUnwindSafe(work)),
        commands @ ..=COMMANDS => thread::scope(|scope| {
            let thread = thread::Builder::new().stack_size((commands + 16) * STACK_PER_COMMAND);
            thread.spawn_scoped(scope, work).map_err(|error| Box::new(error) as _)?.join()
        }),
        _ => return Err(format!("it has more than {COMMANDS} commands")),
    };
    outcome.unwrap_or_else(|_| Err("it cannot be parsed".into()))
}

/// Refuses what the parser would panic on, where it expects a number. A panic is caught, but it is
/// printed too.
fn check_numbers(tex: &str) -> Result<(), String> {
    for command in [r"\char", r"\begin{alignat}", r"\begin{alignat*}", r"\begin{alignedat}"] {
        for rest in tex.split(command).skip(1) {
            let number = rest.trim_start_matches(|c: char| c.is_whitespace() || "{\"'".contains(c));
            let digits = number.bytes().take_while(u8::is_ascii_hexdigit).count();
            if digits > 4 || number.starts_with(|c: char| !c.is_ascii()) {
                return Err(format!("expected a small number after `{command}`"));
            }
        }
    }
    Ok(())
}

fn parse<'a>(tex: &'a str, storage: &'a Storage) -> Result<Vec<Event<'a>>, ParserError> {
    Parser::new(tex, storage).collect()
}

/// The words of `\text` or of an operator's name, which the parser leaves as they were written.
fn literal(event: &Event) -> Option<String> {
    let Event::Content(Content::Text(text) | Content::Function(text)) = event else { return None };
    let characters = macros::tokens(text).map(|token| match token {
        r"\," | r"\ " | "~" => " ",
        r"\_" | r"\%" | r"\&" | r"\#" | r"\$" | r"\{" | r"\}" => &token[1..],
        _ => token,
    });
    // The parser writes a fixed space as an entity.
    Some(if *text == "&nbsp;" { " ".into() } else { characters.collect() })
}

/// The events, with the words of each replaced by its entry in `texts`, if it has one.
fn with_texts<'a>(events: &[Event<'a>], texts: &'a [Option<String>]) -> Vec<Event<'a>> {
    let replaced = events.iter().zip(texts).map(|pair| match pair {
        (Event::Content(Content::Text(_)), Some(text)) => Event::Content(Content::Text(text)),
        (_, Some(name)) => Event::Content(Content::Function(name)),
        (event, None) => event.clone(),
    });
    replaced.collect()
}

/// How deep groups nest.
fn depth(events: &[Event]) -> usize {
    let (mut depth, mut deepest) = (0_usize, 0);
    for event in events {
        match event {
            Event::Begin(_) => depth += 1,
            Event::End => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// The parser's message, without its picture of the source.
fn explain(error: &ParserError, tex: &str) -> String {
    const UNKNOWN: &str = "unknown primitive";
    let reason = |error: &ParserError| {
        std::error::Error::source(error).map(ToString::to_string).unwrap_or_default()
    };
    // It does not say which command it does not know, so each that can stand alone is tried.
    let is_unknown = |command: &&str| {
        command.starts_with('\\')
            && ![r"\hline", r"\hdashline", r"\limits", r"\nolimits"].contains(command)
            && parse(command, &Storage::new()).is_err_and(|error| reason(&error).contains(UNKNOWN))
    };
    let message = reason(error);
    match macros::tokens(tex).filter(|_| message.contains(UNKNOWN)).find(is_unknown) {
        Some(command) => format!("unknown command `{command:.40}`"),
        None => message.replace("unkown", "unknown"),
    }
}

/// The writer escapes `\text` only, so names are escaped before it and single signs after it.
fn write(events: &[Event], display: bool) -> Result<String, String> {
    let name = |event: &Event| match event {
        Event::Content(Content::Function(name)) => Some(escape::html(name)),
        _ => None,
    };
    let names: Vec<_> = events.iter().map(name).collect();
    let events = with_texts(events, &names).into_iter().map(Ok::<_, ParserError>);
    let display_mode = if display { DisplayMode::Block } else { DisplayMode::Inline };
    let mut mathml = String::new();
    push_mathml(&mut mathml, events, RenderConfig { display_mode, ..RenderConfig::default() })
        .map_err(|error| error.to_string())?;

    const REPAIRS: [(&str, &str); 8] = [
        ("><<", ">&lt;<"),
        ("><\u{338}", ">&lt;\u{338}"),
        (">&<", ">&amp;<"),
        (">&\u{338}", ">&amp;\u{338}"),
        (">>", ">&gt;"),
        ("&nbsp;&nbsp;", "&nbsp;"),
        ("&nbsp;", "\u{A0}"),
        ("\"minsize=", "\" minsize="),
    ];
    Ok(REPAIRS.iter().fold(mathml, |mathml, (wrong, right)| mathml.replace(wrong, right)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mathml(tex: &str, display: bool) -> Result<String, String> {
        Formulas::default().mathml(tex, display)
    }

    #[test]
    fn a_macro_serves_the_rest_of_its_page_within_a_budget() {
        let mut page = Formulas::default();
        page.mathml(&format!(r"\newcommand{{\a}}[1][y]{{#1\text{{{}}}}}", "x".repeat(9000)), true)
            .unwrap();
        assert!(page.mathml(r"\a", false).unwrap().contains("<mi>y</mi>"));
        assert!((0..1000).any(|_| page.mathml(r"\a", false).is_err_and(|e| e.contains("4 MiB"))));
    }

    #[test]
    fn a_number_that_is_none_is_refused() {
        for tex in [r"\charé", r#"\char"FFFFFFFFFFFFFFFFFF"#, r"\begin{alignat}{é}\end{alignat}"]
        {
            assert!(mathml(tex, false).unwrap_err().contains("a small number"), "{tex}");
        }
        assert!(mathml(r"\char65", false).unwrap().contains('A'));
    }

    fn body(tex: &str) -> String {
        let mathml = mathml(tex, false).unwrap();
        mathml["<math display=\"inline\">".len()..mathml.len() - "</math>".len()].into()
    }

    #[test]
    fn formulas_become_mathml() {
        let expected = "<math display=\"block\"><msup><mi>x</mi><mn>2</mn></msup></math>";
        assert_eq!(mathml("x^2", true).unwrap(), expected);
        assert_eq!(body(r"a &= 1 \\ b &= 2").matches("<mtr>").count(), 2);
    }

    #[test]
    fn text_stays_text() {
        assert_eq!(body("a<b>c"), "<mi>a</mi><mo>&lt;</mo><mi>b</mi><mo>&gt;</mo><mi>c</mi>");
        assert_eq!(body(r"\&\not<"), "<mi>&amp;</mi><mo>&lt;\u{338}</mo>");
        assert_eq!(body(r"\operatorname{<b x=1>}"), "<mi>&lt;b x=1&gt;</mi>");
        assert_eq!(body(r"\text{a\_b}~"), "<mtext>a_b</mtext><mtext>\u{A0}</mtext>");
        assert_eq!(body(r"\text{</math>&}"), "<mtext>&lt;/math&gt;&amp;</mtext>");
    }

    #[test]
    fn macros_expand() {
        for (with, without) in [
            (r"\newcommand{\sq}[1]{#1^2}\sq{x}", "x^2"),
            (r"\newcommand\pow[2][2]{#2^#1}\pow x \pow[3]y", "x^2 y^3"),
            (r"\def\twice#1{#1#1}\twice\alpha b % note", r"\alpha\alpha b"),
            (r"\let\a=\alpha \let\old\beta \def\beta{\old'}\a\beta", r"\alpha\beta'"),
            (r"\DeclareMathOperator{\tr}{tr}\tr A", r"\operatorname{tr}A"),
            (r"{a \over {b}} + {n \choose k}", r"{\frac{a}{{b}}} + {\binom{n}{k}}"),
            (r"x \in \R \label{a}\nonumber", r"x \in \mathbb{R}"),
        ] {
            assert_eq!(body(with), body(without), "{with}");
        }
    }

    #[test]
    fn faults_are_one_short_line() {
        assert_eq!(mathml(r"\frac{a}{\oven b}", false).unwrap_err(), r"unknown command `\oven`");
        for tex in [r"\frac{a", "}", r"\begin{kiln}", "x_1_2", r"\def", "\\", r"\color{#aééb}"] {
            let message = mathml(tex, true).unwrap_err();
            assert!(message.len() < 100 && !message.contains('\n'), "{message}");
        }
    }

    #[test]
    fn endless_formulas_are_refused() {
        for tex in [
            r"\def\a{\a}\a".into(),
            r"\def\a#1{\a{#1#1}}\a x".into(),
            format!("{}x{}", "{".repeat(200), "}".repeat(200)),
            r"\sqrt".repeat(COMMANDS),
            r"\sqrt".repeat(COMMANDS + 1) + " x",
            "x".repeat(100_000),
        ] {
            assert!(mathml(&tex, true).is_err(), "{tex:.40}");
        }
        assert_eq!(body(&("%\n".repeat(5000) + "x")), "<mi>x</mi>");
    }
}
