// The search box, the tag expression and the status buttons, and the scenarios that they keep.

import { address, changeFilter, isFiltered } from "./address.js";
import { button, byId, element, fill, inputById } from "./dom.js";
import { formatCount, plural } from "./format.js";
import { setHighlights } from "./highlight.js";
import { allScenarios } from "./model.js";
import { search, termsOf } from "./search.js";
import { STATUSES, countStatuses } from "./status.js";
import { escapeTag, matchesTags, parseScenarioTags } from "./tags.js";

const TAG_BUTTON_COUNT = 6;
const TAG_SUGGESTION_COUNT = 500;

const chosenStatuses = () => address.status.split(",").filter((status) => STATUSES.includes(status));

/** The tags in use, most used first. */
function tagsByUse() {
  const uses = new Map();
  for (const { tags } of allScenarios) {
    for (const tag of tags) uses.set(tag, (uses.get(tag) ?? 0) + 1);
  }
  return [...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a));
}

/** The conditions that the tag expression joins with `and`. One that has an `or` outside parentheses is a single condition. */
function tagConditions() {
  const conditions = [""];
  let depth = 0;
  for (const word of address.tags.match(/[()]|\s+|(?:\\.?|[^\s()\\])+/g) ?? []) {
    depth += Number(word === "(") - Number(word === ")");
    if (depth === 0 && (word === "or" || word === "xor")) return [`(${address.tags.trim()})`];
    if (depth === 0 && word === "and") conditions.push("");
    else conditions[conditions.length - 1] += word;
  }
  return conditions.map((condition) => condition.trim()).filter(Boolean);
}

/**
 * Writes the tag into the expression, where the reader sees what several tags mean and can change it.
 * @param {string} tag
 */
function toggleTag(tag) {
  const [term, terms] = [escapeTag(tag), tagConditions()];
  changeFilter({ tags: (terms.includes(term) ? terms.filter((other) => other !== term) : [...terms, term]).join(" and ") });
}

/** @param {string} status */
function toggleStatus(status) {
  const chosen = chosenStatuses();
  changeFilter({ status: STATUSES.filter((other) => chosen.includes(other) !== (other === status)).join(",") });
}

export function clearFilters() {
  if (isFiltered()) changeFilter({ q: "", tags: "", status: "" });
}

/** @param {HTMLInputElement} input @param {"q" | "tags"} key */
function followTyping(input, key) {
  // Back undoes a whole search, and not each of its letters.
  let typedAt = "";
  input.addEventListener("input", () => {
    changeFilter({ [key]: input.value }, typedAt && typedAt === location.hash ? "replaceState" : "pushState");
    typedAt = location.hash;
  });
  input.addEventListener("blur", () => (typedAt = ""));
}

export function setUpFilters() {
  const tags = tagsByUse();
  fill(byId("totals"), Array.from(countStatuses(allScenarios).keys(), (status) =>
    button({ "data-status": status }, () => toggleStatus(status), element("b", {}), ` ${status}`)));
  fill(byId("tags"), tags.slice(0, TAG_BUTTON_COUNT).map((tag) => button({ value: escapeTag(tag) }, () => toggleTag(tag), tag)));
  fill(byId("all-tags"), tags.slice(0, TAG_SUGGESTION_COUNT).map((tag) => element("option", { value: escapeTag(tag) })));
  byId("tag-expression").hidden = tags.length === 0 && !location.hash.includes("tags=");
  followTyping(inputById("search"), "q");
  followTyping(inputById("tag-expression"), "tags");
  byId("clear").addEventListener("click", () => {
    clearFilters();
    byId("search").focus();
  });
}

/** An expression that cannot be read is not applied, and the reader is told so. */
function taggedScenarios() {
  let [scenarios, problem] = [allScenarios, ""];
  try {
    const expression = parseScenarioTags(address.tags);
    if (expression.length > 0) scenarios = allScenarios.filter(({ tags }) => matchesTags(expression, tags));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    problem = `The tags are not applied: ${error.message}`;
  }
  fill(byId("tag-error"), problem);
  byId("tag-expression").setAttribute("aria-invalid", String(problem !== ""));
  return scenarios;
}

/** Makes the controls say what the address says, and gives the scenarios that it keeps. */
export function applyFilters() {
  const [terms, statuses, tags] = [termsOf(address.q), chosenStatuses(), tagConditions()];
  const found = search(taggedScenarios(), terms);
  const kept = statuses.length === 0 ? found : found.filter(({ status }) => statuses.includes(status));
  setHighlights(terms.map(({ pattern }) => pattern));

  for (const [id, value] of [["search", address.q], ["tag-expression", address.tags]]) {
    // Setting the value moves the caret.
    if (inputById(id).value !== value) inputById(id).value = value;
  }
  // Each button counts what a click on it would show.
  const counts = countStatuses(found);
  for (const toggle of byId("totals").querySelectorAll("button")) {
    const status = toggle.dataset.status ?? "";
    fill(toggle.children[0], formatCount(counts.get(status) ?? 0));
    toggle.classList.toggle("none", !counts.has(status));
    toggle.setAttribute("aria-pressed", String(statuses.includes(status)));
  }
  for (const toggle of byId("tags").querySelectorAll("button")) {
    toggle.setAttribute("aria-pressed", String(tags.includes(toggle.value)));
  }
  fill(byId("match-count"), isFiltered() && `${formatCount(kept.length)} of ${plural(allScenarios.length, "scenario")}`);
  byId("clear").hidden = !isFiltered();
  return kept;
}
