// Steps and hooks, with their tables, messages and attachments.

import { renderAttachment } from "./attachments.js";
import { codeToCopy, disclosure, scrollingTable, terminalText, textBlock } from "./blocks.js";
import { diffBlock } from "./diff.js";
import { div, element, span } from "./dom.js";
import { findingsAt } from "./findings.js";
import { printable } from "./format.js";
import { hasHit } from "./highlight.js";
import { durationLabel, isResult, statusIcon } from "./status.js";

/**
 * @typedef {object} StepStyle
 * @property {string} [path] The feature file, or empty for none. With it, each step has its line, its definition and its time.
 * @property {Feature} [feature] With it, each step has what `--mutate` has found there.
 * @property {string[]} [placeholders] The columns of an outline's examples.
 */

/**
 * Picks out each `<column>` of an outline.
 * @param {string} text @param {string[]} placeholders
 */
export function templateText(text, placeholders = []) {
  if (placeholders.length === 0) return [text];
  return text.split(/(<[^<>]*>)/).map((piece, position) =>
    (position % 2 === 1 && placeholders.includes(piece.slice(1, -1)) ? span("placeholder", piece) : piece));
}

/**
 * The keyword and the text, with the arguments picked out.
 * @param {Entry} entry @param {string[]} [placeholders] @returns {Piece[]}
 */
export function entryTitle({ keyword, text, captures = [] }, placeholders) {
  /** @type {Piece[]} */
  const pieces = [element("b", { class: "keyword" }, keyword)];
  let shown = 0;
  for (const [start, end] of captures) {
    // A regex may have a group inside a group.
    if (start < shown) continue;
    pieces.push(text.slice(shown, start), span("argument", text.slice(start, end)));
    shown = end;
  }
  return [...pieces, ...templateText(text.slice(shown), placeholders)];
}

/** @param {string[][]} rows @param {string[]} [placeholders] */
const renderDataTable = (rows, placeholders) => scrollingTable("data-table", element("tbody", {},
  rows.map((cells) => element("tr", {}, cells.map((cell) => element("td", {}, templateText(cell, placeholders)))))));

/** @param {Detail} detail */
function renderDetail({ message, diff, place, backtrace }) {
  return div("detail",
    diff ? diffBlock(message, diff) : textBlock("message", message, terminalText),
    place && div("place", `at ${place}`),
    backtrace && disclosure({ class: "aside" }, "Backtrace", () => textBlock("backtrace", backtrace, terminalText), hasHit(backtrace)));
}

/**
 * A step that passes may take less time than the report counts.
 * @param {Entry} entry
 */
export const hasRun = ({ status, durationMs = 0 }) => status === "passed" || durationMs > 0;

/** @param {Entry} entry @param {StepStyle} style */
function renderEntry(entry, { path, feature, placeholders }) {
  const { line, status, definition, durationMs = 0, table, docString, snippet } = entry;
  const facts = path !== undefined && span("facts",
    definition && element("span", { class: "place definition", title: "Its definition" }, definition),
    hasRun(entry) ? durationLabel(durationMs) : span("duration"));
  const gutter = path && element("span", { class: "place gutter", title: line && printable(`${path}:${line}`) }, String(line ?? ""));
  return element("li", { class: line === undefined ? "entry hook" : "entry", "data-status": isResult(status) ? status : undefined },
    div("entry-line", gutter, statusIcon(status) ?? span("icon-gap"), span("name", entryTitle(entry, placeholders)), facts),
    div("entry-body",
      table && renderDataTable(table, placeholders),
      docString && element("figure", {},
        docString.mediaType && element("figcaption", { class: "muted" }, docString.mediaType),
        textBlock("doc-string", docString.text, (text) => templateText(text, placeholders))),
      entry.details?.map(renderDetail),
      feature && line !== undefined && findingsAt(feature, line),
      snippet && codeToCopy("snippet", "To define it, start from this", snippet),
      entry.attachments?.map(renderAttachment)));
}

/** @param {Entry[]} entries @param {StepStyle} style */
export const renderEntries = (entries, style) => element("ol", { class: "entries" }, entries.map((entry) => renderEntry(entry, style)));
