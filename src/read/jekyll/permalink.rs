//! Works out a file's URL from its `permalink`, its collection's, or the site's style.

use std::path::Path;
use std::sync::Arc;

use super::collection::{Collections, Place};
use super::config::Config;
use super::document;
use crate::base::diagnostic::Diagnostic;
use crate::base::url;
use crate::base::value::Value;
use crate::expand::liquid::{Moment, Slug, slugify};
use crate::read::{Asset, Content};

/// The patterns that have names.
const STYLES: [(&str, &str); 5] = [
    ("date", "/:categories/:year/:month/:day/:title:output_ext"),
    ("pretty", "/:categories/:year/:month/:day/:title/"),
    ("ordinal", "/:categories/:year/:y_day/:title:output_ext"),
    ("weekdate", "/:categories/:year/W:week/:short_day/:title:output_ext"),
    ("none", "/:categories/:title:output_ext"),
];

/// The placeholders that come from a date, as `strftime` spells them.
const DATE_PARTS: [(&str, &str); 17] = [
    ("year", "%Y"),
    ("short_year", "%y"),
    ("w_year", "%G"),
    ("month", "%m"),
    ("i_month", "%-m"),
    ("short_month", "%b"),
    ("long_month", "%B"),
    ("week", "%V"),
    ("day", "%d"),
    ("i_day", "%-d"),
    ("y_day", "%j"),
    ("w_day", "%u"),
    ("short_day", "%a"),
    ("long_day", "%A"),
    ("hour", "%H"),
    ("minute", "%M"),
    ("second", "%S"),
];

/// A warning if the site's `permalink` is neither a style's name nor a pattern.
pub fn check_style(config: &Config) -> Option<Diagnostic> {
    let (style, names) = (config.get("permalink").as_str()?, STYLES.map(|(name, _)| name));
    (!style.contains([':', '/']) && !names.contains(&style)).then(|| {
        Diagnostic::warning(format!("there is no permalink style `{style}`"))
            .at(config.locate("permalink"))
            .hint("use a name such as `pretty`, or a pattern such as `/:title/`")
            .suggest(style, names)
    })
}

/// What a URL can be made of.
pub struct Subject<'a> {
    pub config: &'a Config,
    pub path: &'a str,
    pub place: Option<Place<'a>>,
    pub front_matter: &'a Value,
    /// The extension of the file that is written, with its dot.
    pub extension: &'a str,
}

impl Subject<'_> {
    /// The URL that its own `permalink` asks for, not encoded.
    pub fn asked(&self) -> Option<String> {
        let permalink = self.front_matter.get("permalink").to_text()?;
        Some(self.fill(&url::decode(permalink.trim())))
    }

    /// The URL that it has without a `permalink`.
    pub fn derived(&self) -> String {
        let style = self.config.get("permalink").as_str().unwrap_or("date");
        let style = STYLES.iter().find(|(name, _)| *name == style).map_or(style, |named| named.1);
        // Pages and collections take only their ending from the style.
        let ending = ["/", ":output_ext"].into_iter().find(|ending| style.ends_with(ending));
        let ending = ending.unwrap_or_default();
        let Some(place) = self.place else {
            return self.fill(&match (self.extension, self.stem()) {
                (".html" | ".htm" | ".xhtml", "index") => "/:path/".into(),
                (".html" | ".htm" | ".xhtml", _) => format!("/:path/:basename{ending}"),
                _ => "/:path/:basename:output_ext".into(),
            });
        };
        match self.config.collections.all[place.collection].options.get("permalink").as_str() {
            Some(pattern) => self.fill(pattern),
            None if place.collection == Collections::POSTS => self.fill(style),
            None => self.fill(&format!("/:collection/:path{ending}")),
        }
    }

    fn stem(&self) -> &str {
        document::stem(self.path)
    }

    fn fill(&self, pattern: &str) -> String {
        let mut pieces = pattern.split(':');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let length = piece.bytes().take_while(|&c| c.is_ascii_lowercase() || c == b'_').count();
            let name = piece[..length].trim_end_matches('_');
            match self.placeholder(name) {
                Some(value) => filled.extend([&value, &piece[name.len()..]]),
                None => filled.extend([":", piece]),
            }
        }
        filled
    }

    fn placeholder(&self, name: &str) -> Option<String> {
        let slug = || self.front_matter.get("slug").to_text().unwrap_or_else(|| self.stem().into());
        let plain = |text: &str| slugify(text, Slug::Default).to_lowercase();
        let categories = || self.front_matter.get("categories").texts().into_iter();
        Some(match (name, self.place) {
            ("path", Some(place)) => url::split_extension(place.inner).0.into(),
            ("path", None) => url::folder(self.path).into(),
            ("collection", Some(place)) => {
                self.config.collections.all[place.collection].name.clone()
            }
            ("collection", None) => String::new(),
            ("basename", _) => self.stem().into(),
            ("output_ext", _) => self.extension.into(),
            ("name", _) => plain(self.stem()),
            ("slug", _) => plain(&slug()),
            ("title", _) => slugify(&slug(), Slug::Pretty),
            ("categories", _) => categories().collect::<Vec<_>>().join("/").to_lowercase(),
            ("slugified_categories", _) => {
                categories().map(|name| plain(&name)).collect::<Vec<_>>().join("/")
            }
            _ => {
                let (_, pattern) = DATE_PARTS.iter().find(|(known, _)| *known == name)?;
                let date = Moment::parse(self.front_matter.get("date"));
                date.unwrap_or_else(Moment::today).format(pattern)
            }
        })
    }
}

/// A file without front matter, at the path where it is published, if it is.
pub fn static_file(config: &Config, path: &str, file: &Arc<Path>) -> Option<Asset> {
    Some(Asset { path: static_path(config, path)?, file: file.clone(), content: Content::Copy })
}

fn static_path(config: &Config, path: &str) -> Option<String> {
    let defaults = config.defaults.under(&Value::Nil, &[path], None);
    if defaults.get("published").and_then(Value::as_bool) == Some(false) {
        return None;
    }
    let Some(place) = config.collections.place(path) else { return Some(path.into()) };
    let collection = &config.collections.all[place.collection];
    if place.collection == Collections::POSTS || !collection.is_written() {
        return None;
    }
    let subject =
        Subject { config, path, place: Some(place), front_matter: &Value::Nil, extension: "" };
    let stem = url::join("", &subject.derived())?;
    let extension = &path[url::split_extension(path).0.len()..];
    Some(format!("{}{extension}", stem.trim_end_matches('/')))
}
