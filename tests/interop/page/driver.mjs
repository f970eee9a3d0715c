// Opens reports in one browser for all the tests of the page.

import assert from "node:assert/strict";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../lib/browser.mjs";

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 360, height: 640 };

export const ORDERS = "features/ordering/orders.feature";
export const PAYMENTS = "features/ordering/payments.feature";
export const STOCK = "features/stock/stock.feature";
/** The scenario that passes at its second attempt. */
export const FLAKY = `${PAYMENTS}:10`;

const browser = await launchChromium();
const context = await browser.newContext({ offline: true, permissions: ["clipboard-read", "clipboard-write"] });
context.setDefaultTimeout(20_000);
const page = await context.newPage();
after(() => browser.close());

let incidents = [];
let allowedUrl = "";
page.on("pageerror", (error) => incidents.push(`error: ${error.stack}`));
// What the Content-Security-Policy blocks shows up only here.
page.on("console", (message) => message.type() === "error" && incidents.push(`console: ${message.text()}`));
page.on("popup", (popup) => incidents.push(`pop-up: ${popup.url()}`));
page.on("dialog", (dialog) => {
  incidents.push(`dialog: ${dialog.message()}`);
  return dialog.dismiss();
});
page.on("request", (request) => {
  if (!request.url().startsWith(allowedUrl) && !/^(data|blob):/.test(request.url())) incidents.push(`request: ${request.url()}`);
});

/** Makes a test that opens a report at an address, and fails on any error, dialog, pop-up or request that the page causes. */
export function onPage(report, address, use, viewport = DESKTOP) {
  return async () => {
    await page.goto("about:blank");
    [incidents, allowedUrl] = [[], pathToFileURL(report()).href];
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme: "light", media: null });
    await page.goto(`${allowedUrl}#${address}`);
    assert.deepEqual(incidents, []);
    assert.equal(await page.locator("#incomplete").count(), 0, "the script removes the notice");
    await use(page);
    assert.deepEqual(incidents, []);
  };
}

/** Goes to another address of the open page, as a link does. */
export const visit = (address) => page.evaluate((hash) => void (location.hash = hash), address);

/** The scenario or heading with this address. */
export const at = (place) => page.locator(`[data-at="${place}"]`);

export const textsOf = (selector, within = page) => within.locator(selector).allTextContents();

export const attributesOf = (selector, name, within = page) =>
  within.locator(selector).evaluateAll((nodes, wanted) => nodes.map((node) => node.getAttribute(wanted)), name);

/** The addresses of the rows, top to bottom. */
export const listed = () => attributesOf(".row", "data-at");

export const addressPart = (name) => page.evaluate((key) => new URLSearchParams(location.hash.slice(1)).get(key), name);

/** Builds what is far from the screen, as printing does. */
export const buildAll = () => page.evaluate(() => dispatchEvent(new Event("beforeprint")));

export async function openAll() {
  await buildAll();
  const closed = page.locator('details:not([open]) > summary, .opener[aria-expanded="false"]');
  while ((await closed.count()) > 0) await closed.evaluateAll((controls) => controls.forEach((control) => control.click()));
}

export async function assertOnScreen(locator) {
  // Whatever the page does on a scroll has been done two frames later.
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const { y } = await locator.boundingBox();
  assert.ok(y >= 0 && y < page.viewportSize().height - 20, `its top is at ${y}`);
}
