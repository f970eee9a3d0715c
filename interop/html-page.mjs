// Drives the HTML report in headless Chromium. What the page must show is worked out from the
// JSON embedded in it, so the checks hold for any run that has one of everything.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const FAILURE_STATUSES = ["failed", "ambiguous", "undefined", "pending"];

const isFailure = ({ status }) => FAILURE_STATUSES.includes(status);
const isFlaky = ({ status, attempts }) => status === "passed" && attempts.length > 1;
const entriesOf = ({ attempts }) => attempts.flatMap(({ entries }) => entries);
const attachmentsOf = (scenario) => entriesOf(scenario).flatMap(({ attachments }) => attachments);
const hasType = (type) => ({ mediaType }) => mediaType.startsWith(type);
const bytesOf = ({ text, base64 }) => (base64 === null ? Buffer.from(text) : Buffer.from(base64, "base64"));
const indexesOf = (scenarios) => scenarios.map(({ index }) => index);
const ascending = (numbers) => [...numbers].sort((a, b) => a - b);
const formatCount = (count) => count.toLocaleString("en");
/** Whether the page shows this text as it is, having no control characters to replace. */
const isPlain = (text) => !/[^\P{C}\n\t]/u.test(text);
const rowOf = (page, { index }) => page.locator(`#scenarios .row[data-index="${index}"]`);

function linksOf(scenario) {
  return attachmentsOf(scenario)
    .filter(hasType("text/uri-list"))
    .flatMap((attachment) => bytesOf(attachment).toString().split(/\r?\n/));
}

/** Checks everything that the page offers, on a report that has one of everything. */
export async function checkPage(file) {
  const report = await readReport(file);
  assertHasOneOfEverything(report);
  const checks = [
    checkTotals, checkFailuresFirst, checkSearch, checkStatusFilter, checkTagFilter,
    checkKeyboard, checkThemes, checkTimeline, checkSlowestSteps, checkContents,
  ];
  await withPage(file, async (page) => {
    for (const check of checks) {
      await check(page, report);
      await assertInert(page, report);
      await page.reload();
    }
  });
}

/** Checks that a report of 10,000 scenarios opens, and that search reaches its end. */
export async function checkLargePage(file) {
  const report = await readReport(file);
  const { scenarios } = report;
  assert.ok(scenarios.length >= 10_000, `only ${scenarios.length} scenarios`);
  await withPage(file, async (page) => {
    await checkTotals(page, report);
    assert.ok((await page.locator("#scenarios .row").count()) < scenarios.length, "rows come a page at a time");
    const last = scenarios.at(-1);
    await page.fill("#search", `${last.name} ${last.path}:${last.line}`);
    assert.notEqual(await page.textContent("#match-count"), `${formatCount(scenarios.length)} scenarios`);
    assert.ok((await listedIndexes(page)).includes(last.index), "search finds the last scenario");
  });
}

/** Saves a 1200x800 picture of the report in the light theme. */
export async function screenshot(file, png) {
  await withPage(file, (page) => page.screenshot({ path: png }));
}

async function readReport(file) {
  const html = await readFile(file, "utf8");
  const embedded = (attribute) =>
    Array.from(html.matchAll(new RegExp(`<script type="application/json" ${attribute}>([^<]*)</script>`, "g")),
      ([, json]) => JSON.parse(json));
  const [run] = embedded('id="run"');
  assert.ok(run, `${file} is incomplete`);
  return { run, scenarios: embedded('class="scenario"').map((scenario, index) => ({ ...scenario, index })) };
}

/** Starts the `chromium` that is on PATH, headless. */
export function launchChromium() {
  const found = process.env.PATH.split(path.delimiter).map((dir) => path.join(dir, "chromium")).find(existsSync);
  assert.ok(found, "chromium is not on PATH");
  // Chromium's sandbox refuses to start as root; turning it off here passes --no-sandbox.
  return chromium.launch({ executablePath: found, chromiumSandbox: process.getuid?.() !== 0 });
}

/** Opens the report for `use`, and fails on any error, dialog, pop-up or request that it causes. */
async function withPage(file, use) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 800 }, colorScheme: "light", offline: true });
    const url = pathToFileURL(file).href;
    const incidents = [];
    page.on("pageerror", (error) => incidents.push(`error: ${error.stack}`));
    // What the Content-Security-Policy blocks shows up only here.
    page.on("console", (message) => message.type() === "error" && incidents.push(`console: ${message.text()}`));
    page.on("popup", (popup) => incidents.push(`pop-up: ${popup.url()}`));
    page.on("dialog", (dialog) => {
      incidents.push(`dialog: ${dialog.message()}`);
      return dialog.dismiss();
    });
    page.on("request", (request) => {
      if (request.url() !== url && !/^(data|blob):/.test(request.url())) incidents.push(`request: ${request.url()}`);
    });
    await page.goto(url);
    assert.deepEqual(incidents, []);
    assert.equal(await page.locator("#incomplete").count(), 0, "the script removes the notice");
    await use(page);
    assert.deepEqual(incidents, []);
  } finally {
    await browser.close();
  }
}

