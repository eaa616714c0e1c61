//! The styles and scripts of the components, each of which only the pages that use it load.

use super::Theme;
use super::bundle::enclosed;
use crate::document::Facts;
use crate::project::settings::Settings;

/// A stylesheet or a script that some pages load.
#[derive(Clone, Hash)]
pub struct Extra {
    pub name: String,
    pub text: String,
    users: Users,
}

/// Which pages load a file.
#[derive(Clone, Hash)]
enum Users {
    All,
    WithImage,
    /// Those with any of these classes.
    WithClass(Vec<&'static str>),
}

impl Extra {
    /// The stylesheet of formulas. It is Sass, so the caller has compiled it.
    pub fn maths(css: String) -> Self {
        Self { name: "maths.css".into(), text: css, users: Users::WithClass(vec!["maths"]) }
    }

    pub fn is_script(&self) -> bool {
        self.name.ends_with(".js")
    }

    /// Whether a page loads it. One that trifold adds has no facts.
    pub fn serves(&self, page: Option<&Facts>) -> bool {
        match (&self.users, page) {
            (Users::All, _) => true,
            (_, None) => false,
            (Users::WithImage, Some(facts)) => facts.has_image,
            (Users::WithClass(classes), Some(facts)) => classes.iter().any(|&class| {
                facts.classes.binary_search_by(|has| has.as_str().cmp(class)).is_ok()
            }),
        }
    }
}

/// Every such file, in the order in which a page loads them.
pub fn extras(theme: &Theme, settings: &Settings) -> Vec<Extra> {
    let playground = &settings.playground;
    let runs = playground.runnable.then_some("tf-runs");
    let always_runs = playground.is_on.then_some("tf-always-runs");
    let edits = playground.editable.then_some("tf-edits");
    let with = |classes: &[Option<&'static str>]| {
        Users::WithClass(classes.iter().copied().flatten().collect())
    };
    let schemes = match settings.logo_dark {
        Some(_) => Users::All,
        None => with(&[Some("only-dark"), Some("only-light")]),
    };

    let text = |name: &str| theme.script(&["components/", name].concat()).unwrap_or_default();
    let options = serde_json::to_string(playground).unwrap_or_default();
    let options = format!("window.trifoldPlayground = {options};\n");
    let switchers = settings
        .has_variants()
        .then(|| ("switchers", Users::All, vec![text("switchers.js"), text("versions.js")]));
    let components = [
        // The editor draws its lines as marked ones are drawn.
        ("marks", with(&[Some("tf-marks"), Some("listing"), edits]), Vec::new()),
        ("diagrams", with(&[Some("diagram")]), Vec::new()),
        ("schemes", schemes, Vec::new()),
        ("images", Users::WithImage, vec![text("images.js")]),
        ("tabs", with(&[Some("tf-tabs")]), vec![text("tabs.js")]),
        (
            "playground",
            with(&[runs, always_runs, edits]),
            vec![options, text("playground-editor.js"), text("playground.js")],
        ),
    ];
    let shared = theme.script("scripts/_shared.js").unwrap_or_default();
    let mut extras = Vec::new();
    for (name, users, scripts) in components.into_iter().chain(switchers) {
        let stylesheet = format!("{name}.css");
        extras.push(Extra { text: text(&stylesheet), name: stylesheet, users: users.clone() });
        if !scripts.is_empty() {
            let text = enclosed(&[&*shared, &scripts.concat()].concat(), settings);
            extras.push(Extra { name: format!("{name}.js"), text, users });
        }
    }
    extras
}
