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
 * Says where a file of the package is: at a URL or a path. For a .wasm file it may also give the
 * bytes, or the compiled module. With undefined, the file is in its usual place.
 * @typedef {(name: FileName) => Place | Promise<Place>} LocateFile
 * @typedef {"engine.wasm" | "rules.wasm" | "worker.mjs"} FileName
 * @typedef {string | URL | object | undefined} Place
 */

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

/**
 * Makes a URL. A relative one is taken from the page's address, or under Node as a file path.
 * @param {string | URL} place
 * @returns {Promise<URL>}
 */
export async function toUrl(place) {
  const isPath = !globalThis.location && !/^[a-z]{2,}:/.test(String(place));
  if (isPath) return (await builtIn("url")).pathToFileURL(place);
  return new URL(place, globalThis.location?.href);
}

/**
 * A file's usual place is beside this module. A bundler such as esbuild moves the module and leaves
 * the files behind, so under Node they are then taken from the installed package.
 * @param {FileName} name
 * @param {() => URL} beside
 * @returns {Promise<URL>}
 */
export async function usualPlace(name, beside) {
  const here = import.meta.url; // undefined in a bundle that is no module
  if (!here && globalThis.location) throw new Error("the bundler has left it behind");
  const url = here && beside();
  if (url && (url.protocol !== "file:" || (await builtIn("fs")).existsSync(url))) return url;
  const { resolve } = (await builtIn("module")).createRequire(here ?? __filename);
  try {
    return await toUrl(resolve(`2048-engine/${name}`));
  } catch {
    throw new Error(`it is not beside ${here ?? __filename}, and 2048-engine is not installed`);
  }
}

/**
 * @param {FileName} name
 * @param {unknown} cause
 */
export function cannotLoad(name, cause) {
  const advice = globalThis.location
    ? "Serve the package's files, check your bundler's base path"
    : "Install the package that `make npm` builds, use { native: true }";
  const reason = cause instanceof Error ? cause.message : cause;
  const message = `cannot load ${name}: ${reason}. ${advice}, or say where it is with locateFile.`;
  return new Error(message, { cause });
}

/** @param {URL} url */
async function compileAt(url) {
  if (url.protocol === "file:") {
    return WebAssembly.compile(await (await builtIn("fs/promises")).readFile(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status} from ${url}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** @type {Map<string, Promise<object>>} By URL, so that each build is compiled only once. */
const modules = new Map();

/**
 * Fetches and compiles a build. After a failure, the next call tries again.
 * @param {boolean} weights
 * @param {LocateFile} [locateFile]
 * @returns {Promise<object>}
 */
export async function compile(weights, locateFile) {
  const name = weights ? "engine.wasm" : "rules.wasm";
  // Vite and webpack look for exactly this form of `new URL` to bundle the files.
  const beside = () =>
    weights ? new URL("./engine.wasm", import.meta.url) : new URL("./rules.wasm", import.meta.url);
  let url;
  try {
    const place = (await locateFile?.(name)) ?? (await usualPlace(name, beside));
    if (place instanceof WebAssembly.Module) return place;
    if (typeof place !== "string" && !(place instanceof URL)) {
      return await WebAssembly.compile(/** @type {BufferSource} */ (place));
    }
    url = await toUrl(place);
    const module = modules.get(url.href) ?? compileAt(url);
    modules.set(url.href, module);
    return await module;
  } catch (cause) {
    if (url) modules.delete(url.href);
    throw cannotLoad(name, cause);
  }
}

/**
 * Starts an engine. Each call gives a new one, with a game of its own.
 * @param {object} [options]
 * @param {boolean} [options.weights] Without them, the engine is small and gives no advice.
 * @param {LocateFile} [options.locateFile]
 * @param {(progress: Progress) => void} [options.onProgress] Hears from a long command.
 * @param {() => boolean} [options.stopRequested] A long command asks this all the time. Once it is
 *   true, it must stay so until the command has replied.
 * @returns {Promise<Engine>}
 */
export async function load({ weights = true, locateFile, onProgress, stopRequested } = {}) {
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
    stop_requested: stopRequested ?? (() => false),
    /** @type {(done: number, total: number, ofMoves: number) => void} */
    progress: (done, total, ofMoves) => {
      if (!onProgress || performance.now() < nextProgress) return;
      nextProgress = performance.now() + PROGRESS_MILLISECONDS;
      onProgress({ done, total, unit: ofMoves ? "moves" : "positions" });
    },
  };
  // The C library links in a few calls of WASI, the system interface, that no command needs.
  const wasi = new Proxy({}, { get: () => () => WASI_ENOSYS });
  const compiled = /** @type {WebAssembly.Module} */ (await compile(weights, locateFile));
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
        running = false; // stays false if the engine traps in the middle of a reply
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