function assertHasOneOfEverything({ scenarios }) {
  const entries = scenarios.flatMap(entriesOf);
  const attachments = scenarios.flatMap(attachmentsOf);
  const present = {
    "failed scenario": scenarios.some(({ status }) => status === "failed"),
    "passed scenario": scenarios.some(({ status }) => status === "passed"),
    tag: scenarios.some(({ tags }) => tags.length > 0),
    table: entries.some(({ table }) => table),
    "doc string": entries.some(({ docString }) => docString),
    retry: scenarios.some(({ attempts }) => attempts.length > 1),
    "PNG attachment": attachments.some(hasType("image/png")),
    "SVG attachment": attachments.some(hasType("image/svg+xml")),
    "HTML attachment": attachments.some(hasType("text/html")),
    "javascript: link": scenarios.flatMap(linksOf).some((link) => /^\s*javascript:/i.test(link)),
  };
  for (const [what, isPresent] of Object.entries(present)) assert.ok(isPresent, `the report has no ${what}`);
}

async function assertInert(page, { scenarios }) {
  assert.equal(await page.evaluate(() => typeof window.pwned), "undefined", "users' text ran as a script");
  assert.equal(await page.locator("script").count(), scenarios.length + 2, "only the data and the page's script");
  assert.equal(await page.locator("iframe, object, embed, svg, [onerror], [onload]").count(), 0);
  for (const href of await page.locator("a").evaluateAll((links) => links.map((link) => link.href))) {
    assert.match(href, /^(https?|mailto):/);
  }
  assert.doesNotMatch(await page.textContent("#report"), /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202e]/);
}

/** The scenarios in the list, top to bottom, after asking for every page of it. */
async function listedIndexes(page) {
  while (await page.isVisible("#more")) await page.click("#more");
  return page.locator("#scenarios .row").evaluateAll((rows) => rows.map((row) => Number(row.dataset.index)));
}

async function assertListed(page, scenarios, message) {
  assert.deepEqual(ascending(await listedIndexes(page)), indexesOf(scenarios), message);
}

/** The scenarios behind each total. Flaky ones count as passed too. */
function groupByStatus(scenarios) {
  const statuses = new Set(scenarios.map(({ status }) => status));
  const groups = new Map([...statuses].map((status) => [status, scenarios.filter((other) => other.status === status)]));
  if (scenarios.some(isFlaky)) groups.set("flaky", scenarios.filter(isFlaky));
  return groups;
}

async function checkTotals(page, { run, scenarios }) {
  const totals = [...groupByStatus(scenarios)].map(([status, { length }]) => `${formatCount(length)} ${status}`).sort();
  assert.deepEqual((await page.locator("#totals button").allTextContents()).sort(), totals);
  const segments = await page.locator("#status-bar span").evaluateAll((spans) => spans.map(({ title }) => title));
  assert.deepEqual(segments.sort(), totals.filter((total) => !total.endsWith("flaky")));
  assert.equal(await page.textContent("#verdict"), run.success ? "passed" : "failed");
  assert.equal(await page.textContent("#match-count"), `${formatCount(scenarios.length)} scenarios`);
  assert.equal(await page.locator(".problem").count(), run.problems.length);
  assert.equal(await page.locator("#run-hooks .row").count(), Math.min(run.hooks.length, 1));
}

async function checkFailuresFirst(page, { scenarios }) {
  await assertListed(page, scenarios, "every scenario is listed once");
  const listed = await listedIndexes(page);
  const failures = indexesOf(scenarios.filter(isFailure));
  assert.deepEqual(ascending(listed.slice(0, failures.length)), failures, "failures come first");
  assert.equal(scenarios[listed[0]].status, "failed");
  const open = await page.locator("#scenarios .row[open]").evaluateAll((rows) => rows.map((row) => Number(row.dataset.index)));
  assert.deepEqual(ascending(open), failures, "failures are open, and nothing else is");
}

