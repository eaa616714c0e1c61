// The left and right arrows turn the page, unless something else has a use for them.
addEventListener("keydown", (event) => {
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const scrollsSideways = html.scrollWidth > html.clientWidth || (visualViewport?.scale ?? 1) > 1;
  if (isModified || event.defaultPrevented || event.target !== document.body) return;
  const way = ["ArrowLeft", "ArrowRight"].indexOf(event.key);
  if (way < 0 || scrollsSideways) return;
  const rel = (way === 1) === (html.dir !== "rtl") ? "next" : "prev";
  /** @type {HTMLElement | null} */ (document.querySelector(`.tf-pager [rel=${rel}]`))?.click();
});

// A link to a place in the same page would leave the drawer or the outline covering it.
for (const panel of [document.getElementById("tf-sidebar"), document.getElementById("tf-outline")]) {
  panel?.addEventListener("click", ({ target }) => {
    const isLink = target instanceof Element && target.closest("a");
    if (isLink && panel.matches(":popover-open")) panel.hidePopover();
  });
}
