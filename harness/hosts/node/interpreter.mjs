// Wraps luau-web. Everything that depends on the internals of its pinned version is in this file.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

const version = "1.4.0";
const hint = `Run "npm install luau-web@${version}" here, or set NODE_PATH to a node_modules that has it.`;

// Its memory is declared as 274 pages, 17 MiB, with no growth: too few for 65,535 live hazards.
// The patched declaration has 16,383 pages, of which only those in use take physical memory.
const declaredMemory = Buffer.from("0506010192029202", "hex");
const largerMemory = Buffer.from("05060101ff7fff7f", "hex");

/** @returns {Promise<typeof import("luau-web")>} */
function importLuauWeb() {
  let entry;
  try {
    entry = createRequire(join(process.cwd(), "host.js")).resolve("luau-web");
  } catch {
    throw new Error(`--luau-hazards needs the npm package luau-web. ${hint}`);
  }
  const installed = JSON.parse(readFileSync(join(dirname(entry), "../package.json"), "utf8")).version;
  if (installed !== version) throw new Error(`--luau-hazards cannot use luau-web ${installed}. ${hint}`);
  // If Node defines this, the package selects a different build of Luau.
  Reflect.deleteProperty(WebAssembly, "Suspending");
  return import(pathToFileURL(entry).href);
}

export class Interpreter {
  /** Called for each `os.time()`. A luau-web callback would take 40 microseconds, and allocate. */
  onSignal = () => {};
  memory = Buffer.alloc(0);
  /** @type {import("luau-web").LuauState | undefined} */
  #state;

  async start() {
    const { LuauState } = await importLuauWeb();
    const { instantiate } = WebAssembly;
    /**
     * @param {ArrayBuffer} binary
     * @param {WebAssembly.Imports} imports
     */
    const instantiatePatched = async (binary, imports) => {
      const bytes = Buffer.from(binary);
      largerMemory.copy(bytes, bytes.indexOf(declaredMemory));
      // The garbage collector is paced by this clock, which would make addresses and key order vary.
      imports.env.emscripten_get_now = () => 0;
      imports.env.emscripten_date_now = () => {
        this.onSignal();
        return 0;
      };
      const result = await instantiate(bytes, imports);
      this.memory = Buffer.from(/** @type {WebAssembly.Memory} */ (result.instance.exports.memory).buffer);
      return result;
    };
    Object.assign(WebAssembly, { instantiate: instantiatePatched });
    this.#state = await LuauState.createAsync();
    Object.assign(WebAssembly, { instantiate });

    const [vectorMetatable] = await this.#state.loadstring("return getmetatable(vector.zero)", "", true)();
    this.#state.env.setreadonly(vectorMetatable, false);
  }

  /**
   * @param {string} name The file name in error messages.
   * @param {string} text
   * @returns The chunk, or the compiler's error message.
   */
  compile(name, text) {
    return this.#state?.loadstring(text, `@${name}`);
  }

  /** Copies the interpreter's memory, and returns a function that restores it. No call may be running. */
  snapshot() {
    // The heap grows upward into zeros, and ends before the first long run of them.
    const zeros = Buffer.alloc(4 << 20);
    const step = 1 << 16;
    let end = 0;
    while (!this.memory.subarray(end, end + zeros.length).equals(zeros)) end += step;
    const saved = Buffer.from(this.memory.subarray(0, end));
    return () => saved.copy(this.memory);
  }
}
