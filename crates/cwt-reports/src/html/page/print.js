// Paper cannot scroll, so all that a reader would scroll to is made ready before printing.

import { buildEverything } from "./lazy.js";

// With more columns than this, a page leaves each too narrow to wrap in.
const MAX_PRINTED_COLUMNS = 8;
// In characters: the width of a page, and of the room between two cells' texts.
const PAGE_WIDTH = 80;
const CELL_GAP = 3;

/** @param {HTMLElement[][]} rows They have the same length. */
function isTooWide(rows) {
  const widths = rows[0].map((_, column) => rows.reduce((most, cells) => Math.max(most, cells[column].textContent?.length ?? 0), 1));
  return widths.length > MAX_PRINTED_COLUMNS && widths.reduce((sum, width) => sum + width + CELL_GAP, 0) > PAGE_WIDTH;
}

/**
 * Gives each cell its column's heading, with which the styles print a row over several lines.
 * @param {HTMLTableElement} table
 */
function labelCells(table) {
  const [headings = [], ...others] = Array.from(table.rows, (row) => [...row.cells]);
  // An example's results are one cell across all columns.
  const rows = others.filter(({ length }) => length === headings.length);
  if (!isTooWide([headings, ...rows])) return;
  table.classList.add("wide");
  for (const cells of rows) {
    cells.forEach((cell, column) => (cell.dataset.heading = headings[column].textContent ?? ""));
  }
}

export function prepareToPrint() {
  buildEverything();
  document.querySelectorAll("table").forEach(labelCells);
}
