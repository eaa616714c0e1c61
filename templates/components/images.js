// Enlarges an image on a click, and makes a `<picture>` follow the reader's choice of scheme.
{
  /** The size in pixels under which an image is an icon or a badge. */
  const SMALLEST = { width: 100, height: 48 };

  /** The padding of the dialog, on both sides together. */
  const MARGIN = 32;

  /**
   * How wide to show an image. It fills the window, or scrolls if that would gain too little.
   * @param {HTMLImageElement} image
   */
  const enlargedWidth = (image) => {
    const shown = image.width;
    const natural = Math.max(image.naturalWidth, shown);
    const fitting = Math.min(innerWidth - MARGIN, ((innerHeight - MARGIN) * shown) / image.height);
    if (fitting >= 1.3 * shown) return Math.min(fitting, 2 * natural);
    return Math.max(Math.min(natural, 3 * shown), 1.3 * shown);
  };

  /** @param {HTMLImageElement} image */
  const enlarge = (image) => {
    const large = new Image(enlargedWidth(image));
    Object.assign(large, { src: image.currentSrc, alt: image.alt });
    large.style.background = getComputedStyle(image).backgroundColor;
    const close = document.createElement("button");
    Object.assign(close, { className: "btn", textContent: themeWord("close") });
    const dialog = document.createElement("dialog");
    Object.assign(dialog, { className: "tf-enlarged", ariaLabel: image.ariaLabel, tabIndex: 0 });
    dialog.append(close, large);
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    // The arrows scroll the image here, and must not turn the page.
    dialog.addEventListener("keydown", (event) => event.stopPropagation());
    document.body.append(dialog);
    image.focus({ preventScroll: true });
    dialog.showModal();
  };

  /** @param {HTMLImageElement} image */
  const offer = (image) => {
    image.classList.add("tf-enlarges");
    const label = [themeWord("enlarge"), image.alt].filter(Boolean).join(": ");
    Object.assign(image, { role: "button", tabIndex: 0, ariaLabel: label });
    // An empty text would mark it as decoration, which a button cannot be.
    if (!image.alt) image.removeAttribute("alt");
    image.addEventListener("click", () => enlarge(image));
    image.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      enlarge(image);
    });
  };

  // An image has no size until it has loaded and its tab is shown.
  const sizes = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      if (contentRect.width < SMALLEST.width || contentRect.height < SMALLEST.height) continue;
      sizes.unobserve(target);
      offer(/** @type {HTMLImageElement} */ (target));
    }
  });
  for (const image of document.querySelectorAll("article img:not([usemap], [onclick])")) {
    if (!image.closest("a, button, label, summary")) sizes.observe(image);
  }

  for (const source of document.querySelectorAll("source")) {
    const written = source.media;
    const scheme = /^\s*\(prefers-color-scheme:\s*(\w+)\)\s*$/.exec(written)?.[1];
    if (!scheme) continue;
    source.dataset.scheme = scheme;
    const follow = () => {
      const { theme } = html.dataset;
      if (theme) source.media = theme === scheme ? "screen" : "not all";
      else source.media = written;
    };
    new MutationObserver(follow).observe(html, { attributeFilter: ["data-theme"] });
    follow();
  }
}
