// The left and right arrows turn the page, unless something else has a use for them.
addEventListener("keydown", (event) => {
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  const scrollsSideways = html.scrollWidth > html.clientWidth || (visualViewport?.scale ?? 1) > 1;
  if (isModified || event.defaultPrevented || event.target !== document.body) return;
  const way = ["ArrowLeft", "ArrowRight"].indexOf(event.key);
  if (way < 0 || scrollsSideways) return;
  const rel = (way === 1) === (html.dir !== "rtl") ? "next" : "prev";
  /** @type {HTMLElement | null} */
  const link = document.querySelector(`.tf-pager [rel=${rel}]`);
  link?.click();
});

// On a narrow screen the sidebar and the outline cover the page, and close when they are left.
for (const opener of document.querySelectorAll(".tf-menu, .tf-outline-button")) {
  const panel = document.getElementById(opener.getAttribute("popovertarget") ?? "");
  if (!panel) continue;
  const isOpen = () => panel.matches(":popover-open");
  const close = () => isOpen() && panel.hidePopover();
  /** @param {EventTarget | null} target */
  const isOutside = (target) => target instanceof Node && !panel.contains(target) && !opener.contains(target);

  panel.addEventListener("click", ({ target }) => target instanceof Element && target.closest("a") && close());
  addEventListener("focusin", ({ target }) => isOutside(target) && close());
  addEventListener("resize", () => opener.getClientRects().length || close());

  // A tap on the page only closes the panel, which has gone by the time that the tap is a click.
  let isClosing = false;
  addEventListener("pointerdown", ({ target }) => {
    isClosing = isOpen() && isOutside(target) && !(target instanceof Element && target.closest(".tf-header"));
  }, true);
  addEventListener("click", (event) => {
    // A click from the keyboard has no detail.
    if (isClosing && event.detail) {
      event.preventDefault();
      event.stopPropagation();
    }
    isClosing = false;
  }, true);
}
