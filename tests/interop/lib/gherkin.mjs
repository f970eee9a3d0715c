// What cwt and the official parser make of a feature file, in one comparable shape.

import { generateMessages } from "@cucumber/gherkin";
import { IdGenerator } from "@cucumber/messages";
import { normalize } from "./normalize.mjs";
import { messagesOf, run } from "./run.mjs";

/** The document, the pickles and the places of the errors, whose words are each parser's own. */
export function reading(envelopes) {
  const parts = {
    documents: messagesOf(envelopes, "gherkinDocument"),
    errors: messagesOf(envelopes, "parseError").map(({ source }) => source.location),
    pickles: messagesOf(envelopes, "pickle"),
  };
  return normalize(parts, (key, value) => (key === "uri" ? undefined : value));
}

/** The JavaScript parser places cells in UTF-16 units, where cwt and the other official parsers count characters. */
function countCellColumnsInCharacters(envelopes, text) {
  const lines = text.split("\n");
  JSON.stringify(messagesOf(envelopes, "gherkinDocument"), (key, value) => {
    for (const { location } of key === "cells" ? value : []) {
      location.column = [...lines[location.line - 1].slice(0, location.column - 1)].length + 1;
    }
    return value;
  });
}

export function officialReading(name, text) {
  const mediaType = `text/x.cucumber.gherkin+${name.endsWith(".md") ? "markdown" : "plain"}`;
  const options = { includeGherkinDocument: true, includePickles: true, newId: IdGenerator.incrementing() };
  const envelopes = generateMessages(text, name, mediaType, options);
  if (/[^\0-\uffff]/u.test(text)) countCellColumnsInCharacters(envelopes, text);
  return reading(envelopes);
}

/** Parses every feature in `folder` with cwt, and gives the run with `readingOf(name)` added. */
export function parseFolder(folder) {
  const result = run("catch_all", folder, ["--dry-run", "--quiet"]);
  const byFile = new Map();
  for (const envelope of result.envelopes) {
    const { uri } = envelope.gherkinDocument ?? envelope.pickle ?? envelope.parseError?.source ?? {};
    if (!byFile.has(uri)) byFile.set(uri, []);
    byFile.get(uri).push(envelope);
  }
  return { ...result, readingOf: (name) => reading(byFile.get(name) ?? []) };
}
