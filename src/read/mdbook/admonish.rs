//! Turns the directives that a book adds to mdbook-admonish into styles for their callouts.

use std::fmt::Write;
use std::path::Path;

use crate::base::diagnostic::{Diagnostic, Location, Severity};
use crate::base::url;
use crate::base::value::Value;
use crate::disk::input::Input;

/// The plugin's table in `book.toml`.
pub const KEY: &str = "preprocessor.admonish";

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
        let names = [vec![name.to_owned()], directive.get("aliases").texts()].concat();
        let selectors: Vec<_> = names.iter().map(|name| selector(name)).collect();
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

/// The keys that would give callouts a title, an id or a fold that their fences do not ask for.
pub fn defaults(config: &Value) -> impl Iterator<Item = &str> {
    let settings = config.get("preprocessor").get("admonish");
    let directives = settings.get("directive").get("builtin").entries();
    let tables = directives.chain(custom_directives(config)).map(|(_, table)| table);
    let entries = tables.chain([settings.get("default")]).flat_map(Value::entries);
    let is_default =
        |key| ["title", "collapsible", "css_id_prefix", "css-id-prefix"].contains(&key);
    entries
        .filter(move |&(key, value)| is_default(key) && value.as_bool() != Some(false))
        .map(|(key, _)| key)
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
