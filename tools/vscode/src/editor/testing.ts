// The Testing view: lists scenarios, and runs or debugs them, one suite after another.

import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { buildCommand, launchOf, runCommand } from "../run/commands";
import type { DebuggerType } from "../run/debuggers";
import { follow } from "../run/follow";
import { execute } from "../run/process";
import { Report } from "../run/report";
import { type Runnable, selectionOf } from "../run/scenarios";
import { type Exit, judge } from "../run/verdict";
import { debug, findDebugger } from "./debugging";
import { Results } from "./results";
import { FEATURES, type Server } from "./server";
import { settingsFor } from "./settings";
import { type Part, Tree } from "./tree";

/** The server tells of a change at each keystroke, and a list of all scenarios can be large. */
const REFRESH_AFTER_MS = 400;
const SAVE_WITHIN_MS = 10_000;

const isSource = (document: vscode.TextDocument) =>
  vscode.languages.match([...FEATURES, { scheme: "file", language: "rust" }], document) > 0;

/** VS Code may begin a save of its own as a run starts. Ours then gives up, and that one must be waited for. */
async function save(document: vscode.TextDocument): Promise<void> {
  if (await document.save()) return;
  const deadline = Date.now() + SAVE_WITHIN_MS;
  while (document.isDirty) {
    if (Date.now() > deadline) throw new Error("No scenario was run, because a file could not be saved.");
    await sleep(50);
  }
}

export class Testing {
  private readonly controller = vscode.tests.createTestController("cwt", "cwt");
  private readonly tree = new Tree(this.controller);
  private readonly profiles = {
    run: this.profile("Run", vscode.TestRunProfileKind.Run),
    debug: this.profile("Debug", vscode.TestRunProfileKind.Debug),
  };
  private readonly subscriptions: { dispose(): void }[];
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly server: Server,
    private readonly log: vscode.LogOutputChannel,
    private readonly closing: AbortSignal,
  ) {
    this.controller.refreshHandler = () => this.refresh();
    this.subscriptions = [
      this.controller,
      server.onDidChange(() => this.refreshSoon()),
      vscode.commands.registerCommand("cwt.run", (lens: Runnable) => this.runLens(lens, this.profiles.run)),
      vscode.commands.registerCommand("cwt.debug", (lens: Runnable) => this.runLens(lens, this.profiles.debug)),
      vscode.workspace.onDidSaveTextDocument((document) => {
        if (isSource(document)) this.controller.invalidateTestResults();
      }),
    ];
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private profile(label: string, kind: vscode.TestRunProfileKind): vscode.TestRunProfile {
    return this.controller.createRunProfile(label, kind, (request, token) => this.run(request, token), true);
  }

  private async refresh(): Promise<void> {
    this.tree.update(await this.server.suites());
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(
      () => void this.refresh().catch((error: unknown) => this.log.error(String(error))),
      REFRESH_AFTER_MS,
    );
  }

  private async runLens(lens: Runnable, profile: vscode.TestRunProfile): Promise<void> {
    await this.refresh();
    const item = this.tree.itemOfLens(lens);
    if (!item) throw new Error("There is no scenario at this line now. Try its new lens.");
    await this.run(new vscode.TestRunRequest([item], undefined, profile, false, false));
  }

  private async run(request: vscode.TestRunRequest, token?: vscode.CancellationToken): Promise<void> {
    const isDebug = request.profile === this.profiles.debug;
    const debuggerType = isDebug ? findDebugger() : undefined;
    if (isDebug && !debuggerType) return;
    // The server lists what is in the editor, and the runner reads what is on disk.
    for (const document of vscode.workspace.textDocuments.filter((it) => it.isDirty && isSource(it))) {
      await save(document);
    }
    await this.refresh();
    const parts = this.tree.partsOf(request);
    const run = this.controller.createTestRun(request);
    const cancellation = new AbortController();
    for (const source of [token, run.token]) source?.onCancellationRequested(() => cancellation.abort());
    const signal = AbortSignal.any([cancellation.signal, this.closing]);
    try {
      for (const { item } of parts.flatMap(({ scenarios }) => scenarios)) run.enqueued(item);
      for (const part of parts) {
        if ((await runPart(part, run, debuggerType, signal)).isCancelled) cancellation.abort();
      }
    } finally {
      run.end();
    }
  }
}

async function runPart(
  part: Part,
  run: vscode.TestRun,
  debuggerType: DebuggerType | undefined,
  signal: AbortSignal,
): Promise<Exit> {
  const { suite, scenarios } = part;
  const [settings, selection] = [settingsFor(suite.folder), selectionOf(suite, scenarios)];
  const print = (text: string) => run.appendOutput(text.replace(/\r?\n/g, "\r\n"));
  const start = async (report: string): Promise<Exit> => {
    if (!debuggerType) return execute(runCommand(suite, settings, selection, report), signal, print);
    let messages = "";
    const build = await execute(buildCommand(suite, settings), signal, print, (text) => (messages += text));
    if (build.status !== 0 || build.isCancelled) return build;
    return debug(debuggerType, launchOf(suite, settings, selection, report, messages), run, signal);
  };
  const results = new Results(run, part);
  if (!signal.aborted) for (const { item } of scenarios) run.started(item);
  const { report, exit } = await follow(start, (result) => results.show(result)).catch((error: unknown) => {
    const report = new Report();
    report.faults.push(error instanceof Error ? error.message : String(error));
    return { report, exit: { status: undefined, output: "", isCancelled: signal.aborted } };
  });
  results.finish(judge(scenarios, report, exit), exit.isCancelled);
  return exit;
}
