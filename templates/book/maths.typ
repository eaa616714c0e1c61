// What formulas are made of. They arrive with TeX's spaces in them, so Typst must add none.

#import "/style.typ": equation

// Any space that is given keeps Typst from adding its own. In a paragraph, a line may break at it.
#let hair = h(0.001em)

// Typst breaks a formula only after a relation or an operator.
#let may-break = hair + math.class("relation", box()) + hair

#let variable(letter) = [#symbol(letter)]
#let glyph(class, character) = math.class(class, variable(character))
#let sign(name) = if name.clusters().len() == 1 { math.upright(glyph("normal", name)) } else { text(name) }
#let large(character) = glyph("large", character)
#let arrow(character) = math.class("normal", math.stretch(variable(character)))

#let rule(width, height, depth) = context box(
  width: width,
  height: height + depth,
  baseline: (at: bottom, shift: depth),
  fill: if width != 0em { text.fill },
)

#let sized(character, height) = math.lr(size: height, glyph("opening", character))
#let middle(character) = hair + math.mid(variable(character)) + hair
#let fenced(open, close, body) = math.lr({
  if open == none { box(width: 0.12em) } else { glyph("opening", open) }
  body
  if close == none { box(width: 0.12em) } else { glyph("closing", close) }
})

#let atop(above, below) = math.vec(delim: none, above, below)

// A fraction whose bar is thicker than the font's. Typst strokes the bar as it would the letters.
#let barred(thickness, above, below) = context {
  let (paint, extra) = (text.fill, calc.clamp(thickness.em - 0.04, 0, 2))
  // Each unseen line keeps a term 0.2 em further from the bar.
  let apart(line, term) = range(calc.ceil(extra / 0.4)).fold(
    text(fill: paint, stroke: none, term),
    (term, _) => text(fill: rgb(0, 0, 0, 0), stroke: none, line(term)),
  )
  let fraction = math.frac(apart(math.underline, above), apart(math.overline, below))
  text(stroke: if extra > 0 { extra * 1em + paint }, h(extra / 2 * 1em) + fraction + h(extra / 2 * 1em))
}

#let accent(mark, is-wide, body) = math.accent(body, mark, size: if is-wide { 100% } else { 0% })

// Part of a formula in a box that is exactly as large, and has the same baseline.
#let tight(body, ..style) = box(..style, {
  set par(leading: 0pt)
  set text(top-edge: "bounds", bottom-edge: "bounds", dir: ltr)
  math.equation(block: false, body)
})

// Has an arrow over or under it.
#let spanned(character, is-above, body) = context {
  let mark = math.stretch(variable(character), size: measure(tight(body)).width)
  math.attach(math.limits(body), ..if is-above { (t: mark) } else { (b: mark) })
}

#let pen() = 0.045em + text.fill
#let frame(body) = context tight(body, inset: 0.3em, stroke: pen())
#let fill(paint, border, body) = tight(body, inset: 0.3em, fill: paint, stroke: if border != none { 0.045em + border })
#let annuity(body) = context tight(body, inset: (top: 0.15em, x: 0.1em), stroke: (top: pen(), right: pen()))
#let phase(body) = context {
  let inner = tight(body, inset: (left: 0.6em, y: 0.12em), stroke: (bottom: pen()))
  let height = measure(inner).height
  box(inner + place(top + left, line(start: (0pt, height), end: (0.5em, 0pt), stroke: pen())))
}

#let smash(above, below, body) = context {
  let ascent = measure(tight(body + rule(0em, 0em, 100em))).height - 100em
  let descent = measure(tight(body)).height - ascent
  tight(body, inset: (top: if above { -ascent } else { 0pt }, bottom: if below { -descent } else { 0pt }))
}

// Takes no width, and has `share` of itself to the left of its place.
#let overlap(share, body) = context {
  let width = measure(tight(body)).width
  h(-share * width) + tight(body) + h((share - 1) * width)
}

#let raise(by, body) = tight(body, baseline: -by)
#let reflect(body) = context {
  let width = measure(tight(body)).width
  box(hide(tight(body)) + place(top + left, scale(x: -100%, tight(body))), width: width)
}

