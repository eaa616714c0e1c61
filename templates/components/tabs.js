// Shows one tab of each group at a time. Groups that share a label switch together.
{
  /** @typedef {{ label: string, button: HTMLButtonElement, panel: HTMLElement }} Tab */

  const MOST_REMEMBERED = 20;

  /** @type {Tab[][]} */
  const groups = [];

  /** The labels that the reader has chosen, the latest first. */
  const choices = () => recall("localStorage", "tabs")?.split("\n") ?? [];

  /**
   * @param {Tab[]} group
   * @param {Tab} shown
   */
  const show = (group, shown) => {
    for (const tab of group) {
      const isShown = tab === shown;
      Object.assign(tab.button, { ariaSelected: String(isShown), tabIndex: isShown ? 0 : -1 });
      tab.panel.toggleAttribute("hidden", false);
      tab.panel.tabIndex = 0;
      if (isShown) continue;
      // The browser's own search can still find what is hidden in this way.
      tab.panel.setAttribute("hidden", "until-found");
      tab.panel.removeAttribute("tabindex");
    }
  };

  /** @param {Tab} chosen */
  const choose = (chosen) => {
    const top = () => chosen.button.getBoundingClientRect().top;
    const before = top();
    for (const group of groups) {
      const alike = group.includes(chosen) ? chosen : group.find((tab) => tab.label === chosen.label);
      if (alike) show(group, alike);
    }
    // Groups further up may have changed their height.
    scrollBy({ top: top() - before, behavior: "instant" });
    const labels = [...new Set([chosen.label, ...choices()])].slice(0, MOST_REMEMBERED);
    remember("localStorage", "tabs", labels.join("\n"));
  };

  /**
   * Opens each tab that holds `node`, and says whether any was hidden.
   * @param {EventTarget | null} node
   */
  const reveal = (node) => {
    let wasHidden = false;
    for (const group of groups) {
      const holder = group.find(({ panel }) => node instanceof Node && panel.contains(node));
      if (!holder?.panel.hidden) continue;
      show(group, holder);
      wasHidden = true;
    }
    return wasHidden;
  };

  const revealFragment = () => {
    const target = document.querySelector(":target") ?? document.getElementById(location.hash.slice(1));
    if (reveal(target)) target?.scrollIntoView();
  };

  /**
   * @param {Tab[]} group
   * @param {KeyboardEvent} event
   */
  const moveByKey = (group, event) => {
    const at = group.findIndex((tab) => tab.button === event.target);
    const step = group[0].button.matches(":dir(rtl)") ? -1 : 1;
    const index = { ArrowLeft: at - step, ArrowRight: at + step, Home: 0, End: -1 }[event.key];
    if (index === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    // The arrows would also turn the page.
    event.preventDefault();
    event.stopPropagation();
    const tab = group[(index + group.length) % group.length];
    choose(tab);
    tab.button.focus();
  };

  /**
   * @param {HTMLElement} panel
   * @param {string} id
   * @returns {Tab}
   */
  const makeTab = (panel, id) => {
    const label = panel.querySelector(".tf-tab-label")?.textContent ?? "";
    const button = document.createElement("button");
    Object.assign(button, { type: "button", role: "tab", id, textContent: label });
    Object.assign(panel, { role: "tabpanel", id: panel.id || `${id}-panel` });
    button.setAttribute("aria-controls", panel.id);
    panel.setAttribute("aria-labelledby", id);
    const tab = { label, button, panel };
    button.addEventListener("click", () => choose(tab));
    return tab;
  };

  for (const element of document.querySelectorAll(".tf-tabs")) {
    const panels = /** @type {HTMLElement[]} */ ([...element.children]);
    const group = panels.map((panel, index) => makeTab(panel, `tf-tab-${groups.length}-${index}`));
    const list = document.createElement("div");
    Object.assign(list, { className: "tf-tab-list", role: "tablist" });
    list.append(...group.map((tab) => tab.button));
    list.addEventListener("keydown", (event) => moveByKey(group, event));
    element.prepend(list);
    groups.push(group);
    const chosen = choices().flatMap((label) => group.filter((tab) => tab.label === label));
    show(group, chosen[0] ?? group[0]);
  }

  for (const name of ["beforematch", "trifold-reveal"]) {
    document.addEventListener(name, (event) => reveal(event.target));
  }
  addEventListener("hashchange", revealFragment);
  revealFragment();
  // The site's search may have marked its hit before this ran.
  const hit = document.querySelector("mark.tf-match");
  if (reveal(hit)) hit?.scrollIntoView({ block: "center" });
}
