//! The manual is held to trifold's own strictest check.

use std::path::Path;

use trifold::{Build, Tree};

#[test]
fn it_has_no_faults() {
    Build::new().dry_run(true).min_pages(10).run().assert_clean();
}

#[test]
fn the_build_script_wrote_every_page_of_it() {
    let out = Path::new(env!("TRIFOLD_OUT"));
    for page in Build::new().dry_run(true).run().pages() {
        for tree in [Tree::Online, Tree::Offline] {
            assert!(out.join(tree.folder()).join(page.output()).is_file(), "{}", page.path());
        }
    }
    assert!(out.join(Tree::Book.folder()).join("book.html").is_file());
}
