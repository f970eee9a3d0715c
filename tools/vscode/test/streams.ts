// Makes the Messages of a run of one feature, `a.feature`.

import type { Envelope, StepResult } from "../src/run/envelope";
import { Report } from "../src/run/report";
import type { Identity } from "../src/run/scenarios";

export const result = (status: string, message?: string): StepResult => ({
  status,
  message,
  duration: { seconds: 1, nanos: 5e5 },
});

export const at = (line: number): Identity => ({ path: "a.feature", line, name: `at ${line}` });

/** The scenario `at(line)`, with its steps on the lines below it. Each list of results is a try. */
export function scenario(line: number, ...tries: StepResult[][]): Envelope[] {
  const id = `s${line}`;
  const steps = (tries[0] ?? []).map((_, n) => ({
    id: `${id}-${n}`,
    keyword: "Given ",
    location: { line: line + n + 1 },
  }));
  const written = { id, name: `at ${line}`, location: { line }, steps, examples: [] };
  return [
    { gherkinDocument: { feature: { children: [{ scenario: written }] } } },
    {
      pickle: {
        id,
        uri: "a.feature",
        astNodeIds: [id],
        steps: steps.map(({ id }) => ({ id, text: "it", astNodeIds: [id] })),
      },
    },
    { testCase: { id, pickleId: id, testSteps: steps.map(({ id }) => ({ id, pickleStepId: id })) } },
    ...tries.flatMap((results, number) => [
      { testCaseStarted: { id, testCaseId: id } },
      ...results.map((testStepResult, n) => ({
        testStepFinished: { testCaseStartedId: id, testStepId: `${id}-${n}`, testStepResult },
      })),
      { testCaseFinished: { testCaseStartedId: id, willBeRetried: number + 1 < tries.length } },
    ]),
  ];
}

export const passing = (line: number) => scenario(line, [result("PASSED")]);
export const failing = (line: number) => scenario(line, [result("FAILED", "boom")]);
export const ending = (success: boolean, message?: string): Envelope[] => [{ testRunFinished: { success, message } }];

export function reportOf(...parts: Envelope[][]): Report {
  const report = new Report();
  for (const envelope of parts.flat()) report.take(JSON.stringify(envelope));
  return report;
}
