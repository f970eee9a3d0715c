// The run as it is embedded in the page. The long half of each feature and scenario is parsed when it is first needed.

import { byId } from "./dom.js";
import { placeOnOneTimeline } from "./parts.js";

const FAILURE_STATUSES = ["failed", "ambiguous", "undefined", "pending"];

/** @param {{status?: string}} result */
export const isFailure = ({ status }) => FAILURE_STATUSES.includes(status ?? "");

/**
 * Makes a function work out its answer only once for each argument.
 * @template Key, Value
 * @param {(key: Key) => Value} compute @returns {(key: Key) => Value}
 */
export function cached(compute) {
  const answers = new Map();
  return (key) => {
    if (!answers.has(key)) answers.set(key, compute(key));
    return answers.get(key);
  };
}

/** @param {Element | null} script */
const dataOf = (script) => JSON.parse(script?.textContent ?? "");

/** @param {Feature} feature */
export const folderOf = ({ path }) => path.slice(0, path.lastIndexOf("/") + 1);

/** @param {Feature} a @param {Feature} b */
function byPlace(a, b) {
  const [first, second] = [a, b].map((feature) => [feature.package, feature.suite, folderOf(feature), feature.path].join("\0"));
  return first < second ? -1 : first > second ? 1 : 0;
}

/**
 * Where two targets have run one file, the names of their suites say which is which.
 * @param {Feature[]} features
 */
function nameTargetsApart(features) {
  /** @param {Feature} feature */
  const suiteOf = (feature) => [feature.package, feature.target, feature.suite].join("\0");
  const files = Map.groupBy(features, (feature) => [feature.package, feature.suite, feature.path].join("\0"));
  const shared = [...files.values()].filter((same) => same.some(({ target }) => target !== same[0].target));
  const ambiguous = new Set(shared.flat().map(suiteOf));
  for (const feature of features.filter((candidate) => ambiguous.has(suiteOf(candidate)))) {
    feature.suite = [feature.target, feature.suite].filter(Boolean).join("::");
  }
}

/** In the order of their files, whatever order they ran in, and each with an address that no other has. */
function readFeatures() {
  /** @type {Feature[]} */
  const found = Array.from(document.querySelectorAll("script.feature"), (script) => ({ ...dataOf(script), script, scenarios: [] }));
  nameTargetsApart(found);
  const hasMembers = new Set(found.map((feature) => feature.package)).size > 1;
  const uses = new Map();
  found.sort(byPlace).forEach((feature, order) => {
    const name = [hasMembers && feature.package, feature.suite, feature.path].filter(Boolean).join("::");
    uses.set(name, (uses.get(name) ?? 0) + 1);
    Object.assign(feature, { order, address: uses.get(name) === 1 ? name : `${name}~${uses.get(name)}` });
  });
  const byScript = new Map(found.map((feature) => [feature.script, feature]));
  const featuresById = new Map();
  /** @type {{startedMs: number, attempts: Timing[]}[]} */
  const parts = [];
  for (const script of document.querySelectorAll("script.part, script.feature, script.scenario")) {
    const feature = byScript.get(script);
    if (feature) featuresById.set(feature.id, feature);
    if (script.className === "part") parts.push({ ...dataOf(script), attempts: [] });
    if (script.className !== "scenario") continue;
    const scenario = dataOf(script);
    parts.at(-1)?.attempts.push(...scenario.attempts);
    scenario.script = script;
    scenario.feature = featuresById.get(scenario.feature);
    // The page counts a scenario that needed a retry apart, so that each has one status and the counts add up.
    if (scenario.status === "passed" && scenario.attempts.length > 1) scenario.status = "flaky";
    scenario.feature.scenarios.push(scenario);
  }
  if (parts.length > 1) placeOnOneTimeline(parts);
  for (const feature of found) feature.scenarios.sort((a, b) => a.line - b.line);
  return found;
}

/** @type {Run} */
export const run = dataOf(byId("run"));
export const allFeatures = readFeatures();
export const allScenarios = allFeatures.flatMap((feature) => feature.scenarios);

/** @type {(scenario: Scenario) => Results} */
export const resultsOf = cached(({ script }) => dataOf(script.nextElementSibling));

/** @type {(feature: Feature) => Part} */
export const writtenOf = cached(({ script }) => dataOf(script.nextElementSibling));

/** @type {(feature: Feature) => Map<number, Part[]>} */
const headingsByLine = cached((feature) => {
  const headings = new Map();
  /** @param {Part} part @param {Part[]} above */
  function visit(part, above) {
    const trail = [...above, part];
    for (const { line } of [part, ...(part.rows ?? [])]) headings.set(line, trail);
    for (const inner of part.parts ?? []) visit(inner, trail);
  }
  visit(writtenOf(feature), []);
  return headings;
});

/**
 * The headings that a line stands under, from its feature's down to its own.
 * @param {{feature: Feature, line: number}} place
 */
export const headingsOf = ({ feature, line }) => headingsByLine(feature).get(line) ?? [];

/**
 * The innermost headings that have no scenario under them: a feature, a rule, or examples without a row.
 * @type {(feature: Feature) => Part[]}
 */
export const emptyPartsOf = cached((feature) => {
  /** @param {Part} part @returns {Part[]} */
  function emptyIn(part) {
    const inner = part.parts?.filter(({ kind }) => kind !== "background") ?? [];
    if (inner.length > 0) return inner.flatMap(emptyIn);
    return part.kind === "scenario" || (part.rows?.length ?? 0) > 1 ? [] : [part];
  }
  return emptyIn(writtenOf(feature));
});

/** @param {{feature: Feature, line: number}} place */
export const addressOf = ({ feature, line }) => `${feature.address}:${line}`;

/**
 * The heading or row of examples that has this address, if the report has it.
 * @param {string} at
 */
export function findPlace(at) {
  const colon = at.lastIndexOf(":");
  const feature = allFeatures.find((candidate) => candidate.address === at.slice(0, colon));
  const place = feature && { feature, line: Number(at.slice(colon + 1)) };
  return place && headingsOf(place).length > 0 ? place : undefined;
}

/** @param {Feature} feature */
export const featureName = ({ name, path }) => name || path.slice(path.lastIndexOf("/") + 1);

/**
 * The member of the workspace and the suite that a feature is in, as far as the run has several.
 * @type {(feature: Feature) => string}
 */
export const memberOf = (feature) => {
  const hasMembers = allFeatures[0].package !== allFeatures.at(-1)?.package;
  return [hasMembers && feature.package, feature.suite].filter(Boolean).join(" › ");
};
