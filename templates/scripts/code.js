// Gives each code block a button that copies it, and one that shows its hidden lines.
{
  const status = document.createElement("div");
  Object.assign(status, { className: "tf-status", role: "status" });
  document.querySelector("main")?.append(status);

  /**
   * What the reader sees of a block, without the prompts of a shell.
   * @param {HTMLElement} code
   */
  const visibleText = (code) => {
    const copy = /** @type {HTMLElement} */ (code.cloneNode(true));
    for (const part of copy.querySelectorAll("[hidden], .pr, textarea")) part.remove();
    return (copy.textContent ?? "").replace(/\n$/, "");
  };

  /** @param {string} text */
  const copyText = async (text) => {
    try {
      await navigator.clipboard.writeText(text);
      return true;
    } catch {
      // A page served over plain HTTP has only the older way.
      /** @param {ClipboardEvent} event */
      const supply = (event) => {
        event.clipboardData?.setData("text/plain", text);
        event.preventDefault();
      };
      document.addEventListener("copy", supply);
      const copied = document.execCommand("copy");
      document.removeEventListener("copy", supply);
      return copied;
    }
  };

  /** @param {HTMLElement} code */
  const copyButton = (code) => {
    const button = makeButton("tf-button tf-copy", themeWord("copy"));
    button.title = themeWord("copy");
    button.addEventListener("click", async () => {
      // A block with prompts and output says which part of it was typed.
      const copied = await copyText(code.parentElement?.dataset.copy ?? visibleText(code));
      button.classList.toggle("tf-done", copied);
      status.textContent = copied ? themeWord("copied") : themeWord("copy_failed");
      setTimeout(() => {
        button.classList.remove("tf-done");
        status.textContent = "";
      }, 1500);
    });
    return button;
  };

  /** @param {NodeListOf<Element>} lines */
  const revealButton = (lines) => {
    const button = makeButton("tf-button tf-reveal", themeWord("show_hidden"));
    Object.assign(button, { title: themeWord("show_hidden"), ariaPressed: "false" });
    button.addEventListener("click", () => {
      const show = button.ariaPressed === "false";
      button.ariaPressed = String(show);
      for (const line of lines) line.toggleAttribute("hidden", !show);
    });
    return button;
  };

  for (const code of document.querySelectorAll("pre")) {
    if (!code.parentElement?.matches("div.code")) continue;
    const tools = document.createElement("div");
    tools.className = "tf-tools";
    const lines = code.querySelectorAll(".hidden-line");
    if (lines.length) tools.append(revealButton(lines));
    tools.append(copyButton(code));
    code.after(tools);
  }
}
