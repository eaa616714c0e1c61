// Formulas fit a phone and a sheet of paper, and can be read in the dark.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE } from "./fixture.mjs";
import { buildSite, serve, withPage } from "./harness.mjs";

const SUM = Array(30).fill("x_i^2").join(" + ");
const CELLS = Array(14).fill(String.raw`\text{sub-area}`).join(" & ");

const site = buildSite({
  "index.md": String.raw`# Maths

So $${SUM}$ and $\left(${SUM}\right)$, in $\color{blue} b$.

$$${SUM}$$

$$\begin{matrix} ${CELLS} \end{matrix}$$
`,
});

/** Opens the page, and returns what `probe` finds in it. */
async function inspect(options, media, probe) {
  let found;
  await withPage(await serve(site.online), options, async ({ page, visit }) => {
    await visit("index.html");
    await page.emulateMedia({ media });
    found = await page.evaluate(probe);
  });
  return found;
}

test("a long formula does not widen a phone's page, or lose its text", async () => {
  const [width, words] = await inspect(PHONE, "screen", () => [
    document.documentElement.scrollWidth,
    [...document.querySelectorAll("mtext")].map((text) => {
      const range = document.createRange();
      range.selectNodeContents(text);
      return range.getClientRects().length;
    }),
  ]);
  assert.equal(width, PHONE.viewport.width);
  assert.deepEqual(words, Array(14).fill(1));
});

test("on paper no formula passes the edge", async () => {
  const edges = await inspect({ viewport: { width: 700, height: 900 } }, "print", () =>
    [...document.querySelectorAll("mi, mtext")].map((glyph) => glyph.getBoundingClientRect().right),
  );
  assert.ok(edges.length > 100 && Math.max(...edges) <= 700, `${Math.max(...edges)}`);
});

test("a dark colour is lighter in the dark scheme", async () => {
  const colour = () => getComputedStyle(document.querySelector("[mathcolor]")).color;
  assert.equal(await inspect({ colorScheme: "light" }, "screen", colour), "rgb(0, 0, 255)");
  assert.match(await inspect({ colorScheme: "dark" }, "screen", colour), /^oklch\(0\.7/);
});
