// Measures the search of a built site in Chromium, from disk.
//
//   node benches/search.mjs OUT/_site-offline [--mdbook BOOK] [--queries 300] [--trials 9] [--seed 1]
//
// Queries are drawn at random from the site's HTML: headings that occur once, and words of nine
// letters or more that only one page has. BOOK is mdBook's build of the same sources.

import fs from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

import { chromium } from "playwright-core";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    mdbook: { type: "string" },
    queries: { type: "string", default: "300" },
    trials: { type: "string", default: "9" },
    seed: { type: "string", default: "1" },
  },
});
const site = path.resolve(positionals[0]);
const homeOf = (folder) => pathToFileURL(path.join(folder, "index.html")).href;

let state = Number(options.seed);

/** `count` of `items`, drawn by the seed. */
function sample(items, count) {
  const random = () => (state = (state * 48271) % 2147483647);
  const drawn = items.map((item) => [random(), item]).sort((a, b) => a[0] - b[0]);
  return drawn.slice(0, count).map(([, item]) => item);
}

/** The headings and long words of one page's own content. Runs in the browser. */
function readPage(html) {
  const article = new DOMParser().parseFromString(html, "text/html").querySelector("main article");
  if (!article) return { headings: [], words: [] };
  const unread = "button, svg, math, script, style, [hidden], [aria-hidden], [class*=mermaid]";
  for (const element of article.querySelectorAll(unread)) element.remove();
  const headings = [...article.querySelectorAll("h1, h2, h3, h4, h5, h6")];
  const blocks = article.querySelectorAll("br, div, dd, dt, li, p, pre, summary, td, th");
  for (const block of [...headings, ...blocks]) {
    block.before(" ");
    block.after(" ");
  }
  const words = new Set(article.textContent.toLowerCase().match(/[\p{L}\p{N}]+/gu));
  return {
    headings: headings.map((heading) => heading.textContent.trim().replace(/\s+/g, " ")),
    words: [...words].filter((word) => /^\p{L}{9,}$/u.test(word)),
  };
}

/** The two kinds of query, each as pairs of its text and the one page that has it. */
async function drawQueries(page) {
  const places = { headings: new Map(), words: new Map() };
  const files = fs.readdirSync(site, { recursive: true }).filter((file) => file.endsWith(".html"));
  for (const file of files.filter((file) => !["404.html", "toc.html"].includes(file)).sort()) {
    const found = await page.evaluate(readPage, fs.readFileSync(path.join(site, file), "utf8"));
    for (const [kind, seen] of Object.entries(places)) {
      for (const text of found[kind].filter(Boolean)) {
        const key = text.toLowerCase();
        seen.set(key, seen.has(key) ? null : [text, path.join(site, file)]);
      }
    }
  }
  const draw = (seen) => sample([...seen.values()].filter(Boolean), Number(options.queries));
  return { headings: draw(places.headings), words: draw(places.words) };
}

/** The first three links that the box shows for `query`. Runs in the browser. */
async function topThree(query) {
  const field = document.querySelector("input[type=search]");
  const popup = document.querySelector(".tf-search-popup");
  field.focus();
  for (const value of ["", query]) {
    field.value = value;
    field.dispatchEvent(new Event("input"));
    while (popup.hidden !== !value) await new Promise((resume) => setTimeout(resume));
  }
  return [...popup.querySelectorAll("a")].slice(0, 3).map((link) => link.href);
}

async function reportHits(page, kind, queries) {
  const missed = [];
  for (const [query, file] of queries) {
    const links = await page.evaluate(topThree, query);
    if (!links.some((link) => fileURLToPath(link) === file)) missed.push(query);
  }
  const rate = (100 * (1 - missed.length / queries.length)).toFixed(1);
  console.log(`${kind}: ${rate}% of ${queries.length} in the top 3`, missed.slice(0, 10));
}

/** Opens a site afresh, presses `/` and types `query`. Returns the cost of the first result. */
async function firstResult(browser, folder, results, query) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  await page.goto(homeOf(folder));
  // No reader types before the page is painted.
  await page.waitForTimeout(500);
  let bytes = 0;
  page.on("request", (request) => {
    if (request.url().startsWith("file:")) bytes += fs.statSync(fileURLToPath(request.url())).size;
  });
  const start = performance.now();
  await page.keyboard.press("/");
  await page.waitForFunction(() => document.activeElement.matches("input"), null, { polling: 2 });
  // mdBook searches when a key is released.
  await page.keyboard.insertText(query.slice(0, -1));
  await page.keyboard.type(query.slice(-1));
  await page.waitForFunction((links) => document.querySelector(links), results, { polling: 2 });
  const milliseconds = performance.now() - start;
  await page.waitForTimeout(300);
  await page.close();
  return { milliseconds, kilobytes: bytes / 1000 };
}

async function reportCosts(browser, queries) {
  const tools = [{ name: "trifold", folder: site, results: "[role=listbox] a", trials: [] }];
  if (options.mdbook) {
    const folder = path.resolve(options.mdbook);
    tools.push({ name: "mdBook", folder, results: "[id$=searchresults] a", trials: [] });
  }
  for (const [query] of queries) {
    for (const { folder, results, trials } of tools) {
      trials.push(await firstResult(browser, folder, results, query));
    }
  }
  for (const { name, trials } of tools) {
    const figures = ["milliseconds", "kilobytes"].map((unit) => {
      const sorted = trials.map((trial) => Math.round(trial[unit])).sort((a, b) => a - b);
      return `${sorted[sorted.length >> 1]} ${unit} (at most ${sorted.at(-1)})`;
    });
    console.log(`${name}, first result, median of ${trials.length}: ${figures.join(", ")}`);
  }
}

const folders = process.env.PATH.split(path.delimiter);
const executablePath = folders.map((folder) => path.join(folder, "chromium")).find(fs.existsSync);
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage();
  await page.goto(homeOf(site));
  const { headings, words } = await drawQueries(page);
  await reportHits(page, "unique headings", headings);
  await reportHits(page, "unique long words", words);
  await page.close();
  // Only a query that both tools can answer has a first result.
  const plain = [...headings, ...words].filter(([text]) => /^[a-z]+ [a-z ]*[a-z]{8}$/i.test(text));
  await reportCosts(browser, sample(plain, Number(options.trials)));
} finally {
  await browser.close();
}
