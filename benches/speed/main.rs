//! Times each front door and each stage, beside Hugo and mdBook where they are on the `PATH`.
//!
//! ```text
//! cargo bench --features cli -- [PAGES]... [BOOK]...
//! ```
//!
//! A number makes a site of that many pages, and a folder is an mdBook book to read.
//! mdBook needs the plugins that a book names, unless they are taken out of its `book.toml`.

#![allow(clippy::disallowed_methods, reason = "a benchmark lays out its own input")]

mod package;
mod preview;
mod race;
mod sites;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use self::package::Package;
use self::preview::Preview;
use self::race::Race;
use self::sites::{Shape, Sites};

const TRIFOLD: &str = env!("CARGO_BIN_EXE_trifold");

/// Beyond this many pages, one run of mdBook or of an unoptimised build takes too long to repeat.
const LARGE: usize = 3000;

fn main() {
    // Cargo adds `--bench`.
    let mut inputs: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if inputs.is_empty() {
        inputs = ["10", "1000", "10000"].map(String::from).into();
    }
    for input in inputs {
        match input.parse() {
            Ok(pages) => generated(pages),
            Err(_) => book(input.as_ref()),
        }
    }
}

fn generated(pages: usize) {
    let (sites, flat) = (Sites::new(pages, Shape::Nested), Sites::new(pages, Shape::Flat));
    let (out, peer_out) = (sites.path("out"), sites.path("peer-out"));
    let edit = || _ = sites.edit();
    let mdbook = || mdbook(&sites.path("mdbook"), &peer_out);
    let mut hugo = Command::new("hugo");
    hugo.arg("--quiet").arg("-s").arg(sites.path("hugo")).arg("-d").arg(&peer_out);

    let mut clean = Race::new(format!("{pages} pages, clean"));
    clean.enter("trifold build", trifold(&sites.path("docs"), &out), || clear(&out));
    clean.enter("  in one folder", trifold(&flat.path("docs"), &out), || clear(&out));
    clean.enter("Hugo", hugo, || clear(&peer_out));
    let mut edited = Race::new(format!("{pages} pages, one edited"));
    edited.enter("trifold build", trifold(&sites.path("docs"), &out), edit);

    edited.enter("  or renamed", trifold(&sites.path("docs"), &out), || sites.rename());

    let packages = (pages <= LARGE).then(|| Package::both(&sites));
    if let Some([script, test]) = &packages {
        clean.enter("cargo build", script.cargo("build"), || clear(&script.out()));
        clean.enter("cargo test", test.cargo("test"), || clear(&test.out()));
        clean.enter("mdBook", mdbook(), || clear(&peer_out));
        edited.enter("cargo build", script.cargo("build"), edit);
        edited.enter("cargo test", test.cargo("test"), edit);
        edited.enter("mdBook", mdbook(), edit);
    }
    clean.run();
    edited.run();
    let mut preview = Preview::start(&sites);
    race::print_median("trifold serve", || preview.await_text(&sites.edit()));
    drop(preview);
    stages(&sites.path("docs"), &out);
}

fn book(folder: &Path) {
    let scratch = tempfile::tempdir().unwrap();
    let out = scratch.path().join("out");
    let mut clean = Race::new(format!("{}, clean", folder.display()));
    clean.enter("trifold build", trifold(folder, &out), || clear(&out));
    clean.enter("mdBook", mdbook(folder, &out), || clear(&out));
    clean.run();
    stages(folder, &out);
}

/// Prints the time that threads spend on each task of a clean build.
fn stages(source: &Path, out: &Path) {
    clear(out);
    let report = trifold::Build::new().source(source).out(out).run();
    let total: f64 = report.timings().iter().map(|task| task.busy().as_secs_f64()).sum();
    let shares = report.timings().iter().map(|task| (task, task.busy().as_secs_f64() / total));
    let shown: Vec<_> = (shares.filter(|&(_, share)| share >= 0.01))
        .map(|(task, share)| format!("{} {:.0}%", task.name, share * 100.0))
        .collect();
    println!("\nStages: {}", shown.join(", "));
}

fn trifold(source: &Path, out: &Path) -> Command {
    let mut command = Command::new(TRIFOLD);
    command.arg("build").arg(source).arg("--out").arg(out);
    command
}

fn mdbook(book: &Path, out: &Path) -> Command {
    let mut command = Command::new("mdbook");
    command.arg("build").arg(book).arg("-d").arg(out);
    command
}

fn clear(folder: &Path) {
    if folder.exists() {
        fs::remove_dir_all(folder).unwrap();
    }
}
