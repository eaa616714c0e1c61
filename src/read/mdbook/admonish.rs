//! Turns a book's settings for mdbook-admonish into the defaults and the styles of its callouts.

use std::fmt::Write;
use std::path::Path;

use crate::base::diagnostic::{Diagnostic, Location, Severity};
use crate::base::url;
use crate::base::value::Value;
use crate::disk::input::Input;
use crate::document::markdown::{CalloutDefaults, KindDefaults};

/// The plugin's table in `book.toml`.
pub const KEY: &str = "preprocessor.admonish";

/// The plugin's own directives that have several names.
const ALIASES: [&[&str]; 9] = [
    &["abstract", "summary", "tldr"],
    &["danger", "error"],
    &["failure", "fail", "missing"],
    &["info", "todo"],
    &["question", "help", "faq"],
    &["quote", "cite"],
    &["success", "check", "done"],
    &["tip", "hint", "important"],
    &["warning", "caution", "attention"],
];

/// The CSS that gives each custom directive its colour and its icon. Faults are put at `place`.
pub fn styles(
    config: &Value,
    root: &Path,
    input: &Input,
    place: &Location,
    faults: &mut Vec<Diagnostic>,
) -> String {
    let mut css = String::new();
    for (name, directive) in custom_directives(config) {
        let selectors: Vec<_> = names(name, directive).iter().map(|name| selector(name)).collect();
        _ = write!(css, "{}{{", selectors.join(","));
        if let Some(color) = directive.get("color").to_text() {
            match tone(&color) {
                Some(tone) => _ = write!(css, "--tone:{tone};"),
                None => faults.push(
                    Diagnostic::warning(format!(
                        "`{color}` is no colour for the directive `{name}`"
                    ))
                    .at(place.clone())
                    .hint("write it as `#24ab38`"),
                ),
            }
        }
        match directive.get("icon").as_str().map(|path| input.text(&root.join(path))) {
            Some(Ok(svg)) => {
                _ = write!(css, "--sign:url(\"data:image/svg+xml,{}\")", url::encode(&svg))
            }
            Some(Err(fault)) => {
                faults.push(Diagnostic { severity: Severity::Warning, ..fault }.at(place.clone()))
            }
            None => {}
        }
        css.push_str("}\n");
    }
    css
}

/// The title, the fold and the id that the book gives a callout whose fence does not.
pub fn defaults(config: &Value) -> CalloutDefaults {
    let settings = config.get("preprocessor").get("admonish");
    let directives = settings.get("directive").get("builtin").entries();
    let kind = |(name, table): (&str, &Value)| KindDefaults {
        names: names(name, table),
        title: table.get("title").to_text(),
        folds: table.get("collapsible").as_bool(),
    };
    let all = settings.get("default");
    CalloutDefaults {
        title: all.get("title").to_text(),
        folds: all.get("collapsible").as_bool() == Some(true),
        id_prefix: all
            .get("css_id_prefix")
            .to_text()
            .or_else(|| all.get("css-id-prefix").to_text()),
        kinds: directives.chain(custom_directives(config)).map(kind).collect(),
    }
}

/// All that a fence may call the directive whose settings are `table`.
fn names(name: &str, table: &Value) -> Vec<String> {
    match ALIASES.iter().find(|names| names[0] == name) {
        Some(names) => names.iter().map(|&name| name.into()).collect(),
        None => [vec![name.into()], table.get("aliases").texts()].concat(),
    }
}

/// Each with its name. Older versions of the plugin have a list of them, and newer ones a table.
fn custom_directives(config: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let settings = config.get("preprocessor").get("admonish");
    let listed = settings.get("custom").items().iter();
    let listed = listed.filter_map(|table| Some((table.get("directive").as_str()?, table)));
    listed.chain(settings.get("directive").get("custom").entries())
}

fn selector(directive: &str) -> String {
    let escaped = directive.chars().map(|c| match c.is_alphanumeric() || matches!(c, '-' | '_') {
        true => c.to_string(),
        false => format!("\\{:x} ", u32::from(c)),
    });
    format!(".admonish-{}", escaped.collect::<String>())
}

/// The hue of a hexadecimal colour, at a lightness in which a title can be read in either scheme.
fn tone(color: &str) -> Option<String> {
    let hex = color.trim_start_matches('#');
    let is_valid = [3, 6].contains(&hex.len()) && hex.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_valid.then(|| {
        format!("light-dark(oklch(from #{hex} min(l,.48) c h),oklch(from #{hex} max(l,.78) c h))")
    })
}
