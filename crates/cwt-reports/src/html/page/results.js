// How one scenario went: its attempts, its output and the command that runs it again.

import { address, hrefOf, noteInAddress } from "./address.js";
import { ANSI_STYLE, codeToCopy, disclosure, terminalText, textBlock } from "./blocks.js";
import { div, element, span } from "./dom.js";
import { formatDuration, plural, printable } from "./format.js";
import { hasHit } from "./highlight.js";
import { addressOf, featureName, headingsOf, isFailure, memberOf, resultsOf, run } from "./model.js";
import { bestAttempt, excerptOf, termsOf } from "./search.js";
import { durationLabel, statusBadge, statusIcon, tagLabels } from "./status.js";
import { renderEntries } from "./steps.js";

/**
 * What the reader has opened or closed, in each view, so that it stays so under another filter.
 * @type {Map<string, boolean>}
 */
const chosenOpen = new Map();

/** @param {string} at */
const choiceKey = (at) => `${address.view} ${at}`;

/** @param {Scenario} scenario @param {boolean} byDefault */
export const isOpen = (scenario, byDefault) => chosenOpen.get(choiceKey(addressOf(scenario))) ?? byDefault;

/** Opens what the address leads to. */
export const openAddressed = () => chosenOpen.set(choiceKey(address.at), true);

/**
 * The address follows the scenario that was opened last.
 * @param {Scenario} scenario @param {boolean} open @param {number} [attempt]
 */
export function noteOpen(scenario, open, attempt) {
  const at = addressOf(scenario);
  chosenOpen.set(choiceKey(at), open);
  if (open) noteInAddress({ at, attempt: attempt === undefined || scenario.attempts.length < 2 ? "" : String(attempt + 1) });
  else if (address.at === at) noteInAddress({ at: "", attempt: "" });
}

/** @param {Scenario} scenario */
export const totalTime = ({ attempts }) => attempts.reduce((sum, { durationMs }) => sum + durationMs, 0);

/**
 * The attempt that the address names, or else the one that the search has found, or else the last.
 * @param {Scenario} scenario
 */
function chosenAttempt(scenario) {
  const named = address.at === addressOf(scenario) ? Number(address.attempt) - 1 : -1;
  return scenario.attempts[named] ? named : bestAttempt(resultsOf(scenario).attempts, termsOf(address.q));
}

/** @param {Scenario} scenario @param {number} number @param {boolean} isBrief */
function renderAttempt(scenario, number, isBrief) {
  const { entries, output = "" } = resultsOf(scenario).attempts[number];
  const isFound = hasHit(output.replace(ANSI_STYLE, ""));
  const isWanted = isFound || (!isBrief && isFailure(scenario.attempts[number]));
  return div("",
    renderSteps(scenario, entries, isBrief),
    output && (isWanted || !isBrief) &&
      disclosure({ class: "aside" }, "Captured output", () => textBlock("output", output, terminalText), isWanted));
}

/** @param {Scenario} scenario @param {Entry[]} entries @param {boolean} isBrief */
function renderSteps(scenario, entries, isBrief) {
  if (!isBrief) return renderEntries(entries, { path: scenario.feature.path, feature: scenario.feature });
  // The background's steps stand above the scenario in its file, and have been shown there.
  const isTold = (/** @type {Entry} */ entry) => (entry.line ?? 0) > scenario.line || isFailure(entry) || entry.details;
  return renderEntries(entries.filter(isTold), { feature: scenario.feature });
}

/** @param {Scenario} scenario @param {number} chosen @param {boolean} isBrief */
function renderAttempts(scenario, chosen, isBrief) {
  const { attempts } = scenario;
  if (attempts.length === 0) return renderSteps(scenario, resultsOf(scenario).untried ?? [], isBrief);
  if (attempts.length === 1 || (isBrief && chosen === attempts.length - 1)) return renderAttempt(scenario, chosen, isBrief);
  return attempts.map(({ status, durationMs }, number) => {
    const title = `Attempt ${number + 1} of ${attempts.length}: ${status} after ${formatDuration(durationMs)}`;
    const attributes = { class: "aside attempt", "data-status": status };
    const fold = disclosure(attributes, title, () => renderAttempt(scenario, number, isBrief), number === chosen);
    fold.firstChild?.addEventListener("click", () => fold.open || noteOpen(scenario, true, number));
    return fold;
  });
}

