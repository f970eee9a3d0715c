// The index of the features: by member of the workspace, by folder and by feature, with counts.

import { filteredHrefOf } from "./address.js";
import { disclosure } from "./blocks.js";
import { div, element, span } from "./dom.js";
import { formatCount, plural } from "./format.js";
import { lazily } from "./lazy.js";
import { featureName, folderOf, isFailure, memberOf } from "./model.js";

const CONTENTS_LINE_HEIGHT = 30;

/** @typedef {{kind: "member" | "folder" | "feature", name: string, scenarios: Scenario[], feature?: Feature}} ContentsLine */

/** @param {Scenario[]} scenarios */
function contentsCounts(scenarios) {
  const failures = scenarios.filter(isFailure).length;
  return span("counts",
    failures > 0 && element("span", { class: "badge", "data-status": "failed", title: `${formatCount(failures)} failing` }, `✕ ${formatCount(failures)}`),
    element("span", { class: "count", title: plural(scenarios.length, "scenario") }, formatCount(scenarios.length)));
}

/** @param {Map<Feature, Scenario[]>} shown */
function contentsLines(shown) {
  /** @param {Feature[]} features */
  const scenariosOf = (features) => features.flatMap((feature) => shown.get(feature) ?? []);
  /** @type {ContentsLine[]} */
  const lines = [];
  for (const [member, inMember] of Map.groupBy(shown.keys(), memberOf)) {
    if (member) lines.push({ kind: "member", name: member, scenarios: scenariosOf(inMember) });
    for (const [folder, inFolder] of Map.groupBy(inMember, folderOf)) {
      if (folder) lines.push({ kind: "folder", name: folder, scenarios: scenariosOf(inFolder) });
      for (const feature of inFolder) lines.push({ kind: "feature", name: featureName(feature), scenarios: scenariosOf([feature]), feature });
    }
  }
  return lines;
}

/** @param {Map<Feature, Scenario[]>} shown @param {Feature | undefined} chosen */
export function renderContents(shown, chosen) {
  /** @param {ContentsLine} line */
  function renderLine({ kind, name, scenarios, feature }) {
    const content = [span("label", name), contentsCounts(scenarios)];
    if (kind !== "feature") return div(`line ${kind}`, content);
    const href = filteredHrefOf({ view: "features", feature: feature?.address });
    return element("a", { class: feature ? "line leaf" : "line all", href, "aria-current": feature === chosen ? "page" : undefined }, content);
  }
  const lines = div("",
    renderLine({ kind: "feature", name: "All features", scenarios: [...shown.values()].flat() }),
    lazily(contentsLines(shown), renderLine, {
      stretch: 40,
      height: () => CONTENTS_LINE_HEIGHT,
      isWanted: ({ feature }) => feature !== undefined && feature === chosen,
    }));
  // On a narrow screen the index stands above the features, where it must not push them out of sight.
  const narrow = matchMedia("(max-width: 860px)");
  const fold = disclosure({}, `Contents: ${plural(shown.size, "feature")}`, () => lines, !narrow.matches);
  return element("nav", { id: "contents", "aria-label": "Features" }, fold);
}
