#![allow(clippy::disallowed_methods, reason = "tests lay out their own input")]

use std::fs;

use tempfile::TempDir;

use super::*;
use crate::project::Project;

const MANIFEST: &str = r#"
    [package]
    name = "hot-kiln"
    version = "1.2.3"
    edition = "2021"
    metadata.docs.rs.features = ["gas"]
    [features]
    gas = []
    wood = []
    [dependencies]
    earth = { path = "clay", package = "clay" }
    [workspace]
"#;

const LIBRARY: &str = r#"
    #![deny(warnings)]
    mod inner;
    pub use inner::Kiln;
    pub use earth::Lump;
    pub mod cone {
        pub enum Cone { Low }
        pub struct Kiln;
    }
    pub trait Glaze { fn melt(&self); fn cool(&self) {} }
    #[macro_export]
    macro_rules! stoke { () => {} }
    pub fn stoke() {}
    #[cfg(feature = "gas")]
    pub fn burner() {}
    #[cfg(feature = "wood")]
    pub fn woodpile() {}
    #[doc(hidden)]
    pub fn secret() {}
    #[cfg(doc)]
    pub mod guide { pub mod firing {} }
"#;

const INNER: &str = "
    /// Bakes *pots* & tiles.
    #[derive(Clone)]
    pub struct Kiln { pub heat: u32 }
    impl Kiln {
        /// Lights it.
        pub fn fire(&self) {}
    }
";

/// What a line asks, and a part of the answer.
const CASES: &str = "
    Kiln                    own hot_kiln/struct.Kiln.html
    hot_kiln::Kiln::fire()  own hot_kiln/struct.Kiln.html#method.fire
    crate::Kiln::heat       own hot_kiln/struct.Kiln.html#structfield.heat
    Kiln::clone             own hot_kiln/struct.Kiln.html#method.clone
    cone::Kiln              own hot_kiln/cone/struct.Kiln.html
    cone::Cone::Low         own hot_kiln/cone/enum.Cone.html#variant.Low
    cone                    own hot_kiln/cone/index.html
    crate                   own hot_kiln/index.html
    hot_kiln                own hot_kiln/index.html
    Glaze::melt             own hot_kiln/trait.Glaze.html#tymethod.melt
    stoke!                  own hot_kiln/macro.stoke.html
    fn@stoke                own hot_kiln/fn.stoke.html
    burner                  own hot_kiln/fn.burner.html
    guide::firing           own hot_kiln/guide/firing/index.html
    Lump                    own hot_kiln/struct.Lump.html
    earth::wedge            web https://docs.rs/clay/0.4.0/clay/fn.wedge.html
    Vec<T>::push            /alloc/vec/struct.Vec.html#method.push
    std::fmt                /fmt/index.html
    u32                     /primitive.u32.html
    stoke                   is both a function and a macro
    Kiln::fier              did you mean `Kiln::fire`?
    Cone                    did you mean `cone::Cone`?
    woodpile                [package.metadata.docs.rs]
    secret                  miss
    inner::Kiln             miss
    Kiln#gone               has no anchor `gone`
    hot_kiln/cone/                           own hot_kiln/cone/index.html
    hot_kiln/inner/struct.Kiln.html          own hot_kiln/struct.Kiln.html
    hot_kiln/enum.Cone.html                  did you mean `hot_kiln/cone/enum.Cone.html`?
    hot_kiln/trait.Glaze.html#tymethod.cool  did you mean `#method.cool`?
    hot_kiln/inner/cone/                     did you mean `hot_kiln/cone/index.html`?
    hot_kiln/gone/index.html                 [package.metadata.docs.rs]
    hot_kiln/../../record                    has no page
";

fn query(written: &str) -> Query {
    if written.contains('/') { Query::Page(written.into()) } else { Query::Item(written.into()) }
}

fn shown(answer: &Answer) -> String {
    match answer {
        Ok(Place::Own(page)) => format!("own {page}"),
        Ok(Place::Web(url)) => format!("web {url}"),
        Err(Miss { reason, hint }) => format!("miss {reason} {hint:?}"),
    }
}

#[test]
#[cfg_attr(target_vendor = "win7", ignore = "Wine has no Cargo")]
fn paths_resolve_as_in_a_doc_comment_and_follow_the_library() {
    let folder = TempDir::new().unwrap();
    let write = |path: &str, text: &str| {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), text).unwrap();
    };
    write("Cargo.toml", MANIFEST);
    write("src/lib.rs", LIBRARY);
    write("src/inner.rs", INNER);
    write("clay/Cargo.toml", "package = { name = 'clay', version = '0.4.0' }");
    write("clay/src/lib.rs", "pub struct Lump; pub fn wedge() {}");
    write("docs/index.md", "");
    let project = Project::locate(Some(&folder.path().join("docs")), None, None).unwrap();
    let request = Request {
        subjects: &project.subjects,
        manifest: &project.manifests[0],
        folder: folder.path().join("target/api"),
        wants_contents: true,
        force: false,
    };

    let cases = CASES.lines().filter_map(|line| line.trim().split_once(' '));
    let queries = cases.clone().map(|(written, _)| query(written)).collect();
    let documentation = ask(&request, &queries).unwrap();
    let found =
        cases.map(|(asked, right)| (asked, right, shown(&documentation.answers[&query(asked)])));
    let wrong: Vec<_> = found.filter(|(_, right, found)| !found.contains(right.trim())).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");

    let items = documentation.contents.items.iter();
    let members = items.filter(|item| item.name.starts_with("hot_kiln::Kiln"));
    assert_eq!(
        Vec::from_iter(
            members.map(|item| format!("{} {}: {}", item.kind, item.name, item.summary))
        ),
        [
            "struct hot_kiln::Kiln: Bakes pots & tiles.",
            "field hot_kiln::Kiln::heat: ",
            "method hot_kiln::Kiln::fire: Lights it."
        ]
    );

    write("src/inner.rs", &INNER.replace("fire", "fier"));
    assert!(ask(&request, &queries).unwrap().answers[&query("Kiln::fier")].is_ok());
    write("clay/src/lib.rs", "pub struct Lump(Nothing);");
    let fault = ask(&request, &queries).err().unwrap();
    assert!(fault.message.starts_with("`clay` does not compile: "), "{fault}");
}
