// What the language server says can be run, and the arguments that select a part of it.

/** One cargo command. A lens has one as its argument. */
export interface Runnable {
  label: string;
  args: string[];
  cwd: string;
  /** Cargo's arguments to build the target and print where its program is. */
  buildArgs: string[];
  /** That program's arguments under a debugger. */
  debugArgs: string[];
  /** Those of `args` and `buildArgs` that repeat the cargo features of the target's last run. */
  featureArgs: string[];
}

export interface Node {
  kind: "feature" | "rule" | "outline" | "examples" | "scenario" | "row";
  name: string;
  /** Counted from 1. */
  line: number;
  /** The whole path and the line of a row that is in a data file. Its own `line` only selects it. */
  rowInFile?: [string, number];
  children: Node[];
}

export interface Feature extends Node {
  file: string;
  /** The path that the runner takes and reports. */
  path: string;
  /** Changes whenever its text does. */
  version: string;
}

/** An item of the answer to `cwt/scenarios`: a cargo target, or one of the named suites in it. */
export interface Suite {
  package: string;
  kind: string;
  name: string;
  /** The package's folder, as the editor spells it. */
  folder: string;
  /** Whether it is another project's, and is listed only because one of its features is open. */
  isForeign: boolean;
  runnable: Runnable;
  features: Feature[];
}

/** Gives each suite its id. The runners of one `main` share a command line, so their unnamed suites become one. */
export function suitesById(suites: Suite[]): Map<string, Suite> {
  const found = new Map<string, Suite>();
  for (const suite of suites) {
    const id = JSON.stringify([suite.runnable.cwd, suite.kind, suite.runnable.label]);
    const features = [...(found.get(id)?.features ?? []), ...suite.features];
    found.set(id, { ...suite, features: [...new Map(features.map((it) => [it.path, it])).values()] });
  }
  return found;
}

/** A scenario or a row of Examples, as both the server and a report can tell it. */
export interface Identity {
  path: string;
  line: number;
  /** The scenario's name as it is written, or the row's cells. */
  name: string;
}

/** The name is part of it, because a file that is saved during the build may have another scenario at the line. */
export const keyOf = ({ path, line, name }: Identity): string => JSON.stringify([path, line, name]);

export const isScenario = ({ kind }: Node): boolean => kind === "scenario" || kind === "row";

export const countScenarios = (node: Node): number =>
  isScenario(node) ? 1 : node.children.reduce((sum, child) => sum + countScenarios(child), 0);

/** A path must not look like a flag. */
const pathArgument = (path: string) => (path.startsWith("-") ? `./${path}` : path);

/** The fewest arguments that select these scenarios, of which there must be some. */
export function selectionOf(suite: Suite, scenarios: Identity[]): string[] {
  const lines = new Map<string, number[]>(suite.features.map(({ path }) => [path, []]));
  for (const { path, line } of scenarios) lines.get(path)?.push(line);
  const isWhole = (feature: Feature) => lines.get(feature.path)?.length === countScenarios(feature);
  if (suite.features.every(isWhole)) return [];
  return suite.features.flatMap((feature) => {
    const chosen = lines.get(feature.path) ?? [];
    return chosen.length === 0 ? [] : [pathArgument(feature.path), ...(isWhole(feature) ? [] : chosen)].join(":");
  });
}

/** Whether a lens runs this heading or row. */
export function isLensOf(lens: Runnable, { runnable }: Suite, feature: Feature, node: Node): boolean {
  const selection = pathArgument(feature.path) + (node === feature ? "" : `:${node.line}`);
  return (
    lens.args.at(-1) === selection && lens.cwd === runnable.cwd && runnable.args.every((it, at) => it === lens.args[at])
  );
}

/** Gives each its id among the others. The line is no part of it, so a scenario keeps its result when it moves. */
export function withIds(nodes: Node[]): [string, Node][] {
  const counts = new Map<string, number>();
  return nodes.map((node) => {
    const count = (counts.get(node.name) ?? 0) + 1;
    counts.set(node.name, count);
    return [JSON.stringify([node.name, count]), node];
  });
}