async function checkSearch(page, { scenarios }) {
  const failed = scenarios.find(({ status }) => status === "failed");
  const passed = scenarios.find(({ status }) => status === "passed");
  const message = entriesOf(failed).flatMap(({ details }) => details)[0]?.message ?? "";
  const searches = [
    [passed, passed.name.replace(/[a-z]/g, (letter) => letter.toUpperCase())],
    [passed, `${passed.path}:${passed.line}`],
    [passed, entriesOf(passed).find(({ kind }) => kind === "step")?.text ?? ""],
    [failed, message],
  ];
  let fewestListed = scenarios.length;
  for (const [scenario, text] of searches) {
    await page.fill("#search", text.split(/\s+/).filter(isPlain).join(" "));
    const listed = await listedIndexes(page);
    assert.ok(listed.includes(scenario.index), `searching for ${JSON.stringify(text)}`);
    fewestListed = Math.min(fewestListed, listed.length);
  }
  assert.ok(fewestListed < scenarios.length, "search leaves scenarios out");
  await page.fill("#search", "no-scenario-says-this");
  await assertListed(page, []);
  await page.click("#clear");
  await assertListed(page, scenarios);
}

const toggleStatus = (page, status) => page.click(`#totals [data-status="${status}"]`);

async function checkStatusFilter(page, { scenarios }) {
  for (const [status, members] of groupByStatus(scenarios)) {
    await toggleStatus(page, status);
    await assertListed(page, members, `only ${status}`);
    await toggleStatus(page, status);
  }
  await toggleStatus(page, "failed");
  await toggleStatus(page, "passed");
  await assertListed(page, scenarios.filter(({ status }) => status === "failed" || status === "passed"));
}

async function checkTagFilter(page, { scenarios }) {
  for (const tag of new Set(scenarios.flatMap(({ tags }) => tags).filter(isPlain))) {
    const toggle = page.locator("#tags").getByRole("button", { name: tag, exact: true });
    if ((await toggle.count()) > 0) await toggle.click();
    else await page.selectOption("#tags select", { value: tag });
    const tagged = scenarios.filter(({ tags }) => tags.includes(tag));
    await assertListed(page, tagged, `only ${tag}`);
    await toggleStatus(page, "failed");
    await assertListed(page, tagged.filter(({ status }) => status === "failed"), `only failed ${tag}`);
    await page.click("#clear");
  }
}

async function checkKeyboard(page, { scenarios }) {
  const assertFocusAfter = async (keys, selector) => {
    for (const key of keys) await page.keyboard.press(key);
    assert.ok(await page.evaluate((wanted) => document.activeElement.matches(wanted), selector), `${keys} leads to ${selector}`);
  };
  await assertFocusAfter(["Tab", "Tab", "Space"], '#totals [data-status="failed"]');
  await assertListed(page, scenarios.filter(({ status }) => status === "failed"));
  await assertFocusAfter(["Escape", "/"], "#search");
  await page.keyboard.type("jk/");
  assert.equal(await page.inputValue("#search"), "jk/", "shortcuts are plain letters in the search box");
  await page.keyboard.press("Escape");
  await assertListed(page, scenarios);

  const [first, second] = (await listedIndexes(page)).map((index) => `[data-index="${index}"]`);
  await assertFocusAfter(["Enter"], `${first}[open] > summary`);
  await assertFocusAfter(["j"], `${second} > summary`);
  await assertFocusAfter(["k", "Enter"], `${first}:not([open]) > summary`);
  await assertFocusAfter(["Shift+Tab", "ArrowRight"], '#timeline-tab[aria-selected="true"]');
  await assertFocusAfter(["Tab", "Tab", "Tab"], ".bar:first-child");
  await assertFocusAfter(["End", "Enter"], ".bar:last-child");
  assert.ok(await page.isVisible("#timeline .row[open]"));
}

async function checkThemes(page) {
  const shownTheme = () => page.evaluate(() => {
    const brightness = (colour) => colour.match(/\d+/g).reduce((sum, channel) => sum + Number(channel), 0);
    const { color, backgroundColor } = getComputedStyle(document.body);
    return brightness(backgroundColor) > brightness(color) ? "light" : "dark";
  });
  assert.equal(await shownTheme(), "light");
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await shownTheme(), "dark");
  await page.click("#theme");
  assert.equal(await shownTheme(), "light", "the button overrides the system");
  await page.emulateMedia({ colorScheme: "light" });
}

