// Starts `cargo cwt lsp`, and asks it for the scenarios.

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import type { Suite } from "../run/scenarios";
import { checkTool } from "../run/tool";
import { settingsFor } from "./settings";

/** By name too, since another extension may have claimed these files for its own language. */
export const FEATURES = [
  { scheme: "file", language: "gherkin" },
  { scheme: "file", pattern: "**/*.{feature,feature.md}" },
];

/**
 * Rust files get only what adds to rust-analyzer. If the server had them for everything, VS Code would see a second
 * formatter and a second outline for Rust.
 */
function additions(client: lsp.LanguageClient): lsp.StaticFeature {
  return {
    fillClientCapabilities(capabilities) {
      // With this, the server leaves its lenses' commands to the extension.
      capabilities.experimental = { cwtCommands: true };
    },
    initialize() {
      const forRust = <T>(options: T) => ({
        id: "rust",
        registerOptions: { documentSelector: [{ scheme: "file", language: "rust" }], ...options },
      });
      client.getFeature(lsp.DidOpenTextDocumentNotification.method).register(forRust({}));
      client
        .getFeature(lsp.DidChangeTextDocumentNotification.method)
        .register(forRust({ syncKind: lsp.TextDocumentSyncKind.Full }));
      client.getFeature(lsp.DidSaveTextDocumentNotification.method).register(forRust({}));
      client.getFeature(lsp.DidCloseTextDocumentNotification.method).register(forRust({}));
      client.getFeature(lsp.HoverRequest.method).register(forRust({}));
      client.getFeature(lsp.DefinitionRequest.method).register(forRust({}));
      client.getFeature(lsp.ReferencesRequest.method).register(forRust({}));
      client.getFeature(lsp.CodeActionRequest.method).register(forRust({}));
      client.getFeature(lsp.RenameRequest.method).register(forRust({ prepareProvider: true }));
    },
    getState: () => ({ kind: "static" }),
    clear: () => undefined,
  };
}

export class Server {
  private readonly changes = new vscode.EventEmitter<void>();
  /** Fires when the scenarios may have changed. */
  readonly onDidChange = this.changes.event;
  private client: lsp.LanguageClient | undefined;
  /** Starts and stops take turns, so that there are never two servers. */
  private turn = Promise.resolve();

  constructor(
    private readonly log: vscode.LogOutputChannel,
    private readonly closing: AbortSignal,
  ) {}

  restart(): Promise<void> {
    return this.inTurn(async () => {
      await this.stopClient();
      await this.startClient();
    });
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.stopClient());
  }

  async suites(): Promise<Suite[]> {
    await this.turn;
    if (!this.client?.isRunning())
      throw new Error("cwt's language server is not running. Run “cwt: Restart the Language Server”.");
    return this.client.sendRequest("cwt/scenarios");
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    return (this.turn = this.turn.then(work).catch((error: unknown) => this.log.error(String(error))));
  }

  private async stopClient(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => this.log.warn(String(error)));
  }

  private async startClient(): Promise<void> {
    const { cargo } = settingsFor();
    const cwd = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === "file")?.uri.fsPath;
    const problem = await checkTool(cargo, cwd, this.closing);
    if (this.closing.aborted) return;
    if (problem) {
      this.log.error(problem.output);
      void this.offerHelp(problem.advice);
      return;
    }
    const command = { command: cargo, args: ["cwt", "lsp"], options: { cwd } };
    const client = new lsp.LanguageClient("cwt", "cwt", command, {
      documentSelector: FEATURES,
      outputChannel: this.log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
    });
    client.registerFeature(additions(client));
    client.onNotification("cwt/scenariosChanged", () => this.changes.fire());
    // The client starts a server again by itself after a crash.
    client.onDidChangeState(({ newState }) => {
      if (newState === lsp.State.Running) this.changes.fire();
    });
    this.client = client;
    await client.start();
  }

  private async offerHelp(advice: string): Promise<void> {
    const choice = await vscode.window.showErrorMessage(advice, "Try Again", "Show the Log");
    if (choice === "Try Again") await this.restart();
    if (choice === "Show the Log") this.log.show();
  }
}
