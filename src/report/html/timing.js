// Where the time went: the timeline by thread and the slowest steps.

const AXIS_TICKS = 5;
const MAX_ZOOM = 256;
const SLOWEST_STEP_COUNT = 25;

const percent = (part, whole) => `${whole > 0 ? (100 * part) / whole : 0}%`;

/** Each thread's attempts in the order they started, by thread number. */
function lanesOf(scenarios) {
  const lanes = new Map();
  for (const scenario of scenarios) {
    for (const attempt of scenario.attempts) {
      if (!lanes.has(attempt.worker)) lanes.set(attempt.worker, []);
      lanes.get(attempt.worker).push({ scenario, attempt });
    }
  }
  return [...lanes]
    .map(([worker, slots]) => ({ worker, slots: slots.sort((a, b) => a.attempt.startMs - b.attempt.startMs) }))
    .sort((a, b) => a.worker - b.worker);
}

/** The bar that a key leads to from `bar`, if any. */
function barAfterKey(bar, key) {
  const lane = bar.parentElement;
  const distance = (other) => Math.abs(other.offsetLeft - bar.offsetLeft);
  const nearestIn = (otherLane) =>
    otherLane && [...otherLane.children].reduce((best, other) => (distance(other) < distance(best) ? other : best));
  switch (key) {
    case "ArrowLeft": return bar.previousElementSibling;
    case "ArrowRight": return bar.nextElementSibling;
    case "ArrowUp": return nearestIn(lane.previousElementSibling);
    case "ArrowDown": return nearestIn(lane.nextElementSibling);
    case "Home": return lane.firstElementChild;
    case "End": return lane.lastElementChild;
    default: return null;
  }
}

/** Makes all the bars one tab stop, with the arrow keys moving among them. */
function addBarNavigation(lanes) {
  let tabStop = lanes.querySelector(".bar");
  tabStop.tabIndex = 0;
  lanes.addEventListener("focusin", ({ target }) => {
    tabStop.tabIndex = -1;
    tabStop = target;
    tabStop.tabIndex = 0;
  });
  lanes.addEventListener("keydown", (event) => {
    const next = barAfterKey(event.target, event.key);
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
}

function renderAxis(tickCount, spanMs) {
  // A duration's three digits would make neighbouring ticks read the same when zoomed in.
  const label = (ms) => (tickCount === AXIS_TICKS ? formatDuration(ms) : `${formatCount(Number(ms.toPrecision(5)))} ms`);
  return Array.from({ length: tickCount }, (_, tick) =>
    element("span", {}, tick === 0 ? "0" : label((tick * spanMs) / tickCount)));
}

/** Buttons that widen `track` inside its scrolling parent. */
function renderZoom(track, axis, spanMs) {
  let zoom = 1;
  function zoomBy(factor) {
    const viewport = track.parentElement;
    const centre = (viewport.scrollLeft + viewport.clientWidth / 2) / zoom;
    zoom = Math.min(Math.max(zoom * factor, 1), MAX_ZOOM);
    track.style.width = percent(zoom, 1);
    axis.replaceChildren(...renderAxis(AXIS_TICKS * zoom, spanMs));
    viewport.scrollLeft = centre * zoom - viewport.clientWidth / 2;
  }
  return [button({}, () => zoomBy(1 / 2), "Zoom out"), button({}, () => zoomBy(2), "Zoom in")];
}

function renderTimeline(scenarios, run) {
  const lanes = lanesOf(scenarios);
  if (lanes.length === 0) return element("p", { class: "empty" }, "No scenarios that ran.");
  const spanMs = lanes
    .flatMap(({ slots }) => slots)
    .reduce((end, { attempt }) => Math.max(end, attempt.startMs + attempt.durationMs), run.durationMs);
  const selection = element("div", { class: "card selection" });

  function renderBar({ scenario, attempt }) {
    const title = printable(`${scenario.name}: ${attempt.status}, ${formatDuration(attempt.durationMs)}`);
    const select = () => selection.replaceChildren(renderScenario(scenario, { open: true, namesFeature: true }));
    const bar = button({ class: "bar", "data-status": attempt.status, tabindex: -1, title }, select);
    bar.style.left = percent(attempt.startMs, spanMs);
    bar.style.width = percent(attempt.durationMs, spanMs);
    return bar;
  }

  const threadName = ({ worker }) => `Thread ${worker + 1}`;
  const bars = element("div", {}, lanes.map((lane) =>
    element("div", { class: "lane", role: "group", "aria-label": threadName(lane) }, lane.slots.map(renderBar))));
  addBarNavigation(bars);
  const axis = element("div", { class: "axis" }, renderAxis(AXIS_TICKS, spanMs));
  const track = element("div", {}, bars, axis);
  return element("div", {},
    element("div", { class: "caption" },
      element("p", {}, "One bar for each attempt. Click one, or use the arrow keys and Enter, to see its steps."),
      renderZoom(track, axis, spanMs)),
    element("div", { class: "card chart" },
      element("div", { class: "threads" }, lanes.map((lane) => element("div", {}, threadName(lane)))),
      element("div", { class: "viewport" }, track)),
    selection);
}

function renderSlowestSteps(scenarios) {
  const slowest = scenarios
    .flatMap((scenario) => scenario.attempts.flatMap(({ entries }) => entries.map((entry) => ({ scenario, entry }))))
    .filter(({ entry }) => entry.kind === "step" && entry.durationMs > 0)
    .sort((a, b) => b.entry.durationMs - a.entry.durationMs)
    .slice(0, SLOWEST_STEP_COUNT);
  if (slowest.length === 0) return element("p", { class: "empty" }, "No steps that ran.");

  function renderRow({ scenario, entry }) {
    const meter = element("span", {});
    meter.style.width = percent(entry.durationMs, slowest[0].entry.durationMs);
    const summary = [
      statusIcon(entry.status),
      element("span", { class: "name" },
        element("span", { class: "step-title" }, entryTitle(entry)),
        element("small", { class: "muted" }, `${scenario.feature} › ${scenario.name}`)),
      entry.definition && element("span", { class: "place" }, entry.definition),
      element("span", { class: "meter" }, meter),
      durationLabel(entry.durationMs),
    ];
    return disclosure({ class: "row" }, summary, () => renderScenarioBody(scenario));
  }

  return element("div", { class: "card" }, slowest.map(renderRow));
}
