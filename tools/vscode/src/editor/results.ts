// Shows results in the Testing view and at their lines.

import * as vscode from "vscode";
import { comparisonIn, placesIn } from "../run/failure";
import { findUpwards } from "../run/files";
import type { Failure, Result } from "../run/report";
import { keyOf } from "../run/scenarios";
import type { Verdict } from "../run/verdict";
import type { Part, Scenario } from "./tree";

function ancestorsOf({ parent }: vscode.TestItem): vscode.TestItem[] {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

export class Results {
  private readonly scenarios: Map<string, Scenario>;
  /** What is on show already. To tell VS Code of a failure twice would show its message twice. */
  private readonly shown = new Map<vscode.TestItem, Result["status"]>();

  constructor(
    private readonly run: vscode.TestRun,
    private readonly part: Part,
  ) {
    this.scenarios = new Map(part.scenarios.map((scenario) => [keyOf(scenario), scenario]));
  }

  /** VS Code lets a worse result take the place of a better one, so a pass can be shown before the run has ended. */
  show(result: Result): void {
    const item = this.scenarios.get(keyOf(result))?.item;
    if (!item || this.shown.get(item) === result.status) return;
    this.shown.set(item, result.status);
    if (result.status === "passed") this.run.passed(item, result.milliseconds);
    else if (result.status === "skipped") this.run.skipped(item);
    else
      this.run.failed(
        item,
        result.failures.map((failure) => this.messageOf(item, failure)),
        result.milliseconds,
      );
  }

  finish({ shown, fault }: Verdict, isCancelled: boolean): void {
    const notRun: vscode.TestItem[] = [];
    for (const [at, { item }] of this.part.scenarios.entries()) {
      const it = shown[at] ?? { status: "not run" };
      if (it.status === "not run") {
        this.run.skipped(item);
        notRun.push(item);
      } else if (it.status === "errored") this.run.errored(item, new vscode.TestMessage(it.reason));
      else this.show(it);
    }
    if (fault !== undefined) this.run.errored(this.part.item, new vscode.TestMessage(fault));
    if (isCancelled) this.markUnfinished(notRun);
  }

  /** VS Code draws a heading green if some of its scenarios have passed and the others are skipped. */
  private markUnfinished(notRun: vscode.TestItem[]): void {
    const passed = [...this.shown].flatMap(([item, status]) => (status === "passed" ? item : []));
    const abovePasses = new Set(passed.flatMap(ancestorsOf));
    for (const heading of new Set([this.part.item, ...notRun.flatMap(ancestorsOf)])) {
      if (abovePasses.has(heading))
        this.run.errored(heading, new vscode.TestMessage("The run was cancelled before its end."));
    }
  }

  private messageOf({ uri }: vscode.TestItem, { line, text }: Failure): vscode.TestMessage {
    const comparison = comparisonIn(text);
    const message = comparison
      ? vscode.TestMessage.diff(text, comparison.expected, comparison.actual)
      : new vscode.TestMessage(text);
    if (uri) message.location = new vscode.Location(uri, new vscode.Position(line - 1, 0));
    message.stackTrace = placesIn(text).flatMap(({ file, line, column }) => {
      const found = findUpwards(this.part.suite.folder, file);
      const position = new vscode.Position(Math.max(line - 1, 0), Math.max(column - 1, 0));
      return found === undefined ? [] : new vscode.TestMessageStackFrame(file, vscode.Uri.file(found), position);
    });
    return message;
  }
}
