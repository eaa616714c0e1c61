// Run, edit and reset, against a stand-in for the Playground on this machine.

import assert from "node:assert/strict";
import http from "node:http";
import { json } from "node:stream/consumers";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import axe from "axe-core";

import { buildSite, serve, withPage } from "./harness.mjs";

/** The bodies of the requests so far. */
const requests = [];

// The fields are those of `EvaluateRequest` and `EvaluateResponse` in rust-lang/rust-playground.
const standIn = http.createServer(async (request, response) => {
  const headers = { "access-control-allow-origin": "*", "access-control-allow-headers": "content-type" };
  if (request.method === "OPTIONS") return response.writeHead(204, headers).end();
  const body = await json(request);
  requests.push({ to: `${request.method} ${request.url}`, ...body });
  const error = body.code.includes("oops") ? "error: cannot find <oops>" : null;
  const result = error ?? /println!\("(.*)"\)/.exec(body.code)?.[1] ?? "";
  response.writeHead(200, headers).end(body.code.includes("hang_up") ? "" : JSON.stringify({ result, error }));
});
await new Promise((listening) => standIn.listen(0, "127.0.0.1", listening));
after(() => standIn.close().closeAllConnections());
const url = `http://127.0.0.1:${standIn.address().port}`;

const BLOCKS = {
  rust: '#![feature(never_type)]\n# let hidden = 1;\nprintln!("Fired");',
  "rust,editable,edition2018": 'fn main() {\n    println!("Glazed");\n}',
  "rust,ignore,mdbook-runnable": "oops",
  "rust,ignore": "a",
  "rust,noplayground": "a",
  "rust,no_run": "a",
  toml: "a = 1",
};
const PAGE = `# Kiln\n\n${Object.entries(BLOCKS)
  .map(([info, text]) => `\`\`\`${info}\n${text}\n\`\`\`\n`)
  .join("\n")}`;

const book = (options) =>
  buildSite({
    "book.toml": `[rust]\nedition = "2021"\n[output.html.playground]\n${options}`,
    "trifold.toml": `playground = "${url}"`,
    "src/SUMMARY.md": "- [Kiln](index.md)",
    "src/index.md": PAGE,
  });
const editable = book("editable = true\nline-numbers = true");

/** Opens the home page. Only the stand-in may be asked for anything, and only from `body` on. */
async function withHome(root, body) {
  requests.length = 0;
  await withPage(root, {}, async ({ page, visit, problems }) => {
    await visit("index.html");
    assert.deepEqual(problems, []);
    const blocks = page.locator(".code");
    const having = async (name) => {
      const counts = (await blocks.all()).map((block) => block.getByRole("button", { name }).count());
      return (await Promise.all(counts)).flatMap((count, index) => (count ? [index] : []));
    };
    await body({ page, blocks, having });
    problems.splice(0, Infinity, ...problems.filter((problem) => problem !== `asked ${url}/evaluate.json`));
  });
}

test("Run sends a whole program, and shows its output or its failure", async () => {
  await withHome(await serve(editable.online), async ({ page, blocks, having }) => {
    assert.deepEqual(await having("Run"), [0, 1, 2]);
    await blocks.nth(0).getByRole("button", { name: "Run" }).click();
    await blocks.nth(0).getByRole("status").getByText("Fired").waitFor();
    const code = '#![allow(unused)]\n#![feature(never_type)]\nfn main() {\nlet hidden = 1;\nprintln!("Fired");\n}\n';
    const to = "POST /evaluate.json";
    assert.deepEqual(requests, [{ to, version: "nightly", optimize: "0", edition: "2021", code, tests: false }]);
    await blocks.nth(2).getByRole("button", { name: "Run" }).click();
    await blocks.nth(2).locator(".tf-failure", { hasText: "cannot find <oops>" }).waitFor();

    await page.evaluate(axe.source);
    assert.deepEqual((await page.evaluate(() => window.axe.run())).violations, []);
  });
});

test("an editable block is changed, run by keyboard and reset", async () => {
  await withHome(await serve(editable.online), async ({ page, blocks }) => {
    const [field, output] = [page.getByRole("textbox"), blocks.nth(1).getByRole("status")];
    await field.fill("fn main() {");
    await page.keyboard.type('\nprintln!("Mine") }');
    await page.keyboard.press("Control+Enter");
    await output.getByText("Mine").waitFor();
    const { version, edition, code } = requests[0];
    assert.deepEqual([version, edition, code], ["stable", "2018", 'fn main() {\n    println!("Mine") }\n']);
    assert.equal(await blocks.nth(1).locator("[data-line='2'] .st").textContent(), '"Mine"');

    for (const [text, answer] of [["let a = 1;", "No output"], ["hang_up", "did not answer"]]) {
      await field.fill(text);
      await page.keyboard.press("Control+Enter");
      await output.getByText(answer).waitFor();
    }
    await page.getByRole("button", { name: "Reset" }).click();
    assert.equal(await field.inputValue(), BLOCKS["rust,editable,edition2018"]);
    assert.equal(await output.textContent(), "");
  });
});

test("the offline tree has no Run button", () =>
  withHome(`${pathToFileURL(editable.offline)}/`, async ({ page, having }) => {
    assert.deepEqual([await having("Run"), await having("Reset")], [[], [1]]);
    await page.getByRole("textbox").press("Control+Enter");
    assert.equal(await page.locator(".tf-output").count(), 0);
  }));

test("the settings choose which blocks have which buttons", async () => {
  const folder = (setting) => buildSite({ "trifold.toml": setting, "index.md": PAGE });
  for (const [site, run, reset, copy] of [
    [book("runnable = false\ncopyable = false"), [2], [], 0],
    [folder(`playground = "${url}"`), [0, 1, 2], [1], 7],
    [folder(""), [], [], 7],
  ]) {
    await withHome(await serve(site.online), async ({ having }) => {
      assert.deepEqual([await having("Run"), await having("Reset"), (await having("Copy")).length], [run, reset, copy]);
    });
  }
});
