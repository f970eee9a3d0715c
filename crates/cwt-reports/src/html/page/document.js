// One feature as it is written, with the results in their places.

import { address, hrefOf } from "./address.js";
import { scrollingTable } from "./blocks.js";
import { button, div, element, fill, span } from "./dom.js";
import { formatCount, plural } from "./format.js";
import { highlight } from "./highlight.js";
import { lazily } from "./lazy.js";
import { renderMarkdown } from "./markdown.js";
import { addressOf, featureName, findPlace, headingsOf, isFailure, memberOf, run, writtenOf } from "./model.js";
import { isOpen, noteOpen, renderBriefResults, renderFailure, renderResults, scenarioLink } from "./results.js";
import { keptEmptyParts } from "./search.js";
import { countStatuses, describeStatuses, isResult, statusBadge, statusBar, statusIcon, tagLabels } from "./status.js";
import { renderEntries, templateText } from "./steps.js";

export const SCENARIO_HEIGHT = 130;
const EXAMPLE_HEIGHT = 33;

/**
 * @typedef {object} Reading
 * @property {Feature} feature
 * @property {Map<number, Scenario>} shown The scenarios that the filter keeps, by their lines.
 * @property {Set<Part>} empty The headings without scenarios that it keeps.
 * @property {Part[]} wanted The headings above the place that the address leads to.
 */

/** @param {Part} part @param {Reading} reading @returns {Scenario[]} */
function scenariosIn(part, reading) {
  const own = (part.rows ?? [part]).flatMap(({ line }) => reading.shown.get(line) ?? []);
  return part.parts ? part.parts.flatMap((inner) => scenariosIn(inner, reading)) : own;
}

/** @param {Part} part @param {Reading} reading @returns {boolean} */
function hasShown(part, reading) {
  if (reading.empty.has(part)) return true;
  return part.parts?.some((inner) => hasShown(inner, reading)) ?? (part.rows ?? [part]).some(({ line }) => reading.shown.has(line));
}

/** @param {Part} part @param {Reading} reading */
const shownParts = (part, reading) => part.parts?.filter((inner) => inner.kind === "background" || hasShown(inner, reading)) ?? [];

/** @param {Part} part @param {Reading} reading @param {{icon?: Piece, facts?: Child, placeholders?: string[]}} extras */
function renderHeading(part, { feature }, { icon, facts, placeholders } = {}) {
  const level = headingsOf({ feature, line: part.line }).length + 1;
  const href = hrefOf(part.kind === "feature" ? { feature: feature.address } : { at: addressOf({ feature, line: part.line }) });
  const name = part.kind === "feature" ? featureName(feature) : part.name;
  return [
    div("heading",
      icon,
      element(`h${level}`, { class: "name" },
        element("a", { href }, part.keyword && span("keyword", name ? `${part.keyword}: ` : part.keyword), templateText(name, placeholders)),
        tagLabels(part.tags)),
      facts && span("facts", facts)),
    part.description && renderMarkdown(part.description),
  ];
}

/** @param {Part} part @param {Reading} reading @param {Child[]} content */
const partElement = ({ kind, line }, { feature }, ...content) =>
  element("div", { class: `part ${kind}`, "data-at": addressOf({ feature, line }) }, ...content);

/**
 * A button that shows more or less of a scenario. `show` is called now, and after each click.
 * @param {Scenario} scenario @param {(open: boolean) => void} show @param {Child} label
 */
function detailsButton(scenario, show, label) {
  let open = isOpen(scenario, false);
  const control = button({ class: "quiet opener", "aria-expanded": open }, () => {
    open = !open;
    control.setAttribute("aria-expanded", String(open));
    noteOpen(scenario, open);
    show(open);
  }, label);
  show(open);
  return control;
}

/** @param {Part} part @param {Reading} reading @param {Scenario} scenario */
function renderPlainScenario(part, reading, scenario) {
  const body = div("");
  const show = (/** @type {boolean} */ open) => fill(body, highlight(open ? renderResults(scenario) : renderBriefResults(scenario)));
  const facts = [statusBadge(scenario.status), scenarioLink(scenario), detailsButton(scenario, show, "Details")];
  return partElement(part, reading, renderHeading(part, reading, { icon: statusIcon(scenario.status), facts }), body);
}

