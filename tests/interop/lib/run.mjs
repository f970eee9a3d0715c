// Runs the `cwt-kit` binary, which `npm test` builds first, and says where the test data is.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const INTEROP = fileURLToPath(new URL("..", import.meta.url));
export const ROOT = path.resolve(INTEROP, "../..");
export const SHARED = path.resolve(ROOT, "../shared");
export const PACKAGES = path.join(INTEROP, "node_modules");
export const SAMPLES = path.join(PACKAGES, "@cucumber/compatibility-kit/features");

const metadata = execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1"], { cwd: ROOT });
export const BINARY = path.join(JSON.parse(metadata).target_directory, "debug/cwt-kit");
const TOOL = path.join(path.dirname(BINARY), "cargo-cwt");
const INHERITED = Object.entries(process.env).filter(([name]) => !/^(CWT|GITHUB_|RUST|NEXTEST|CARGO_PKG|CARGO_MANIFEST)/.test(name));

const SCRATCH = mkdtempSync(path.join(tmpdir(), "cwt-interop-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true }));

/** A new, empty folder that goes when the process ends. */
export const scratchFolder = () => mkdtempSync(path.join(SCRATCH, "run-"));

export const parseLines = (ndjson) => ndjson.split("\n").filter(Boolean).map((line) => JSON.parse(line));
export const readLines = (file) => parseLines(readFileSync(file, "utf8"));
export const messagesOf = (envelopes, kind) => envelopes.flatMap((envelope) => envelope[kind] ?? []);

/** The paths, from `folder`, of the files under it whose names match. */
export const filesUnder = (folder, pattern) =>
  readdirSync(folder, { recursive: true }).filter((name) => pattern.test(name)).sort();

export const isFeature = /\.feature(\.md)?$/;

/**
 * Runs the features in `folder` with the definitions of one module of the kit, and gives the exit
 * status, the output, the message stream, and the path of each report.
 */
export const run = (module, folder, flags = [], kinds = []) =>
  runWithReports(BINARY, ["./", ...flags], kinds, folder, { KIT_MODULE: module });

/** Merges Messages files with `cargo cwt report`, and gives the same. */
export const merge = (files, kinds = []) => runWithReports(TOOL, ["cwt", "report", ...files], kinds, SCRATCH);

function runWithReports(program, flags, kinds, folder, variables = {}, out = scratchFolder()) {
  const reports = Object.fromEntries(["message", ...kinds].map((kind) => [kind, path.join(out, `report.${kind}`)]));
  const reportFlags = Object.entries(reports).flatMap(([kind, file]) => ["--report", `${kind}:${file}`]);
  const env = { ...Object.fromEntries(INHERITED), ...variables };
  const options = { cwd: folder, env, encoding: "utf8", maxBuffer: Infinity };
  const { error, status, stdout, stderr } = spawnSync(program, [...flags, ...reportFlags], options);
  assert.ifError(error);
  assert.ok([0, 1, 2].includes(status), `cwt crashed:\n${stderr.slice(-2000)}`);
  return { status, stdout, stderr, reports, envelopes: readLines(reports.message) };
}

/** Runs a sample of the compatibility kit with its own definitions and the flags that it asks for. */
export function runSample(name, flags = [], kinds = []) {
  const folder = path.join(SAMPLES, name);
  const asked = filesUnder(folder, /\.arguments\.txt$/)
    .flatMap((file) => readFileSync(path.join(folder, file), "utf8").trim().split(" "))
    // That sample's definitions cause the error.
    .filter((flag) => flag !== "--error");
  return run(`samples::${name.replaceAll("-", "_")}`, folder, [...asked, ...flags], kinds);
}

/** Runs `features/hostile.feature`, which has one of everything that a report can hold. */
export const runHostile = (flags = [], kinds = []) =>
  run("hostile", path.join(INTEROP, "features"), ["--retry", "1", ...flags], kinds);

/** Runs the same as nextest would with `--retries 1 --stress-count 2`: a process for each try, and one file for each report. */
export function runHostileAsNextest(kinds) {
  const [folder, out] = [path.join(INTEROP, "features"), scratchFolder()];
  const module = { KIT_MODULE: "hostile" };
  const options = { cwd: folder, env: { ...Object.fromEntries(INHERITED), ...module }, encoding: "utf8" };
  const listing = execFileSync(BINARY, ["./", "--list", "--format", "terse"], options);
  const names = Array.from(listing.matchAll(/^(.*): test$/gm), ([, name]) => name);
  let last;
  for (const [iteration, name] of ["0", "1"].flatMap((iteration) => names.map((name) => [iteration, name]))) {
    for (const attempt of ["1", "2"]) {
      const nextest = { NEXTEST: "1", NEXTEST_RUN_ID: "run", NEXTEST_TEST_NAME: name, NEXTEST_STRESS_CURRENT: iteration };
      const tries = { NEXTEST_ATTEMPT: attempt, NEXTEST_TOTAL_ATTEMPTS: "2" };
      last = runWithReports(BINARY, ["--exact", name], kinds, folder, { ...module, ...nextest, ...tries }, out);
      if (last.status === 0) break;
    }
  }
  return { ...last, scenarios: 2 * names.length };
}
