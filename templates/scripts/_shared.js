// What the other scripts have in common. They are joined in order of name, so this is the first.

const html = document.documentElement;

/** The URL of the site's root, with its final slash. */
const siteRoot = new URL("../..", /** @type {HTMLScriptElement} */ (document.currentScript).src).href;

/**
 * Stores a value, or forgets it if it is empty.
 * @param {"localStorage" | "sessionStorage"} store
 * @param {string} name
 * @param {string} value
 */
function remember(store, name, value) {
  try {
    if (value) window[store].setItem(`trifold-${name}`, value);
    else window[store].removeItem(`trifold-${name}`);
  } catch {
    // Storage may be full or switched off, and the page works without it.
  }
}

/**
 * @param {"localStorage" | "sessionStorage"} store
 * @param {string} name
 */
function recall(store, name) {
  try {
    return window[store].getItem(`trifold-${name}`);
  } catch {
    return null;
  }
}

/**
 * A button that shows only an icon.
 * @param {string} className
 * @param {string} label
 */
function makeButton(className, label) {
  const button = document.createElement("button");
  Object.assign(button, { type: "button", className, ariaLabel: label });
  return button;
}
