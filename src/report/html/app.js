// The page around the views: the summary, the filters, the tabs and the keys.

const TAG_BUTTON_COUNT = 8;
const VIEWS = { scenarios: renderList, timeline: renderTimeline, slowest: renderSlowestSteps };

const report = readReport();
const filter = { statuses: new Set(), tags: new Set(), query: "" };
let currentView = "scenarios";
// Views are kept until the filter changes, so that a look at another tab closes no rows.
const freshViews = new Set();

function showView(name) {
  currentView = name;
  for (const view of Object.keys(VIEWS)) {
    byId(view).hidden = view !== name;
    byId(`${view}-tab`).setAttribute("aria-selected", view === name);
    byId(`${view}-tab`).tabIndex = view === name ? 0 : -1;
  }
  if (freshViews.has(name)) return;
  freshViews.add(name);
  const matches = filterScenarios(report.scenarios, filter);
  const isFiltered = filter.statuses.size > 0 || filter.tags.size > 0 || filter.query !== "";
  const total = plural(report.scenarios.length, "scenario");
  byId("match-count").textContent = isFiltered ? `${formatCount(matches.length)} of ${total}` : total;
  byId("clear").hidden = !isFiltered;
  byId(name).replaceChildren(VIEWS[name](matches, report.run));
}

function applyFilter() {
  freshViews.clear();
  showView(currentView);
}

function clearFilter() {
  filter.statuses.clear();
  filter.tags.clear();
  filter.query = byId("search").value = "";
  for (const toggle of document.querySelectorAll(".toggle")) toggle.setAttribute("aria-pressed", false);
  for (const menu of byId("tags").querySelectorAll("select")) menu.value = "";
  applyFilter();
}

/** A button that puts `value` in the set `chosen`, or takes it out. */
function filterToggle(chosen, value, attributes, ...label) {
  const toggle = button({ class: "toggle", "aria-pressed": false, ...attributes }, () => {
    if (!chosen.delete(value)) chosen.add(value);
    toggle.setAttribute("aria-pressed", chosen.has(value));
    applyFilter();
  }, ...label);
  return toggle;
}

function showHeadline({ run, scenarios }) {
  const verdict = run.success ? "passed" : "failed";
  document.title = `${STATUS_SYMBOLS[verdict]} ${printable(run.title)}`;
  byId("title").textContent = printable(run.title);
  byId("verdict").textContent = verdict;
  byId("verdict").dataset.status = verdict;
  const steps = scenarios.flatMap(({ attempts }) => attempts.at(-1)?.entries ?? []).filter(({ kind }) => kind === "step");
  const threads = new Set(scenarios.flatMap(({ attempts }) => attempts.map(({ worker }) => worker)));
  byId("facts").textContent = [
    plural(new Set(scenarios.map(({ path }) => path)).size, "feature"),
    plural(scenarios.length, "scenario"),
    plural(steps.length, "step"),
    formatDuration(run.durationMs) + (threads.size > 0 ? ` on ${plural(threads.size, "thread")}` : ""),
    new Date(run.startedMs).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" }),
  ].join(" · ");
}

function showTotals(scenarios) {
  const descriptions = [];
  for (const status of STATUSES) {
    const count = scenarios.filter((scenario) => hasStatus(scenario, status)).length;
    if (count === 0) continue;
    const attributes = { "data-status": status };
    byId("totals").append(filterToggle(filter.statuses, status, attributes, element("b", {}, formatCount(count)), ` ${status}`));
    // Flaky scenarios are in the bar already, as passed.
    if (status === "flaky") continue;
    const title = `${formatCount(count)} ${status}`;
    byId("status-bar").appendChild(element("span", { ...attributes, title })).style.flexGrow = count;
    descriptions.push(title);
  }
  byId("status-bar").setAttribute("aria-label", descriptions.join(", "));
}

function showProblemsAndHooks({ problems, hooks }) {
  for (const problem of problems) byId("problems").append(textBlock("problem", problem, terminalText));
  if (hooks.length === 0) return;
  const failure = hooks.find(isFailure);
  const summary = [statusIcon((failure ?? hooks[0]).status), element("span", { class: "name" }, "Hooks of the whole run")];
  const buildBody = () => element("div", { class: "row-body" }, renderEntries(hooks));
  byId("run-hooks").append(element("div", { class: "card" }, disclosure({ class: "row" }, summary, buildBody, Boolean(failure))));
}

/** The most used tags get a button; the others wait in a menu, as there may be thousands. */
function showTags(scenarios) {
  const tags = tagsByUse(scenarios);
  byId("tags").append(...tags.slice(0, TAG_BUTTON_COUNT).map((tag) => filterToggle(filter.tags, tag, {}, tag)));
  const others = tags.slice(TAG_BUTTON_COUNT).sort();
  if (others.length === 0) return;
  const menu = element("select", { "aria-label": "More tags" },
    element("option", { value: "" }, "More tags"),
    others.map((tag) => element("option", { value: tag }, tag)));
  menu.addEventListener("change", () => {
    for (const tag of others) filter.tags.delete(tag);
    if (menu.value !== "") filter.tags.add(menu.value);
    applyFilter();
  });
  byId("tags").append(menu);
}

function setUpFilterControls() {
  byId("search").addEventListener("input", ({ target }) => {
    filter.query = target.value;
    applyFilter();
  });
  byId("clear").addEventListener("click", () => {
    clearFilter();
    byId("search").focus();
  });
}

function setUpTabs() {
  const names = Object.keys(VIEWS);
  for (const name of names) byId(`${name}-tab`).addEventListener("click", () => showView(name));
  byId("tabs").addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    showView(names.at((names.indexOf(currentView) + step) % names.length));
    byId(`${currentView}-tab`).focus();
  });
}

function setUpTheme() {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const isDark = () => (root.style.colorScheme ? root.style.colorScheme === "dark" : systemIsDark.matches);
  const relabel = () => (byId("theme").textContent = isDark() ? "Light theme" : "Dark theme");
  byId("theme").addEventListener("click", () => {
    root.style.colorScheme = isDark() ? "light" : "dark";
    relabel();
  });
  systemIsDark.addEventListener("change", relabel);
  relabel();
}

function focusRow(step) {
  const stops = [...byId(currentView).querySelectorAll(".row > summary, #more:not([hidden])")];
  const current = stops.indexOf(document.activeElement.closest(".row")?.firstChild ?? document.activeElement);
  stops[current === -1 ? 0 : current + step]?.focus();
}

function handleShortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.key === "Escape") {
    if (!byId("clear").hidden) clearFilter();
  } else if (event.target.matches("input, select")) {
    if (event.key !== "Enter" || event.target !== byId("search")) return;
    focusRow(1);
  } else if (event.key === "/") {
    byId("search").focus();
    byId("search").select();
  } else if (event.key === "j" || event.key === "k") {
    focusRow(event.key === "j" ? 1 : -1);
  } else {
    return;
  }
  event.preventDefault();
}

showHeadline(report);
showTotals(report.scenarios);
showProblemsAndHooks(report.run);
showTags(report.scenarios);
setUpFilterControls();
setUpTabs();
setUpTheme();
document.addEventListener("keydown", handleShortcut);
applyFilter();
byId("incomplete").remove();
byId("report").hidden = false;
