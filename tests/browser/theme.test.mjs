// The theme's controls, as a reader uses them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { FILES, PHONE } from "./fixture.mjs";
import { NEEDS_EMULATION, buildSite, everywhere, serve, withPage } from "./harness.mjs";

const site = buildSite(FILES);

const inSidebar = (page, role, name) =>
  page.locator("#tf-sidebar").getByRole(role, { name, exact: true });

/** Clicks a link, and waits until the page with that title has loaded. */
async function follow(page, link, title) {
  await link.click();
  await page.getByRole("heading", { level: 1, name: title }).waitFor();
  await page.waitForLoadState();
}

/** Whether the page's background is dark. */
const isDark = (page) =>
  page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128);

everywhere("the sidebar opens any branch, and stays open", site, async ({ page, visit }) => {
  await visit("tools/wheel.html");
  assert.equal(await inSidebar(page, "link", "Wheel").getAttribute("aria-current"), "page");
  assert.equal(await inSidebar(page, "link", "Gas").isVisible(), false);
  await inSidebar(page, "button", "Kilns").press("Enter");
  await follow(page, inSidebar(page, "link", "Gas"), "Gas");
  assert.equal(await inSidebar(page, "button", "Tools").getAttribute("aria-expanded"), "true");
  await inSidebar(page, "button", "Tools").click();
  assert.equal(await inSidebar(page, "link", "Wheel").isVisible(), false);
});

everywhere("the sidebar shows the page, and keeps its place", site, async ({ page, visit }) => {
  await visit("recipes/r70.html");
  const { y } = await inSidebar(page, "link", "Recipe 70").boundingBox();
  assert.ok(y > 0 && y < 900);
  assert.equal(await page.locator("#tf-sidebar a", { hasText: "Recipe" }).count(), 80);
  const next = inSidebar(page, "link", "Recipe 75");
  const before = await next.boundingBox();
  // In Firefox, Playwright centres an element before it clicks it.
  await follow(page, { click: () => page.mouse.click(before.x + 20, before.y + 10) }, "Recipe 75");
  assert.equal((await next.boundingBox()).y, before.y);
});

everywhere("the sidebar can be put away", site, async ({ page, visit }) => {
  await visit("index.html");
  await page.getByRole("button", { name: "Sidebar" }).click();
  await visit("showcase.html");
  assert.equal(await page.isVisible("#tf-sidebar"), false);
  await page.getByRole("button", { name: "Sidebar" }).click();
  assert.equal(await page.isVisible("#tf-sidebar"), true);
});

everywhere("colours follow the system until they are switched", site, async ({ page, visit }) => {
  const button = page.getByRole("button", { name: "Dark colours" });
  await visit("index.html");
  assert.equal(await isDark(page), false);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await isDark(page), true);
  await button.click();
  assert.equal(await isDark(page), false);

  // The choice is applied before there is a body to paint.
  await page.addInitScript(() => {
    new MutationObserver(() => {
      if (document.body) window.firstTheme ??= document.documentElement.dataset.theme ?? "none";
    }).observe(document, { childList: true, subtree: true });
  });
  await visit("tools/wheel.html");
  assert.equal(await page.evaluate(() => window.firstTheme), "light");
  await button.click();
  assert.equal(await button.getAttribute("aria-pressed"), "true");
  await page.emulateMedia({ colorScheme: "light" });
  assert.equal(await isDark(page), false);
}, NEEDS_EMULATION);

