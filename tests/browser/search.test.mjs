// Searches small sites through the box, served under a base path and from disk.

import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { buildSite, everywhere, serve, withPage } from "./harness.mjs";
import { box, find, options } from "./searching.mjs";

const HOSTILE = `</script><img src=x onerror="alert(1)"> \\ & 'hostile'`;

/** Enough different words to fill several files of the index. */
const filler = (page) =>
  Array.from({ length: 900 }, (_, word) => `${(page * 900 + word).toString(36)}filler`).join(" ");

const site = buildSite({
  "index.md": "# Home\nWelcome to the pottery.\n",
  "as.md": "# As\nCasts a value.\n",
  "while-let.md": "# While let\nLoops on a pattern.\n",
  "drying.md": "# Drying\nLet it rest as long as needed, for a while.\n",
  "zh.md": "# A\n请先检查窑炉温度再开始。\n",
  "ru.md": "# B\nГлазурь сохнет медленно.\n",
  "ko.md": "# K\n도자기를 굽습니다.\n",
  "cpp.md": "# C++\nBindings.\n",
  "c.md": "# C\nHeaders.\n",
  "calls.md": "# Calls\nUse oven::set_heat or Trim$ here, or a PyrometricCone.\n\n## `..=`\nA range.\n",
  "deep/kilns & 100%.md": `# Kilns\nIntro.\n\n## Cooling down\n${filler(20)}\n\nThe crème batteries vitrify.\n`,
  "hostile.md": `# \`${HOSTILE}\`\n\`${HOSTILE}\`\n`,
  "secret.md": "---\nsearch_exclude: true\n---\n# Secret\nUnfindable.\n",
  "many.md": `# Many\n${"Shelf shelf shelves. ".repeat(40)}\n`,
  // These push the pages after them into another part of the index.
  ...Object.fromEntries(Array.from({ length: 50 }, (_, page) => [`e${page}.md`, "# Empty\n"])),
  ...Object.fromEntries(
    Array.from({ length: 14 }, (_, page) => [`f${page}.md`, `# Rack ${page}\nA shelf. ${filler(page)}\n`]),
  ),
});

const chosen = async (page) => page.locator(`#${await box(page).getAttribute("aria-activedescendant")}`);

/** Declares a test that each query finds a page first, or with `only` finds nothing else. */
function finds(name, expected, { only = false } = {}) {
  everywhere(name, site, async ({ page, visit }) => {
    await visit("index.html");
    for (const [query, wanted] of Object.entries(expected)) {
      const found = await find(page, query);
      assert.deepEqual(only ? found : found.slice(0, 1), wanted ? [wanted] : [], query);
    }
  });
}

finds("keywords are words", { as: "as", "while let": "while-let", "rest while": "drying" });

finds(
  "any script is found",
  { 窑炉: "zh", 炉: "zh", 检查窑炉: "zh", глазурь: "ru", 도자기: "ko", creme: "kilns & 100%" },
  { only: true },
);

finds("symbols and pieces of names are found", {
  "C++": "cpp",
  C: "c",
  "oven::set_heat": "calls",
  set_heat: "calls",
  heat: "calls",
  setHeat: "calls",
  cone: "calls",
  Trim$: "calls",
  "..=": "calls",
  "(": null,
  "*": null,
  ":": null,
  "\\": null,
  constructor: null,
  __proto__: null,
});

finds("prefixes, plurals and one slip are forgiven", {
  vitri: "kilns & 100%",
  "battery ": "kilns & 100%",
  "patterns ": "while-let",
  kiln: "kilns & 100%",
  pottrey: "index",
  bottery: "index",
  potery: "index",
  "welcome pottterry": "index",
  pottterry: null,
  unfindable: null,
});

finds("a title comes before a mention", { "rack 7": "f7", shelf: "many" });

everywhere("nothing loads before the box is used, and little after", site, async ({ page, visit }) => {
  const loaded = [];
  page.on("request", (request) => request.url().includes("trifold/search") && loaded.push(request));
  await visit("index.html");
  assert.equal(loaded.length, 0);
  await find(page, "vitrify");
  const all = fs.readdirSync(path.join(site.offline, "assets/trifold/search"));
  assert.ok(all.length > 15 && loaded.length <= 6, `${loaded.length} of ${all.length}`);
});

everywhere("a result marks the match and leads to its section", site, async ({ page, visit }) => {
  await visit("deep/kilns%20&%20100%25.html");
  await find(page, "batteries vitrify");
  assert.deepEqual(await options(page).locator("mark").allTextContents(), ["batteries", "vitrify"]);
  assert.match(await options(page).textContent(), /^Cooling down Kilns ….* The crème batteries/);
  await options(page).click();
  assert.equal(await page.textContent(":target"), "Cooling down");
  assert.equal(await box(page).getAttribute("aria-expanded"), "false");
});

everywhere("the keyboard does everything", site, async ({ page, visit }) => {
  await visit("index.html");
  await page.keyboard.press("/");
  await page.keyboard.type("shelf");
  await page.getByText("15 results").waitFor();
  assert.match(await (await chosen(page)).textContent(), /^Many/);
  for (let step = 0; step < 6; step++) await page.keyboard.press("ArrowDown");
  await page.locator("#tf-result-6[aria-selected=true]").waitFor();
  await page.keyboard.press("ArrowUp");
  assert.equal(await (await chosen(page)).getAttribute("id"), "tf-result-5");

  await page.keyboard.press("Escape");
  assert.equal(await box(page).getAttribute("aria-expanded"), "false");
  await page.keyboard.press("Escape");
  // Enter waits for the results of what was just typed.
  await page.keyboard.type("casts/");
  await page.keyboard.press("Enter");
  await page.waitForURL(/\/as\.html$/);
});

everywhere("more results come on request", site, async ({ page, visit }) => {
  await visit("index.html");
  assert.equal((await find(page, "shelf")).length, 6);
  for (const last of [11, 14]) {
    await page.getByText("Show more").click();
    await options(page).nth(last).waitFor();
  }
  assert.ok(await page.getByText("Show more").isHidden());
});

everywhere("text stays text", site, async ({ page, visit }) => {
  await visit("index.html");
  assert.deepEqual(await find(page, HOSTILE), ["hostile"]);
  assert.equal(await options(page).textContent(), `${HOSTILE} ${HOSTILE}`);
  assert.equal(await page.locator(".tf-search img").count(), 0);
});

test("a missing index is reported, and is tried again", async () => {
  const { offline } = buildSite({ "index.md": "# Home\n" });
  const shard = path.join(offline, "assets/trifold/search/t0-0.js");
  await withPage(`${pathToFileURL(offline)}/`, {}, async ({ page, visit, problems }) => {
    await visit("index.html");
    fs.renameSync(shard, `${shard}.away`);
    await find(page, "home");
    assert.match(await page.textContent(".tf-search [role=status]"), /could not be loaded/);
    fs.renameSync(`${shard}.away`, shard);
    assert.deepEqual(await find(page, "home"), ["index"]);
    problems.length = 0;
  });
});

for (const [colorScheme, width] of [["light", 375], ["dark", 1400]]) {
  test(`axe accepts the open box (${colorScheme}, ${width} pixels)`, async () => {
    const context = { colorScheme, viewport: { width, height: 700 } };
    await withPage(await serve(site.online), context, async ({ page, visit }) => {
      await visit("index.html");
      await page.addScriptTag({ path: createRequire(import.meta.url).resolve("axe-core") });
      for (const query of ["shelf", "zzzzzz"]) {
        await find(page, query);
        const { violations } = await page.evaluate(() => window.axe.run());
        assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
      }
    });
  });
}
