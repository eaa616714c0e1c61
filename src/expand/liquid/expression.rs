//! Parses what stands inside a tag: values, filters and conditions.
//!
//! Like Liquid's lax mode, it makes what it can of anything, and only notes that it had to guess.

use super::filters::{self, Filter};
use crate::base::limits;
use crate::base::value::Value;

/// Something that has a value.
pub enum Operand {
    Literal(Value),
    /// The word `empty`.
    Empty,
    /// The word `blank`.
    Blank,
    Range(Box<[Operand; 2]>),
    /// A variable, and the keys that lead into it.
    Path(Vec<Key>),
}

impl Operand {
    /// The variable that a path starts with.
    pub fn variable(&self) -> Option<&str> {
        let Self::Path(keys) = self else { return None };
        if let Key::Name(name) = keys.first()? { Some(name) } else { None }
    }
}

/// One step of a path.
pub enum Key {
    Name(String),
    Computed(Operand),
}

/// A value and the filters that it passes through.
pub struct Pipeline {
    pub input: Operand,
    pub stages: Vec<Stage>,
}

impl Pipeline {
    /// Whether this is the variable `name` alone, with no keys and no filters.
    pub fn is_only(&self, name: &str) -> bool {
        matches!(&self.input, Operand::Path(keys) if keys.len() == 1)
            && self.input.variable() == Some(name)
            && self.stages.is_empty()
    }
}

/// A filter with its arguments. Those with names follow the others.
pub struct Stage {
    pub filter: Filter,
    pub arguments: Vec<Operand>,
}

/// Comparisons joined by `and` and `or`, which group from the right.
pub struct Condition(pub Vec<Comparison>);

/// One test of a [`Condition`].
pub struct Comparison {
    pub left: Operand,
    pub right: Option<(Operator, Operand)>,
    /// The outcome that settles the whole condition: true before `or`, false before `and`.
    pub decisive: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Contains,
}

/// Reads the markup of one tag from left to right.
pub struct Cursor<'a> {
    rest: &'a str,
    depth: usize,
    /// Whether something was missing or had to be passed over.
    guessed: bool,
    /// The filters that were left out because they do not exist.
    pub unknown_filters: Vec<&'a str>,
}

impl<'a> Cursor<'a> {
    pub fn new(markup: &'a str) -> Self {
        Self { rest: markup.trim_ascii(), depth: 0, guessed: false, unknown_filters: Vec::new() }
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.trim_ascii_start().is_empty()
    }

    /// Whether all of the markup has been read, and none of it by guessing.
    pub fn was_clear(&self) -> bool {
        !self.guessed && self.is_at_end()
    }

    /// Passes `symbol` if it comes next.
    pub fn eat(&mut self, symbol: &str) -> bool {
        self.rest.trim_ascii_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    /// Passes `word` if it comes next, and is not just the start of a name.
    pub fn eat_word(&mut self, word: &str) -> bool {
        let rest = self.rest.trim_ascii_start().strip_prefix(word);
        rest.filter(|rest| !rest.starts_with(is_name)).map(|rest| self.rest = rest).is_some()
    }

    /// The name that comes next, or nothing.
    pub fn name(&mut self) -> &'a str {
        let text = self.rest.trim_ascii_start();
        let rest = text.trim_start_matches(is_name);
        self.rest = rest.trim_prefix('?');
        &text[..text.len() - self.rest.len()]
    }

    pub fn pipeline(&mut self) -> Pipeline {
        let input = self.operand();
        let mut stages = Vec::new();
        while let Some((passed, rest)) = self.rest.split_once('|') {
            self.guessed |= !passed.trim_ascii().is_empty();
            self.rest = rest;
            let name = self.name();
            let arguments = self.arguments();
            match filters::find(name) {
                Some(filter) => stages.push(Stage { filter, arguments }),
                None if name.is_empty() => self.guessed = true,
                None => self.unknown_filters.push(name),
            }
        }
        Pipeline { input, stages }
    }

    fn arguments(&mut self) -> Vec<Operand> {
        let mut arguments = Vec::new();
        let mut has_more = self.eat(":");
        while has_more {
            let argument = self.operand();
            arguments.push(if self.eat(":") { self.operand() } else { argument });
            has_more = self.eat(",");
        }
        arguments
    }

