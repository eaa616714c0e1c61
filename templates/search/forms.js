// Finds the terms that a reader may have meant by one word of a query.

/**
 * Terms, and how well each stands for what was typed, up to 1.
 * @typedef {Map<Term, number>} Forms
 */

const LIKENESS = { form: 0.85, slip: 0.8, synonym: 0.6, compound: 0.5, completion: 0.6, relative: 0.3 };

/** These languages write a compound as one word, so any word may be inside another. */
const COMPOUNDING = /^(af|da|de|et|fi|hu|is|nb|nl|nn|no|sv)$/;

/** The length of a term's encoded postings tells how common it is. This much is about three passages. */
const FEW = 16;

/** The vocabulary of a site with fewer bytes of text is cheap enough to try for any rare word. */
const SMALL_SITE = 2e6;

/** Each guess from the vocabulary may need a file of its own. */
const MOST_GUESSES = 4;

/**
 * The forms of a word, or else those of each part of it.
 * @param {Pick<Token, "word" | "pieces">} token
 * @param {{ isUnfinished?: boolean, isAlone?: boolean }} how
 * @returns {Promise<{ word: string, forms: Forms }[]>}
 */
async function findForms({ word, pieces }, { isUnfinished, isAlone }) {
  // One Latin letter starts too many words to tell anything.
  const completes = (isUnfinished && !/^\w$/.test(word)) || IS_UNSPACED.test(word);
  const terms = (await loadTerms(word, completes)).filter((term) => !/[.=]/.test(term.text));
  let forms = formsAmong(terms, word, completes);
  if (!forms.size && word.length > 2) forms = formsAmong(terms, word, true);
  if (word.length < 4 || IS_UNSPACED.test(word)) return [{ word, forms }];

  // An author may have made the same slip, so a far commoner spelling counts too.
  const uses = Math.max(0, ...[...forms].map(([term, likeness]) => (likeness > 0.8 ? term.postings.length : 0)));
  const isCompleted = !uses && [...forms.keys()].some((term) => term.text.startsWith(word));
  if (uses < FEW && !isCompleted) {
    const commoner = terms.filter((term) => term.postings.length > uses * 4 && isOneSlipApart(word, term.text));
    for (const term of commoner) addForms(forms, formsAmong(terms, term.text), LIKENESS.slip);
  }

  const isKnown = [...forms.values()].some((likeness) => likeness > LIKENESS.relative) || isCompleted;
  const parts = isKnown ? [] : pieces.length > 1 ? pieces.slice(0, 4) : await splitCompound(word, terms);
  if (parts.length) return (await Promise.all(parts.map((word) => findForms({ word, pieces: [] }, {})))).flat();

  const { language, bytes } = await loadIndex();
  if (!isKnown || COMPOUNDING.test(language) || (isAlone && uses && uses < FEW && bytes < SMALL_SITE)) {
    addForms(forms, await guess(word, terms.find((term) => term.text === word)?.stem ?? word, !isKnown), 1);
  }
  return [{ word, forms }];
}

/**
 * The word itself, the words with its stem, and those that only start as it does.
 * @param {Term[]} terms
 * @param {string} word
 * @param {boolean} [completes] Whether any word that it starts will do.
 */
function formsAmong(terms, word, completes) {
  const exact = terms.find((term) => term.text === word);
  const stem = exact?.stem ?? likeliestStem(terms, word);
  /** @type {Forms} */
  const forms = new Map();
  for (const term of terms) {
    if (term === exact) forms.set(term, 1);
    else if (term.stem === stem || term.text === `${word}s`) forms.set(term, LIKENESS.form);
    else if (completes && term.text.startsWith(word)) {
      forms.set(term, exact && word.length > 1 ? LIKENESS.relative : LIKENESS.completion);
    } else if (areRelated(term.stem, stem ?? word)) forms.set(term, LIKENESS.relative);
  }
  return forms;
}

