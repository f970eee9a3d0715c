// cwt against the official parser on generated and damaged files. DIFFERENTIAL_FILES sets how many.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import test from "node:test";
import { isDeepStrictEqual } from "node:util";
import { generate } from "../lib/generate.mjs";
import { officialReading, parseFolder } from "../lib/gherkin.mjs";
import { normalize } from "../lib/normalize.mjs";
import { filesUnder, isFeature, scratchFolder, SHARED } from "../lib/run.mjs";

const COUNT = Number(process.env.DIFFERENTIAL_FILES ?? 2000);
const BATCH = 1000;

const conformance = path.join(SHARED, "conformance/gherkin");
const realFiles = filesUnder(conformance, isFeature)
  .map((name) => ({ name, text: readFileSync(path.join(conformance, name), "utf8") }))
  .filter(({ text }) => text.length < 4000);

/** Texts on which cwt departs from the JavaScript parser on purpose. tests/interop/README.md says why. */
const DELIBERATE = [
  /^\ufeff/, // A byte-order mark.
  /^[^\n]*\r[^\n]*[\S\ufeff]/, // A bare CR in the first line.
  /(\\"\\"\\"|\\`\\`\\`)[^\n]*\1/, // Two escaped fences on a line.
  /@[^\S\n]*@/, // An `@` with no name before a tag.
];

const isMarkdown = ({ name }) => name.endsWith(".md");

/** In Markdown, the JavaScript parser drops the rest of a heading or step after a bare CR. */
const isCutShort = (file) => isMarkdown(file) && /\r(?!\n)/.test(file.text);

/** In Markdown, a code block that is no doc string confuses the JavaScript parser for the rest of the file. */
const describesCode = (reading) => /"description":"([^"\\]|\\.)*```/.test(JSON.stringify(reading));

/** For a file that is refused, only the fact counts: the parsers recover from errors in their own ways. */
function verdictOf(file, reading) {
  if (reading.errors.length > 0) return "refused";
  if (!isMarkdown(file)) return reading;
  // In Markdown, the JavaScript parser strips the last doc string's indentation from later descriptions.
  return normalize(reading, (key, value) => (key === "description" ? value.replace(/^[^\S\n]+/gm, "") : value));
}

/** Gives a function from a file's name to what cwt makes of it. */
function parseFiles(files) {
  const folder = scratchFolder();
  for (const { name, text } of files) writeFileSync(path.join(folder, name), text);
  const { readingOf, reports } = parseFolder(folder);
  for (const used of [folder, reports.message]) rmSync(used, { recursive: true });
  return readingOf;
}

/** Each file that can be compared, with both verdicts on it, without end. */
function* comparisons() {
  for (let first = 0; ; first += BATCH) {
    const files = Array.from({ length: BATCH }, (_, offset) => generate(first + offset, realFiles))
      .filter((file) => !isCutShort(file) && !DELIBERATE.some((pattern) => pattern.test(file.text)));
    // A run with a malformed file compiles nothing, so the others are read again for their pickles.
    const firstReading = parseFiles(files);
    const isRefused = ({ name }) => firstReading(name).errors.length > 0;
    const secondReading = parseFiles(files.filter((file) => !isRefused(file)));
    for (const file of files) {
      const readings = [(isRefused(file) ? firstReading : secondReading)(file.name), officialReading(file.name, file.text)];
      if (isMarkdown(file) && readings.some(describesCode)) continue;
      const [ours, official] = readings.map((reading) => verdictOf(file, reading));
      yield { ...file, ours, official };
    }
  }
}

test(`${COUNT} files are accepted, refused and expanded as by the official parser`, (context) => {
  const source = comparisons();
  const differences = [];
  let refused = 0;
  for (let done = 0; done < COUNT; done++) {
    const comparison = source.next().value;
    if (comparison.official === "refused") refused++;
    if (!isDeepStrictEqual(comparison.ours, comparison.official)) differences.push(comparison);
  }
  context.diagnostic(`${COUNT - refused} accepted, ${refused} refused, ${differences.length} different`);
  const [shortest] = differences.sort((a, b) => a.text.length - b.text.length);
  if (shortest) {
    const label = `${shortest.name}: ${JSON.stringify(shortest.text)}`;
    assert.deepEqual({ [label]: shortest.ours }, { [label]: shortest.official });
  }
  assert.ok(refused > COUNT / 10 && refused < COUNT * 0.9, "both verdicts are well represented");
});
