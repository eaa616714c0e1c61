// Builds small sites with the `trifold` binary, and opens them in the Chromium on the PATH.
// With `BROWSER=firefox`, they open in `firefox-esr` instead.
//
//   const site = buildSite({ "index.md": "# Home\n" });
//   everywhere("the home page has a title", site, async ({ page, visit }) => {
//     await visit("index.html");
//     assert.equal(await page.textContent("h1"), "Home");
//   });
//
// A test also fails on any console error, script error, failed request or request to another host.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium, firefox } from "playwright-core";

/** The binary under test. */
export const TRIFOLD = path.resolve(
  process.env.TRIFOLD ?? fileURLToPath(new URL("../../target/debug/trifold", import.meta.url)),
);

const IS_FIREFOX = process.env.BROWSER === "firefox";

/** The options of a test that switches scripts off, or emulates touch or a medium. */
export const NEEDS_EMULATION = { skip: IS_FIREFOX && "Playwright cannot emulate this in Firefox" };

const FIREFOX_PREFERENCES = {
  // Playwright loses track of a page that comes back from this cache.
  "browser.sessionhistory.max_total_viewers": 0,
  // Firefox has no permission for the clipboard that a test could grant.
  "dom.events.testing.asyncClipboard": true,
};

/** The path that sites are served under. */
export const BASE = "/some/base";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

const cleanups = [];
after(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

/** Writes `files`, a map from path to content, into a folder that lasts until the tests end. */
export function writeFolder(files) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "trifold-"));
  cleanups.push(() => fs.rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** Builds a site of `files` for `BASE`. Returns the folders of its `online` and `offline` trees. */
export function buildSite(files, flags = []) {
  const [source, out] = [writeFolder(files), writeFolder({})];
  execFileSync(TRIFOLD, ["build", source, "--out", out, "--baseurl", BASE, "--quiet", ...flags]);
  // The offline tree must work wherever it is put.
  const offline = path.join(out, "moved & renamed");
  fs.renameSync(path.join(out, "_site-offline"), offline);
  return { online: path.join(out, "_site"), offline };
}

/**
 * Serves a tree under `BASE` as GitHub Pages would. Returns the URL of its root. `fault` is given
 * each request's URL, and may answer "fail" or "hang".
 */
export async function serve(tree, fault = () => false) {
  const server = http.createServer((request, response) => {
    const trouble = fault(request.url);
    if (trouble) return trouble === "fail" && response.writeHead(503).end();
    const wanted = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
    const inTree = path.join(tree, path.join("/", wanted.slice(BASE.length)));
    const files = wanted.endsWith("/") ? [`${inTree}index.html`] : [inTree, `${inTree}.html`];
    const isFile = (file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile();
    const found = wanted.startsWith(`${BASE}/`) && files.find(isFile);
    const file = found || path.join(tree, "404.html");
    const type = TYPES[path.extname(file)] ?? "application/octet-stream";
    response.writeHead(found ? 200 : 404, { "content-type": type }).end(fs.readFileSync(file));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  cleanups.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}${BASE}/`;
}

let browser;

function launch() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  // The shell opens a page in a third of the time that the whole browser takes.
  const names = IS_FIREFOX ? ["firefox-esr"] : ["chromium-headless-shell", "chromium"];
  const files = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const executablePath = files.find(fs.existsSync);
  assert.ok(executablePath, `these tests need ${names.join(" or ")} on the PATH`);
  cleanups.push(async () => (await browser).close());
  if (!IS_FIREFOX) return chromium.launch({ executablePath });
  // This channel drives an ordinary Firefox, over WebDriver BiDi. Playwright is held at 1.64,
  // since later versions open with a command that Firefox ESR 153 lacks.
  return firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs: FIREFOX_PREFERENCES });
}

/**
 * Runs `body` with a fresh `page`, a `visit` function that takes a path from `root`, and the list
 * of `problems` so far, which must end empty. `options` are those of a Playwright context.
 */
export async function withPage(root, options, body) {
  browser ??= launch();
  const viewport = { width: 1400, height: 900 };
  const context = await (await browser).newContext({ viewport, ...options, ...(IS_FIREFOX && { permissions: [] }) });
  const page = await context.newPage();
  page.setDefaultTimeout(15_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(`${error}`));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => {
    if (new URL(request.url()).host !== new URL(root).host) problems.push(`asked ${request.url()}`);
  });
  page.on("requestfailed", (request) => {
    // Leaving a page cancels whatever it was still loading.
    if (!/ABORTED/.test(request.failure()?.errorText)) problems.push(`lost ${request.url()}`);
  });
  try {
    await body({ page, root, problems, visit: (target) => page.goto(root + target) });
    assert.deepEqual(problems, []);
  } finally {
    await context.close();
  }
}

/** Declares one test of the served site, and one of its copy on disk. See `withPage`. */
export function everywhere(name, site, body, { skip, ...options } = {}) {
  test(`${name} (served)`, { skip }, async () => withPage(await serve(site.online), options, body));
  test(`${name} (from disk)`, { skip }, () => withPage(`${pathToFileURL(site.offline)}/`, options, body));
}
