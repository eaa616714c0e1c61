// What stands beside text and code. trifold imports this before `style.typ`.

#import "flow.typ": *

// A reading over the characters that it is for.
#let ruby(base, reading) = context {
  let reading = text(size: 0.5em, reading)
  let (own, over) = (measure(base).width, measure(reading).width)
  let slack = calc.max(over - own, 0pt) / 2
  let room = if site.script == "cjk" { 0.25em } else { 0.55em }
  box(inset: (top: room, x: slack), {
    base
    box(place(end + bottom, dx: (over - own) / 2, dy: -1.02em, box(width: over + 0.01pt, reading)))
  })
}

// The name of a listing's file, and a remark such as that it does not compile. Either may be none.
#let listing-title(title, remark) = block(width: 100%, above: 1.15em, below: 0pt, sticky: true, {
  block(width: 100%, fill: luma(234), inset: (x: 7pt, y: 5pt), radius: (top: 2pt), par(justify: false, {
    if title != none { text(font: fonts.code, size: sizes.code, title) }
    if title != none and remark != none { h(1fr) }
    if remark != none { text(size: sizes.table, style: "italic", fill: callouts.caution, remark) }
  }))
})

// Lines of a listing that stand out.
#let highlighted-lines(body) = block(width: 100%, spacing: 0.52em, outset: (x: 7pt, y: 0.28em), fill: rgb("#fdf0c2"), body)

// `number` has the spaces that align it.
#let line-number(number) = pdf.artifact(kind: "line-number", text(fill: soft, number))

// What follows a link to another place in a book for print.
#let page-reference(number) = {
  let word = words.page_reference
  if not word.starts-with("（") { " " }
  // The digits alone: without kerning, Typst reverses right-to-left text in some fonts.
  show regex("\\d+"): set text(number-width: "tabular", kerning: false)
  box(numbered-as(word, numeral(number)))
}

// Where a link to the web leads, in a book for print: in a note, or in brackets if it is in one.
#let shown-address(url, body) = link(url, text(font: fonts.code, size: 0.82em, dir: ltr, ligatures: false, body))
#let address-note(url, body) = footnote(h(0.35em) + shown-address(url, body))
#let address(url, body) = " (" + shown-address(url, body) + ")"
