import assert from "node:assert/strict";
import { test } from "node:test";
import { comparisonIn, placesIn } from "../src/run/failure";

test("a diff gives its two sides, without its markers or what follows it", () => {
  const text = "the tables differ (- expected, + actual)\n  | n |\n- | 1 |\n+ | 2 |\n    ^\n+ \nat a.rs:1:2\n- no";
  assert.deepEqual(comparisonIn(text), { expected: "| n |\n| 1 |", actual: "| n |\n| 2 |\n" });
});

test("the left value is the actual one, in a diff and in a short assertion", () => {
  const sides = { expected: "3", actual: "2" };
  assert.deepEqual(comparisonIn("failed\nthe values differ (- left, + right)\n- 2\n+ 3"), sides);
  assert.deepEqual(comparisonIn("assertion `left == right` failed\n  left: 2\n right: 3\nat a.rs:1:2"), sides);
});

test("other failures have no comparison", () => {
  assert.equal(comparisonIn("a list:\n- one\n+ two"), undefined);
  assert.equal(comparisonIn("assertion `left != right` failed\n  left: 2\n right: 2"), undefined);
});

test("places in Rust are found", () => {
  assert.deepEqual(placesIn("at noon\nat my tests/bdd.rs:12:5\nbacktrace:\n  f at C:\\a.rs:3:1"), [
    { file: "my tests/bdd.rs", line: 12, column: 5 },
    { file: "C:\\a.rs", line: 3, column: 1 },
  ]);
});
