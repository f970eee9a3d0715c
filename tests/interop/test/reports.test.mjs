// cwt's own reports, read by real parsers, on a run that is full of markup and control characters.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import test from "node:test";
import cucumberJunit from "cucumber-junit";
import { messagesOf, parseLines, run, runHostile, runSample, scratchFolder } from "../lib/run.mjs";
import { assertValidJunit, assertValidStream, xpath } from "../lib/schema.mjs";

/** As in kit/src/hostile.rs. */
const HOSTILE = `</script><img src=x onerror="window.pwned=1"> ]]> '&amp; \x1b[31mred\x1b[0m \0\x08\uffff end`;
const MARKUP = HOSTILE.slice(0, HOSTILE.indexOf(" \x1b"));
const SCENARIOS = 10;

const read = (file) => readFileSync(file, "utf8");

function folderWith(files) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(folder, name), text);
  return folder;
}

// With one worker, the scenario that fails once is retried in the same process.
const isolated = runHostile(["--isolate", "--test-threads", "1"], ["junit", "json", "usage"]);

const MODES = ["--test-threads 4", "--isolate --test-threads 2", "--dry-run", "--fail-fast --test-threads 1", "--order reverse"];

for (const mode of MODES) {
  test(`with ${mode}, the message, JUnit and JSON reports are valid and failed`, () => {
    const { status, envelopes, reports } = runHostile(mode.split(" "), ["junit", "json"]);
    assert.equal(status, 1);
    assertValidStream(envelopes);
    assert.equal(envelopes.at(-1).testRunFinished.success, false);
    assertValidJunit(read(reports.junit));
    assert.equal(xpath(read(reports.junit), "count(//testcase)"), String(SCENARIOS));
    assert.notEqual(xpath(read(reports.junit), "/testsuites/@failures"), "0");
    const [{ elements, description }] = JSON.parse(read(reports.json));
    assert.equal(elements.length + description.split(" is left out, ").length - 1, SCENARIOS);
  });
}

test("a parse error fails every report", () => {
  const folder = folderWith({ "good.feature": "Feature: A\nScenario: B\nGiven c\n", "bad.feature": "]]> \x1b </script>\n" });
  const { status, envelopes, reports } = run("catch_all", folder, [], ["junit", "json"]);
  assert.equal(status, 2);
  assertValidStream(envelopes);
  assert.deepEqual(messagesOf(envelopes, "parseError").map(({ source }) => source.uri), ["bad.feature"]);
  assert.equal(envelopes.at(-1).testRunFinished.success, false);
  assertValidJunit(read(reports.junit));
  assert.equal(xpath(read(reports.junit), "/testsuites/@errors"), "1");
  assert.equal(xpath(cucumberJunit(read(reports.json)), "count(//failure)"), "1");
});

test("control characters in a feature file break no report", () => {
  const odd = "\x1b[31m\0\x7f\x85\uffff";
  const folder = folderWith({ 'a "b" <c>.feature': `Feature: ${odd}\n@${odd}\nScenario: ${odd}\nGiven a ${odd}\n|${odd}|\n` });
  const { envelopes, stdout, reports } = run("catch_all", folder, [], ["junit", "json", "usage"]);
  assert.equal(messagesOf(envelopes, "pickle")[0].name, odd);
  assert.equal(JSON.parse(read(reports.json))[0].elements[0].name, odd);
  assertValidJunit(read(reports.junit));
  assert.equal(xpath(read(reports.junit), "//testsuite/@file"), 'a "b" <c>.feature');
  for (const text of [stdout, read(reports.usage)]) assert.doesNotMatch(text, /[^\P{Cc}\n]/u);
});

test("messages keep hostile text as it is", () => {
  const bodies = messagesOf(isolated.envelopes, "attachment").map(({ body }) => body);
  assert.ok(bodies.includes(HOSTILE), "a log");
  assert.ok(bodies.includes(`${HOSTILE}\n`), "captured output");
  const results = messagesOf(isolated.envelopes, "testStepFinished").map(({ testStepResult }) => testStepResult);
  assert.equal(results.find(({ status }) => status === "FAILED").exception.message, HOSTILE);
});

