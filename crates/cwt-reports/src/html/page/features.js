// The documentation: the index beside one feature, or beside all of them.

import { address, filteredHrefOf, isFiltered } from "./address.js";
import { renderContents } from "./contents.js";
import { SCENARIO_HEIGHT, renderFeature } from "./document.js";
import { div, element, span } from "./dom.js";
import { formatCount } from "./format.js";
import { lazily } from "./lazy.js";
import { addressOf, allFeatures, featureName, findPlace } from "./model.js";
import { foundEmptyParts } from "./search.js";

/** The other views have only scenarios, so they lead here for what a search has found outside any. */
export function renderEmptyHits() {
  const [first, ...others] = foundEmptyParts();
  if (!first) return null;
  const { feature, part } = first;
  const href = filteredHrefOf({ view: "features", at: addressOf({ feature, line: part.line }) });
  return element("p", { id: "empty-hits" },
    "Found under a heading with no scenarios: ",
    element("a", { href }, `${part.keyword}: ${part.name || featureName(feature)}`),
    others.length > 0 && ` and ${formatCount(others.length)} more`);
}

/** @param {Feature[]} features @param {Feature} chosen */
function renderNeighbours(features, chosen) {
  /** @param {Feature | undefined} feature @param {string} direction */
  const link = (feature, direction) => (feature
    ? element("a", { href: filteredHrefOf({ view: "features", feature: feature.address }) }, span("muted", direction), featureName(feature))
    : span(""));
  return div("neighbours",
    link(features.findLast(({ order }) => order < chosen.order), "Previous"),
    link(features.find(({ order }) => order > chosen.order), "Next"));
}

/** @param {Scenario[]} scenarios */
export function renderFeatures(scenarios) {
  const found = Map.groupBy(scenarios, ({ feature }) => feature);
  for (const { feature } of foundEmptyParts()) found.set(feature, found.get(feature) ?? []);
  const features = allFeatures.filter((feature) => !isFiltered() || found.has(feature));
  const shown = new Map(features.map((feature) => [feature, found.get(feature) ?? []]));
  if (features.length === 0) return element("p", { class: "empty" }, "No scenarios to show.");
  // A filter that leaves nothing of the chosen feature shows what it has found in the others.
  const chosen = features.find((feature) => feature.address === address.feature);
  const wanted = findPlace(address.at)?.feature;
  const pages = lazily(chosen ? [chosen] : features, (feature) => renderFeature(feature, shown.get(feature) ?? []), {
    stretch: 1,
    height: (feature) => SCENARIO_HEIGHT * (1 + (shown.get(feature)?.length ?? 0)),
    isWanted: (feature) => feature === wanted,
  });
  return div(chosen ? "documentation one" : "documentation",
    renderContents(shown, chosen),
    div("pages", pages, chosen && renderNeighbours(features, chosen)));
}
