// Closes the menus of versions and languages as menus close, and keeps the reader's place.

for (const menu of /** @type {NodeListOf<HTMLDetailsElement>} */ (document.querySelectorAll(".tf-switcher"))) {
  /** @param {Event} event */
  const closeIfLeft = ({ target }) => {
    if (target instanceof Node && !menu.contains(target)) menu.open = false;
  };
  addEventListener("pointerdown", closeIfLeft);
  addEventListener("focusin", closeIfLeft);
  addEventListener("pagehide", () => (menu.open = false));
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    menu.querySelector("summary")?.focus();
  });
}

/** The fragment of this page's address, as the original has it. Every language knows that one. */
function sharedFragment() {
  const original = document.querySelector(":target > .tf-original-id");
  return original ? `#${original.id}` : location.hash;
}

document.querySelector(".tf-languages")?.addEventListener("toggle", () => {
  for (const link of /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll(".tf-languages a"))) {
    link.href = link.href.split("#")[0] + sharedFragment();
  }
});
