//! Turns KaTeX's syntax tree into a [`Formula`].
//!
//! KaTeX draws with HTML and its own fonts. The MathML that it can also write is for screen
//! readers: it has no equation numbers, and Chromium shows none of its fonts, rules or boxes.

use katex::parser::parse_node::{LapAlignment, ParseNode, ParseNodeHtml, ParseNodeOp};
use katex::types::Mode;

use super::Definitions;
use super::constructs::padded;
use super::model::{Align, Effect, Formula, Level, Part, Piece, Role, Stretch, Style, Typeface};
use super::numbers::Numbers;
use super::spacing::{self, Class, Item};
use super::symbols::{self, ems};

/// The sizes from `\tiny` to `\Huge`.
const SIZES: [f32; 11] = [0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.2, 1.44, 1.728, 2.074, 2.488];

/// What a node inherits from those around it.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub level: Level,
    pub size: f32,
    /// A font for maths, such as `mathbf`.
    pub font: Option<&'a str>,
    /// The typeface of text, where no such font is set.
    pub text: Typeface,
}

/// Arranges one formula.
pub struct Arranger<'a> {
    pub definitions: &'a Definitions,
    pub numbers: &'a mut Numbers,
    /// What is known of the formula besides its pieces.
    pub formula: Formula,
    /// The labels that wait for the number of their line.
    pub labels: Vec<String>,
}

pub fn formula(
    nodes: &[ParseNode],
    is_display: bool,
    definitions: &Definitions,
    numbers: &mut Numbers,
) -> Formula {
    let formula = Formula { is_flush_left: definitions.is_flush_left, ..Formula::default() };
    let mut arranger = Arranger { definitions, numbers, formula, labels: Vec::new() };
    let level = if is_display { Level::Display } else { Level::Text };
    let scope = Scope { level, size: 1.0, font: None, text: Typeface::default() };
    let items = arranger.items(nodes, scope);
    let pieces = if is_display && items.iter().any(|item| item.class == Class::NewLine) {
        vec![Piece { parts: arranger.joined(items, scope), ends_line: false }]
    } else {
        spacing::pieces(items)
    };
    Formula { pieces, ..arranger.formula }
}

impl Scope<'_> {
    pub fn at(self, level: Level) -> Self {
        Self { level, ..self }
    }

    pub fn item(self, class: Class, parts: Vec<Part>) -> Item {
        Item { class, level: self.level, styles: Vec::new(), parts }
    }
}

