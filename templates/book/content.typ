// What the pages of `book.pdf` are made of.

#import "flow.typ": *

#let heading-block(above, below, size, body, ..style) = block(above: above + 2 * extra-leading, below: below + extra-leading, sticky: true, {
  set par(leading: title-leading, justify: false)
  text(size: size, weight: "semibold", ..style, body)
})

// The title of a page. `rank` is "chapter", which starts a sheet, "section" or "subsection".
#let opening(rank, number, title) = if rank == "chapter" {
  block(width: 100%, inset: (top: 34pt, bottom: 13pt), below: 22pt, stroke: (bottom: 0.8pt + accent), sticky: true, {
    if number != none {
      block(below: 14pt, spaced-capitals(size: 11.5pt, fill: soft, numbered-as(words.chapter, number)))
    }
    heading-block(0pt, 0pt, 24pt, title, fill: accent)
  })
} else {
  let size = if rank == "section" { 18pt } else { 15.5pt }
  let title = if number != none { number + h(0.7em) } + title
  block(width: 100%, above: 1.75 * size, below: 12pt, inset: (bottom: 7pt), stroke: (bottom: hairline), sticky: true, {
    heading-block(0pt, 0pt, size, title, fill: accent)
  })
}

#let subtitle(body) = block(below: 1.6em, sticky: true, text(size: 13pt, style: "italic", body))

// A heading in a page. The highest under the page's title have the depth 1.
#let section(depth, body) = if depth == 1 {
  heading-block(22pt, 10.5pt, 14pt, body)
} else if depth == 2 {
  heading-block(18pt, 9.5pt, 12pt, body)
} else {
  heading-block(16pt, 9pt, sizes.text, body, style: "italic")
}

#let cross-reference(target, body) = link(target, text(fill: accent, body))
#let web-link(url, body) = link(url, text(fill: accent, body))

#let code(body) = text(font: fonts.code, size: 0.82em, ligatures: false, body)
#let code-word(body) = box(code(body))
#let key(body) = h(1pt) + highlight(fill: tint, stroke: hairline, radius: 1.5pt, extent: 1pt, code(body)) + h(1pt)
#let small(body) = text(size: 0.85em, body)
#let badge(body) = highlight(fill: luma(232), radius: 2pt, extent: 1.5pt, small(body))

// The name of an image or a video that the PDF cannot hold.
#let stand-in(body) = emph("[" + body + "]")

// What stays on one sheet with the next block: a label, a few lines that end in a colon, or a
// picture over its caption.
#let lead-in(body) = block(sticky: true, body)

// The items of a tight list are single paragraphs. `pattern` is such as "1." or "a.".
#let listed(kind, is-tight, ..arguments) = {
  let gap = extra-leading + if is-tight { 0.78em } else { 1.05em }
  block(above: gap + 0.1em, kind(tight: false, spacing: gap, ..arguments))
}
#let bullets = listed.with(list.with(indent: 0.4em, body-indent: 0.6em, marker: ([•], [–], [‣])))
#let tasks = listed.with(list.with(indent: 0.3em, body-indent: 0pt, marker: none))
#let numbered(is-tight, start, pattern, ..items) = listed(
  enum.with(start: start, numbering: if site.digits == none { pattern } else { n => numeral(numbering(pattern, n)) }, indent: 0.1em, body-indent: 0.55em),
  is-tight,
  ..items,
)
#let checkbox(is-ticked) = text(font: "DejaVu Sans Mono", if is-ticked { "☑" } else { "☐" }) + h(0.15em)

// A block of code whose longest line has `columns`. The type shrinks a little if that spares
// the lines from wrapping.
#let listing(language, columns, lines, body) = {
  let inset = 7pt
  let at(size) = {
    set text(font: fonts.code, size: size, dir: ltr, ligatures: false, weight: "regular", style: "normal", overhang: false, top-edge: 0.73em, cjk-latin-spacing: none)
    set par(leading: 0.52em, spacing: 0.52em, justify: false)
    set align(left)
    body
  }
  block(width: 100%, fill: tint, inset: (x: inset, y: inset + 1pt), radius: 2pt, breakable: lines > 8, {
    if columns < 40 { at(sizes.code) } else {
      layout(room => {
        let fitting = room.width / (0.603 * columns)
        at(if fitting < sizes.smallest-code { sizes.code * 0.9 } else { calc.min(fitting, sizes.code) })
      })
    }
  })
}

