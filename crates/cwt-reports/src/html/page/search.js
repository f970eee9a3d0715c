// What a search finds.

import { address } from "./address.js";
import { allFeatures, allScenarios, cached, emptyPartsOf, headingsOf, resultsOf } from "./model.js";
import { attemptText, featureText, headingText, scenarioText } from "./texts.js";

/** @typedef {{pattern: RegExp, file?: string, line?: number}} Term */

const EXCERPT_BEFORE = 30;
const EXCERPT_LENGTH = 140;
// Short enough that a key press does not wait for it.
const INDEXING_SLICE_MS = 12;

/** @type {(query: string) => Term[]} */
export const termsOf = cached((query) =>
  Array.from(query.matchAll(/"([^"]*)"?|\S+/g), ([word, phrase]) => phrase ?? word).filter((text) => text.trim()).map((text) => {
    const source = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    const [, file, line] = text.match(/^(.+):(\d+)$/) ?? [];
    // Line 2 is not line 23.
    if (file) return { pattern: new RegExp(`${source}(?!\\d)`, "i"), file: file.toLowerCase().replace(/^\.\//, ""), line: Number(line) };
    return { pattern: new RegExp(source, "i") };
  }));

/** @param {{address: string, path: string}} feature @param {Term} term */
const namesFile = (feature, { file }) =>
  file !== undefined && (feature.address.toLowerCase().endsWith(file) || file.endsWith(`/${feature.path.toLowerCase()}`));

/**
 * Whether `file:line` names the scenario, one of its steps, or a heading above it.
 * @param {Scenario} scenario @param {Term} term
 */
function isAtLine(scenario, term) {
  const [path = "", line] = scenario.row ?? [];
  if (line === term.line && namesFile({ address: path, path }, term)) return true;
  if (!namesFile(scenario.feature, term)) return false;
  const { attempts, untried } = resultsOf(scenario);
  return [scenario, ...headingsOf(scenario), ...(untried ?? attempts[0]?.entries ?? [])].some((part) => part.line === term.line);
}

/** @param {Scenario[]} scenarios @param {Term[]} terms */
export function search(scenarios, terms) {
  return terms.reduce((found, term) => {
    const isInFeature = cached((/** @type {Feature} */ feature) => term.pattern.test(featureText(feature)));
    return found.filter((scenario) =>
      isInFeature(scenario.feature) || term.pattern.test(scenarioText(scenario)) || isAtLine(scenario, term));
  }, scenarios);
}

/**
 * The headings with no scenario under them that the filters keep. Tags and statuses choose only scenarios.
 * @param {Feature} feature
 */
export function keptEmptyParts(feature) {
  if (address.tags || address.status) return [];
  return emptyPartsOf(feature).filter(({ line }) => termsOf(address.q).every((term) =>
    term.pattern.test(featureText(feature)) || headingsOf({ feature, line }).some((heading) =>
      term.pattern.test(headingText(heading)) || (heading.line === term.line && namesFile(feature, term)))));
}

/** The same for all features, if the reader is searching. */
export const foundEmptyParts = () =>
  (termsOf(address.q).length === 0 ? [] : allFeatures.flatMap((feature) => keptEmptyParts(feature).map((part) => ({ feature, part }))));

/**
 * The attempt that has the most of the terms, and of those the latest.
 * @param {Attempt[]} attempts @param {Term[]} terms
 */
export function bestAttempt(attempts, terms) {
  if (terms.length === 0 || attempts.length < 2) return attempts.length - 1;
  const scores = attempts.map((attempt) => terms.filter(({ pattern }) => pattern.test(attemptText(attempt))).length);
  return scores.lastIndexOf(Math.max(...scores));
}

/**
 * The line in which a scenario was found, where its name does not show that.
 * @param {Scenario} scenario @param {Term[]} terms
 */
export function excerptOf(scenario, terms) {
  const term = terms.find(({ pattern }) => !pattern.test([scenario.name, ...scenario.tags].join("\n")));
  const text = term ? `${scenarioText(scenario)}\n${featureText(scenario.feature)}` : "";
  const hit = term ? text.search(term.pattern) : -1;
  if (hit === -1) return null;
  const lineStart = text.lastIndexOf("\n", hit) + 1;
  const start = Math.max(lineStart, hit - EXCERPT_BEFORE);
  return (start > lineStart ? "…" : "") + text.slice(start, start + EXCERPT_LENGTH).split("\n")[0];
}

/** Reads the scenarios' texts a few at a time once the page is up, so that the first search is as quick as the rest. */
export function prepareSearch(next = 0) {
  setTimeout(() => {
    const end = performance.now() + INDEXING_SLICE_MS;
    for (; next < allScenarios.length && performance.now() < end; next += 1) {
      featureText(allScenarios[next].feature);
      scenarioText(allScenarios[next]);
    }
    if (next < allScenarios.length) prepareSearch(next);
  });
}
