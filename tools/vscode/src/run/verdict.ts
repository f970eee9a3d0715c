// Decides what each scenario is shown as, once its run has ended. A pass needs proof.

import type { Report, Result } from "./report";
import { type Identity, keyOf } from "./scenarios";

/** How a program has ended. */
export interface Exit {
  /** Nothing if it did not start, was killed, or ran under a debugger that did not tell. */
  status: number | undefined;
  /** The end of what it printed, or why it did not start. */
  output: string;
  isCancelled: boolean;
}

export type Shown = Result | { status: "not run" } | { status: "errored"; reason: string };

export interface Verdict {
  /** In the order in which the scenarios were asked for. */
  shown: Shown[];
  /** Why the run has failed, if its scenarios do not explain that. */
  fault: string | undefined;
}

const SEVERITY = { passed: 0, skipped: 1, failed: 2 };
/** A build's errors are long, and there may be thousands of scenarios. */
const MAX_COPIES = 100;
const SEE_THE_SUITE = "The suite's own message says why.";

export function judge(asked: Identity[], report: Report, exit: Exit): Verdict {
  // A `main` with several runners may run a scenario twice.
  const worst = new Map<string, Result>();
  for (const result of report.results) {
    const earlier = worst.get(keyOf(result));
    if (!earlier || SEVERITY[result.status] > SEVERITY[earlier.status]) worst.set(keyOf(result), result);
  }
  const fault = faultOf(asked, report, exit);
  const missing = asked.filter((scenario) => !worst.has(keyOf(scenario))).length;
  const shown = asked.map((scenario): Shown => {
    const result = worst.get(keyOf(scenario));
    if (fault === undefined || result?.status === "failed") return result ?? { status: "not run" };
    if (!result) return { status: "errored", reason: `${noResult(missing)} ${detailsFor(missing, fault)}` };
    // A scenario that has ended did not cause a crash, and must not be shown with its words.
    const details = missing > 0 ? SEE_THE_SUITE : detailsFor(asked.length, fault);
    const outcome = result.status === "passed" ? "passed" : "was skipped";
    return { status: "errored", reason: `The scenario ${outcome}, but its run failed. ${details}` };
  });
  return { shown, fault };
}

const noResult = (count: number) =>
  count === 1 ? "The scenario has no result." : `This is one of ${count} scenarios that have no result.`;

/** Nothing tells which of several scenarios is to blame, so either all of them get the details or none does. */
const detailsFor = (count: number, fault: string) =>
  count <= MAX_COPIES ? fault : `${fault.split("\n", 1).join("")} ${SEE_THE_SUITE}`;

function faultOf(asked: Identity[], report: Report, exit: Exit): string | undefined {
  const { ending, results } = report;
  const [keys, reported] = [new Set(asked.map(keyOf)), new Set(results.map(keyOf))];
  const filesWithGaps = new Set(asked.flatMap((scenario) => (reported.has(keyOf(scenario)) ? [] : scenario.path)));
  const faults = [...report.faults];
  for (const { path, line, failures } of results.filter((result) => !keys.has(keyOf(result)))) {
    if (filesWithGaps.delete(path)) {
      faults.push(`Another scenario has run, at ${path}:${line}. If the file has just changed, run it again.`);
    }
    faults.push(...failures.map((failure) => `${path}:${failure.line} failed: ${failure.text}`));
  }
  // The runner counts being cancelled as a fault. Any other is still one.
  const message = ending?.message
    ?.split("\n")
    .filter((line) => !(exit.isCancelled && line === "the run was interrupted"));
  if (message?.length) faults.push(message.join("\n"));
  if (faults.length > 0) return faults.join("\n\n");
  if (exit.isCancelled) return undefined;

  const hasFailures = results.some(({ status }) => status === "failed");
  const hasSucceeded = ending?.success === true && exit.status === 0;
  const isExplained = ending?.success === false && exit.status !== undefined && hasFailures;
  if (hasSucceeded || isExplained) return undefined;
  const how = exit.status === undefined ? "with no exit status" : `with exit status ${exit.status}`;
  return `The command ended ${how}${ending ? "" : ", before cwt had finished a run"}.\n\n${exit.output}`.trimEnd();
}
