// Splits text into terms, exactly as `src/write/search/words.rs` does. See `tests/spec/words.txt`.

/**
 * A word, and the other terms that go with it.
 * @typedef {object} Token
 * @property {string} word
 * @property {string[]} pieces `set` and `heat`, for `set_heat`.
 * @property {string} [pair] It and the word before, if a sign joins them.
 * @property {number} start
 * @property {number} end
 */

/** The scripts that have no spaces between words. */
const UNSPACED =
  "[\\u0E01-\\u0EFF\\u1000-\\u109F\\u1780-\\u17D3\\u3005\\u3041-\\u30FA\\u30FC-\\u30FF" +
  "\\u3400-\\u9FFF\\uAC00-\\uD7A3\\u{20000}-\\u{3FFFF}]";

const IS_UNSPACED = new RegExp(UNSPACED, "u");

const TOKEN = new RegExp(
  `${UNSPACED}+|((?:(?!${UNSPACED})[\\p{Alphabetic}\\p{N}\\p{M}_\\u00AD\\u2060])+)(\\+\\+|[#$](?![A-Za-z0-9]))?`,
  "gu",
);

const BETWEEN_PIECES = /(?=_)|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;

/** @type {Record<string, string>} */
const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };

/**
 * A word in lower case, without accents or outer underscores.
 * @param {string} word
 */
function fold(word) {
  if (/^[a-z]+$/i.test(word)) return word.toLowerCase();
  return word
    .replace(/^_+|_+$/g, "")
    .replace(/[^ -~]/gu, (letter) => letter.normalize("NFKD"))
    .toLowerCase()
    .replaceAll("и\u0306", "й")
    .replace(/[\u0300-\u036F]|[\u0591-\u05C7]|[\u064B-\u065F]|[\uFE00-\uFE0F]|\u00AD|\u2060/g, "")
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter]);
}

/** @param {string} text */
function splitWords(text) {
  /** @type {Token[]} */
  const tokens = [];
  let [previous, previousEnd] = ["", 0];
  for (const { 0: found, 1: name, 2: suffix = "", index: start } of text.matchAll(TOKEN)) {
    if (!name) {
      tokens.push(...overlappingPairs(found, start));
      continue;
    }
    const bare = fold(name);
    const cut = name.replace(/^_+|_+$/g, "").split(BETWEEN_PIECES);
    const pieces = [suffix && bare, ...(cut.length > 1 ? cut.map(fold) : [])].filter(Boolean);
    const isJoined = previous && /^(::|[.-])$/.test(text.slice(previousEnd, start));
    const pair = isJoined ? `${previous}.${bare}` : undefined;
    if (bare) tokens.push({ word: bare + suffix, pieces, pair, start, end: start + found.length });
    [previous, previousEnd] = [bare, start + name.length];
  }
  return tokens;
}

/**
 * The tokens of a run of characters that has no spaces.
 * @param {string} run
 * @param {number} start
 * @returns {Token[]}
 */
function overlappingPairs(run, start) {
  const characters = [...run];
  return characters.slice(0, Math.max(1, characters.length - 1)).map((character, index) => {
    const word = character + (characters[index + 1] ?? "");
    const pieces = index === characters.length - 2 ? [characters[index + 1]] : [];
    const token = { word, pieces, start, end: start + word.length };
    start += character.length;
    return token;
  });
}

/**
 * The one term that stands for the whole of a heading.
 * @param {string} text
 */
function phraseOf(text) {
  return `${splitWords(text).map((token) => token.word).join(" ") || text.trim()}=`;
}

/**
 * The bucket of a term, which says where the index stores it.
 * @param {string} term
 */
function bucketOf(term) {
  const letters = [...term.split(/[ .=]/)[0]];
  const [first, second, third] = [0, 1, 2].map((at) => letters[at]?.codePointAt(0) ?? 0);
  if (IS_UNSPACED.test(letters[0] ?? "")) return first % (61 * 8);
  return ((first * 31 + second) % 61) * 8 + (/[^aeiouy]/.test(letters[2] ?? "") ? 1 + (third % 7) : 0);
}
