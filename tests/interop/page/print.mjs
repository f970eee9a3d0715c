// What is on paper: nothing is lost at the page's edge, and what is left out says so.

import assert from "node:assert/strict";
import test from "node:test";
import { buildAll, onPage, openAll, visit } from "./driver.mjs";
import { hostile, ledger, oversized, shop } from "./reports.mjs";

/** An A4 page inside its margins. */
const PAPER = { width: 718, height: 1047 };

/** The words that reach past the page, or past a box that they are in. */
const cutWords = (page) => page.evaluate(() => {
  const walker = document.createTreeWalker(document.getElementById("report"), NodeFilter.SHOW_TEXT);
  const [range, cut] = [new Range(), []];
  while (walker.nextNode()) {
    const text = walker.currentNode;
    let edge = innerWidth;
    for (let box = text.parentElement; box; box = box.parentElement) {
      if (getComputedStyle(box).overflowX !== "visible") edge = Math.min(edge, box.getBoundingClientRect().right);
    }
    // Spaces at the end of a line may hang over, so each word is measured.
    for (const { 0: word, index } of text.data.slice(0, 2000).matchAll(/\S+/g)) {
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      if (range.getBoundingClientRect().right > edge + 1) cut.push(word);
    }
  }
  return cut;
});

for (const [name, report] of Object.entries({ oversized, shop, hostile })) {
  test(`all text of the ${name} report fits the paper`, onPage(report, "", async (page) => {
    for (const view of ["features", "scenarios"]) {
      await visit(`view=${view}`);
      await openAll();
      await buildAll();
      await page.emulateMedia({ media: "print" });
      assert.deepEqual(await cutWords(page), [], view);
    }
  }, PAPER));
}

test("a wide table is printed with a heading on each cell, and a cut text says so", onPage(oversized, "view=features", async (page) => {
  await page.pdf({ pageRanges: "1" });
  await page.emulateMedia({ media: "print" });
  const last = page.locator("td", { hasText: "second_24_x" });
  assert.equal(await last.evaluate((cell) => getComputedStyle(cell, "::before").content), '"column_24_x"');
  assert.ok((await last.boundingBox()).height < 50, "it is on one line");
  assert.equal(await page.locator(".data-table table:not(.wide)").count(), 1, "a grid of digits fits as it is");
  assert.match(await page.innerText(".cut"), /^… 7,\d{3} more characters not shown\.\s*$/);
  await page.emulateMedia({ media: "screen" });
  await page.click("text=Show all");
  assert.match(await page.textContent(".doc-string"), /text_end$/);
}, PAPER));

test("a diff's fold is printed as its count", onPage(ledger(30), "", async (page) => {
  await page.emulateMedia({ media: "print" });
  assert.match(await page.innerText(".diff"), /… 26 unchanged lines/);
}, PAPER));
