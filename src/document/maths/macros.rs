//! Expands the macros in a formula, within a budget.
//!
//! The parser could do this itself, but a few short definitions would then fill the memory.
//! What comes out holds no definitions and no comments.

use foldhash::HashMap;

use super::definitions::{Definition, Definitions};

/// How many bytes a formula may hold, together with all that its macros expand to.
const BUDGET: usize = 32 << 10;

/// A command with its backslash, or one character.
type Token<'a> = &'a str;

type Macro<'a> = Definition<Vec<Token<'a>>>;

/// What a name stands for.
#[derive(Clone)]
enum Meaning<'a> {
    Macro(Macro<'a>),
    /// A token that the parser knows, under another name.
    Alias(Token<'a>),
}

struct Expander<'a> {
    /// What is still to be read, with the next token last.
    input: Vec<Token<'a>>,
    meanings: HashMap<Token<'a>, Meaning<'a>>,
    /// What was defined before this formula.
    known: &'a Definitions,
    budget: usize,
}

/// `tex` with each macro replaced by what it stands for. Those that it defines join `known`.
pub fn expand(tex: &str, known: &mut Definitions) -> Result<String, String> {
    let (input, meanings) = Default::default();
    let mut expander = Expander { input, meanings, known, budget: BUDGET };
    expander.spend(tex.len())?;
    expander.input.extend(tokens(tex));
    expander.input.reverse();

    let mut output = Vec::with_capacity(expander.input.len());
    while let Some(token) = expander.input.pop() {
        output.extend(expander.step(token)?);
    }
    let expanded = joined(&without_infixes(&output));
    let macros = expander.meanings.iter().filter_map(|(&name, meaning)| match meaning {
        Meaning::Macro(defined) => Some((name.to_owned(), defined.map(|tokens| joined(tokens)))),
        Meaning::Alias(_) => None,
    });
    Vec::from_iter(macros).into_iter().for_each(|(name, defined)| known.insert(name, defined));
    Ok(expanded)
}

/// Tokens as text that splits into the same ones.
fn joined(tokens: &[Token]) -> String {
    let (mut text, mut last) = (String::with_capacity(tokens.len()), "");
    for token in tokens {
        if last.len() > 1 && last.ends_with(is_letter) && token.starts_with(is_letter) {
            text.push(' ');
        }
        text.push_str(token);
        last = token;
    }
    text
}

/// Turns `{a \over b}` into `{\frac{a}{b}}`, and `\choose` likewise.
fn without_infixes<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut output = Vec::with_capacity(tokens.len());
    // For each open group: where it starts, until an infix has split it.
    let mut groups = vec![Some(0)];
    for &token in tokens {
        match token {
            r"\over" | r"\choose" if let Some(start) = groups.last_mut().and_then(Option::take) => {
                let command = if token == r"\over" { r"\frac" } else { r"\binom" };
                output.splice(start..start, [command, "{"]);
                output.extend(["}", "{"]);
                continue;
            }
            "{" => groups.push(Some(output.len() + 1)),
            "}" if groups.pop() == Some(None) => output.push("}"),
            _ => {}
        }
        output.push(token);
    }
    output.extend((groups == [None]).then_some("}"));
    output
}

/// The tokens of `tex`, without its comments.
pub fn tokens(mut tex: &str) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        while tex.starts_with('%') {
            tex = tex.split_once('\n')?.1;
        }
        let first = |text: &str| text.chars().next().map_or(0, char::len_utf8);
        let length = tex.strip_prefix('\\').map_or(first(tex), |name| {
            1 + first(name).max(name.len() - name.trim_start_matches(is_letter).len())
        });
        let token;
        (token, tex) = tex.split_at(length);
        (length > 0).then_some(token)
    })
}

fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic()
}

