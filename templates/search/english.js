// What readers of technical English say, where its authors say something else.

/** Each line is a manual's usual word, and then those that a reader may use for it. */
const USUAL_WORDS = [
  "argument parameter param arg",
  "binary executable program",
  "configuration setting preference",
  "convert cast",
  "create make new",
  "custom own",
  "directory folder",
  "disable off",
  "documentation doc",
  "error fail failure problem",
  "example sample",
  "exclude hide omit skip ignore",
  "image picture photo",
  "install setup",
  "navigation menu sidebar",
  "option flag switch",
  "output print",
  "performance speed slow slower fast faster",
  "remove delete erase",
  "run execute launch",
  "update upgrade bump",
].map((line) => line.split(" "));

/**
 * The word that a manual is more likely to have, or nothing.
 * @param {string} word
 */
function usualWord(word) {
  return USUAL_WORDS.find((words) => words.slice(1).some((other) => word === other || word === `${other}s`))?.[0] ?? "";
}
