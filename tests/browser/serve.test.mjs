// `trifold serve`, as seen from a browser that has one of its pages open.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { test } from "node:test";

import { BASE, TRIFOLD, withPage, writeFolder } from "./harness.mjs";

const FILLER = "Filler.\n\n".repeat(200);

/** Runs `body` on the home page of a preview, with a `save` function for its sources. */
async function withPreview(files, body) {
  const source = writeFolder(files);
  const flags = ["serve", source, "--port", "0", "--baseurl", BASE, "--quiet"];
  const server = spawn(TRIFOLD, flags, { stdio: ["ignore", "pipe", "ignore"] });
  try {
    const [line] = await once(readline.createInterface(server.stdout), "line");
    await withPage(line.match(/http:\S+/)[0], {}, async ({ page, visit }) => {
      await visit("");
      await body(page, (name, text) => fs.writeFileSync(path.join(source, name), text));
    });
  } finally {
    server.kill();
    await once(server, "exit");
  }
}

test("saving a page reloads it where it was scrolled to", () =>
  withPreview({ "index.md": `# Home\n\n${FILLER}` }, async (page, save) => {
    await page.evaluate(() => scrollTo({ top: 1500, behavior: "instant" }));
    save("index.md", `# Home\n\n${FILLER}Freshly saved.\n`);
    await page.getByText("Freshly saved.").waitFor();
    await page.waitForFunction(() => scrollY === 1500);
  }));

test("an error is shown as text over the last good page, until it is mended", () =>
  withPreview({ "index.md": "# Home\n" }, async (page, save) => {
    save("trifold.toml", "title = </script><b>");
    const errors = page.locator("#trifold-errors");
    assert.match(await errors.textContent(), /invalid TOML.*<\/script><b>/s);
    await page.reload();
    assert.match(await errors.textContent(), /<\/script><b>/);
    assert.equal(await page.textContent("h1"), "Home");

    save("trifold.toml", "");
    await errors.waitFor({ state: "detached" });
  }));
