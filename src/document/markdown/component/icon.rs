//! Draws the icons that books ask for by Font Awesome's names, as in `<i class="fa fa-eye"></i>`.
//!
//! The drawings are trifold's own: one stroked path each, on a grid of 24 by 24.

use crate::base::diagnostic::Problem;
use crate::document::tree::{Element, Node};

/// On each line, the names of an icon, a colon, and its path.
const ICONS: &str = include_str!("icons.txt");

/// What follows `fa-` in the classes that choose a style or a size rather than an icon.
#[rustfmt::skip]
const MODIFIERS: [&str; 22] = [
    "2xl", "2xs", "beat", "border", "bounce", "brands", "duotone", "fade", "fw", "inverse", "lg",
    "li", "light", "pulse", "regular", "shake", "sharp", "sm", "solid", "spin", "xl", "xs",
];

/// Puts the drawing into an empty `<i>` that names an icon. It is a fault if there is none.
pub fn draw(element: &mut Element) -> Result<(), Problem> {
    let names = element.attributes.classes().filter_map(|class| class.strip_prefix("fa-"));
    let name = names.filter(|name| !is_modifier(name)).last();
    let Some(name) = name.filter(|_| element.children.iter().all(Node::is_blank)) else {
        return Ok(());
    };
    let offset = element.offset;
    let Some(path) = path(name) else {
        let message = format!("trifold has no drawing of the icon `fa-{name}`");
        return Err(Problem::warning(offset, message, "use an image, an emoji or a word instead"));
    };
    let drawing = Element::new("svg", offset)
        .with("class", "icon")
        .with("viewBox", "0 0 24 24")
        .with("width", "16")
        .with("height", "16")
        .with("style", "width:1em;height:1em;vertical-align:-.125em")
        .with("fill", "none")
        .with("stroke", "currentColor")
        .with("stroke-width", "2.25")
        .with("stroke-linecap", "round")
        .with("stroke-linejoin", "round");
    // Books use icons as words, as in "click the … button".
    let drawing = match element.attributes.get("aria-hidden") {
        Some("true") => drawing,
        _ => drawing.with("role", "img").with("aria-label", name.replace('-', " ")),
    };
    // Font Awesome's own stylesheet, if the site loads it, must not draw the icon again.
    let is_own =
        |class: &&str| !matches!(class.split('-').next(), Some("fa" | "fab" | "far" | "fas"));
    let classes: Vec<_> = element.attributes.classes().filter(is_own).chain(["fa-svg"]).collect();
    let classes = classes.join(" ");
    element.attributes.remove("class");
    element.attributes.set("class", classes);
    element.tag = "span".into();
    let path = Element::new("path", offset).with("d", path);
    element.children = vec![drawing.holding([path.into()]).into()];
    Ok(())
}

fn is_modifier(name: &str) -> bool {
    let is_scale = name.strip_suffix('x').is_some_and(|times| times.parse::<u8>().is_ok());
    is_scale
        || MODIFIERS.contains(&name)
        || ["flip-", "pull-", "rotate-9", "rotate-1", "rotate-2"]
            .iter()
            .any(|&start| name.starts_with(start))
}

fn path(name: &str) -> Option<&'static str> {
    // Version 4 names an outlined icon with `-o`, and all of these are outlines.
    let name = name.trim_suffix("-o");
    let mut icons = ICONS.lines().filter_map(|line| line.split_once(": "));
    icons.find(|(names, _)| names.split(' ').any(|known| known == name)).map(|(_, path)| path)
}
