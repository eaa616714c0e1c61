import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", ".ci/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["templates/**/*.js", "src/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    // These files are joined, and share their top-level names. `tsc` checks those across files.
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  {
    // Tests run in Node, and hand functions to the browser.
    files: ["**/*.mjs"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