// A rule of an array, from `start` to `end`. A double one is two, `apart` from its middle.
#let ruling(kind, start, end, apart) = if kind != none {
  let stroke = (paint: text.fill, thickness: 0.04em, dash: if kind == "dashed" { "dashed" })
  for side in if kind == "double" { (-1, 1) } else { (0,) } {
    place(top + left, dx: side * apart.first(), dy: side * apart.last(), line(start: start, end: end, stroke: stroke))
  }
}

// Typst's matrices have one kind of rule and one alignment, so each row is set as a formula whose
// cells are padded to the widths of their columns. Equation numbers go to the edge of `room`.
// If it is `divided`, each row is a block, and a sheet may end between any two.
#let array(level: math.inline, right: none, below: none, numbers-left: false, room: 0pt, flush: false, divided: false, columns, rows) = context {
  let at-level = level.with(cramped: false)
  let width-of(body) = if body == none { 0pt } else { measure(tight(at-level(body))).width }
  let sizes = rows.map(row => row.cells.map(width-of))
  let widths = range(columns.len()).map(index => calc.max(0pt, ..sizes.map(row => row.at(index))))
  let edges = (0pt,)
  for ((_, before, after, _), width) in columns.zip(widths) {
    edges.push(edges.last() + (before + width + after).to-absolute())
  }

  let body = edges.last()
  let numbers = calc.max(0pt, ..rows.map(row => width-of(row.number)))
  if numbers > 0pt { numbers += 1em.to-absolute() }
  let total = calc.max(room, body + numbers)
  let centred = if flush { 2em.to-absolute() } else { (total - body) / 2 }
  let start = if numbers-left { calc.max(calc.min(centred, total - body), numbers) } else { calc.min(centred, total - body - numbers) }

  let clearance(kind) = (if kind == none { 0em } else if kind == "double" { 0.17em } else { 0.07em }).to-absolute()
  let across(kind, y) = ruling(kind, (start, y), (start + body, y), (0pt, 0.1em))
  let draw(shape, rows, below) = {
    let y = 0pt
    let drawn = for (row, size) in rows {
      let number = width-of(row.number)
      let line = tight(at-level({
        if numbers-left { row.number + h(start - number) } else { h(start) }
        for ((share, before, after, _), width, cell, used) in columns.zip(widths, row.cells, size) {
          h(before + share * (width - used)) + cell + h(after + (1 - share) * (width - used))
        }
        if row.number != none and not numbers-left { h(total - start - body - number) + row.number }
      }))
      y += clearance(row.rule)
      across(row.rule, y)
      y += clearance(row.rule)
      place(top + left, dy: y, line)
      y += measure(line).height + row.gap.to-absolute()
    }
    shape(width: total, height: y, {
      drawn
      across(below, y)
      for (kind, x) in (..columns.map(column => column.last()), right).zip(edges) {
        ruling(kind, (start + x, 0pt), (start + x, y), (0.1em, 0pt))
      }
    })
  }
  let rows = rows.zip(sizes)
  if divided {
    for (index, row) in rows.enumerate(start: 1) {
      let sticky = index == 1 or index + 1 == rows.len()
      draw(block.with(spacing: 0pt, breakable: false, sticky: sticky), (row,), if index == rows.len() { below })
    }
  } else {
    draw(box.with(baseline: (at: horizon, shift: -0.25em)), rows, below)
  }
}

// A display of many rows. It shrinks if it is wider than the line.
#let tall(flush, ..table) = layout(room => {
  let scale = room.width / calc.max(measure(array(..table)).width, room.width)
  text(size: scale * 1em, dir: ltr, array(room: room.width, flush: flush, divided: true, ..table))
})

// A display whose numbers stand at the margin.
#let numbered(flush, ..table) = layout(room => equation(array(room: room.width, flush: flush, ..table)))

#let flush(is-left, body) = {
  show math.equation.where(block: true): set align(left) if is-left
  body
}

// Stands in a line, and shrinks if it is wider than that.
#let fitted(body) = box(layout(room => {
  let scale = room.width / calc.max(measure(tight(body)).width, room.width)
  text(size: scale * 1em, tight(body))
}))
