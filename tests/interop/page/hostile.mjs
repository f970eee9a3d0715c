// Nothing that a run hands the page is run, loaded or taken for markup.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import test from "node:test";
import { attributesOf, onPage, openAll, textsOf, visit } from "./driver.mjs";
import { hostile, pageOf } from "./reports.mjs";

const MARKUP = `</script><img src=x onerror="window.pwned=1"> ]]> '&amp;`;
const SCRIPT = "</script><script>window.pwned = 1</script>";

async function assertInert(page) {
  await openAll();
  await page.locator("img").evaluateAll((images) => Promise.allSettled(images.map((image) => image.decode())));
  assert.equal(await page.evaluate(() => typeof window.pwned), "undefined", "users' text ran as a script");
  assert.equal(await page.locator('script:not([type="application/json"])').count(), 1);
  assert.equal(await page.locator('iframe, object, embed, svg, [onerror], [onload], [onclick], img:not([src^="data:"])').count(), 0);
  for (const href of await attributesOf("a", "href")) assert.match(href, /^(#|https?:|mailto:)/);
  assert.doesNotMatch(await page.textContent("#report"), /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202e]/);
}

test("hostile text stays text in every view, and in the address", onPage(hostile, "", async (page) => {
  const everywhere = ["q", "tags", "at", "feature", "status", "view"].map((key) => `${key}=${encodeURIComponent(MARKUP)}`);
  for (const address of ["view=features", "view=timeline", "view=slowest", everywhere[0], everywhere.join("&"), "q=%&at=%ff", "view=scenarios"]) {
    await visit(address);
    await assertInert(page);
  }
  const shown = [
    [".scenario-name", 'Markup in <!-- "every" ]]> place'],
    [".tag", '@</script><b>"tag"'],
    [".entry .name", `Given the text ${SCRIPT}`],
    ["td", '<img src=x onerror="window.pwned=1">'],
    [".doc-string", SCRIPT],
    [".attached-text", "<p>Hello</p><script>top.pwned = 1</script>"],
    [".links code", "javascript:window.pwned=1"],
    [".links a", "https://example.com/?a=1&b=2"],
    [".snippet pre", "nothing defines <"],
    ...[".message", ".output", ".log"].map((selector) => [selector, `${MARKUP} red \\u{0}\\u{8}`]),
  ];
  for (const [selector, text] of shown) assert.ok((await textsOf(selector)).some((other) => other.includes(text)), selector);
  assert.deepEqual(await page.locator("img").evaluateAll((images) => images.map((image) => image.naturalWidth)), [1, 9]);

  const html = page.locator(".attachment", { hasText: "text/html" });
  const [download] = await Promise.all([page.waitForEvent("download"), html.getByText("Download").click()]);
  assert.equal(await readFile(await download.path(), "utf8"), "<p>Hello</p><script>top.pwned = 1</script>");
  await page.click('.image:has([src^="data:image/svg"])');
  await assertInert(page);
}));

test("a description has only safe links, and loads no picture", onPage(hostile, "view=features", async (page) => {
  assert.deepEqual(await attributesOf(".prose a", "href"), ["https://example.com/p.png", "https://example.com/%22onclick=%22window.pwned=1"]);
  const text = await page.textContent(".prose");
  for (const kept of ["<script>window.pwned = 1</script>", "[script](javascript:window.pwned=1)", "<iframe src=x>"]) assert.ok(text.includes(kept), kept);
}));

const KNOTS = ["> ", "- ", "**a ", "[", "`` `", "_a ", "[a](", "|-"].map((mark) => `${mark.repeat(5000)}end`);
const knotted = () => pageOf(`Feature: A\n${KNOTS.map((knot) => `1. ${knot}`).join("\n\n")}\nScenario: B\nGiven c\n`);

test("a description of endless nesting and open marks is still shown", onPage(knotted, "", async (page) => {
  assert.equal((await page.textContent(".prose")).match(/end/g).length, KNOTS.length);
}));
