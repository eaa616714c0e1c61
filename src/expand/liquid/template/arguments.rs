//! Reads what follows the names of `when`, `cycle`, `for` and `tablerow`.

use super::parser::Tag;
use super::{Kind, Loop, Offset, Statement};
use crate::expand::liquid::expression::{Cursor, Operand};

/// The values of a `when`. An `else` has none.
pub(super) fn alternatives(tag: Tag) -> Vec<Operand> {
    let mut cursor = Cursor::new(tag.markup);
    let mut values = Vec::new();
    while tag.name == "when" && (values.is_empty() || cursor.eat(",") || cursor.eat_word("or")) {
        values.push(cursor.operand());
    }
    values
}

pub(super) fn cycle(markup: &str) -> Kind {
    let mut cursor = Cursor::new(markup);
    let first = cursor.operand();
    let (group, first) = match cursor.eat(":") {
        true => (first, cursor.operand()),
        false => (Operand::Literal(markup.trim_ascii().into()), first),
    };
    let others = std::iter::from_fn(|| cursor.eat(",").then(|| cursor.operand()));
    Kind::Cycle(group, std::iter::once(first).chain(others).collect())
}

/// Reads `item in list` and the options that follow.
pub(super) fn header(tag: Tag, body: Vec<Statement>, otherwise: Vec<Statement>) -> Option<Loop> {
    let mut cursor = Cursor::new(tag.markup);
    let variable = cursor.name();
    if variable.is_empty() || !cursor.eat_word("in") || cursor.is_at_end() {
        return None;
    }
    let mut repeated = Loop {
        variable: variable.into(),
        items: cursor.operand(),
        name: tag.markup.split_ascii_whitespace().take(3).collect(),
        offset: None,
        limit: None,
        reversed: false,
        is_table: tag.name == "tablerow",
        columns: None,
        body,
        otherwise,
    };
    while !cursor.is_at_end() {
        // Liquid ignores filters here, but still finds the options among them.
        while cursor.eat(",") || cursor.eat("|") {}
        match (cursor.name(), cursor.eat(":")) {
            ("reversed", false) => repeated.reversed = true,
            ("limit", true) => repeated.limit = Some(cursor.operand()),
            ("cols", true) => repeated.columns = Some(cursor.operand()),
            ("offset", true) if cursor.eat_word("continue") => {
                repeated.offset = Some(Offset::Continue);
            }
            ("offset", true) => repeated.offset = Some(Offset::By(cursor.operand())),
            ("", _) | (_, true) => _ = cursor.operand(),
            _ => {}
        }
    }
    Some(repeated)
}
