// Loads and decodes the files of the index, which `src/search/` writes. Each is loaded once.

/**
 * A passage's page and its number there, as one number.
 * @typedef {number} Place
 * @typedef {{ version: string, size: number, shards: string[], runs: [number, number][] }} Index
 * @typedef {[number, number, string, string, string, [string, string, string][]]} StoredPage
 * @typedef {{ title: string, heading: string, url: string, text: string }} Passage
 */

/** More passages than any page has. */
const PAGE = 2 ** 24;

/** A prefix is looked up in no more files than this. */
const PREFIX_SHARDS = 2;

const searchRoot = new URL("../..", /** @type {HTMLScriptElement} */ (document.currentScript).src);
const isOnDisk = location.protocol === "file:";

/** @type {Map<string, Promise<any>>} */
const files = new Map();

/** @type {Map<string, (data: unknown) => void>} */
const waiting = new Map();

Object.assign(window, {
  trifoldSearch: (/** @type {string} */ name, /** @type {unknown} */ data) => waiting.get(name)?.(data),
});

/**
 * @param {string} name
 * @param {string | number} version Keeps a browser from mixing the files of two builds.
 */
function loadFile(name, version) {
  const file =
    files.get(name) ??
    new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = `${searchRoot}assets/trifold/search/${name}.js${isOnDisk ? "" : `?${version}`}`;
      // By now a good file has handed its data over.
      script.onload = script.onerror = () => {
        script.remove();
        reject(new Error(`cannot load ${script.src}`));
      };
      waiting.set(name, resolve);
      document.head.append(script);
    }).catch((error) => {
      // The site may have been published anew, so the next query starts afresh.
      files.clear();
      throw error;
    });
  files.set(name, file);
  return file;
}

/** @returns {Promise<Index>} */
function loadIndex() {
  return loadFile("index", Date.now());
}

/** @returns {Promise<string[]>} */
async function loadVocabulary() {
  return (await loadFile("words", (await loadIndex()).version)).split(" ");
}

/**
 * Each term that is `wanted`, or that starts with it, and its encoded postings.
 * @param {string} wanted
 * @param {boolean} [isPrefix]
 * @returns {Promise<[string, string][]>}
 */
async function lookUp(wanted, isPrefix) {
  const { shards, version } = await loadIndex();
  const fits = (/** @type {string} */ term) => (isPrefix ? term.startsWith(wanted) : term === wanted);
  const first = Math.max(0, shards.findLastIndex((start) => start <= wanted));
  const loads = shards
    .slice(first, first + PREFIX_SHARDS)
    .filter((start, index) => index === 0 || fits(start))
    .map((_, index) => loadFile(`t${first + index}`, version));
  /** @type {[string, string][]} */
  const entries = [];
  for (const list of await Promise.all(loads)) {
    for (let at = 0; at < list.length; at += 2) if (fits(list[at])) entries.push([list[at], list[at + 1]]);
  }
  return entries;
}

/**
 * Decodes a term's postings. `src/search/postings.rs` describes them.
 * @param {string} encoded
 * @returns {{ place: Place, field: number, isWhole: boolean, level: number }[]}
 */
function decodePostings(encoded) {
  const postings = [];
  let [at, page, number] = [0, 0, 0];
  /** @returns {number} */
  const readNumber = () => {
    const digit = encoded.charCodeAt(at++);
    return digit >= 93 ? digit - 93 + 32 * readNumber() : digit - 48;
  };
  while (at < encoded.length) {
    const step = readNumber();
    if (step % 2) [page, number] = [page + (step >> 1), readNumber()];
    else number += step >> 1;
    const weight = encoded.charCodeAt(at++) - 40;
    const place = page * PAGE + number;
    postings.push({ place, field: weight >> 4, isWhole: (weight & 8) > 0, level: weight & 7 });
  }
  return postings;
}

/** @param {Place} place */
function pageOf(place) {
  return Math.floor(place / PAGE);
}

/**
 * @param {Place} place
 * @returns {Promise<Passage>}
 */
async function loadPassage(place) {
  const { runs, version } = await loadIndex();
  const run = runs.findLast(([page, number]) => page * PAGE + number <= place) ?? [];
  /** @type {StoredPage[]} */
  const pages = await loadFile(`p${run.join("-")}`, version);
  const [, first, title, online, offline, sections] = pages.filter(([page]) => page === pageOf(place))[0];
  const [heading, id, text] = sections[(place % PAGE) - first];
  const isOffline = isOnDisk || document.documentElement.dataset.edition === "offline";
  const url = new URL(isOffline ? offline : online, searchRoot).href + (id && `#${id}`);
  return { title, heading, url, text };
}
