// Follows a redirect. The <template> before this script holds a link for each fragment that has
// moved, and then one for the whole page if that has.
{
  const list = /** @type {HTMLTemplateElement} */ (document.currentScript?.previousElementSibling);
  const follow = () => {
    let fragment = location.hash.slice(1);
    try {
      fragment = decodeURIComponent(fragment);
    } catch {
      // A stray percent sign stands for itself.
    }
    for (const link of list.content.querySelectorAll("a")) {
      const from = link.dataset.from;
      if (from !== undefined && from !== fragment) continue;
      const to = new URL(link.getAttribute("href") ?? "", location.href);
      if (from === undefined) to.hash ||= location.hash;
      to.search ||= location.search;
      if (to.href !== location.href) location.replace(to);
      return;
    }
  };
  follow();
  addEventListener("hashchange", follow);
}