test("a stream on stdout stays valid when a step prints", () => {
  const { stdout, stderr, envelopes } = runHostile(["--report", "message:-"]);
  assertValidStream(parseLines(stdout));
  assert.equal(parseLines(stdout).length, envelopes.length);
  assert.ok(stderr.includes(HOSTILE));
});

test("JUnit holds the failure, the step log and captured output as text", () => {
  const xml = read(isolated.reports.junit);
  assertValidJunit(xml);
  assert.equal(xpath(xml, "//property[@name='feature']/@value"), MARKUP);
  assert.equal(xpath(xml, "//testcase/@name"), 'Markup in <!-- "every" ]]> place');
  assert.ok(xpath(xml, "//testcase[@name='</script> Every status - Fails']/failure").includes(`${MARKUP} \\u{1b}[31mred`));
  assert.ok(xpath(xml, "//testcase[@name='</script> Every status - Skipped']/skipped").includes(MARKUP));
  assert.ok(xpath(xml, "//testcase/system-out").includes("Given the text </script><script>window.pwned = 1</script>"));
  assert.ok(xpath(xml, "//testcase[@name='</script> Every status - Fails']/system-out").includes(MARKUP));
  assert.equal(xpath(xml, "count(//testcase[flakyFailure/stackTrace][not(failure)])"), "1");
  assert.equal(xpath(xml, "count(//testcase[@name='</script> Every status - Fails']/rerunFailure)"), "1");
  const totals = ["tests", "failures", "errors", "skipped"].map((total) => Number(xpath(xml, `//testsuite/@${total}`)));
  assert.deepEqual(totals, [SCENARIOS, 3, 0, 2]);
});

test("libxml2 reads a JUnit report whose log and message had over 10 MB each", () => {
  const folder = folderWith({ "a.feature": `Feature: F\nScenario: S\n* start ${"é".repeat(6_000_000)} end\n` });
  const xml = read(run("samples::empty", folder, ["--quiet"], ["junit"]).reports.junit);
  assertValidJunit(xml);
  for (const text of ["system-out", "failure", "failure/@message"]) {
    assert.match(xpath(xml, `//testcase/${text}`).replace(/é+/g, "é"), /start é\[… \d+ bytes left out …\]é end/, text);
  }
});

test("classic JSON keeps hostile text and attachments as they are", () => {
  const [{ name, elements }] = JSON.parse(read(isolated.reports.json));
  assert.equal(name, MARKUP);
  assert.ok(elements.find((element) => element.name === "Fails").steps[1].result.error_message.startsWith(HOSTILE));
  assert.equal(Buffer.from(elements[0].before[0].embeddings[0].data, "base64").toString(), HOSTILE);
  const types = elements[1].steps.map(({ embeddings }) => embeddings[0].mime_type);
  assert.deepEqual(types, ["image/png", "image/svg+xml", "text/html", "text/uri-list", "text/uri-list"]);
});

test("cucumber-junit reads every step of the classic JSON", () => {
  const { envelopes, reports } = runSample("examples-tables", [], ["json"]);
  const statuses = messagesOf(envelopes, "testStepFinished").map(({ testStepResult }) => testStepResult.status);
  const xml = cucumberJunit(read(reports.json), { strict: true });
  assert.equal(xpath(xml, "count(//testsuite)"), String(messagesOf(envelopes, "pickle").length));
  assert.equal(xpath(xml, "count(//testcase)"), String(statuses.length));
  assert.equal(xpath(xml, "count(//failure)"), "2");
});

test("usage names the definitions that nothing uses", () => {
  const { reports } = runSample("unused-steps", [], ["usage"]);
  const [used, unused] = read(reports.usage).split("Unused by the selected scenarios: 1");
  assert.match(used, /"a step that is used".*\n {2}1 use,/);
  assert.match(unused, /"a step that is not used"/);
});
