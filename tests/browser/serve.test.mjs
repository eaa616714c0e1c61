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

/** Runs `body` on the home page of a preview, with a `save` function and the `source` folder. */
async function withPreview(files, body) {
  const source = writeFolder({ "trifold.toml": `baseurl = "${BASE}"`, ...files });
  const flags = ["serve", source, "--port", "0", "--quiet"];
  const server = spawn(TRIFOLD, flags, { stdio: ["ignore", "pipe", "ignore"] });
  try {
    const [line] = await once(readline.createInterface(server.stdout), "line");
    await withPage(line.match(/http:\S+/)[0], {}, async ({ page, visit }) => {
      await visit("");
      await body(page, (name, text) => fs.writeFileSync(path.join(source, name), text), source);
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

const NOTES = `# Notes\n\n${Array.from({ length: 150 }, (_, line) => `Line ${line}.\n\n`).join("")}`;

/** Runs `body` with the middle of `notes.md` in view, and checks that it ends in the same place. */
function keepsPlace(name, body) {
  test(name, () =>
    withPreview({ "index.md": "# Home\n", "notes.md": NOTES }, async (page, save, source) => {
      await page.goto(`${page.url()}notes.html`);
      const line = page.getByText("Line 70.");
      await line.evaluate((line) => line.scrollIntoView({ block: "center" }));
      const { y } = await line.boundingBox();
      await body(page, save, source);
      await page.waitForLoadState();
      assert.ok(Math.abs((await line.boundingBox()).y - y) < 2);
    }),
  );
}

keepsPlace("text that is added above does not move what is in view", async (page, save) => {
  save("notes.md", NOTES.replace("Line 3.", `${FILLER}Freshly saved.`));
  await page.getByText("Freshly saved.").waitFor();
});

keepsPlace("a page with broken front matter stays until it is mended", async (page, save) => {
  save("notes.md", `---\ntitle: [\n---\n${NOTES}`);
  await page.locator("#trifold-errors").waitFor();
  assert.equal(await page.textContent("h1"), "Notes");
  save("notes.md", `---\ntitle: Notes\n---\n${NOTES}Mended.\n`);
  await page.getByText("Mended.").waitFor();
});

keepsPlace("a page follows its file to a new name", async (page, _, source) => {
  fs.renameSync(path.join(source, "notes.md"), path.join(source, "kiln log.md"));
  await page.waitForURL(/kiln%20log/);
});

keepsPlace("a page follows the site to a new base path", async (page, save) => {
  save("trifold.toml", 'baseurl = "/elsewhere"');
  await page.waitForURL(/\/elsewhere\/notes/);
});

test("a part of a file can be asked for", () =>
  withPreview({ "index.md": "# Home\n", "wheel.mp4": "0123456789" }, async (page) => {
    const answer = await page.evaluate(async () => {
      const response = await fetch("wheel.mp4", { headers: { Range: "bytes=2-4" } });
      return [response.status, response.headers.get("Content-Range"), await response.text()];
    });
    assert.deepEqual(answer, [206, "bytes 2-4/10", "234"]);
  }));
