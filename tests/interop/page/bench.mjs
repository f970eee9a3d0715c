// Times the HTML report of 10,000 scenarios in Chromium: `npm run bench`. It fails if a median is over its limit.

import { mkdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../lib/browser.mjs";
import { run, scratchFolder } from "../lib/run.mjs";

const [FEATURES, SCENARIOS_EACH, ROUNDS] = [500, 20, 5];
const [OPEN_LIMIT_MS, FILTER_LIMIT_MS] = [1000, 100];
/** How long a reader takes to start typing. */
const READING_MS = 1000;
const FILTERS = [
  ["a word in every scenario", "search", "orders"],
  ["a phrase in a few", "search", '"order 777"'],
  ["file:line", "search", "f499.feature:13"],
  ["no search", "search", ""],
  ["a tag expression", "tag-expression", "@team3 or @smoke and not @team5"],
];

/** Five steps a scenario, one with a table; one scenario in 50 fails. */
function writeFeatures(folder) {
  const background = "Background:\nGiven the shop sells:\n| product | price |\n| tea | 2.50 |\nAnd Ada is signed in\n";
  const scenario = (number) => `${number % 7 === 0 ? "@smoke" : ""}\nScenario: Placing order ${number}\n` +
    `When she orders 0 x "item ${number}"\nAnd she pays by card\nThen she pays ${number % 50 === 0 ? number + 1 : 0} cents\n`;
  for (let feature = 0; feature < FEATURES; feature++) {
    const scenarios = Array.from({ length: SCENARIOS_EACH }, (_, index) => scenario(feature * SCENARIOS_EACH + index));
    const area = path.join(folder, `area${feature % 25}`);
    mkdirSync(area, { recursive: true });
    const heading = `@team${feature % 10}\nFeature: Part ${feature}\nCustomers **pay** for what they take.\n`;
    writeFileSync(path.join(area, `f${feature}.feature`), heading + background + scenarios.join(""));
  }
}

/** Types into a box, if one is named, and gives the time until the page has drawn: since the typing, or since it was asked for. */
const timeUntilDrawn = (page, id, text) => page.evaluate(async ([box, value]) => {
  const start = box ? performance.now() : 0;
  if (box) Object.assign(document.getElementById(box), { value }).dispatchEvent(new Event("input"));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  if (!document.querySelector("#view .entry, #view .row, #view .bar")) throw new Error("the page shows nothing");
  return performance.now() - start;
}, [id, text]);

const folder = scratchFolder();
writeFeatures(folder);
const { html } = run("shop", folder, ["--quiet"], ["html"]).reports;
const browser = await launchChromium();
console.log(`${FEATURES * SCENARIOS_EACH} scenarios, ${(statSync(html).size / 1e6).toFixed(1)} MB, Chromium ${browser.version()}, median of ${ROUNDS} in ms`);

const table = {};
for (const view of ["scenarios", "features", "timeline", "slowest"]) {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true });
    await page.goto(`${pathToFileURL(html)}#view=${view}`);
    const times = [await timeUntilDrawn(page)];
    await page.waitForTimeout(READING_MS);
    for (const [, id, text] of FILTERS) times.push(await timeUntilDrawn(page, id, text));
    rounds.push(times);
    await page.close();
  }
  ["opening", ...FILTERS.map(([name]) => name)].forEach((name, column) => {
    const median = rounds.map((times) => times[column]).sort((a, b) => a - b)[ROUNDS >> 1];
    (table[name] ??= {})[view] = Math.round(median);
    if (median > (column === 0 ? OPEN_LIMIT_MS : FILTER_LIMIT_MS)) process.exitCode = 1;
  });
}
await browser.close();
console.table(table);
if (process.exitCode) console.error(`The limits are ${OPEN_LIMIT_MS} ms to open and ${FILTER_LIMIT_MS} ms to filter.`);
