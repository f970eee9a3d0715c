// The HTML report's tag expressions, against Cucumber's test data and against the runner.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import test from "node:test";
import { parse } from "yaml";
import { BINARY, messagesOf, ROOT, run, scratchFolder, SHARED } from "../lib/run.mjs";

// Node would take a `.js` file outside this package for CommonJS.
const source = readFileSync(path.join(ROOT, "crates/cwt-reports/src/html/page/tags.js"), "utf8");
const { escapeTag, matchesTags, parseScenarioTags, parseTags } = await import(`data:text/javascript,${encodeURIComponent(source)}`);

function casesOf(name) {
  const cases = parse(readFileSync(path.join(SHARED, `conformance/tags/${name}.yml`), "utf8"));
  assert.ok(cases.length > 0);
  return cases;
}

/** With every operation in parentheses, as Cucumber writes it. */
function formatted(postfix) {
  const stack = [];
  for (const { text, isTag } of postfix) {
    if (isTag) stack.push(escapeTag(text));
    else if (text === "not") stack.push(stack.at(-1).startsWith("(") ? `not ${stack.pop()}` : `not ( ${stack.pop()} )`);
    else stack.push(`( ${stack.splice(-2).join(` ${text} `)} )`);
  }
  return stack.join("");
}

test("the page parses, evaluates and refuses as Cucumber does", () => {
  for (const { expression, formatted: expected } of casesOf("parsing")) assert.equal(formatted(parseTags(expression)), expected);
  for (const { expression, tests } of casesOf("evaluations")) {
    for (const { variables, result } of tests) assert.equal(matchesTags(parseTags(expression), variables), result, expression);
  }
  for (const { expression } of casesOf("errors")) assert.throws(() => parseTags(expression), SyntaxError, expression);
});

test("where Cucumber's data is silent, the page selects and refuses as the runner does", () => {
  const tagSets = Array.from({ length: 8 }, (_, bits) => ["@a", "@b", "@c(1)"].filter((_tag, bit) => bits & (1 << bit)));
  const folder = scratchFolder();
  writeFileSync(path.join(folder, "a.feature"), `Feature: A\n${tagSets.map((tags, name) => `${tags.join(" ")}\nScenario: ${name}\nGiven b\n`).join("")}`);
  const selectedByRunner = (expression) => messagesOf(run("catch_all", folder, ["--tags", expression]).envelopes, "pickle").map(({ name }) => Number(name));
  for (const expression of ["@a or @b xor @c\\(1\\)", "@a xor @b or @c\\(1\\)", "not not @a xor @b and not(@c\\(1\\))"]) {
    const selected = [...tagSets.keys()].filter((name) => matchesTags(parseScenarioTags(expression), tagSets[name]));
    assert.deepEqual(selected, selectedByRunner(expression), expression);
  }
  for (const expression of ["not slow", "@a,@b", "@a xor", "@a\\", `${"(".repeat(257)}@a${")".repeat(257)}`]) {
    const { stderr } = spawnSync(BINARY, ["--tags", expression], { cwd: folder, env: { KIT_MODULE: "catch_all" }, encoding: "utf8" });
    assert.throws(() => parseScenarioTags(expression), ({ message }) => stderr.includes(message), expression);
  }
});