impl Arranger<'_> {
    pub fn row(&mut self, nodes: &[ParseNode], scope: Scope) -> Vec<Part> {
        let items = self.items(nodes, scope);
        self.joined(items, scope)
    }

    pub fn one(&mut self, node: &ParseNode, scope: Scope) -> Vec<Part> {
        self.row(std::slice::from_ref(node), scope)
    }

    pub fn items(&mut self, nodes: &[ParseNode], scope: Scope) -> Vec<Item> {
        let mut items = Vec::with_capacity(nodes.len());
        nodes.iter().for_each(|node| self.add(node, scope, &mut items));
        items
    }

    /// Adds the items of a node, which are several if it only changes a style.
    fn add(&mut self, node: &ParseNode, scope: Scope, items: &mut Vec<Item>) {
        let (body, inner, style) = match node {
            ParseNode::Color(colour) => {
                (&colour.body[..], scope, Some(Style::Colour(colour.color.clone())))
            }
            ParseNode::Styling(styling) => {
                let font = scope.font.filter(|_| !styling.reset_font);
                (&styling.body[..], Scope { font, ..scope.at(level(styling.style)) }, None)
            }
            ParseNode::Sizing(sizing) => {
                let size = SIZES[sizing.size.clamp(1, SIZES.len()) - 1];
                let inner = Scope { size, ..scope.at(scope.level.min(Level::Text)) };
                (&sizing.body[..], inner, Some(Style::Scale(size / scope.size)))
            }
            ParseNode::Font(font) => {
                (std::slice::from_ref(&*font.body), Scope { font: Some(&font.font), ..scope }, None)
            }
            ParseNode::OrdGroup(group) if group.semisimple == Some(true) => {
                (&group.body[..], scope, None)
            }
            ParseNode::MathChoice(choice) => {
                let bodies = [&choice.display, &choice.text, &choice.script, &choice.scriptscript];
                (&bodies[scope.level as usize][..], scope, None)
            }
            ParseNode::Href(link) => {
                self.warn("a link in a formula cannot be followed".into());
                (&link.body[..], scope, None)
            }
            ParseNode::Html(html) => {
                items.extend(self.attributes(html, scope));
                (&html.body[..], scope, None)
            }
            ParseNode::Internal(_) => return,
            _ => {
                let (class, parts) = self.atom(node, scope);
                return items.push(scope.item(class, parts));
            }
        };
        let level = (inner.level != scope.level).then_some(Style::Level(inner.level));
        for mut item in self.items(body, inner) {
            item.styles.extend(style.iter().chain(&level).cloned());
            items.push(item);
        }
    }

    fn atom(&mut self, node: &ParseNode, scope: Scope) -> (Class, Vec<Part>) {
        let (class, part) = match node {
            ParseNode::OrdGroup(group) => return (Class::Ordinary, self.row(&group.body, scope)),
            ParseNode::Hbox(group) => return (Class::Ordinary, self.row(&group.body, scope)),
            ParseNode::Mclass(group) => return (group.mclass.into(), self.row(&group.body, scope)),
            ParseNode::Text(text) => {
                return (
                    Class::Ordinary,
                    self.row(&text.body, scope.in_text(text.font.as_deref())),
                );
            }
            ParseNode::Op(ParseNodeOp::Body { body, .. }) => {
                return (Class::Operator, self.row(body, scope));
            }
            ParseNode::OperatorName(name) => {
                return (Class::Operator, self.operator_name(&name.body, scope));
            }
            // A sign that KaTeX's fonts lack is drawn from others, and also given as a character.
            ParseNode::HtmlMathMl(both) => {
                let drawn = self.items(&both.html, scope);
                let class = drawn.first().map_or(Class::Ordinary, |item| item.class);
                let mut parts = self.row(&both.mathml, scope);
                if let (Class::Relation, [Part::Symbol(_, role)]) = (class, &mut parts[..]) {
                    *role = Role::Operator;
                }
                return (class, parts);
            }
            ParseNode::Cr(_) => return (Class::NewLine, Vec::new()),
            ParseNode::Spacing(space) if space.text == r"\allowbreak" => {
                return (Class::Break, Vec::new());
            }
            ParseNode::Spacing(space) if space.text == r"\nobreak" => {
                return (Class::Space, Vec::new());
            }
            ParseNode::Spacing(space) if space.mode == Mode::Math => {
                (Class::Space, Part::Space(0.25))
            }
            ParseNode::Kern(kern) => (Class::Space, Part::Space(ems(&kern.dimension))),
            ParseNode::Atom(atom) => (atom.family.into(), scope.symbol(node)),
            ParseNode::Op(_) => (Class::Operator, scope.symbol(node)),
            ParseNode::Pmb(bold) => {
                (bold.mclass.into(), Part::Styled(Style::Bold, self.row(&bold.body, scope)))
            }
            ParseNode::Delimsizing(sized) => {
                let height = Stretch::To(0.6 + 0.6 * f32::from(sized.size));
                (sized.mclass.into(), delimiter(&sized.delim, height))
            }
            ParseNode::LeftRight(pair) => {
                let [open, close] = [&pair.left, &pair.right].map(|side| symbols::delimiter(side));
                (Class::Inner, Part::Fenced { open, body: self.row(&pair.body, scope), close })
            }
            ParseNode::SupSub(scripts) => self.scripts(scripts, scope),
            ParseNode::XArrow(arrow) => (Class::Relation, self.arrow(arrow, scope)),
            _ => (Class::Ordinary, self.ordinary(node, scope)),
        };
        (class, vec![part])
    }

    fn ordinary(&mut self, node: &ParseNode, scope: Scope) -> Part {
        let (effect, body) = match node {
            ParseNode::Genfrac(fraction) => return self.fraction(fraction, scope),
            ParseNode::Sqrt(root) => {
                let small = scope.at(Level::ScriptScript);
                let index = root.index.as_ref().map(|index| self.one(index, small));
                return Part::Root { body: self.one(&root.body, scope), index };
            }
            ParseNode::Middle(middle) => return delimiter(&middle.delim, Stretch::Middle),
            ParseNode::Accent(over) => return self.accent(&over.label, true, &over.base, scope),
            ParseNode::AccentUnder(under) => {
                return self.accent(&under.label, false, &under.base, scope);
            }
            ParseNode::HorizBrace(brace) => {
                return self.accent(&brace.label, brace.is_over, &brace.base, scope);
            }
            ParseNode::Rule(rule) => {
                let depth = -rule.shift.as_ref().map_or(0.0, ems);
                let [width, height] = [&rule.width, &rule.height].map(|side| ems(side).max(0.0));
                return Part::Rule { width, height: height - depth, depth };
            }
            ParseNode::Array(array) => return self.array(array, scope),
            ParseNode::Tag(tagged) => return self.tagged(tagged, scope),
            ParseNode::Vcenter(centred) => return self.centred(&centred.body, scope),
            ParseNode::Enclose(enclosure) => return self.enclosure(enclosure, scope),
            ParseNode::CdLabelParent(arrow) => {
                return Part::Styled(Style::Level(scope.level), self.one(&arrow.fragment, scope));
            }
            ParseNode::CdLabel(label) => {
                let side = if label.side.ends_with("left") { Align::Right } else { Align::Left };
                let text = padded(self.one(&label.label, scope.at(Level::Script)), 0.2);
                (Effect::Overlap(side), vec![Part::Styled(Style::Level(Level::Script), text)])
            }
            ParseNode::Overline(line) => (Effect::Overline, self.one(&line.body, scope)),
            ParseNode::Underline(line) => (Effect::Underline, self.one(&line.body, scope)),
            ParseNode::Reflectbox(mirror) => (Effect::Reflect, self.one(&mirror.body, scope)),
            ParseNode::Phantom(phantom) => (Effect::Phantom, self.row(&phantom.body, scope)),
            ParseNode::Vphantom(phantom) => {
                let body =
                    Part::Boxed(Effect::Phantom, scope.level, self.one(&phantom.body, scope));
                (Effect::Overlap(Align::Left), vec![body])
            }
            ParseNode::Raisebox(raised) => {
                (Effect::Raise(ems(&raised.dy)), self.one(&raised.body, scope))
            }
            ParseNode::Smash(smash) => {
                let effect = Effect::Smash { above: smash.smash_height, below: smash.smash_depth };
                (effect, self.one(&smash.body, scope))
            }
            ParseNode::Lap(lap) => {
                let side = match lap.alignment {
                    LapAlignment::Left => Align::Right,
                    LapAlignment::Center => Align::Centre,
                    LapAlignment::Right => Align::Left,
                };
                (Effect::Overlap(side), self.one(&lap.body, scope))
            }
            ParseNode::Includegraphics(picture) => {
                self.warn("a picture in a formula is shown as its name".into());
                return Part::Text(picture.alt.clone(), scope.text);
            }
            _ => return scope.symbol(node),
        };
        Part::Boxed(effect, scope.level, body)
    }

    /// Acts on `\label` and `\ref`, and on KaTeX's commands that set attributes in its HTML.
    fn attributes(&mut self, html: &ParseNodeHtml, scope: Scope) -> Option<Item> {
        self.labels.extend(html.attributes.get(r"\label").cloned());
        if html.attributes.contains_key("style") {
            self.warn(r"`\htmlStyle` has no effect".into());
        }
        let number = self.reference(html.attributes.get(r"\ref")?);
        Some(scope.item(Class::Ordinary, number))
    }

    pub fn warn(&mut self, message: String) {
        if !self.formula.warnings.contains(&message) {
            self.formula.warnings.push(message);
        }
    }
}

pub fn level(style: &katex::style::Style) -> Level {
    [Level::Display, Level::Text, Level::Script, Level::ScriptScript][style.size.min(3)]
}

fn delimiter(name: &str, stretch: Stretch) -> Part {
    symbols::delimiter(name).map_or(Part::Space(0.0), |sign| Part::Delimiter(sign, stretch))
}
