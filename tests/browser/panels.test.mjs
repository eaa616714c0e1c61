// The sidebar and the outline, by touch and by keyboard.

import assert from "node:assert/strict";

import { NEEDS_EMULATION, buildSite, everywhere } from "./harness.mjs";

const site = buildSite({
  "index.md": `# Home\n\n## One\n\n${"[Onward](other.md)\n\n".repeat(30)}## Two\n`,
  "other.md": "# Other\n",
});

const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true };
const isOpen = (page) => page.evaluate(() => document.querySelector(":popover-open") !== null);
const openMenu = (page) => page.getByRole("button", { name: "Menu" }).click();

everywhere(
  "a tap beside the menu only closes it",
  site,
  async ({ page, visit }) => {
    await visit("index.html");
    await page.addStyleTag({ content: "article p a { display: block }" });
    await page.evaluate(() => {
      window.followed = 0;
      document.querySelector("article").addEventListener("click", (event) => {
        window.followed += Boolean(event.target.closest("a"));
        event.preventDefault();
      });
    });
    const { y } = await page.locator("article p a").nth(3).boundingBox();
    const [click, tap] = [(...at) => page.mouse.click(...at), (...at) => page.touchscreen.tap(...at)];
    for (const press of NEEDS_EMULATION.skip ? [click] : [click, tap]) {
      await openMenu(page);
      await press(330, y + 8);
      await page.locator("#tf-sidebar").waitFor({ state: "hidden" });
    }
    await page.mouse.click(330, y + 8);
    assert.equal(await page.evaluate(() => window.followed), 1);
  },
  PHONE,
);

everywhere(
  "the focus never goes behind the menu",
  site,
  async ({ page, visit }) => {
    await visit("index.html");
    await page.getByRole("button", { name: "Menu" }).press("Enter");
    await page.keyboard.press("Tab");
    assert.ok(await isOpen(page));
    for (let step = 0; step < 8; step++) {
      await page.keyboard.press("Tab");
      const isInside = await page.evaluate(() => document.activeElement.closest("#tf-sidebar") !== null);
      assert.equal(await isOpen(page), isInside);
    }
  },
  PHONE,
);

everywhere(
  "turning a tablet makes the open menu a column",
  site,
  async ({ page, visit }) => {
    await visit("index.html");
    await openMenu(page);
    await page.setViewportSize({ width: 1180, height: 820 });
    await page.waitForFunction(() => !document.querySelector(":popover-open"));
    const [sidebar, main] = await Promise.all(["#tf-sidebar", "main"].map((part) => page.locator(part).boundingBox()));
    assert.ok(sidebar.y < 60 && sidebar.x + sidebar.width <= main.x);
  },
  { viewport: { width: 820, height: 1180 } },
);

everywhere("the keyboard reaches the outline before the article", site, async ({ page, visit }) => {
  await visit("index.html");
  await page.locator("#tf-sidebar a").last().focus();
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.closest("#tf-outline a")?.textContent), "One");
  const [outline, main] = await Promise.all(["#tf-outline", "main"].map((part) => page.locator(part).boundingBox()));
  assert.ok(outline.x > main.x + main.width && Math.abs(outline.y - main.y) < 2);
});
