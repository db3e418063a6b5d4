// Saves screenshots of three pages, light and dark, wide and narrow, in the directory given as the argument.

import { join } from "node:path";

import { launchBrowser, renderPage, visitPage, writeTranscript } from "./browser.mjs";
import { concave, lostExit, sprint } from "./scenarios.mjs";

const pages = {
  sprint: `${renderPage(0, writeTranscript("sprint.jsonl", sprint))}#step=41`,
  concave: `${renderPage(0, writeTranscript("concave.jsonl", concave))}#step=23`,
  failure: renderPage(1, writeTranscript("lost-exit.jsonl", lostExit)),
};
const viewports = { wide: { width: 1180, height: 720 }, narrow: { width: 390, height: 800 } };

const browser = await launchBrowser();
for (const [name, url] of Object.entries(pages)) {
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    for (const [size, viewport] of Object.entries(viewports)) {
      const path = join(process.argv[2], `${name}-${colorScheme}-${size}.png`);
      await visitPage(browser, url, (page) => page.screenshot({ path, fullPage: true }), {
        colorScheme,
        viewport,
      });
    }
  }
}
await browser.close();
