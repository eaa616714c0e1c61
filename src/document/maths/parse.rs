//! Turns TeX into KaTeX's syntax tree, or into a message of one line.
//!
//! KaTeX decides what a formula means. This adds labels and references, and the few commands that
//! pages written for MathJax rely on.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use katex::define_function::{FunctionDefSpec, FunctionHandler, FunctionPropSpec};
use katex::macros::MacroDefinition;
use katex::parser::parse_node::{ParseNode, ParseNodeHtml};
use katex::types::{ArgType, ParseErrorKind};
use katex::{KatexContext, ParseError, Settings, StrictSetting, TrustSetting};

use super::{Definitions, macros};

/// KaTeX's commands and symbols. A site without maths never builds them.
pub static KATEX: LazyLock<KatexContext> = LazyLock::new(|| {
    let mut context = KatexContext::default();
    macros::limit_definitions(&mut context);
    context.define_function(FunctionDefSpec {
        node_type: None,
        names: &[r"\label", r"\ref"],
        props: FunctionPropSpec {
            num_args: 1,
            arg_types: Some(vec![ArgType::Raw]),
            allowed_in_text: true,
            ..FunctionPropSpec::default()
        },
        handler: Some(NAME_EQUATION),
        html_builder: None,
        mathml_builder: None,
    });
    context
});

/// The tree has no node for `\label` or `\ref`, so each becomes an attribute of an empty one.
const NAME_EQUATION: FunctionHandler = |call, arguments, _| {
    let names = arguments.iter().filter_map(|argument| match argument {
        ParseNode::Raw(raw) => Some((call.func_name.to_owned(), raw.string.trim().to_owned())),
        _ => None,
    });
    let (mode, attributes) = (call.parser.mode, names.collect());
    Ok(ParseNode::Html(ParseNodeHtml { mode, loc: None, attributes, body: Vec::new() }))
};

/// Commands that KaTeX lacks, and three that it would print to the terminal.
const ALIASES: [(&str, &str); 11] = [
    (r"\C", r"\mathbb{C}"),
    (r"\Q", r"\mathbb{Q}"),
    (r"\DeclareMathOperator", r"\@ifstar{\@declare*}{\@declare{}}"),
    (r"\@declare", r"\def#2{\operatorname#1{#3}}"),
    (r"\ensuremath", r"\TextOrMath{$#1$}{#1}"),
    (r"\eqref", r"\textup{(\ref{#1})}"),
    (r"\mbox", r"\text"),
    (r"\require", r"\@secondoftwo{#1}{}"),
    (r"\message", r"\require"),
    (r"\errmessage", r"\require"),
    (r"\show", r"\require"),
];

/// Environments that KaTeX lacks, each with the start and the end that stand in for it.
const ENVIRONMENTS: [(&str, &str, &str); 3] = [
    ("multline", r"\begin{equation}\begin{gathered}", r"\end{gathered}\end{equation}"),
    ("multline*", r"\begin{gathered}", r"\end{gathered}"),
    ("eqnarray*", r"\begin{darray}{rcl}", r"\end{darray}"),
];

/// How many macros one formula may expand, counting those that KaTeX has built in.
const EXPANSIONS: usize = 20_000;

/// How many tokens the formulas of one page may hold once their macros are expanded.
const PAGE_TOKENS: usize = 1_000_000;

/// Parses the formulas of one page, in order. A macro that one defines serves the rest.
pub struct TexParser {
    settings: Settings,
    tokens: usize,
}

impl TexParser {
    pub fn new(definitions: &Definitions) -> Self {
        let mut settings = Settings {
            // This only allows `\tag` and `align`, which authors also use within a line.
            display_mode: true,
            global_group: true,
            max_expand: EXPANSIONS,
            strict: StrictSetting::Bool(false),
            // Nothing is made of links and attributes, so they need not be refused here.
            trust: TrustSetting::Bool(true),
            ..Settings::default()
        };
        let known = settings.macros.get_mut();
        known.extend(ALIASES.map(|(name, body)| (name.into(), MacroDefinition::StaticStr(body))));
        known.extend(macros::limited(definitions));
        Self { settings, tokens: 0 }
    }

