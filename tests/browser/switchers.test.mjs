// The menus of versions and languages, as a reader uses them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import axe from "axe-core";

import { PHONE } from "./fixture.mjs";
import { BASE, TRIFOLD, everywhere, writeFolder } from "./harness.mjs";

const repository = writeFolder({
  "docs/trifold.toml": 'versions = ["v*"]\ntranslations = ["ar"]',
  "docs/index.md": "# A guide to the kiln\n",
  "docs/cones.md": "# Cones\n",
  "docs/firing/index.md": "# Firing\n\n## Cooling\n",
  "docs/firing/raku.md": "# Raku\n",
  "docs/ar/firing/index.md": "# حرق\n\n## تبريد\n",
});
const git = (...words) =>
  execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.org", ...words], { cwd: repository });
git("init", "-q");
git("add", ".");
git("commit", "-q", "--no-gpg-sign", "-m", "first");
git("tag", "--no-sign", "v1.9");
git("tag", "--no-sign", "v1.10");
git("mv", "docs/cones.md", "docs/firing/cones.md");
fs.rmSync(path.join(repository, "docs/firing/raku.md"));

const out = writeFolder({});
execFileSync(TRIFOLD, ["build", path.join(repository, "docs"), "--out", out, "--baseurl", BASE, "--quiet"]);
const site = { online: path.join(out, "_site"), offline: path.join(out, "_site-offline") };

/** Chooses from a menu, and waits for an address that ends as `ending` says. */
async function choose(page, menu, label, ending) {
  await page.click(`${menu} summary`);
  await page.click(`${menu} a:has-text("${label}")`);
  await page.waitForURL((url) => decodeURI(url.href).replace("index.html", "").endsWith(ending));
}

everywhere("both menus keep the page, the heading and each other's choice", site, async ({ page, visit }) => {
  await visit("firing/index.html#cooling");
  await choose(page, ".tf-languages", "العربية", "/ar/firing/#cooling");
  await choose(page, ".tf-versions", "v1.9", "/v1.9/ar/firing/#cooling");
  await page.click("h2 .anchor", { force: true });
  await choose(page, ".tf-languages", "English", "/v1.9/firing/#cooling");
  await page.click(".tf-versions summary");
  await page.waitForSelector(".tf-versions a");
  assert.deepEqual(await page.locator(".tf-versions a").allTextContents(), ["Latest", "v1.10", "v1.9"]);
  assert.equal(await page.textContent(".tf-versions [aria-current]"), "v1.9");
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(".tf-switcher[open]").count(), 0);
});

everywhere("an old page leads to where it has moved, or else to the page above", site, async ({ page, visit }) => {
  for (const [old, title] of [["cones.html", "Cones"], ["firing/raku.html", "Firing"]]) {
    await visit(`v1.9/${old}`);
    await page.click(".tf-old a");
    await page.waitForURL((url) => !url.href.includes("v1.9"));
    assert.equal(await page.textContent("h1"), title);
  }
});

everywhere("the menus fit a phone in both directions, and are accessible", site, async ({ page, visit }) => {
  await page.setViewportSize(PHONE.viewport);
  for (const file of ["v1.10/cones.html", "v1.10/ar/cones.html"]) {
    await visit(file);
    await page.evaluate(axe.source);
    for (const menu of [".tf-versions", ".tf-languages"]) {
      await page.click(`${menu} summary`);
      await page.waitForSelector(`${menu} a`);
      const { x, width } = await page.locator(`${menu} ul`).boundingBox();
      assert.ok(x >= 0 && x + width <= PHONE.viewport.width, `${file} ${menu}`);
      assert.equal(await page.locator(".tf-switcher[open]").count(), 1);
      // A page on a disk may not fetch its stylesheets, as axe otherwise would.
      const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
      assert.deepEqual(violations.map(({ id }) => id), []);
    }
  }
});
