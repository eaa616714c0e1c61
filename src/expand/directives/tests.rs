use std::collections::HashMap;

use super::*;
use crate::project::package::Feature;

/// An example is the page, then a line `--- NAME` before each other file.
#[test]
fn specification() {
    let feature = Feature {
        name: "glaze".into(),
        default: true,
        description: "Adds | shine.".into(),
        enables: vec!["dep:frit".into()],
    };
    let package = Package {
        name: "kiln".into(),
        version: Some("1.2.3".into()),
        features: vec![feature],
        ..Package::default()
    };
    crate::testing::spec::check(
        include_str!("../../../tests/spec/directives.txt"),
        |_, example| {
            let mut parts = example.split("\n--- ");
            let page = parts.next().unwrap();
            let files: HashMap<_, _> = parts
                .map(|part| part.split_once('\n').unwrap())
                .map(|(name, text)| (real_path(name.as_ref()), text))
                .collect();
            let read = |file: &Path| {
                files
                    .get(&real_path(file))
                    .map(|&text| text.into())
                    .ok_or_else(|| Diagnostic::error("no such file"))
            };

            let (file, mut faults) = (Arc::<Path>::from(Path::new("page.md")), Vec::new());
            let text = expand(
                &Text::new(page.into(), file.clone(), 1),
                &file,
                Some(&package),
                &Words::default(),
                &read,
                &mut faults,
            );
            let faults = faults.iter().map(|fault| {
                let place = fault.location.as_ref().unwrap();
                format!(
                    "\n! {}:{}: {}",
                    place.file.file_name().unwrap().display(),
                    place.line.unwrap(),
                    fault.message
                )
            });
            text.as_str().trim_end().to_owned() + &faults.collect::<String>()
        },
    );
}

#[test]
fn includes_that_fail_count_against_the_limit() {
    let (text, file) = ("{{#include a}}".repeat(200), Arc::<Path>::from(Path::new("page.md")));
    let (page, mut faults) = (Text::new(text.clone(), file.clone(), 1), Vec::new());
    expand(&page, &file, None, &Words::default(), &|_| Ok(text.clone()), &mut faults);
    assert!(faults.len() <= limits::INCLUDES);
    assert!(faults.last().unwrap().message.contains("more than 10000 includes"));
}
