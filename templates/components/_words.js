// Every word that the components show.

const componentWords = {
  close: "Close",
  edit: "Code that you can edit",
  enlarge: "Enlarge the image",
  failed: "The program failed",
  noOutput: "No output",
  output: "Output",
  reset: "Reset",
  run: "Run",
  running: "Running…",
  unreachable: "The Playground did not answer",
};
