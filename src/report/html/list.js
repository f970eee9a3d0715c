// The list of scenarios: failures, then flaky ones, then the rest by feature.

// Rows are added a page at a time, so the size of the run does not decide the cost of a keystroke.
const PAGE_SIZE = 100;

/** Threads finish in any order; the order of the source is the same in every run. */
function bySource(a, b) {
  if (a.path !== b.path) return a.path < b.path ? -1 : 1;
  return a.line - b.line;
}

function groupScenarios(scenarios) {
  const failures = { title: "Needs attention", path: null, members: [] };
  const flaky = { title: "Passed after a retry", path: null, members: [] };
  const features = new Map();
  for (const scenario of [...scenarios].sort(bySource)) {
    const { feature, path } = scenario;
    if (isFailure(scenario)) failures.members.push(scenario);
    else if (isFlaky(scenario)) flaky.members.push(scenario);
    else if (features.has(path)) features.get(path).members.push(scenario);
    else features.set(path, { title: feature, path, members: [scenario] });
  }
  failures.members.sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
  return [failures, flaky, ...features.values()];
}

function renderGroupHeading({ title, path, members }) {
  return element("h2", {},
    title,
    element("span", { class: "count" }, formatCount(members.length)),
    path && element("span", { class: "place" }, path));
}

function renderList(scenarios) {
  if (scenarios.length === 0) return element("p", { class: "empty" }, "No scenarios to show.");
  const waiting = groupScenarios(scenarios).flatMap((group) => group.members.map((scenario) => ({ group, scenario })));
  const more = button({ id: "more" }, () => addPage()[0].firstChild.focus());
  const list = element("div", {}, more);
  let card;

  function addRow({ group, scenario }) {
    if (scenario === group.members[0]) {
      card = element("div", { class: "card" });
      more.before(renderGroupHeading(group), card);
    }
    const open = isFailure(scenario) || scenarios.length === 1;
    return card.appendChild(renderScenario(scenario, { open, namesFeature: group.path === null }));
  }

  function addPage() {
    const rows = waiting.splice(0, PAGE_SIZE).map(addRow);
    more.textContent = `Show more (${formatCount(waiting.length)} left)`;
    more.hidden = waiting.length === 0;
    return rows;
  }

  addPage();
  return list;
}
