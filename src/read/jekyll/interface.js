// What a site's own scripts may call of just-the-docs' script.
/** @typedef {(target: EventTarget | null, type: string, listener: EventListener) => void} Hook */
Object.assign(window, {
  jtd: {
    /** @type {Hook} */
    addEvent: (target, type, listener) => target?.addEventListener(type, listener),
    /** @type {Hook} */
    removeEvent: (target, type, listener) => target?.removeEventListener(type, listener),
    /** @param {() => void} run */
    onReady: (run) =>
      document.readyState === "loading" ? addEventListener("DOMContentLoaded", run) : run(),
    getTheme: () =>
      document.documentElement.dataset.theme ??
      (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"),
    /** @param {string} name */
    setTheme: (name) => (document.documentElement.dataset.theme = /dark/.test(name) ? "dark" : "light"),
  },
});
