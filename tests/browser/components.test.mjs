// Tabs, marks on code, callouts and images, as a reader meets them.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import axe from "axe-core";

import { PHONE } from "./fixture.mjs";
import { buildSite, everywhere, serve, withPage } from "./harness.mjs";

const tabs = (contents) =>
  `{{#tabs}}\n${Object.entries(contents)
    .map(([name, text]) => `{{#tab name="${name}"}}\n${text}\n{{#endtab}}\n`)
    .join("")}{{#endtabs}}\n\n`;
const fence = (info, text) => `\`\`\`${info}\n${text}\n\`\`\`\n\n`;
const picture = (width, height) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 4 2"><path d="M0 0h2v2z"/></svg>`;

const site = buildSite({
  "trifold.toml": 'logo = "light.svg"',
  "index.md": `# Home\n\n[Into a tab](tabs.md#drivers)\n\n${fence("rust", "let a = 1;")}`,
  "tabs.md":
    "# Tabs\n\n" +
    tabs({ Linux: "Use apt.", Windows: "Use winget.\n\n## Drivers\n\nMind the thermocouple." }) +
    tabs({ Linux: "- Run it.", macOS: "Open it.", Windows: tabs({ Old: "Type it.", New: "Click it." }) }),
  "code.md":
    "# Code\n\n" +
    fence('rust,panics title="src/kiln.rs" linenos {2}', "# use kiln::*;\nlet a = 1;\nlet b = 2;\n\nfire();") +
    fence("console", "$ cargo build\n   Compiling kiln\n$ ls") +
    fence("sh", "> build.log\nmake") +
    fence("rs", `# fn main() {\nlet ${"long_".repeat(30)}name = 1;\n# }`),
  "callouts.md": "# Callouts\n\n> [!TIP] Go *slowly*\n> Clay cracks.\n\n> [!WARNING]- Why\n> It is hot.\n",
  "images.md": `# Images

![A kiln](large.svg)

![](large.svg)

[![A link](light.svg)](index.md) and ![an icon](light.svg)

| In a cell |
|---|
| ![A cone](light.svg) |

![Day](light.svg#gh-light-mode-only) ![Night](dark.svg#gh-dark-mode-only)

<picture><source media="(prefers-color-scheme: dark)" srcset="dark.svg"><img alt="Either" src="light.svg"></picture>
`,
  "large.svg": picture(2000, 1000),
  "light.svg": picture(40, 20),
  "dark.svg": picture(40, 20),
});

const CLEAR = "rgba(0, 0, 0, 0)";
const background = (locator) => locator.evaluate((element) => getComputedStyle(element).backgroundColor);
const selected = (page) => page.getByRole("tab", { selected: true }).allTextContents();

everywhere("tabs with one label switch together, and are remembered", site, async ({ page, visit }) => {
  await visit("tabs.html");
  assert.equal(await page.getByText("Use winget.").isVisible(), false);
  await page.getByRole("tab", { name: "Windows" }).first().click();
  assert.deepEqual(await selected(page), ["Windows", "Windows", "Old"]);
  assert.equal(await page.getByText("Use apt.").isVisible(), false);
  await page.reload();
  assert.equal(await page.getByText("Use winget.").isVisible(), true);
});

everywhere("the arrow keys move between tabs, and do not turn the page", site, async ({ page, visit }) => {
  await visit("tabs.html");
  await page.getByRole("tab", { name: "Linux" }).last().focus();
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await page.locator(":focus").textContent(), "macOS");
  assert.equal(await page.getByText("Open it.").isVisible(), true);
});

everywhere("a link or a search hit opens the tab that it leads into", site, async ({ page, visit }) => {
  await visit("index.html");
  await page.getByRole("link", { name: "Into a tab" }).click();
  await page.getByRole("heading", { name: "Drivers" }).waitFor();

  await visit("index.html");
  await page.getByRole("combobox").fill("winget");
  await page.getByRole("option").first().click();
  await page.waitForURL(/tabs/);
  await page.locator("article mark", { hasText: "winget" }).waitFor();
});

test("without scripts, and on paper, every tab is shown under its label", async () => {
  const root = await serve(site.online);
  for (const javaScriptEnabled of [false, true]) {
    await withPage(root, { javaScriptEnabled }, async ({ page, visit }) => {
      await visit("tabs.html");
      if (javaScriptEnabled) await page.emulateMedia({ media: "print" });
      assert.match(await page.innerText("article"), /Linux\s+Use apt.\s+Windows\s+Use winget[^]*New\s+Click it/);
    });
  }
});

everywhere(
  "copying takes no title, number, output or hidden line",
  site,
  async ({ page, visit }) => {
    await visit("code.html");
    const copied = [];
    for (const block of await page.locator(".code").all()) {
      await block.getByRole("button", { name: "Copy" }).click();
      await block.locator(".tf-done").waitFor();
      copied.push(await page.evaluate(() => navigator.clipboard.readText()));
    }
    const first = "let a = 1;\nlet b = 2;\n\nfire();";
    assert.deepEqual(copied, [first, "cargo build\nls", "> build.log\nmake", `let ${"long_".repeat(30)}name = 1;`]);
    const selection = await page.evaluate(() => {
      getSelection().selectAllChildren(document.querySelector(".code"));
      return getSelection().toString();
    });
    assert.equal(selection.trim(), first);
    assert.equal(await page.textContent(".highlighted[data-line='2']"), "let b = 2;\n");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

test("on a phone, no button covers code", async () => {
  await withPage(await serve(site.online), { ...PHONE, hasTouch: true }, async ({ page, visit }) => {
    await visit("code.html");
    for (const block of await page.locator(".code").all()) {
      const [tools, code] = [await block.locator(".tf-tools").boundingBox(), await block.locator("code").boundingBox()];
      assert.ok(tools.y + tools.height <= code.y);
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  });
});

everywhere("a callout has its own title, and unfolds by keyboard", site, async ({ page, visit }) => {
  await visit("callouts.html");
  assert.equal(await page.textContent(".callout-tip .callout-title"), "Go slowly");
  assert.equal(await page.getByText("It is hot.").isVisible(), false);
  await page.locator("summary").press("Enter");
  assert.equal(await page.getByText("It is hot.").isVisible(), true);
});

everywhere("an image enlarges by click or key, but not an icon or a link", site, async ({ page, visit }) => {
  await visit("images.html");
  const image = page.getByRole("button", { name: "A kiln" });
  for (const open of [() => image.click(), () => image.press("Enter")]) {
    await open();
    const large = await page.locator("dialog img").boundingBox();
    assert.ok(large.width > 1.5 * (await image.boundingBox()).width);
    await page.keyboard.press("Escape");
    await page.locator("dialog").waitFor({ state: "detached" });
    assert.equal(await page.locator(":focus").getAttribute("alt"), "A kiln");
  }
  assert.equal(await page.locator("img[role=button]").count(), 2);
});

everywhere("images and the logo can be seen in the dark scheme", site, async ({ page, visit }) => {
  await visit("images.html");
  const shown = () => Promise.all(["Day", "Night"].map((alt) => page.getByAltText(alt).isVisible()));
  assert.deepEqual(await shown(), [true, false]);
  await page.click(".tf-scheme");
  assert.deepEqual(await shown(), [false, true]);
  for (const alt of ["A link", "A cone"]) assert.notEqual(await background(page.getByAltText(alt)), CLEAR);
  assert.notEqual(await background(page.locator(".tf-brand img")), CLEAR);
  for (const alt of ["Night", "Either"]) assert.equal(await background(page.getByAltText(alt)), CLEAR);
  await page.waitForFunction(() => document.querySelector("picture img").currentSrc.endsWith("dark.svg"));
});

test("a logo has its own form in the dark scheme", async () => {
  const files = { "index.md": "# Home\n", "a.svg": picture(40, 20), "b.svg": picture(40, 20) };
  const { online } = buildSite({ ...files, "trifold.toml": 'logo = "a.svg"\nlogo-dark = "b.svg"' });
  await withPage(await serve(online), {}, async ({ page, visit }) => {
    await visit("toc.html");
    for (const [colorScheme, file] of [["light", "a.svg"], ["dark", "b.svg"]]) {
      await page.emulateMedia({ colorScheme });
      const logo = page.locator(".tf-brand img:visible");
      assert.deepEqual([await logo.getAttribute("src"), await background(logo)], [file, CLEAR]);
    }
  });
});

test("a diagram can be read on a phone and in the dark", async (context) => {
  const chart = `flowchart LR\n${["Dig", "Wedge", "Throw", "Trim", "Dry", "Glaze", "Fire"].join(" --> ")}`;
  const home = `# Home\n\n${fence("mermaid", chart)}<iframe src="steps.svg"></iframe>\n`;
  const { online } = buildSite({ "index.md": home, "steps.mmd": chart });
  if (!fs.existsSync(path.join(online, "steps.svg"))) return context.skip("this build cannot draw diagrams");
  await withPage(await serve(online), { ...PHONE, colorScheme: "dark" }, async ({ page, visit }) => {
    await visit("");
    assert.ok((await page.locator(".diagram text", { hasText: "Wedge" }).boundingBox()).height >= 11);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    assert.equal(await background(page.frameLocator("iframe").locator("svg").first()), "rgb(21, 23, 28)");
  });
});

test("a page loads only the components that it has", async () => {
  await withPage(await serve(site.online), {}, async ({ page, visit }) => {
    const loaded = async (target) => {
      await visit(target);
      const urls = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
      return urls.flatMap((url) => /trifold\/(\w+\.(?:css|js))/.exec(url)?.[1] ?? []).sort();
    };
    assert.deepEqual(await loaded("index.html"), ["nav.js", "site.css", "site.js"]);
    assert.deepEqual(await loaded("tabs.html"), ["nav.js", "site.css", "site.js", "tabs.css", "tabs.js"]);
  });
});

for (const [colorScheme, width] of [["light", 1400], ["dark", 375]]) {
  test(`axe finds nothing in any component, in the ${colorScheme} scheme`, async () => {
    const options = { colorScheme, viewport: { width, height: 900 } };
    await withPage(await serve(site.online), options, async ({ page, visit }) => {
      const violations = async () => {
        await page.evaluate(axe.source);
        const found = (await page.evaluate(() => window.axe.run())).violations;
        return found.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
      };
      for (const target of ["tabs.html", "code.html", "callouts.html", "images.html"]) {
        await visit(target);
        assert.deepEqual(await violations(), []);
      }
      await page.getByRole("button", { name: "A kiln" }).click();
      assert.deepEqual(await violations(), []);
    });
  });
}
