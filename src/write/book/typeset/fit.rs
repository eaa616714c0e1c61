//! Shrinks a picture into what is left of its sheet, where moving it would leave a large gap.
//!
//! Typst's language cannot ask how much of a sheet is left without laying the chapter out again.
//! A rule in Rust can, so `fitted` in `book/flow.typ` is a label that this rule looks for.

use typst::Library;
use typst::diag::SourceResult;
use typst::engine::Engine;
use typst::foundations::{NativeElement, Packed, StyleChain, Target};
use typst::introspection::Locator;
use typst::layout::{Axes, BlockElem, Fragment, Frame, Region, Regions, Size};
use typst::pdf::ArtifactElem;

const LABEL: &str = "tag:fitted";

/// The least share of its height that a picture keeps. Any text in it must stay legible.
const SMALLEST: f64 = 0.5;

/// The share of a sheet that is worth so much shrinking. A smaller gap is worth less in proportion.
const LARGE_GAP: f64 = 0.2;

/// Adds the rule to Typst's own.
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
    let gap = regions.size.y;
    if gap.fits(whole.height()) || !regions.may_progress() {
        return Ok(Fragment::frame(whole));
    }
    let least = 1.0 - (1.0 - SMALLEST) * (gap / regions.full / LARGE_GAP).min(1.0);
    let frame = if gap > whole.height() * least { within(gap)? } else { whole.clone() };
    Ok(match gap.fits(frame.height()) {
        true => Fragment::frame(frame),
        false => Fragment::frames(vec![Frame::soft(Size::zero()), whole]),
    })
}
