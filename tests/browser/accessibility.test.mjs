// axe-core finds nothing wrong with any kind of page, in either scheme, narrow or wide.

import assert from "node:assert/strict";
import { test } from "node:test";

import axe from "axe-core";

import { FILES } from "./fixture.mjs";
import { buildSite, serve, withPage } from "./harness.mjs";

const site = buildSite(FILES);

async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.target}: ${node.failureSummary}`),
  );
  assert.deepEqual(found, [], `${page.url()}\n${found.join("\n")}`);
}

for (const colorScheme of ["light", "dark"]) {
  for (const width of [375, 1400]) {
    test(`no violation in the ${colorScheme} scheme at ${width} pixels`, async () => {
      const options = { colorScheme, viewport: { width, height: 900 } };
      await withPage(await serve(site.online), options, async ({ page, visit }) => {
        for (const path of ["404.html", "toc.html", "tools/", "tools/wheel.html", "showcase.html"]) {
          await visit(path);
          await assertAccessible(page);
        }
        for (const button of await page.locator("[popovertarget]:visible").all()) {
          await button.click();
          await assertAccessible(page);
          await page.keyboard.press("Escape");
        }
      });
    });
  }
}

for (const accent of ["yellow", "#001", "#b7410e"]) {
  test(`the accent ${accent} can be read in both schemes`, async () => {
    const files = { "trifold.toml": `accent = "${accent}"`, "index.md": "# A\n\nSee [this](#a).\n" };
    await withPage(await serve(buildSite(files).online), {}, async ({ page, visit }) => {
      await visit("");
      for (const colorScheme of ["light", "dark"]) {
        await page.emulateMedia({ colorScheme });
        await assertAccessible(page);
      }
    });
  });
}
