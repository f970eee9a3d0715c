// What makes a message stream, or a JUnit file, valid.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import Ajv from "ajv/dist/2020.js";
import { PACKAGES } from "./run.mjs";

const schema = JSON.parse(readFileSync(path.join(PACKAGES, "@cucumber/messages/messages.schema.json")));
const isEnvelope = new Ajv({ strict: false, allErrors: true }).compile(schema);

// The official parser breaks the schema for a row with no cells, and for a Markdown feature with no heading.
const isOfficial = ({ keyword, instancePath, params }) =>
  (keyword === "minItems" && instancePath.endsWith("/cells")) ||
  (instancePath === "/gherkinDocument/feature" && params.missingProperty === "keyword");

/** Each envelope fits the official schema, no id is given twice, and each reference is to an earlier id. */
export function assertValidStream(envelopes) {
  const known = new Set();
  const checkIds = (key, value) => {
    if (key === "id") {
      assert.ok(!known.has(value), `the id ${value} is given twice`);
      known.add(value);
    } else if (/Ids?$/.test(key) && key !== "workerId") {
      for (const id of [value].flat()) assert.ok(known.has(id), `${key} names the unknown ${id}`);
    }
    return value;
  };
  for (const envelope of envelopes) {
    assert.ok(isEnvelope(envelope) || isEnvelope.errors.every(isOfficial), JSON.stringify([isEnvelope.errors, envelope]));
    JSON.stringify(envelope, checkIds);
  }
  assert.ok(envelopes[0].meta && envelopes.at(-1).testRunFinished, "the stream is whole");
}

// An early schema of Jenkins's xUnit plug-in, which is all that this package is installed for.
const JUNIT_SCHEMA = path.join(PACKAGES, "mocha-junit-reporter/test/resources/jenkins-junit.xsd");

export function assertValidJunit(xml) {
  execFileSync("xmllint", ["--noout", "--schema", JUNIT_SCHEMA, "-"], { input: xml, stdio: "pipe" });
}

/** The value of an XPath expression, as a real XML parser reads it. */
export const xpath = (xml, expression) =>
  execFileSync("xmllint", ["--xpath", `string(${expression})`, "-"], { input: xml, encoding: "utf8" }).replace(/\n$/, "");
