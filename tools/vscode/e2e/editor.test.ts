// One sitting in a real VS Code. Each test goes on from where the one before has left the editor.

import assert from "node:assert/strict";
import { after, before, test, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Setup } from "./setup";
import { until, Workbench } from "./workbench";

const setup = new Setup();
let code: Workbench;
let hasFailed = false;

before(async () => {
  setup.prepare();
  code = await Workbench.open(setup);
});

after(async () => {
  await (code as Workbench | undefined)?.close();
  await setup.remove();
});

function step(name: string, body: (context: TestContext) => Promise<void>): void {
  void test(name, async (context) => {
    if (hasFailed) {
      context.skip("an earlier test has failed");
      return;
    }
    try {
      await body(context);
    } catch (error) {
      hasFailed = true;
      throw error;
    } finally {
      await code.screenshot(name.replace(/\W+/g, "-"));
    }
  });
}

const NOTIFICATION = ".notification-list-item";
const ODD_FILE = "features/$(touch made) 'é' [1];.feature";
const PEEK = ".test-output-peek";

async function colourOf(word: string): Promise<string | null> {
  return code.find(".view-line span span", word).getAttribute("class");
}

step("an untrusted workspace is highlighted, and nothing runs in it", async () => {
  await code.sees(".explorer-item", "boxes");
  await code.goTo("box.feature", 1);
  await code.sees(".statusbar-item", "Restricted Mode");
  await until("keywords have a colour", async () => (await colourOf("Given")) !== (await colourOf("empty")));
  // The command works only once the extension is active.
  await code.command("cwt: Show the Log");
  await code.sees(".output-view .monaco-editor.focused");
  await code.command("View: Toggle Panel Visibility");
  await code.command("Workspaces: Manage Workspace Trust");
  await code.sees(".monaco-button", /^Trust/);
  assert.equal(setup.cargoCalls(), "");
});

step("a missing tool is explained, and found once it is installed", async (context) => {
  if (setup.hasOwnTool) setup.installTool();
  await code.find(".monaco-button", /^Trust/).click();
  await code.sees(".workspace-trust-editor", "You trust this folder");
  await code.press("Escape");
  await until("cargo is started", () => setup.cargoCalls().includes("cwt lsp"));
  await code.goTo("box.feature", 1);
  if (setup.hasOwnTool) {
    context.skip("cargo-cwt is installed on this machine");
    return;
  }
  await code.sees(NOTIFICATION, /not installed.*cargo install/);
  setup.installTool();
  await code.find(".monaco-button", "Try Again").click();
  await code.sees(".codelens-decoration", "Run");
});

step("a step is completed, and Tab and Enter keep its arguments", async () => {
  const original = setup.read("features/box.feature");
  await code.goTo("box.feature", 6, 99);
  await code.press("Enter");
  await code.type("When I pl");
  await code.suggests("I place");
  await code.screenshot("completion");
  await code.press("Tab");
  await code.type("4");
  await code.pressWithoutSuggestion("Tab");
  await code.type("kiwi");
  await code.pressWithoutSuggestion("Tab");
  await code.pressWithoutSuggestion("Enter");
  await code.type('And I place 5 x "lime" in it');
  await code.pressWithoutSuggestion("Enter");
  await code.type("Then the box contains 11 it");
  await code.suggests("the box contains");
  await code.press("Tab", "Escape", "Control+s");
  await until("the steps are saved", () => setup.read("features/box.feature").includes("11 items"));
  assert.deepEqual(setup.read("features/box.feature").split("\n").slice(6, 9), [
    '    When I place 4 x "kiwi" in it',
    '    And I place 5 x "lime" in it',
    "    Then the box contains 11 items",
  ]);
  await code.goTo("box.feature", 7);
  await code.press("Control+Shift+k", "Control+Shift+k", "Control+Shift+k", "Control+s");
  await until("the steps are gone", () => setup.read("features/box.feature") === original);
});

step("a step leads to its definition, and back", async () => {
  await code.goTo("box.feature", 5, 14);
  await code.press("F12");
  await code.isAt("bdd.rs", 15);
  await code.goTo("bdd.rs", 10, 14);
  await code.press("Shift+F12");
  await code.sees(".ref-tree", "care.feature");
  await code.press("Escape");
});

step("a step is renamed in Rust and in every feature", async () => {
  await code.goTo("box.feature", 4, 14);
  await code.press("F2");
  await code.sees(".rename-input:focus");
  await code.type("a new box");
  await code.press("Enter");
  await code.sees(".view-line", /Given\sa\snew\sbox/);
  await code.command("File: Save All Files");
  const files = ["tests/bdd.rs", "features/box.feature", "features/care.feature"];
  await until("all are renamed", () =>
    files.map((it) => setup.read(it)).every((it) => it.includes("a new box") && !it.includes("empty box")),
  );
});

step("a lens runs its scenario, and no other", async () => {
  await code.command("Testing: Focus on Test Explorer View");
  await code.expand("boxes", "Boxes", "A label", "Every item", "Counting", "Examples", "Care");
  await code.clickLens("Run", "box.feature", 3);
  await code.shows({ "Two apples": "Passed", "A mixed box": "Not yet run", "1 | 1": "Not yet run" });
});

