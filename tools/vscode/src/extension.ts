// The entry point. All that starts a program is made in `start`, and so waits until the workspace is trusted.

import * as vscode from "vscode";
import { FEATURES, Server } from "./editor/server";
import { Testing } from "./editor/testing";
import { findUpwards } from "./run/files";

const closing = new AbortController();
let server: Server | undefined;

export function activate({ subscriptions }: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("cwt", { log: true });
  const start = async () => {
    if (!vscode.workspace.isTrusted) return;
    if (!server) {
      server = new Server(log, closing.signal);
      subscriptions.push(new Testing(server, log, closing.signal));
    }
    await server.restart();
  };
  const startIfWanted = async () => {
    const isWanted = !server && vscode.workspace.isTrusted && (await hasRust());
    if (isWanted && !server) await start();
  };
  subscriptions.push(
    log,
    vscode.commands.registerCommand("cwt.restart", start),
    vscode.commands.registerCommand("cwt.showLog", () => log.show()),
    vscode.workspace.onDidGrantWorkspaceTrust(startIfWanted),
    vscode.workspace.onDidOpenTextDocument((document) => isFeature(document) && startIfWanted()),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration("cwt.cargoPath") && server?.restart(),
    ),
  );
  void startIfWanted();
}

export async function deactivate(): Promise<void> {
  closing.abort();
  await server?.stop();
}

const isFeature = (document: vscode.TextDocument) => vscode.languages.match(FEATURES, document) > 0;

/** Other languages have feature files too, and their projects must not be asked to install a tool for Rust. */
async function hasRust(): Promise<boolean> {
  const places = [...(vscode.workspace.workspaceFolders ?? []), ...vscode.workspace.textDocuments.filter(isFeature)];
  if (places.some(({ uri }) => uri.scheme === "file" && findUpwards(uri.fsPath, "Cargo.toml"))) return true;
  const manifests = await vscode.workspace.findFiles("**/Cargo.toml", "**/node_modules/**", 1);
  return manifests.some(({ scheme }) => scheme === "file");
}
