//! Runs the specification, and gives each filter odd arguments.

use super::sandbox::run;

/// The output, and then a line for each fault.
fn outcome(_options: &str, source: &str) -> String {
    let (text, faults) = run(source);
    let mut outcome = text.as_str().trim_end().to_owned();
    for fault in faults {
        let place = fault.location.as_ref().unwrap();
        let severity = if fault.is_error() { "error" } else { "warning" };
        let (file, line) = (place.file.display(), place.line.unwrap());
        outcome += &format!("\n{severity} at {file}:{line}: {}", fault.message);
    }
    outcome
}

#[test]
fn tags() {
    crate::testing::spec::check(include_str!("../../../tests/spec/liquid.txt"), outcome);
}

#[test]
fn filters() {
    crate::testing::spec::check(include_str!("../../../tests/spec/liquid-filters.txt"), outcome);
}

#[test]
fn faults_and_limits() {
    crate::testing::spec::check(include_str!("../../../tests/spec/liquid-faults.txt"), outcome);
}

#[test]
fn output_leads_back_to_the_line_that_made_it() {
    let (text, _) = run(
        "{% if true -%}\n\none\n{{ 'two' }}\n{% include a %}{% endif %}\nfive\n== a\nthree\nfour",
    );
    let place = |word| {
        let found = text.locate(text.as_str().find(word).unwrap());
        format!("{}:{}", found.file.display(), found.line.unwrap())
    };
    let places = ["one", "two", "three", "four", "five"].map(place);
    assert_eq!(places, ["page:3", "page:4", "a:1", "a:2", "page:6"]);
}

#[test]
fn deep_input_is_an_error_and_no_overflow() {
    let (_, faults) = run(&"{% if a %}".repeat(20_000));
    assert!(faults[0].message.contains("nest more than 100 deep"), "{}", faults[0]);
    let (text, faults) = run(&format!("{{{{ a{} }}}}end", "[(a".repeat(20_000)));
    assert_eq!((text.as_str(), faults.len()), ("end", 1));
}

#[test]
fn no_filter_panics() {
    const VALUES: [&str; 14] = [
        "pots",
        "page",
        "page.date",
        "nil",
        "''",
        "'é <b>&'",
        "'name'",
        "'%-%é%^'",
        "0",
        "-1",
        "2.5",
        "9223372036854775807",
        "-9223372036854775808",
        "(1..3)",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for filter in super::filters::names() {
        let mut value = || random.choice(VALUES).unwrap();
        let call = |_| format!("{{{{ {} | {filter}: {}, {} }}}}", value(), value(), value());
        run(&(0..150).map(call).collect::<String>());
    }
}

#[test]
fn a_no_break_space_in_a_tag_is_named() {
    let (_, faults) = run("{%\u{A0}break %}");
    assert!(faults[0].hint.as_ref().unwrap().contains("U+00A0"), "{}", faults[0]);
}
