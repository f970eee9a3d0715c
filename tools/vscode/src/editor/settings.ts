import * as vscode from "vscode";
import type { Settings } from "../run/commands";
import { findCargo } from "../run/process";

/** The user's settings, for the package in this folder if one is given. */
export function settingsFor(folder?: string): Settings {
  const settings = vscode.workspace.getConfiguration("cwt", folder === undefined ? null : vscode.Uri.file(folder));
  return {
    cargo: settings.get<string>("cargoPath", "") || findCargo(),
    cargoArguments: settings.get("cargoArguments", []),
    runArguments: settings.get("runArguments", []),
    environment: { ...settings.get<Record<string, string>>("environment") },
  };
}
