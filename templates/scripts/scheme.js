// The switch between light and dark.
{
  const button = document.querySelector(".tf-scheme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const usual = () => html.dataset.defaultTheme || (system.matches ? "dark" : "light");
  const isDark = () => (html.dataset.theme ?? usual()) === "dark";

  /** @param {string | null} choice The reader's own, if there is one. */
  const show = (choice) => {
    const theme = choice || html.dataset.defaultTheme;
    if (theme) html.dataset.theme = theme;
    else delete html.dataset.theme;
    button?.setAttribute("aria-pressed", String(isDark()));
  };
  const restore = () => show(recall("localStorage", "theme"));

  button?.addEventListener("click", () => {
    const wanted = isDark() ? "light" : "dark";
    // Switching back is no choice of its own: the page follows the system again.
    const choice = wanted === usual() ? "" : wanted;
    remember("localStorage", "theme", choice);
    show(choice);
  });
  system.addEventListener("change", restore);
  addEventListener("storage", restore);
  addEventListener("pageshow", restore);
  restore();
}
