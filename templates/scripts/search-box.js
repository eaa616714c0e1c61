// Gives the search box its key, and loads the rest of search when the box is first used or when a
// result has led here.

/** @type {HTMLInputElement | null} */
const searchBox = document.querySelector(".tf-search input");

if (searchBox) {
  const [popup, status] = [".tf-search-popup", ".tf-search [role=status]"].map(
    (selector) => /** @type {HTMLElement} */ (document.querySelector(selector)),
  );
  let isRequested = false;

  /** @param {string} terms Those to mark in this page. */
  const load = (terms = "") => {
    if (isRequested) return;
    isRequested = true;
    const script = Object.assign(document.createElement("script"), { src: `${siteRoot}assets/trifold/search.js` });
    script.dataset.terms = terms;
    script.addEventListener("error", () => {
      // The next key tries again.
      isRequested = false;
      script.remove();
      status.textContent = themeWord("search_failed");
      popup.hidden = document.activeElement !== searchBox;
    });
    document.head.append(script);
  };
  for (const name of ["focus", "input", "keydown"]) searchBox.addEventListener(name, () => load());
  searchBox.addEventListener("blur", () => isRequested || (popup.hidden = true));

  // The terms come in the URL because pages on a disk may share no storage.
  const address = new URL(location.href);
  const terms = address.searchParams.get("tf-mark") ?? "";
  if (terms) {
    address.searchParams.delete("tf-mark");
    history.replaceState(history.state, "", address);
  }
  if (terms || document.activeElement === searchBox) load(terms);

  // Back from a result, the query is there again.
  for (const name of ["pageshow", "popstate"]) {
    addEventListener(name, () => (searchBox.value ||= history.state?.trifoldQuery ?? ""));
  }

  addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const isTyping = target.isContentEditable || target.matches("input, textarea, select");
    if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    searchBox.focus({ preventScroll: true });
    searchBox.select();
  });
}
