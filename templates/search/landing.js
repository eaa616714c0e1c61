// Marks the matches in the section that a result leads to, and brings the best of them into view.

/** What the index does not hold of a page. */
const UNSEARCHED = "button, math, script, style, svg, .hidden-line, .toc, [aria-hidden=true]";
const BLOCKS = "dd, div, dt, figcaption, h1, h2, h3, h4, h5, h6, li, p, pre, summary, td, th";

/**
 * @param {string} fragment The id of the section's heading, as a URL has it.
 * @param {string[]} terms
 */
function showMatches(fragment, terms) {
  for (const old of document.querySelectorAll("mark.tf-match")) old.replaceWith(...old.childNodes);
  const marks = new Map(terms.map((term) => [term, term]));
  const { text, nodes } = readSection(document.getElementById(decodeURIComponent(fragment)));
  const [hits, best] = [hitsIn(text, marks).slice(0, 500), densest(text, marks)];

  /** @type {HTMLElement | undefined} */
  let shown;
  for (const { node, offset } of nodes) {
    // From the end, so that each cut leaves the earlier offsets true.
    for (const { start, end } of hits.filter((hit) => hit.end > offset).reverse()) {
      if (start >= offset + node.length) continue;
      const range = new Range();
      range.setStart(node, Math.max(0, start - offset));
      range.setEnd(node, Math.min(node.length, end - offset));
      const mark = Object.assign(document.createElement("mark"), { className: "tf-match" });
      range.surroundContents(mark);
      if (start === best.start) shown ??= mark;
    }
  }
  if (shown) bringIntoView(shown);
}

/**
 * The text from a heading to the next one, and where each of its nodes starts in that.
 * @param {Element | null} heading Without one, the text from the top of the page.
 */
function readSection(heading) {
  const walker = document.createTreeWalker(document.querySelector("main article") ?? document.body);
  if (heading) walker.currentNode = heading;
  const nodes = [];
  let [text, block] = ["", /** @type {Element | null} */ (null)];
  for (let node; (node = walker.nextNode()); ) {
    if (node instanceof Element && node.matches(":is(h1, h2, h3, h4, h5, h6)[id]") && text.trim()) break;
    if (node instanceof HTMLBRElement) text += "\n";
    if (!(node instanceof Text) || !node.parentElement || node.parentElement.closest(UNSEARCHED)) continue;
    const own = node.parentElement.closest(BLOCKS);
    if (own !== block) text += "\n";
    nodes.push({ node, offset: text.length });
    [text, block] = [text + node.data, own];
  }
  return { text, nodes };
}

/** @param {HTMLElement} mark */
function bringIntoView(mark) {
  for (let part = mark.closest("details"); part; part = part.parentElement?.closest("details") ?? null) {
    part.open = true;
  }
  // Whatever else hides content, as tabs do, shows it on this event.
  mark.dispatchEvent(new Event("trifold-reveal", { bubbles: true }));
  const { top, bottom } = mark.getBoundingClientRect();
  const isInView = top >= box.getBoundingClientRect().bottom && bottom <= innerHeight * 0.85;
  // Even then, a wide table or listing may have to scroll sideways.
  mark.scrollIntoView({ block: isInView ? "nearest" : "center", inline: "nearest" });
}

// `scripts/search-box.js` hands over the terms that the reader came with.
{
  const terms = document.currentScript?.dataset.terms;
  if (terms) queueMicrotask(() => showMatches(location.hash.slice(1), terms.split(" ")));
}
