// What a site's own scripts may call of its old theme.
window.jtd = {
  addEvent: (target, type, listener) => target?.addEventListener(type, listener),
  removeEvent: (target, type, listener) => target?.removeEventListener(type, listener),
  onReady: (run) => (document.readyState === "loading" ? addEventListener("DOMContentLoaded", run) : run()),
  getTheme: () =>
    document.documentElement.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"),
  setTheme: (name) => (document.documentElement.dataset.theme = /dark/.test(name) ? "dark" : "light"),
};
