// Compiles each Luau file named on the command line. Exits with status 1 if any has a syntax error.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

/** @type {typeof import("luau-web")} */
const { LuauState } = await import(pathToFileURL(createRequire(import.meta.url).resolve("luau-web")).href);
const luau = await LuauState.createAsync();

for (const path of process.argv.slice(2)) {
  const chunk = luau.loadstring(readFileSync(path, "utf8"), `@${path}`);
  if (typeof chunk === "string") {
    console.error(chunk);
    process.exitCode = 1;
  }
}
