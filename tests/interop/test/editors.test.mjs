// The engine of Cucumber's language server, on the examples.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { ExpressionBuilder, getGherkinDiagnostics, getStepDefinitionLocationLinks } from "@cucumber/language-service";
import { WasmParserAdapter } from "@cucumber/language-service/wasm";
import { filesUnder, PACKAGES, ROOT } from "../lib/run.mjs";

const EXAMPLES = path.join(ROOT, "examples");
const READY_MADE = path.join(ROOT, "cwt-steps/src/http");

// Its WebAssembly loader hands file paths to `fetch` if there is one, and Node's refuses them.
delete globalThis.fetch;
const adapter = new WasmParserAdapter(path.join(PACKAGES, "@cucumber/language-service/dist"));
await adapter.init();

const settings = JSON.parse(readFileSync(path.join(ROOT, "docs/cucumber-language-server.md"), "utf8").match(/```json([^`]+)```/)[1]);

function index(files) {
  const sources = files.map((file) => ({ languageName: "rust", ...file }));
  return new ExpressionBuilder(adapter).build(sources, settings["cucumber.parameterTypes"]);
}

function readAll(folder, pattern) {
  const read = (file) => ({ uri: pathToFileURL(file).href, content: readFileSync(file, "utf8") });
  return filesUnder(folder, pattern).map((name) => read(path.join(folder, name)));
}

// The workspace example has steps inside modules, which this engine does not see.
for (const example of ["box", "shop"]) {
  test(`every step of the example ${example} has a definition`, () => {
    const folder = path.join(EXAMPLES, example);
    const { expressionLinks, errors } = index([folder, READY_MADE].flatMap((it) => readAll(it, /\.rs$/)));
    assert.deepEqual(errors, []);
    const features = readAll(folder, /\.feature$/);
    assert.notEqual(features.length, 0);
    for (const { uri, content } of features) {
      const problems = getGherkinDiagnostics(content, expressionLinks.map(({ expression }) => expression));
      assert.deepEqual(problems.map(({ message }) => `${uri}: ${message}`), []);
    }
  });
}

test("go to definition leads to the attribute", () => {
  const { expressionLinks } = index(readAll(path.join(EXAMPLES, "box"), /\.rs$/));
  const feature = 'Feature: A\nScenario: B\nWhen I place 2 x "apple" in it\n';
  const [link] = getStepDefinitionLocationLinks(feature, { line: 2, character: 8 }, expressionLinks);
  const lines = readFileSync(new URL(link.targetUri), "utf8").split("\n");
  assert.match(lines[link.targetSelectionRange.start.line], /^#\[when\("I place/);
});

test("it sees what docs/cucumber-language-server.md says that it sees", () => {
  const content = `
    #[derive(Parameter)] #[param(name = "size", regex = "small|large")] struct Size;
    #[derive(Parameter)] enum Colour { Red }
    #[derive(Parameter)] #[param(name = "raw", regex = r"a")] struct Raw;
    #[given("a {raw} box")] fn with_raw() {}
    #[given("stacked")] #[then("in a pile")] fn stacked() {}
    #[given("a {size} box")] fn bare() {}
    #[when(expr = "named")] fn named() {}
    #[then(regex = r"^anchored (.*)")] fn anchored() {}
    #[step("any keyword")] fn any_keyword() {}
    #[cwt::given("with a path")] fn with_path() {}
    #[given("a {colour} box")] fn with_enum() {}
    mod inner { #[given("in a module")] fn in_module() {} }`;
  const { expressionLinks } = index([{ uri: "file:///steps.rs", content }]);
  const found = new Set(expressionLinks.map(({ expression }) => expression.source));
  assert.deepEqual(found, new Set(["stacked", "in a pile", "a {size} box", "named", "^anchored (.*)"]));
});
