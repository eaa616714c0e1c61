// Chooses the words of a query that are worth a file of the index, and gathers where each occurs.

/**
 * What one passage, or one whole page, has of a word. A label is worth more the shorter it is.
 * @typedef {object} Evidence
 * @property {number} count
 * @property {number[]} labels By field: how well the word matches there, from 0 to 1.
 * @property {number[]} shares By field: how much of the label it is.
 * @property {number[]} followers
 *
 * @typedef {object} Match
 * @property {string} word
 * @property {Forms} forms
 * @property {boolean} isFiller
 * @property {number} [next] The level of the word that it stands before in the query.
 * @property {Map<Place, Evidence>} passages
 * @property {Map<number, Evidence>} pages
 */

/** The most words to look up. Filler is looked up only in a query that has fewer than that. */
const MOST_WORDS = 5;

/**
 * The words that shape a question and do not say what it is about, without their accents. Some, such
 * as `why`, are rare in a manual, and would otherwise count for much.
 * @type {Record<string, string>}
 */
const FILLER = {
  en:
    "a about an and any are as at be been between but by can could did do does doesn don for from has have " +
    "how i if in into is isn it its me my of on or our s should so t than that the their them there " +
    "these this to versus vs was we were what when where whether which who why will with would you your",
  de: "das dem den der die ein eine einen fur ich im ist kann man mit und von wann warum was welche wie wo zu",
  es: "como cual cuando de del donde el en es la las los mi para por puedo que se un una y",
  fr: "comment d de des du en est et j je l la le les mon ou pour pourquoi qu quand que quel un une",
  it: "che come con cosa del di dove e il in la le per perche posso quando si un una",
  nl: "de een en het hoe ik in is kan met van voor waar waarom wanneer wat",
  pt: "a como da de do e em eu o onde os para por posso qual quando que um uma",
  ru: "в где для зачем и как какой когда ли мне можно на по почему с что я",
  zh: "为什 什么 何 如何 怎么 怎样 是什",
};

/**
 * @param {string} query
 * @returns {Promise<Match[]>}
 */
async function matchQuery(query) {
  const { language, pages } = await loadIndex();
  const fillers = new Set(`${FILLER.en} ${FILLER.zh} ${FILLER[language] ?? ""}`.split(" "));
  const tokens = splitWords(query);
  const distinct = [...new Map(tokens.map((token) => [token.word, token])).values()];
  const meaningful = distinct.filter(({ word }) => !fillers.has(word));
  const queue = inOrderOfUse(distinct.length < MOST_WORDS || !meaningful.length ? distinct : meaningful);

  const lookUp = async (/** @type {Token} */ token) => {
    const isFiller = fillers.has(token.word) && meaningful.length > 0;
    const parts = await findForms(token, { isUnfinished: token.end === query.length, isAlone: tokens.length === 1 });
    return parts.map(({ word, forms }, at) => {
      const after = parts[at + 1] ?? tokens[tokens.indexOf(token) + 1];
      return { word, forms, isFiller, next: after && bucketOf(after.word) % LEVELS };
    });
  };
  const words = [];
  // The rest of a long query is needed only if the site lacks most of its first words.
  while (queue.length && words.filter(({ forms }) => forms.size).length < MOST_WORDS / 2) {
    words.push(...(await Promise.all(queue.splice(0, MOST_WORDS).map(lookUp))).flat());
  }
  await addJoined(tokens, words);
  const unusual = words.filter(({ word }) => tokens.length > 1 && usualWord(word));
  const renamed = unusual.slice(0, Math.max(0, MOST_WORDS - words.length)).map(async ({ word, forms }) => {
    addForms(forms, formsAmong(await loadTerms(usualWord(word)), usualWord(word)), LIKENESS.synonym);
  });
  await Promise.all(renamed);
  return words.map((word) => ({ ...word, ...gather(word.forms, pages) }));
}

/**
 * Orders tokens by how much they are likely to tell: the longest first. Those of an unspaced script
 * overlap, so every other one can wait.
 * @param {Token[]} tokens
 */
function inOrderOfUse(tokens) {
  const spare = new Set(tokens.filter(({ word }, at) => at % 2 && IS_UNSPACED.test(word)));
  const use = (/** @type {Token} */ token) => (spare.has(token) ? 0 : token.word.length);
  return tokens.toSorted((a, b) => use(b) - use(a));
}

/**
 * Lets `set up` find `setup` and `set_up`, which are stored with `set`.
 * @param {Token[]} tokens
 * @param {{ word: string, forms: Forms }[]} words Those that were looked up.
 */
async function addJoined(tokens, words) {
  const bare = (/** @type {string} */ text) => text.replace(/_|s$/g, "");
  for (const first of words.filter(({ word }) => word.length > 2)) {
    const at = tokens.findIndex(({ word }) => word === first.word);
    const second = at >= 0 && tokens[at + 1]?.word;
    if (!second) continue;
    const joined = (await loadTerms(first.word)).filter(({ text }) => bare(text) === bare(first.word + second));
    for (const { word, forms } of words) {
      if (word === first.word || word === second) joined.forEach((term) => forms.set(term, LIKENESS.form));
    }
  }
}

/**
 * @param {Forms} forms
 * @param {Map<number, Page>} known
 */
function gather(forms, known) {
  /** @type {Map<number, Evidence>[]} */
  const [passages, pages] = [new Map(), new Map()];
  for (const [term, likeness] of forms) {
    for (const { place, followers, pieces, labels } of decodePostings(term)) {
      // The site may have been published anew since its list of pages was loaded.
      if (!known.get(pageOf(place))?.lengths[place % PAGE]) continue;
      const both = [evidenceAt(passages, place), evidenceAt(pages, pageOf(place))];
      if (likeness > LIKENESS.relative) both[0].followers.push(...followers);
      for (const evidence of both) {
        evidence.count += likeness * (followers.length + pieces / 2);
        for (const { field, words } of labels) {
          evidence.labels[field] = Math.max(evidence.labels[field], words ? likeness : likeness / 2);
          evidence.shares[field] = Math.max(evidence.shares[field], likeness / (words || 9));
        }
      }
    }
  }
  return { passages, pages };
}

/**
 * @param {Map<number, Evidence>} all
 * @param {number} key
 */
function evidenceAt(all, key) {
  const evidence = all.get(key) ?? noEvidence();
  all.set(key, evidence);
  return evidence;
}

/** @returns {Evidence} */
function noEvidence() {
  return { count: 0, labels: [0, 0, 0], shares: [0, 0, 0], followers: [] };
}
