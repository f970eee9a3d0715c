// The documentation: the index beside one feature, or beside all of them.

import { address, filteredHrefOf, isFiltered } from "./address.js";
import { renderContents } from "./contents.js";
import { SCENARIO_HEIGHT, renderFeature } from "./document.js";
import { div, element, span } from "./dom.js";
import { lazily } from "./lazy.js";
import { allFeatures, featureName, findPlace } from "./model.js";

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
  const shown = isFiltered() ? found : new Map(allFeatures.map((feature) => [feature, feature.scenarios]));
  const features = [...shown.keys()];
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
