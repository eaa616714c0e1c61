//! Turns a list of atoms into parts, with the spaces and line breaks that TeX puts between them.

use katex::build_html::DomType;
use katex::symbols::Atom;
use unicode_normalization::char::compose;

use super::model::{Effect, Level, Part, Piece, Role, Stroke, Style};

pub const THIN: f32 = 3.0 / 18.0;
pub const MEDIUM: f32 = 4.0 / 18.0;
pub const THICK: f32 = 5.0 / 18.0;

pub const PRIME: char = '′';

/// What `\not` stands for.
const SOLIDUS: char = '\u{338}';

/// TeX's classes of atoms, and three things that stand between atoms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Ordinary,
    Operator,
    Binary,
    Relation,
    Open,
    Close,
    Punctuation,
    Inner,
    Space,
    /// `\allowbreak`.
    Break,
    /// `\\`.
    NewLine,
}

/// One entry in a list.
pub struct Item {
    pub class: Class,
    pub level: Level,
    /// The changes in force that began within this list, innermost first. They do not affect the
    /// spacing, as braces would.
    pub styles: Vec<Style>,
    pub parts: Vec<Part>,
}

impl From<Atom> for Class {
    fn from(family: Atom) -> Self {
        match family {
            Atom::Bin => Self::Binary,
            Atom::Close => Self::Close,
            Atom::Inner => Self::Inner,
            Atom::Open => Self::Open,
            Atom::Punct => Self::Punctuation,
            Atom::Rel => Self::Relation,
        }
    }
}

impl From<DomType> for Class {
    fn from(class: DomType) -> Self {
        match class {
            DomType::Mord => Self::Ordinary,
            DomType::Mop => Self::Operator,
            DomType::Mbin => Self::Binary,
            DomType::Mrel => Self::Relation,
            DomType::Mopen => Self::Open,
            DomType::Mclose => Self::Close,
            DomType::Mpunct => Self::Punctuation,
            DomType::Minner => Self::Inner,
        }
    }
}

impl Class {
    pub fn is_atom(self) -> bool {
        !matches!(self, Self::Space | Self::Break | Self::NewLine)
    }
}

/// The parts of each line.
pub fn lines(items: Vec<Item>) -> Vec<Vec<Part>> {
    split(items, false).into_iter().map(|piece| piece.parts).collect()
}

/// The stretches between which a line may break: after a relation or a binary operator.
pub fn pieces(items: Vec<Item>) -> Vec<Piece> {
    split(items, true)
}

fn split(items: Vec<Item>, may_break: bool) -> Vec<Piece> {
    let mut items = negated(items);
    items.split_mut(|item| item.class == Class::NewLine).for_each(add_spaces);
    let (mut pieces, mut current, mut is_due) = (Vec::new(), Vec::new(), false);
    for item in items {
        let ends_line = item.class == Class::NewLine;
        // `:=` stays whole.
        if ends_line || is_due && item.class.is_atom() && item.class != Class::Relation {
            pieces.push(Piece { parts: nested(std::mem::take(&mut current)), ends_line });
        }
        if item.class != Class::Space {
            is_due =
                may_break && matches!(item.class, Class::Binary | Class::Relation | Class::Break);
        }
        current.extend((!ends_line).then_some(item));
    }
    if !current.is_empty() || pieces.is_empty() {
        pieces.push(Piece { parts: nested(current), ends_line: false });
    }
    pieces
}

/// Joins each `\not` to the atom after it.
fn negated(items: Vec<Item>) -> Vec<Item> {
    let is_not = |item: &mut Item| matches!(&item.parts[..], [Part::Symbol(text, _)] if text.starts_with(SOLIDUS));
    let mut joined: Vec<Item> = Vec::with_capacity(items.len());
    for mut item in items {
        if item.class.is_atom() && joined.pop_if(is_not).is_some() {
            let composed = match &item.parts[..] {
                [Part::Symbol(text, _)] => text.parse().ok().and_then(|c| compose(c, SOLIDUS)),
                _ => None,
            };
            item.class = Class::Relation;
            item.parts = vec![match composed {
                Some(sign) => Part::Symbol(sign.into(), Role::Operator),
                None => Part::Boxed(Effect::Strike(Stroke::Rising), item.level, item.parts),
            }];
        }
        joined.push(item);
    }
    joined
}

fn add_spaces(line: &mut [Item]) {
    use Class::{Binary, Close, Open, Operator, Ordinary, Punctuation, Relation};
    let mut atoms: Vec<_> = line.iter_mut().filter(|item| item.class.is_atom()).collect();
    // An operator that lacks an operand is a sign, as in `-1`.
    for index in 0..atoms.len() {
        let before = index.checked_sub(1).map_or(Open, |before| atoms[before].class);
        let after = atoms.get(index + 1).map_or(Close, |after| after.class);
        if atoms[index].class == Binary
            && (matches!(before, Binary | Open | Operator | Punctuation | Relation)
                || matches!(after, Close | Punctuation | Relation))
        {
            atoms[index].class = Ordinary;
        }
    }
    for index in 1..atoms.len() {
        let width = space(atoms[index - 1].class, atoms[index].class, atoms[index].level);
        atoms[index - 1].parts.extend((width > 0.0).then_some(Part::Space(width)));
    }
}

/// The table in chapter 18 of The TeXbook.
fn space(left: Class, right: Class, level: Level) -> f32 {
    use Class::{Binary, Close, Inner, Open, Operator, Ordinary, Punctuation, Relation};
    match (left, right) {
        (Ordinary | Operator | Close | Inner, Operator) | (Operator, Ordinary) => THIN,
        _ if level >= Level::Script => 0.0,
        (Binary, _) | (_, Binary) => MEDIUM,
        (Open, _) | (Relation, Relation | Close | Punctuation) => 0.0,
        (Relation, _) | (_, Relation) => THICK,
        (Inner, Close) => 0.0,
        (Punctuation | Inner, _) | (_, Inner) => THIN,
        _ => 0.0,
    }
}

/// The parts of the items, with each run that shares a style inside one [`Part::Styled`].
fn nested(items: Vec<Item>) -> Vec<Part> {
    let (mut parts, mut items) = (Vec::new(), items.into_iter().peekable());
    while let Some(mut first) = items.next() {
        let Some(style) = first.styles.pop() else {
            first.parts.into_iter().for_each(|part| append(&mut parts, part));
            continue;
        };
        let mut run = vec![first];
        while let Some(mut next) = items.next_if(|next| next.styles.last() == Some(&style)) {
            next.styles.pop();
            run.push(next);
        }
        parts.push(Part::Styled(style, nested(run)));
    }
    parts
}

/// Adds a part, or makes one word, number or space of it and the last.
fn append(parts: &mut Vec<Part>, part: Part) {
    match (parts.last_mut(), &part) {
        (Some(Part::Space(width)), Part::Space(more)) => *width += more,
        (Some(Part::Text(text, face)), Part::Text(more, same)) if face == same => *text += more,
        (Some(Part::Symbol(text, Role::Number)), Part::Symbol(more, role))
            if *role == Role::Number || more == "." =>
        {
            *text += more
        }
        (Some(Part::Symbol(text, Role::Name)), Part::Symbol(more, Role::Name))
            if text.ends_with(char::is_alphabetic) && more.starts_with(char::is_alphabetic)
                || text.ends_with(PRIME) && more.starts_with(PRIME) =>
        {
            *text += more
        }
        _ => parts.push(part),
    }
}
