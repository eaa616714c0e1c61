//! Numbers the equations of a page, and turns each reference into a number.

use foldhash::{HashMap, HashSet};
use katex::parser::parse_node::ParseNode;

use super::arrange::{Arranger, Scope};
use super::model::{Level, Part, Typeface};
use super::width::width;

/// A tag that is wider than this many ems is not repeated at each reference.
const WIDEST_TAG: f32 = 40.0;

/// The equations of a page so far.
#[derive(Default)]
pub struct Numbers {
    /// How many have been numbered automatically.
    count: usize,
    /// By label: a number without its brackets. It is kept from one pass over the page to the next.
    labelled: HashMap<String, Vec<Part>>,
    /// The ids of the labels that this pass has met.
    ids: HashSet<String>,
    /// Whether a label was asked for that may still come.
    has_missed: bool,
}

impl Numbers {
    /// Starts again with all the labels known, if a reference came before its label.
    pub fn restart_if_missed(&mut self) -> bool {
        self.count = 0;
        self.ids.clear();
        self.has_missed
    }
}

impl Arranger<'_> {
    pub fn next_number(&mut self) -> Vec<Part> {
        self.numbers.count += 1;
        let number = text(format!("({})", self.numbers.count));
        self.label(&number);
        number
    }

    /// The argument of `\tag`.
    pub fn own_number(&mut self, tag: &[ParseNode], scope: Scope) -> Vec<Part> {
        let number = self.row(tag, scope.at(Level::Text));
        self.label(&number);
        number
    }

    /// The number that has a label, or else the label.
    pub fn reference(&mut self, label: &str) -> Vec<Part> {
        if let Some(number) = self.numbers.labelled.get(label) {
            self.formula.target.get_or_insert_with(|| id(label));
            return number.clone();
        }
        self.numbers.has_missed = true;
        self.warn(format!("no numbered equation on this page has the label `{label:.40}`"));
        text(label.into())
    }

    /// Gives the labels of the line that has just ended to its number.
    fn label(&mut self, number: &[Part]) {
        for label in std::mem::take(&mut self.labels) {
            if !self.numbers.ids.insert(id(&label)) {
                self.warn(format!("the label `{label:.40}` is already taken"));
            } else if width(number) < WIDEST_TAG {
                self.formula.ids.push(id(&label));
                self.numbers.labelled.insert(label, without_brackets(number.to_vec()));
            }
        }
    }
}

fn id(label: &str) -> String {
    format!("equation-{}", label.replace(|c: char| !c.is_alphanumeric() && !"_.:".contains(c), "-"))
}

fn text(text: String) -> Vec<Part> {
    vec![Part::Text(text, Typeface::default())]
}

fn without_brackets(mut number: Vec<Part>) -> Vec<Part> {
    if let Some(Part::Text(first, _)) = number.first_mut()
        && let Some(rest) = first.strip_prefix('(')
    {
        *first = rest.into();
        if let Some(Part::Text(last, _)) = number.last_mut() {
            last.truncate(last.trim_suffix(')').len());
        }
    }
    number
}
