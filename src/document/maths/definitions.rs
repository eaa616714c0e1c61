//! Macros that outlive a formula: a site's own, and those that renderers have built in.

use std::collections::BTreeMap;
use std::sync::Arc;

/// The commands that pages written for KaTeX or MathJax often use, and the parser lacks. Each has
/// its names and its body.
const BUILT_IN: [(&str, &str); 31] = [
    (r"\C \Complex \cnums", r"\mathbb{C}"),
    (r"\N \natnums", r"\mathbb{N}"),
    (r"\Q", r"\mathbb{Q}"),
    (r"\R \Reals \reals", r"\mathbb{R}"),
    (r"\Z", r"\mathbb{Z}"),
    (r"\Harr \Lrarr", r"\Leftrightarrow"),
    (r"\KaTeX", r"\text{KaTeX}"),
    (r"\LaTeX", r"\text{LaTeX}"),
    (r"\Larr \lArr", r"\Leftarrow"),
    (r"\Rarr \rArr", r"\Rightarrow"),
    (r"\argmax", r"\operatorname{arg\,max}"),
    (r"\argmin", r"\operatorname{arg\,min}"),
    (r"\bm \pmb", r"\boldsymbol"),
    (r"\bold", r"\mathbf"),
    (r"\boxed \ensuremath \smash", "{#1}"),
    (r"\darr", r"\downarrow"),
    (r"\emph", r"\textit"),
    (r"\eqref", r"\text{(#1)}"),
    (r"\harr \lrarr", r"\leftrightarrow"),
    (r"\hbox \mbox \textnormal", r"\text"),
    (r"\hphantom \phantom", r"\label{#1}\enspace"),
    (r"\href \htmlClass \htmlId", "{#2}"),
    (r"\infin", r"\infty"),
    (r"\larr", r"\leftarrow"),
    (r"\mathscr", r"\mathcal"),
    (r"\mod", r"\quad\operatorname{mod}"),
    (r"\nonumber \notag \relax", ""),
    (r"\rarr", r"\rightarrow"),
    (r"\tag", r"\qquad\text{(#1)}"),
    (r"\uarr", r"\uparrow"),
    (r"\vphantom", r"\label"),
];

/// Macros by their names, each with its backslash. It is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Definitions(Arc<BTreeMap<String, Definition>>);

/// What a macro stands for, with `Text` for each piece of TeX.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Definition<Text = String> {
    pub parameters: usize,
    /// The value of the first parameter, if that is optional.
    pub default: Option<Text>,
    pub body: Text,
}

impl Definitions {
    /// Adds a macro that takes as many arguments as its body refers to.
    pub fn define(&mut self, name: &str, body: &str) {
        self.insert(name.into(), Definition::of(body).map(|text| text.to_string()));
    }

    pub(super) fn insert(&mut self, name: String, definition: Definition) {
        Arc::make_mut(&mut self.0).insert(name, definition);
    }

    pub(super) fn get(&self, name: &str) -> Option<Definition<&str>> {
        if let Some(own) = self.0.get(name) {
            return Some(own.map(String::as_str));
        }
        let is_command = name.starts_with('\\');
        let has = |names: &str| names.contains(name) && names.split(' ').any(|one| one == name);
        let (_, body) = is_command.then(|| BUILT_IN.iter().find(|(names, _)| has(names)))??;
        Some(Definition::of(body))
    }
}

impl<'a> Definition<&'a str> {
    fn of(body: &'a str) -> Self {
        let numbers = body.split('#').skip(1).filter_map(|rest| rest.chars().next()?.to_digit(10));
        Self { parameters: numbers.max().unwrap_or(0) as usize, default: None, body }
    }
}

impl<Text> Definition<Text> {
    pub(super) fn map<'a, T>(&'a self, convert: impl Fn(&'a Text) -> T) -> Definition<T> {
        let default = self.default.as_ref().map(&convert);
        Definition { parameters: self.parameters, default, body: convert(&self.body) }
    }
}
