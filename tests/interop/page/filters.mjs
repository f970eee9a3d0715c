// The search, tag expressions, the status buttons and the keys.

import assert from "node:assert/strict";
import test from "node:test";
import { at, attributesOf, FLAKY, listed, onPage, ORDERS, PAYMENTS, PHONE, STOCK, textsOf } from "./driver.mjs";
import { shop, sparse } from "./reports.mjs";

const inFile = (file, ...lines) => lines.map((line) => `${file}:${line}`);
const sortedRows = async () => (await listed()).sort();

test("the status buttons add up, follow the other filters, and show what they count", onPage(shop, "", async (page) => {
  assert.deepEqual(await textsOf("#totals button"), [
    "5 failed", "1 ambiguous", "1 undefined", "1 pending", "1 failed as expected", "1 flaky", "5 passed", "1 skipped", "1 ignored",
  ]);
  await page.fill("#search", "scone");
  await page.fill("#tag-expression", "@smoke");
  assert.deepEqual(await textsOf("#totals button:not(.none)"), ["2 failed", "3 passed"]);
  await page.click('#totals [data-status="failed"]');
  assert.deepEqual(await listed(), inFile(ORDERS, 32, 49));
  assert.deepEqual(await textsOf("#totals button:not(.none)"), ["2 failed", "3 passed"]);
  await page.click('#totals [data-status="passed"]');
  assert.equal(await page.textContent("#match-count"), "5 of 17 scenarios");
  await page.click("#clear");
  assert.equal((await listed()).length, 17);
}));

test("the search takes words, phrases and places", onPage(shop, "", async (page) => {
  const searches = [
    ["COUNTING the", inFile(STOCK, 3, 6)],
    ["tea counting", inFile(STOCK, 3)],
    ['"tea counting"', []],
    ['"When she orders 3 x"', inFile(ORDERS, 32, 49)],
    ['"ERROR no answer"', inFile(STOCK, 3, 6, 9)],
    ["cheque", inFile(PAYMENTS, 29)],
    ['"staff may sign"', ["features/stock/deliveries.feature.md:5"]],
    ["stock.feature:3", inFile(STOCK, 3)],
    [`./${STOCK}:11`, inFile(STOCK, 9)],
    [`crates/shop/${ORDERS}:24`, inFile(ORDERS, 30, 31, 32, 37)],
    ["orders.feature:5", []],
    ["(.*", []],
  ];
  for (const [query, found] of searches) {
    await page.fill("#search", query);
    assert.deepEqual(await sortedRows(), found, query);
  }
}));

test("hits are marked, also in a closed row and across a step's parts", onPage(shop, "q=\"orders 1 x\"", async () => {
  assert.deepEqual(await textsOf(".excerpt mark"), ["orders 1 x", "orders 1 x"]);
  await at(`${ORDERS}:39`).locator("summary").click();
  assert.deepEqual(await textsOf(".entry mark"), ["orders ", "1", " x"]);
}));

test("tags are an expression, which the buttons write", onPage(shop, "", async (page) => {
  await page.click("#tags >> text=@smoke");
  await page.click("#tags >> text=@bulk");
  assert.equal(await page.inputValue("#tag-expression"), "@smoke and @bulk");
  assert.deepEqual(await listed(), inFile(ORDERS, 37));
  await page.fill("#tag-expression", "@bulk or @ignore");
  assert.deepEqual(await sortedRows(), [`${ORDERS}:37`, `${PAYMENTS}:29`]);
  await page.click("#tags >> text=@payments");
  assert.equal(await page.inputValue("#tag-expression"), "(@bulk or @ignore) and @payments");
  await page.click("#tags >> text=@payments");
  assert.deepEqual(await sortedRows(), [`${ORDERS}:37`, `${PAYMENTS}:29`]);
  await page.click("#clear");
  await page.click("#tags >> text=@expect-fail");
  assert.deepEqual(await listed(), inFile(PAYMENTS, 24));
  await page.fill("#tag-expression", "not smoke");
  assert.equal(await page.textContent("#tag-error"), "The tags are not applied: a tag starts with `@`: write `@smoke`");
}));

test("a change of filter leaves rows as the reader has set them", onPage(shop, "", async (page) => {
  for (const place of [FLAKY, `${PAYMENTS}:32`, `${PAYMENTS}:14`]) await at(place).locator("summary").first().click();
  await page.fill("#search", "nothing-has-this");
  await page.fill("#search", "paying");
  assert.deepEqual(await attributesOf(".row[open]", "data-at"), inFile(PAYMENTS, 17, 20, 10, 32));
}));

test("the keys search, move, open and clear", onPage(shop, "", async (page) => {
  const focusAfter = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return page.evaluate(() => document.activeElement.closest("[data-at]")?.dataset.at);
  };
  await focusAfter("/", "j", "k", "/");
  assert.equal(await page.inputValue("#search"), "jk/", "shortcuts are plain letters in the search box");
  assert.equal(await focusAfter("Escape", "Enter"), `${STOCK}:3`);
  assert.equal(await focusAfter("j", "j", "k", "Enter"), `${STOCK}:6`);
  assert.ok(await at(`${STOCK}:6`).locator(".results").isVisible());
}));

test("the search finds what the page shows outside the steps", onPage(sparse, "view=scenarios", async (page) => {
  const searches = [
    ["tolerated", [10]],
    ["remark", [9, 10]],
    ["<means>", [9, 10]],
    ['"float is counted twice"', [9, 10, 17]],
    ['"Background: Unlocking" brass', [17]],
    ["jammed application/json", [17]],
  ];
  for (const [query, lines] of searches) {
    await page.fill("#search", query);
    assert.deepEqual(await sortedRows(), inFile("till.feature", ...lines).sort(), query);
  }
}));

test("the search finds headings that have no scenarios, from any view", onPage(sparse, "view=scenarios&q=marketing", async (page) => {
  await page.click("#empty-hits >> text=Feature: Gift cards");
  assert.deepEqual(await textsOf("article mark"), ["marketing"]);
  await page.fill("#search", "barter");
  assert.deepEqual(await textsOf(".heading .name"), ["Feature: The till", "Background: Opening", "Rule: Refunds", "Background"]);
  await page.fill("#search", "tolerated");
  assert.deepEqual(await textsOf(".rule, .examples:not(:has(.example))"), []);
}));

test("on a phone, each tag's button is whole on the screen", onPage(shop, "", async (page) => {
  const rightEdges = await page.locator("#tags button").evaluateAll((buttons) => buttons.map((tag) => tag.getBoundingClientRect().right));
  assert.equal(rightEdges.length, 6);
  assert.ok(rightEdges.every((right) => right < PHONE.width), String(rightEdges));
}, PHONE));
