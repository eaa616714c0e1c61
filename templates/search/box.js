// Runs the search box as a combobox: the focus stays in the field while the arrows choose a result.

/** The bounds, in milliseconds, on the wait for another key. */
const [LEAST_PAUSE, MOST_PAUSE] = [20, 120];

/** After this many milliseconds, the last query's results give way to "Searching". */
const STALE = 300;

const box = /** @type {HTMLElement} */ (document.querySelector(".tf-search"));
const field = /** @type {HTMLInputElement} */ (box.querySelector("input"));
const [popup, results, summary, more] = [".tf-search-popup", "#tf-results", "[role=status]", "button"].map(
  (selector) => /** @type {HTMLElement} */ (box.querySelector(selector)),
);

/** @type {Found & { query: string, read: number }} */
const NO_ANSWER = { query: "", hits: [], marks: new Map(), phrase: "", batch: 0, read: 0 };

/** The answer on show, and how many of its hits have been read. */
let answer = NO_ANSWER;
let chosen = 0;
let timer = 0;

/** The length of the query when it last changed, and the time. */
let typed = { length: field.value.length, time: field.value ? performance.now() : 0 };

/** Shows the results for what is in the field, unless that changes meanwhile. */
async function update() {
  clearTimeout(timer);
  const query = field.value;
  if (!query.trim()) return closePopup();
  if (query === answer.query) return openPopup();
  const slow = setTimeout(() => query === field.value && query !== answer.query && clear(themeWord("searching")), STALE);
  await showMore(search(query).then((found) => ({ query, ...found, read: 0 })), query);
  clearTimeout(slow);
}

/**
 * Adds a batch to the results, or replaces them if `coming` is a new answer.
 * @param {Promise<typeof answer> | typeof answer} coming
 * @param {string} query
 */
async function showMore(coming, query) {
  try {
    const next = await coming;
    const { hits, read, marks } = next;
    if (query !== field.value) return;
    const passages = await loadHits(next, read);
    if (query !== field.value || read !== next.read) return;
    if (!read) results.replaceChildren();
    for (const passage of passages) {
      // The passages of one long section lead to the same place.
      if (links().some((link) => link.href === passage.url)) continue;
      const id = `tf-result-${links().length}`;
      results.append(Object.assign(makeResult(passage, marks), { id }));
    }
    next.read += passages.length;
    answer = next;
    const count = next.read < hits.length ? hits.length : links().length;
    report(countInWords(count), read ? chosen : 0);
  } catch {
    if (query === field.value) clear(themeWord("index_failed"));
  }
}

/** @param {number} count */
function countInWords(count) {
  const forms = themeForms("results");
  const form = forms[new Intl.PluralRules(forms.language).select(count)] ?? forms.other;
  return count ? form.replace("{count}", `${count}`) : themeWord("no_results");
}

/**
 * Shows a message in place of the results.
 * @param {string} message
 */
function clear(message) {
  answer = NO_ANSWER;
  results.replaceChildren();
  report(message, 0);
}

/**
 * Goes to a result, and has its matches marked.
 * @param {HTMLAnchorElement} link
 */
function follow(link) {
  field.blur();
  history.replaceState({ ...history.state, trifoldQuery: field.value }, "");
  const [address, terms] = [new URL(link.href), link.dataset.terms ?? ""];
  const staysHere = address.pathname === location.pathname && address.search === location.search;
  if (staysHere) {
    location.hash = address.hash || "#";
    return showMatches(address.hash.slice(1), terms.split(" "));
  }
  if (terms && address.href.startsWith(searchRoot.href)) address.searchParams.set("tf-mark", terms);
  location.assign(address);
}

/**
 * @param {string} message
 * @param {number} index The result to choose.
 */
function report(message, index) {
  results.hidden = !links().length;
  more.hidden = answer.read >= answer.hits.length;
  chosen = index;
  if (box.contains(document.activeElement)) openPopup();
  summary.textContent = message;
}

function links() {
  return [...results.querySelectorAll("a")];
}

function openPopup() {
  popup.hidden = false;
  field.ariaExpanded = `${!results.hidden}`;
  choose(chosen);
}

function closePopup() {
  popup.hidden = true;
  field.ariaExpanded = "false";
  field.removeAttribute("aria-activedescendant");
}

/** @param {number} index */
function choose(index) {
  const all = links();
  chosen = (index + all.length) % all.length || 0;
  all.forEach((link, at) => (link.ariaSelected = `${at === chosen}`));
  if (!all.length) return field.removeAttribute("aria-activedescendant");
  field.setAttribute("aria-activedescendant", all[chosen].id);
  // `scrollIntoView` would move the page too, to get the result out from under the header.
  const [link, list] = [all[chosen].getBoundingClientRect(), results.getBoundingClientRect()];
  results.scrollTop += Math.min(0, link.top - list.top) || Math.max(0, link.bottom - list.bottom);
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
  async ArrowDown() {
    if (popup.hidden) return update();
    if (chosen === links().length - 1 && !more.hidden) await showMore(answer, answer.query);
    choose(chosen + 1);
  },
  ArrowUp: () => (popup.hidden ? update() : choose(chosen - 1)),
  async Enter() {
    await update();
    if (!popup.hidden && answer.query === field.value) links()[chosen]?.click();
  },
  Escape() {
    clearTimeout(timer);
    if (!popup.hidden) closePopup();
    else if (field.value) field.value = "";
    else field.blur();
  },
};

field.addEventListener("keydown", (event) => {
  if (event.isComposing || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  KEYS[event.key]();
});
// Waiting a little longer than the last key took spares a fast typist the files for each prefix.
field.addEventListener("input", ({ timeStamp }) => {
  const isOneKey = Math.abs(field.value.length - typed.length) === 1;
  const pause = Math.min(MOST_PAUSE, LEAST_PAUSE + 1.5 * (timeStamp - typed.time));
  typed = { length: field.value.length, time: timeStamp };
  clearTimeout(timer);
  timer = setTimeout(update, isOneKey ? pause : 0);
});
field.addEventListener("focus", () => {
  update();
  loadIndex().catch(() => {});
});
more.addEventListener("click", async () => {
  const first = links().length;
  field.focus();
  await showMore(answer, answer.query);
  choose(Math.min(first, links().length - 1));
});
// Safari gives no focus to a link, so the box would close before the click.
popup.addEventListener("mousedown", (event) => event.preventDefault());
results.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  follow(link);
});
box.addEventListener("focusout", (event) => {
  if (!box.contains(/** @type {Node | null} */ (event.relatedTarget))) closePopup();
});

// The reader may have typed while this script loaded. The wait lets the rest of it run first.
queueMicrotask(() => {
  if (document.activeElement !== field) return;
  timer = setTimeout(update, LEAST_PAUSE);
  loadIndex().catch(() => {});
});
