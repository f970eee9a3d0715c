// When each attempt ran, by thread.

import { address } from "./address.js";
import { button, div, element, fill, span } from "./dom.js";
import { formatCount, formatDuration, percent, printable } from "./format.js";
import { highlight } from "./highlight.js";
import { addressOf, run } from "./model.js";
import { noteOpen, renderRow } from "./results.js";

const AXIS_TICKS = 4;
const MAX_ZOOM = 256;
// With more attempts than this, neighbours that are too thin to tell apart share a bar until the reader zooms in.
const BAR_BUDGET = 1200;

/** @typedef {{scenario: Scenario, number: number, status: string, startMs: number, endMs: number, count: number}} Bar */

/**
 * Each thread's attempts in the order they started, by thread number.
 * @param {Scenario[]} scenarios
 */
function lanesOf(scenarios) {
  const bars = scenarios.flatMap((scenario) => scenario.attempts.map(({ worker, status, startMs, durationMs }, number) =>
    ({ scenario, number, worker, status, startMs, endMs: startMs + durationMs, count: 1 })));
  return [...Map.groupBy(bars.sort((a, b) => a.startMs - b.startMs), ({ worker }) => worker)].sort(([a], [b]) => a - b);
}

/** @param {Bar[]} bars @param {number} leastMs The width under which bars of one status are joined. */
function joinThinBars(bars, leastMs) {
  /** @type {Bar[]} */
  const joined = [];
  const latest = new Map();
  for (const bar of bars) {
    const before = latest.get(bar.status);
    if (before && bar.endMs - before.startMs < leastMs) {
      Object.assign(before, { endMs: bar.endMs, count: before.count + 1 });
    } else {
      joined.push({ ...bar });
      latest.set(bar.status, joined.at(-1));
    }
  }
  return joined;
}

/**
 * The bar that a key leads to from `bar`, if any.
 * @param {Element} bar @param {string} key
 */
function barAfterKey(bar, key) {
  const lane = bar.parentElement;
  /** @param {Element} other */
  const distance = (other) => Math.abs(other.getBoundingClientRect().left - bar.getBoundingClientRect().left);
  /** @param {Element | null | undefined} otherLane */
  const nearestIn = (otherLane) =>
    otherLane && [...otherLane.children].reduce((best, other) => (distance(other) < distance(best) ? other : best));
  switch (key) {
    case "ArrowLeft": return bar.previousElementSibling;
    case "ArrowRight": return bar.nextElementSibling;
    case "ArrowUp": return nearestIn(lane?.previousElementSibling);
    case "ArrowDown": return nearestIn(lane?.nextElementSibling);
    case "Home": return lane?.firstElementChild;
    case "End": return lane?.lastElementChild;
    default: return null;
  }
}

/**
 * Makes all the bars one tab stop, with the arrow keys moving among them.
 * @param {HTMLElement} lanes
 */
function addBarNavigation(lanes) {
  lanes.addEventListener("focusin", ({ target }) => {
    lanes.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    if (target instanceof HTMLElement) target.tabIndex = 0;
  });
  lanes.addEventListener("keydown", (event) => {
    const next = event.target instanceof Element && barAfterKey(event.target, event.key);
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    next.focus();
  });
}

/** @param {number} zoom @param {number} spanMs */
function renderTicks(zoom, spanMs) {
  // A duration's three digits would make neighbouring ticks read the same when zoomed in.
  const label = (/** @type {number} */ ms) => (zoom === 1 ? formatDuration(ms) : `${formatCount(Number(ms.toPrecision(5)))} ms`);
  const length = AXIS_TICKS * zoom;
  return Array.from({ length }, (_, tick) => span("", tick === 0 ? "0" : label((tick * spanMs) / length)));
}

/** @param {Scenario[]} scenarios */
export function renderTimeline(scenarios) {
  const lanes = lanesOf(scenarios);
  if (lanes.length === 0) return element("p", { class: "empty" }, "No scenarios that ran.");
  const attempts = lanes.flatMap(([, bars]) => bars);
  const spanMs = attempts.reduce((end, { endMs }) => Math.max(end, endMs), run.durationMs);
  const [selection, laneBox, axis] = [div("selection"), div(""), div("axis")];
  const track = div("", laneBox, axis);
  const viewport = div("viewport", track);
  let zoom = 1;

  /** @param {Scenario} scenario @param {number} [attempt] */
  const select = (scenario, attempt) => fill(selection, highlight(renderRow(scenario, { open: true, namesFeature: true, attempt })));

  /** @param {Bar} bar */
  function renderBar({ scenario, number, status, startMs, endMs, count }) {
    const name = count > 1 ? `${scenario.name} and ${formatCount(count - 1)} more` : scenario.name;
    const title = printable(`${name}: ${status}, ${formatDuration(endMs - startMs)}`);
    const bar = button({ class: "bar", "data-status": status, tabindex: -1, title }, () => {
      noteOpen(scenario, true, number);
      select(scenario, number);
      selection.scrollIntoView({ block: "nearest" });
    });
    bar.style.left = percent(startMs, spanMs);
    bar.style.width = percent(endMs - startMs, spanMs);
    return bar;
  }

  function draw() {
    const leastMs = attempts.length > BAR_BUDGET * zoom ? (spanMs * lanes.length) / (BAR_BUDGET * zoom) : 0;
    fill(laneBox, lanes.map(([worker, bars]) =>
      element("div", { class: "lane", role: "group", "aria-label": `Thread ${worker + 1}` }, joinThinBars(bars, leastMs).map(renderBar))));
    laneBox.querySelector(".bar")?.setAttribute("tabindex", "0");
    fill(axis, renderTicks(zoom, spanMs));
    track.style.width = percent(zoom, 1);
  }

  /** @param {number} factor */
  function zoomBy(factor) {
    const centre = (viewport.scrollLeft + viewport.clientWidth / 2) / zoom;
    zoom = Math.min(Math.max(zoom * factor, 1), MAX_ZOOM);
    draw();
    viewport.scrollLeft = centre * zoom - viewport.clientWidth / 2;
  }

  draw();
  addBarNavigation(laneBox);
  const addressed = address.at ? scenarios.find((scenario) => addressOf(scenario) === address.at) : undefined;
  if (addressed) select(addressed);
  return div("",
    div("caption",
      element("p", {}, "One bar for each attempt. Choose one to see its steps."),
      button({}, () => zoomBy(1 / 2), "Zoom out"),
      button({}, () => zoomBy(2), "Zoom in")),
    div("card chart", div("threads", lanes.map(([worker]) => div("", `Thread ${worker + 1}`))), viewport),
    selection);
}
