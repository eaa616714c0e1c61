//! Generates a reference page for each entry of a data file.
//!
//! Run it with `cargo run --example reference_pages`. In a build script, end the chain with
//! `build_script()` instead, and Cargo builds again whenever the data changes.

use serde::Deserialize;
use trifold::{Build, Generator, HookResult};

#[derive(Deserialize)]
struct ErrorCode {
    code: String,
    name: String,
    advice: String,
}

fn error_pages(site: &mut Generator) -> HookResult {
    let errors: Vec<ErrorCode> = serde_json::from_str(&site.read("../errors.json")?)?;
    site.page("errors/index.md", "# Error codes\n");
    for ErrorCode { code, name, advice } in errors {
        site.page(
            &format!("errors/{}.md", code.to_lowercase()),
            format!("# {code}: {name}\n\n{advice}\n"),
        );
    }
    Ok(())
}

fn main() {
    let report = Build::new().source("examples/site/docs").generate(error_pages).run();
    report.assert_clean();
    for page in report.pages() {
        println!("{:20} {}", page.output(), page.title());
    }
}
