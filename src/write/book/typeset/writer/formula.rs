//! Turns a formula into calls of the functions in `maths.typ`.

use std::fmt::{Display, Write};

use super::Writer;
use crate::document::maths::model::{
    Accent, Align, Effect, Formula, Level, Line, Part, Role, Stretch, Stroke, Style, Table,
};
use crate::document::maths::width;
use crate::document::tree::Maths;
use crate::write::book::typeset::script::{Quoted, optional};

/// Typst lays out nothing that is nested much deeper.
const DEEPEST: usize = 48;

/// How many levels a box or a table counts for. Each is measured as well as drawn.
const BOX_DEPTH: usize = 6;

/// A display of more rows than this may go on over several sheets.
const TALL: usize = 12;

/// Each formula imports its functions, so that a book without maths does not read them.
const IMPORT: &str = "import \"/maths.typ\" as m";

impl Writer<'_> {
    pub(super) fn formula(&mut self, maths: &Maths) {
        // One that is not valid has been reported with its page.
        let Ok(formula) = self.formulas.take(maths) else { return self.formula_source(maths) };
        let mut calls = Calls::default();
        calls.formula(&formula, maths.display, self.script.room);
        if calls.is_too_deep {
            let message = "the PDF has this formula as its source".into();
            self.notice(maths.offset, message, "split it into simpler formulas");
            return self.formula_source(maths);
        }
        formula.anchors(maths.offset).for_each(|anchor| self.mark(&anchor));
        let code = format!("{{{IMPORT};{}}};", calls.code);
        match &formula.target {
            _ if maths.display => self.script.edge(code),
            Some(id) => {
                self.link(&format!("#{id}"), maths.offset, "", |writer| writer.script.atom(code))
            }
            None => self.script.atom(code),
        }
    }

    fn formula_source(&mut self, maths: &Maths) {
        self.inline("code(", |writer| writer.script.text(&maths.tex));
    }
}

/// The code for one formula.
#[derive(Default)]
struct Calls {
    code: String,
    depth: usize,
    is_too_deep: bool,
}

impl Calls {
    fn formula(&mut self, formula: &Formula, is_display: bool, room: f32) {
        if let ([piece], true) = (&formula.pieces[..], is_display)
            && let [Part::Table(table)] = &piece.parts[..]
            && table.rows.len() > TALL
        {
            self.push(format_args!("m.tall({},", formula.is_flush_left));
            self.table(table);
            return self.push(")");
        }
        if let Some(table) = formula.numbered_table().filter(|_| is_display) {
            self.push(format_args!("m.numbered({},", formula.is_flush_left));
            self.table(table);
            return self.push(")");
        }
        if is_display {
            self.push(format_args!("show:m.flush.with({});equation({{", formula.is_flush_left));
            for piece in &formula.pieces {
                self.row(&piece.parts);
                self.push(";m.may-break;");
            }
            return self.push("})");
        }
        for piece in &formula.pieces {
            self.push(if width(&piece.parts) > room { "m.fitted(" } else { "math.equation(" });
            self.row(&piece.parts);
            self.push(if piece.ends_line { ");linebreak();" } else { ");m.hair;" });
        }
        // Punctuation after the formula must stay with it.
        let length = self.code.trim_suffix("m.hair;").len();
        self.code.truncate(length);
    }

    fn push(&mut self, code: impl Display) {
        _ = write!(self.code, "{code}");
    }

    /// Writes `start`, which opens a call, then each row as an argument, and closes the call.
    fn call(&mut self, start: impl Display, rows: &[&[Part]]) {
        self.push(start);
        for row in rows {
            self.row(row);
            self.push(",");
        }
        self.push(")");
    }

    fn row(&mut self, parts: &[Part]) {
        self.push(if parts.is_empty() { "{[]" } else { "{" });
        for part in parts {
            let cost = if matches!(part, Part::Boxed(..) | Part::Table(_)) { BOX_DEPTH } else { 1 };
            self.depth += cost;
            self.is_too_deep |= self.depth > DEEPEST;
            self.part(part);
            self.depth -= cost;
            self.push(";");
        }
        self.push("}");
    }

    fn part(&mut self, part: &Part) {
        match part {
            Part::Symbol(text, role) => {
                let function = match role {
                    Role::Variable => "m.variable",
                    Role::LargeOperator => "m.large",
                    Role::Arrow => "m.arrow",
                    Role::Name | Role::Number | Role::Operator => "m.sign",
                };
                self.push(format_args!("{function}({})", Quoted(text)));
            }
            Part::Text(text, face) => {
                let text: String = text.chars().map(|c| face.letter(c)).collect();
                self.push(format_args!("text({})", Quoted(&text)));
            }
            Part::Space(width) => self.push(format_args!("h({width:.3}em)")),
            Part::Rule { width, height, depth } => {
                self.push(format_args!("m.rule({width:.3}em,{height:.3}em,{depth:.3}em)"))
            }
            Part::Delimiter(sign, Stretch::To(height)) => {
                self.push(format_args!("m.sized({},{height:.1}em)", character(Some(*sign))))
            }
            Part::Delimiter(sign, Stretch::Middle) => {
                self.push(format_args!("m.middle({})", character(Some(*sign))))
            }
            Part::Fenced { open, body, close } => self.call(
                format_args!("m.fenced({},{},", character(*open), character(*close)),
                &[body],
            ),
            Part::Scripts { base, below, above, are_limits } => {
                self.push("math.attach(");
                self.call(if *are_limits { "math.limits(" } else { "math.scripts(" }, &[base]);
                for (side, script) in [(",b:", below), (",t:", above)] {
                    if let Some(script) = script {
                        self.push(side);
                        self.row(script);
                    }
                }
                self.push(")");
            }
            Part::Fraction { numerator, denominator, bar } => {
                let start = match bar {
                    None => "math.frac(".into(),
                    Some(..=0.0) => "m.atop(".into(),
                    Some(thickness) => format!("m.barred({thickness:.3}em,"),
                };
                self.call(start, &[numerator, denominator]);
            }
            Part::Root { body, index: None } => self.call("math.sqrt(", &[body]),
            Part::Root { body, index: Some(index) } => self.call("math.root(", &[index, body]),
            Part::Accented(accent, body) => self.call(accent_call(*accent), &[body]),
            Part::Styled(style, body) => self.call(style_call(style), &[body]),
            Part::Boxed(effect, level, body) => {
                self.push(effect_call(effect));
                self.call(style_call(&Style::Level(*level)), &[body]);
                self.push(")");
            }
            Part::Table(table) => {
                self.push("m.array(");
                self.table(table);
                self.push(")");
            }
        }
    }

