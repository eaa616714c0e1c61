// Applies the reader's choices before the first paint, so that nothing flashes.
{
  const html = document.documentElement;
  html.classList.add("tf-js");
  html.dataset.defaultTheme = html.dataset.theme ?? "";
  try {
    for (const name of ["theme", "sidebar"]) {
      const choice = localStorage.getItem(`trifold-${name}`);
      if (choice) html.dataset[name] = choice;
    }
  } catch {
    // Storage may be switched off.
  }
}
