// What is true of the whole run, whatever the filter: its verdict, its figures, its problems and its hooks.

import { disclosure, terminalText, textBlock } from "./blocks.js";
import { byId, div, fill } from "./dom.js";
import { renderFindings } from "./findings.js";
import { formatDuration, plural, printable } from "./format.js";
import { allFeatures, allScenarios, isFailure, run } from "./model.js";
import { STATUS_SYMBOLS, isResult, statusBar } from "./status.js";
import { renderEntries } from "./steps.js";

function showHeadline() {
  const status = !run.success ? "failed" : run.isDryRun ? "skipped" : "passed";
  document.title = printable(isResult(status) ? `${STATUS_SYMBOLS[status]} ${run.title}` : run.title);
  fill(byId("title"), run.title || "Test report");
  fill(byId("verdict"), !run.isDryRun ? status : run.success ? "dry run" : "dry run failed");
  byId("verdict").dataset.status = status;
  const threads = new Set(allScenarios.flatMap(({ attempts }) => attempts.map(({ worker }) => worker))).size;
  fill(byId("facts"), [
    plural(allFeatures.length, "feature"),
    plural(allScenarios.length, "scenario"),
    run.passRate,
    run.checks,
    !run.isDryRun && formatDuration(run.durationMs) + (threads > 0 ? ` on ${plural(threads, "thread")}` : ""),
    new Date(run.startedMs).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" }),
  ].filter(Boolean).join(" · "));
  fill(byId("status-bar"), statusBar(allScenarios));
}

/** Errors are always in sight. Warnings and hooks that have passed are folded away. */
function showProblems() {
  /** @param {{text: string, isError: boolean}} problem */
  const block = ({ text, isError }) => textBlock(isError ? "problem error" : "problem", text.trimEnd(), terminalText);
  const warnings = run.problems.filter(({ isError }) => !isError);
  const hooks = run.hooks.filter(({ status }) => isResult(status));
  const failure = hooks.find(isFailure);
  const hooksTitle = failure ? "A hook of the whole run has failed" : `${plural(hooks.length, "hook")} of the whole run`;
  const hooksAttributes = { id: "run-hooks", class: "aside", "data-status": failure?.status };
  const hooksFold = hooks.length > 0 &&
    disclosure(hooksAttributes, hooksTitle, () => div("card", renderEntries(hooks, { path: "" })), Boolean(failure));
  fill(byId("afterword"), !failure && hooksFold);
  fill(byId("problems"),
    run.problems.filter(({ isError }) => isError).map(block),
    renderFindings(),
    warnings.length > 0 && disclosure({ id: "warnings", class: "aside" }, plural(warnings.length, "warning"), () => div("", warnings.map(block))),
    failure && hooksFold);
}

export function showHeader() {
  showHeadline();
  showProblems();
}
