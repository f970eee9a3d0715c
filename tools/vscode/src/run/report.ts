// Turns a stream of Cucumber Messages into the results of scenarios.

import type { Envelope, Glue, Pickle, Section, StepResult, TestCase } from "./envelope";
import type { Identity } from "./scenarios";

export interface Failure {
  /** The step's line in the feature. For a hook it is the scenario's. */
  line: number;
  text: string;
}

export interface Result extends Identity {
  status: "passed" | "skipped" | "failed";
  milliseconds: number;
  failures: Failure[];
}

interface Attempt {
  testCase: TestCase;
  steps: Map<string, StepResult>;
}

const isFailure = ({ status }: StepResult) => status !== "PASSED" && status !== "SKIPPED";

function found<T>(map: Map<string, T>, id: string | undefined): T {
  const value = map.get(id ?? "");
  if (value === undefined) throw new Error(`it refers to ${id ?? "an id"}, which it does not define`);
  return value;
}

export class Report {
  readonly results: Result[] = [];
  /** What has failed outside the scenarios. */
  readonly faults: string[] = [];
  /** Nothing, unless the stream is complete. */
  ending: Envelope["testRunFinished"];

  /** Scenarios, rows and steps. A step's name is its keyword. */
  private readonly nodes = new Map<string, { line: number; name: string }>();
  private readonly pickles = new Map<string, Pickle>();
  private readonly glue = new Map<string, Glue>();
  private readonly cases = new Map<string, TestCase>();
  private readonly attempts = new Map<string, Attempt>();
  private readonly runHooks = new Map<string, string>();
  private readonly snippets = new Map<string, string[]>();

  /** Takes the next line, and gives the result that it completes, if any. */
  take(line: string): Result | undefined {
    try {
      const envelope = JSON.parse(line) as Envelope;
      this.define(envelope);
      return this.follow(envelope);
    } catch (error) {
      // One damaged line makes many later ones fail.
      if (this.faults.length === 0) this.faults.push(`The run's report cannot be read: ${String(error)}`);
      return undefined;
    }
  }

  private define({ gherkinDocument, pickle, hook, stepDefinition, testCase, suggestion }: Envelope): void {
    if (gherkinDocument?.feature) this.defineNodes(gherkinDocument.feature);
    if (pickle) this.pickles.set(pickle.id, pickle);
    for (const glue of [hook, stepDefinition]) if (glue) this.glue.set(glue.id, glue);
    if (testCase) this.cases.set(testCase.id, testCase);
    if (suggestion)
      this.snippets.set(
        suggestion.pickleStepId,
        suggestion.snippets.map(({ code }) => code),
      );
  }

  private defineNodes({ children }: Section): void {
    for (const { rule, background, scenario } of children) {
      if (rule) this.defineNodes(rule);
      for (const { id, location, keyword } of (background ?? scenario)?.steps ?? []) {
        this.nodes.set(id, { line: location.line, name: keyword });
      }
      if (!scenario) continue;
      this.nodes.set(scenario.id, { line: scenario.location.line, name: scenario.name });
      for (const { id, location, cells } of scenario.examples.flatMap(({ tableBody }) => tableBody)) {
        this.nodes.set(id, { line: location.line, name: cells.map(({ value }) => value).join(" | ") });
      }
    }
  }

  private follow(envelope: Envelope): Result | undefined {
    const { testCaseStarted: started, testStepFinished: step, testCaseFinished: finished } = envelope;
    const { testRunHookStarted: hookStarted, testRunHookFinished: hook, testRunFinished: ending } = envelope;
    if (started) this.attempts.set(started.id, { testCase: found(this.cases, started.testCaseId), steps: new Map() });
    if (step) found(this.attempts, step.testCaseStartedId).steps.set(step.testStepId, step.testStepResult);
    if (hookStarted) this.runHooks.set(hookStarted.id, hookStarted.hookId);
    if (hook && isFailure(hook.result)) {
      const name = this.describe(found(this.runHooks, hook.testRunHookStartedId));
      this.faults.push(`A run hook failed: ${name}\n${hook.result.message ?? ""}`);
    }
    if (ending) this.ending = ending;
    if (!finished) return undefined;
    const attempt = found(this.attempts, finished.testCaseStartedId);
    this.attempts.delete(finished.testCaseStartedId);
    if (finished.willBeRetried) return undefined;
    const result = this.resultOf(attempt);
    this.results.push(result);
    return result;
  }

  private resultOf({ testCase, steps }: Attempt): Result {
    const pickle = found(this.pickles, testCase.pickleId);
    const { line, name } = found(this.nodes, pickle.astNodeIds.at(-1));
    const results = testCase.testSteps.map(({ id }) => found(steps, id));
    const failures = testCase.testSteps.flatMap((step) => {
      const result = found(steps, step.id);
      return isFailure(result) ? this.failureOf(pickle, step, result, line) : [];
    });
    const hasPassed = results.length > 0 && results.every(({ status }) => status === "PASSED");
    const status = failures.length > 0 ? "failed" : hasPassed ? "passed" : "skipped";
    const milliseconds = results.reduce((sum, { duration }) => sum + duration.seconds * 1e3 + duration.nanos / 1e6, 0);
    return { path: pickle.uri, line, name, status, milliseconds, failures };
  }

  private failureOf(pickle: Pickle, step: TestCase["testSteps"][number], result: StepResult, line: number): Failure {
    const message = result.message === undefined ? [] : [result.message];
    const written = pickle.steps.find(({ id }) => id === step.pickleStepId);
    if (!written) return { line, text: [...message, `in the hook ${this.describe(step.hookId)}`].join("\n") };
    const node = found(this.nodes, written.astNodeIds[0]);
    const heading = `This step is ${result.status.toLowerCase()}: ${node.name}${written.text}`;
    const advice = this.snippets.get(written.id) ?? [];
    const matches = result.status === "AMBIGUOUS" ? (step.stepDefinitionIds ?? []).map((id) => this.describe(id)) : [];
    // The editor shows the first line beside the step, so a failure's own words come first.
    const lines = result.status === "FAILED" && message.length > 0 ? message : [heading, ...message];
    return { line: node.line, text: [...lines, ...advice, ...matches].join("\n") };
  }

  private describe(id: string | undefined): string {
    const {
      name,
      pattern,
      sourceReference: { uri, location },
    } = found(this.glue, id);
    const place = uri !== undefined && location ? `${uri}:${location.line}` : undefined;
    return [pattern?.source ?? name, place].filter(Boolean).join("  ");
  }
}
