// The words that scripts show follow the site's language, and its rules for plurals.

import assert from "node:assert/strict";

import { buildSite, everywhere } from "./harness.mjs";
import { box, status } from "./searching.mjs";

/** On how many pages each word stands. */
const COUNTS = { anagama: 1, bisque: 2, celadon: 5, earthenware: 11, faience: 21 };

const pages = Array.from({ length: 21 }, (_, index) => {
  const words = Object.keys(COUNTS).filter((word) => index < COUNTS[word]);
  return [`p${index}.md`, `# Page ${index}\n\n${words.join(" ")}\n`];
});

const EXPECTED = {
  ru: ["Копировать", "1 результат", "2 результата", "5 результатов", "11 результатов", "21 результат"],
  ar: ["نسخ", "نتيجة واحدة", "نتيجتان", "5 نتائج", "11 نتيجة", "21 نتيجة"],
  // Lithuanian takes 21 for a singular, but these words are English.
  lt: ["Copy", "1 result", "2 results", "5 results", "11 results", "21 results"],
};

for (const [language, [copy, ...counted]] of Object.entries(EXPECTED)) {
  const site = buildSite({
    "trifold.toml": `language = "${language}"`,
    "index.md": "# Home\n\n```sh\nls\n```\n",
    ...Object.fromEntries(pages),
  });

  everywhere(`buttons and counts in a site whose language is ${language}`, site, async ({ page, visit }) => {
    await visit("index.html");
    assert.equal(await page.locator(".tf-copy").getAttribute("aria-label"), copy);
    for (const [index, word] of Object.keys(COUNTS).entries()) {
      await box(page).fill(word);
      await status(page).getByText(counted[index], { exact: true }).waitFor({ state: "attached" });
    }
  });
}
