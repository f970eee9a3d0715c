// The parser against Cucumber's test data, and against the official parser on real suites.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import test from "node:test";
import { officialReading, parseFolder, reading } from "../lib/gherkin.mjs";
import { filesUnder, INTEROP, isFeature, readLines, ROOT, SHARED } from "../lib/run.mjs";
import { assertValidStream } from "../lib/schema.mjs";

/** Compares each of the `count` features in a shared folder with `expectedOf(file)`, and gives the run. */
function compareFolder(relative, count, expectedOf) {
  const folder = path.join(SHARED, relative);
  const names = filesUnder(folder, isFeature);
  assert.equal(names.length, count);
  const parsed = parseFolder(folder);
  assertValidStream(parsed.envelopes);
  for (const name of names) {
    assert.deepEqual({ [name]: parsed.readingOf(name) }, { [name]: expectedOf(path.join(folder, name)) });
  }
  return parsed;
}

test("the 55 good files give the official documents and pickles", () => {
  const expectedOf = (file) => reading([...readLines(`${file}.ast.ndjson`), ...readLines(`${file}.pickles.ndjson`)]);
  compareFolder("conformance/gherkin/good", 55, expectedOf);
});

test("the 12 bad files give errors at the official places", () => {
  const { status } = compareFolder("conformance/gherkin/bad", 12, (file) => reading(readLines(`${file}.errors.ndjson`)));
  assert.equal(status, 2);
});

for (const [suite, count] of Object.entries({ opencypher: 220, osrm: 229, "pt-training": 19 })) {
  test(`the ${count} files of ${suite} are read as the official parser reads them`, async (context) => {
    const expectedOf = (file) => officialReading(file, readFileSync(file, "utf8").replace(/^\ufeff/, ""));
    const { stderr } = compareFolder(`suites/${suite}`, count, expectedOf);
    // One suite has `@Ignore` for `@ignore`, which is rightly refused.
    const errors = stderr.split("\n").filter((line) => line.startsWith("error") && !line.includes("`@Ignore`"));
    await context.test("no description is taken for a lost step", () => assert.deepEqual(errors, []));
  });
}

test("the table of dialects is up to date", () => {
  const generated = execFileSync(process.execPath, [path.join(INTEROP, "generate-dialects.mjs")], { encoding: "utf8" });
  assert.equal(readFileSync(path.join(ROOT, "cwt-core/src/gherkin/dialects.txt"), "utf8"), generated);
});
