// The index of `book.pdf`. trifold imports this before `style.typ`.

#import "flow.typ": *

// Each group has a `letter` or none, and `terms`. Each term has a `name` and `pages`, and each of
// those a `number` and a `target`.
#let index(..groups) = columns(2, gutter: 2em, {
  set text(size: 10pt)
  set par(justify: false, hanging-indent: 1.2em, spacing: 0.6em, leading: 0.55em)
  // The mark keeps the numbers from following a Latin term in its direction.
  let comma = if site.right-to-left { sym.rlm } + if site.script == "arabic" { "، " } else { ", " }
  for (letter, terms) in groups.pos() {
    block(above: 1.5em, below: 0.75em, sticky: true, if letter != none {
      par(text(size: 12pt, weight: "semibold", fill: accent, letter))
    })
    for (name, pages) in terms {
      let links = pages.map(((number, target)) => link(target, text(fill: accent, numeral(number))))
      par((name, ..links).join(comma))
    }
  }
})