#let token(class, body) = text(fill: syntax.at(class, default: black), body)

// A line of code that may wrap, and that starts with `indent` spaces.
#let long-line(indent, body) = par(hanging-indent: (indent + 2) * 0.602em, body)

#let barred(stroke, body, ..style) = block(
  width: 100%,
  stroke: if site.right-to-left { (right: stroke) } else { (left: stroke) },
  ..style,
  body,
)

#let quotation(body) = barred(1.5pt + luma(200), inset: (x: 11pt, y: 3pt), text(fill: luma(45), body))

#let callout(kind, title, body) = {
  let colour = callouts.at(kind.split("-").first(), default: soft)
  barred(2pt + colour, fill: colour.lighten(94%), inset: (x: 10pt, y: 9pt), {
    if title != none { block(below: 0.75em, sticky: true, par(text(weight: "semibold", fill: colour, title))) }
    body
  })
}

// What a reader of the site would have to unfold.
#let disclosure(body) = barred(hairline, inset: (x: 10pt, y: 3pt), body)
#let summary(body) = block(sticky: true, text(weight: "semibold", body))

#let term(body) = block(below: 0.65em, sticky: true, text(weight: "semibold", body))
#let definition(body) = block(above: 0.65em, inset: if site.right-to-left { (right: 1.6em) } else { (left: 1.6em) }, body)

#let caption(body) = block(width: 100%, {
  set par(justify: false)
  align(center, small(emph(body)))
})
#let note(body) = footnote(h(0.35em) + body)
#let endnote(body) = block(small(body))
#let rule() = block(width: 100%, spacing: 1.4em, align(center, line(length: 25%, stroke: hairline)))

// `share` is how much of the line the table needs, and `scale` how far its type must shrink.
#let data-table(columns, share, scale, is-short, ..cells) = align(center, block(width: share, breakable: not is-short, spacing: 1.3em, {
  // One height for all fonts puts the first lines of a row on one baseline.
  set text(size: sizes.table * scale, top-edge: 0.66 * sizes.table * scale)
  set par(leading: 0.52em + extra-leading, spacing: 0.8em + extra-leading, justify: false)
  block(stroke: (y: 0.7pt), table(
    columns: columns,
    inset: (x: 0.5em, y: 0.55em + extra-leading / 2),
    align: start + top,
    stroke: (_, y) => if y > 0 { (top: hairline) },
    ..cells,
  ))
}))

#let header-cell(..arguments) = table.cell(fill: luma(240), ..arguments)

// Sizes are in the pixels of a screen, on which the text has about 17.
#let pixel = sizes.text / 17

#let drawn(data, ..size) = text(font: fonts.picture, image(data, ..size))

// A picture on its own. It shrinks to fit the line and the sheet, with room for a heading.
#let picture(data, width, height) = block(width: 100%, spacing: 1.3em, fitted(layout(room => {
  let scale = calc.min(pixel, room.width / width, calc.min(room.height, 175mm) / height)
  align(center, drawn(data, width: width * scale, height: height * scale))
})))

// A picture in a line of text that is `room` wide.
#let icon(data, width, height, room) = {
  let scale = calc.min(1 / 17, room.em / width) * 1em
  box(baseline: calc.max(height * scale.em - 0.7, 0) / 2 * 1em, drawn(data, width: width * scale, height: height * scale))
}

// A formula on a line of its own. If it is wider than the line it shrinks a little, or else wraps.
#let equation(body) = layout(room => {
  let formula = math.equation(block: true, body)
  let (width, height) = measure(formula)
  let scale = calc.min(room.width / calc.max(width, room.width), 200mm / calc.max(height, 200mm))
  let wrapped = math.equation(math.display(body))
  let wraps = scale < 0.7 and measure(wrapped, width: room.width).height > 1.5 * height
  block(width: 100%, if wraps { wrapped } else { text(size: scale * 1em, formula) })
})
