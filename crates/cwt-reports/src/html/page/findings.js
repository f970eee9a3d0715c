// What `--mutate` has found: a list for the whole run, and each finding beside its step.

import { hrefOf } from "./address.js";
import { div, element } from "./dom.js";
import { plural } from "./format.js";
import { addressOf, allFeatures, cached, run, writtenOf } from "./model.js";

/** @param {Finding} finding @param {Feature} feature */
const isIn = (finding, feature) => finding.package === feature.package && finding.path === feature.path;

/** @type {(feature: Feature) => Map<number, Finding[]>} */
const findingsByLine = cached((feature) => Map.groupBy(run.findings.filter((finding) => isIn(finding, feature)), ({ line }) => line));

/** @param {Finding} finding @param {Piece} step */
const renderFinding = ({ definition, claim, witness }, step) =>
  element("div", { class: "detail finding", "data-status": "failed" }, div("", `${definition}: ${claim}`), div("", step, ` ${witness}`));

/** @param {Feature} feature @param {number} line */
export const findingsAt = (feature, line) => (findingsByLine(feature).get(line) ?? []).map((finding) => renderFinding(finding, "This step"));

/**
 * The scenario or background that has a step on this line.
 * @param {Part} part @param {number} line @returns {Part | undefined}
 */
function ownerOf(part, line) {
  if (part.kind === "scenario" || part.kind === "background") return part;
  const inner = part.parts?.findLast((candidate) => candidate.line <= line);
  return inner && ownerOf(inner, line);
}

/** @param {Finding} finding */
function linkToStep(finding) {
  const text = `${finding.path}:${finding.line}`;
  const feature = allFeatures.find((candidate) => isIn(finding, candidate));
  const owner = feature && ownerOf(writtenOf(feature), finding.line);
  return owner ? element("a", { href: hrefOf({ view: "features", at: addressOf({ feature, line: owner.line }) }) }, text) : text;
}

export const renderFindings = () => run.findings.length > 0 && element("section", { id: "findings" },
  element("h2", {}, plural(run.findings.length, "weak check")),
  run.findings.map((finding) => renderFinding(finding, linkToStep(finding))));