impl<'a> Expander<'a> {
    /// Acts on one token, and returns what the parser is to see of it.
    fn step(&mut self, token: Token<'a>) -> Result<Option<Token<'a>>, String> {
        match token {
            r"\def" | r"\gdef" | r"\newcommand" | r"\providecommand" | r"\renewcommand" => {
                self.define()?;
            }
            r"\DeclareMathOperator" => {
                let name = self.name()?;
                let body = [&[r"\operatorname", "{"], &*self.argument()?, &["}"]].concat();
                let operator = Macro { parameters: 0, default: None, body };
                self.meanings.insert(name, Meaning::Macro(operator));
            }
            r"\let" => {
                let name = self.name()?;
                self.eat("=");
                let original = self.name()?;
                let meaning = self.meaning(original)?.unwrap_or(Meaning::Alias(original));
                self.meanings.insert(name, meaning);
            }
            r"\label" => _ = self.argument()?,
            r"\operatorname" => {
                self.eat("*");
                return Ok(Some(token));
            }
            r"\futurelet" | "\\" => return Err(format!("unknown command `{token}`")),
            _ => match self.meaning(token)? {
                Some(Meaning::Macro(called)) => self.call(called)?,
                Some(Meaning::Alias(original)) => return Ok(Some(original)),
                None => return Ok(Some(token)),
            },
        }
        Ok(None)
    }

    fn meaning(&mut self, name: Token<'a>) -> Result<Option<Meaning<'a>>, String> {
        let defined = self.meanings.get(name).cloned();
        let known = || Some(self.known.get(name)?.map(|&text| tokens(text).collect()));
        let meaning = defined.or_else(|| known().map(Meaning::Macro));
        match &meaning {
            Some(Meaning::Macro(found)) => {
                self.spend(1 + found.body.len() + found.default.as_ref().map_or(0, Vec::len))?;
            }
            Some(Meaning::Alias(original)) => self.spend(original.len())?,
            None => {}
        }
        Ok(meaning)
    }

    /// Reads `\name#1#2{body}` or `{\name}[2][default]{body}`.
    fn define(&mut self) -> Result<(), String> {
        let name = self.name()?;
        let mut parameters = 0;
        while self.eat("#") {
            self.input.pop();
            parameters += 1;
        }
        if let Some(count) = self.option()? {
            let count = count.concat().parse::<u8>();
            parameters = count.map_err(|_| "expected a number of parameters")?.into();
        }
        let (default, body) = (self.option()?, self.argument()?);
        self.meanings.insert(name, Meaning::Macro(Macro { parameters, default, body }));
        Ok(())
    }

    fn call(&mut self, called: Macro<'a>) -> Result<(), String> {
        let mut arguments = Vec::new();
        if let Some(default) = called.default {
            arguments.push(self.option()?.unwrap_or(default));
        }
        while arguments.len() < called.parameters {
            arguments.push(self.argument()?);
        }
        let start = self.input.len();
        let mut body = called.body.iter();
        while let Some(token) = body.next() {
            let number = if *token == "#" { body.next() } else { None };
            let argument = number.and_then(|digit| digit.parse::<usize>().ok()?.checked_sub(1));
            let tokens = match argument.and_then(|index| arguments.get(index)) {
                Some(argument) => argument,
                None => std::slice::from_ref(number.unwrap_or(token)),
            };
            self.spend(tokens.iter().map(|token| token.len()).sum())?;
            self.input.extend(tokens);
        }
        self.input[start..].reverse();
        Ok(())
    }

    /// Reads a command that is being defined, or given another name.
    fn name(&mut self) -> Result<Token<'a>, String> {
        const DEFINERS: [&str; 6] =
            [r"\def", r"\let", r"\futurelet", r"\newcommand", r"\providecommand", r"\renewcommand"];
        self.eat("*");
        match self.argument()?[..] {
            [name] if name != "\\" && !DEFINERS.contains(&name) => Ok(name),
            _ => Err("expected the name of a command".into()),
        }
    }

    /// Reads one token, or what stands between a pair of braces.
    fn argument(&mut self) -> Result<Vec<Token<'a>>, String> {
        if self.eat("{") {
            return self.until("}");
        }
        Ok(vec![self.input.pop().ok_or("expected an argument")?])
    }

    /// Reads what stands between square brackets, if they come next.
    fn option(&mut self) -> Result<Option<Vec<Token<'a>>>, String> {
        self.eat("[").then(|| self.until("]")).transpose()
    }

    fn until(&mut self, close: &str) -> Result<Vec<Token<'a>>, String> {
        let (mut tokens, mut depth) = (Vec::new(), 0);
        while let Some(token) = self.input.pop() {
            if token == close && depth == 0 {
                return Ok(tokens);
            }
            depth += i32::from(token == "{") - i32::from(token == "}");
            tokens.push(token);
        }
        Err(format!("expected `{close}`"))
    }

    /// Skips spaces, and then `wanted` if it comes next. Says whether it did.
    fn eat(&mut self, wanted: &str) -> bool {
        while self.input.pop_if(|token| token.trim().is_empty()).is_some() {}
        self.input.pop_if(|token| *token == wanted).is_some()
    }

    fn spend(&mut self, bytes: usize) -> Result<(), String> {
        let refusal = || format!("it is longer than {} KB, with its macros expanded", BUDGET >> 10);
        self.budget = self.budget.checked_sub(bytes).ok_or_else(refusal)?;
        Ok(())
    }
}
