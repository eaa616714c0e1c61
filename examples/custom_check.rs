//! Adds a check of its own: no page may link over plain HTTP.
//!
//! Run it with `cargo run --example custom_check -- FOLDER`. In a test, end with `assert_clean()`.

use std::process::ExitCode;

use trifold::{Build, Diagnostic, HookResult, Inspector};

fn no_plain_http(site: &mut Inspector) -> HookResult {
    for link in site.pages().flat_map(|page| page.links()) {
        if let Some(rest) = link.url().strip_prefix("http://") {
            let fault = Diagnostic::error("this link is not encrypted");
            site.report(fault.at(link.location()).hint(format!("try `https://{rest}`")));
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let source = std::env::args_os().nth(1).unwrap_or_else(|| "docs".into());
    let report = Build::new().source(source).dry_run(true).inspect(no_plain_http).run();
    eprint!("{report}");
    if report.is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
