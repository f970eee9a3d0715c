// Failures, retries, attachments, the timeline and the slowest steps.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import test from "node:test";
import { assertOnScreen, at, attributesOf, FLAKY, listed, onPage, ORDERS, PAYMENTS, PHONE, STOCK, textsOf, visit } from "./driver.mjs";
import { causes, faults, instant, ledger, long, numbers, shop, unfinished } from "./reports.mjs";

const RECEIPT = `${ORDERS}:49`;

test("failures come first, and those with one cause are together", onPage(shop, "", async () => {
  const failures = [`${STOCK}:3`, `${STOCK}:6`, `${STOCK}:9`, `${ORDERS}:32`, RECEIPT, `${PAYMENTS}:14`, `${PAYMENTS}:17`, `${PAYMENTS}:20`];
  assert.deepEqual((await listed()).slice(0, 9), [...failures, FLAKY]);
  assert.deepEqual(await textsOf(".cause code"), ["the warehouse refused the connection"]);
  assert.match((await textsOf(".cause"))[0], /^3 scenarios with one cause/);
  assert.deepEqual(await attributesOf(".row[open]", "data-at"), failures.toSpliced(1, 2));
}));

test("undefined steps come after a real failure, and are named", onPage(unfinished, "", async () => {
  assert.deepEqual(await listed(), ["a.feature:6", "a.feature:2", "a.feature:4"]);
  assert.deepEqual(await textsOf(".cause code"), ["no definition matches this step: nobody knows this"]);
}));

