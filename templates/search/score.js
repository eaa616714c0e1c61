// Scores one passage for a query, from its own words and from those of its page.

/** What each kind of evidence of a word is worth, as a multiple of the word's rarity. */
const WORTH = { passage: 0.9, page: 2.2, heading: 0.6, otherHeading: 0.3, title: 0.9, path: 0.5 };

/** How much each of these can raise a passage's whole score. */
const GAIN = {
  /** The query makes up the passage's heading, or its page's title. */
  heading: 0.2,
  title: 0.5,
  /** The words stand in the query's order. */
  order: 0.08,
  /** For each doubling of the links to the page, and for each level higher in the sidebar. */
  links: 0.12,
  depth: 0.04,
};

/** A word that only shapes a question counts for this much. */
const FILLER_WORTH = 0.2;

/** A word elsewhere on the page covers this much of its part of the query. */
const ELSEWHERE = 0.6;

/**
 * How much a word tells: more, the fewer pages and passages have it.
 * @param {Match} match
 * @param {Index} index
 */
function rarityOf(match, index) {
  const among = (/** @type {Map<number, Evidence>} */ holders, /** @type {number} */ all) => {
    const count = sum([...holders.values()].map(({ count }) => Math.min(1, count)));
    return Math.log(1 + (all - count + 0.5) / (count + 0.5));
  };
  const rarity = (among(match.pages, index.pages.size) + among(match.passages, index.passages)) / 2;
  return match.isFiller ? rarity * FILLER_WORTH : rarity;
}

/**
 * @param {Place} place
 * @param {Match[]} matches
 * @param {number[]} rarities
 * @param {Index} index
 */
function scorePassage(place, matches, rarities, index) {
  const page = index.pages.get(pageOf(place));
  if (!page || !matches.length) return 0;
  const length = page.lengths[place % PAGE] / (index.bytes / index.passages);
  const pageLength = page.length / (index.bytes / index.pages.size);
  // A very long page, such as a changelog, has most words somewhere.
  const focus = Math.max(1, pageLength) ** -0.4;
  const field = place % PAGE ? IN_HEADING : IN_TITLE;
  let [score, covered, inOrder, ofHeading, ofTitle, ofPath] = [0, 0, 0, 0, 0, 0];
  for (const [at, match] of matches.entries()) {
    const onPage = match.pages.get(pageOf(place));
    if (!onPage) continue;
    const here = match.passages.get(place) ?? noEvidence();
    const [inPath, inHeadings, inTitle] = onPage.labels;
    const counts = WORTH.passage * saturate(here.count, length, 1.2) + WORTH.page * saturate(onPage.count, pageLength, 6);
    const headings = WORTH.heading * here.labels[field] + WORTH.otherHeading * inHeadings * focus;
    score += rarities[at] * (counts + headings + WORTH.title * inTitle + WORTH.path * inPath);
    covered += rarities[at] * Math.max(presence(here), inTitle, inPath, ELSEWHERE * presence(onPage) * focus);
    if (match.next !== undefined && here.followers.includes(match.next)) inOrder++;
    ofHeading += here.shares[field];
    ofTitle += onPage.shares[IN_TITLE];
    ofPath += onPage.shares[IN_PATH];
  }
  const labels = GAIN.heading * Math.min(1, ofHeading) + GAIN.title * Math.min(1, Math.max(ofTitle, ofPath));
  // One pair of neighbours may be chance, but a whole phrase is not.
  const pairs = matches.filter((match) => match.next !== undefined).length;
  const order = GAIN.order * inOrder ** 2 * (inOrder / (pairs || 1)) ** 3;
  // Many pages match a short query, so it matters more there which of them is the most prominent.
  const standing = (GAIN.links * page.links + GAIN.depth * (3 - page.depth)) / matches.length;
  return score * (covered / sum(rarities)) ** 0.8 * (1 + labels) * (1 + order) * (1 + standing);
}

/**
 * As in BM25, each repeat of a word counts for less, and all count for less in a long text.
 * @param {number} count
 * @param {number} length As a multiple of the average.
 * @param {number} half The count that is worth a half.
 */
function saturate(count, length, half) {
  return count / (count + half * (0.3 + 0.7 * length));
}

/**
 * From 0 to 1. A word that is only like the one typed is partly there.
 * @param {Evidence} evidence
 */
function presence(evidence) {
  return Math.min(1, 1.5 * evidence.count);
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