/**
 * The scenario's own steps, as a reader of the feature wants them, and whatever else has gone wrong.
 * @param {Scenario} scenario
 */
export const renderBriefResults = (scenario) => div("results", renderAttempts(scenario, chosenAttempt(scenario), true));

/**
 * Only the steps and hooks that it has failed at.
 * @param {Scenario} scenario
 */
export const renderFailure = (scenario) => div("results", renderEntries(resultsOf(scenario).attempts.at(-1)?.entries.filter(isFailure) ?? [], {}));

/**
 * All that is known of it.
 * @param {Scenario} scenario @param {number} attempt The one that is open.
 */
export function renderResults(scenario, attempt = chosenAttempt(scenario)) {
  const { rerun } = resultsOf(scenario);
  const worker = run.isDryRun ? undefined : scenario.attempts[attempt]?.worker;
  return div("results",
    element("p", { class: "context" },
      element("a", { class: "place", href: hrefOf({ at: addressOf(scenario) }), title: "Show it in its feature" },
        (scenario.row ?? [scenario.feature.path, scenario.line]).join(":")),
      worker !== undefined && span("place", ` · thread\u00a0${worker + 1}`)),
    renderAttempts(scenario, attempt, false),
    rerun && codeToCopy("rerun", "Run it again", rerun));
}

/**
 * An address to share, which has none of the reader's filters.
 * @param {Scenario} scenario @param {string} [view] Without one, it leads to the scenario in its feature.
 */
export const scenarioLink = (scenario, view) =>
  element("a", { class: "permalink", href: hrefOf({ view: view ?? "", at: addressOf(scenario) }), title: printable(`Link to ${addressOf(scenario)}`) }, "Link");

/** @param {Scenario} scenario */
export function scenarioTitle(scenario) {
  const headings = headingsOf(scenario);
  const cells = headings.at(-1)?.rows?.find(({ line }) => line === scenario.line)?.cells;
  // The rows of an outline may all have one name.
  const values = cells && scenario.name === headings.at(-2)?.name && span("muted", ` (${cells.join(", ")})`);
  return [span("scenario-name", scenario.name || headings.find(({ kind }) => kind === "scenario")?.keyword), values];
}

/**
 * A line that opens to a scenario's results.
 * @param {Scenario} scenario @param {{open: boolean, namesFeature: boolean, attempt?: number}} how
 */
export function renderRow(scenario, { open, namesFeature, attempt }) {
  const { feature, status, attempts } = scenario;
  const headings = headingsOf(scenario);
  const parents = [namesFeature && memberOf(feature), namesFeature && featureName(feature), headings.find(({ kind }) => kind === "rule")?.name];
  const excerpt = excerptOf(scenario, termsOf(address.q));
  const summary = [
    statusIcon(status),
    span("name",
      parents.map((parent) => parent && span("muted", `${parent} › `)),
      scenarioTitle(scenario),
      tagLabels(scenario.tags),
      excerpt && span("excerpt", excerpt)),
    span("facts",
      attempts.length > 1 && span("badge attempts", plural(attempts.length, "attempt")),
      statusBadge(status),
      attempts.length > 0 && !run.isDryRun && durationLabel(totalTime(scenario))),
  ];
  const attributes = { class: "row", "data-status": status, "data-at": addressOf(scenario) };
  const row = disclosure(attributes, summary, () => renderResults(scenario, attempt), open);
  row.firstChild?.addEventListener("click", () => noteOpen(scenario, !row.open, attempt));
  return row;
}
