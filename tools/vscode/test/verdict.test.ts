import assert from "node:assert/strict";
import { test } from "node:test";
import type { Report } from "../src/run/report";
import { judge } from "../src/run/verdict";
import { at, ending, failing, passing, reportOf, result } from "./streams";

/** How the scenarios at lines 1 and 5 are shown, and the run's fault. */
function shown(report: Report, status: number | undefined, isCancelled = false): [string, string] {
  const verdict = judge([at(1), at(5)], report, { status, output: "the output", isCancelled });
  return [verdict.shown.map(({ status }) => status).join(", "), verdict.fault ?? ""];
}

function assertFault([statuses, fault]: [string, string], expected: string, cause: RegExp): void {
  assert.equal(statuses, expected);
  assert.match(fault, cause);
}

const both = [...passing(1), ...passing(5)];

test("a run that its scenarios explain has no fault", () => {
  assert.deepEqual(shown(reportOf(both, ending(true)), 0), ["passed, passed", ""]);
  assert.deepEqual(shown(reportOf(passing(1), failing(5), ending(false)), 1), ["passed, failed", ""]);
});

test("a scenario that the runner leaves out has not passed", () => {
  assert.deepEqual(shown(reportOf(passing(1), ending(true)), 0), ["passed, not run", ""]);
});

test("a build error fails every scenario, with cargo's words", () => {
  assertFault(shown(reportOf(), 101), "errored, errored", /exit status 101[^]*the output/);
});

test("nothing is green unless both the exit status and the report say so", () => {
  assertFault(shown(reportOf(both, ending(true)), 3), "errored, errored", /exit status 3/);
  assertFault(shown(reportOf(both, ending(true)), undefined), "errored, errored", /no exit status/);
  assertFault(shown(reportOf(both, ending(false)), 0), "errored, errored", /exit status 0/);
  assertFault(shown(reportOf(both), 0), "errored, errored", /before cwt had finished/);
  assertFault(shown(reportOf(passing(1), failing(5)), 101), "errored, failed", /before cwt had finished/);
});

test("a failed scenario does not hide a failed run hook or another fault", () => {
  const hook = [
    { hook: { id: "h", name: "stop", sourceReference: {} } },
    { testRunHookStarted: { id: "r", hookId: "h" } },
    { testRunHookFinished: { testRunHookStartedId: "r", result: result("FAILED", "no server") } },
  ];
  assertFault(shown(reportOf(passing(1), failing(5), hook, ending(false)), 1), "errored, failed", /stop\nno server/);
  assertFault(
    shown(reportOf(passing(1), failing(5), ending(false, "a thread died")), 1),
    "errored, failed",
    /thread died/,
  );
});

test("a failure that has no item fails the run", () => {
  assertFault(shown(reportOf(both, failing(9), ending(false)), 1), "errored, errored", /a.feature:10 failed: boom/);
  assert.deepEqual(shown(reportOf(both, passing(9), ending(true)), 0), ["passed, passed", ""]);
});

test("another scenario's pass at the same line does not count", () => {
  const verdict = judge([{ ...at(1), name: "moved" }], reportOf(passing(1), ending(true)), {
    status: 0,
    output: "",
    isCancelled: false,
  });
  assert.equal(verdict.shown[0]?.status, "errored");
  assert.match(verdict.fault ?? "", /Another scenario has run/);
});

test("a scenario that runs twice has its worse result", () => {
  assert.deepEqual(shown(reportOf(failing(1), both, failing(5), ending(false)), 1), ["failed, failed", ""]);
});

test("a damaged report is a fault", () => {
  const report = reportOf(both, ending(true));
  report.take("{not json");
  assertFault(shown(report, 0), "errored, errored", /cannot be read/);
});

test("cancelling keeps the results so far, and excuses nothing else", () => {
  const interrupted = "the run was interrupted";
  assert.deepEqual(shown(reportOf(), undefined, true), ["not run, not run", ""]);
  assert.deepEqual(shown(reportOf(passing(1), ending(false, interrupted)), undefined, true), ["passed, not run", ""]);
  assertFault(
    shown(reportOf(both, ending(false, `leak\n${interrupted}`)), undefined, true),
    "errored, errored",
    /^leak$/,
  );
  assertFault(shown(reportOf(both, ending(false, interrupted)), 130), "errored, errored", /interrupted/);
});

test("a crash is explained on the scenarios that may have caused it, and on no other", () => {
  const explained = (count: number) => {
    const asked = Array.from({ length: count }, (_, index) => at(index + 1));
    const { shown } = judge(asked, reportOf(passing(1)), { status: 101, output: "overflow", isCancelled: false });
    return shown.map((it) => it.status === "errored" && it.reason.includes("overflow"));
  };
  assert.deepEqual(explained(2), [false, true]);
  assert.deepEqual(explained(3), [false, true, true]);
  assert.ok(!explained(1000).includes(true));
});
