// Turns a passage into a link, with a snippet in which the matches are marked. Text stays text.

/**
 * The terms to mark, each with the word of the query that it stands for.
 * @typedef {Map<string, string>} Marks
 */

/** The characters in a snippet, and how many of them come before its first match. */
const SNIPPET = 150;
const LEAD_IN = 36;

/** The most terms that a link asks its page to mark. */
const MOST_MARKED = 16;

/**
 * @param {Passage} passage
 * @param {Marks} marks
 */
function makeResult({ title, heading, url, text }, marks) {
  const link = Object.assign(document.createElement("a"), { href: url, role: "option", tabIndex: -1 });
  const label = document.createElement("div");
  label.append(marked("b", heading || title, marks));
  if (heading && heading !== title) label.append(" ", marked("small", title, marks));
  link.append(label, " ", marked("span", snippet(text.replace(/\s+/g, " "), marks), marks));
  const terms = new Set(hitsIn(`${heading} ${text}`, marks).map((hit) => hit.term));
  link.dataset.terms = [...terms].slice(0, MOST_MARKED).join(" ");
  return link;
}

/**
 * The tokens of `text` that match, each with the word of the query that it stands for.
 * @param {string} text
 * @param {Marks} marks
 */
function hitsIn(text, marks) {
  return splitWords(text).flatMap(({ word, pieces, start, end }) => {
    const term = [word, ...pieces].find((term) => marks.has(term));
    return term ? { term, meant: marks.get(term), start, end } : [];
  });
}

/**
 * Where the most words of the query stand close together in `text`, and how many do.
 * @param {string} text
 * @param {Marks} marks
 */
function densest(text, marks) {
  const hits = hitsIn(text, marks);
  let best = { start: 0, count: 0 };
  for (const [index, { start }] of hits.entries()) {
    const near = hits.slice(index, index + 8).filter((hit) => hit.end < start + SNIPPET / 2);
    const count = new Set(near.map((hit) => hit.meant)).size || 1;
    if (count > best.count) best = { start, count };
  }
  return best;
}

/**
 * @param {string} text
 * @param {Marks} marks
 */
function snippet(text, marks) {
  const from = densest(text, marks).start;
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
 * @param {Marks} marks
 */
function marked(name, text, marks) {
  const element = document.createElement(name);
  let at = 0;
  for (const { start, end } of hitsIn(text, marks)) {
    const mark = document.createElement("mark");
    mark.append(text.slice(Math.max(at, start), end));
    element.append(text.slice(at, start), mark);
    at = end;
  }
  element.append(text.slice(at));
  return element;
}
