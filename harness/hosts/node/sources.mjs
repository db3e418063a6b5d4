// Reads the user's files. Luau cannot load one on demand, so this reads every module that it might require.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {{path: string, text: string}} Source */

/**
 * @param {string} path
 * @returns {Source}
 */
export function readSource(path) {
  // The decoder drops a byte-order mark. The newline after a shebang stays, which preserves line numbers.
  return { path, text: new TextDecoder().decode(readFileSync(path)).replace(/^#!.*/, "") };
}

/**
 * Returns the modules in and below the directory of `subject` that it names, directly or transitively.
 * @param {Source} subject
 */
export function readSiblings(subject) {
  /** @type {Map<string, Source>} */
  const siblings = new Map();
  const identifiers = new Set(subject.text.match(/\w+/g));
  /** @type {Map<string, string>} The module name of an `init` file, by directory. */
  const directories = new Map([[dirname(subject.path), "init"]]);
  const isReferenced = (/** @type {string} */ name) =>
    name.split(/\W/).every((identifier) => identifiers.has(identifier));

  for (let previousCount = -1; previousCount < siblings.size; ) {
    previousCount = siblings.size;
    for (const [directory, initName] of directories) {
      for (const entry of readdirSync(directory, { withFileTypes: true })) {
        const path = join(directory, entry.name);
        if (entry.isDirectory() && isReferenced(entry.name)) directories.set(path, entry.name);
        const stem = entry.isFile() ? /^(.+)\.luau?$/.exec(entry.name)?.[1] : undefined;
        const name = stem === "init" ? initName : stem;
        if (name === undefined || siblings.has(name) || !isReferenced(name)) continue;
        const source = readSource(path);
        siblings.set(name, source);
        for (const identifier of source.text.match(/\w+/g) ?? []) identifiers.add(identifier);
      }
    }
  }
  return siblings;
}
