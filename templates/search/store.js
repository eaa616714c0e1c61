// Loads the files of the index, which `src/write/search/` writes. Each is loaded once.

/** A prefix is looked up in no more files than this. */
const PREFIX_SHARDS = 2;

/** A file that takes more milliseconds than this is given up. */
const PATIENCE = 10_000;

const searchRoot = new URL("../..", /** @type {HTMLScriptElement} */ (document.currentScript).src);
const isOnDisk = location.protocol === "file:";

/** @type {Map<string, Promise<any>>} */
const files = new Map();

/** @type {Map<string, (data: unknown) => void>} */
const waiting = new Map();

/** Changes the URLs after each failure. Asked for the same one, a browser would wait on the request that hangs. */
let failures = 0;

Object.assign(window, {
  trifoldSearch: (/** @type {string} */ name, /** @type {unknown} */ data) => waiting.get(name)?.(data),
});

/**
 * @template T
 * @param {string} name
 * @param {string | number} version Keeps a browser from mixing the files of two builds.
 * @param {(data: any) => T} decode
 * @returns {Promise<T>}
 */
function loadFile(name, version, decode) {
  const file =
    files.get(name) ??
    new Promise((resolve, reject) => {
      const script = document.createElement("script");
      const query = isOnDisk ? "" : `?${version}${failures || ""}`;
      script.src = `${searchRoot}assets/trifold/search/${name}.js${query}`;
      // A good file has resolved the promise by the time that it has loaded, so this only fails a bad one.
      const finish = () => {
        script.remove();
        reject(new Error(`cannot load ${script.src}`));
      };
      script.onload = script.onerror = finish;
      setTimeout(finish, PATIENCE);
      waiting.set(name, resolve);
      document.head.append(script);
    }).then(decode, (error) => {
      // The site may have been published anew, so the next query starts afresh.
      files.clear();
      failures++;
      throw error;
    });
  files.set(name, file);
  return file;
}

function loadIndex() {
  return loadFile("index", Date.now(), decodeIndex);
}

async function loadVocabulary() {
  return loadFile("words", (await loadIndex()).version, decodeVocabulary);
}

/**
 * The terms that are stored with `wanted`. Its other forms are among them.
 * @param {string} wanted
 * @param {boolean} [isPrefix] Whether to look further for the terms that it starts.
 */
async function loadTerms(wanted, isPrefix) {
  const { shards, version } = await loadIndex();
  const own = bucketOf(wanted);
  const first = shards.findLastIndex(([bucket, start]) => bucket < own || (bucket === own && start <= wanted));
  const loads = shards.flatMap(([bucket, start], at) => {
    const goesOn = isPrefix && at < first + PREFIX_SHARDS && bucket === own && start.startsWith(wanted);
    if (at !== first && !goesOn) return [];
    const name = `t${bucket}-${at - shards.findIndex((shard) => shard[0] === bucket)}`;
    return loadFile(name, version, decodeShard);
  });
  return (await Promise.all(loads)).flat();
}

/**
 * @param {string} wanted
 * @returns {Promise<Term | undefined>}
 */
async function loadTerm(wanted) {
  return (await loadTerms(wanted)).find((term) => term.text === wanted);
}

/**
 * @typedef {[number, number, string, string, string, [string, string, string][]]} StoredPage
 * @typedef {{ title: string, heading: string, url: string, text: string }} Passage
 * @param {Place} place
 * @returns {Promise<Passage>}
 */
async function loadPassage(place) {
  const { runs, version } = await loadIndex();
  const run = runs.findLast((start) => start <= place) ?? 0;
  const name = `p${pageOf(run)}-${run % PAGE}`;
  const pages = await loadFile(name, version, (/** @type {StoredPage[]} */ pages) => pages);
  const [, first, title, online, offline, sections] = pages.filter(([page]) => page === pageOf(place))[0];
  const [heading, id, text] = sections[(place % PAGE) - first];
  const isOffline = isOnDisk || document.documentElement.dataset.edition === "offline";
  const url = new URL(isOffline ? offline : online, searchRoot).href + (id && `#${id}`);
  return { title, heading, url, text };
}
