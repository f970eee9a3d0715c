// The steps that took longest.

import { address } from "./address.js";
import { disclosure } from "./blocks.js";
import { div, element, span } from "./dom.js";
import { percent } from "./format.js";
import { addressOf, featureName, resultsOf } from "./model.js";
import { noteOpen, renderResults } from "./results.js";
import { durationLabel, statusIcon } from "./status.js";
import { entryTitle, hasRun } from "./steps.js";

const SLOWEST_STEP_COUNT = 25;

/** @param {Scenario[]} scenarios */
function slowestSteps(scenarios) {
  const attempts = scenarios.flatMap((scenario) => scenario.attempts.map(({ durationMs }, number) => ({ scenario, number, durationMs })));
  /** @type {{scenario: Scenario, number: number, entry: Entry, ms: number}[]} */
  let slowest = [];
  for (const { scenario, number, durationMs } of attempts.sort((a, b) => b.durationMs - a.durationMs)) {
    // No step takes longer than its attempt, so the rest need not be read.
    const toBeat = slowest[SLOWEST_STEP_COUNT - 1]?.ms ?? -1;
    if (durationMs <= toBeat) break;
    const steps = resultsOf(scenario).attempts[number].entries
      .map((entry) => ({ scenario, number, entry, ms: entry.durationMs ?? 0 }))
      .filter(({ entry, ms }) => entry.line !== undefined && hasRun(entry) && ms > toBeat);
    if (steps.length > 0) slowest = [...slowest, ...steps].sort((a, b) => b.ms - a.ms).slice(0, SLOWEST_STEP_COUNT);
  }
  return slowest;
}

/** @param {Scenario[]} scenarios */
export function renderSlowestSteps(scenarios) {
  const slowest = slowestSteps(scenarios);
  if (slowest.length === 0) return element("p", { class: "empty" }, "No steps that ran.");
  // A scenario may have several steps here, and only the first is opened for it.
  const addressed = slowest.find(({ scenario, number }) =>
    addressOf(scenario) === address.at && [String(number + 1), ""].includes(address.attempt));

  return div("", slowest.map((step, rank) => {
    const { scenario, number, entry, ms } = step;
    const meter = span("");
    meter.style.width = percent(ms, slowest[0].ms);
    const attempt = scenario.attempts.length > 1 ? ` (attempt ${number + 1})` : "";
    const summary = [
      statusIcon(entry.status),
      span("name", span("step-title", entryTitle(entry)), element("small", { class: "muted" }, `${featureName(scenario.feature)} › ${scenario.name}${attempt}`)),
      span("facts", entry.definition && span("place definition", entry.definition), span("meter", meter), durationLabel(ms)),
    ];
    const attributes = { class: "row", "data-at": step === addressed ? address.at : undefined };
    const row = disclosure(attributes, summary, () => renderResults(scenario, number), step === addressed);
    row.classList.toggle("first", rank === 0);
    row.classList.toggle("last", rank === slowest.length - 1);
    row.firstChild?.addEventListener("click", () => noteOpen(scenario, !row.open, number));
    return row;
  }));
}
