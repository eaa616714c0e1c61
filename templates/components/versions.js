// Fills the menu of versions, and leads each link to the page that is most like this one.

/** @typedef {{ name: string | null, translations: string[] }} Version */

/**
 * What a script sets a variable to. A page on a disk can load data in no other way.
 * @param {string} url
 * @param {string} variable
 * @returns {Promise<any[]>} Empty if the script is missing.
 */
function loadList(url, variable) {
  return new Promise((resolve) => {
    const script = Object.assign(document.createElement("script"), { src: url });
    script.onload = () => resolve(Reflect.get(window, variable));
    script.onerror = () => resolve([]);
    document.head.append(script);
  });
}

/** @param {string} path */
const encodePath = (path) => path.split("/").map(encodeURIComponent).join("/");

/**
 * The file among `files` that is nearest to `file`: itself, one of its name that has moved, or the
 * nearest page above it.
 * @param {string} file
 * @param {string[]} files
 */
function nearest(file, files) {
  /** @param {string} path */
  const stem = (path) => path.replace(/(^|\/)index\.html$|\.html$/, "");
  /** @param {string} path */
  const name = (path) => stem(path).split("/").at(-1);
  const namesakes = files.filter((other) => name(other) === name(file));
  const crumbs = [...document.querySelectorAll(".tf-breadcrumbs a")].map((link) =>
    stem(decodeURIComponent(/** @type {HTMLAnchorElement} */ (link).href.slice(siteRoot.length))).replace(/\/$/, ""),
  );
  const folders = stem(file).split("/").map((_, index, names) => names.slice(0, index).join("/"));
  const moved = namesakes.length === 1 ? [stem(namesakes[0])] : [];
  const wanted = [stem(file), ...moved, ...crumbs.reverse().filter(Boolean), ...folders.reverse()];
  const byStem = new Map(files.map((other) => [stem(other), other]));
  return files.includes(file) ? file : (wanted.map((path) => byStem.get(path)).find(Boolean) ?? "index.html");
}

const versionMenu = /** @type {HTMLDetailsElement | null} */ (document.querySelector(".tf-versions"));
if (versionMenu) {
  const { top = "", file = "", version: current, translation = "", latest } = versionMenu.dataset;
  const treeRoot = new URL(top, siteRoot).href;
  /** @type {Promise<Version[]> | undefined} */
  let versions;
  const loadVersions = () => (versions ??= loadList(`${treeRoot}assets/trifold/versions.js`, "trifoldVersions"));

  /** @param {Version} version */
  const rootOf = ({ name }) => treeRoot + (name ? `${encodePath(name)}/` : "");

  /**
   * @param {Version} version
   * @param {string} page
   */
  const address = (version, page) => {
    const language = version.translations.includes(translation) ? `${translation}/` : "";
    const path = html.dataset.edition === "offline" ? page : page.replace(/(^|\/)index\.html$/, "$1");
    return rootOf(version) + encodePath(language + path);
  };

  /**
   * Corrects a link once the reader shows an interest in it, which takes the list of its pages.
   * @param {HTMLAnchorElement} link
   * @param {number} index Its version's place in the list.
   */
  const aimLater = (link, index) => {
    /** @type {Promise<string[]> | undefined} */
    let files;
    const aim = async () => {
      const version = (await loadVersions())[index];
      if (!version) return;
      const page = nearest(file, await (files ??= loadList(`${rootOf(version)}assets/trifold/pages.js`, "trifoldPages")));
      link.href = address(version, page) + (page === file ? sharedFragment() : "");
    };
    link.addEventListener("pointerenter", aim);
    link.addEventListener("focus", aim);
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      aim().finally(() => location.assign(link.href));
    });
  };

  /**
   * @param {Version} version
   * @param {number} index
   */
  const makeItem = (version, index) => {
    const [item, link] = [document.createElement("li"), document.createElement("a")];
    link.href = address(version, "index.html");
    link.append(Object.assign(document.createElement("bdi"), { textContent: version.name ?? latest }));
    if ((version.name ?? "") === current) link.ariaCurrent = "true";
    aimLater(link, index);
    item.append(link);
    return item;
  };

  const fill = async () => {
    const items = (await loadVersions()).map(makeItem);
    versionMenu.querySelector("ul")?.replaceChildren(...items);
    versionMenu.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  };
  versionMenu.addEventListener("toggle", fill, { once: true });
  const toLatest = document.querySelector(".tf-old a");
  if (toLatest instanceof HTMLAnchorElement) aimLater(toLatest, 0);
}
