// 2048-engine as WebAssembly, for a browser, a worker or Node. It needs only engine.wasm beside it,
// or rules.wasm if it is loaded without weights.
//
//     import { load } from "./engine.mjs";
//     const engine = await load();
//     engine.send("new 42"); // "ok board=0,0,2,0/0,0,0,0/... seed=42\n"

/**
 * @typedef {object} Engine
 * @property {(commands: string) => string} send Runs one line or several, and returns what the
 *   program would print on standard output. After `quit`, it throws.
 * @property {(options?: { quick?: boolean }) => string} bench What `2048-engine bench` prints. It
 *   needs the weights.
 */

/** @typedef {{ done: number, total: number, unit: "moves" | "positions" }} Progress */

/**
 * @typedef {object} Exports The functions of lib/cli/web/main.c.
 * @property {{ buffer: ArrayBuffer }} memory
 * @property {() => void} _initialize
 * @property {() => number} web_start
 * @property {(size: number) => number} web_feed
 * @property {(quick: boolean) => void} web_bench
 */

const INPUT_SIZE = 64 * 1024;
const WASI_ENOSYS = 52;
const PROGRESS_MILLISECONDS = 100;

/**
 * One of Node's own modules. Its name is put together here so that no bundler looks for it.
 * @param {string} name
 */
export function builtIn(name) {
  const specifier = `node:${name}`;
  return import(/* @vite-ignore */ /* webpackIgnore: true */ specifier);
}

/** @param {URL} url */
async function read(url) {
  if (url.protocol === "file:") return (await builtIn("fs/promises")).readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response.arrayBuffer();
}

/** @type {Map<boolean, Promise<object>>} */
const modules = new Map();

/**
 * Fetches and compiles a build once, however many engines start from it. After a failure, the next
 * call tries again.
 * @param {boolean} weights
 */
export function compile(weights) {
  const url = weights
    ? new URL("./engine.wasm", import.meta.url)
    : new URL("./rules.wasm", import.meta.url);
  const module =
    modules.get(weights) ??
    read(url)
      .then((bytes) => WebAssembly.compile(bytes))
      .catch((cause) => {
        modules.delete(weights);
        throw new Error(`cannot load ${url}: ${cause.message}`, { cause });
      });
  modules.set(weights, module);
  return module;
}

/**
 * Starts an engine. Each call gives a new one, with a game of its own.
 * @param {object} [options]
 * @param {boolean} [options.weights] Without them, the engine is small and gives no advice.
 * @param {object} [options.module] What compile() gave, perhaps in another thread.
 * @param {(progress: Progress) => void} [options.onProgress] Hears from a long command.
 * @returns {Promise<Engine>}
 */
export async function load({ weights = true, module, onProgress } = {}) {
  const encoder = new TextEncoder();
  const decoder = new TextDecoder();
  let output = "";
  let running = true;
  let nextProgress = 0;

  // What lib/system/web.c and lib/cli/web/main.c ask of their host.
  const env = {
    /** @type {(address: number, size: number) => void} */
    write: (address, size) => {
      output += decoder.decode(bytesAt(address, size), { stream: true });
    },
    milliseconds: () => performance.now(),
    entropy: () => crypto.getRandomValues(new BigUint64Array(1))[0],
    /** @type {(done: number, total: number, ofMoves: number) => void} */
    progress: (done, total, ofMoves) => {
      if (!onProgress || performance.now() < nextProgress) return;
      nextProgress = performance.now() + PROGRESS_MILLISECONDS;
      onProgress({ done, total, unit: ofMoves ? "moves" : "positions" });
    },
  };
  // The C library links in a few calls of WASI, the system interface, that no command needs.
  const wasi = new Proxy({}, { get: () => () => WASI_ENOSYS });
  const compiled = /** @type {WebAssembly.Module} */ (module ?? (await compile(weights)));
  const instance = await WebAssembly.instantiate(compiled, { env, wasi_snapshot_preview1: wasi });
  const wasm = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
  wasm._initialize();
  const input = wasm.web_start();
  if (!input) throw new Error("the engine is out of memory");

  /**
   * A view goes stale when the memory grows, so each use makes its own.
   * @param {number} address From 2 GiB on, it arrives as a negative number.
   * @param {number} size
   */
  function bytesAt(address, size) {
    return new Uint8Array(wasm.memory.buffer, address >>> 0, size);
  }

  function takeOutput() {
    const text = output;
    output = "";
    return text;
  }

  return {
    send(commands) {
      if (!running) throw new Error("the engine has stopped");
      let rest = commands.endsWith("\n") ? commands : `${commands}\n`;
      while (rest && running) {
        const { read: taken, written } = encoder.encodeInto(rest, bytesAt(input, INPUT_SIZE));
        running = false; // so it stays if the engine traps, with half a reply written
        running = Boolean(wasm.web_feed(written));
        rest = rest.slice(taken);
      }
      return takeOutput();
    },
    bench({ quick = false } = {}) {
      wasm.web_bench(quick);
      return takeOutput();
    },
  };
}
