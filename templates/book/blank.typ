// Fills the blank in one of the theme's words. That is a name in braces, or else a `#`.

#let numbered-as(word, number) = {
  let named = regex("\\{[a-z]+\\}")
  word.replace(if word.contains(named) { named } else { "#" }, _ => number)
}
