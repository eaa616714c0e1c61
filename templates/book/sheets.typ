// The sheets of `book.pdf`: their size and margins, the title page, the contents and dividers.

#import "flow.typ": *

// Wraps every script. Each chapter is a document of its own, so counters start again in it.
#let book(body) = {
  set page(paper: paper, margin: margin)
  set text(
    font: fonts.text,
    size: sizes.text,
    lang: site.language,
    region: site.region,
    dir: if site.right-to-left { rtl } else { ltr },
    cjk-latin-spacing: if site.script == "cjk" and site.language != "ko" { auto },
    hyphenate: false,
  )
  set par(leading: 0.62em + extra-leading, spacing: 1.15em + extra-leading, justify: site.script == "cjk")
  // Fonts of these scripts disagree about the height of a capital, and lines would be uneven.
  set text(top-edge: 0.72em) if site.script != none
  show emph: set text(font: fonts.emphasis) if "emphasis" in fonts and site.script != none
  set footnote(numbering: numeral) if site.digits != none
  // A font's usual forms of these digits are the Persian ones, but some builds of Noto Naskh Arabic
  // replace them with the Urdu ones in every language.
  show: body => if site.language != "fa" { body } else {
    show regex("[۰-۹]+"): set text(features: (locl: 0))
    body
  }
  // An apostrophe in a Latin word is not the wide quotation mark of Chinese and Japanese.
  show: body => if site.script != "cjk" { body } else {
    let families = fonts.text.map(font => if type(font) == dictionary { font.name } else { font })
    show regex("[A-Za-z]’[a-z]"): set text(font: families)
    body
  }
  show footnote.entry: set par(justify: false)
  set footnote.entry(separator: line(length: 25%, stroke: hairline), indent: 0pt, gap: 0.6em)
  show math.equation: set text(font: "New Computer Modern Math")
  body
}

#let cover() = {
  set par(leading: title-leading, justify: false)
  v(1fr)
  // Chinese and Japanese can break anywhere, but a title that has spaces is better broken at those.
  let title = if site.script == "cjk" { site.title.split(" ").map(box).join(" ") } else { site.title }
  tagged("title", block(below: 16pt, text(size: 32pt, weight: "semibold", fill: accent, title)))
  line(length: 100%, stroke: 1.2pt + accent)
  if site.description != none {
    block(above: 16pt, par(text(size: 15pt, style: "italic", site.description)))
  }
  if site.authors != () {
    block(above: 36pt, par(text(size: 13pt, site.authors.join(", "))))
  }
  v(2.4fr)
  set text(size: 9.5pt, fill: soft)
  set par(spacing: 0.75em)
  let lines = (
    if site.version != none { text(size: 12pt, fill: black, numbered-as(words.book_version, site.version)) },
    if site.commit != none { numbered-as(words.commit, "\u{2066}" + site.commit + " (" + site.date + ")\u{2069}") },
    site.license,
    site.footer,
    if site.url != none { link(site.url) },
  )
  for line in lines.filter(line => line != none) { par(line) }
}

// Each entry has a `rank`, a `depth`, a `number` or none, a `title`, a `page` and a `target`.
#let contents(..entries) = {
  let entries = entries.pos()
  if entries == () { return }
  tagged("heading:1", block(inset: (top: 40pt), below: 26pt, text(size: 24pt, weight: "semibold", fill: accent, words.contents)))
  set par(leading: 0.5em + extra-leading, justify: false)
  set text(size: 10.5pt, number-width: "tabular")
  let is-numbered = entries.any(entry => entry.number != none and entry.rank != "part")
  // Bold sets chapters apart from their sections, and is noise where there are hardly any.
  let is-flat = 5 * entries.filter(entry => entry.depth > 0).len() < entries.len()
  // The room for a number at each depth, and so the indent of the next.
  let gutter(depth) = if is-numbered { 2.1em + 0.75em * depth } else { 1.3em }
  let leader = box(width: 1fr, repeat(text(fill: luma(150), " .")))
  tagged("contents", for (index, (rank, depth, number, title, page, target)) in entries.enumerate() {
    let has-children = index + 1 < entries.len() and entries.at(index + 1).depth > depth
    // The last sheet gets three lines at least.
    let is-near-end = entries.len() - index in (2, 3)
    let is-main = depth == 0 and not is-flat
    if rank == "part" {
      tagged("entry:1", block(above: 2.1em, below: 0.9em, sticky: true, link(target, text(size: 12.5pt, weight: "semibold", fill: accent, {
        if number != none { numbered-as(words.part, number) + h(0.8em) }
        title
        h(1fr)
        numeral(page)
      }))))
      continue
    }
    let start = range(depth).map(gutter).sum(default: 0em)
    let hang = if number == none { 0em } else { gutter(depth) }
    tagged("entry:" + str(depth + 1), block(above: extra-leading + if is-main { 1em } else { 0.58em }, below: 0pt, sticky: has-children or is-near-end, pad(
      ..if site.right-to-left { (right: start + hang, left: 2.4em) } else { (left: start + hang, right: 2.4em) },
      link(target, text(weight: if is-main { "semibold" } else { "regular" }, {
        if number != none { h(-hang) + box(width: hang, number) }
        title
        if is-main { h(1fr) } else { leader }
        box(width: 2.4em, align(end, numeral(page)))
        h(-2.4em)
      })),
    )))
  })
}

// The sheet that opens a part, which has a number, or a chapter whose title is in no outline.
#let divider(number, title, subtitle, intro) = {
  v(28%)
  if number != none {
    block(below: 16pt, par(spaced-capitals(size: 14pt, fill: soft, numbered-as(words.part, number))))
  }
  block(below: 16pt, {
    set par(leading: title-leading, justify: false)
    text(size: 28pt, weight: "semibold", fill: accent, title)
  })
  line(length: 100%, stroke: 0.8pt + accent)
  if subtitle != none { block(above: 16pt, text(size: 14pt, style: "italic", subtitle)) }
  if intro != none { block(above: 24pt, intro) }
}

// One empty sheet with a running head and a page number, which is laid over a sheet of the book.
// `kind` is "contents", "divider", "opening" or "body".
#let margins(kind, number, chapter, section) = {
  set text(size: 9pt, fill: soft)
  let short(title) = if title != none {
    let letters = title.clusters()
    if letters.len() > 52 { letters.slice(0, 50).join().trim() + "…" } else { title }
  }
  let head = if kind == "body" and chapter != "" {
    block(width: 100%, inset: (bottom: 5pt), stroke: (bottom: hairline), {
      if section == none { chapter } else { short(chapter) + h(1fr) + emph(short(section)) }
    })
  }
  let foot = if kind != "divider" { align(center, text(size: 9.5pt, numeral(number))) }
  page(header: head, header-ascent: 32%, footer: foot, [])
}