/**
 * The stem of a word that the site lacks: the longest that it starts with, but for a short ending.
 * The stem's last letter may differ, as in `batteri` and `battery`.
 * @param {Term[]} terms
 * @param {string} word
 */
function likeliestStem(terms, word) {
  let [best, most] = [/** @type {string | undefined} */ (undefined), 2];
  for (const { stem } of terms) {
    const shared = sharedLength(stem, word);
    const fits = shared === stem.length || (shared === stem.length - 1 && /[aeiouyаеиоуыя]$/.test(stem));
    const worth = shared - (stem.length - shared) / 2;
    if (fits && worth > most && word.length - shared <= Math.min(shared, 5)) [best, most] = [stem, worth];
  }
  return best;
}

/**
 * Whether two stems differ only in how they end, as `config` and `configur` do.
 * @param {string} a
 * @param {string} b
 */
function areRelated(a, b) {
  const shared = sharedLength(a, b);
  const [shorter, longer] = [Math.min(a.length, b.length), Math.max(a.length, b.length)];
  return shared >= (shared === shorter ? 4 : 5) && shorter - shared <= 1 && longer - shared <= 4;
}

/**
 * Two words of the site that make up `word`, or none.
 * @param {string} word
 * @param {Term[]} terms
 */
async function splitCompound(word, terms) {
  const heads = terms.filter(({ text }) => text.length > 2 && word.slice(0, -3).startsWith(text));
  for (const { text } of heads.reverse().slice(0, 2)) {
    const tail = word.slice(text.length);
    // German may put an `s` between the two.
    for (const rest of new Set([tail, tail.replace(/^s(?=.{4})/, "")])) {
      if (await loadTerm(rest)) return [text, rest];
    }
  }
  return [];
}

/**
 * The compounds in the site's vocabulary that hold a word, and perhaps the words one slip away.
 * @param {string} word
 * @param {string} stem
 * @param {boolean} mayBeSlip
 */
async function guess(word, stem, mayBeSlip) {
  const vocabulary = await loadVocabulary();
  // A long word that the site lacks has no known stem, so it loses what may be an ending.
  const part = mayBeSlip && word.length > 8 ? word.slice(0, -2) : stem.length > 4 ? stem : word;
  const slips = mayBeSlip ? vocabulary.filter((known) => isOneSlipApart(word, known)) : [];
  const compounds = vocabulary.filter((known) => known.includes(part, 3) || known.startsWith(part));
  const guesses = [...slips, ...compounds.sort((a, b) => a.length - b.length)];
  const buckets = [...new Set([word, ...guesses].map(bucketOf))].slice(0, MOST_GUESSES + 1);
  /** @type {Forms} */
  const forms = new Map();
  const loads = guesses.filter((known) => buckets.includes(bucketOf(known))).slice(0, 50).map(async (known) => {
    const likeness = slips.includes(known) ? LIKENESS.slip : LIKENESS.compound;
    addForms(forms, formsAmong(await loadTerms(known), known), likeness);
  });
  await Promise.all(loads);
  return forms;
}

/**
 * @param {Forms} forms
 * @param {Forms} more
 * @param {number} factor
 */
function addForms(forms, more, factor) {
  for (const [term, likeness] of more) forms.set(term, Math.max(likeness * factor, forms.get(term) ?? 0));
}

/**
 * @param {string} a
 * @param {string} b
 */
function sharedLength(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/**
 * Whether one letter was added, dropped or changed, or two neighbours were swapped.
 * @param {string} a
 * @param {string} b
 */
function isOneSlipApart(a, b) {
  if (Math.abs(a.length - b.length) > 1) return false;
  const at = sharedLength(a, b);
  const agree = (/** @type {number} */ x, /** @type {number} */ y) => a.slice(at + x) === b.slice(at + y);
  const isSwap = a[at] === b[at + 1] && a[at + 1] === b[at] && agree(2, 2);
  return agree(1, 1) || agree(1, 0) || agree(0, 1) || isSwap;
}
