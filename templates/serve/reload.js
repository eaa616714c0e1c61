// Keeps a previewed page current: reloads it when the site changes, and shows a build's errors.
{
  const { news, bulletin = "", status } = document.currentScript?.dataset ?? {};
  /** @type {{ id: string, edition: string, errors: string }} */
  let seen = JSON.parse(bulletin);

  const panel = document.createElement("div");
  Object.assign(panel, { id: "trifold-errors", role: "alert", dir: "ltr", tabIndex: 0 });
  panel.style.cssText = `position: fixed; inset: auto 0 0; z-index: 2147483647; max-height: 60vh;
    overflow: auto; padding: 1rem 1.5rem; border-top: 4px solid #f66; background: #1c1416;
    color: #fee; font: 14px/1.45 ui-monospace, monospace; white-space: pre-wrap`;

  const close = document.createElement("button");
  close.textContent = "Close";
  close.style.cssText = `float: right; padding: 0.2rem 0.7rem; border: 1px solid;
    border-radius: 4px; background: none; color: inherit; font: inherit; cursor: pointer`;
  close.addEventListener("click", () => panel.remove());

  /** @param {string} errors */
  const showErrors = (errors) => {
    panel.replaceChildren(close, errors);
    if (errors) document.body.append(panel);
    else panel.remove();
  };

  /** Whether the server has this page, here or where it has moved to. */
  const isServed = async () => {
    const response = await fetch(`${news}/serves?${location.pathname}`, { cache: "no-store" });
    return response.json();
  };

  /** @param {AbortSignal} signal */
  const follow = async (signal) => {
    while (!signal.aborted) {
      try {
        const response = await fetch(`${news}?${seen.id}`, { signal, cache: "no-store" });
        const latest = await response.json();
        // A page that an error has taken out of the site stays on show until that is mended.
        const hasChanged = latest.edition !== seen.edition;
        if (hasChanged && (!latest.errors || (await isServed()))) {
          if (status === "200") savePlace();
          return location.reload();
        }
        if (latest.errors !== seen.errors) showErrors(latest.errors);
        seen = { ...latest, edition: seen.edition };
      } catch {
        // The server may be restarting.
        await new Promise((resume) => setTimeout(resume, 500));
      }
    }
  };

  // A browser opens only six connections to one host, so a hidden tab gives its own up.
  let following = new AbortController();
  const followWhileVisible = () => {
    following.abort();
    following = new AbortController();
    if (!document.hidden) follow(following.signal);
  };

  showErrors(seen.errors);
  if (status === "200") restorePlace();
  document.addEventListener("visibilitychange", followWhileVisible);
  followWhileVisible();
}
