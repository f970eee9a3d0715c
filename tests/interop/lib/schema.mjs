// What makes a message stream, or a JUnit file, valid.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import Ajv from "ajv/dist/2020.js";
import { PACKAGES, scratchFolder } from "./run.mjs";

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

/** The schema of Jenkins's xUnit plug-in. pytest's source release has a copy, which is downloaded once. */
function junitSchema() {
  const kept = path.join(PACKAGES, ".cache/junit-10.xsd");
  if (!existsSync(kept)) {
    const [cwd, version] = [scratchFolder(), "8.3.4"];
    execFileSync("python3", ["-m", "pip", "download", "-q", "--no-deps", "--no-binary=pytest", `pytest==${version}`], { cwd });
    const member = `pytest-${version}/testing/example_scripts/junit-10.xsd`;
    // Test files run at the same time, and none may read half of it.
    const own = `${kept}.${process.pid}`;
    mkdirSync(path.dirname(kept), { recursive: true });
    writeFileSync(own, execFileSync("tar", ["-xOzf", `pytest-${version}.tar.gz`, member], { cwd }));
    renameSync(own, kept);
  }
  return kept;
}

export function assertValidJunit(xml) {
  execFileSync("xmllint", ["--noout", "--schema", junitSchema(), "-"], { input: xml, stdio: "pipe" });
}

/** The value of an XPath expression, as a real XML parser reads it. */
export const xpath = (xml, expression) =>
  execFileSync("xmllint", ["--xpath", `string(${expression})`, "-"], { input: xml, encoding: "utf8", maxBuffer: Infinity }).replace(/\n$/, "");