everywhere(
  "copying takes the lines that are shown, without prompts",
  site,
  async ({ page, visit }) => {
    const copy = async (block) => {
      await page.locator(".code").nth(block).getByRole("button", { name: "Copy" }).click();
      await page.locator(".code").nth(block).locator(".tf-done").waitFor();
      return page.evaluate(() => navigator.clipboard.readText());
    };
    await visit("showcase.html");
    assert.match(await copy(0), /^#\[derive[^]*\}$/);
    assert.equal(await copy(1), "cargo build");
    await visit("showcase.html");
    assert.equal(await page.isVisible(".hidden-line"), false);
    await page.getByRole("button", { name: "Show hidden lines" }).click();
    assert.equal(await page.isVisible(".hidden-line"), true);
    assert.match(await copy(0), /^use std::fmt;\n#\[derive/);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

everywhere("the outline follows the scroll", site, async ({ page, visit }) => {
  await visit("showcase.html");
  await page.locator("#throwing").evaluate((heading) => heading.scrollIntoView());
  await page.locator("#tf-outline [aria-current]", { hasText: "Throwing" }).waitFor();
  await page.keyboard.press("End");
  await page.locator("#tf-outline [aria-current]", { hasText: "Firing" }).waitFor();
});

everywhere("the keyboard skips to the content and turns pages", site, async ({ page, visit }) => {
  await visit("recipes/r20.html");
  await page.keyboard.press("ArrowRight");
  await page.waitForURL(/r21/);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  assert.ok(await page.evaluate(() => document.activeElement.closest("main") !== null));
});

everywhere("redirects carry fragments over, or map them", site, async ({ root, page }) => {
  for (const [from, to] of [
    ["old.html#firing", "showcase.html#firing"],
    ["old.html#glaze", "tools/wheel.html#speed"],
    ["showcase.html#gone", "tools/wheel.html#speed"],
  ]) {
    await page.goto("about:blank");
    await page.goto(root + from, { waitUntil: "commit" });
    await page.waitForURL(root + to);
  }
});

for (const javaScriptEnabled of [true, false]) {
  const how = javaScriptEnabled ? "with scripts" : "without scripts";
  everywhere(
    `a phone has a drawer and an outline, ${how}`,
    site,
    async ({ page, visit }) => {
      await visit("index.html");
      assert.equal(await page.isVisible("#tf-sidebar"), false);
      await page.getByRole("button", { name: "Menu" }).click();
      await follow(page, inSidebar(page, "link", "Showcase"), "Showcase");
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 375);
      await page.getByRole("button", { name: "On this page" }).click();
      await page.locator("#tf-outline").getByRole("link", { name: "Firing" }).click();
      await page.waitForURL(/#firing$/);
    },
    { ...PHONE, javaScriptEnabled, ...(!javaScriptEnabled && NEEDS_EMULATION) },
  );
}

everywhere(
  "every page can be reached without scripts",
  site,
  async ({ page, visit }) => {
    await visit("index.html");
    await follow(page, inSidebar(page, "link", "Recipes"), "Recipe 10");
    await follow(page, inSidebar(page, "link", "More…"), "Contents");
    await follow(page, page.locator("main").getByRole("link", { name: "Recipe 89" }), "Recipe 89");
    await follow(page, page.locator("[rel=prev]"), "Recipe 88");
    assert.equal(await page.locator("button:visible").count(), 0);
  },
  { javaScriptEnabled: false, ...NEEDS_EMULATION },
);

test("a missing address shows a whole page, at any depth", async () => {
  await withPage(await serve(site.online), {}, async ({ page, visit, problems }) => {
    assert.equal((await visit("no/such/page")).status(), 404);
    // Only Chromium logs that.
    if (/404/.test(problems.at(-1))) problems.pop();
    await follow(page, inSidebar(page, "link", "Showcase"), "Showcase");
  });
});

test("paper gets only the content, in light colours", NEEDS_EMULATION, async () => {
  await withPage(await serve(site.online), { colorScheme: "dark" }, async ({ page, visit }) => {
    await visit("showcase.html");
    await page.emulateMedia({ media: "print" });
    assert.equal(await isDark(page), false);
    assert.equal(await page.locator("header:visible, nav:visible, button:visible").count(), 0);
  });
});

test("a right-to-left site has its sidebar on the right, and its code as it is", async () => {
  const arabic = buildSite({ "trifold.toml": 'language = "ar"', "index.md": "# فخار\n\n    a();\n" });
  await withPage(await serve(arabic.online), {}, async ({ page, visit }) => {
    await visit("");
    assert.ok((await page.locator("#tf-sidebar").boundingBox()).x > 1000);
    assert.equal(await page.$eval("pre", (code) => getComputedStyle(code).direction), "ltr");
  });
});

const book = buildSite({
  "book.toml": '[preprocessor.admonish.directive.custom]\nglaze = { color = "#dcff50", icon = "jar.svg" }\n',
  "jar.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><path d="M0 0h1v1z"/></svg>',
  "src/wide.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="90" viewBox="0 0 10 1"/>',
  "src/SUMMARY.md": "- [A](index.md)\n",
  "src/index.md": [
    '<div id="box" style="height: 90px; padding: 20px 0"><object data="wide.svg"></object></div>',
    "```admonish glaze\nThin.\n```",
    "```admonish note\nThick.\n```",
  ].join("\n\n"),
});

everywhere("a book's boxes keep their size, and its objects fit a phone", book, async ({ page, visit }) => {
  await visit("index.html");
  // In Firefox, a locator can wait for ever on the navigation of an `<object>`.
  assert.equal(await page.evaluate(() => document.getElementById("box").offsetHeight), 130);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}, PHONE);

everywhere("a book's own kind of callout has its colour and its icon", book, async ({ page, visit }) => {
  await visit("index.html");
  const [own, usual] = await page.evaluate(() =>
    [...document.querySelectorAll(".callout-title")].map((title) => [
      getComputedStyle(title).color,
      getComputedStyle(title, "::before").maskImage,
    ]),
  );
  assert.match(own[0], /^oklch\(0\.48 /);
  assert.match(decodeURIComponent(own[1]), /M0 0h1v1z/);
  assert.notDeepEqual(own, usual);
});
