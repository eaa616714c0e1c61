// Lets the reader change a block of Rust, and keeps it coloured.

/** The highlighter's classes, and the Rust that each is for. The first that matches wins. */
const rustTokens = Object.entries({
  co: /\/\/.*|\/\*[^]*?(?:\*\/|$)/,
  st: /\b[bc]?r(?<hashes>#*)"[^]*?(?:"\k<hashes>|$)|(?:\b[bc])?"(?:\\[^]|[^"\\])*"?|'(?:\\.[^'\n]*|[^'\\\n])'/,
  at: /#!?\[.*?\]/,
  ma: /\b\w+!(?!=)/,
  kw: /\b(?:as|async|await|break|const|continue|crate|dyn|else|enum|extern|fn|for|if|impl|in|let|loop|match|mod|move|mut|pub|ref|return|self|static|struct|super|trait|type|unsafe|use|where|while)\b/,
  nu: /\b(?:\d\w*(?:\.\d\w*)?|true|false)\b/,
  ty: /\b(?:[A-Z]\w*|[iuf](?:8|16|32|64|128|size)|bool|char|str)\b/,
  fn: /\b\w+(?=\()/,
});

const rustToken = new RegExp(`${rustTokens.map(([name, { source }]) => `(?<${name}>${source})`).join("|")}|\\w+|[^]`, "g");

/**
 * Rust as coloured lines.
 * @param {string} text
 */
function colouredLines(text) {
  const newLine = () => Object.assign(document.createElement("span"), { className: "line" });
  let line = newLine();
  const lines = [line];
  for (const { 0: token, groups } of text.matchAll(rustToken)) {
    const className = rustTokens.find(([name]) => groups?.[name] !== undefined)?.[0];
    for (const [index, textContent] of token.split("\n").entries()) {
      if (index > 0) {
        line.append("\n");
        lines.push((line = newLine()));
      }
      line.append(className ? Object.assign(document.createElement("span"), { className, textContent }) : textContent);
    }
  }
  line.append("\n");
  for (const each of lines) each.normalize();
  return lines;
}

/**
 * Lays a text field over `code`. Returns a function that undoes the reader's changes.
 * @param {HTMLElement} pre
 * @param {HTMLElement} code
 * @param {boolean} isNumbered
 */
function makeEditor(pre, code, isNumbered) {
  // The reader must be able to change all that is run.
  for (const hidden of code.querySelectorAll(".hidden-line")) hidden.replaceWith(...hidden.childNodes);
  const original = (code.textContent ?? "").replace(/\n$/, "");
  const highlighted = [...code.querySelectorAll(".line")].map((line) => line.matches(".highlighted"));
  const first = Number(code.querySelector("[data-line]")?.getAttribute("data-line") ?? (isNumbered ? 1 : NaN));

  const field = document.createElement("textarea");
  Object.assign(field, { value: original, ariaLabel: themeWord("editor"), wrap: "off", rows: 1, cols: 1 });
  Object.assign(field, { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  field.setAttribute("autocorrect", "off");

  const draw = () => {
    const lines = colouredLines(field.value);
    for (const [index, line] of lines.entries()) {
      if (first >= 0) line.dataset.line = String(first + index);
      if (highlighted[index] && field.value === original) line.classList.add("highlighted");
    }
    if (first >= 0) pre.style.setProperty("--gutter", `${String(first + lines.length - 1).length + 2}ch`);
    code.replaceChildren(...lines);
    // The field scrolls by itself in the moment before the code under it has grown.
    pre.scrollLeft += field.scrollLeft;
    field.scrollTo(0, 0);
  };

  field.addEventListener("input", draw);
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing) return;
    const line = field.value.slice(0, field.selectionStart).split("\n").at(-1) ?? "";
    const indent = `${/^\s*/.exec(line)}${/[{([]\s*$/.test(line) ? "    " : ""}`;
    // Only this way of inserting text can be undone.
    if (document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  });

  // The field stands for the code, to screen readers as well.
  code.inert = true;
  pre.removeAttribute("tabindex");
  pre.classList.add("tf-editor");
  pre.append(field);
  draw();
  return () => {
    field.value = original;
    draw();
  };
}
