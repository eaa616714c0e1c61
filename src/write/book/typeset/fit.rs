//! Shrinks a picture into what is left of its sheet, where moving it would leave a large gap.
//!
//! Typst's language cannot ask how much of a sheet is left without laying the chapter out again.
//! A rule in Rust can, so `fitted` in `book/flow.typ` is a label that this rule looks for.

use typst::Library;
use typst::diag::SourceResult;
use typst::engine::Engine;
use typst::foundations::{NativeElement, Packed, StyleChain, Target};
use typst::introspection::Locator;
use typst::layout::{Abs, Axes, BlockElem, Fragment, Frame, Region, Regions, Size};
use typst::pdf::ArtifactElem;

const LABEL: &str = "tag:fitted";

/// The points that a picture leaves under itself for a caption.
const CAPTION: f64 = 42.0;

/// A picture shrinks to this share of its height to close any gap.
const SLIGHTLY: f64 = 0.85;

/// A picture shrinks to this share of its height to close a large gap.
const AT_MOST: f64 = 0.5;

/// The share of a sheet from which a gap is large.
const LARGE_GAP: f64 = 0.27;

pub fn install(library: &mut Library) {
    library.rules.replace::<ArtifactElem>(Target::Paged, |element, _, _| {
        Ok(match element.label() {
            Some(label) if &*label.resolve() == LABEL => {
                BlockElem::multi_layouter(element.clone(), lay_out).pack()
            }
            _ => element.body.clone(),
        })
    });
}

/// Lays the picture out in one piece, on this sheet or the next.
fn lay_out(
    picture: &Packed<ArtifactElem>,
    engine: &mut Engine,
    locator: Locator,
    styles: StyleChain,
    regions: Regions,
) -> SourceResult<Fragment> {
    let mut within = |height| {
        let size = Size::new(regions.size.x, height);
        let region = Region::new(size, Axes::new(regions.expand.x, false));
        typst_layout::layout_frame(engine, &picture.body, locator.relayout(), styles, region)
    };
    let whole = within(regions.full)?;
    let (gap, room) = (regions.size.y, regions.size.y - Abs::pt(CAPTION));
    if room.fits(whole.height()) || !regions.may_progress() {
        return Ok(Fragment::frame(whole));
    }
    let least = if gap > regions.full * LARGE_GAP { AT_MOST } else { SLIGHTLY };
    let frame = if room > whole.height() * least { within(room)? } else { whole.clone() };
    Ok(match gap.fits(frame.height()) {
        true => Fragment::frame(frame),
        false => Fragment::frames(vec![Frame::soft(Size::zero()), whole]),
    })
}