    pub fn parse(&mut self, tex: &str) -> Result<Vec<ParseNode>, String> {
        if self.tokens > PAGE_TOKENS {
            return Err(format!("this page's maths has more than {PAGE_TOKENS} tokens"));
        }
        self.attempt(tex).or_else(|message| {
            let escaped = with_text_escaped(tex);
            let rewritten = with_known_environments(escaped.as_deref().unwrap_or(tex));
            let rewritten = rewritten.or(escaped).ok_or_else(|| message.clone())?;
            self.attempt(&rewritten)
                .map_err(|second| if tex.contains(r"\begin") { second } else { message })
        })
    }

    fn attempt(&mut self, tex: &str) -> Result<Vec<ParseNode>, String> {
        check_character_codes(tex)?;
        let (outcome, tokens) = macros::within_budget(tex.len(), || {
            catch_unwind(AssertUnwindSafe(|| katex::parse(&KATEX, tex, &self.settings)))
        });
        self.tokens += tokens;
        // A formula sets this for its own arrays.
        self.settings.macros.get_mut().remove(r"\arraystretch");
        outcome?.map_err(|_| "it cannot be parsed")?.map_err(|error| explain(&error))
    }
}

/// `tex` in KaTeX's terms, if it has an environment that KaTeX lacks, or columns without one.
fn with_known_environments(tex: &str) -> Option<String> {
    if !tex.contains(r"\begin") {
        return tex.contains('&').then(|| format!("\\begin{{aligned}}{tex}\n\\end{{aligned}}"));
    }
    let rewritten = ENVIRONMENTS.iter().fold(tex.to_owned(), |tex, (name, start, end)| {
        tex.replace(&format!(r"\begin{{{name}}}"), start).replace(&format!(r"\end{{{name}}}"), end)
    });
    (rewritten != tex).then_some(rewritten)
}

/// `tex` in KaTeX's terms, if it has a bare `_`, `%` or `#` in `\text` or one of its fonts, such as
/// `\textsf`. MathJax shows those as typed.
fn with_text_escaped(tex: &str) -> Option<String> {
    let has_parameters = Definitions::parameters(tex) > 0;
    let marks = if has_parameters { "_%" } else { "_%#" };
    let mut parts = tex.split(r"\text");
    let mut rewritten = parts.next()?.to_owned();
    for part in parts {
        let is_text = ["{", "bf{", "it{", "rm{", "sf{", "tt{"].iter().any(|f| part.starts_with(f));
        // Whatever follows one of these may be maths again.
        let end = part.find(['}', '$', '\\']).filter(|_| is_text);
        let (words, rest) = part.split_at(end.unwrap_or(0));
        let escape = |words: String, mark| words.replace(mark, &format!(r"\{mark}"));
        rewritten.extend([r"\text", &marks.chars().fold(words.into(), escape), rest]);
    }
    (rewritten != tex).then_some(rewritten)
}

/// Refuses a number that would overflow in the parser. Its panic is caught, but is printed too.
fn check_character_codes(tex: &str) -> Result<(), String> {
    let digits = |rest: &str| {
        rest.trim_start_matches([' ', '"', '\'']).bytes().take_while(u8::is_ascii_hexdigit).count()
    };
    if tex.split(r"\char").skip(1).any(|rest| digits(rest) > 8) {
        return Err(r"expected the code of a character after `\char`".into());
    }
    Ok(())
}

fn explain(error: &ParseError) -> String {
    match &*error.kind {
        ParseErrorKind::UndefinedControlSequence { name } => {
            format!("unknown command `{name:.40}`")
        }
        ParseErrorKind::NestingLimitExceeded { limit } => {
            format!("it nests more than {limit} deep")
        }
        ParseErrorKind::MacroTooManyExpansions => {
            format!("it expands more than {EXPANSIONS} macros")
        }
        kind => {
            let text = kind.to_string().replace("'EOF'", "the end").replace('\n', " ");
            let mut characters = text.chars().take(90);
            characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
        }
    }
}
