// One scenario: its row, its attempts, and their steps and hooks.

function statusIcon(status) {
  const attributes = { class: "icon", "data-status": status, role: "img", "aria-label": status, title: status };
  return element("span", attributes, STATUS_SYMBOLS[status]);
}

const durationLabel = (ms) => element("span", { class: "duration" }, formatDuration(ms));
const entryTitle = ({ keyword, text }) => [element("b", { class: "keyword" }, keyword), text];

function renderTable(rows) {
  const renderRow = (cells) => element("tr", {}, cells.map((cell) => element("td", {}, cell)));
  return element("div", { class: "data-table" }, element("table", {}, element("tbody", {}, rows.map(renderRow))));
}

function renderDocString({ text, mediaType }) {
  return element("figure", {},
    mediaType && element("figcaption", { class: "muted" }, mediaType),
    textBlock("doc-string", text));
}

function renderDetail({ message, place, backtrace }) {
  return element("div", { class: "detail" },
    textBlock("message", message, terminalText),
    place && element("div", { class: "place" }, `at ${place}`),
    backtrace && disclosure({ class: "aside" }, ["Backtrace"], () => textBlock("backtrace", backtrace, terminalText)));
}

function renderEntry(entry) {
  const ran = entry.status === "passed" || entry.durationMs > 0;
  return element("li", { class: "entry", "data-kind": entry.kind, "data-status": entry.status },
    element("div", { class: "entry-line" },
      statusIcon(entry.status),
      element("span", { class: "name", title: entry.line === null ? "" : `Line ${entry.line}` }, entryTitle(entry)),
      entry.definition && element("span", { class: "place" }, entry.definition),
      ran ? durationLabel(entry.durationMs) : element("span", { class: "duration" })),
    element("div", { class: "entry-body" },
      entry.table && renderTable(entry.table),
      entry.docString && renderDocString(entry.docString),
      entry.details.map(renderDetail),
      entry.attachments.map(renderAttachment)));
}

const renderEntries = (entries) => element("ol", { class: "entries" }, entries.map(renderEntry));

function renderAttempt(attempt) {
  const buildOutput = () => textBlock("output", attempt.output, terminalText);
  return element("div", {},
    renderEntries(attempt.entries),
    attempt.output && disclosure({ class: "aside" }, ["Captured output"], buildOutput, isFailure(attempt)));
}

function renderScenarioBody(scenario) {
  const { attempts } = scenario;
  const last = attempts.at(-1);
  const attemptName = (position) => `Attempt ${position + 1} of ${attempts.length}`;
  const retries = attempts.slice(0, -1).map((attempt, position) => disclosure(
    { class: "aside retry" },
    [`${attemptName(position)}: ${attempt.status} after ${formatDuration(attempt.durationMs)}`],
    () => renderAttempt(attempt),
  ));
  const context = [
    placeOf(scenario),
    scenario.keyword,
    scenario.rule && `Rule: ${scenario.rule}`,
    last ? `thread ${last.worker + 1}` : scenario.status,
  ];
  return element("div", { class: "row-body" },
    element("p", { class: "place" }, context.filter(Boolean).join(" · ")),
    retries,
    retries.length > 0 && element("p", { class: "last-attempt" }, `${attemptName(retries.length)}: ${last.status}`),
    last && renderAttempt(last));
}

/** `namesFeature` is for rows that do not stand under their feature's heading. */
function renderScenario(scenario, { open, namesFeature }) {
  const { attempts } = scenario;
  const status = isFlaky(scenario) ? "flaky" : scenario.status;
  const parents = [namesFeature && scenario.feature, scenario.rule].filter(Boolean);
  const summary = [
    statusIcon(status),
    element("span", { class: "name" },
      parents.map((parent) => element("span", { class: "muted" }, `${parent} › `)),
      element("span", { class: "scenario-name" }, scenario.name || scenario.keyword),
      scenario.tags.flatMap((tag) => [" ", element("span", { class: "tag" }, tag)])),
    attempts.length > 1 && element("span", { class: "badge" }, plural(attempts.length, "attempt")),
    status !== "passed" && element("span", { class: "badge" }, status),
    attempts.length > 0 && durationLabel(attempts.reduce((sum, { durationMs }) => sum + durationMs, 0)),
  ];
  const attributes = { class: "row", "data-status": status, "data-index": scenario.index };
  return disclosure(attributes, summary, () => renderScenarioBody(scenario), open);
}
