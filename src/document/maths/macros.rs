//! Keeps the macros that authors define within a budget.
//!
//! KaTeX counts expansions but not their size, so thirty macros that each double their argument
//! would fill the memory. Each definition therefore becomes a function that pays for its tokens.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use katex::define_function::{FunctionHandler, FunctionSpec};
use katex::lexer::Lexer;
use katex::macros::builtins::BUILTIN_MACROS;
use katex::macros::{
    MacroContextInterface, MacroDefinition, MacroExpansion, MacroExpansionResult as Expanded,
};
use katex::types::{ParseErrorKind, Token};
use katex::{KatexContext, ParseError, Settings, StrictSetting};

use super::Definitions;
use crate::base::limits;

/// How many tokens a formula may hold, together with all that its macros expand to.
const TOKENS: usize = 32_000;

/// The built-in macros that call the expander again, and so could overflow the stack.
const RECURSIVE: [&str; 4] = [r"\dots", r"\expandafter", r"\bra@ket", r"\bra@set"];

#[derive(Default)]
struct Budget {
    spent: usize,
    depth: usize,
    /// Why a macro failed. The parser forgets that, and calls the macro unknown.
    refusal: Option<String>,
}

thread_local! {
    /// The parser's handlers are plain functions, so they can share nothing in another way.
    static BUDGET: RefCell<Budget> = RefCell::default();
}

/// KaTeX's own handler of `\def`.
static DEFINE: OnceLock<Option<FunctionHandler>> = OnceLock::new();

/// Runs `parse` on a formula of `length` tokens, and returns how many it came to.
pub fn within_budget<T>(length: usize, parse: impl FnOnce() -> T) -> (Result<T, String>, usize) {
    BUDGET.take();
    let parsed = spend(length).ok().map(|()| parse());
    let Budget { spent, refusal, .. } = BUDGET.take();
    (parsed.filter(|_| refusal.is_none()).ok_or(refusal.unwrap_or_default()), spent.min(TOKENS))
}

/// Makes `\def` and its relatives define macros that keep to the budget.
pub fn limit_definitions(context: &mut KatexContext) {
    let define: FunctionHandler = |call, arguments, options| {
        let (parser, is_global) = (call.parser, matches!(call.func_name, r"\gdef" | r"\xdef"));
        let name = parser.gullet.future_mut()?.text;
        let original = DEFINE.get().copied().flatten().ok_or_else(|| refuse("it cannot define"))?;
        let call = katex::define_function::FunctionContext { parser: &mut *parser, ..call };
        let node = original(call, arguments, options)?;
        if let Some(MacroDefinition::Expansion(body)) = parser.gullet.macros().get(&name).cloned() {
            parser.gullet.macros_mut().set(&name, Some(function(body, None)), is_global);
        }
        Ok(node)
    };
    for name in [r"\def", r"\gdef", r"\edef", r"\xdef"] {
        if let Some(spec) = context.functions.get_mut(name) {
            DEFINE.get_or_init(|| spec.handler);
            *spec = Arc::new(FunctionSpec { handler: Some(define), ..(**spec).clone() });
        }
    }
}

/// The site's macros, and the built-in ones that need a limit.
pub fn limited(definitions: &Definitions) -> impl Iterator<Item = (String, MacroDefinition)> {
    let definers = [
        (r"\newcommand", MacroDefinition::StaticFunction(|context| new_command(context, true))),
        (r"\renewcommand", MacroDefinition::StaticFunction(|context| new_command(context, true))),
        (
            r"\providecommand",
            MacroDefinition::StaticFunction(|context| new_command(context, false)),
        ),
    ];
    let recursive = RECURSIVE.into_iter().filter_map(|name| Some((name, with_depth_limit(name)?)));
    let own = definitions.macros.iter().map(|(name, body)| (&**name, from_text(body.clone())));
    definers.into_iter().chain(recursive).chain(own).map(|(name, body)| (name.into(), body))
}

fn with_depth_limit(name: &str) -> Option<MacroDefinition> {
    let &MacroDefinition::StaticFunction(expand) = BUILTIN_MACROS.get(name)? else { return None };
    Some(MacroDefinition::Function(Arc::new(move |context| {
        let depth = BUDGET.with_borrow(|budget| budget.depth);
        if depth == limits::NESTING {
            return Err(refuse(format!("its macros nest more than {depth} deep")));
        }
        BUDGET.with_borrow_mut(|budget| budget.depth = depth + 1);
        let expanded = expand(context);
        BUDGET.with_borrow_mut(|budget| budget.depth = depth);
        expanded
    })))
}

/// A macro that is split into tokens only if it is used.
fn from_text(body: Arc<str>) -> MacroDefinition {
    MacroDefinition::Function(Arc::new(move |context| {
        let settings = Settings { strict: StrictSetting::Bool(false), ..Settings::default() };
        let (mut lexer, mut tokens) = (Lexer::new(body.clone(), &settings), Vec::new());
        while let Some(token) = Some(lexer.lex()?).filter(|token| token.text != "EOF") {
            tokens.push(token);
        }
        tokens.reverse();
        let num_args = Definitions::parameters(&body);
        expand(context, &MacroExpansion { tokens, num_args, ..MacroExpansion::default() }, None)
    }))
}

