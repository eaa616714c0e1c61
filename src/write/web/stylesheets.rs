//! The theme's stylesheets, each with the CSS that it gives unless a site changes it.
//!
//! Compiling them would be most of a small site's build. So the CSS is kept in `compiled/`, and a
//! test renews it from `templates/`.

/// A stylesheet of the theme.
#[derive(Clone, Copy)]
pub struct Stylesheet {
    /// The path of its Sass in the theme.
    pub(super) source: &'static str,
    pub(super) compiled: &'static str,
}

impl Stylesheet {
    pub const SITE: Self =
        Self { source: "styles/site.scss", compiled: include_str!("compiled/site.css") };
    pub const MATHS: Self =
        Self { source: "styles/_maths.scss", compiled: include_str!("compiled/maths.css") };
    pub const BOOK: Self =
        Self { source: "book/book.scss", compiled: include_str!("compiled/book.css") };
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::disk::input::{Bounds, Input};
    use crate::disk::output::write_file;
    use crate::write::web::Theme;

    #[test]
    fn the_compiled_css_is_what_the_sass_gives() {
        let input = Input::new(Bounds::default());
        let theme = Theme::load("/absent/_theme".as_ref(), &input, &mut Vec::new());
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/write/web/compiled");
        let mut stale = Vec::new();
        for (name, sheet) in [
            ("site.css", Stylesheet::SITE),
            ("maths.css", Stylesheet::MATHS),
            ("book.css", Stylesheet::BOOK),
        ] {
            // The compiler leaves this space, in a hundred places.
            let css =
                theme.compile(sheet.source, &input).unwrap().replace(" !important", "!important");
            if css != sheet.compiled {
                stale.push(name);
                if std::env::var_os("RENEW_CSS").is_some() {
                    write_file(&folder.join(name), css.as_bytes()).unwrap();
                }
            }
        }
        assert!(stale.is_empty(), "{stale:?} were out of date: run this once with RENEW_CSS=1");
    }
}
