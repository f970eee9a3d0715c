// Every state of the page, at both widths and in both themes: it fits the screen, and axe-core finds no serious fault.

import assert from "node:assert/strict";
import test from "node:test";
import axe from "axe-core";
import { DESKTOP, FLAKY, onPage, openAll, PHONE, visit } from "./driver.mjs";
import { dryRun, faults, green, hostile, merged, shop } from "./reports.mjs";

const SCREENS = [[DESKTOP, "light"], [PHONE, "light"], [PHONE, "dark"], [DESKTOP, "dark"]];
const STATES = [
  ["every status", shop, ["view=features", "view=scenarios&q=tea&tags=(", `view=timeline&at=${FLAKY}`, "view=slowest&q=bank"]],
  ["a green run", green, ["at=gone.feature:1"]],
  ["a dry run", dryRun, ["q=counting"]],
  ["faults of the run", faults, ["view=scenarios"]],
  ["a merged run", merged, ["view=features"]],
  ["hostile text", hostile, ["q=markup&view=features"]],
];

async function seriousFaults(page) {
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 120)}: ${failureSummary}`));
}

for (const [name, report, addresses] of STATES) {
  test(`${name}: the page fits and is accessible`, onPage(report, "", async (page) => {
    await page.evaluate(axe.source);
    for (const address of addresses) {
      await visit(address);
      await openAll();
      for (const [viewport, colorScheme] of SCREENS) {
        await page.setViewportSize(viewport);
        await page.emulateMedia({ colorScheme });
        const where = `${address}, ${viewport.width} px, ${colorScheme}`;
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `too wide: ${where}`);
        assert.deepEqual(await seriousFaults(page), [], where);
      }
    }
  }));
}
