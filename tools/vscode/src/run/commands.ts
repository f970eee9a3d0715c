// The commands that run scenarios, and that build them for a debugger.

import path from "node:path";
import type { Command } from "./process";
import type { Suite } from "./scenarios";

export interface Settings {
  cargo: string;
  cargoArguments: string[];
  runArguments: string[];
  environment: Record<string, string>;
}

/** What a debugger is to start. */
export interface Launch extends Command {
  cwd: string;
}

const FEATURE_FLAG = /^(-F|--features|--all-features|--no-default-features)/;

function cargo(suite: Suite, settings: Settings, own: string[], tests: string[]): Command {
  // Features may exclude each other, so those of the settings replace those of the last run.
  const replaced = settings.cargoArguments.some((it) => FEATURE_FLAG.test(it)) ? suite.runnable.featureArgs : [];
  const args = [
    ...own.filter((it) => !replaced.includes(it)),
    "--color",
    "always",
    ...settings.cargoArguments,
    ...tests,
  ];
  return { program: settings.cargo, args, cwd: suite.runnable.cwd, environment: settings.environment };
}

/**
 * The report is a new file, so it holds this run alone. A scenario that cwt's settings leave out is then missing from
 * it and is shown as skipped, where a selection of only such scenarios would otherwise be an error.
 */
const reportFlags = (report: string) => ["--allow-empty", "--report", `message:${report}`];

export function runCommand(suite: Suite, settings: Settings, selection: string[], report: string): Command {
  const { args } = suite.runnable;
  const split = args.indexOf("--");
  const flags = ["--color", "always", ...settings.runArguments, ...reportFlags(report)];
  return cargo(suite, settings, args.slice(0, split), [...args.slice(split), ...selection, ...flags]);
}

export const buildCommand = (suite: Suite, settings: Settings): Command =>
  cargo(suite, settings, suite.runnable.buildArgs, []);

interface CargoMessage {
  reason: string;
  package_id?: string;
  target?: { name: string; kind: string[] };
  executable?: string | null;
  linked_paths?: string[];
  env?: [string, string][];
  out_dir?: string;
}

function cargoMessages(printed: string): CargoMessage[] {
  return printed.split("\n").flatMap((line) => {
    try {
      return line.startsWith("{") ? (JSON.parse(line) as CargoMessage) : [];
    } catch {
      // A procedural macro may print anything.
      return [];
    }
  });
}

const LIBRARY_PATH =
  { win32: "PATH", darwin: "DYLD_FALLBACK_LIBRARY_PATH" }[process.platform as string] ?? "LD_LIBRARY_PATH";

/** How to start the program that `buildCommand` has `printed` of, much as cargo would. */
export function launchOf(
  suite: Suite,
  settings: Settings,
  selection: string[],
  report: string,
  printed: string,
): Launch {
  const messages = cargoMessages(printed);
  const built = messages.findLast(
    (it) => it.executable && it.target?.name === suite.name && it.target.kind.includes(suite.kind),
  );
  if (!built?.executable) throw new Error(`Cargo has built no program for the target ${suite.name}.`);
  const scripts = messages.filter(({ reason }) => reason === "build-script-executed");
  const own = scripts.findLast(({ package_id }) => package_id === built.package_id);
  const output = path.dirname(path.dirname(built.executable));
  const linked = scripts.flatMap((it) => it.linked_paths ?? []).map((it) => it.replace(/^[a-z]+=/, ""));
  const inherited = settings.environment[LIBRARY_PATH] ?? process.env[LIBRARY_PATH];
  const libraries = [...linked.filter((it) => it.startsWith(output)), path.join(output, "deps"), output, inherited];
  const { cwd, debugArgs } = suite.runnable;
  return {
    program: built.executable,
    // The server's flags come last, so that no setting brings back worker processes or a time limit.
    args: [...settings.runArguments, ...debugArgs, ...selection, ...reportFlags(report)],
    cwd,
    environment: {
      ...settings.environment,
      ...Object.fromEntries(own?.env ?? []),
      ...(own?.out_dir === undefined ? {} : { OUT_DIR: own.out_dir }),
      CARGO: settings.cargo,
      CARGO_MANIFEST_DIR: cwd,
      CARGO_PKG_NAME: suite.package,
      [LIBRARY_PATH]: libraries.filter(Boolean).join(path.delimiter),
    },
  };
}
