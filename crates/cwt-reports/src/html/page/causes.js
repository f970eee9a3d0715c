// Failures by their cause, and the line for each cause that a failed run starts with.

import { filteredHrefOf } from "./address.js";
import { ANSI_STYLE, disclosure } from "./blocks.js";
import { div, element, span } from "./dom.js";
import { formatCount, plural } from "./format.js";
import { lazily } from "./lazy.js";
import { addressOf, featureName, memberOf, resultsOf } from "./model.js";
import { scenarioTitle } from "./results.js";
import { STATUSES, statusIcon } from "./status.js";

const CAUSE_LENGTH = 200;
const CAUSE_LINE_HEIGHT = 30;
// More would push the failures themselves far out of sight.
const LISTED_CAUSES = 20;

/**
 * The scenarios of each cause. The worst status is first, so that many steps that are not written yet cannot bury one real
 * failure. Then the cause with more scenarios is.
 * @param {Scenario[]} failures
 */
export const groupByCause = (failures) => [...Map.groupBy(failures, (scenario) => scenario.cause ?? scenario).values()]
  .sort((a, b) => STATUSES.indexOf(a[0].status) - STATUSES.indexOf(b[0].status) || b.length - a.length);

/**
 * The start of why it has failed, on one line. Many messages have the same first line, so it goes on past that.
 * @param {Scenario} scenario
 */
export function causeText(scenario) {
  const failure = resultsOf(scenario).attempts.at(-1)?.entries.find(({ status }) => status === scenario.status);
  const { message = "", diff = null } = failure?.details?.[0] ?? {};
  const lines = message.replace(ANSI_STYLE, "").split("\n").filter((_, number) => diff?.[number] !== "=");
  // A comparison's message starts with its place in the feature, which would fill a phone's line.
  const reason = lines.join(" ").replace(/^\S+\.feature(\.md)?:\d+: /, "");
  const text = reason.replace(/\s+/g, " ").trim() + (failure?.status === "undefined" ? `: ${failure.text}` : "");
  return text.length > CAUSE_LENGTH ? `${text.slice(0, CAUSE_LENGTH).toWellFormed()}…` : text;
}

/** @param {Scenario[]} members They have one cause. */
function renderCauseLine([first, ...others]) {
  const text = causeText(first);
  const where = [memberOf(first.feature), featureName(first.feature)].filter(Boolean).join(" › ");
  return element("a", { class: "cause-line", href: filteredHrefOf({ view: "scenarios", at: addressOf(first) }) },
    statusIcon(first.status),
    span("scenarios", span("title", scenarioTitle(first), span("muted", ` in ${where}`)), others.length > 0 && span("count", `and ${formatCount(others.length)} more`)),
    element("code", { title: text }, text));
}

/** @param {Scenario[][]} causes */
export function renderCauses(causes) {
  const rest = causes.slice(LISTED_CAUSES);
  const renderRest = () => div("", lazily(rest, renderCauseLine, { stretch: 40, height: () => CAUSE_LINE_HEIGHT }));
  return element("nav", { id: "causes", class: "card", "aria-label": "Causes of the failures" },
    causes.slice(0, LISTED_CAUSES).map(renderCauseLine),
    rest.length > 0 && disclosure({ class: "aside" }, plural(rest.length, "more cause"), renderRest));
}
