import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { execute, findCargo } from "../src/run/process";
import { adviceFor, checkTool } from "../src/run/tool";

const node = (script: string, ...args: string[]) => ({
  program: process.execPath,
  args: ["-e", script, ...args],
  cwd: undefined,
  environment: { WORD: "set" },
});
const never = new AbortController().signal;
const onUnix = { skip: process.platform === "win32" };

test("arguments arrive as they are, and output loses its colours", async () => {
  const text = "$(echo a) `b` ; 'c\" *";
  const script = "process.stdout.write(`\\x1b[1m${process.env.WORD} ${process.argv[1]}`); process.exitCode = 3";
  assert.deepEqual(await execute(node(script, text), never), { status: 3, output: `set ${text}`, isCancelled: false });
});

test("a run that is cancelled already starts nothing", async () => {
  assert.deepEqual(await execute(node("console.log(1)"), AbortSignal.abort()), {
    status: undefined,
    output: "",
    isCancelled: true,
  });
});

const parentOf = (script: string) =>
  `require("child_process").spawn(process.execPath, ["-e", ${JSON.stringify(script)}], { stdio: "inherit" })`;

test("cancelling reaches the program that cargo has started, and waits for its clean-up", onUnix, async () => {
  const child = `process.on("SIGTERM", () => setTimeout(() => { console.log("tidy"); process.exit() }, 200));
    console.log("ready"); setTimeout(() => {}, 60000)`;
  const cancellation = new AbortController();
  const exit = await execute(node(parentOf(child)), cancellation.signal, () => cancellation.abort());
  assert.deepEqual(exit, { status: undefined, output: "ready\ntidy\n", isCancelled: true });
});

test("a program that ignores the signal is killed", onUnix, async () => {
  const cancellation = new AbortController();
  const script = `process.on("SIGTERM", () => {}); console.log("ready"); setTimeout(() => console.log("alive"), 60000)`;
  const { status, output } = await execute(node(script), cancellation.signal, () => cancellation.abort());
  assert.deepEqual([status, output], [undefined, "ready\n"]);
});

test("a server that a step leaves running does not keep the run open", onUnix, async () => {
  const script = `const server = ${parentOf("setTimeout(() => {}, 60000)")}; server.unref(); process.stdout.write(String(server.pid))`;
  const { status, output } = await execute(node(script), never);
  assert.equal(status, 0);
  assert.ok(process.kill(Number(output)), "it is still running");
});

test("cargo is found in its own folder when it is not on PATH", onUnix, (context) => {
  const home = mkdtempSync(path.join(tmpdir(), "cwt-"));
  context.after(() => rmSync(home, { recursive: true }));
  mkdirSync(path.join(home, "bin"));
  for (const file of ["cargo", "bin/cargo"]) writeFileSync(path.join(home, file), "");
  assert.equal(findCargo({ PATH: "", CARGO_HOME: home }), path.join(home, "bin/cargo"));
  assert.equal(findCargo({ PATH: home, CARGO_HOME: home }), path.join(home, "cargo"));
});

test("the advice says what is missing", async () => {
  assert.match(
    (await checkTool(path.join(__dirname, "no-cargo"), undefined, never))?.advice ?? "",
    /cannot start cargo/,
  );
  assert.match(adviceFor(101, "error: no such command: `cwt`"), /not installed.*cargo install/);
  assert.match(adviceFor(2, "error: unrecognized subcommand 'lsp'"), /too old/);
});
