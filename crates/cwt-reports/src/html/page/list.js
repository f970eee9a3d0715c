// The list of scenarios: failures by their cause, then flaky ones, then the rest by feature.

import { address, filteredHrefOf } from "./address.js";
import { causeText, groupByCause, renderCauses } from "./causes.js";
import { div, element, span } from "./dom.js";
import { formatCount, plural } from "./format.js";
import { lazily } from "./lazy.js";
import { featureName, findPlace, isFailure, memberOf } from "./model.js";
import { isOpen, renderRow, scenarioLink } from "./results.js";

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
const causeHeading = (members) => element("h3", { class: "cause", "data-status": members[0].status },
  `${plural(members.length, "scenario")} with one cause`,
  element("code", {}, causeText(members[0])));

/** @param {Scenario[]} failures @returns {Group[]} */
function failureGroups(failures) {
  const causes = groupByCause(failures);
  /** @type {{members: Scenario[], isShared: boolean}[]} Neighbours that each have a cause of their own are one section. */
  const sections = [];
  for (const members of causes) {
    const last = sections.at(-1);
    if (members.length === 1 && last && !last.isShared) last.members.push(members[0]);
    else sections.push({ members: [...members], isShared: members.length > 1 });
  }
  /** @param {Scenario[]} members */
  const ownHeading = ({ length }) => element("h3", { class: "cause" }, length === 1 ? "With a cause of its own" : "Each with a cause of its own");
  return sections.map(({ members, isShared }, position) => ({
    heading: () => [
      position === 0 && groupHeading("Needs attention", failures.length),
      position === 0 && causes.length > 1 && renderCauses(causes),
      isShared ? causeHeading(members) : causes.length > 1 && ownHeading(members),
    ],
    members,
    openCount: isShared ? 1 : Infinity,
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
    // A summary is a button, which must not have a link in it.
    const linked = div("linked", row, scenarioLink(scenario, "scenarios"));
    return position === 0 ? [...group.heading(), linked] : linked;
  }

  return div("list", lazily(rows, renderItem, {
    stretch: 8,
    height: ({ group, position }) => (position < group.openCount ? OPEN_ROW_HEIGHT : ROW_HEIGHT),
    isWanted: ({ scenario }) => scenario.feature === wanted?.feature && scenario.line === wanted.line,
  }));
}
