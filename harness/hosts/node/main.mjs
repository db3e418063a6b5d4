// Serves the subject protocol for the Luau host.

import { Interpreter } from "./interpreter.mjs";
import { Mailbox } from "./mailbox.mjs";
import { readSiblings, readSource } from "./sources.mjs";
import { readInputLines, logLine, BufferedOutput } from "./stdio.mjs";

/** @typedef {() => Promise<unknown[]>} EntryPoint A function that luau/main.luau returns. */

/** @param {EntryPoint} entryPoint */
async function callOrThrow(entryPoint) {
  const [message] = await entryPoint();
  if (message) throw new Error(String(message).trimEnd());
}

/**
 * Compiles the host's scripts and the user's files, and runs luau/main.luau.
 * @param {Interpreter} luau
 * @param {Map<string, string>} scripts
 * @param {string} subjectPath
 * @param {string} preludePath
 * @returns {Promise<EntryPoint[]>}
 */
async function loadScripts(luau, scripts, subjectPath, preludePath) {
  const subject = readSource(subjectPath);
  const sources = new Map([["subject", subject]]);
  if (preludePath !== "") sources.set("prelude", readSource(preludePath));
  for (const [name, source] of readSiblings(subject)) sources.set(`sibling ${name}`, source);
  for (const [name, text] of scripts) {
    if (/^(common|luau)\//.test(name)) sources.set(name, { path: `[host] ${name}`, text });
  }
  const chunks = new Map([...sources].map(([name, { path, text }]) => [name, luau.compile(path, text)]));
  const boot = chunks.get("luau/boot.luau");
  if (typeof boot !== "function") throw new Error(boot);
  // One at a time, since luau-web does not grow the stack for a long list of arguments.
  const [addChunk, runMain] = await boot();
  for (const [name, chunk] of chunks) await addChunk(name, chunk);
  return runMain();
}

/**
 * @param {Map<string, string>} scripts
 * @param {string} subjectPath
 * @param {string} preludePath
 * @param {BufferedOutput} output
 */
async function serve(scripts, subjectPath, preludePath, output) {
  const luau = new Interpreter();
  await luau.start();
  const [start, checkStartup, serveUntilReset] = await loadScripts(luau, scripts, subjectPath, preludePath);

  const mailbox = new Mailbox(luau.memory);
  const lines = readInputLines();
  let isServing = false;
  let hasInput = true;
  luau.onSignal = () => {
    const message = mailbox.read();
    if (typeof message === "string") {
      logLine(message);
    } else if (message !== undefined) {
      if (isServing) output.write(JSON.stringify(message));
    } else {
      // Flush before each op, so that earlier responses are not lost if it hangs.
      output.flush();
      const line = lines.next().value;
      hasInput = line !== undefined;
      const op = line === undefined ? undefined : JSON.parse(line);
      mailbox.write(op?.op === "reset" ? undefined : op);
    }
  };

  await callOrThrow(start);
  // Every case starts from the same memory, so its results cannot depend on the cases before it.
  const restore = luau.snapshot();
  await callOrThrow(checkStartup);
  isServing = true;
  while (hasInput) {
    restore();
    await callOrThrow(serveUntilReset);
    if (hasInput) output.write('{"done":true}');
  }
}

/**
 * @param {Map<string, string>} scripts The text of each host script, by name.
 * @param {string} subjectPath
 * @param {string} preludePath Empty for none.
 */
export async function main(scripts, subjectPath, preludePath) {
  const output = new BufferedOutput();
  try {
    await serve(scripts, subjectPath, preludePath, output);
  } catch (error) {
    logLine(error instanceof Error ? error.message : String(error));
    process.exitCode = 2;
    output.flush();
  }
}
