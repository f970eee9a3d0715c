// What the page shows of each thing, as the plain text that a search goes through.

import { attachmentWords } from "./attachments.js";
import { ANSI_STYLE } from "./blocks.js";
import { renderMarkdown } from "./markdown.js";
import { cached, headingsOf, resultsOf, writtenOf } from "./model.js";

/** @param {{entries: Entry[], output?: string}} attempt */
export function attemptText({ entries, output }) {
  const texts = [];
  for (const { keyword, text, definition, docString, table, details, snippet, attachments } of entries) {
    texts.push(keyword + text, definition, docString?.mediaType, docString?.text, table?.flat().join("\n"), snippet);
    for (const { message, place, backtrace } of details ?? []) texts.push(message, place, backtrace);
    for (const attachment of attachments ?? []) texts.push(attachmentWords(attachment));
  }
  return [...texts, output].filter(Boolean).join("\n").replace(ANSI_STYLE, "");
}

/**
 * As it reads, so that a phrase may run over emphasis or a line's end; and as it is written, with the targets of its links.
 * @param {string} description
 */
const descriptionText = (description) =>
  [...Array.from(renderMarkdown(description).querySelectorAll("p, td, th"), (block) => block.textContent), description].join("\n");

/**
 * What a heading says of all the scenarios under it, with its background.
 * @type {(part: Part) => string}
 */
export const headingText = cached(({ keyword, name, tags = [], description, steps = [], rows, parts }) => [
  `${keyword}: ${name}`,
  ...tags,
  description && descriptionText(description),
  attemptText({ entries: steps }),
  rows?.[0].cells.join("\n"),
  parts?.[0].kind === "background" && headingText(parts[0]),
].filter(Boolean).join("\n"));

/** @type {(feature: Feature) => string} */
export const featureText = cached((feature) => `${feature.address}\n${headingText(writtenOf(feature))}`);

/**
 * All but what is in its feature's text.
 * @type {(scenario: Scenario) => string}
 */
export const scenarioText = cached((scenario) => {
  const { attempts, untried, rerun } = resultsOf(scenario);
  const headings = headingsOf(scenario).slice(1);
  const cells = headings.at(-1)?.rows?.find(({ line }) => line === scenario.line)?.cells ?? [];
  const tries = untried ? [{ entries: untried }] : attempts;
  return [scenario.name, ...scenario.tags, ...tries.map(attemptText), ...cells, ...headings.map(headingText), rerun].join("\n");
});