async function checkTimeline(page, { scenarios }) {
  await page.click("#timeline-tab");
  const attempts = scenarios
    .flatMap(({ index, attempts }) => attempts.map((attempt) => ({ ...attempt, index })))
    .sort((a, b) => a.startMs - b.startMs);
  const lanes = ascending(new Set(attempts.map(({ worker }) => worker)))
    .map((worker) => attempts.filter((attempt) => attempt.worker === worker));
  const shown = await page.locator(".lane").evaluateAll((nodes) =>
    nodes.map((lane) => Array.from(lane.children, (bar) => bar.dataset.status)));
  assert.deepEqual(shown, lanes.map((lane) => lane.map(({ status }) => status)));
  // By key, because the bars of very short scenarios may cover each other.
  await page.locator(".bar").first().press("Enter");
  assert.equal(await page.getAttribute("#timeline .row", "data-index"), String(lanes[0][0].index));
  const laneWidth = async () => (await page.locator(".lane").first().boundingBox()).width;
  const widthBefore = await laneWidth();
  await page.getByRole("button", { name: "Zoom in" }).click();
  assert.ok((await laneWidth()) > widthBefore);
}

async function checkSlowestSteps(page, { scenarios }) {
  await page.click("#slowest-tab");
  const steps = scenarios.flatMap(entriesOf)
    .filter(({ kind, durationMs }) => kind === "step" && durationMs > 0)
    .sort((a, b) => b.durationMs - a.durationMs)
    .slice(0, 25);
  const shown = await page.locator("#slowest .step-title").allTextContents();
  assert.ok(steps.length > 0, "no step took any time");
  assert.equal(shown.length, steps.length);
  steps.forEach(({ keyword, text }, rank) => isPlain(text) && assert.equal(shown[rank], keyword + text));
  await page.locator("#slowest summary").first().click();
  assert.ok(await page.locator("#slowest .entry").first().isVisible());
}

/** Opens everything, which also gives every hostile text its chance to run. */
async function checkContents(page, { scenarios }) {
  await listedIndexes(page);
  const closed = page.locator("details:not([open]) > summary");
  while ((await closed.count()) > 0) await closed.evaluateAll((summaries) => summaries.forEach((summary) => summary.click()));
  await page.locator("img").evaluateAll((images) => Promise.allSettled(images.map((image) => image.decode())));
  for (const scenario of scenarios) await checkScenarioContents(rowOf(page, scenario), scenario);

  const owner = scenarios.find((scenario) => attachmentsOf(scenario).some(hasType("text/html")));
  const figure = rowOf(page, owner).locator("figure", { has: page.locator('figcaption .muted:text-matches("^text/html")') });
  const [download] = await Promise.all([page.waitForEvent("download"), figure.locator(".download").first().click()]);
  assert.deepEqual(await readFile(await download.path()), bytesOf(attachmentsOf(owner).find(hasType("text/html"))));
}

async function checkScenarioContents(row, scenario) {
  const entries = entriesOf(scenario);
  const attachments = attachmentsOf(scenario);
  const assertShows = async (selector, texts) => {
    const shown = await row.locator(selector).allTextContents();
    for (const text of texts.filter(isPlain)) {
      // Very long texts are cut short until the reader asks for the rest.
      const start = text.slice(0, 10_000);
      assert.ok(shown.some((other) => other.slice(0, 10_000) === start), `no ${selector} shows ${JSON.stringify(start)}`);
    }
  };
  assert.equal(await row.locator(".entry").count(), entries.length);
  assert.equal(await row.locator(".retry").count(), Math.max(scenario.attempts.length - 1, 0));
  await assertShows(".scenario-name", [scenario.name || scenario.keyword]);
  await assertShows(".entry .name", entries.map(({ keyword, text }) => keyword + text));
  await assertShows("td", entries.flatMap(({ table }) => table?.flat() ?? []));
  await assertShows(".doc-string", entries.flatMap(({ docString }) => docString?.text ?? []));
  await assertShows(".message", entries.flatMap(({ details }) => details.map(({ message }) => message)));
  await assertShows(".output", scenario.attempts.map(({ output }) => output).filter(Boolean));
  await assertShows(".attached-text", attachments.filter(hasType("text/html")).map((html) => bytesOf(html).toString()));
  await assertShows(".links a", linksOf(scenario).filter((link) => /^(https?|mailto):/.test(link)));
  await assertShows(".links code", linksOf(scenario).filter((link) => /^\s*javascript:/i.test(link)));
  for (const type of ["image/png", "image/svg+xml"]) {
    const drawn = await row.locator(`img[src^="data:${type}"]`).evaluateAll((images) => images.filter((image) => image.naturalWidth > 0).length);
    assert.equal(drawn, attachments.filter(hasType(type)).length, `${type} images drawn in ${JSON.stringify(scenario.name)}`);
  }
}
