//! Turns TeX into calls of Typst's functions for maths.
//!
//! pulldown-latex gives a formula in prefix order: a fraction, say, and then its two operands.

use pulldown_latex::event::{
    ArrayColumn, ColorTarget, ColumnAlignment, Content, DelimiterSize, DelimiterType, Dimension,
    DimensionUnit, EnvironmentFlow, Event, Font, Grouping, ScriptPosition, ScriptType, StateChange,
    Style, Visual,
};

use super::copy::Writer;
use super::script::Quoted;
use crate::document::tree::Maths;

/// Typst lays out nothing that is nested much deeper.
const DEEPEST: usize = 40;

impl Writer<'_> {
    pub(super) fn formula(&mut self, Maths { tex, display, offset }: &Maths) {
        let convert = |events: &[Event]| Some(lines(&Reader { events, depth: 0 }.rows()?));
        match self.formulas.convert(tex, &convert) {
            Ok(Some(body)) if *display => self.script.edge(format_args!("equation({body});")),
            Ok(Some(body)) => self.script.atom(format_args!("math.equation({body});")),
            failed => {
                // One that is not valid has been reported with its page.
                if failed.is_ok() {
                    let message = "the PDF has this formula as its source".into();
                    self.notice(*offset, message, "split it into simpler formulas");
                }
                self.inline("code(", |writer| writer.script.text(tex));
            }
        }
    }
}

/// The cells of each row of an environment.
type Rows = Vec<Vec<String>>;

struct Reader<'e> {
    events: &'e [Event<'e>],
    depth: usize,
}

impl Reader<'_> {
    /// Reads up to the end of the group, and that end.
    fn rows(&mut self) -> Option<Rows> {
        let (mut rows, mut row) = (Vec::new(), Vec::new());
        loop {
            row.push(self.sequence()?);
            match self.events.split_off_first() {
                Some(Event::EnvironmentFlow(EnvironmentFlow::Alignment)) => {}
                Some(Event::EnvironmentFlow(EnvironmentFlow::StartLines { .. })) => _ = row.pop(),
                Some(Event::EnvironmentFlow(_)) => rows.push(std::mem::take(&mut row)),
                _ => break,
            }
        }
        rows.extend((rows.is_empty() || row != ["{}"]).then_some(row));
        Some(rows)
    }

    /// Reads up to the end of the cell.
    fn sequence(&mut self) -> Option<String> {
        let (mut code, mut closers) = (String::from("{"), 0);
        loop {
            match self.events.first() {
                None | Some(Event::End | Event::EnvironmentFlow(_)) => break,
                Some(Event::StateChange(change)) => {
                    self.events.split_off_first();
                    code.extend([&*state(*change), "{"]);
                    closers += 1;
                }
                Some(_) => code.extend([&*self.element()?, ";"]),
            }
        }
        (closers < DEEPEST).then(|| code + &"})".repeat(closers) + "}")
    }

    fn element(&mut self) -> Option<String> {
        if self.depth == DEEPEST {
            return None;
        }
        self.depth += 1;
        let code = match self.events.split_off_first()? {
            Event::Content(content) => atom(*content),
            Event::Begin(grouping) => group(grouping, &self.rows()?),
            Event::Visual(visual) => self.visual(*visual)?,
            Event::Script { ty, position } => self.scripts(*ty, *position)?,
            Event::Space { width, .. } => format!("h({:.3}em)", width.map_or(0.0, ems)),
            Event::StateChange(_) => "[]".into(),
            Event::End | Event::EnvironmentFlow(_) => return None,
        };
        self.depth -= 1;
        Some(code)
    }

    fn visual(&mut self, visual: Visual) -> Option<String> {
        let first = self.element()?;
        Some(match visual {
            Visual::SquareRoot => format!("math.sqrt({first})"),
            Visual::Root => format!("math.root({},{first})", self.element()?),
            Visual::Fraction(Some(rule)) if rule.value == 0.0 => {
                format!("math.vec(delim:none,{first},{})", self.element()?)
            }
            Visual::Fraction(_) => format!("math.frac({first},{})", self.element()?),
            Visual::Negation => format!("math.cancel(angle:20deg,{first})"),
        })
    }

    fn scripts(&mut self, kind: ScriptType, position: ScriptPosition) -> Option<String> {
        let base = self.element()?;
        if position == ScriptPosition::AboveBelow
            && kind != ScriptType::SubSuperscript
            && let Some(Event::Content(Content::Ordinary { content, .. })) = self.events.first()
            && let Some(code) = accented(&base, *content, kind == ScriptType::Superscript)
        {
            self.events.split_off_first();
            return Some(code);
        }
        let base = match position {
            ScriptPosition::Right => format!("math.scripts({base})"),
            ScriptPosition::AboveBelow => format!("math.limits({base})"),
            ScriptPosition::Movable => format!("math.limits(inline:false,{base})"),
        };
        let first = self.element()?;
        Some(match kind {
            ScriptType::Subscript => format!("math.attach({base},b:{first})"),
            ScriptType::Superscript => format!("math.attach({base},t:{first})"),
            ScriptType::SubSuperscript => {
                format!("math.attach({base},b:{first},t:{})", self.element()?)
            }
        })
    }
}

/// `base` with a mark that spans it, if `mark` is one.
fn accented(base: &str, mark: char, is_above: bool) -> Option<String> {
    let side = if is_above { "over" } else { "under" };
    let shape = match mark {
        '‾' | '¯' | '_' => "line",
        '⏞' | '⏟' => "brace",
        '⎴' | '⎵' => "bracket",
        '⏜' | '⏝' => "paren",
        _ if is_above && "^ˆ~˜`´˙¨˘ˇ˚→←↔⇀↼".contains(mark) => {
            let mark = match mark {
                'ˆ' => '^',
                '˜' => '~',
                '˙' => '\u{307}',
                '˚' => '\u{30A}',
                other => other,
            };
            return Some(format!("math.accent({base},\"{mark}\")"));
        }
        _ => return None,
    };
    Some(format!("math.{side}{shape}({base})"))
}

