// How statuses and their counts look.

import { element, span } from "./dom.js";
import { formatCount, formatDuration } from "./format.js";
import { run } from "./model.js";

/**
 * Worst first. Each status has a symbol so that colour is never the only sign.
 * @type {Record<string, string>}
 */
export const STATUS_SYMBOLS = {
  failed: "✕",
  ambiguous: "≈",
  undefined: "?",
  pending: "…",
  "failed as expected": "⊘",
  flaky: "↻",
  passed: "✓",
  skipped: "–",
  ignored: "/",
  "not run": "·",
};
export const STATUSES = Object.keys(STATUS_SYMBOLS);

/**
 * A dry run skips all that it could run, which is no result.
 * @param {string | undefined} status @returns {status is string}
 */
export const isResult = (status) => status !== undefined && !(run.isDryRun && status === "skipped");

/** @param {string | undefined} status */
export function statusIcon(status) {
  if (!isResult(status)) return null;
  return element("span", { class: "icon", "data-status": status, role: "img", "aria-label": status, title: status }, STATUS_SYMBOLS[status]);
}

/** @param {string} status */
export const statusBadge = (status) =>
  isResult(status) && status !== "passed" && element("span", { class: "badge", "data-status": status }, status);

/**
 * How many scenarios have each status that any has, worst first.
 * @param {Scenario[]} scenarios
 */
export function countStatuses(scenarios) {
  const counts = new Map(STATUSES.map((status) => [status, 0]));
  for (const { status } of scenarios) counts.set(status, (counts.get(status) ?? 0) + 1);
  return new Map([...counts].filter(([status, count]) => count > 0 && isResult(status)));
}

/** @param {Scenario[]} scenarios */
export const describeStatuses = (scenarios) =>
  Array.from(countStatuses(scenarios), ([status, count]) => `${formatCount(count)} ${status}`).join(", ");

/** @param {Scenario[]} scenarios */
export function statusBar(scenarios) {
  if (run.isDryRun || scenarios.length === 0) return null;
  const segments = Array.from(countStatuses(scenarios), ([status, count]) => {
    const segment = element("span", { "data-status": status, title: `${formatCount(count)} ${status}` });
    segment.style.flexGrow = String(count);
    return segment;
  });
  return element("div", { class: "status-bar", role: "img", "aria-label": describeStatuses(scenarios) }, segments);
}

/** @param {number} ms */
export const durationLabel = (ms) => span("duration", formatDuration(ms));

/** @param {string[]} tags */
export const tagLabels = (tags = []) => tags.flatMap((tag) => [" ", span("tag", tag)]);
