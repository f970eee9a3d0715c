// Starts programs, always without a shell, and stops them together with all that they have started.

import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Exit } from "./verdict";

export interface Command {
  program: string;
  args: string[];
  cwd: string | undefined;
  /** Added to the editor's own. */
  environment: Record<string, string>;
}

type Listener = (text: string) => void;

const IS_WINDOWS = process.platform === "win32";
const KEPT_CHARACTERS = 8000;
/** cwt gives its clean-up four seconds, and the editor gives a cancelled run ten. */
const KILL_AFTER_MS = 6000;
/** A server that a step has left running may hold the pipes open for good. */
const DRAIN_MS = 1000;

/** An editor that was not started from a terminal may not have rustup's folder on its `PATH`. */
export function findCargo(environment: NodeJS.ProcessEnv = process.env): string {
  const home = environment.CARGO_HOME ?? path.join(homedir(), ".cargo");
  const folders = [...(environment.PATH ?? "").split(path.delimiter), path.join(home, "bin")];
  const files = folders
    .filter((it) => path.isAbsolute(it))
    .map((it) => path.join(it, IS_WINDOWS ? "cargo.exe" : "cargo"));
  return files.find((file) => existsSync(file)) ?? "cargo";
}

/**
 * It never throws: a program that cannot be started has ended with no status. With `onData`, what the program writes to
 * stdout goes there, and does not count as its output.
 */
export async function execute(
  command: Command,
  signal: AbortSignal,
  onOutput?: Listener,
  onData?: Listener,
): Promise<Exit> {
  let [output, status] = ["", undefined as number | undefined];
  const keep: Listener = (text) => {
    output = (output + text).slice(-KEPT_CHARACTERS);
    onOutput?.(text);
  };
  try {
    if (!signal.aborted) status = await waitFor(start(command, onData ?? keep, keep), signal);
  } catch (error) {
    keep(`cannot start ${command.program}: ${(error as Error).message}\n`);
  }
  return { status, output: stripVTControlCharacters(output), isCancelled: signal.aborted };
}

function start({ program, args, cwd, environment }: Command, onStdout: Listener, onStderr: Listener): ChildProcess {
  const env = { ...process.env, ...environment };
  // In a process group of its own, a signal reaches the tests as well as cargo.
  const child = spawn(program, args, {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe"],
    detached: !IS_WINDOWS,
    windowsHide: true,
  });
  child.stdout.setEncoding("utf8").on("data", onStdout);
  child.stderr.setEncoding("utf8").on("data", onStderr);
  return child;
}

async function waitFor(child: ChildProcess, signal: AbortSignal): Promise<number | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const closePipes = () => [child.stdout, child.stderr].forEach((pipe) => pipe?.destroy());
  const cancel = () => {
    stop(child, "SIGTERM");
    clearTimeout(timer);
    timer = setTimeout(() => {
      stop(child, "SIGKILL");
      closePipes();
    }, KILL_AFTER_MS);
  };
  signal.addEventListener("abort", cancel);
  child.on("exit", () => (timer ??= setTimeout(() => setImmediate(closePipes), DRAIN_MS)));
  try {
    return await new Promise((resolve, reject) =>
      child.on("error", reject).on("close", (code) => resolve(code ?? undefined)),
    );
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", cancel);
  }
}

function stop(child: ChildProcess, signal: NodeJS.Signals): void {
  if (child.pid === undefined) return;
  if (IS_WINDOWS) {
    // Once it has ended, its number may be another program's.
    if (child.exitCode !== null) return;
    spawn("taskkill", ["/pid", String(child.pid), "/t", "/f"], { windowsHide: true }).on("error", () => child.kill());
    return;
  }
  try {
    process.kill(-child.pid, signal);
  } catch {
    // The whole group has ended already.
  }
}
