//! Writes images and diagrams.
//!
//! Each is decoded before Typst sees it, so that a bad one costs a notice and not its page.

use typst::comemo::Track;
use typst::foundations::Bytes;
use typst::visualize::SvgImage;

use super::Writer;
use super::element::{address, is_unseen, only_child, style};
use super::raster::Raster;
use super::svg;
use crate::base::url;
use crate::document::diagram;
use crate::document::tree::{Code, Element, Node};
use crate::site::Target;
use crate::write::book::sizes::Sizes;
use crate::write::book::typeset::Typesetter;
use crate::write::book::typeset::script::Quoted;
use crate::write::book::typeset::tags::Role;
use crate::write::book::typeset::widths::MEASURE;
use crate::write::book::typeset::world::Picture;
use crate::write::web;

/// A picture no higher than this many pixels stands in the line, like a letter.
const ICON: f64 = 48.0;

/// The pixels from one line of text to the next.
const LINE: f64 = 22.0;

/// A picture that Typst can show, and its size in pixels.
struct Decoded {
    path: String,
    width: f64,
    height: f64,
}

impl Writer<'_> {
    pub(super) fn image(&mut self, image: &Element) {
        self.place_image(image, false);
    }

    /// Writes a block that holds only an image. False if it holds more.
    pub(super) fn lone_image(&mut self, block: &Element) -> bool {
        let Some(image) = only_child(block).filter(|child| child.tag == "img" && !is_unseen(child))
        else {
            return false;
        };
        self.mark(block);
        self.place_image(image, true);
        true
    }

    fn place_image(&mut self, image: &Element, is_alone: bool) {
        self.mark(image);
        let written = address(image).unwrap_or_default();
        let name = if written.starts_with("data:") { "data:" } else { written };
        let label = description(image);
        if let Some(decoded) = self.load(written, name, image.offset) {
            return self.show(resized(decoded, image, self.typesetter.sizes), label, is_alone);
        }
        self.stand_in(label.unwrap_or(url::file_name(name)), written, image.offset);
    }

    /// The image at a URL. Whatever the PDF will lack of it is reported under `name`.
    fn load(&mut self, written: &str, name: &str, offset: usize) -> Option<Decoded> {
        let Typesetter { book, input, cache, .. } = self.typesetter;
        let target = self.target(written, true, offset);
        let bytes = match (svg::data(written), book.image(&target), &target) {
            (Some(bytes), ..) => bytes,
            // What is wrong with the file is reported when the site's copy is made.
            (_, Some(asset), _) => web::asset_bytes(&book.site, asset, input, cache).ok()?,
            (.., Target::Elsewhere(_)) => {
                // Anything else is missing, and the link check has said so.
                if url::is_external(written) || book.site.settings.allows_link(written) {
                    let message =
                        format!("the PDF lacks this page's remote images, such as `{name}`");
                    self.notice_once(offset, message, "save them among the site's files");
                }
                return None;
            }
            _ => Vec::new(),
        };
        let holds = |tag: &[u8]| memchr::memmem::find(&bytes, tag).is_some();
        if holds(b"<foreignObject") && !holds(b"<switch") {
            let message = format!("the PDF lacks the text that `{name}` holds as HTML");
            self.notice(offset, message, "export the image with plain SVG text");
        }
        let decoded = self.decode(bytes);
        if let Err(reason) = &decoded {
            let message = format!("the PDF lacks the image `{name}`: {reason}");
            self.notice(offset, message, "save it again as a smaller PNG, JPEG, GIF, WebP or SVG");
        }
        decoded.ok()
    }

    /// An `<svg>` in the page. It is read from the page's text, as the tree has lost its capitals.
    pub(super) fn drawing(&mut self, svg: &Element) {
        // One that only shows a symbol from elsewhere is an ornament of the theme.
        if only_child(svg).is_some_and(|child| child.tag == "use") {
            return;
        }
        let source = self.source_from(svg.offset).and_then(svg::standing_alone);
        let source = source.or_else(|| icon_source(svg));
        let source = source.ok_or_else(|| "it is not written in one piece".to_owned());
        match source.and_then(|source| self.decode(source.into_bytes())) {
            Ok(decoded) => {
                let mut children = svg.children.iter().filter_map(Node::as_element);
                let title = children.find(|child| child.tag == "title").map(Element::label);
                self.show(decoded, description(svg).or(title.as_deref()), false);
            }
            Err(reason) => {
                let message = format!("the PDF lacks this drawing: {reason}");
                self.notice(svg.offset, message, "move it into an `.svg` file");
                self.content(svg);
            }
        }
    }

    /// Draws a diagram. False if it cannot be drawn, which has been reported with its page.
    pub(super) fn diagram(&mut self, code: &Code) -> bool {
        let Ok(svg) = diagram::svg(&code.text, "diagram") else { return false };
        match self.decode(svg.into_bytes()) {
            Ok(decoded) => self.show(decoded, Some(diagram_description(&code.text)), true),
            Err(reason) => {
                let message = format!("the PDF has this diagram as its source: {reason}");
                self.notice(code.offset, message, "draw it as an image instead");
                return false;
            }
        }
        true
    }

    fn decode(&mut self, bytes: Vec<u8>) -> Result<Decoded, String> {
        if Raster::detect(&bytes) {
            let mut raster = Raster::new(bytes)?;
            let (width, height) = raster.upright_size();
            let file =
                self.add_file(raster.extension, Bytes::new(std::mem::take(&mut raster.bytes)));
            let path = self.add_file("svg", Bytes::from_string(raster.svg(&file)));
            return Ok(Decoded { path, width: width.into(), height: height.into() });
        }
        if memchr::memmem::find(&bytes, b"<svg").is_none() {
            return Err("its format is not known".into());
        }
        svg::check_embedded_images(&bytes)?;
        let resources = &self.typesetter.resources;
        let renamed = str::from_utf8(&bytes)
            .map(|text| svg::with_installed_fonts(text, &|name| resources.has_font(name)));
        let (bytes, world) =
            (Bytes::new(renamed.map_or(bytes, String::into_bytes)), resources.world("", &[]));
        let world: &dyn typst::World = &world;
        let image = SvgImage::with_fonts_images(bytes.clone(), world.track(), &[], None)
            .map_err(|_| "it is not valid SVG, or it refers to other files")?;
        let path = self.add_file("svg", bytes);
        Ok(Decoded { path, width: image.width(), height: image.height() })
    }

    /// Lets the script read `bytes`, at the path that this returns.
    fn add_file(&mut self, extension: &str, bytes: Bytes) -> String {
        let path = format!("{}.{extension}", self.pictures.len());
        self.pictures.push(Picture { path: path.clone(), bytes });
        path
    }

    fn show(
        &mut self,
        Decoded { path, width, height }: Decoded,
        description: Option<&str>,
        is_alone: bool,
    ) {
        let (path, room) = (Quoted(&path), self.script.room);
        let arguments = format!("(read({path},encoding:none),{width:.2},{height:.2}");
        let role = description.map(|text| Role::Figure { text: self.add_text(text) });
        let (start, end) = role.map_or((String::new(), ""), |role| (role.to_string(), ")"));
        if height <= ICON && !is_alone {
            self.script.atom(format_args!("{start}icon{arguments},{room:.1}em){end};"));
        } else {
            self.script.length += MEASURE * (height / LINE) as f32;
            self.script.edge(format_args!("{start}picture{arguments}){end};"));
        }
    }
}

