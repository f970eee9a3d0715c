// The reports that the tests open. Each is made once, when it is first asked for.

import { writeFileSync } from "node:fs";
import path from "node:path";
import { INTEROP, run, runHostile, scratchFolder } from "../lib/run.mjs";

const ONE_BY_ONE = ["--test-threads", "1"];

function once(make) {
  let made;
  return () => (made ??= make());
}

const runShop = (folder, flags) => run("shop", path.join(INTEROP, "page/features", folder), flags, ["html"]).reports;

/** The page of a feature whose every step passes. */
export function pageOf(feature) {
  const folder = scratchFolder();
  writeFileSync(path.join(folder, "a.feature"), feature);
  return run("catch_all", folder, ["--quiet"], ["html"]).reports.html;
}

// With one worker, the scenario that fails once is retried in the same process.
const shopRun = once(() => runShop("shop", ["--isolate", "--retry", "1", ...ONE_BY_ONE]));
const greenRun = once(() => runShop("green", []));

export const shop = () => shopRun().html;
export const green = () => greenRun().html;
export const dryRun = once(() => runShop("shop", ["--dry-run", "--tags", "not @payments"]).html);
export const failedDryRun = once(() => runShop("shop", ["--dry-run"]).html);
export const faults = once(() => runShop("faults", ["--fail-fast", ...ONE_BY_ONE]).html);
export const hostile = once(() => runHostile(["--isolate", ...ONE_BY_ONE], ["html"]).reports.html);

/** 1,000 scenarios of one name, of which number N is on line 2N; then 500 examples, of which number N is on line 2005 + N. */
export const long = once(() => {
  const numbers = (length) => Array.from({ length }, (_, index) => index + 1);
  const scenarios = numbers(1000).map((number) => `Scenario: The same name\nGiven step ${number}\n`);
  const rows = numbers(500).map((number) => `| ${number} |\n`);
  return pageOf(`Feature: Long\n${scenarios.join("")}Scenario Outline: Rows\nGiven row <n>\nExamples:\n| n |\n${rows.join("")}`);
});
