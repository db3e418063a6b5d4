// Renders pages with the built command, and opens them in headless Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

/** @type {typeof import("playwright-core")} */
const { chromium } = createRequire(import.meta.url)("playwright-core");

export const workDirectory = mkdtempSync(join(tmpdir(), "ringfence-view-"));
process.on("exit", () => rmSync(workDirectory, { recursive: true }));

export function launchBrowser() {
  const executablePath =
    process.env.CHROMIUM ??
    process.env.PATH?.split(delimiter)
      .map((directory) => join(directory, "chromium"))
      .find(existsSync);
  assert.ok(executablePath, "chromium is not on PATH, and CHROMIUM is not set");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Runs the command in `workDirectory`, checks its exit status, and returns its standard output.
 * @param {number} expectedStatus
 * @param {string[]} args
 */
export function runRingfence(expectedStatus, ...args) {
  const result = spawnSync(process.env.RINGFENCE ?? "ringfence", args, {
    cwd: workDirectory,
    encoding: "utf8",
  });
  assert.equal(result.status, expectedStatus, `${result.error ?? ""}${result.stdout}${result.stderr}`);
  return result.stdout;
}

/**
 * Writes `records` as JSONL to the file `name`, and returns `name`.
 * @param {string} name
 * @param {object[]} records
 */
export function writeTranscript(name, records) {
  writeFileSync(join(workDirectory, name), records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  return name;
}

/**
 * Runs `ringfence view` on the file `name`, and returns the page's URL.
 * @param {number} expectedStatus
 * @param {string} name
 * @param {string[]} options
 */
export function renderPage(expectedStatus, name, ...options) {
  runRingfence(expectedStatus, "view", name, "-o", `${name}.html`, ...options);
  return pathToFileURL(join(workDirectory, `${name}.html`)).href;
}

/** @param {Page} page */
export function waitForFrame(page) {
  return page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
}

/**
 * Opens `url` and runs `callback`. Fails if the page logs to the console, throws, or requests another URL.
 * @param {import("playwright-core").Browser} browser
 * @param {string} url
 * @param {(page: Page) => Promise<unknown>} callback
 * @param {BrowserContextOptions} options
 */
export async function visitPage(browser, url, callback, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  /** @type {string[]} */
  const errors = [];
  page.on("console", (message) => errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(`${error.stack}`));
  page.on("request", (request) => request.url() === url.split("#")[0] || errors.push(request.url()));
  try {
    await page.goto(url);
    await waitForFrame(page);
    await callback(page);
  } finally {
    await page.close();
    assert.deepEqual(errors, []);
  }
}
