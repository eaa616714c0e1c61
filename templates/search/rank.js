// Answers a query: the passages of the pages that hold all its words, the best first.

/** Each word needs a file of the index, so only the longest of a long query are looked up. */
const MOST_WORDS = 5;

/** What a word elsewhere on its page is worth to a passage, and each further result from a page. */
const ELSEWHERE = 0.25;
const FURTHER = 0.5;

/**
 * @param {string} query
 * @returns {Promise<{ places: Place[], terms: Set<string> }>} The terms are those to mark.
 */
async function search(query) {
  const tokens = splitWords(query);
  const unfinished = tokens.find((token) => token.end === query.length)?.word;
  const chosen = [...new Map(tokens.map((token) => [token.word, token])).values()]
    .sort((a, b) => b.word.length - a.word.length)
    .slice(0, MOST_WORDS);
  const pairs = chosen.flatMap(({ pair, word }) => (pair ? lookUp(pair, word === unfinished) : []));
  const [matches, headings, joined] = await Promise.all([
    Promise.all(chosen.map((token) => matchToken(token, token.word === unfinished))),
    matchHeadings(phraseOf(query)),
    Promise.all(pairs),
  ]);

  const scores = combine(matches.flat());
  for (const [place, worth] of joined.flatMap((entries) => [...score(entries, () => 10).scores])) {
    if (scores.has(place)) addScore(scores, place, worth);
  }
  for (const [place, worth] of headings.scores) addScore(scores, place, worth);

  /** @type {Map<number, number>} */
  const shown = new Map();
  const ranked = [...scores].sort(byScore).map(([place, worth]) => {
    const factor = shown.get(pageOf(place)) ?? 1;
    shown.set(pageOf(place), factor * FURTHER);
    return [place, worth * factor];
  });
  const terms = [...tokens.map((token) => token.word), ...matches.flat().flatMap((match) => match.terms)];
  return { places: ranked.sort(byScore).map(([place]) => place), terms: new Set(terms) };
}

/**
 * Scores the titles and headings that are the whole query, far above anything else, and then those
 * that are its plural or that it starts.
 * @param {string} phrase
 */
async function matchHeadings(phrase) {
  const forms = inflections(phrase);
  const starts = phrase.includes(" ");
  const found = await Promise.all(forms.map((form) => lookUp(form, starts && form === phrase)));
  return score(found.flat(), (term) => (term === phrase ? 1000 : forms.includes(term) ? 30 : 0.5));
}

/**
 * Scores the passages that have every match, and the best one of any other page that does.
 * @param {Match[]} matches
 */
function combine(matches) {
  const byPage = matches.map(({ scores }) => {
    /** @type {Map<number, number>} */
    const best = new Map();
    for (const [place, worth] of scores) {
      best.set(pageOf(place), Math.max(worth, best.get(pageOf(place)) ?? 0));
    }
    return best;
  });
  const candidates = [...new Set(matches.flatMap(({ scores }) => [...scores.keys()]))]
    .filter((place) => byPage.every((best) => best.has(pageOf(place))))
    .map((place) => {
      const worths = matches.map(({ scores }, index) => {
        return (scores.get(place) ?? 0) + ELSEWHERE * (byPage[index].get(pageOf(place)) ?? 0);
      });
      return [place, worths.reduce((sum, worth) => sum + worth)];
    });

  /** @type {Map<Place, number>} */
  const combined = new Map();
  const seen = new Set();
  for (const [place, worth] of candidates.sort(byScore)) {
    const hasAll = matches.every(({ scores }) => scores.has(place));
    if (hasAll || !seen.has(pageOf(place))) combined.set(place, hasAll ? worth : worth * FURTHER);
    seen.add(pageOf(place));
  }
  return combined;
}

/**
 * @param {Map<Place, number>} scores
 * @param {Place} place
 * @param {number} worth
 */
function addScore(scores, place, worth) {
  scores.set(place, (scores.get(place) ?? 0) + worth);
}

/**
 * Orders pairs of a place and its score.
 * @param {number[]} a
 * @param {number[]} b
 */
function byScore(a, b) {
  return b[1] - a[1] || a[0] - b[0];
}
