// The reports that the tests open. Each is made once, when it is first asked for.

import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { INTEROP, merge, run, runHostile, scratchFolder } from "../lib/run.mjs";

const ONE_BY_ONE = ["--test-threads", "1"];

export const numbers = (length) => Array.from({ length }, (_, index) => index + 1);

function once(make) {
  let made;
  return () => (made ??= make());
}

const runShop = (folder, flags) => run("shop", path.join(INTEROP, "page/features", folder), flags, ["html"]).reports;

/** The page of one feature. By default its every step passes. */
export function pageOf(feature, definitions = "catch_all", flags = []) {
  const folder = scratchFolder();
  writeFileSync(path.join(folder, "a.feature"), feature);
  return run(definitions, folder, ["--quiet", ...flags], ["html"]).reports.html;
}

// With one worker, the scenario that fails once is retried in the same process.
export const shop = once(() => runShop("shop", ["--isolate", "--retry", "1", ...ONE_BY_ONE]).html);
export const green = once(() => runShop("green", []).html);
export const dryRun = once(() => runShop("shop", ["--dry-run", "--tags", "not @payments"]).html);
export const failedDryRun = once(() => runShop("shop", ["--dry-run"]).html);
export const faults = once(() => runShop("faults", ["--fail-fast", ...ONE_BY_ONE]).html);
export const hostile = once(() => runHostile(["--isolate", ...ONE_BY_ONE], ["html"]).reports.html);
export const unfinished = once(() => {
  const steps = ["nobody knows this", "nobody knows this", "the warehouse is asked"];
  return pageOf(`Feature: F\n${steps.map((step) => `Scenario: S\n* ${step}\n`).join("")}`, "shop");
});

/** Two steps that pass, one that is undefined and one that is skipped, on a machine so fast that none takes any time. */
export const instant = once(() => {
  const page = pageOf("Feature: F\nScenario: S\n* Ada is signed in\n* Bo is signed in\n* nobody knows this\n* Cy is signed in\n", "shop");
  writeFileSync(page, readFileSync(page, "utf8").replaceAll(/"durationMs":[\d.]+/g, '"durationMs":0'));
  return page;
});

/** The steps on lines 4 and 7 check nothing. */
export const mutated = once(() => {
  const outline = "Scenario Outline: O\nWhen I pay\nThen it is <state>\nExamples:\n| state |\n| paid |\n";
  return pageOf(`Feature: F\nScenario: S\nWhen I pay <b>\nThen all is well\n${outline}`, "catch_all", ["--mutate-all"]);
});

/** Two members of a workspace that have the same files, one of them in two shards, merged by `cargo cwt report`. */
export const merged = once(() => {
  const workspace = scratchFolder();
  writeFileSync(path.join(workspace, "Cargo.toml"), '[workspace]\nmembers = ["depot", "till"]\n');
  const streams = Object.entries({ depot: [["--isolate"]], till: [["--shard", "1/2"], ["--shard", "2/2"]] }).flatMap(([name, runs]) => {
    const member = path.join(workspace, name);
    mkdirSync(member);
    writeFileSync(path.join(member, "Cargo.toml"), `[package]\nname = "${name}"\n`);
    cpSync(path.join(INTEROP, "page/features/shop/features/stock"), path.join(member, "features/stock"), { recursive: true });
    writeFileSync(path.join(member, `features/${name}.feature`), `Feature: Plans\nScenario: Moving\nWhen the ${name} moves\n`);
    return runs.map((flags) => run("shop", member, flags).reports.message);
  });
  return merge(streams, ["html"]).reports.html;
});

/** 1,000 scenarios of one name, of which number N is on line 2N; then 500 examples, of which number N is on line 2005 + N. */
export const long = once(() => {
  const scenarios = numbers(1000).map((number) => `Scenario: The same name\nGiven step ${number}\n`);
  const rows = numbers(500).map((number) => `| ${number} |\n`);
  return pageOf(`Feature: Long\n${scenarios.join("")}Scenario Outline: Rows\nGiven row <n>\nExamples:\n| n |\n${rows.join("")}`);
});

/** Failures with a cause each, of which number N is on line 2N. */
export const causes = (count) => once(() => pageOf(`Feature: F\n${numbers(count).map((n) => `Scenario: Order ${n}\n* she pays ${n} cents\n`).join("")}`, "shop"));

/** Scenarios with a picture each, of which number N is on line 3N - 1. */
export const pictures = once(() => pageOf(`Feature: F\n${numbers(30).map((n) => `Scenario: S${n}\n* her receipt is:\n| a |\n`).join("")}`, "shop"));

/** A table whose last row differs. */
export const ledger = (rows) => once(() => {
  const table = numbers(rows).map((n) => `| entry ${n} | booked on the first day of the month, by hand |\n`).join("");
  return pageOf(`Feature: F\nScenario: S\n* the ledger has ${rows} rows, of which the last is wrong\n| name | note |\n${table}`, "shop");
});

/** One of each thing that is too wide or too long for its box. */
export const oversized = once(() => {
  const row = (cell) => `| ${numbers(24).map((n) => `${cell}_${n}_x`).join(" | ")} |\n`;
  const few = (cell) => `| ${numbers(6).map((n) => `${cell.repeat(8)}_${n}_x`).join(" | ")} |\n`;
  return pageOf(`Feature: F
${row("prose_heading")}${"|---".repeat(24)}|\n${row("prose_cell")}
Scenario Outline: Wide\n* the warehouse is asked\nExamples:\n${row("column")}${row("first")}${row("second")}
Examples: Long headings\n${few("heading")}${few("value")}
Scenario: Data\n* the shop sells:\n${row("field")}${row("datum")}* the shop sells:\n${`${"| 1 ".repeat(9)}|\n`.repeat(9)}
* Ada is sent:\n"""\n${"word ".repeat(60)}line_end\n${`${"text ".repeat(19)}\n`.repeat(600)}text_end\n"""\n`, "shop");
});

/** Texts that are in no step, and headings that have no scenario. */
export const sparse = once(() => {
  const folder = scratchFolder();
  writeFileSync(path.join(folder, "plans.feature"), "Feature: Gift cards\nTo be agreed with marketing.\n");
  writeFileSync(path.join(folder, "till.feature"), `Feature: The till
Background: Opening
The float is **counted** twice.
* Ada is signed in
Scenario Outline: Paying
* she pays by <means>
Examples:
| means | remark    |
| card  | preferred |
| cash  | tolerated |
Examples: Someday
| means |
Rule: State
Background: Unlocking
Needs the brass key.
* Bo is signed in
Scenario: Reporting
* the till sends its state as bytes
Rule: Refunds
Background:
* she pays by barter
`);
  return run("shop", folder, ["--quiet"], ["html"]).reports.html;
});
