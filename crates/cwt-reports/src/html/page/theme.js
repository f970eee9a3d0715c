// The light or dark theme. It is the reader's choice, so it is kept in the browser and not in an address that is shared.

import { byId, fill } from "./dom.js";

const THEME_KEY = "cwt-theme";

/**
 * A browser may refuse a page its storage, and then the choice lasts only until a reload.
 * @param {(storage: Storage) => void} use
 */
function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

export function setUpTheme() {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const isDark = () => (dataset.theme ? dataset.theme === "dark" : systemIsDark.matches);
  const relabel = () => fill(byId("theme"), isDark() ? "Light theme" : "Dark theme");
  withStorage((storage) => (dataset.theme = storage.getItem(THEME_KEY) ?? ""));
  byId("theme").addEventListener("click", () => {
    // Going back to the system's theme is to follow it again.
    const theme = isDark() !== systemIsDark.matches ? "" : isDark() ? "light" : "dark";
    dataset.theme = theme;
    withStorage((storage) => storage.setItem(THEME_KEY, theme));
    relabel();
  });
  systemIsDark.addEventListener("change", relabel);
  relabel();
}
