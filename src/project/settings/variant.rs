//! Says which of the sites of one build this is, and where it stands among the others.

use serde::Serialize;

use super::{Overrides, Settings};
use crate::base::url;

/// One version of a site in one language. The default is the working tree's original.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize)]
pub struct Variant {
    /// The name of a tag or a branch.
    pub version: Option<String>,
    /// A language, as the name of its folder spells it.
    pub translation: Option<String>,
}

impl Variant {
    /// Its folder in each tree, with a final slash: `v1.2/de/`, or nothing.
    pub fn folder(&self) -> String {
        self.version.iter().chain(&self.translation).flat_map(|name| [name, "/"]).collect()
    }

    /// The path from its folder to the top of the tree.
    pub fn way_out(&self) -> String {
        "../".repeat(self.folder().matches('/').count())
    }

    /// The same version in another language.
    pub fn with_translation(&self, translation: Option<&str>) -> Self {
        Self { version: self.version.clone(), translation: translation.map(String::from) }
    }

    /// The path from its folder to `path` in another language of the same version.
    pub fn way_to(&self, translation: Option<&str>, path: &str) -> String {
        if translation == self.translation.as_deref() {
            return path.into();
        }
        let up = if self.translation.is_some() { "../" } else { "" };
        translation.map_or_else(|| [up, path].concat(), |name| format!("{up}{name}/{path}"))
    }
}

/// The tag of the language whose files are called `name`. gettext writes `pt_BR` for `pt-BR`.
pub fn language_tag(name: &str) -> String {
    name.replace(['_', '@'], "-")
}

impl Settings {
    /// Whether the build has other sites than this one.
    pub fn has_variants(&self) -> bool {
        self.has_versions || !self.translations.is_empty() || self.variant != Variant::default()
    }

    /// The base path of the whole tree, which is the one that authors know.
    pub fn top_baseurl(&self) -> &str {
        self.baseurl_without(self.variant.version.iter().chain(&self.variant.translation))
    }

    /// The base path of the site that this one translates, or else its own.
    pub fn original_baseurl(&self) -> &str {
        self.baseurl_without(self.variant.translation.iter())
    }

    fn baseurl_without<'a>(&self, last: impl Iterator<Item = &'a String>) -> &str {
        &self.baseurl[..self.baseurl.len() - last.map(|name| name.len() + 1).sum::<usize>()]
    }

    /// The full URL of `path` in one of this version's languages.
    pub fn absolute_url_in(&self, translation: Option<&str>, path: &str) -> String {
        let folder = translation.map(|name| format!("/{name}")).unwrap_or_default();
        let path = format!("{}{folder}/{path}", self.original_baseurl());
        [&self.url, &*url::encode(&path)].concat()
    }

    /// `overrides`, with all that another variant has to share with this site.
    pub fn pass_on(&self, overrides: &Overrides, variant: Variant) -> Overrides {
        Overrides {
            url: Some(self.url.clone()),
            baseurl: Some(url::encode(self.top_baseurl()).into()),
            offline: Some(self.offline),
            book: Some(self.book),
            min_pages: Some(0),
            variant,
            ..overrides.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_knows_the_way_to_the_others() {
        let variant = Variant { version: Some("release/1".into()), translation: Some("de".into()) };
        assert_eq!([variant.folder(), variant.way_out()], ["release/1/de/", "../../../"]);
        let ways = [None, Some("de"), Some("fr")].map(|language| variant.way_to(language, "a"));
        assert_eq!(ways, ["../a", "a", "../fr/a"]);

        let mut settings = Settings { url: "example.org/a b".into(), ..Settings::default() };
        settings.finish(&Overrides { variant, ..Overrides::default() });
        assert_eq!(settings.baseurl, "/a b/release/1/de");
        assert_eq!(settings.top_baseurl(), "/a b");
        assert_eq!(settings.absolute_url_in(None, "c"), "https://example.org/a%20b/release/1/c");
    }
}
