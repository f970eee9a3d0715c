// The keyboard's shortcuts.

import { byId, inputById } from "./dom.js";
import { clearFilters } from "./filters.js";
import { scrollToEnd } from "./lazy.js";

/** @param {1 | -1} step */
function focusScenario(step) {
  const stops = [...byId("view").querySelectorAll(".row > summary, .opener")];
  const focused = document.activeElement ?? document.body;
  const current = stops.indexOf(focused.closest(".row, .example, .scenario")?.querySelector("summary, .opener") ?? focused);
  const next = current === -1 ? stops.find((stop) => stop.getBoundingClientRect().top >= 0) : stops[current + step];
  if (next instanceof HTMLElement) next.focus();
}

/** @param {KeyboardEvent} event */
export function handleShortcut(event) {
  // An enlarged picture has the keys to itself: Esc closes it, and nothing more.
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") {
    clearFilters();
  } else if (event.target instanceof HTMLInputElement) {
    if (event.key !== "Enter") return;
    focusScenario(1);
  } else if (event.key === "/") {
    inputById("search").focus();
    inputById("search").select();
  } else if (event.key === "End" && !event.shiftKey && !event.defaultPrevented && !document.activeElement?.matches("pre, .table")) {
    scrollToEnd();
  } else if (event.key === "j" || event.key === "k") {
    focusScenario(event.key === "j" ? 1 : -1);
  } else {
    return;
  }
  event.preventDefault();
}
