use super::*;

fn catalogue(text: &str) -> Result<Catalogue> {
    Catalogue::parse(text, &Path::new("de.po").into())
}

fn page(text: &str) -> Text {
    Text::new(text.into(), Path::new("a.md").into(), 1)
}

#[test]
fn specification() {
    crate::testing::spec::check(include_str!("../../../tests/spec/gettext.txt"), |_, input| {
        let (markdown, entries) = input.split_once("@@ with\n").unwrap();
        match catalogue(entries).map(|catalogue| catalogue.page(&page(markdown))) {
            Ok(page) => format!("{}= {} of {}", page.text.as_str(), page.translated, page.messages),
            Err(fault) => format!("{}: {}", fault.location.unwrap().line.unwrap(), fault.message),
        }
    });
}

#[test]
fn a_translation_is_located_in_the_catalogue_and_links_from_its_page() {
    let catalogue = catalogue("msgid \"one two\"\nmsgstr \"eins\"\n").unwrap();
    let text = catalogue.page(&page("one\ntwo\n\nthree\n")).text;
    let place = |needle| {
        let found = text.locate(text.as_str().find(needle).unwrap());
        format!("{}:{}", found.file.display(), found.line.unwrap())
    };
    assert_eq!([place("eins"), place("three")], ["de.po:2", "a.md:4"]);
    assert_eq!(&**text.file_at(0).unwrap(), Path::new("a.md"));
}

#[test]
fn labels_are_plain_text() {
    let entries = "#: src/SUMMARY.md:3\nmsgid \"1. The `Option`\"\nmsgstr \"1. Die `Option`\"\n\n\
                   #: src/SUMMARY.md:4\n#, fuzzy\nmsgid \"Guess\"\nmsgstr \"Raten\"\n\n\
                   #: src/a.md:1\nmsgid \"Title\"\nmsgstr \"Titel\"\n";
    let catalogue = catalogue(entries).unwrap();
    let labels = ["1. The Option", "Guess", "Title"].map(|label| catalogue.label(label));
    assert_eq!(labels, [Some("1. Die Option"), None, Some("Titel")]);
}
