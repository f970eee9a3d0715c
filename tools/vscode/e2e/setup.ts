// Makes a user's package outside the checkout, and starts code-server on it with the packaged extension.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { findCargo } from "../src/run/process";

const EXTENSION = path.resolve(__dirname, "../..");
const CHECKOUT = path.resolve(EXTENSION, "../..");
const TARGET = path.resolve(CHECKOUT, process.env.CARGO_TARGET_DIR ?? "target");

const SETTINGS = {
  "security.workspace.trust.startupPrompt": "never",
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Light Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  // A view that an earlier command has opened may take the focus late.
  "workbench.quickOpen.closeOnFocusLost": false,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "extensions.ignoreRecommendations": true,
  "telemetry.telemetryLevel": "off",
  "testing.automaticallyOpenTestResults": "neverOpen",
  "testing.automaticallyOpenPeekView": "never",
  "debug.openDebug": "neverOpen",
  "debug.internalConsoleOptions": "neverOpen",
};

/** Follows a link, since conda-forge's code-server looks for its files beside the path that it is started by. */
export function onPath(program: string): string {
  const files = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, program));
  return fs.realpathSync(files.find((file) => fs.existsSync(file)) ?? assert.fail(`${program} is not on PATH`));
}

export class Setup {
  private readonly root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "cwt-vscode-")));
  /** The editor opens a link to the folder that holds the package, so it knows no file by its real path. */
  readonly folder = path.join(this.root, "link");
  readonly project = path.join(this.root, "repository/boxes");
  readonly password = randomUUID();
  readonly hasOwnTool = spawnSync("cargo", ["cwt", "--version"]).status === 0;
  private readonly environment = {
    ...process.env,
    // conda-forge's code-server starts the first `node` on PATH, and works only with the one beside it.
    PATH: [path.join(this.root, "bin"), path.dirname(onPath("code-server")), process.env.PATH].join(path.delimiter),
    // The tool's own tests build their packages there too, so cwt is built only once for all of them.
    CARGO_TARGET_DIR: path.join(TARGET, "tmp/outside"),
    RUST_BACKTRACE: "0",
    PASSWORD: this.password,
    XDG_DATA_HOME: this.root,
    XDG_CONFIG_HOME: this.root,
    // Otherwise VS Code takes its PATH from a login shell.
    VSCODE_CLI: "1",
    // With no marketplace, code-server has nothing to ask the network for.
    EXTENSIONS_GALLERY: "{}",
  };
  /** conda-forge's code-server would keep extensions in its own folder, from one run to the next. */
  private readonly ownExtensions = ["--extensions-dir", path.join(this.root, "extensions")];
  private stopServer: (() => Promise<unknown>) | undefined;

  prepare(): void {
    execFileSync("cargo", ["build", "--package", "cargo-cwt"], { cwd: CHECKOUT, stdio: "inherit" });
    fs.cpSync(path.join(EXTENSION, "e2e/project"), this.project, { recursive: true });
    fs.symlinkSync(path.dirname(this.project), this.folder);
    fs.copyFileSync(path.join(CHECKOUT, "Cargo.lock"), path.join(this.project, "Cargo.lock"));
    this.write(
      "Cargo.toml",
      [
        '[package]\nname = "boxes"\nedition = "2024"',
        `[dev-dependencies]\ncwt-bdd = { path = ${JSON.stringify(CHECKOUT)} }`,
        '[[test]]\nname = "bdd"\nharness = false\n',
      ].join("\n"),
    );
    // A debug run must stay in one process despite this. With one thread, scenarios start in their order.
    this.write(".config/cwt.toml", "[profile.default]\nisolate = true\ntest-threads = 1\ntags = 'not @slow'\n");
    execFileSync("cargo", ["test", "--no-run"], { cwd: this.project, env: this.environment, stdio: "inherit" });
    this.write("../../bin/cargo", `#!/bin/sh\necho "$*" >> "$0.log"\nexec '${findCargo()}' "$@"\n`, 0o755);
    this.write("../../code-server/User/settings.json", JSON.stringify(SETTINGS));
    this.installExtension(path.join(EXTENSION, "cwt.vsix"));
  }

  write(file: string, text: string, mode?: number): void {
    fs.mkdirSync(path.dirname(path.join(this.project, file)), { recursive: true });
    fs.writeFileSync(path.join(this.project, file), text, { mode });
  }

  /** It is empty if there is no such file. */
  read(file: string): string {
    const whole = path.join(this.project, file);
    return fs.existsSync(whole) ? fs.readFileSync(whole, "utf8") : "";
  }

  /** A line for each time that the editor has started cargo. */
  cargoCalls(): string {
    return this.read("../../bin/cargo.log");
  }

  installTool(): void {
    fs.symlinkSync(path.join(TARGET, "debug/cargo-cwt"), path.join(this.root, "bin/cargo-cwt"));
  }

  installDebugger(): void {
    const [vsce, file] = [path.join(EXTENSION, "node_modules/.bin/vsce"), path.join(this.root, "debugger.vsix")];
    const flags = ["--no-dependencies", "--allow-missing-repository", "--skip-license", "--out", file];
    execFileSync(vsce, ["package", ...flags], { cwd: path.join(EXTENSION, "e2e/debugger") });
    this.installExtension(file);
  }

  private installExtension(file: string): void {
    execFileSync(onPath("code-server"), ["--install-extension", file, ...this.ownExtensions], {
      env: this.environment,
    });
  }

  /** Gives the address that it listens on. */
  async startServer(): Promise<string> {
    const flags = ["--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const server = spawn(onPath("code-server"), [...flags, ...this.ownExtensions], {
      env: this.environment,
      stdio: ["ignore", "pipe", "inherit"],
      detached: true,
    });
    const exited = once(server, "exit");
    this.stopServer = () => {
      if (server.pid !== undefined && server.exitCode === null) process.kill(-server.pid, "SIGTERM");
      return exited;
    };
    let printed = "";
    return new Promise((resolve, reject) => {
      server.on("exit", () => reject(new Error(`code-server has ended:\n${printed}`)));
      server.stdout.on("data", (text) => {
        const address = /http:\/\/127\.0\.0\.1:\d+(?=\/)/.exec((printed += String(text)));
        if (address) resolve(address[0]);
      });
    });
  }

  async remove(): Promise<void> {
    await this.stopServer?.();
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