    /// The arguments of `array`.
    fn table(&mut self, table: &Table) {
        let (right, below) = (line(table.rule_right), line(table.rule_below));
        self.push(format_args!(
            "level:{},right:{right},below:{below},",
            level_function(table.level)
        ));
        self.push(format_args!("numbers-left:{},(", table.has_numbers_left));
        for column in &table.columns {
            let ([left, right], rule) = (column.padding, line(column.rule_left));
            self.push(format_args!("({},{left:.3}em,{right:.3}em,{rule}),", share(column.align)));
        }
        self.push("),(");
        for row in &table.rows {
            self.push(format_args!("(rule:{},gap:{:.3}em,number:", line(row.rule_above), row.gap));
            match &row.number {
                Some(number) => self.row(number),
                None => self.push("none"),
            }
            self.call(",cells:(", &row.cells.iter().map(Vec::as_slice).collect::<Vec<_>>());
            self.push("),");
        }
        self.push(")");
    }
}

fn accent_call(Accent { mark, combining, is_wide, is_above }: Accent) -> String {
    let side = if is_above { "over" } else { "under" };
    match mark {
        '⏞' | '⏟' => format!("math.{side}brace("),
        '⎴' | '⎵' => format!("math.{side}bracket("),
        '⏠' | '⏡' => format!("math.{side}paren("),
        _ if combining.is_some() => format!("m.accent({},{is_wide},", character(combining)),
        _ => format!("m.spanned({},{is_above},", character(Some(mark))),
    }
}

fn style_call(style: &Style) -> String {
    match style {
        Style::Colour(name) => format!("text(fill:{},", colour(name, "black")),
        Style::Level(level) => format!("{}(cramped:false,", level_function(*level)),
        Style::Scale(scale) => format!("text(size:{scale:.3}em,"),
        Style::Bold => "text(weight:\"bold\",".into(),
    }
}

fn effect_call(effect: &Effect) -> String {
    match effect {
        Effect::Overline => "math.overline(".into(),
        Effect::Underline => "math.underline(".into(),
        Effect::Frame => "m.frame(".into(),
        Effect::Fill(fill, border) => {
            let border = colour(border.as_deref().unwrap_or_default(), "none");
            format!("m.fill({},{border},", colour(fill, "none"))
        }
        Effect::Strike(Stroke::Rising) => "math.cancel(".into(),
        Effect::Strike(Stroke::Falling) => "math.cancel(inverted:true,".into(),
        Effect::Strike(Stroke::Cross) => "math.cancel(cross:true,".into(),
        Effect::Strike(Stroke::Horizontal) => "math.cancel(angle:90deg,length:100%,".into(),
        Effect::Annuity => "m.annuity(".into(),
        Effect::Phase => "m.phase(".into(),
        Effect::Phantom => "hide(".into(),
        Effect::Smash { above, below } => format!("m.smash({above},{below},"),
        Effect::Overlap(side) => format!("m.overlap({},", share(*side)),
        Effect::Raise(by) => format!("m.raise({by:.3}em,"),
        Effect::Reflect => "m.reflect(".into(),
    }
}

fn level_function(level: Level) -> &'static str {
    match level {
        Level::Display => "math.display",
        Level::Text => "math.inline",
        Level::Script => "math.script",
        Level::ScriptScript => "math.sscript",
    }
}

/// How much of the spare width goes to the left.
fn share(align: Align) -> f32 {
    match align {
        Align::Left => 0.0,
        Align::Centre => 0.5,
        Align::Right => 1.0,
    }
}

fn line(line: Option<Line>) -> &'static str {
    match line {
        None => "none",
        Some(Line::Solid) => "\"solid\"",
        Some(Line::Dashed) => "\"dashed\"",
        Some(Line::Double) => "\"double\"",
    }
}

fn character(sign: Option<char>) -> String {
    optional(sign.map(String::from).as_deref())
}

/// A colour of CSS. A browser ignores a name that is none, and then `fallback` stands for it.
fn colour(name: &str, fallback: &str) -> String {
    name.parse().map_or(fallback.into(), |svgtypes::Color { red, green, blue, alpha }| {
        format!("rgb({red},{green},{blue},{alpha})")
    })
}
