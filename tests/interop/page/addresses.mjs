// Links, reloads and the Back button.

import assert from "node:assert/strict";
import test from "node:test";
import { addressPart, assertOnScreen, at, attributesOf, listed, onPage, ORDERS, textsOf, visit } from "./driver.mjs";
import { long, pictures, shop } from "./reports.mjs";

test("an address leads to one of many scenarios of a name, far down each view", onPage(long, "at=a.feature:1400", async (page) => {
  await assertOnScreen(at("a.feature:1400"));
  assert.deepEqual(await textsOf(".entry .name", at("a.feature:1400")), ["Given step 700"]);
  await visit("at=a.feature:2405");
  await assertOnScreen(at("a.feature:2405"));
  assert.deepEqual(await textsOf(".example-results .entry .name"), ["Given row 400"]);
  await visit("view=scenarios&at=a.feature:1800");
  await assertOnScreen(at("a.feature:1800"));
  assert.deepEqual(await textsOf(".row[open] .entry .name"), ["Given step 900"]);
  assert.ok((await listed()).length < 200, "only what is near is built");
  await page.keyboard.press("End");
  await at("a.feature:2505").waitFor();
}));

test("a heading links to itself, and an address that is out of date says so", onPage(shop, "view=features", async (page) => {
  await page.click("text=Each order has a receipt");
  assert.equal(await addressPart("at"), `${ORDERS}:46`);
  await assertOnScreen(at(`${ORDERS}:46`));
  for (const [key, place] of [["at", `${ORDERS}:999`], ["feature", "gone.feature"]]) {
    await visit(`${key}=${place}&status=constructor&attempt=x`);
    assert.match(await page.textContent("#notice"), new RegExp(`nothing at ${place}`));
  }
}));

test("a reload keeps the open scenario, the search, the filters and the theme", onPage(shop, "", async (page) => {
  const isDark = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128);
  assert.equal(await isDark(), false);
  await page.click("#theme");
  await page.fill("#search", '"x "');
  await page.click("#tags >> text=@smoke");
  await page.click('#totals [data-status="passed"]');
  await at(`${ORDERS}:31`).locator("summary").click();
  await page.reload();
  assert.deepEqual(await listed(), [30, 31, 37].map((line) => `${ORDERS}:${line}`));
  assert.deepEqual(await attributesOf(".row[open]", "data-at"), [`${ORDERS}:31`]);
  assert.equal(await page.inputValue("#search"), '"x "');
  assert.deepEqual(await textsOf('#filters [aria-pressed="true"]'), ["3 passed", "@smoke"]);
  assert.equal(await isDark(), true);

  await page.click("#theme");
  assert.equal(await isDark(), false);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await isDark(), true, "it follows the system again");
}));

test("Back undoes a view, a whole search and a tag, in the controls and the list alike", onPage(shop, "", async (page) => {
  const state = async () => [await page.inputValue("#search"), await textsOf('#tags [aria-pressed="true"]'), await page.textContent("#match-count")];
  await page.click("#tags >> text=@smoke");
  await page.locator("#search").pressSequentially("scone");
  await page.click("#views >> text=Timeline");
  await page.goBack();
  assert.deepEqual(await textsOf('#views [aria-current="page"]'), ["Scenarios"]);
  assert.equal(await page.inputValue("#search"), "scone");
  await page.goBack();
  assert.deepEqual(await state(), ["", ["@smoke"], "5 of 17 scenarios"]);
  await page.goBack();
  assert.deepEqual(await state(), ["", [], ""]);
  assert.equal((await listed()).length, 17);
  await page.goForward();
  assert.equal((await listed()).length, 5);
}));

for (const view of ["features", "scenarios"]) {
  test(`in the ${view} view, pictures that are decoded late do not move the addressed scenario`, onPage(pictures, `view=${view}&at=a.feature:59`, async (page) => {
    await page.locator("img").evaluateAll((images) => Promise.all(images.map((image) => image.decode())));
    await assertOnScreen(at("a.feature:59"));
    assert.ok((await at("a.feature:59").boundingBox()).y < 50);
    // Whether a picture is late is up to the browser, so this takes away what it could not know yet.
    await page.locator("img").evaluateAll((images) => images.forEach((image) => image.removeAttribute("src")));
    await assertOnScreen(at("a.feature:59"));
    assert.ok((await at("a.feature:59").boundingBox()).y < 50);
  }));
}

test("each scenario has a link in sight, which leads to it without the filters", onPage(shop, "", async (page) => {
  for (const view of ["scenarios", "features"]) {
    await visit(`view=${view}&q=ordering`);
    await page.locator(`#views [aria-current="page"]:text-is("${view === "features" ? "Features" : "Scenarios"}")`).waitFor();
    assert.equal(await page.getByRole("link", { name: "Link", exact: true }).count(), 14);
    await page.getByTitle(`Link to ${ORDERS}:31`).click();
    assert.deepEqual([await addressPart("at"), await addressPart("q")], [`${ORDERS}:31`, null]);
    await assertOnScreen(at(`${ORDERS}:31`));
  }
}));