/// What an image says to someone who cannot see it.
fn description(image: &Element) -> Option<&str> {
    let texts =
        ["alt", "aria-label", "title"].into_iter().filter_map(|name| image.attributes.get(name));
    texts.map(str::trim).find(|text| !text.is_empty())
}

/// The line that a diagram has for screen readers, or else its source.
fn diagram_description(source: &str) -> &str {
    let line = |key| source.lines().find_map(|line| line.trim_start().strip_prefix(key));
    line("accDescr:").or_else(|| line("accTitle:")).unwrap_or(source).trim()
}

/// A picture at the size that the author asks for, in its own proportions.
fn resized(decoded: Decoded, image: &Element, sizes: &Sizes) -> Decoded {
    let Decoded { width, height, .. } = decoded;
    // How much the picture must grow for `side` to be what `property` says.
    let factor = |property: &str, side: f64| {
        let of_class = || sizes.get(property, |class| image.attributes.has_class(class));
        let written = style(image, property).or_else(of_class);
        let written = written.or_else(|| image.attributes.get(property))?;
        Some(pixels(written, property.ends_with("width"))? / side)
    };
    let asked = factor("width", width).or(factor("height", height)).unwrap_or(1.0);
    let limits = [factor("max-width", width), factor("max-height", height)];
    let scale = limits.into_iter().flatten().fold(asked, f64::min);
    Decoded { width: width * scale, height: height * scale, ..decoded }
}

/// A length of CSS or of an attribute.
fn pixels(written: &str, is_width: bool) -> Option<f64> {
    /// The pixels of a column of text, which is what a percentage is a share of.
    const COLUMN: f64 = 700.0;

    let number = written.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
    let unit = match &written[number.len()..] {
        "" | "px" => 1.0,
        "em" | "rem" => 16.0,
        "%" if is_width => COLUMN / 100.0,
        _ => return None,
    };
    Some(number.parse::<f64>().ok()? * unit).filter(|pixels| (1.0..1e5).contains(pixels))
}

/// An icon that trifold drew, and so is not in the page's text, at the size of a letter.
fn icon_source(svg: &Element) -> Option<String> {
    let path = only_child(svg).filter(|_| svg.attributes.has_class("icon"))?.attributes.get("d")?;
    Some(format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24' width='12' height='12' \
         fill='none' stroke='#222' stroke-width='2.25' stroke-linecap='round' \
         stroke-linejoin='round'><path d=\"{}\"/></svg>",
        crate::base::escape::html(path)
    ))
}