/** @param {Scenario} scenario @param {string[]} cells @param {boolean} showsFailure Whether it does so even when closed. */
function renderExample(scenario, cells, showsFailure) {
  const { status } = scenario;
  const body = element("td", { colspan: cells.length + 1 });
  const details = element("tr", { class: "example-results" }, body);
  /** @param {boolean} open */
  function show(open) {
    details.hidden = !open && !showsFailure;
    if (!details.hidden) fill(body, highlight(open ? renderResults(scenario) : renderFailure(scenario)));
  }
  const label = isResult(status) ? [statusIcon(status), element("span", { "aria-hidden": true }, status)] : "Steps";
  return [
    element("tr", { class: "example", "data-status": status, "data-at": addressOf(scenario) },
      element("td", {}, span("controls", detailsButton(scenario, show, label), scenarioLink(scenario))),
      cells.map((cell) => element("td", {}, cell))),
    details,
  ];
}

/** @param {Part} part @param {Reading} reading */
function renderExamples(part, reading) {
  const [header, ...body] = part.rows ?? [];
  const rows = body.flatMap(({ line, cells }) => {
    const scenario = reading.shown.get(line);
    return scenario ? [{ scenario, cells }] : [];
  });
  // Each cause is told once, since the same message under every row would bury the table.
  const failures = rows.map(({ scenario }) => scenario).filter(isFailure);
  const explained = new Set(Array.from(Map.groupBy(failures, ({ cause }) => cause).values(), ([first]) => first));
  return partElement(part, reading,
    renderHeading(part, reading),
    header && scrollingTable("examples-table",
      element("thead", {}, element("tr", {},
        element("th", { class: "muted" }, run.isDryRun ? "Example" : "Result"),
        header.cells.map((cell) => element("th", {}, cell)))),
      lazily(rows, ({ scenario, cells }) => renderExample(scenario, cells, explained.has(scenario)), {
        tag: "tbody",
        stretch: 50,
        height: () => EXAMPLE_HEIGHT,
        isWanted: ({ scenario }) => addressOf(scenario) === address.at,
      })));
}

/** @param {Part} part @param {Reading} reading */
function renderOutline(part, reading) {
  const placeholders = part.parts?.flatMap(({ rows }) => rows?.[0].cells ?? []);
  const scenarios = scenariosIn(part, reading);
  const [worst] = countStatuses(scenarios).keys();
  return partElement(part, reading,
    renderHeading(part, reading, { icon: statusIcon(worst), facts: span("muted", describeStatuses(scenarios)), placeholders }),
    renderEntries(part.steps ?? [], { feature: reading.feature, placeholders }),
    shownParts(part, reading).map((examples) => renderExamples(examples, reading)));
}

/** @param {Part} part @param {Reading} reading @returns {HTMLElement} */
function renderPart(part, reading) {
  const scenario = reading.shown.get(part.line);
  if (scenario) return renderPlainScenario(part, reading, scenario);
  if (part.kind === "scenario") return renderOutline(part, reading);
  const content = part.kind === "rule" ? renderPartsOf(part, reading) : renderEntries(part.steps ?? [], { feature: reading.feature });
  return partElement(part, reading, renderHeading(part, reading), content);
}

/** @param {Part} part @param {Reading} reading */
function renderPartsOf(part, reading) {
  return lazily(shownParts(part, reading), (inner) => renderPart(inner, reading), {
    stretch: 8,
    height: ({ parts }) => SCENARIO_HEIGHT * (1 + (parts?.length ?? 0)),
    isWanted: (inner) => reading.wanted.includes(inner),
  });
}

/** @param {Feature} feature @param {Scenario[]} scenarios Those of its scenarios that the filter keeps. */
export function renderFeature(feature, scenarios) {
  const [written, place] = [writtenOf(feature), findPlace(address.at)];
  const shown = new Map(scenarios.map((scenario) => [scenario.line, scenario]));
  const reading = { feature, shown, empty: new Set(keptEmptyParts(feature)), wanted: place ? headingsOf(place) : [] };
  const [heading, description] = renderHeading(written, reading);
  const total = plural(feature.scenarios.length, "scenario");
  const count = scenarios.length < feature.scenarios.length ? `${formatCount(scenarios.length)} of ${total}` : total;
  return element("article", { class: "card feature", "data-at": addressOf({ feature, line: written.line }) },
    div("place", [memberOf(feature), feature.path].filter(Boolean).join(" › ")),
    heading,
    div("tally", statusBar(scenarios), span("muted", [count, describeStatuses(scenarios)].filter(Boolean).join(": "))),
    description,
    renderPartsOf(written, reading));
}
