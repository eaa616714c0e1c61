// Keeps what the reader is looking at in the same place on the screen, across a reload that may
// have added text above it or moved the page.

const PLACE_KEY = "trifold-place";

/** The blocks of the page's content, each with its text and how many before it have the same. */
function namedBlocks() {
  const blocks = document.querySelectorAll(":is(main, body:not(:has(main))) :is(h1, h2, h3, h4, h5, h6, p, li, pre, tr, dt)");
  /** @type {Map<string, number>} */
  const counts = new Map();
  return [...blocks].map((block) => {
    const text = block.textContent?.slice(0, 200) ?? "";
    counts.set(text, (counts.get(text) ?? 0) + 1);
    return { block, name: `${counts.get(text)} ${text}` };
  });
}

function savePlace() {
  const blocks = namedBlocks().map(({ block, name }) => ({ name, box: block.getBoundingClientRect() }));
  // The edit may be in the first of them, so several are noted.
  const inView = blocks.filter(({ box }) => box.height && box.top >= 0 && box.top < innerHeight);
  const above = blocks.filter(({ box }) => box.height && box.top < 0).reverse();
  const anchors = [...inView, ...above].slice(0, 20).map(({ name, box }) => [name, box.top]);
  try {
    sessionStorage.setItem(PLACE_KEY, JSON.stringify({ top: scrollY, anchors: scrollY ? anchors : [] }));
    history.scrollRestoration = "manual";
  } catch {
    // Without storage, the browser keeps the distance from the top.
  }
}

function restorePlace() {
  /** @type {{ top: number, anchors: [string, number][] } | null} */
  let place = null;
  try {
    place = JSON.parse(sessionStorage.getItem(PLACE_KEY) ?? "null");
    sessionStorage.removeItem(PLACE_KEY);
  } catch {
    // Then nothing was saved either.
  }
  if (!place) return;
  const { top, anchors } = place;
  const blocks = new Map(namedBlocks().map(({ block, name }) => [name, block]));
  const [name, offset] = anchors.find(([name]) => blocks.has(name)) ?? ["", 0];
  const scroll = () => {
    const box = blocks.get(name)?.getBoundingClientRect();
    scrollTo({ top: box ? scrollY + box.top - offset : top, behavior: "instant" });
  };
  scroll();
  // Images and the theme's scripts move things until then.
  addEventListener("load", scroll);
  // Any sooner, the browser would put back the old distance from the top.
  addEventListener("load", () => setTimeout(() => (history.scrollRestoration = "auto"), 100));
}
