// Cucumber's own formatters, fed with cwt's message stream.

import assert from "node:assert/strict";
import { createWriteStream } from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { CucumberHtmlStream } from "@cucumber/html-formatter";
import { JUnitXmlPrinter } from "@cucumber/junit-xml-formatter";
import { launchChromium } from "../lib/browser.mjs";
import { merge, messagesOf, readLines, runHostile, runSample, SAMPLES, scratchFolder } from "../lib/run.mjs";
import { xpath } from "../lib/schema.mjs";

function officialJunit(envelopes) {
  let xml = "";
  const printer = new JUnitXmlPrinter({}, (text) => (xml += text));
  for (const envelope of envelopes) printer.update(envelope);
  return xml;
}

/** The text of the official HTML report, once Chromium has drawn it. */
async function officialPageText(envelopes) {
  const file = path.join(scratchFolder(), "official.html");
  await pipeline(envelopes, new CucumberHtmlStream(), createWriteStream(file));
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ offline: true });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(pathToFileURL(file).href);
    await page.getByText(/\.feature/).first().waitFor();
    assert.deepEqual(errors, []);
    return await page.innerText("body");
  } finally {
    await browser.close();
  }
}

function combinedShards(sample) {
  const shards = ["1/2", "2/2"].map((shard) => runSample(sample, ["--shard", shard]).reports.message);
  return merge(shards).envelopes;
}

const referenceOf = (sample) => readLines(path.join(SAMPLES, sample, `${sample}.ndjson`));

/** The totals, and each case with its verdict and step log. */
const outlineOf = (xml) => xml.replace(/ time(stamp)?="[^"]*"/g, "").replace(/<(failure|skipped)\b(\/>|[^]*?<\/\1>)/g, "<$1/>");

test("the JUnit formatter gives for cwt's stream what it gives for the reference stream", () => {
  for (const sample of ["examples-tables", "retry", "rules", "hooks-conditional", "markdown"]) {
    assert.equal(outlineOf(officialJunit(runSample(sample).envelopes)), outlineOf(officialJunit(referenceOf(sample))));
  }
});

test("both formatters read a run with threads, retries and hostile text", async () => {
  const { envelopes } = runHostile(["--test-threads", "4"]);
  const xml = officialJunit(envelopes);
  assert.deepEqual(["tests", "failures", "skipped"].map((total) => xpath(xml, `/testsuite/@${total}`)), ["9", "3", "1"]);
  const text = await officialPageText(envelopes);
  for (const shown of [/\(5 \/ 9\) passed/, /FAILED 1/, /Passes when it is retried/]) assert.match(text, shown);
});

test("two combined shards read as one run", async () => {
  // In `hooks`, only the second shard fails.
  for (const sample of ["multiple-features", "examples-tables", "hooks"]) {
    const [combined, reference] = [combinedShards(sample), referenceOf(sample)];
    assert.equal(outlineOf(officialJunit(combined)), outlineOf(officialJunit(reference)));
    assert.equal(combined.at(-1).testRunFinished.success, reference.at(-1).testRunFinished.success);
    assert.equal(messagesOf(combined, "gherkinDocument").length, messagesOf(reference, "gherkinDocument").length);
  }
  const text = await officialPageText(combinedShards("examples-tables"));
  for (const shown of [/\(5 \/ 7\) passed/, /FAILED 2/]) assert.match(text, shown);
  assert.equal(text.match(/examples-tables\.feature/g).length, 1);
});

test("combined shards are failed when only the first one is", () => {
  assert.equal(combinedShards("unknown-parameter-type").at(-1).testRunFinished.success, false);
});
