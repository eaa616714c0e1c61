//! The lines that say something about a page's content without being part of it.

use crate::document::markdown::attributes::AttributeList;

/// One such line.
pub enum Directive<'t> {
    /// `{: .class }`.
    Attributes(AttributeList),
    /// `{:name: .class }`.
    Definition(&'t str, AttributeList),
    /// `*[HTML]: Hypertext`.
    Abbreviation(&'t str, &'t str),
    /// `{::options ... /}`.
    Options(AttributeList),
    /// `^`, which parts two lists or blocks of code.
    EndOfBlock,
}

impl<'t> Directive<'t> {
    /// What `line` says, if it is a directive.
    pub fn parse(line: &'t str) -> Option<Self> {
        let line = line.trim_ascii();
        if line == "^" {
            return Some(Self::EndOfBlock);
        }
        if let Some(rest) = line.strip_prefix("*[") {
            let (name, title) = rest.split_once("]:").filter(|(name, _)| !name.contains(']'))?;
            return Some(Self::Abbreviation(name, title.trim()));
        }
        let inner = line.strip_circumfix("{:", '}')?;
        if inner.contains("{:") || inner.starts_with('/') {
            return None;
        }
        if let Some(extension) = inner.strip_prefix(':') {
            let options = extension.strip_prefix("options")?.trim_end_matches('/');
            return Some(Self::Options(AttributeList::parse(options)));
        }
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
        };
        Some(match inner.split_once(':') {
            Some((name, list)) if is_name(name) => {
                Self::Definition(name, AttributeList::parse(list))
            }
            _ => Self::Attributes(AttributeList::parse(inner)),
        })
    }
}