fn atom(content: Content) -> String {
    match content {
        Content::Text(text) | Content::Number(text) => format!("text({})", Quoted(text)),
        Content::Function(name) => format!("math.op({})", Quoted(name)),
        Content::Ordinary { content, .. } => format!("math.class(\"normal\",{})", symbol(content)),
        Content::LargeOp { content, .. }
        | Content::BinaryOp { content, .. }
        | Content::Punctuation(content) => symbol(content),
        Content::Relation { content, .. } => {
            let mut buffer = [0; 8];
            let text = String::from_utf8_lossy(content.encode_utf8_to_buf(&mut buffer));
            let symbols: Vec<_> = text.chars().map(symbol).collect();
            format!("math.class(\"relation\",{})", symbols.join("+"))
        }
        Content::Delimiter { content, size: Some(size), .. } => {
            let ems = match size {
                DelimiterSize::Big => 1.2,
                DelimiterSize::BIG => 1.8,
                DelimiterSize::Bigg => 2.4,
                DelimiterSize::BIGG => 3.0,
            };
            format!("math.stretch({},size:{ems}em)", symbol(content))
        }
        Content::Delimiter { content, ty: DelimiterType::Fence, .. } => {
            format!("math.mid({})", symbol(content))
        }
        Content::Delimiter { content, .. } => symbol(content),
    }
}

fn symbol(character: char) -> String {
    format!("atom({})", Quoted(character.encode_utf8(&mut [0; 4])))
}

fn group(grouping: &Grouping, rows: &Rows) -> String {
    let matrix = |options: &str| {
        let rows: String = rows.iter().map(|row| format!("({},),", row.join(","))).collect();
        format!("math.mat({options},{rows})")
    };
    let aligned = |alignment| match alignment {
        ColumnAlignment::Left => "delim:none,align:left",
        ColumnAlignment::Center => "delim:none",
        ColumnAlignment::Right => "delim:none,align:right",
    };
    match grouping {
        Grouping::LeftRight(open, close) => {
            let [open, close] = [open, close].map(|side| side.map_or("[]".into(), symbol));
            format!("math.lr({{{open};{};{close}}})", lines(rows))
        }
        Grouping::Matrix { alignment } | Grouping::SubArray { alignment } => {
            matrix(aligned(*alignment))
        }
        Grouping::Array(columns) => {
            let first = columns.iter().find_map(|column| match column {
                ArrayColumn::Column(alignment) => Some(*alignment),
                ArrayColumn::Separator(_) => None,
            });
            matrix(aligned(first.unwrap_or(ColumnAlignment::Center)))
        }
        Grouping::Cases { left: true } => matrix("delim:(\"{\",none),align:left,column-gap:1em"),
        Grouping::Cases { left: false } => matrix("delim:(none,\"}\"),align:left,column-gap:1em"),
        _ => lines(rows),
    }
}

/// Rows as lines that align at the edges of their cells.
fn lines(rows: &Rows) -> String {
    let rows: Vec<_> = rows.iter().map(|row| row.join(";$&$.body;")).collect();
    format!("{{[];{}}}", rows.join(";linebreak();"))
}

/// The start of a call that makes the change for its last argument.
fn state(change: StateChange) -> String {
    let functions: &[&str] = match change {
        StateChange::Color(change) if change.target == ColorTarget::Text => {
            return format!("text(fill:rgb{:?},", change.color);
        }
        StateChange::Color(_) | StateChange::Font(None) => &[],
        StateChange::Style(Style::Display) => &["display"],
        StateChange::Style(Style::Text) => &["inline"],
        StateChange::Style(Style::Script) => &["script"],
        StateChange::Style(Style::ScriptScript) => &["sscript"],
        StateChange::Font(Some(font)) => match font {
            Font::UpRight => &["upright"],
            Font::Italic => &["italic"],
            Font::Bold => &["bold", "upright"],
            Font::BoldItalic | Font::BoldSymbol => &["bold"],
            Font::Script => &["cal"],
            Font::BoldScript => &["bold", "cal"],
            Font::Fraktur => &["frak"],
            Font::BoldFraktur => &["bold", "frak"],
            Font::Monospace => &["mono"],
            Font::DoubleStruck | Font::DoubleStruckItalic => &["bb"],
            Font::SansSerif => &["sans", "upright"],
            Font::SansSerifItalic => &["sans"],
            Font::BoldSansSerif => &["bold", "sans", "upright"],
            Font::SansSerifBoldItalic => &["bold", "sans"],
        },
    };
    let calls: String = functions.iter().map(|name| format!("math.{name}(")).collect();
    format!("(body=>{calls}body{})(", ")".repeat(functions.len()))
}

fn ems(Dimension { value, unit }: Dimension) -> f32 {
    let per_unit = match unit {
        DimensionUnit::Em => 1.0,
        DimensionUnit::Mu => 1.0 / 18.0,
        DimensionUnit::Ex => 0.43,
        DimensionUnit::Pt | DimensionUnit::Bp | DimensionUnit::Dd => 0.1,
        DimensionUnit::Pc | DimensionUnit::Cc => 1.2,
        DimensionUnit::Mm => 0.285,
        DimensionUnit::Cm => 2.85,
        DimensionUnit::In => 7.2,
        DimensionUnit::Sp => 0.0,
    };
    (value * per_unit).clamp(-40.0, 40.0)
}