    pub fn condition(&mut self) -> Condition {
        let mut comparisons = Vec::new();
        loop {
            let left = self.operand();
            self.pass_brackets();
            let right = self.operator().map(|operator| (operator, self.operand()));
            self.pass_brackets();
            let decisive = self.eat_word("or");
            comparisons.push(Comparison { left, right, decisive });
            if !decisive && !self.eat_word("and") {
                return Condition(comparisons);
            }
        }
    }

    /// Liquid has no grouping, and ignores the brackets that authors write for it.
    fn pass_brackets(&mut self) {
        while self.eat(")") || self.eat("}") {
            self.guessed = true;
        }
    }

    fn operator(&mut self) -> Option<Operator> {
        const SYMBOLS: [(&str, Operator); 7] = [
            ("==", Operator::Equal),
            ("!=", Operator::NotEqual),
            ("<>", Operator::NotEqual),
            ("<=", Operator::LessOrEqual),
            (">=", Operator::GreaterOrEqual),
            ("<", Operator::Less),
            (">", Operator::Greater),
        ];
        let symbol = SYMBOLS.iter().find(|(symbol, _)| self.eat(symbol)).map(|found| found.1);
        symbol.or_else(|| self.eat_word("contains").then_some(Operator::Contains))
    }

    /// As [`operand`](Self::operand), but a backslash can escape a string's own quote.
    pub fn parameter(&mut self) -> Operand {
        let text = self.rest.trim_ascii_start();
        let Some(quote @ ("\"" | "'")) = text.get(..1) else { return self.operand() };
        let mut is_escaped = false;
        let end = text[1..].find(|c| {
            let closes = !is_escaped && quote.starts_with(c);
            is_escaped = !is_escaped && c == '\\';
            closes
        });
        let Some(end) = end else { return self.give_up() };
        self.rest = &text[end + 2..];
        Operand::Literal(text[1..=end].replace(&format!("\\{quote}"), quote).into())
    }

    pub fn operand(&mut self) -> Operand {
        if self.depth >= limits::NESTING {
            return self.give_up();
        }
        let text = self.rest.trim_ascii_start();
        self.rest = text.trim_start_matches(|c| !is_name(c) && !"\"'([|,".contains(c));
        self.guessed |= self.rest.len() < text.len();
        self.depth += 1;
        let operand = match self.rest.chars().next() {
            Some(quote @ ('"' | '\'')) => match self.rest[1..].split_once(quote) {
                Some((text, rest)) => {
                    self.rest = rest;
                    Operand::Literal(text.into())
                }
                None => self.give_up(),
            },
            Some('(') => self.range(),
            Some('|' | ',') | None => {
                self.guessed = true;
                Operand::Literal(Value::Nil)
            }
            Some(_) => self.number().map_or_else(|| self.path(), Operand::Literal),
        };
        self.depth -= 1;
        operand
    }

    fn give_up(&mut self) -> Operand {
        (self.rest, self.guessed) = ("", true);
        Operand::Literal(Value::Nil)
    }

    fn range(&mut self) -> Operand {
        self.eat("(");
        let first = self.operand();
        if !self.eat("..") {
            self.guessed = true;
            return first;
        }
        let last = self.operand();
        self.guessed |= !self.eat(")");
        Operand::Range(Box::new([first, last]))
    }

    fn number(&mut self) -> Option<Value> {
        let (number, rest) = super::coerce::leading_number(self.rest)?;
        (!rest.starts_with(is_name)).then(|| self.rest = rest).map(|()| number)
    }

    fn path(&mut self) -> Operand {
        let mut keys = Vec::new();
        loop {
            if let Some(rest) = self.rest.strip_prefix('[').or_else(|| self.rest.strip_prefix(".["))
            {
                self.rest = rest;
                keys.push(Key::Computed(self.operand()));
                self.guessed |= !self.eat("]");
            } else if keys.is_empty() || !self.rest.starts_with("..") && self.eat(".") {
                keys.push(Key::Name(self.name().into()));
            } else {
                break;
            }
        }
        let [Key::Name(word)] = keys.as_slice() else { return Operand::Path(keys) };
        match word.as_str() {
            "nil" | "null" => Operand::Literal(Value::Nil),
            "true" | "false" => Operand::Literal(Value::Bool(word == "true")),
            "empty" => Operand::Empty,
            "blank" => Operand::Blank,
            _ => Operand::Path(keys),
        }
    }
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}
