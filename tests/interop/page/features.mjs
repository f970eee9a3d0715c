// The features as documentation.

import assert from "node:assert/strict";
import test from "node:test";
import { at, attributesOf, buildAll, onPage, ORDERS, textsOf } from "./driver.mjs";
import { dryRun, failedDryRun, green, long, pageOf, shop, sparse } from "./reports.mjs";

test("a feature is shown as it is written, with its results in place", onPage(shop, `feature=${ORDERS}`, async (page) => {
  assert.deepEqual(await textsOf(".heading .name a"), [
    "Feature: Ordering tea",
    "Background",
    "Rule: The price is the sum of the items",
    "Scenario Outline: Ordering <count> x <product>",
    "Examples: Small orders",
    "Examples: Parties",
    "Scenario: A confirmation",
    "Rule: Each order has a receipt",
    "Scenario: A confirmation",
  ]);
  assert.deepEqual(await textsOf(".background .entry .name"), ["Given the shop sells:", "And Ada is signed in"]);
  assert.deepEqual(await textsOf(".background td"), ["product", "price", "tea", "2.50", "scone", "1.05"]);
  assert.deepEqual(await textsOf(".scenario > .entries .placeholder"), ["<count>", "<product>", "<total>"]);
  assert.deepEqual(await attributesOf(".example .icon", "aria-label"), ["passed", "passed", "failed", "passed"]);
  assert.match(await page.innerText(".example-results:not([hidden])"), /she pays 700 cents[^]*left: 750/);
  assert.equal(await page.textContent(".tally"), "6 scenarios: 2 failed, 4 passed");

  const confirmation = at(`${ORDERS}:39`);
  assert.deepEqual(await textsOf(".entry .name", confirmation), ['When she orders 1 x "tea"', "Then Ada is sent:"]);
  assert.deepEqual(await textsOf(".argument", confirmation), ["1", '"tea"', "Ada"]);
  await confirmation.getByRole("button", { name: "Details" }).click();
  assert.deepEqual(await textsOf(".gutter", confirmation), ["14", "18", "40", "41"], "the details have the background too");
}));

test("the index has each folder and feature with its counts", onPage(shop, "view=features", async (page) => {
  const lines = () => page.locator("#contents .line").evaluateAll((nodes) => nodes.map((node) => node.innerText.replaceAll("\n", " ")));
  assert.deepEqual(await lines(), [
    "All features ✕ 8 17",
    "features/ordering/ ✕ 5 13", "Ordering tea ✕ 2 6", "Paying ✕ 3 7",
    "features/stock/ ✕ 3 4", "Deliveries 1", "Keeping stock ✕ 3 3",
  ]);
  await page.click("#contents >> text=Deliveries");
  assert.deepEqual(await textsOf(".prose"), ["Vans arrive every morning.", "Only staff may sign."], "a Markdown file keeps its prose");
  await page.click(".neighbours >> text=Next");
  assert.deepEqual(await textsOf("article h2"), ["Feature: Keeping stock"]);
  await page.fill("#search", "scone");
  assert.deepEqual((await lines()).slice(-2), ["features/stock/ ✕ 1 1", "Keeping stock ✕ 1 1"]);
}));

const DESCRIPTIONS = [
  ["As a cook\nI want tea", "<p>As a cook\nI want tea</p>"],
  [`${"long ".repeat(13)}line\nwrapped`, `<p>${"long ".repeat(13)}line wrapped</p>`],
  ["**a** _b_ ***c*** ~~d~~ `*e*`", "<p><strong>a</strong> <em>b</em> <strong><em>c</em></strong> <del>d</del> <code>*e*</code></p>"],
  ["snake_case_name, 2 * 3 * 4, \\*a\\*, <name>", "<p>snake_case_name, 2 * 3 * 4, *a*, &lt;name&gt;</p>"],
  ["**a _b_** and **c**", "<p><strong>a <em>b</em></strong> and <strong>c</strong></p>"],
  ["[a](https://a.example/x_(y)), https://b.example.", '<p><a href="https://a.example/x_(y)">a</a>, <a href="https://b.example/">https://b.example</a>.</p>'],
  ["- a\n  - b\n- c\n\n3. d", '<ul><li><p>a</p><ul><li><p>b</p></li></ul></li><li><p>c</p></li></ul><ol start="3"><li><p>d</p></li></ol>'],
  ["> a\n\n---", "<blockquote><p>a</p></blockquote><hr>"],
  ["~~~\n  **a**\n~~~", "<pre>  **a**</pre>"],
  ["a | b\n--|--\n1 | `2`", "<div><table><thead><tr><th>a</th><th>b</th></tr></thead><tbody><tr><td>1</td><td><code>2</code></td></tr></tbody></table></div>"],
];
const described = () => pageOf(`Feature: A\n${DESCRIPTIONS.map(([text]) => `Scenario: B\n${text.replace(/^/gm, "    ")}\nGiven c\n`).join("")}`);

test("descriptions are Markdown", onPage(described, "", async (page) => {
  await buildAll();
  const shown = await page.locator(".prose").evaluateAll((nodes) => nodes.map((node) => node.innerHTML));
  assert.deepEqual(shown.map((html) => html.replace(/ (class|tabindex|target|rel)="[^"]*"/g, "")), DESCRIPTIONS.map(([, html]) => html));
}));

test("a run that is all green starts at its features", onPage(green, "", async (page) => {
  assert.equal(await page.textContent("#verdict"), "passed");
  assert.deepEqual(await textsOf('#views [aria-current="page"]'), ["Features"]);
  assert.deepEqual(await textsOf("#totals button"), ["1 passed"]);
}));

test("a dry run is the documentation alone", onPage(dryRun, "", async (page) => {
  await buildAll();
  assert.equal(await page.textContent("#verdict"), "dry run");
  assert.equal(await page.locator("article").count(), 3);
  assert.ok((await textsOf(".entry .name")).includes("When the warehouse is asked"));
  assert.equal(await page.locator(".icon, .badge, .status-bar, #totals button, #views a").count(), 0);
}));

test("a dry run still shows the steps that have failed it", onPage(failedDryRun, "", async (page) => {
  assert.equal(await page.textContent("#verdict"), "dry run failed");
  assert.deepEqual(await textsOf("#totals button"), ["1 ambiguous", "1 undefined", "1 ignored"]);
}));

test("a long feature is built as it is read, and prints whole", onPage(long, "", async (page) => {
  assert.ok((await page.locator(".scenario[data-at]").count()) < 100);
  await page.keyboard.press("End");
  await at("a.feature:2505").waitFor();
  await page.pdf({ pageRanges: "1" });
  assert.equal(await page.locator(".scenario[data-at]").count(), 1001);
  assert.equal(await page.locator(".example").count(), 500);
}));

test("a heading with no scenario under it is shown, with its background", onPage(sparse, "view=features", async () => {
  assert.deepEqual(await textsOf(".entry .name", at("till.feature:19")), ["* she pays by barter"]);
  assert.deepEqual(await textsOf(".heading .name", at("till.feature:11")), ["Examples: Someday"]);
  assert.deepEqual(await textsOf(".prose", at("plans.feature:1")), ["To be agreed with marketing."]);
}));
