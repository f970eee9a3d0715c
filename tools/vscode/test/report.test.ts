import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { appendFile, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { follow } from "../src/run/follow";
import { at, ending, passing, reportOf, result, scenario } from "./streams";

test("a failure is at its step's line", () => {
  const { results } = reportOf(scenario(3, [result("PASSED"), result("FAILED", "boom"), result("SKIPPED")]));
  assert.deepEqual(results, [
    { ...at(3), status: "failed", milliseconds: 3001.5, failures: [{ line: 5, text: "boom" }] },
  ]);
});

test("a scenario passes only if it has steps and all of them pass", () => {
  const statusOf = (...steps: string[]) =>
    reportOf(
      scenario(
        1,
        steps.map((it) => result(it)),
      ),
    ).results[0]?.status;
  assert.equal(statusOf("PASSED", "PASSED"), "passed");
  assert.equal(statusOf("PASSED", "SKIPPED"), "skipped");
  assert.equal(statusOf(), "skipped");
  for (const status of ["UNDEFINED", "AMBIGUOUS", "PENDING", "UNKNOWN", "NEW"])
    assert.equal(statusOf("PASSED", status), "failed");
});

test("only the last try counts", () => {
  const { results } = reportOf(scenario(1, [result("FAILED", "once")], [result("PASSED")]));
  assert.deepEqual(
    results.map(({ status }) => status),
    ["passed"],
  );
});

test("an undefined step comes with its snippet", () => {
  const suggestion = { pickleStepId: "s1-0", snippets: [{ code: "fn it() {}" }] };
  const { results } = reportOf([{ suggestion }], scenario(1, [result("UNDEFINED")]));
  assert.deepEqual(results[0]?.failures, [{ line: 2, text: "This step is undefined: Given it\nfn it() {}" }]);
});

test("a row in a rule is known by its cells, and has the failures of its background and hooks", () => {
  const row = { id: "row", location: { line: 9 }, cells: [{ value: "1" }, { value: "a" }] };
  const outline = { id: "outline", name: "<n>", location: { line: 5 }, steps: [], examples: [{ tableBody: [row] }] };
  const background = { steps: [{ id: "step", keyword: "Given ", location: { line: 3 } }] };
  const testStepResult = result("FAILED", "boom");
  const { results } = reportOf([
    { gherkinDocument: { feature: { children: [{ background }, { rule: { children: [{ scenario: outline }] } }] } } },
    {
      pickle: {
        id: "p",
        uri: "a.feature",
        astNodeIds: ["outline", "row"],
        steps: [{ id: "ps", text: "it", astNodeIds: ["step"] }],
      },
    },
    { hook: { id: "h", name: "tidy", sourceReference: { uri: "bdd.rs", location: { line: 7 } } } },
    {
      testCase: {
        id: "c",
        pickleId: "p",
        testSteps: [
          { id: "0", pickleStepId: "ps" },
          { id: "1", hookId: "h" },
        ],
      },
    },
    { testCaseStarted: { id: "t", testCaseId: "c" } },
    ...["0", "1"].map((testStepId) => ({ testStepFinished: { testCaseStartedId: "t", testStepId, testStepResult } })),
    { testCaseFinished: { testCaseStartedId: "t", willBeRetried: false } },
  ]);
  const failures = [
    { line: 3, text: "boom" },
    { line: 9, text: "boom\nin the hook tidy  bdd.rs:7" },
  ];
  assert.deepEqual(results, [
    { path: "a.feature", line: 9, name: "1 | a", status: "failed", milliseconds: 2001, failures },
  ]);
});

test("a step with no result is a fault, and no pass", () => {
  const { results, faults } = reportOf(passing(1).filter((it) => !it.testStepFinished));
  assert.deepEqual([results.length, faults.length], [0, 1]);
});

test("results come while the report is written, and the verdict is read from the finished file", async () => {
  const text = (envelopes: object[]) => envelopes.map((it) => `${JSON.stringify(it)}\n`).join("");
  const long = "é".repeat(100_000);
  const first = text(scenario(1, [result("FAILED", long)]));
  let [written, seen] = ["", (text: string | undefined): void => assert.fail(text)];
  const live = new Promise((resolve) => (seen = resolve));
  const run = async (file: string) => {
    written = file;
    await appendFile(file, `${first}${text(ending(true))}{"half a li`);
    assert.equal(await live, long);
    await writeFile(file, first + text([...passing(5), ...ending(false)]));
    return { status: 1, output: "", isCancelled: false };
  };
  const { report } = await follow(run, ({ failures }) => seen(failures[0]?.text));
  assert.deepEqual([report.results.length, report.ending?.success, report.faults], [2, false, []]);
  assert.ok(!existsSync(written));
});
