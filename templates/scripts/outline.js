// Marks the section that is being read in "On this page".
{
  const outline = document.getElementById("tf-outline");
  const sections = [...(outline?.querySelectorAll("a") ?? [])].flatMap((link) => {
    const heading = document.getElementById(decodeURIComponent(link.hash.slice(1)));
    return heading ? { link, heading } : [];
  });
  /** @type {HTMLAnchorElement | undefined} */
  let marked;

  const sectionInView = () => {
    const shown = sections.filter(({ heading }) => heading.offsetParent);
    /** @param {number} line */
    const above = (line) => shown.filter(({ heading }) => heading.getBoundingClientRect().top < line);
    const atEnd = scrollY > 0 && scrollY + innerHeight >= html.scrollHeight - 2;
    const passed = above(120);
    if (!atEnd) return passed.at(-1);
    // The last sections may be too short ever to reach the top.
    const ahead = shown.slice(Math.max(passed.length - 1, 0));
    return ahead.find(({ link }) => link.hash === location.hash) ?? shown.at(-1);
  };

  const mark = () => {
    const link = sectionInView()?.link;
    if (!outline || link === marked) return;
    marked?.removeAttribute("aria-current");
    marked = link;
    link?.setAttribute("aria-current", "location");
    outline.scrollTop = (link?.offsetTop ?? 0) - outline.clientHeight / 2;
  };

  if (outline) {
    addEventListener("scroll", mark, { passive: true });
    addEventListener("hashchange", mark);
    mark();
  }
}
