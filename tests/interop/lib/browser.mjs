// Starts a browser for the tests.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

/** Starts the `chromium` that is on PATH, headless. */
export function launchChromium() {
  const found = process.env.PATH.split(path.delimiter).map((dir) => path.join(dir, "chromium")).find(existsSync);
  assert.ok(found, "chromium is not on PATH");
  // Chromium's sandbox refuses to start as root; turning it off here passes --no-sandbox.
  return chromium.launch({ executablePath: found, chromiumSandbox: process.getuid?.() !== 0 });
}
