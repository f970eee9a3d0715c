// The list of scenarios: failures by their cause, then flaky ones, then the rest by feature.

import { address, filteredHrefOf } from "./address.js";
import { ANSI_STYLE } from "./blocks.js";
import { div, element, span } from "./dom.js";
import { formatCount, plural } from "./format.js";
import { lazily } from "./lazy.js";
import { featureName, findPlace, isFailure, memberOf, resultsOf } from "./model.js";
import { isOpen, renderRow } from "./results.js";
import { STATUSES } from "./status.js";

const ROW_HEIGHT = 39;
const OPEN_ROW_HEIGHT = 300;

/**
 * @typedef {object} Group
 * @property {() => Piece[]} heading
 * @property {Scenario[]} members
 * @property {number} openCount How many of its first members start open.
 * @property {boolean} namesFeature
 */

/** @param {Child} title @param {number} count @param {Piece} [aside] */
const groupHeading = (title, count, aside) =>
  element("h2", { class: "group" }, span("name", title, " ", span("count", formatCount(count))), aside);

/** @param {Scenario[]} members They have one cause. */
function causeHeading(members) {
  const failure = resultsOf(members[0]).attempts.at(-1)?.entries.find(({ status }) => status === members[0].status);
  const firstLine = failure?.details?.[0]?.message.replace(ANSI_STYLE, "").trim().split("\n")[0];
  const message = failure?.status === "undefined" ? `${firstLine}: ${failure.text}` : firstLine;
  return element("h3", { class: "cause", "data-status": members[0].status },
    `${plural(members.length, "scenario")} with one cause`,
    message && element("code", {}, message));
}

/** @param {Scenario[]} failures @returns {Group[]} */
function failureGroups(failures) {
  failures.sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
  const causes = [...Map.groupBy(failures, (scenario) => scenario.cause ?? scenario).values()];
  const shared = causes.filter(({ length }) => length > 1).sort((a, b) => b.length - a.length);
  const alone = causes.filter(({ length }) => length === 1).flat();
  const sections = [...shared, alone].filter(({ length }) => length > 0);
  // Many steps that are not written yet must not bury one real failure.
  sections.sort((a, b) => STATUSES.indexOf(a[0].status) - STATUSES.indexOf(b[0].status));
  const others = () => shared.length > 0 && element("h3", { class: "cause" }, alone.length === 1 ? "With a cause of its own" : "Each with a cause of its own");
  return sections.map((members, position) => ({
    heading: () => [
      position === 0 && groupHeading("Needs attention", failures.length),
      members === alone ? others() : causeHeading(members),
    ],
    members,
    openCount: members === alone ? Infinity : 1,
    namesFeature: true,
  }));
}

/** @param {Feature} feature @param {Scenario[]} members @returns {Group} */
function featureGroup(feature, members) {
  const member = memberOf(feature);
  const link = () => element("a", { href: filteredHrefOf({ view: "features", feature: feature.address }) }, featureName(feature));
  const heading = () => [groupHeading([member && span("muted", `${member} › `), link()], members.length, span("place", feature.path))];
  return { heading, members, openCount: 0, namesFeature: false };
}

/** @param {Scenario[]} scenarios */
export function renderList(scenarios) {
  if (scenarios.length === 0) return element("p", { class: "empty" }, "No scenarios to show.");
  const flaky = scenarios.filter(({ status }) => status === "flaky");
  const rest = scenarios.filter((scenario) => !isFailure(scenario) && scenario.status !== "flaky");
  /** @type {Group[]} */
  const groups = [
    ...failureGroups(scenarios.filter(isFailure)),
    { heading: () => [groupHeading("Passed after a retry", flaky.length)], members: flaky, openCount: 0, namesFeature: true },
    ...Array.from(Map.groupBy(rest, ({ feature }) => feature), ([feature, members]) => featureGroup(feature, members)),
  ];
  const rows = groups.flatMap((group) => group.members.map((scenario, position) => ({ group, scenario, position })));
  const wanted = findPlace(address.at);

  /** @param {typeof rows[number]} item */
  function renderItem({ group, scenario, position }) {
    const open = isOpen(scenario, position < group.openCount || scenarios.length === 1);
    const row = renderRow(scenario, { open, namesFeature: group.namesFeature });
    row.classList.toggle("first", position === 0);
    row.classList.toggle("last", position === group.members.length - 1);
    return position === 0 ? [...group.heading(), row] : row;
  }

  return div("list", lazily(rows, renderItem, {
    stretch: 8,
    height: ({ group, position }) => (position < group.openCount ? OPEN_ROW_HEIGHT : ROW_HEIGHT),
    isWanted: ({ scenario }) => scenario.feature === wanted?.feature && scenario.line === wanted.line,
  }));
}
