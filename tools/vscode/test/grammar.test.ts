// Runs the grammar in the libraries that VS Code itself highlights with.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";
import { grammar, readDialects } from "../scripts/grammar";

const loading = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner,
    createOnigString,
  })),
  loadGrammar: () => Promise.resolve(parseRawGrammar(JSON.stringify(grammar()), "gherkin.json")),
}).loadGrammar("text.gherkin.cwt");

/** The pieces of the text whose innermost scope starts with `scope`. */
async function pieces(lines: string[], scope: string): Promise<string[]> {
  const loaded = await loading;
  assert.ok(loaded);
  let state = INITIAL;
  return lines.flatMap((line) => {
    const { tokens, ruleStack } = loaded.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.flatMap((it) => (it.scopes.at(-1)?.startsWith(scope) ? line.slice(it.startIndex, it.endIndex) : []));
  });
}

test("every keyword of every dialect is marked, whole", async () => {
  const dialects = readDialects();
  assert.ok(dialects.length > 70);
  for (const { code, headings, headingsOfSteps, steps } of dialects) {
    const keywords = [...[...headings, ...headingsOfSteps].map((it) => `${it}:`), ...steps];
    const lines = ["# a comment", "", `  # language: ${code}`, ...keywords.map((it) => `  ${it}…`)];
    assert.deepEqual(await pieces(lines, "keyword"), keywords, code);
  }
});

test("only the file's own dialect counts, and only a comment at the top chooses it", async () => {
  const body = ["Scénario: a", "Soit b", "Scenario: c", "Given d"];
  assert.deepEqual(await pieces(["#language:fr", ...body], "keyword"), ["Scénario:", "Soit "]);
  assert.deepEqual(await pieces(["Feature: f", "# language: fr", ...body], "keyword"), [
    "Feature:",
    "Scenario:",
    "Given ",
  ]);
});

test("prose and doc strings have no keywords, tags or comments", async () => {
  const lines = [
    "Feature: f",
    "And prose",
    "Scenario: s",
    "Given a # b",
    '"""json',
    "Scenario: @x",
    "```",
    "# c",
    '"""',
    "Then d",
    "Rule: r",
    "When prose",
  ];
  assert.deepEqual(await pieces(lines, "keyword"), ["Feature:", "Scenario:", "Given ", "Then ", "Rule:"]);
  assert.deepEqual(await pieces(lines, "comment"), []);
});

test("tags, arguments, placeholders and cells are marked", async () => {
  const lines = [
    "@a @lock(db) #why",
    "Feature: f",
    "Scenario: s",
    'Given -2.5 x "big <fruit>" in b2 <box> < 3',
    "| a\\|b | <c> |",
  ];
  assert.deepEqual(await pieces(lines, "entity.name.function"), ["@a", "@lock(db)"]);
  assert.deepEqual(await pieces(lines, "comment"), ["#why"]);
  assert.deepEqual(await pieces(lines, "constant"), ["-2.5", "3", "\\|"]);
  assert.deepEqual(await pieces(lines, "variable"), ["<fruit>", "<box>", "<c>"]);
  assert.deepEqual(await pieces(lines, "punctuation"), ["|", "|", "|"]);
});
