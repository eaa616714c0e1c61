//! A formula as both of its writers need it: which glyph stands where.
//!
//! Macros, fonts and TeX's rules for spacing have all been applied, so the site and the PDF cannot
//! disagree about them. Lengths are in ems.

use crate::document::tree::Element;

/// A formula that is ready to be written.
#[derive(Debug, Default)]
pub struct Formula {
    /// A line may break between any two.
    pub pieces: Vec<Piece>,
    /// The ids under which its numbered lines can be linked to.
    pub ids: Vec<String>,
    /// The id of the first equation that it refers to.
    pub target: Option<String>,
    /// What it asks for in vain.
    pub warnings: Vec<String>,
    pub is_flush_left: bool,
}

/// A stretch of a formula that stays on one line.
#[derive(Debug)]
pub struct Piece {
    pub parts: Vec<Part>,
    /// Whether `\\` follows it.
    pub ends_line: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Symbol(String, Role),
    Text(String, Typeface),
    Space(f32),
    /// A black rectangle, or a strut if it has no width.
    Rule {
        width: f32,
        height: f32,
        depth: f32,
    },
    Delimiter(char, Stretch),
    /// `\left` and `\right`.
    Fenced {
        open: Option<char>,
        body: Vec<Part>,
        close: Option<char>,
    },
    Scripts {
        base: Vec<Part>,
        below: Option<Vec<Part>>,
        above: Option<Vec<Part>>,
        /// Whether they stand under and over the base, rather than after it.
        are_limits: bool,
    },
    Fraction {
        numerator: Vec<Part>,
        denominator: Vec<Part>,
        /// The thickness of the bar, unless it is the font's.
        bar: Option<f32>,
    },
    Root {
        body: Vec<Part>,
        index: Option<Vec<Part>>,
    },
    Accented(Accent, Vec<Part>),
    Styled(Style, Vec<Part>),
    Boxed(Effect, Level, Vec<Part>),
    Table(Box<Table>),
}

/// What a symbol is, which decides its slant and how it is read aloud.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// One letter, in italics.
    Variable,
    /// Letters that are shown as they are.
    Name,
    Number,
    Operator,
    /// Such as a sum's sign, which is larger in a display.
    LargeOperator,
    /// An arrow that is as long as its labels.
    Arrow,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Typeface {
    pub family: Family,
    pub is_bold: bool,
    pub is_italic: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Family {
    #[default]
    Serif,
    Sans,
    Mono,
    Script,
    Fraktur,
    DoubleStruck,
}

/// How tall a delimiter is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stretch {
    To(f32),
    /// As tall as the `\left` and `\right` around it.
    Middle,
}

/// A mark over or under something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accent {
    pub mark: char,
    /// The same mark as a combining character, if Unicode has one.
    pub combining: Option<char>,
    pub is_wide: bool,
    pub is_above: bool,
}

/// TeX's four styles, from the largest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Display,
    Text,
    Script,
    ScriptScript,
}

/// A change that all parts inside it inherit.
#[derive(Clone, Debug, PartialEq)]
pub enum Style {
    /// A name from CSS, or `#` and hexadecimal digits.
    Colour(String),
    Level(Level),
    Scale(f32),
    Bold,
}

/// What is done to the box around some parts.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Overline,
    Underline,
    Frame,
    /// A colour behind it, and perhaps one for a border.
    Fill(String, Option<String>),
    Strike(Stroke),
    /// The actuary's angle, above and to the right.
    Annuity,
    /// The engineer's angle, to the left and below.
    Phase,
    Phantom,
    /// Takes no room above the baseline, or below it.
    Smash {
        above: bool,
        below: bool,
    },
    /// Takes no width, and has this side at its place.
    Overlap(Align),
    Raise(f32),
    Reflect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stroke {
    Rising,
    Falling,
    Cross,
    Horizontal,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// An array, or lines that are aligned. It is centred on the axis of the formula.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub rule_right: Option<Line>,
    pub rule_below: Option<Line>,
    /// The level at which each cell starts.
    pub level: Level,
    pub has_numbers_left: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Column {
    pub align: Align,
    /// The space to the left of each cell, and to its right.
    pub padding: [f32; 2],
    pub rule_left: Option<Line>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// One for each column.
    pub cells: Vec<Vec<Part>>,
    pub rule_above: Option<Line>,
    /// Space to add below it, which may be negative.
    pub gap: f32,
    /// The equation's number, with its brackets.
    pub number: Option<Vec<Part>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Line {
    Solid,
    Dashed,
    Double,
}

impl Formula {
    /// An empty element for each of its ids.
    pub fn anchors(&self, offset: usize) -> impl Iterator<Item = Element> {
        self.ids.iter().map(move |id| Element::new("span", offset).with("id", id))
    }

    /// The table that is all of it, if that has numbers, which then stand at the margin.
    pub fn numbered_table(&self) -> Option<&Table> {
        let [piece] = &self.pieces[..] else { return None };
        match &piece.parts[..] {
            [Part::Table(table)] if table.is_numbered() => Some(table),
            _ => None,
        }
    }
}

impl Table {
    pub fn is_numbered(&self) -> bool {
        self.rows.iter().any(|row| row.number.is_some())
    }
}

impl Level {
    pub fn of_scripts(self) -> Self {
        if self < Self::Script { Self::Script } else { Self::ScriptScript }
    }

    pub fn of_fractions(self) -> Self {
        if self == Self::Display { Self::Text } else { self.of_scripts() }
    }
}
