// The parts of Cucumber Messages that the extension reads.

interface Located {
  id: string;
  location: { line: number };
}

interface Step extends Located {
  keyword: string;
}

interface Scenario extends Located {
  name: string;
  steps: Step[];
  examples: { tableBody: (Located & { cells: { value: string }[] })[] }[];
}

export interface Section {
  children: { rule?: Section; background?: { steps: Step[] }; scenario?: Scenario }[];
}

export interface Pickle {
  id: string;
  uri: string;
  /** The scenario, and then the row if it has one. */
  astNodeIds: string[];
  steps: { id: string; text: string; astNodeIds: string[] }[];
}

export interface TestCase {
  id: string;
  pickleId: string;
  testSteps: { id: string; hookId?: string; pickleStepId?: string; stepDefinitionIds?: string[] }[];
}

/** A hook or a step definition. */
export interface Glue {
  id: string;
  name?: string;
  pattern?: { source: string };
  sourceReference: { uri?: string; location?: { line: number } };
}

export interface StepResult {
  status: string;
  message?: string;
  duration: { seconds: number; nanos: number };
}

export interface Envelope {
  gherkinDocument?: { feature?: Section };
  pickle?: Pickle;
  hook?: Glue;
  stepDefinition?: Glue;
  testCase?: TestCase;
  testCaseStarted?: { id: string; testCaseId: string };
  suggestion?: { pickleStepId: string; snippets: { code: string }[] };
  testStepFinished?: { testCaseStartedId: string; testStepId: string; testStepResult: StepResult };
  testCaseFinished?: { testCaseStartedId: string; willBeRetried: boolean };
  testRunHookStarted?: { id: string; hookId: string };
  testRunHookFinished?: { testRunHookStartedId: string; result: StepResult };
  testRunFinished?: { success: boolean; message?: string };
}
