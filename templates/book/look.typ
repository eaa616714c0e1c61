// The fonts, sizes and colours of `book.pdf`. To change only these, override only this file.

#import "blank.typ": numbered-as
#import "site.typ": site

// Chinese and Japanese have their own quotation marks, dashes and ellipses.
#let latin = if site.script == "cjk" and site.language != "ko" and site.script-fonts.serif != () {
  (name: "Libertinus Serif", covers: "latin-in-cjk")
} else { "Libertinus Serif" }
// With its spaces from the same font, a line of Arabic script stays one run for a screen reader.
#let first(families) = if site.script == "arabic" {
  families.map(name => (name: name, covers: regex("[\\s.:!«»\u{200C}\u{200D}\u{600}-\u{6FF}]")))
} else { () }
#let symbols = ("New Computer Modern", "DejaVu Sans Mono", "New Computer Modern Math")

// A character is drawn in the first of these that has it, or else in any installed font.
// `site.script-fonts` are installed families for the book's CJK and Arabic text.
#let fonts = (
  text: (..site.fonts, ..first(site.script-fonts.serif), latin, ..site.script-fonts.serif, ..symbols),
  emphasis: (..site.fonts, ..first(site.script-fonts.sans), latin, ..site.script-fonts.sans, ..symbols),
  code: ("DejaVu Sans Mono", ..site.fonts, ..site.script-fonts.sans, "New Computer Modern Math"),
  // For labels in SVG whose own fonts are not installed.
  picture: (..site.fonts, "Liberation Sans", "Arial", "Noto Sans", "Libertinus Serif", ..site.script-fonts.sans),
)

#let sizes = (text: 11pt, table: 9.6pt, code: 8.4pt, smallest-code: 6.8pt)

#let paper = if site.paper == "letter" { "us-letter" } else { "a4" }

// The same line on both papers. trifold breaks long words and sizes tables for about 38 ems.
#let margin = (x: if site.paper == "letter" { 33mm } else { 30mm }, top: 29mm, bottom: 28mm)

#let accent = if site.accent == none { rgb("#1d4f7c") } else {
  // Dark enough to read on white.
  let (lightness, chroma, hue, ..) = oklch(rgb(site.accent)).components()
  rgb(oklch(calc.min(lightness, 48%), chroma, hue))
}
#let soft = luma(95)
#let hairline = 0.4pt + luma(185)
#let tint = luma(246)

// By the class of a token.
#let syntax = (
  kw: rgb("#8a1c6b"), ty: rgb("#0b6470"), fn: rgb("#25479e"), st: rgb("#23691f"),
  nu: rgb("#9a4a00"), co: luma(105), at: rgb("#7a5a00"), va: rgb("#25479e"),
  tg: rgb("#8a1c6b"), ma: rgb("#6437a8"), pr: luma(105), "in": rgb("#23691f"),
  de: rgb("#b0201c"), hd: rgb("#25479e"),
)

// By the kind of an alert, or the colour of one of the site's own callouts.
#let callouts = (
  note: rgb("#1f5fa8"), tip: rgb("#2b7436"), important: rgb("#6a42a8"),
  warning: rgb("#946200"), caution: rgb("#b3261e"),
  blue: rgb("#1f5fa8"), green: rgb("#2b7436"), purple: rgb("#6a42a8"),
  yellow: rgb("#946200"), red: rgb("#b3261e"),
)

// What the book prints in its own language, such as `contents`. `#` stands for a number.
#let words = site.words
