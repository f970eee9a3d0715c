// A message with a diff in it. What is unchanged and far from any change is folded away.

import { TEXT_PREVIEW_LENGTH, terminalText, textBlock } from "./blocks.js";
import { button, span } from "./dom.js";
import { plural } from "./format.js";
import { hasHit, highlight } from "./highlight.js";

/** @type {Record<string, string>} */
const DIFF_CLASSES = { "-": "removed", "+": "added", "=": "unchanged" };
const CONTEXT_LINES = 3;
// The button takes a line too, so folding fewer gains nothing.
const LEAST_FOLDED_LINES = 5;

/** @typedef {{text: string, sign: string}} DiffLine */

/**
 * The lines, in runs that are shown or folded.
 * @param {string} message @param {string} signs One for each line.
 */
function foldedRuns(message, signs) {
  /** @type {{isFolded: boolean, lines: DiffLine[]}[]} */
  const runs = [];
  for (const [number, text] of message.split(/(?<=\n)/).entries()) {
    const isNearChange = /[-+]/.test(signs.slice(Math.max(number - CONTEXT_LINES, 0), number + CONTEXT_LINES + 1));
    // A diff's first line stays, since a table has its headings there.
    const isFolded = signs[number] === "=" && signs[number - 1] === "=" && !isNearChange && !hasHit(text);
    if (runs.at(-1)?.isFolded !== isFolded) runs.push({ isFolded, lines: [] });
    runs.at(-1)?.lines.push({ text, sign: signs[number] });
  }
  return runs.map(({ isFolded, lines }) => ({ isFolded: isFolded && lines.length >= LEAST_FOLDED_LINES, lines }));
}

/** @param {DiffLine} line */
const renderDiffLine = ({ text, sign }) => span(DIFF_CLASSES[sign] ?? "sentence", terminalText(text));

/** @param {DiffLine[]} lines */
function renderFold(lines) {
  function unfold() {
    // The button goes, and the keyboard must not start again from the top.
    fold.closest("pre")?.focus({ preventScroll: true });
    fold.replaceWith(highlight(span("", lines.map(renderDiffLine))));
  }
  const fold = span("fold", button({ class: "quiet", title: "Show them" }, unfold, `… ${plural(lines.length, "unchanged line")}`));
  return fold;
}

/** @param {string} message @param {string} signs One for each line. */
export function diffBlock(message, signs) {
  // What is folded costs no layout, and must not push a change out of a long message's preview.
  let shownLength = 0;
  let foldedLength = 0;
  for (const { isFolded, lines } of foldedRuns(message, signs)) {
    const length = lines.reduce((sum, { text }) => sum + text.length, 0);
    if (!isFolded) shownLength += length;
    else if (shownLength < TEXT_PREVIEW_LENGTH) foldedLength += length;
  }
  /** @param {string} text */
  const decorate = (text) =>
    span("diff", foldedRuns(text, signs).flatMap(({ isFolded, lines }) => (isFolded ? renderFold(lines) : lines.map(renderDiffLine))));
  return textBlock("message", message, decorate, TEXT_PREVIEW_LENGTH + foldedLength);
}
