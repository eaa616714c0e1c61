// `book.html` as a browser prints it: nothing cut off, sliced or folded away.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { buildSite, withPage } from "./harness.mjs";

/** The pixels that the text has on the smaller side of A4 and of letter paper. */
const SHEET = { width: 627, height: 882 };

const chain = Array.from({ length: 30 }, (_, step) => `S${step}`).join(" --> ");
const sum = Array.from({ length: 30 }, (_, term) => `a_{${term}}`).join(" + ");

/** A table whose last column has prose, which takes all the room that it is given. */
function table(columns) {
  const row = (word) => `${`|${word}`.repeat(columns - 1)}|${"A long remark. ".repeat(12)}|\n`;
  return `${row("Heat")}${"|-".repeat(columns)}|\n${row("glaze")}`;
}

const site = buildSite({
  "index.md": `---
keywords: [kiln]
---
# Home

<details name="a" open><summary>One</summary>First answer</details>
<details name="a"><summary>Two</summary>Second answer</details>

$$${sum}$$

\`\`\`mermaid
graph TD
  ${chain}
\`\`\`

![Tall](tall.svg)

${[7, 12, 16, 30].map(table).join("\n")}
`,
  "tall.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="3000"/>',
});

function printed(name, body) {
  const root = `${pathToFileURL(path.join(site.online, "../_site-pdf"))}/`;
  test(name, () =>
    withPage(root, { viewport: SHEET }, async ({ page, visit }) => {
      await page.emulateMedia({ media: "print" });
      await visit("book.html");
      await body(page);
    }));
}

printed("details that share a name are all open", async (page) => {
  assert.equal(await page.locator("details[open]").count(), 2);
});

printed("formulas, diagrams and images fit one sheet", async (page) => {
  const boxes = page.locator("math mi, .diagram > svg, img");
  assert.ok((await boxes.count()) > 30);
  for (const box of await boxes.all()) {
    const { x, width, height } = await box.boundingBox();
    assert.ok(x >= 0 && x + width <= SHEET.width + 1 && height <= SHEET.height);
  }
});

printed("wide tables fit with their words whole", async (page) => {
  const tables = await page.$$eval("table", (tables) =>
    tables.map((table) => {
      const word = document.createRange();
      word.selectNodeContents(table.querySelector("td"));
      return { right: table.getBoundingClientRect().right, lines: word.getClientRects().length };
    }));
  assert.deepEqual(tables.map(({ lines }) => lines), [1, 1, 1, 1]);
  assert.ok(tables.every(({ right }) => right <= SHEET.width + 1));
});

printed("the index leads to its pages", async (page) => {
  const target = await page.getAttribute(".tf-index dt:text('kiln') + dd a", "href");
  assert.equal(await page.textContent(`${target} h1`), "Home");
});
