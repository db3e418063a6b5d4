// Times the page of a ten-minute match of 64 players: rendering, loading and scrubbing.

import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { launchBrowser, renderPage, runRingfence, visitPage, writeTranscript } from "./browser.mjs";
import { generateMatch } from "./scenarios.mjs";

/**
 * @param {number[]} values
 * @param {number} fraction
 */
function formatQuantile(values, fraction) {
  return [...values].sort((a, b) => a - b)[Math.floor((values.length - 1) * fraction)].toFixed(1);
}

/** Runs in the page. Moves the scrubber before each frame, and returns the frame times in milliseconds. */
async function measureScrubbing() {
  const scrubber = /** @type {HTMLInputElement} */ (document.getElementById("scrubber"));
  const frameTimes = [];
  for (let frame = 1, last = await new Promise(requestAnimationFrame); frame <= 240; frame++) {
    scrubber.valueAsNumber = frame / 240;
    scrubber.dispatchEvent(new Event("input"));
    const now = await new Promise(requestAnimationFrame);
    frameTimes.push(now - last);
    last = now;
  }
  return frameTimes;
}

const report = runRingfence(
  0,
  "run",
  "--quiet",
  writeTranscript("match.jsonl", generateMatch(64, 600)),
  "-o",
  "match.trace",
);
console.log(report.split("\n")[0]);
const start = performance.now();
const url = renderPage(0, "match.trace");
const megabytes = statSync(fileURLToPath(url)).size / 1e6;
console.log(
  `Rendering the page: ${((performance.now() - start) / 1000).toFixed(1)} s, ${megabytes.toFixed(1)} MB`,
);

const browser = await launchBrowser();
/** @type {number[]} */
const loadTimes = [];
/** @type {number[]} */
const frameTimes = [];
for (let round = 0; round < 5; round++) {
  await visitPage(browser, url, async (page) => {
    loadTimes.push(await page.evaluate(() => performance.now()));
    if (await page.textContent("#notices")) throw new Error("the page shows only a window");
    frameTimes.push(...(await page.evaluate(measureScrubbing)));
  });
}
await browser.close();
const loadMedian = formatQuantile(loadTimes, 0.5);
const frameMedian = formatQuantile(frameTimes, 0.5);
console.log(`Loading, to the first frame: median ${loadMedian} ms, worst ${formatQuantile(loadTimes, 1)} ms`);
console.log(`Frame time: median ${frameMedian} ms, 95th percentile ${formatQuantile(frameTimes, 0.95)} ms`);
