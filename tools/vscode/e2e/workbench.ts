// What a user does in VS Code, as keys and clicks in Chromium.

import assert from "node:assert/strict";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Locator, type Page } from "playwright-core";
import { onPath, type Setup } from "./setup";

/** It only keeps a broken build from hanging, and leaves room for cargo on a busy machine. */
const PATIENCE_MS = 240_000;
const KEY_DELAY_MS = 120;
const PAUSE_MS = 1500;
const RETRY_MS = 20_000;
const SUGGESTION = ".suggest-widget.visible .monaco-list-row.focused";

/** A row's label for screen readers has its state in words, but VS Code does not always keep that up to date. */
const ICONS = {
  "Not yet run": ".codicon-testing-unset-icon",
  Running: ".codicon-loading",
  Passed: ".codicon-testing-passed-icon:not(.retired)",
  Outdated: ".codicon-testing-passed-icon.retired",
  Failed: ".codicon-testing-failed-icon",
  Skipped: ".codicon-testing-skipped-icon",
  Errored: ".codicon-testing-error-icon",
};

export async function until(what: string, isSo: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await isSo())) {
    await sleep(100);
    assert.ok(Date.now() < deadline, `it never happened that ${what}`);
  }
}

export class Workbench {
  private constructor(readonly page: Page) {}

  static async open(setup: Setup): Promise<Workbench> {
    const address = await setup.startServer();
    // Chromium's sandbox refuses to start as root.
    const browser = await chromium.launch({
      executablePath: onPath("chromium"),
      chromiumSandbox: process.getuid?.() !== 0,
    });
    const page = await browser.newPage({ viewport: { width: 1100, height: 760 }, serviceWorkers: "block" });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.route(
      (url) => url.origin !== address,
      (route) => route.abort(),
    );
    await page.request.post(`${address}/login`, { form: { password: setup.password }, maxRedirects: 0 });
    await page.goto(`${address}/?folder=${encodeURIComponent(setup.folder)}`);
    return new Workbench(page);
  }

  async close(): Promise<void> {
    await this.page.context().browser()?.close();
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: path.join(__dirname, "../screenshots", `${name}.png`) });
  }

  find(selector: string, text?: string | RegExp): Locator {
    return this.page.locator(selector, { hasText: text }).filter({ visible: true }).first();
  }

  async sees(selector: string, text?: string | RegExp): Promise<void> {
    await this.find(selector, text).waitFor();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** One key at a time, slowly enough for suggestions to come and go as they do for a person. */
  async type(text: string): Promise<void> {
    await this.page.keyboard.type(text, { delay: KEY_DELAY_MS });
  }

  /** On a busy machine VS Code may drop the suggestions for the last key, and a person then asks for them. */
  async suggests(label: string): Promise<void> {
    await until(`${label} is suggested`, async () => {
      await sleep(PAUSE_MS);
      if (await this.find(SUGGESTION, label).isVisible()) return true;
      if (!(await this.find(SUGGESTION).isVisible())) await this.press("Control+Space");
      return false;
    });
  }

  /** Presses a key that would accept a suggestion, after a pause in which none has come. */
  async pressWithoutSuggestion(key: string): Promise<void> {
    await until("nothing is suggested", async () => {
      await sleep(PAUSE_MS);
      return !(await this.find(SUGGESTION).isVisible());
    });
    await this.press(key);
  }

  private async pick(typed: string, label: string): Promise<void> {
    const box = this.find(".quick-input-box input");
    const briefly = { timeout: RETRY_MS };
    // A workbench that is still starting may drop the key, or search before it has all its commands and files.
    await until(`${label} is offered`, async () => {
      await this.press("F1");
      const row = this.find(".quick-input-list .monaco-list-row.focused", label);
      const offered = box.fill(typed, briefly).then(() => row.waitFor(briefly));
      return offered.then(() => true).catch(() => false);
    });
    await box.press("Enter");
    await box.waitFor({ state: "hidden" });
  }

  command(name: string): Promise<void> {
    return this.pick(`>${name}`, name);
  }

  async goTo(file: string, line: number, column = 1): Promise<void> {
    await this.pick(`${file}:${line}:${column}`, file);
    await this.isAt(file, line);
    await this.sees(".editor-instance .monaco-editor.focused");
  }

  async isAt(file: string, line: number): Promise<void> {
    await this.sees(".tab.active", file);
    await this.sees(".statusbar-item", `Ln ${line},`);
  }

  /** How far the middle of something is above that of a line of the editor. It is NaN while either is being redrawn. */
  async heightAbove(line: number, thing: Locator): Promise<number> {
    const middleOf = async (it: Locator) => {
      const box = await it.boundingBox({ timeout: PAUSE_MS }).catch(() => null);
      return box ? box.y + box.height / 2 : NaN;
    };
    const number = this.find(".editor-instance .line-numbers", new RegExp(`^${line}$`));
    return (await middleOf(number)) - (await middleOf(thing));
  }

  /** VS Code asks for a file's lenses a moment after it is shown, unless the focus has left it by then. So this goes there. */
  async clickLens(title: string, file: string, line: number): Promise<void> {
    await this.goTo(file, line);
    const lenses = this.page.locator(".codelens-decoration a", { hasText: title }).filter({ visible: true });
    await until(`line ${line} has the lens ${title}`, async () => {
      for (const lens of await lenses.all()) {
        const height = await this.heightAbove(line, lens);
        if (height > 0 && height < 30) return lens.click().then(() => true);
      }
      return false;
    });
  }

  /** The row of the Testing view that starts with this name. */
  item(name: string): Locator {
    return this.find(".test-explorer .monaco-list-row", new RegExp(`^\\s*${name.replaceAll("|", "\\|")}`));
  }

  /** In a name, `.*` stands for any text. */
  async shows(states: Record<string, keyof typeof ICONS>): Promise<void> {
    for (const [name, state] of Object.entries(states)) await this.item(name).locator(ICONS[state]).waitFor();
  }

  async expand(...names: string[]): Promise<void> {
    for (const name of names) {
      if ((await this.item(name).getAttribute("aria-expanded")) === "false")
        await this.item(name).locator(".monaco-tl-twistie").click();
    }
  }

  async start(action: "Run Test" | "Debug Test", name: string): Promise<void> {
    await this.item(name).hover();
    await this.item(name).getByRole("button", { name: action }).click();
  }
}
