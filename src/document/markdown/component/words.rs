//! The words that trifold itself puts into the body of a page.

/// What stands before the number of a listing.
pub const LISTING: &str = "Listing";

/// The words after a fence that warn the reader of its code, and what each says.
pub const NOTICES: [(&str, &str); 3] = [
    ("does_not_compile", "Does not compile"),
    ("not_desired_behavior", "Does not do what is wanted"),
    ("panics", "Panics"),
];

/// The title of a callout that has none of its own: the name that the author gave its kind.
pub fn callout_title(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
