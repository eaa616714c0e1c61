// What a query finds first, on small sites in which the wrong page is a near miss.

import assert from "node:assert/strict";
import { test } from "node:test";

import { buildSite, serve, withPage } from "./harness.mjs";
import { find } from "./searching.mjs";

/** Declares a test that each query puts a page first. */
function ranks(name, files, expected) {
  test(name, async () => {
    const site = buildSite({ "index.md": "# Home\n", ...files });
    await withPage(await serve(site.online), {}, async ({ page, visit }) => {
      await visit("index.html");
      for (const [query, wanted] of Object.entries(expected)) {
        assert.equal((await find(page, query))[0], wanted, query);
      }
    });
  });
}

ranks(
  "a question finds the page that covers most of it",
  {
    "a.md": "# Branding\nSet `logo` to add a picture to the header.\n",
    "b.md": "# Questions\nHow do I start? How do I stop? What do I add?\n",
    "c.md": "# Memory\nValues live on the stack or on the heap.\n",
    "d.md": "# Shelves\nStack the bowls. Stack the plates.\n",
    "e.md": "# 开始\n先安装窑炉。\n",
    "f.md": "# 问题\n如何是好。\n",
  },
  {
    "how do I add a logo": "a",
    "stack vs heap": "c",
    "please could somebody explain everything concerning the heap": "c",
    "how do I": "b",
    如何安装: "e",
    "why is it zzzzzz": undefined,
  },
);

ranks(
  "a word finds its other forms",
  { "a.md": "# Configuring\n", "b.md": "# B\nWe were using glazes.\n", "c.md": "# C\nThe setup of VS Code.\n" },
  { "configure ": "a", "configuration ": "a", "used ": "b", "glazing ": "b", "set up ": "c" },
);

ranks(
  "a reader's word finds the manual's",
  { "a.md": "# A\nClean the shelf.\n", "b.md": "# B\nRemove the shelf.\n", "c.md": "# C\nPaint the shelf.\n" },
  { "delete a shelf": "b" },
);

ranks(
  "stems are those of the site's language",
  { "trifold.toml": 'language = "ru"', "a.md": "# А\nДверца печи.\n", "b.md": "# Б\nГорячий воздух.\n" },
  { "печью ": "a", "горячего ": "b" },
);

for (const language of ["de", "en"]) {
  ranks(
    `a compound is found by its parts, and its parts by it (${language})`,
    {
      "trifold.toml": `language = "${language}"`,
      "a.md": "# A\nDie Brennofentemperatur steigt.\n",
      "b.md": "# B\nEin Kühl&shy;ofen.\n",
      "c.md": "# C\nDie Glasur hat einen Fehler.\n",
    },
    { Temperatur: "a", "Temperaturen ": "a", "Kühlofen ": "b", Glasurfehler: "c" },
  );
}

ranks(
  "a slip is corrected in a name, and where an author made it too",
  {
    "a.md": "# Order\nSet `nav_order`.\n",
    "b.md": `# Lifetime elision\n${"## Rule\nElision drops a lifetime.\n".repeat(8)}`,
    "c.md": "# Notes\nThere is more to say on lifetime elison, some other day.\n",
    "d.md": "# Nav\nThe nav is in order.\n",
  },
  { nav_ordre: "a", "lifetime elison": "b" },
);

ranks(
  "the page about a word comes before a section or a mention",
  {
    "slip.md": "# Working with slip\nIt is runny.\n",
    "a.md": `# Casting\nPour it.\n## Slip\n${"Slip and more slip. ".repeat(20)}\n`,
    "b.md": "# Slip trailing\nDraw with it.\n",
    "c.md": "# C\nSee [this](slip.md).\n",
  },
  { slip: "slip" },
);

ranks(
  "of two pages that are alike, the one with more links comes first",
  {
    ...Object.fromEntries([..."abcd"].map((name) => [`${name}.md`, "# Notes\nOn grog.\n"])),
    "e.md": "# E\n[1](c.md)\n",
    "f.md": "# F\n[1](c.md)\n",
  },
  { grog: "c" },
);

ranks(
  "the order and the nearness of words count",
  {
    "a.md": "# A\nThe cold kiln heats clay, we find.\n",
    "b.md": "# B\nThe clay heats cold kiln, we find.\n",
    "c.md": `# C\nA rib. ${"Then wait. ".repeat(30)} A sponge.\n`,
    "d.md": `# D\nA rib, a sponge. ${"Then wait. ".repeat(31)}\n`,
  },
  { "cold kiln heats clay": "a", "clay heats cold kiln": "b", "sponge rib": "d" },
);
