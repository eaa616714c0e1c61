// Answers a query: the passages that hold any of its words, the best first.

/**
 * @typedef {object} Hit
 * @property {Place} place
 * @property {number} tier One of `TIERS`, or 0. It counts before any score.
 * @property {number} score
 *
 * @typedef {{ hits: Hit[], marks: Marks, phrase: string, batch: number }} Found
 */

/**
 * Exact matches come before all others, in this order: a whole title, a title with the one word
 * that was typed, a whole heading, and a rare word or a name such as `a::b`.
 */
const TIERS = { title: 4, topic: 3, heading: 2, name: 1 };

/** A word is rare if it has this many letters, and no more pages than this have it. */
const RARE = { letters: 6, pages: 2 };

/** How many results are shown at a time. A query aims to load `files`: one for each word and each result. */
const BATCH = { least: 4, most: 6, files: 9 };

/** Each further result from one page has its score multiplied by this once more. */
const FURTHER = 0.5;

/** How much a passage gains if its words stand close together, and if it has the whole query. */
const [NEAR, VERBATIM] = [0.2, 0.25];

/**
 * @param {string} query
 * @returns {Promise<Found>}
 */
async function search(query) {
  const [index, all, tiers] = await Promise.all([loadIndex(), matchQuery(query), findExact(query)]);
  const matches = all.filter((match) => match.pages.size);
  const rarities = matches.map((match) => rarityOf(match, index));
  const meaningful = matches.filter((match) => !match.isFiller);
  const places = new Set([...tiers.keys(), ...meaningful.flatMap((match) => [...match.passages.keys()])]);
  const hits = [...places].map((place) => {
    return { place, tier: tiers.get(place) ?? 0, score: scorePassage(place, matches, rarities, index) };
  });
  liftTitles(hits.sort(byRank), meaningful, all.length === 1);

  /** @type {Map<number, number>} */
  const shown = new Map();
  for (const hit of hits.sort(byRank)) {
    const factor = shown.get(pageOf(hit.place)) ?? 1;
    shown.set(pageOf(hit.place), factor * FURTHER);
    hit.score *= factor;
  }
  const marked = all.length <= 2 ? matches : meaningful;
  const marks = new Map(marked.flatMap(({ word, forms }) => [...forms.keys()].map(({ text }) => [text, word])));
  const filesOfWords = all.length + all.filter(({ word }) => usualWord(word)).length;
  const batch = Math.max(BATCH.least, Math.min(BATCH.most, BATCH.files - filesOfWords));
  return { hits: hits.sort(byRank), marks, phrase: phraseOf(query).slice(0, -1), batch };
}

/**
 * A page whose title has every word is about them, so its top goes before its sections. For one
 * word, the best such page also goes before any other page's heading.
 * @param {Hit[]} hits The best first.
 * @param {Match[]} matches
 * @param {boolean} isOneWord
 */
function liftTitles(hits, matches, isOneWord) {
  const inTitle = (/** @type {Hit} */ { place }, /** @type {number} */ least) => {
    return matches.every((match) => (match.passages.get(place)?.labels[IN_TITLE] ?? 0) >= least);
  };
  /** @type {Map<number, number>} */
  const best = new Map();
  for (const { place, score } of hits) best.set(pageOf(place), Math.max(score, best.get(pageOf(place)) ?? 0));
  const tops = hits.filter((hit) => inTitle(hit, LIKENESS.completion));
  for (const top of tops) top.score = (best.get(pageOf(top.place)) ?? 0) * 1.01;
  const topic = tops.filter((top) => isOneWord && inTitle(top, 1)).sort(byRank)[0];
  if (topic) topic.tier ||= TIERS.topic;
}

/**
 * The passages that have just what was typed, each with its tier.
 * @param {string} query
 */
async function findExact(query) {
  const tokens = splitWords(query);
  const word = tokens.length === 1 && tokens[0].word.length >= RARE.letters ? tokens[0].word : "";
  const pairs = /\s/.test(query.trim()) ? [] : tokens.flatMap((token) => token.pair ?? []).slice(-3);
  const [headings, words, ...names] = await Promise.all(
    [phraseOf(query), word, ...pairs].map(async (text) => {
      const term = text && (await loadTerm(text));
      return term ? decodePostings(term) : [];
    }),
  );
  const isRare = (/** @type {Posting[]} */ all) => new Set(all.map(({ place }) => pageOf(place))).size <= RARE.pages;

  /** @type {Map<Place, number>} */
  const tiers = new Map();
  const whole = words.filter((posting) => posting.followers.length);
  const rare = [whole, words].find((all) => all.length && isRare(all)) ?? [];
  const joined = names[0]?.filter(({ place }) => names.every((all) => all.some((other) => other.place === place)));
  for (const { place } of [...rare, ...(joined ?? [])]) tiers.set(place, TIERS.name);
  for (const { place } of headings) {
    if (place % PAGE === 0) tiers.set(place, TIERS.title);
    // One word that heads sections on many pages says less than a title that has it.
    else if (tokens.length !== 1 || isRare(headings)) tiers.set(place, TIERS.heading);
  }
  return tiers;
}

/**
 * Loads a batch of hits, and orders them again by what only their text can tell.
 * @param {Found} found
 * @param {number} start
 */
async function loadHits({ hits, marks, phrase, batch }, start) {
  const words = new Set(marks.values()).size || 1;
  const loaded = hits.slice(start, start + batch).map(async (hit) => {
    const passage = await loadPassage(hit.place);
    const text = `${passage.heading} ${passage.text}`;
    const isVerbatim = ` ${phraseOf(text)}`.includes(` ${phrase}`);
    const gain = (NEAR * densest(text, marks).count) / words + (isVerbatim ? VERBATIM * (phrase.split(" ").length - 1) : 0);
    return { ...hit, passage, score: hit.score * (1 + gain) };
  });
  return (await Promise.all(loaded)).sort(byRank).map(({ passage }) => passage);
}

/**
 * @param {Hit} a
 * @param {Hit} b
 */
function byRank(a, b) {
  return b.tier - a.tier || b.score - a.score || a.place - b.place;
}