test("each kind of failure says what is wrong and what to do", onPage(shop, "", async (page) => {
  const message = (line) => at(`${PAYMENTS}:${line}`).locator(".message").textContent();
  assert.match(await message(14), /more than one definition matches:\n.*pay_by.*\n.*pay_by/);
  assert.equal(await message(17), "no definition matches this step");
  assert.equal(await message(20), "refunds are not built yet");
  const copied = async (figure) => {
    await figure.getByRole("button", { name: "Copy" }).click();
    await figure.getByText("Copied").waitFor();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  assert.match(await copied(page.locator(".snippet")), /#\[when\("she splits the bill \{int\} ways"\)\]\nfn /);
  assert.match(await copied(at(`${ORDERS}:32`).locator(".rerun")), new RegExp(`cwt-kit ${ORDERS}:32 --isolate$`));
  assert.deepEqual(await attributesOf('.entry[data-status="failed"] .gutter', "title", at(`${ORDERS}:32`)), [`${ORDERS}:26`]);
  assert.deepEqual(await textsOf('.output [data-colour="green"], .output b[data-colour="red"]'), [" INFO", "ERROR"]);
}));

test("a diff is coloured, and scrolls sideways", onPage(shop, "", async () => {
  const message = at(RECEIPT).locator(".message");
  assert.match((await textsOf(".removed", message)).join(), /^- \| tea +\| 7.00[^\n]*\n$/);
  assert.match((await textsOf(".added", message)).join(), /^\+ \| tea +\| 7.50[^\n]*\n$/);
  const styles = await message.locator(".removed, .added, .unchanged").evaluateAll((lines) =>
    lines.map((line) => ({ colour: getComputedStyle(line).color, height: line.offsetHeight })));
  assert.equal(new Set(styles.map(({ colour }) => colour)).size, 3);
  assert.ok(styles.every(({ height }) => height < 25), "no line wraps");
  assert.ok(await message.evaluate((block) => block.scrollWidth > block.clientWidth));
}));

test("ignored, skipped and expected to fail are told apart, with their steps and reasons", onPage(shop, "", async () => {
  for (const [line, status, text] of [[24, "failed as expected", "BUG-7"], [29, "ignored", "she pays by cheque"], [32, "skipped", "a working day"]]) {
    const row = at(`${PAYMENTS}:${line}`);
    await row.locator("summary").first().click();
    assert.deepEqual(await textsOf(".badge", row), [status]);
    assert.ok((await row.locator(".results").innerText()).includes(text), text);
  }
}));

test("hooks of the run are folded away when they pass", onPage(shop, "", async (page) => {
  await page.click("text=2 hooks of the whole run");
  assert.deepEqual(await textsOf("#run-hooks .log"), ["listening on port 4100"]);
}));

test("what fails a run outside its scenarios is in sight, and so is what has not run", onPage(faults, "", async (page) => {
  assert.match(await page.innerText("#problems .error"), /faults.feature:10/);
  assert.match(await page.innerText("#problems #run-hooks"), /has failed[^]*the till does not balance/);
  await at("faults.feature:6").locator("summary").click();
  assert.match(await at("faults.feature:6").innerText(), /not run[^]*Given Ada is signed in/);
}));

test("the attempt that was chosen is the one that opens", onPage(shop, `view=scenarios&at=${FLAKY}`, async (page) => {
  const openAttempts = () => attributesOf(".attempt[open]", "data-status");
  assert.deepEqual(await attributesOf(".attempt[open]", "data-status", at(FLAKY)), ["passed"]);
  await page.fill("#search", "gateway");
  assert.deepEqual(await openAttempts(), ["failed"]);
  assert.deepEqual(await textsOf(".message mark"), ["gateway"]);

  await visit("view=timeline");
  await page.click('.bar[data-status="failed"][title^="A payment goes through"]');
  assert.deepEqual(await openAttempts(), ["failed"]);
  await page.reload();
  assert.deepEqual(await openAttempts(), ["failed"]);

  await visit("view=slowest");
  await page.locator("summary", { hasText: "(attempt 1)" }).filter({ hasText: "When the bank is slow" }).click();
  assert.deepEqual(await openAttempts(), ["failed"]);
}));

test("the slowest steps are those of all attempts, slowest first", onPage(shop, "view=slowest", async (page) => {
  const steps = await page.locator("script.results").evaluateAll((scripts) =>
    scripts.flatMap((script) => JSON.parse(script.textContent).attempts.flatMap(({ entries }) => entries)));
  const times = steps.filter(({ line }) => line).map(({ durationMs }) => durationMs).sort((a, b) => b - a);
  const widths = await page.locator(".meter span").evaluateAll((meters) => meters.map((meter) => parseFloat(meter.style.width)));
  assert.equal(widths.length, 25);
  widths.forEach((width, rank) => assert.ok(Math.abs(width - (100 * times[rank]) / times[0]) < 0.001, `rank ${rank}`));
}));

test("the slowest steps include those that ran in no time, and none that did not run", onPage(instant, "view=slowest", async () => {
  assert.deepEqual(await textsOf(".row > summary .step-title"), ["* Ada is signed in", "* Bo is signed in"]);
}));

test("the timeline has a bar for each attempt, and works by keyboard", onPage(shop, "view=timeline", async (page) => {
  assert.equal(await page.locator(".bar").count(), 22);
  await page.getByRole("button", { name: "Zoom in" }).press("Enter");
  assert.ok(await page.locator(".viewport").evaluate((viewport) => viewport.scrollWidth > 1.9 * viewport.clientWidth));
  for (const key of ["Tab", "End", "Enter"]) await page.keyboard.press(key);
  assert.deepEqual(await listed(), [`${STOCK}:9`]);
}));

test("a crowded timeline joins thin bars until it is zoomed", onPage(long, "view=timeline", async (page) => {
  assert.ok((await page.locator(".bar").count()) < 1500);
  await page.getByRole("button", { name: "Zoom in" }).click();
  assert.equal(await page.locator(".bar").count(), 1500);
}));

test("attachments are indented, linked and saved with an extension", onPage(shop, "", async (page) => {
  const json = at(RECEIPT).locator(".attachment", { hasText: "application/json" });
  const indented = '{\n  "id": 12345678901234567890,\n  "lines": [\n    {\n      "note": "a, {b}"\n    }\n  ],\n  "vouchers": []\n}';
  assert.equal(await json.locator("pre").textContent(), indented);
  const [download] = await Promise.all([page.waitForEvent("download"), json.getByText("Download").click()]);
  assert.equal(download.suggestedFilename(), "attachment.json");
  assert.equal(await readFile(await download.path(), "utf8"), '{"id":12345678901234567890,"lines":[{"note":"a, {b}"}],"vouchers":[]}');
  assert.deepEqual(await attributesOf(".links a", "href"), ["https://example.com/orders/17"]);
}));

test("a picture is enlarged over the window, and Esc closes only that", onPage(shop, "", async (page) => {
  await page.fill("#search", '"her receipt"');
  await page.click(".image");
  assert.ok((await page.locator("dialog img").boundingBox()).width > 1200);
  await page.click("text=Actual size");
  assert.equal((await page.locator("dialog img").boundingBox()).width, 1600);
  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
  assert.equal(await page.inputValue("#search"), '"her receipt"');
}));

test("on a phone, a name has the row's width and a tapped bar opens on the screen", onPage(shop, "", async (page) => {
  assert.ok((await at(FLAKY).locator("summary .name").boundingBox()).width > 230);
  await visit("view=timeline");
  await page.evaluate(() => scrollTo(0, 0));
  await page.locator('.bar[title^="A payment goes through"]').first().dispatchEvent("click");
  await assertOnScreen(page.locator(".selection .row"));
  await assertOnScreen(page.locator(".selection .message"));
}, PHONE));

test("a failed run's first screen has a line for each cause, which leads to its scenario", onPage(causes(10), "", async (page) => {
  assert.deepEqual(await textsOf(".cause-line .title"), numbers(10).map((n) => `Order ${n} in F`));
  assert.deepEqual(await textsOf(".cause-line code"), numbers(10).map((n) => `assertion \`left == right\` failed left: 0 right: ${n}`));
  // The second time, the address is the same already.
  for (let time = 0; time < 2; time++) {
    await page.evaluate(() => scrollTo(0, 0));
    await assertOnScreen(page.locator(".cause-line").last());
    await page.click(".cause-line >> text=Order 7");
    await assertOnScreen(at("a.feature:14"));
  }
}));

test("scenarios of one cause share its line", onPage(shop, "", async () => {
  assert.deepEqual(await attributesOf(".cause-line .icon", "aria-label"), ["failed", "failed", "failed", "ambiguous", "undefined", "pending"]);
  assert.deepEqual(await textsOf(".cause-line .count"), ["and 2 more"]);
  assert.match((await textsOf(".cause-line code"))[2], /^the rows differ \(- expected, \+ actual\) - \| tea \| 7.00 /);
}));

test("of very many causes, the rest are folded", onPage(causes(23), "", async (page) => {
  assert.equal(await page.locator(".cause-line").count(), 20);
  await page.click("text=3 more causes");
  assert.equal(await page.locator(".cause-line").count(), 23);
}));

// The second is longer than a text's preview.
for (const rows of [30, 2000]) {
  test(`the diff of ${rows} rows opens on its headings and its change`, onPage(ledger(rows), "", async (page) => {
    const firstCells = async () => (await textsOf(".removed, .added, .unchanged")).flatMap((line) => line.match(/\| (\w[\w ]*\w)/)?.[1] ?? []);
    assert.deepEqual(await firstCells(), ["name", ...[3, 2, 1, 0, 0].map((above) => `entry ${rows - above}`)]);
    await page.fill("#search", '"entry 12 "');
    assert.ok((await firstCells()).includes("entry 12"), "a hit is not folded");
    await page.fill("#search", "");
    await page.click(`text=${(rows - 4).toLocaleString("en")} unchanged lines`);
    assert.equal((await firstCells()).length, rows + 2);
  }));
}

test("on a phone, a diff's sentence wraps, and stays when the rows scroll", onPage(shop, "", async () => {
  const message = at(RECEIPT).locator(".message");
  await message.evaluate((block) => block.scrollTo(200, 0));
  const [box, sentence] = [await message.boundingBox(), await message.locator(".diff > *").first().boundingBox()];
  assert.ok(Math.abs(sentence.x - box.x) < 1 && sentence.width <= box.width + 1, JSON.stringify([box, sentence]));
}, PHONE));
