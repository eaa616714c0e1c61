// What happens around a search: to the page under the box, to the page of a result, and on failure.

import assert from "node:assert/strict";
import { test } from "node:test";

import { buildSite, everywhere, serve, withPage } from "./harness.mjs";
import { box, find, options, status } from "./searching.mjs";

const FILLER = "Clay takes its time.\n\n".repeat(80);
const tab = (name, text) => `{{#tab name="${name}"}}\n${text}\n{{#endtab}}\n`;

const site = buildSite({
  "index.md": `# Home\n\n${FILLER}`,
  "firing.md": `# Firing\n\nA cone.\n\n## Cooling\n\n${FILLER}The cone has *slum*ped.\n\n${FILLER}`,
  "fuels.md": `# Fuels\n\n${FILLER}{{#tabs}}\n${tab("Gas", "Propane.")}${tab("Wood", "Larch.")}{{#endtabs}}\n`,
  "safety.md": `# Safety\n\n${FILLER}<details><summary>More</summary><details>\n\nWear goggles.\n\n</details></details>\n`,
});

/** Waits until the marks in the article are `words`, and the last is in view under the header. */
async function assertShown(page, words) {
  await page.waitForFunction((words) => {
    const marks = [...document.querySelectorAll("article mark")];
    const { top, bottom, height } = marks.at(-1)?.getBoundingClientRect() ?? {};
    const isInView = height > 0 && top > 56 && bottom < innerHeight && marks.at(-1).checkVisibility();
    return isInView && marks.map((mark) => mark.textContent).join("") === words;
  }, words);
}

everywhere("a match far below its heading is marked and in view", site, async ({ page, visit, root }) => {
  await visit("index.html");
  await find(page, "slumped cone");
  await page.keyboard.press("Enter");
  await assertShown(page, "coneslumped");
  assert.equal(await page.evaluate(() => location.href), `${root}firing.html#cooling`);
});

everywhere("a match in closed details opens them, on this page too", site, async ({ page, visit }) => {
  for (const from of ["index.html", "safety.html"]) {
    await visit(from);
    await find(page, "goggles");
    await options(page).first().click();
    await assertShown(page, "goggles");
  }
});

everywhere("a match in a hidden tab opens it", site, async ({ page, visit }) => {
  await visit("index.html");
  await find(page, "larch");
  await page.keyboard.press("Enter");
  await assertShown(page, "Larch");
});

everywhere("the query is there after going back", site, async ({ page, visit }) => {
  await visit("index.html");
  await find(page, "goggles");
  await page.keyboard.press("Enter");
  await assertShown(page, "goggles");
  await page.goBack();
  await page.waitForFunction(() => document.querySelector("input")?.value === "goggles");
  await box(page).click();
  await options(page).first().waitFor();
});

everywhere("the page stays still while the header is used", site, async ({ page, visit }) => {
  await visit("index.html");
  await page.evaluate(() => scrollTo({ top: 1200, behavior: "instant" }));
  await page.keyboard.press("/");
  await page.keyboard.type("clay", { delay: 30 });
  await options(page).first().waitFor();
  for (const key of ["ArrowDown", "Escape", "Tab", "Shift+Tab", "Shift+Tab", "Shift+Tab", "Shift+Tab"]) {
    await page.keyboard.press(key);
    assert.equal(await page.evaluate(() => scrollY), 1200, key);
  }
});

test("a script that fails to load is reported, and is tried again", async () => {
  let failures = 1;
  const root = await serve(site.online, (url) => url.endsWith("/search.js") && failures-- > 0 && "fail");
  await withPage(root, {}, async ({ page, visit, problems }) => {
    await visit("index.html");
    await box(page).click();
    await status(page).getByText("could not be loaded").waitFor();
    await page.keyboard.type("goggles");
    await options(page).first().waitFor();
    problems.length = 0;
  });
});

test("old results do not stand under a query whose file hangs", async () => {
  const words = (page) => Array.from({ length: 900 }, (_, word) => `w${page}x${word}`).join(" ");
  const pages = Array.from({ length: 20 }, (_, page) => [`p${page}.md`, `# P\n${words(page)}\n`]);
  let hangs = false;
  const { online } = buildSite({ "index.md": "# Home\n", ...Object.fromEntries(pages) });
  await withPage(await serve(online, () => hangs && "hang"), {}, async ({ page, visit, problems }) => {
    await visit("index.html");
    assert.deepEqual(await find(page, "home"), ["index"]);
    hangs = true;
    await box(page).fill("w7x77");
    await status(page).getByText("Searching").waitFor();
    assert.equal(await options(page).count(), 0);
    await status(page).getByText("could not be loaded").waitFor();
    hangs = false;
    assert.equal((await find(page, "w7x77"))[0], "p7");
    problems.length = 0;
  });
});
