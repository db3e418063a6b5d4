// Synchronous line I/O. Luau reads and writes in the middle of a call, where nothing can be awaited.

import { readSync, writeSync } from "node:fs";

const chunkSize = 1 << 16;
const sleepBuffer = new Int32Array(new SharedArrayBuffer(4));

/**
 * Repeats `transfer` until it succeeds, since the parent process may pass a non-blocking descriptor.
 * @param {() => number} transfer
 */
function retryOnEagain(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
      Atomics.wait(sleepBuffer, 0, 0, 0.1);
    }
  }
}

/**
 * @param {number} descriptor
 * @param {string} text
 */
function writeAll(descriptor, text) {
  const bytes = Buffer.from(text);
  for (let offset = 0; offset < bytes.length; ) {
    offset += retryOnEagain(() => writeSync(descriptor, bytes, offset));
  }
}

/** @param {string} line */
export function logLine(line) {
  writeAll(2, `${line}\n`);
}

export class BufferedOutput {
  #pending = "";

  /** @param {string} line */
  write(line) {
    this.#pending += `${line}\n`;
    if (this.#pending.length >= chunkSize) this.flush();
  }

  flush() {
    writeAll(1, this.#pending);
    this.#pending = "";
  }
}

/** @returns {Generator<string, undefined>} The lines of standard input that are not blank. */
export function* readInputLines() {
  const chunk = Buffer.alloc(chunkSize);
  const decoder = new TextDecoder();
  let partialLine = "";
  for (let size; (size = retryOnEagain(() => readSync(0, chunk))) > 0; ) {
    const lines = (partialLine + decoder.decode(chunk.subarray(0, size), { stream: true })).split("\n");
    partialLine = lines.pop() ?? "";
    yield* lines.filter((line) => line.trim() !== "");
  }
  if (partialLine.trim() !== "") yield partialLine;
  return undefined;
}
