// A report that `cargo cwt report` has made from several runs, or that several processes have written.

import assert from "node:assert/strict";
import test from "node:test";
import { runHostileAsNextest } from "../lib/run.mjs";
import { at, listed, onPage, STOCK, textsOf, visit } from "./driver.mjs";
import { merged } from "./reports.mjs";

test("a merged run has an index by member, and each feature once", onPage(merged, "view=features", async () => {
  const ofMember = ["features/", "Plans", "features/stock/", "Deliveries", "Keeping stock"];
  assert.deepEqual(await textsOf("#contents .label"), ["All features", "depot", ...ofMember, "till", ...ofMember]);
  assert.deepEqual(await textsOf("#contents .member .counts > *"), ["✕ 4", "5", "✕ 4", "5"]);
}));

test("a merged run tells members' scenarios apart, and has each one's command and snippet", onPage(merged, "", async (page) => {
  assert.match((await textsOf(".cause"))[0], /^6 scenarios with one cause/);
  assert.match(await at("till::features/till.feature:2").locator(".snippet pre").textContent(), /#\[when\("the till moves"\)\]/);
  await page.fill("#search", `till::${STOCK}:6`);
  assert.deepEqual(await listed(), [`till::${STOCK}:6`]);
  for (const [member, flags] of [["depot", " --isolate"], ["till", ""]]) {
    await visit(`at=${member}::${STOCK}:6`);
    assert.deepEqual(await textsOf("article > .place"), [`${member} › ${STOCK}`]);
    assert.ok((await page.textContent(".rerun pre")).endsWith(`${STOCK}:6${flags}`));
  }
}));

let ofNextest;
const writtenByProcesses = () => (ofNextest ??= runHostileAsNextest(["html"])).reports.html;

test("processes that ran one after another share a thread, and each iteration has the feature once", onPage(writtenByProcesses, "view=timeline", async (page) => {
  assert.equal(await page.locator(".lane").count(), 1);
  const lefts = await page.locator(".lane > *").evaluateAll((bars) => bars.map((bar) => parseFloat(bar.style.left)));
  assert.ok(new Set(lefts).size >= ofNextest.scenarios - 2 && lefts.every((left) => left >= 0 && left <= 100), String(lefts));
  await visit("view=scenarios");
  await page.locator(".row").first().waitFor();
  const features = (await listed()).map((address) => address.slice(0, address.lastIndexOf(":")));
  assert.deepEqual([...new Set(features)].sort(), ["hostile.feature", "hostile.feature~2"]);
}));
