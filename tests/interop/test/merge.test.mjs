// `cargo cwt report`, fed with the kit's reference streams and with cwt's own.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import path from "node:path";
import test from "node:test";
import { normalize } from "../lib/normalize.mjs";
import { merge, messagesOf, readLines, runHostile, runHostileAsNextest, runSample, SAMPLES } from "../lib/run.mjs";
import { assertValidJunit, assertValidStream, xpath } from "../lib/schema.mjs";

const KINDS = ["junit", "json", "html", "usage"];

/** The statuses of each try's steps and hooks, and what has been attached. */
const resultsOf = (envelopes) => ({
  steps: messagesOf(envelopes, "testStepFinished").map((step) => step.testStepResult.status),
  runHooks: messagesOf(envelopes, "testRunHookFinished").map((hook) => hook.result.status),
  tries: messagesOf(envelopes, "testCaseStarted").map((started) => started.attempt),
  attached: messagesOf(envelopes, "attachment")
    .filter((attachment) => attachment.testStepId ?? attachment.testRunHookStartedId)
    .map(({ body, mediaType, fileName }) => [body, mediaType, fileName]),
});

function assertMergedIsTheSame(own) {
  const merged = merge([own.reports.message], KINDS);
  assert.equal(merged.status, own.status, merged.stderr);
  // JUnit names the files beside it.
  const read = (file) => readFileSync(file, "utf8").replaceAll(realpathSync(file), "FILE");
  for (const kind of KINDS) assert.equal(read(merged.reports[kind]), read(own.reports[kind]), kind);
  const attached = ({ junit }) => (existsSync(`${junit}.attachments`) ? readdirSync(`${junit}.attachments`).sort() : []);
  assert.deepEqual(attached(merged.reports), attached(own.reports));
  // The bodies of cwt's notes are left out, since they are not made of the same ids and teardowns.
  const comparable = (envelopes) =>
    normalize(envelopes, (key, value) => (key === "attachment" && !value.testStepId ? undefined : value));
  assert.deepEqual(comparable(merged.envelopes), comparable(own.envelopes));
}

for (const name of readdirSync(SAMPLES)) {
  test(`the reference stream of ${name} is read`, () => {
    const file = path.join(SAMPLES, name, `${name}.ndjson`);
    const [reference, merged] = [readLines(file), merge([file], KINDS)];
    const { success } = reference.at(-1).testRunFinished;
    assert.equal(merged.status, success ? 0 : 1, merged.stderr);
    assertValidStream(merged.envelopes);
    assert.deepEqual(resultsOf(merged.envelopes), resultsOf(reference));
    const junit = readFileSync(merged.reports.junit);
    assertValidJunit(junit);
    assert.equal(xpath(junit, "count(//failure | //error) = 0"), String(success));
  });

  test(`cwt's stream of ${name} gives the reports that the run wrote`, () =>
    assertMergedIsTheSame(runSample(name, ["--test-threads", "1"], KINDS)));
}

test("so does a stream with threads, output, retries and hostile text", () => {
  for (const flags of [["--test-threads", "4"], ["--isolate", "--test-threads", "1"], ["--order", "reverse"]]) {
    const own = runHostile(flags, KINDS);
    assertValidStream(own.envelopes);
    assertMergedIsTheSame(own);
  }
});

test("the reports that many processes have written are valid, and a merge reads the same results from the stream", () => {
  const { envelopes, reports, scenarios } = runHostileAsNextest(KINDS);
  assertValidStream(envelopes);
  const [own, merged] = [reports, merge([reports.message], KINDS).reports].map(({ junit }) => readFileSync(junit));
  assertValidJunit(own);
  assert.equal(xpath(own, "count(//testcase)"), String(scenarios));
  assert.notEqual(xpath(own, "count(//rerunFailure)"), "0");
  for (const counted of ["testsuite[@file]/testcase", "failure", "rerunFailure", "skipped"]) {
    assert.equal(xpath(merged, `count(//${counted})`), xpath(own, `count(//${counted})`), counted);
  }
});