step("a feature runs, with failures at their steps and a diff", async () => {
  await code.start("Run Test", "Boxes");
  await code.shows({
    "Two apples": "Passed",
    "A mixed box": "Failed",
    "1 | 1": "Passed",
    "3 | 4": "Failed",
    Boxes: "Failed",
  });
  await code.goTo("box.feature", 1);
  const message = code.find(".test-error-content-widget", "pear");
  await until("the message is beside its step", async () => Math.abs(await code.heightAbove(13, message)) < 9);
  await code.screenshot("failures");
  await message.click();
  await code.sees(`${PEEK} .editor.original`, "plum");
  await code.sees(`${PEEK} .editor.modified`, "pear");
  await code.screenshot("diff");
  await code.press("Escape");
});

step("an unsaved scenario is listed, and runs at its new line", async () => {
  await code.goTo("box.feature", 2);
  await code.type("Scenario: Unwritten");
  await code.pressWithoutSuggestion("Enter");
  await code.type("Given nobody wrote this");
  await code.start("Run Test", "Unwritten");
  await code.shows({ Unwritten: "Failed", "Two apples": "Outdated" });
  await code.sees(".test-error-content-widget", "This step is undefined");
});

step("a file whose name is shell code runs", async () => {
  setup.write(ODD_FILE, "# language: fr\nFonctionnalité: Étrange\nScénario: Un\nSoit a new box\n");
  await code.start("Run Test", "Étrange");
  await code.shows({ Étrange: "Passed" });
});

step("a result is outdated once its feature changes on disk", async () => {
  setup.write(ODD_FILE, `${setup.read(ODD_FILE)}Et a new box\n`);
  await code.shows({ Étrange: "Outdated" });
});

step("a scenario that is ignored, or that the settings leave out, is skipped", async () => {
  for (const name of ["Some day", "By sea"]) {
    await code.start("Run Test", name);
    await code.shows({ [name]: "Skipped" });
  }
});

step("a failed run hook takes a scenario's pass away", async () => {
  await code.start("Run Test", "A bad ending");
  await code.shows({ "A bad ending": "Errored" });
  await code.goTo("care.feature", 1);
  await code.sees(".test-error-content-widget", "The scenario passed, but its run failed");
});

step("results come during a run, and cancelling stops it", async () => {
  await code.start("Run Test", "Care");
  await until("the step waits", () => setup.read("waiting") !== "");
  await code.shows({ "In a hurry": "Passed", "A long wait": "Running" });
  await code.command("Test: Cancel Test Run");
  await code.shows({ "A long wait": "Failed", "A bad ending": "Skipped", Care: "Errored" });
  assert.throws(() => process.kill(Number(setup.read("waiting")), 0), /ESRCH/);
});

step("a build error is not green", async () => {
  const source = setup.read("tests/bdd.rs");
  setup.write("tests/bdd.rs", `${source}compile_error!("broken on purpose");\n`);
  await code.start("Run Test", "In a hurry");
  await code.shows({ "In a hurry": "Errored" });
  await code.find(".test-error-content-widget", "exit status 101").click();
  await code.sees(PEEK, /broken\son\spurpose/);
  await code.press("Escape");
  setup.write("tests/bdd.rs", source);
});

step("with no debugger, Debug says what to install", async () => {
  await code.clickLens("Debug", "care.feature", 4);
  await code.sees(NOTIFICATION, "install the extension CodeLLDB");
  await code.command("Notifications: Clear All Notifications");
});

step("a breakpoint in a step hits, and waiting there is no time-out", async () => {
  setup.installDebugger();
  await code.page.reload();
  await code.sees(".codelens-decoration", "Debug");
  await code.command("Testing: Focus on Test Explorer View");
  await code.expand("boxes", "Care");
  await code.goTo("bdd.rs", 12);
  await code.press("F9");
  await code.sees(".codicon-debug-breakpoint");
  await code.start("Debug Test", "In a hurry");
  await code.sees(".debug-top-stack-frame-line");
  await code.isAt("bdd.rs", 12);
  // The scenario has @timeout(4).
  await sleep(5000);
  await code.screenshot("breakpoint");
  await code.command("Debug: Continue");
  // The suite is no longer errored by the build that failed earlier.
  await code.shows({ "In a hurry": "Passed", boxes: "Failed" });
});

step("a debug run that is stopped has not passed", async () => {
  await code.start("Debug Test", "In a hurry");
  await code.sees(".debug-top-stack-frame-line");
  await code.press("Shift+F5");
  await code.shows({ "In a hurry": "Skipped" });
});

step("each named suite has results of its own", async () => {
  const suites = ["lib", "http"].map((name) => `.suite(cwt::Suite::new("${name}").features("features"))`);
  const main = `fn main() -> cwt::Outcome { cwt::Runner::new()${suites.join("")}.run() }`;
  setup.write("tests/bdd.rs", setup.read("tests/bdd.rs").replace("cwt::main!();", main));
  await code.clickLens("Run (bdd::http)", "care.feature", 4);
  await code.shows({ "boxes.*bdd::http": "Passed", "boxes.*bdd::lib": "Not yet run" });
});
