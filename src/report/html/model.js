// The run as embedded in the page, and which of its scenarios a filter keeps.

// Worst first. Each status has a symbol so that colour is never the only sign.
const STATUS_SYMBOLS = {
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
const STATUSES = Object.keys(STATUS_SYMBOLS);
const FAILURE_STATUSES = ["failed", "ambiguous", "undefined", "pending"];

const isFailure = ({ status }) => FAILURE_STATUSES.includes(status);
const isFlaky = ({ status, attempts }) => status === "passed" && attempts.length > 1;
/** "flaky" is a kind of "passed": a flaky scenario has both. */
const hasStatus = (scenario, status) => (status === "flaky" ? isFlaky(scenario) : scenario.status === status);
const placeOf = ({ path, line }) => `${path}:${line}`;

function readReport() {
  const scenarios = Array.from(document.querySelectorAll("script.scenario"), (script, index) => ({
    ...JSON.parse(script.textContent),
    index,
  }));
  return { run: JSON.parse(byId("run").textContent), scenarios };
}

/** The tags in use, most used first. */
function tagsByUse(scenarios) {
  const uses = new Map();
  for (const { tags } of scenarios) {
    for (const tag of new Set(tags)) uses.set(tag, (uses.get(tag) ?? 0) + 1);
  }
  return [...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a));
}

function entryTexts(entry) {
  return [
    entry.keyword + entry.text,
    entry.definition,
    entry.docString?.text,
    entry.table?.flat().join("\n"),
    ...entry.details.flatMap(({ message, place }) => [message, place]),
    ...entry.attachments.flatMap(({ fileName, text }) => [fileName, text]),
  ];
}

/** Built by the first search, so that opening the report does not pay for it. */
function searchText(scenario) {
  scenario.searchText ??= [
    scenario.feature,
    scenario.rule,
    scenario.name,
    placeOf(scenario),
    ...scenario.tags,
    ...scenario.attempts.flatMap(({ output, entries }) => [output, ...entries.flatMap(entryTexts)]),
  ].join("\n").replace(ANSI_STYLE, "").toLowerCase();
  return scenario.searchText;
}

/** Keeps the scenarios that have any of the statuses, all of the tags and all of the words. */
function filterScenarios(scenarios, { statuses, tags, query }) {
  const words = query.toLowerCase().match(/\S+/g) ?? [];
  const [anyStatus, allTags] = [[...statuses], [...tags]];
  return scenarios.filter((scenario) =>
    (anyStatus.length === 0 || anyStatus.some((status) => hasStatus(scenario, status))) &&
    allTags.every((tag) => scenario.tags.includes(tag)) &&
    words.every((word) => searchText(scenario).includes(word)));
}
