// Replaces the page's branch of the sidebar with the whole tree, which nav.js has brought, and
// keeps it as the reader left it from one page to the next.
{
  const sidebar = document.getElementById("tf-sidebar");
  const tree = sidebar?.querySelector(".tf-tree");
  /** @type {string | undefined} Nested lists, with URLs from the site's root. */
  const contents = Reflect.get(window, "trifoldContents");

  /**
   * @param {Element} branch
   * @param {boolean} open
   */
  const setOpen = (branch, open) => {
    branch.classList.toggle("tf-open", open);
    branch.querySelector(".tf-toggle")?.setAttribute("aria-expanded", String(open));
  };

  /** @param {Element} branch */
  const addToggle = (branch) => {
    const label = branch.children[0];
    const toggle = makeButton("tf-toggle", label.textContent ?? "");
    label.after(toggle);
    // A label that leads nowhere becomes part of the button.
    if (label.localName !== "a") toggle.append(label);
    toggle.addEventListener("click", () => setOpen(branch, !branch.classList.contains("tf-open")));
  };

  if (sidebar && tree && contents) {
    const here = /** @type {HTMLAnchorElement | null} */ (tree.querySelector("[aria-current]"))?.href;
    const root = siteRoot.replaceAll("&", "&amp;");
    tree.innerHTML = contents.replace(/href="(?![a-z][a-z\d+.-]*:|[/#])/gi, (start) => start + root);

    // Positions mean nothing in another site, or after this one has changed.
    const name = `tree ${siteRoot} ${contents.length}`;
    /** @type {{ open: number[], top: number }} */
    const left = JSON.parse(recall("sessionStorage", name) ?? '{"open":[],"top":0}');
    const branches = [...tree.querySelectorAll(".tf-branch")];
    const wasOpen = new Set(left.open);
    const current = [...tree.querySelectorAll("a")].find((link) => link.href === here);
    current?.setAttribute("aria-current", "page");
    branches.forEach((branch, index) => {
      addToggle(branch);
      setOpen(branch, wasOpen.has(index) || branch.contains(current ?? null));
    });

    const place = () => {
      sidebar.scrollTop = left.top;
      if (!current) return;
      const { top, height } = current.getBoundingClientRect();
      const offset = top - sidebar.getBoundingClientRect().top;
      const isInView = offset >= 0 && offset + height <= sidebar.clientHeight;
      if (!isInView) sidebar.scrollTop += offset - sidebar.clientHeight / 3;
    };
    place();
    sidebar.addEventListener("toggle", place);
    sidebar.addEventListener("scroll", () => {
      // A sidebar that is put away is scrolled to its top, which is not the reader's doing.
      if (sidebar.clientHeight) left.top = sidebar.scrollTop;
    });
    addEventListener("pagehide", () => {
      left.open = branches.flatMap((branch, index) => (branch.matches(".tf-open") ? index : []));
      remember("sessionStorage", name, JSON.stringify(left));
    });
  }

  const fold = document.querySelector(".tf-fold");
  const announce = () => fold?.setAttribute("aria-expanded", String(!html.dataset.sidebar));
  fold?.addEventListener("click", () => {
    html.dataset.sidebar = html.dataset.sidebar ? "" : "hidden";
    remember("localStorage", "sidebar", html.dataset.sidebar);
    announce();
    sidebar?.dispatchEvent(new Event("toggle"));
  });
  announce();
}
