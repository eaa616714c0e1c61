// Runs a block of Rust on the Playground, and shows the result under it. Nothing is sent unasked.
{
  /**
   * The site's settings, which trifold writes above this script.
   * @type {{ url: string, runnable: boolean, editable: boolean, line_numbers: boolean, edition: string }}
   */
  const options = Reflect.get(window, "trifoldPlayground");

  /** The milliseconds after which the Playground has failed to answer. */
  const PATIENCE = 30_000;

  /** @param {Element | null} block */
  const canRun = (block) =>
    html.dataset.edition !== "offline" && block?.matches(options.runnable ? ".tf-runs, .tf-always-runs" : ".tf-always-runs");

  /**
   * A whole program. Statements get a `main` around them, under the crate's attributes.
   * @param {string} text
   */
  const program = (text) => {
    if (/fn\s+main|quick_main!/.test(text)) return text;
    const attributes = /^(?:\s*#!\[.*\n)*/.exec(text)?.[0] ?? "";
    return `#![allow(unused)]\n${attributes}fn main() {\n${text.slice(attributes.length)}}\n`;
  };

  /** @param {HTMLElement} code */
  const request = (code) => {
    const text = code.textContent ?? "";
    const tests = code.matches(".test_harness");
    return {
      version: text.includes("#![feature") ? "nightly" : "stable",
      optimize: "0",
      edition: /\bedition(\d{4})\b/.exec(code.className)?.[1] ?? options.edition,
      code: tests ? text : program(text),
      tests,
    };
  };

  /**
   * What came of running a block, as the properties of the element that shows it.
   * @param {HTMLElement} code
   */
  const evaluate = async (code) => {
    try {
      const response = await fetch(`${options.url}/evaluate.json`, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(request(code)),
        signal: AbortSignal.timeout(PATIENCE),
      });
      const { result, error } = await response.json();
      if (typeof error === "string") return { className: "tf-failure", textContent: error || themeWord("run_failed") };
      return result.trim() ? { textContent: result } : { className: "tf-remark", textContent: themeWord("no_output") };
    } catch {
      return { className: "tf-failure", textContent: themeWord("playground_failed") };
    }
  };

  /**
   * @param {string} className
   * @param {string} textContent
   * @param {() => void} onclick
   */
  const action = (className, textContent, onclick) =>
    Object.assign(document.createElement("button"), { type: "button", className, textContent, onclick });

  /**
   * @param {HTMLElement} pre
   * @param {HTMLElement} code
   * @param {Element} tools
   */
  const equip = (pre, code, tools) => {
    const output = document.createElement("div");
    Object.assign(output, { className: "tf-output", role: "status", ariaLabel: themeWord("output") });
    // An answer is shown only if nothing has been run or reset since it was asked for.
    let latest = 0;

    /** @param {object} properties */
    const show = (properties) =>
      output.replaceChildren(Object.assign(document.createElement("pre"), { tabIndex: 0 }, properties));

    const run = async () => {
      const mine = ++latest;
      show({ className: "tf-remark", textContent: themeWord("running") });
      const answer = await evaluate(code);
      if (mine === latest) show(answer);
    };

    if (options.editable && code.matches(".editable")) {
      const undo = makeEditor(pre, code, options.line_numbers);
      const reset = () => {
        latest++;
        undo();
        output.replaceChildren();
      };
      tools.querySelector(".tf-reveal")?.remove();
      tools.append(action("tf-action", themeWord("reset"), reset));
    }
    if (!canRun(pre.parentElement)) return;
    tools.append(action("tf-action tf-run", themeWord("run"), run));
    tools.after(output);
    pre.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
    });
  };

  for (const block of document.querySelectorAll(".tf-runs, .tf-always-runs, .tf-edits")) {
    const [pre, code] = [block.querySelector("pre"), block.querySelector("code")];
    const tools = block.querySelector(".tf-tools");
    if (pre && code && tools) equip(pre, code, tools);
  }
}
