import assert from "node:assert/strict";
import { test } from "node:test";
import { launchOf, runCommand, type Settings } from "../src/run/commands";
import { chooseDebugger, configurationOf } from "../src/run/debuggers";
import { type Feature, isLensOf, type Node, selectionOf, type Suite, suitesById, withIds } from "../src/run/scenarios";

const scenario = (line: number, name = ""): Node => ({ kind: "scenario", name, line, children: [] });
const feature = (path: string, ...children: Node[]): Feature => ({
  kind: "feature",
  name: "",
  line: 1,
  file: path,
  path,
  version: "",
  children,
});
const [first, second] = [
  feature("a.feature", scenario(2), scenario(4), scenario(6)),
  feature("-b.feature", scenario(2)),
];
const runnable = {
  label: "bdd::lib",
  cwd: "/shop",
  args: ["test", "--test", "bdd", "--", "lib::"],
  buildArgs: [],
  debugArgs: ["--no-isolate", "lib::"],
  featureArgs: [],
};
const suite: Suite = {
  package: "shop",
  kind: "test",
  name: "bdd",
  folder: "/shop",
  isForeign: false,
  runnable,
  features: [first, second, feature("empty.feature")],
};
const settings: Settings = {
  cargo: "cargo",
  cargoArguments: ["--release"],
  runArguments: ["--isolate"],
  environment: { A: "1" },
};

test("a selection names lines, whole files, or nothing for the whole suite", () => {
  const select = (a: number[], b: number[]) =>
    selectionOf(suite, [
      ...a.map((line) => ({ path: first.path, line, name: "" })),
      ...b.map((line) => ({ path: second.path, line, name: "" })),
    ]);
  assert.deepEqual(select([2, 6], []), ["a.feature:2:6"]);
  assert.deepEqual(select([4], [2]), ["a.feature:4", "./-b.feature"]);
  assert.deepEqual(select([2, 4, 6], [2]), []);
});

test("a lens belongs to one line of one suite", () => {
  const lens = (...args: string[]) => ({ ...runnable, args: ["test", "--test", "bdd", "--", ...args] });
  assert.ok(isLensOf(lens("lib::", "a.feature"), suite, first, first));
  assert.ok(isLensOf(lens("lib::", "a.feature:4"), suite, first, scenario(4)));
  assert.ok(!isLensOf(lens("lib::", "a.feature:4"), suite, first, scenario(2)));
  assert.ok(!isLensOf(lens("http::", "a.feature"), suite, first, first));
  assert.ok(!isLensOf({ ...lens("lib::", "a.feature"), cwd: "/other" }, suite, first, first));
});

test("ids are unique, and stay when a scenario moves", () => {
  const ids = (...nodes: Node[]) => withIds(nodes).map(([id]) => id);
  assert.equal(new Set(ids(scenario(1, "a"), scenario(2, "a"), scenario(3, "b"))).size, 3);
  assert.equal(ids(scenario(1, "new"), scenario(5, "a"))[1], ids(scenario(1, "a"))[0]);
});

test("cargo's arguments and cwt's go on their own sides", () => {
  assert.equal(
    runCommand(suite, settings, ["a.feature:2"], "out").args.join(" "),
    "test --test bdd --color always --release -- lib:: a.feature:2 --color always --isolate --allow-empty --report message:out",
  );
});

test("a debugger starts the target's own program, with its build script's variables", () => {
  const printed = [
    { reason: "build-script-executed", package_id: "shop", env: [["B", "2"]], out_dir: "/t/out" },
    { reason: "build-script-executed", package_id: "other", env: [["B", "3"]] },
    {
      reason: "compiler-artifact",
      package_id: "shop",
      target: { name: "bdd", kind: ["test"] },
      executable: "/t/deps/bdd-1",
    },
    { reason: "compiler-artifact", package_id: "shop", target: { name: "bdd", kind: ["bin"] }, executable: "/t/bdd" },
  ].map((it) => JSON.stringify(it));
  const { program, args, environment } = launchOf(
    suite,
    settings,
    ["a.feature"],
    "out",
    ["{ a macro", ...printed].join("\n"),
  );
  assert.equal(
    [program, ...args].join(" "),
    "/t/deps/bdd-1 --isolate --no-isolate lib:: a.feature --allow-empty --report message:out",
  );
  assert.deepEqual(
    ["A", "B", "OUT_DIR", "CARGO_MANIFEST_DIR"].map((name) => environment[name]),
    ["1", "2", "/t/out", "/shop"],
  );
  assert.throws(() => launchOf(suite, settings, [], "out", ""), /no program/);
});

test("CodeLLDB is preferred, and the C/C++ debugger is the system's own", () => {
  const both = ["node", "cppvsdbg", "cppdbg"];
  assert.equal(chooseDebugger([...both, "lldb"], "linux"), "lldb");
  assert.equal(chooseDebugger(both, "linux"), "cppdbg");
  assert.equal(chooseDebugger(both, "win32"), "cppvsdbg");
  assert.equal(chooseDebugger(["node"], "linux"), undefined);
});

test("text that a debugger would expand is refused", () => {
  const launch = (argument: string) => ({ program: "bdd", args: [argument], cwd: "/", environment: { A: "1" } });
  const common = { request: "launch", name: "n", program: "bdd", cwd: "/" };
  assert.deepEqual(configurationOf("cppdbg", "n", launch("é b.feature:2"), "darwin"), {
    ...common,
    type: "cppdbg",
    args: ["é b.feature:2"],
    environment: [{ name: "A", value: "1" }],
    MIMode: "lldb",
  });
  for (const name of ["$(a)", "`a`", "a;b", "a>b", "a'b", "a*"]) {
    assert.throws(() => configurationOf("cppdbg", "n", launch(name), "linux"), /through a shell/);
    assert.deepEqual(configurationOf("lldb", "n", launch(name), "linux").args, [name]);
  }
  assert.throws(() => configurationOf("lldb", "n", launch("${command:a}.feature"), "linux"), /would expand/);
});

test("cargo features in the settings replace those of the last run", () => {
  const featureArgs = ["--features=pg", "--no-default-features"];
  const args = ["test", "--features", "required", ...featureArgs, "--"];
  const featured = { ...suite, runnable: { ...runnable, args, featureArgs } };
  const forCargo = (...cargoArguments: string[]) =>
    runCommand(featured, { ...settings, cargoArguments }, [], "r")
      .args.join(" ")
      .replace(/ -- .*/, "");
  assert.equal(forCargo("-q"), "test --features required --features=pg --no-default-features --color always -q");
  assert.equal(forCargo("-F", "sqlite"), "test --features required --color always -F sqlite");
});

test("the runners of one main are one suite, which keeps its id when its cargo features change", () => {
  const rebuilt = { ...suite, runnable: { ...runnable, args: ["--features=pg"] }, features: [first, second] };
  const named = { ...suite, runnable: { ...runnable, label: "bdd::http" }, features: [second] };
  const merged = [...suitesById([{ ...suite, features: [first] }, rebuilt, named]).values()];
  assert.deepEqual(
    merged.map(({ features }) => features),
    [[first, second], [second]],
  );
});
