// Gives the search box its key, and loads the rest of search when the box is first used.

const searchBox = /** @type {HTMLInputElement | null} */ (document.querySelector(".tf-search input"));

if (searchBox) {
  const load = () => {
    const src = `${siteRoot}assets/trifold/search.js`;
    document.head.append(Object.assign(document.createElement("script"), { src }));
  };
  if (document.activeElement === searchBox) load();
  else searchBox.addEventListener("focus", load, { once: true });

  addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const isTyping = target.isContentEditable || target.matches("input, textarea, select");
    if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    searchBox.focus();
    searchBox.select();
  });
}
