// The Cucumber Compatibility Kit: each sample's stream must be the reference stream.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import test from "node:test";
import { normalize } from "../lib/normalize.mjs";
import { readLines, run, runSample, SAMPLES } from "../lib/run.mjs";
import { assertValidJunit, assertValidStream, xpath } from "../lib/schema.mjs";

/** Fields that must be there, but whose values differ between runs or languages. docs/report-formats.md lists them. */
const VARYING = ["meta", "timestamp", "duration", "sourceReference", "message", "stackTrace", "snippets"];

function withoutWhatVaries(key, value) {
  if (VARYING.includes(key)) return "varies";
  // The kit's steps fail with the reference's words, which are kept under a name that does not vary.
  if (key === "exception") return { ...value, type: "varies", words: value.message };
  if (key === "testRunFinished" && value.exception) return { ...value, exception: { ...value.exception, message: "" } };
  if (key === "uri") return path.basename(value);
  // The reference implementation has no workers.
  return key === "workerId" ? undefined : value;
}

const names = readdirSync(SAMPLES);

test("the kit has 49 samples", () => assert.equal(names.length, 49));

for (const name of names) {
  test(name, () => {
    const expected = readLines(path.join(SAMPLES, name, `${name}.ndjson`));
    const { envelopes, status, stderr, reports } = runSample(name, ["--test-threads", "1"], ["junit"]);
    assertValidStream(envelopes);
    assert.deepEqual(normalize(envelopes, withoutWhatVaries), normalize(expected, withoutWhatVaries));

    const { success, exception } = expected.at(-1).testRunFinished;
    assert.equal(status, success ? 0 : exception ? 2 : 1, stderr);
    const junit = readFileSync(reports.junit);
    assertValidJunit(junit);
    assert.equal(xpath(junit, "count(//failure | //error) = 0"), String(success), "the JUnit report has the same verdict");

    const caughtAll = run("catch_all", path.join(SAMPLES, name));
    assert.equal(caughtAll.status, 0, `no description is taken for a lost step:\n${caughtAll.stderr}`);
  });
}
