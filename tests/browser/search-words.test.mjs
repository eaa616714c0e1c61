// Checks that a query is split by the same table of examples as the index.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import vm from "node:vm";

const read = (file) => fs.readFileSync(new URL(file, import.meta.url), "utf8").replaceAll("\r\n", "\n");

const script = read("../../templates/search/words.js");
const { splitWords, phraseOf, bucketOf } = vm.runInNewContext(`${script}; ({ splitWords, phraseOf, bucketOf })`);

test("queries are split as the index is", () => {
  const examples = [...read("../spec/words.txt").matchAll(/@@ example\n(.*?)@@ gives\n(.*?)@@ end/gs)];
  assert.ok(examples.length > 10);
  for (const [, text, expected] of examples) {
    const terms = splitWords(text).flatMap(({ word, pieces, pair }) => {
      return [word, ...pieces.map((piece) => `(${piece})`), ...(pair ? [`[${pair}]`] : [])];
    });
    const phrase = phraseOf(text);
    assert.equal(`${terms.join(" ")}\n${phrase} ${bucketOf(phrase)}\n`, expected);
  }
});