/// `\newcommand`, with LaTeX's optional first argument, which KaTeX's own lacks.
fn new_command(
    context: &mut dyn MacroContextInterface,
    may_replace: bool,
) -> Result<Expanded, ParseError> {
    let unfinished = |_| refuse("a definition is not finished");
    eat(context, "*")?;
    let name = command_name(&context.consume_arg(None).map_err(unfinished)?.tokens)
        .ok_or_else(|| refuse("expected the name of a command to define"))?;
    let num_args = match optional(context).map_err(unfinished)?.as_deref() {
        None => Some(0),
        Some([digit]) => digit.text.parse().ok(),
        Some(_) => None,
    };
    let num_args = num_args.ok_or_else(|| refuse("expected a number of arguments from 0 to 9"))?;
    let default = optional(context).map_err(unfinished)?;
    let tokens = context.consume_arg(None).map_err(unfinished)?.tokens;
    if may_replace || !context.is_defined(&name) {
        let body = MacroExpansion { tokens, num_args, ..MacroExpansion::default() };
        context.macros_mut().set(&name, Some(function(body, default)), false);
    }
    Ok(Expanded::Empty)
}

/// As in MathJax, a name of letters needs no backslash.
fn command_name(tokens: &[Token]) -> Option<String> {
    let name: String = tokens.iter().rev().map(|token| &*token.text).collect();
    let is_bare = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic());
    if is_bare { Some(format!(r"\{name}")) } else { (tokens.len() == 1).then_some(name) }
}

fn function(body: MacroExpansion, default: Option<Vec<Token>>) -> MacroDefinition {
    MacroDefinition::Function(Arc::new(move |context| expand(context, &body, default.as_deref())))
}

/// Reads a macro's arguments and puts them into its body. Tokens are in reverse order throughout.
fn expand(
    context: &mut dyn MacroContextInterface,
    body: &MacroExpansion,
    default: Option<&[Token]>,
) -> Result<Expanded, ParseError> {
    let arguments = arguments(context, body, default)
        .map_err(|_| refuse("a macro does not have the arguments that it takes"))?;
    let (mut pieces, mut rest) = (Vec::new(), body.tokens.iter().rev());
    while let Some(token) = rest.next() {
        let number = if token.text == "#" && !arguments.is_empty() { rest.next() } else { None };
        let index = number.and_then(|digit| digit.text.parse::<usize>().ok()?.checked_sub(1));
        let argument = index.and_then(|index| arguments.get(index));
        pieces.push(argument.map_or(std::slice::from_ref(number.unwrap_or(token)), Vec::as_slice));
    }
    spend(pieces.iter().map(|piece| piece.len().max(1)).sum())?;
    let tokens = pieces.into_iter().rev().flatten().cloned().collect();
    Ok(Expanded::Expansion(MacroExpansion { tokens, ..MacroExpansion::default() }))
}

fn arguments(
    context: &mut dyn MacroContextInterface,
    body: &MacroExpansion,
    default: Option<&[Token]>,
) -> Result<Vec<Vec<Token>>, ParseError> {
    // With `\def`, given tokens may come before the first argument and after each.
    let delimiters = |index: usize| body.delimiters.as_ref().and_then(|all| all.get(index));
    for expected in delimiters(0).into_iter().flatten() {
        if context.pop_token()?.text != *expected {
            return Err(ParseError::new(ParseErrorKind::MacroDefinitionMismatch));
        }
    }
    let mut arguments = Vec::new();
    if let Some(default) = default {
        arguments.push(optional(context)?.unwrap_or_else(|| default.to_vec()));
    }
    while arguments.len() < body.num_args {
        arguments.push(context.consume_arg(delimiters(arguments.len() + 1))?.tokens);
    }
    Ok(arguments)
}

/// Reads what stands between square brackets, if they come next.
fn optional(context: &mut dyn MacroContextInterface) -> Result<Option<Vec<Token>>, ParseError> {
    if !eat(context, "[")? {
        return Ok(None);
    }
    Ok(Some(context.consume_arg(Some(&vec!["]".into()]))?.tokens))
}

/// Skips spaces, and then `wanted` if it comes next. Says whether it did.
fn eat(context: &mut dyn MacroContextInterface, wanted: &str) -> Result<bool, ParseError> {
    context.consume_spaces()?;
    let is_next = context.future_mut()?.text == wanted;
    if is_next {
        context.pop_token()?;
    }
    Ok(is_next)
}

fn spend(tokens: usize) -> Result<(), ParseError> {
    BUDGET.with_borrow_mut(|budget| budget.spent += tokens);
    if BUDGET.with_borrow(|budget| budget.spent > TOKENS) {
        return Err(refuse(format!("it has more than {TOKENS} tokens, with its macros expanded")));
    }
    Ok(())
}

fn refuse(reason: impl Into<String>) -> ParseError {
    BUDGET.with_borrow_mut(|budget| _ = budget.refusal.get_or_insert(reason.into()));
    ParseError::new(ParseErrorKind::MacroDefinitionMismatch)
}
