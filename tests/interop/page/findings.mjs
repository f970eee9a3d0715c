// What `--mutate` has found.

import assert from "node:assert/strict";
import test from "node:test";
import { onPage, textsOf } from "./driver.mjs";
import { mutated } from "./reports.mjs";

test("findings are listed at the top, and each leads to its step", onPage(mutated, "", async (page) => {
  assert.match(await page.textContent("#facts"), /2 Then steps \(2 weak\)/);
  assert.equal(await page.textContent("#verdict"), "failed");
  assert.deepEqual(await textsOf("#findings a"), ["a.feature:4", "a.feature:7"]);
  assert.match((await textsOf("#findings .finding"))[0], /nothing makes `anything` fail.*a.feature:4 also passes with `it is paid`/);
  await page.click("#findings a >> nth=1");
  const marked = page.locator(".entry:has(.finding) .name");
  await marked.first().waitFor();
  assert.deepEqual(await marked.allTextContents(), ["Then all is well", "Then it is <state>"]);
}));
