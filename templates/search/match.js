// Finds the passages that hold one word of a query, in any form that the reader may have meant.

/**
 * @typedef {object} Match
 * @property {Map<Place, number>} scores
 * @property {string[]} terms The forms that were found.
 */

/** What a term is worth in the body, in a heading and in a title: a base, and a step per level. */
const WORTH = [
  [0.5, 0.25],
  [3, 0.6],
  [4, 1],
];

/** Whoever types a long, rare word in full wants that word, before any that is like it. */
const RARE_WORD = { letters: 6, pages: 2, bonus: 400 };

/**
 * A word, and its plurals and singulars in English.
 * @param {string} word
 */
function inflections(word) {
  if (!/[a-z]{3}$/.test(word)) return [word];
  const others = [
    word.replace(/([^aeiou])y$/, "$1ies"),
    word.replace(/(s|x|z|ch|sh)$/, "$1es"),
    word.replace(/([^s])$/, "$1s"),
    word.replace(/ies$/, "y"),
    word.replace(/(s|x|z|ch|sh)es$/, "$1"),
    word.replace(/(..[^s])s$/, "$1"),
  ];
  return [...new Set([word, ...others])];
}

/**
 * Scores the passages that hold any of `entries`.
 * @param {[string, string][]} entries
 * @param {(term: string) => number} likeness How well a term stands for what was typed.
 * @returns {Match}
 */
function score(entries, likeness) {
  const scores = new Map();
  for (const [term, encoded] of entries) {
    const factor = likeness(term);
    for (const { place, field, isWhole, level } of decodePostings(encoded)) {
      const worth = (WORTH[field][0] + WORTH[field][1] * level) * (isWhole ? 1 : 0.5) * factor;
      scores.set(place, Math.max(worth, scores.get(place) ?? 0));
    }
  }
  return { scores, terms: entries.map(([term]) => term) };
}

/**
 * @param {string} word
 * @param {boolean} isPrefix Whether the reader may still be typing it.
 * @returns {Promise<Match>}
 */
async function matchWord(word, isPrefix) {
  const forms = inflections(word);
  // One Latin letter starts too many words to tell anything.
  const expands = isPrefix && !/^\w$/.test(word);
  const found = await Promise.all(forms.map((form) => lookUp(form, expands && form === word)));
  const entries = found.flat().filter(([term]) => !term.includes("."));
  const match = score(entries, (term) => {
    return term === word ? 1 : forms.includes(term) ? 0.8 : 0.25 + (0.4 * word.length) / term.length;
  });

  const rarity = Math.log(1.5 + (await loadIndex()).size / (match.scores.size + 1));
  const exact = decodePostings(entries.find(([term]) => term === word)?.[1] ?? "");
  const whole = exact.filter((posting) => posting.isWhole);
  const places = new Set((whole.length ? whole : exact).map((posting) => posting.place));
  const isRare =
    word.length >= RARE_WORD.letters && new Set([...places].map(pageOf)).size <= RARE_WORD.pages;
  for (const [place, worth] of match.scores) {
    match.scores.set(place, worth * rarity + (isRare && places.has(place) ? RARE_WORD.bonus : 0));
  }
  return match;
}

/**
 * The matches that a passage needs for one token. If the site lacks the word, these are tried in
 * turn: the words that it starts, its pieces, and the words that are one slip away.
 * @param {Token} token
 * @param {boolean} isPrefix
 * @returns {Promise<Match[]>}
 */
async function matchToken({ word, pieces }, isPrefix) {
  let match = await matchWord(word, isPrefix);
  if (!match.scores.size && !isPrefix) match = await matchWord(word, true);
  if (match.scores.size || word.length < 3) return [match];

  const parts = await Promise.all(pieces.slice(0, 4).map((piece) => matchWord(piece, false)));
  if (parts.length && parts.every((part) => part.scores.size)) return parts;
  if (word.length < 4) return [match];

  const near = (await loadVocabulary()).filter((known) => isOneSlipApart(word, known)).slice(0, 6);
  return [score((await Promise.all(near.map((known) => lookUp(known)))).flat(), () => 1)];
}

/**
 * Whether one letter was added, dropped or changed, or two neighbours were swapped.
 * @param {string} a
 * @param {string} b
 */
function isOneSlipApart(a, b) {
  if (Math.abs(a.length - b.length) > 1) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const agree = (/** @type {number} */ x, /** @type {number} */ y) => a.slice(at + x) === b.slice(at + y);
  const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at] && agree(2, 2);
  return agree(1, 1) || agree(1, 0) || agree(0, 1) || isSwap;
}
