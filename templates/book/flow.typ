// What the other files share: how content is tagged, fitted and turned.
// trifold imports this before `style.typ`.

#import "look.typ": *
#import "blank.typ": numbered-as

// The site's own `look.typ` may change only some of the words.
#let words = site.words + words

// CJK and Arabic letters reach further above and below the line than Latin ones.
#let extra-leading = if site.script == none { 0em } else { 0.28em }
#let title-leading = 0.46em + extra-leading

// A number, or the text of one, in the digits of the book's language.
#let numeral(number) = if site.digits == none { str(number) } else {
  str(number).replace(regex("[0-9]"), digit => site.digits.codepoints().at(int(digit.text)))
}

// Letters that join cannot be spaced out.
#let spaced-capitals(body, ..style) = text(tracking: if site.script == "arabic" { 0em } else { 0.12em }, ..style, upper(body))

// Gives content a role in the structure that a screen reader reads, and changes nothing else.
// The roles for a style are "title", "heading:1", "contents" and "entry:1", with any level.
#let tagged(role, body) = [#pdf.artifact(body)#label("tag:" + role)]

// A block that is given only the rest of its sheet, if moving to the next would leave a large gap.
// It must fit the height that `layout` reports.
#let fitted(body) = tagged("fitted", body)

// Content within which no sheet ends.
#let together(body) = block(width: 100%, breakable: false, body)

// Lets a sheet end after a heading. Typst looks for a block that draws something.
#let may-end-sheet() = v(0pt, weak: true) + block(height: 0pt, below: 0pt, place(line(length: 0pt)))

// Content that leaves room on its last sheet for a caption of two lines.
#let over-caption(body) = block(width: 100%, inset: (bottom: 40pt), body) + v(-40pt)

// Sheets that are turned on their side, for a wide table. trifold sizes that for about 59 ems.
#let landscape(body) = {
  set page(flipped: true, margin: (x: if site.paper == "letter" { 22mm } else { 30mm }, top: 27mm, bottom: 24mm))
  body
}

// What stands over the later columns of a table that is split.
#let continued() = block(above: 1.6em, below: 0.7em, sticky: true, {
  par(text(size: 0.85em, style: "italic", fill: soft, words.continued))
})
