// Turns a passage into a link, with a snippet in which the matches are marked. Text stays text.

/** The characters in a snippet, and how many of them come before its first match. */
const SNIPPET = 150;
const LEAD_IN = 36;

/**
 * @param {Passage} passage
 * @param {Set<string>} terms
 */
function makeResult({ title, heading, url, text }, terms) {
  const link = Object.assign(document.createElement("a"), { href: url, role: "option", tabIndex: -1 });
  const label = document.createElement("div");
  label.append(marked("b", heading || title, terms));
  if (heading && heading !== title) label.append(" ", marked("small", title, terms));
  link.append(label, " ", marked("span", snippet(text.replace(/\s+/g, " "), terms), terms));
  return link;
}

/**
 * The tokens of `text` that match.
 * @param {string} text
 * @param {Set<string>} terms
 */
function hitsIn(text, terms) {
  return splitWords(text).filter(({ word, pieces }) => [word, ...pieces].some((term) => terms.has(term)));
}

/**
 * The stretch of `text` that has the most different matches.
 * @param {string} text
 * @param {Set<string>} terms
 */
function snippet(text, terms) {
  const hits = hitsIn(text, terms);
  let [from, most] = [0, 0];
  for (const [index, { start }] of hits.entries()) {
    const near = hits.slice(index, index + 8).filter((hit) => hit.end < start + SNIPPET / 2);
    const count = new Set(near.map((hit) => hit.word)).size || 1;
    if (count > most) [from, most] = [start, count];
  }
  const lead = Math.max(0, from - LEAD_IN);
  const space = text.slice(lead, from).indexOf(" ");
  const start = lead && lead + space + 1;
  const part = text.slice(start, start + SNIPPET);
  const ended = start + SNIPPET < text.length ? `${part.replace(/[.,]? \S{0,15}$/, "")}…` : part;
  // Half of a surrogate pair would show as a box.
  return (start ? "…" : "") + ended.replace(/\p{Surrogate}/gu, "");
}

/**
 * An element that holds `text`, with each match in a `<mark>`.
 * @param {string} name
 * @param {string} text
 * @param {Set<string>} terms
 */
function marked(name, text, terms) {
  const element = document.createElement(name);
  let at = 0;
  for (const { start, end } of hitsIn(text, terms)) {
    const mark = document.createElement("mark");
    mark.append(text.slice(Math.max(at, start), end));
    element.append(text.slice(at, start), mark);
    at = end;
  }
  element.append(text.slice(at));
  return element;
}
