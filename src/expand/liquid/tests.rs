//! Runs the specification, and throws arbitrary templates at the interpreter.

use super::exercise;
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
fn no_template_panics() {
    const PIECES: &str = "{{ ~ }}~{% ~ %}~{%- ~ -%}~{{-~}~if ~unless ~elsif ~else~endif~for a in ~\
        endfor~tablerow a in ~endtablerow~case ~when ~endcase~assign a = ~capture a~endcapture~raw~\
        endraw~comment~endcomment~cycle ~break~continue~include a~ b=~link ~highlight ~liquid\n~\
        endhighlight~pots~page~a~.~..~[~]~(~)~|~:~,~'~\"~\\~-~0~3~-1~1.5~9223372036854775807~é~\n~\
        == ~ and ~ contains ~ limit:~ offset:~ cols:~forloop~empty~blank~\n== a\n";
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
    let pieces: Vec<_> = PIECES.split('~').collect();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..1500 {
        let length = random.usize(1..40);
        exercise(&(0..length).map(|_| *random.choice(&pieces).unwrap()).collect::<String>());
    }
    for filter in super::filters::names() {
        let mut value = || random.choice(VALUES).unwrap();
        let call = |_| format!("{{{{ {} | {filter}: {}, {} }}}}", value(), value(), value());
        exercise(&(0..150).map(call).collect::<String>());
    }
}
