// Unpacks the files of the index. `src/write/search/postings.rs` describes their letters.

/**
 * A passage's page and its number there, as one number.
 * @typedef {number} Place
 *
 * @typedef {object} Page
 * @property {number[]} lengths About how many bytes each passage has.
 * @property {number} length
 * @property {number} depth In the sidebar, from 0 to 3.
 * @property {number} links The logarithm of how many pages link to it.
 *
 * @typedef {ReturnType<typeof decodeIndex>} Index
 * @typedef {{ text: string, stem: string, postings: string }} Term
 *
 * @typedef {object} Posting One term in one passage.
 * @property {Place} place
 * @property {number[]} followers For each time that it is a whole word, the level of the next word.
 * @property {number} pieces How often it is a piece of a word.
 * @property {{ field: number, words: number }[]} labels A piece of a label has 0 words.
 */

/** More passages than any page has. */
const PAGE = 2 ** 24;

const GROUP_IDS = 128;
const LEVELS = 25;

/** The fields of a label. */
const [IN_PATH, IN_HEADING, IN_TITLE] = [0, 1, 2];

/** The codes of the letters that are not digits, and those of the two digits for zero. */
const [PIECE, MARK, FIRST_LEVEL, LAST_DIGIT, OTHER_DIGIT] = [..." !#<]"].map((sign) => sign.charCodeAt(0));

/** @param {Place} place */
function pageOf(place) {
  return Math.floor(place / PAGE);
}

/** @param {string} encoded */
function makeCursor(encoded) {
  let at = 0;
  const cursor = {
    hasMore: () => at < encoded.length,
    /** The code of the next letter, unless that starts a number. */
    letter: () => (encoded.charCodeAt(at) < LAST_DIGIT ? encoded.charCodeAt(at++) : 0),
    /** @returns {number} */
    number() {
      const digit = encoded.charCodeAt(at++);
      return digit >= OTHER_DIGIT ? digit - OTHER_DIGIT + 32 * cursor.number() : digit - LAST_DIGIT;
    },
  };
  return cursor;
}

/**
 * @param {{ version: string, language: string, shards: [number, string][], groups: string[],
 *   standing: string }} stored
 */
function decodeIndex({ version, language, shards, groups, standing }) {
  /** @type {Map<number, Page>} */
  const pages = new Map();
  /** @type {Place[]} Where each file of passages starts. */
  const runs = [];
  const standings = makeCursor(standing);
  let [passages, bytes] = [0, 0];
  for (const [group, outline] of groups.map(makeCursor).entries()) {
    while (outline.hasMore()) {
      const id = group * GROUP_IDS + outline.number();
      const lengths = [];
      for (let letter; (letter = outline.letter()); ) {
        if (letter === MARK) runs.push(id * PAGE + lengths.length);
        // The other letters give a passage's length on a scale of square roots.
        else lengths.push((((letter - FIRST_LEVEL + 0.5) * 8) / 3) ** 2);
      }
      const [length, rank] = [lengths.reduce((sum, more) => sum + more), standings.number()];
      pages.set(id, { lengths, length, depth: rank % 4, links: rank >> 2 });
      [passages, bytes] = [passages + lengths.length, bytes + length];
    }
  }
  return { version, language, shards, pages, runs, passages, bytes };
}

/**
 * @param {string[]} stored
 * @returns {Term[]}
 */
function decodeShard(stored) {
  return Array.from({ length: stored.length / 3 }, (_, at) => {
    const [text, stem, postings] = stored.slice(at * 3, at * 3 + 3);
    return { text, stem: stem || text, postings };
  });
}

/** @param {string} stored */
function decodeVocabulary(stored) {
  let word = "";
  return Array.from(stored.matchAll(/(\d)(\D*)/g), ([, shared, rest]) => (word = word.slice(0, +shared) + rest));
}

/** @param {Term} term */
function decodePostings(term) {
  /** @type {Posting[]} */
  const postings = [];
  const cursor = makeCursor(term.postings);
  let [page, number] = [0, 0];
  while (cursor.hasMore()) {
    const step = cursor.number();
    if (step % 2) [page, number] = [page + (step >> 1), cursor.number()];
    else number += step >> 1;
    /** @type {Posting} */
    const posting = { place: page * PAGE + number, followers: [], pieces: 0, labels: [] };
    for (let letter; (letter = cursor.letter()); ) {
      if (letter === PIECE) posting.pieces++;
      else if (letter !== MARK) posting.followers.push(letter - FIRST_LEVEL);
      else {
        const label = cursor.number();
        posting.labels.push({ field: Math.floor(label / 10), words: label % 10 });
      }
    }
    postings.push(posting);
  }
  return postings;
}
