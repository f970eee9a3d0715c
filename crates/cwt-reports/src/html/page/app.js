// Starts the page, and shows the view that its address names.

import { address, filteredHrefOf, followAddress } from "./address.js";
import { byId, element, fill } from "./dom.js";
import { renderEmptyHits, renderFeatures } from "./features.js";
import { applyFilters, setUpFilters } from "./filters.js";
import { showHeader } from "./header.js";
import { highlight } from "./highlight.js";
import { handleShortcut } from "./keys.js";
import { buildEverything, buildNearby, setUpLazyLists } from "./lazy.js";
import { renderList } from "./list.js";
import { allFeatures, allScenarios, findPlace, isFailure, run } from "./model.js";
import { prepareToPrint } from "./print.js";
import { openAddressed } from "./results.js";
import { prepareSearch } from "./search.js";
import { renderSlowestSteps } from "./slowest.js";
import { setUpTheme } from "./theme.js";
import { renderTimeline } from "./timeline.js";

// A run of this size is built whole, so that the browser's own search finds everything.
const SMALL_RUN = 60;

const hasFailures = allScenarios.some(isFailure);
const VIEWS = [
  { name: "features", title: "Features", render: renderFeatures, isOffered: true },
  { name: "scenarios", title: "Scenarios", render: renderList, isOffered: !run.isDryRun || hasFailures },
  { name: "timeline", title: "Timeline", render: renderTimeline, isOffered: !run.isDryRun },
  { name: "slowest", title: "Slowest steps", render: renderSlowestSteps, isOffered: !run.isDryRun },
].filter(({ isOffered }) => isOffered);

/** An address need not name a view: a feature or a scenario is shown in its feature, and a failed run starts at its failures. */
function chooseView() {
  let view = VIEWS.find(({ name }) => name === address.view);
  if (!view) {
    address.feature ||= findPlace(address.at)?.feature.address ?? "";
    view = VIEWS[hasFailures && !run.isDryRun && !address.feature ? 1 : 0];
    address.view = view.name;
  }
  return view;
}

/** Links outlive the files that they were made for. */
function missingPlace() {
  if (address.at && !findPlace(address.at)) return address.at;
  return allFeatures.some((feature) => feature.address === address.feature) ? "" : address.feature;
}

/** @param {Element | null} part */
function focusIn(part) {
  if (!(part instanceof HTMLElement)) return;
  part.tabIndex = -1;
  part.focus({ preventScroll: true });
}

/** Brings what the address names onto the screen. */
function scrollToAddress() {
  const current = byId("view").querySelector("#contents [aria-current]");
  const contents = current?.closest("nav");
  if (current instanceof HTMLElement && contents && current.offsetTop > contents.scrollTop + contents.clientHeight - current.offsetHeight) {
    contents.scrollTop = current.offsetTop - contents.clientHeight / 2;
  }
  const target = address.at ? byId("view").querySelector(`[data-at="${CSS.escape(address.at)}"]`) : null;
  if (!target) {
    if (byId("view").getBoundingClientRect().top < 0) byId("filters").scrollIntoView();
    // The link that was followed has been built anew, and the keyboard must not start again from the top.
    if (address.feature && document.activeElement === document.body) focusIn(byId("view").querySelector("article"));
    return;
  }
  target.classList.add("target");
  // What is built around it may move it.
  target.scrollIntoView();
  buildNearby();
  target.scrollIntoView();
  focusIn(target);
}

/** @param {boolean} isJump */
function showView(isJump) {
  const view = chooseView();
  if (isJump) openAddressed();
  for (const [position, link] of [...byId("views").children].entries()) {
    link.setAttribute("href", filteredHrefOf({ view: VIEWS[position].name }));
    link.setAttribute("aria-current", VIEWS[position] === view ? "page" : "false");
  }
  const missing = missingPlace();
  fill(byId("notice"), missing && `This report has nothing at ${missing}. It may have moved, or not be in this run.`);
  const contentsScroll = document.getElementById("contents")?.scrollTop ?? 0;
  fill(byId("view"), view.name !== "features" && renderEmptyHits(), highlight(view.render(applyFilters())));
  if (allScenarios.length <= SMALL_RUN) buildEverything();
  document.getElementById("contents")?.scrollTo(0, contentsScroll);
  if (isJump) scrollToAddress();
  buildNearby();
}

showHeader();
fill(byId("views"), VIEWS.length > 1 && VIEWS.map(({ title }) => element("a", {}, title)));
setUpFilters();
setUpTheme();
setUpLazyLists();
document.addEventListener("keydown", handleShortcut);
addEventListener("beforeprint", prepareToPrint);
// The browser would scroll to a height that meant something else while other stretches of a list were built.
history.scrollRestoration = "manual";
byId("incomplete").remove();
byId("report").hidden = false;
followAddress(showView);
prepareSearch();
