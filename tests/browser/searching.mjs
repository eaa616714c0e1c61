// Uses the search box as a reader does.

export const box = (page) => page.getByRole("combobox");
export const options = (page) => page.locator("[role=listbox] a");
export const status = (page) => page.locator(".tf-search [role=status]");

/** Types a query, and returns the names of the pages that it finds. */
export async function find(page, query) {
  await box(page).fill("");
  await page.locator(".tf-search-popup").waitFor({ state: "hidden" });
  await box(page).fill(query);
  await status(page).filter({ hasNotText: "Searching" }).waitFor();
  const links = await options(page).evaluateAll((all) => all.map((link) => link.pathname));
  return links.map((link) => decodeURIComponent(link.split("/").pop() || "index").replace(".html", ""));
}
