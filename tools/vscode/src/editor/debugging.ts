// Runs a test program under the debugger that the user has.

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Launch } from "../run/commands";
import { chooseDebugger, configurationOf, type DebuggerType } from "../run/debuggers";
import type { Exit } from "../run/verdict";

interface Manifest {
  contributes?: { debuggers?: { type: string }[] };
}

interface AdapterMessage {
  event?: string;
  body?: { exitCode?: number };
}

/** If there is none, it tells the user what to install. */
export function findDebugger(): DebuggerType | undefined {
  const debuggers = vscode.extensions.all.flatMap((it) => (it.packageJSON as Manifest).contributes?.debuggers ?? []);
  const type = chooseDebugger(
    debuggers.map(({ type }) => type),
    process.platform,
  );
  if (!type) void offerDebuggers();
  return type;
}

async function offerDebuggers(): Promise<void> {
  const text = "To debug scenarios, install the extension CodeLLDB, or Microsoft's C/C++.";
  if (await vscode.window.showErrorMessage(text, "Find CodeLLDB")) {
    await vscode.commands.executeCommand("workbench.extensions.search", "@id:vadimcn.vscode-lldb");
  }
}

export async function debug(
  type: DebuggerType,
  launch: Launch,
  testRun: vscode.TestRun,
  signal: AbortSignal,
): Promise<Exit> {
  // This tells the session from any other that the user starts meanwhile.
  const cwtRun = randomUUID();
  const configuration = { ...configurationOf(type, "cwt scenarios", launch, process.platform), cwtRun };
  const exit: Exit = { status: undefined, output: "The Debug Console has the program's output.", isCancelled: false };
  let session: vscode.DebugSession | undefined;
  const stop = () => {
    if (session) void vscode.debug.stopDebugging(session);
  };
  const tracker: vscode.DebugAdapterTracker = {
    onDidSendMessage({ event, body }: AdapterMessage) {
      if (event === "exited") exit.status = body?.exitCode;
    },
    onWillReceiveMessage({ command }: { command?: string }) {
      // The user has pressed Stop.
      if ((command === "disconnect" || command === "terminate") && exit.status === undefined) exit.isCancelled = true;
    },
  };
  const subscriptions: vscode.Disposable[] = [];
  const ended = new Promise<void>((resolve) => {
    subscriptions.push(
      vscode.debug.onDidTerminateDebugSession((it) => {
        if (it.configuration.cwtRun === cwtRun) resolve();
      }),
      vscode.debug.registerDebugAdapterTrackerFactory(type, {
        createDebugAdapterTracker(it) {
          if (it.configuration.cwtRun !== cwtRun) return undefined;
          session = it;
          return tracker;
        },
      }),
    );
  });
  signal.addEventListener("abort", stop);
  try {
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(launch.cwd));
    if (!(await vscode.debug.startDebugging(folder, configuration, { testRun })))
      throw new Error("The debugger did not start.");
    if (signal.aborted) stop();
    await ended;
    return { ...exit, isCancelled: exit.isCancelled || signal.aborted };
  } finally {
    signal.removeEventListener("abort", stop);
    for (const subscription of subscriptions) subscription.dispose();
  }
}
