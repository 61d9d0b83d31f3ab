// The whole engine in another thread: a Web Worker in a browser, and a worker thread under Node,
// Deno and Bun. worker.mjs is the other side.
import { builtIn, cannotLoad, compile, toUrl, usualPlace } from "./engine.mjs";
import { newFlag, raise } from "./flag.mjs";

/** @import { LocateFile, Progress } from "./engine.mjs" */
/** @typedef {import("node:worker_threads").Worker} NodeWorker */
/** @typedef {{ reply?: string, failure?: string, progress?: Progress, cannotStop?: true }} Answer */

/**
 * @typedef {object} Job
 * @property {string[]} commands They run until one fails.
 * @property {AbortSignal} [signal] Cuts the job short, and its progress is then no longer reported.
 * @property {(progress: Progress) => void} [onProgress]
 */

/**
 * @typedef {object} Thread It takes one job at a time.
 * @property {(job: Job) => Promise<string>} run Gives the last reply. If it fails, the thread has
 *   ended.
 * @property {() => void} stop Cuts the running command short, as the protocol's `stop` does.
 * @property {() => void} end
 */

// In a variable, so that a bundler packs the worker only once.
const here = import.meta.url;

/** @param {URL} [given] */
function startWebWorker(given) {
  const url = given ?? (/^https?:/.test(here) ? new URL("./worker.mjs", here) : undefined);
  if (url && url.origin !== location.origin) {
    // A worker must come from the page's own origin, as a blob does. It may import from any.
    const script = new Blob([`import ${JSON.stringify(url)};`], { type: "text/javascript" });
    return new Worker(URL.createObjectURL(script), { type: "module" });
  }
  if (given) return new Worker(given, { type: "module" });
  // Vite and webpack look for exactly this form of `new Worker` to bundle the worker.
  return new Worker(new URL("./worker.mjs", import.meta.url), { type: "module" });
}

/**
 * @param {(answer: Answer) => void} hear
 * @param {LocateFile} [locateFile]
 * @returns {Promise<Worker | NodeWorker>}
 */
async function startWorker(hear, locateFile) {
  const place = /** @type {string | URL | undefined} */ (await locateFile?.("worker.mjs"));
  const given = place === undefined ? undefined : await toUrl(place);
  /** @param {unknown} cause */
  const fail = (cause) => hear({ failure: cannotLoad("worker.mjs", cause).message });
  if (typeof Worker === "function" && globalThis.location) {
    const worker = startWebWorker(given);
    worker.onmessage = ({ data }) => hear(data);
    worker.onerror = () => fail("the browser did not get it, or may not run it");
    return worker;
  }
  /** @type {typeof import("node:worker_threads")} */
  const threads = await builtIn("worker_threads");
  const url = given ?? (await usualPlace("worker.mjs", () => new URL("./worker.mjs", here)));
  return new threads.Worker(url, { execArgv: [] }).on("message", hear).on("error", fail);
}

/**
 * @param {LocateFile} [locateFile]
 * @returns {Promise<Thread>}
 */
export async function startThread(locateFile) {
  const module = await compile(true, locateFile);
  /** @type {(answer: Answer) => void} */
  let hear = () => {};
  const worker = await startWorker((answer) => hear(answer), locateFile).catch((cause) => {
    throw cannotLoad("worker.mjs", cause);
  });
  let flag = newFlag();
  let canStop = true;

  function stop() {
    raise(flag);
    flag = newFlag();
  }

  function end() {
    worker.terminate();
    raise(flag); // which also frees its blob
    hear({ failure: "it was ended" });
  }

  /** @param {Job} job */
  async function run({ commands, signal, onProgress }) {
    // A worker that cannot see its flag can only be ended, which loses its tables.
    const cancel = () => (canStop ? stop() : end());

    // Under Node, only a job that awaits its answer keeps the program running.
    if ("ref" in worker) worker.ref();
    worker.postMessage({ module, commands, flag, isUrgent: Boolean(signal) });
    /** @type {Answer} */
    const { reply, failure } = await new Promise((resolve) => {
      hear = (answer) => {
        if (answer.cannotStop) {
          canStop = false;
          if (signal?.aborted) end();
        } else if (!answer.progress) resolve(answer);
        else if (!signal?.aborted) onProgress?.(answer.progress);
      };
      if (signal?.aborted) cancel();
      signal?.addEventListener("abort", cancel);
    });
    signal?.removeEventListener("abort", cancel);
    if ("unref" in worker) worker.unref();

    if (reply) return reply;
    end();
    throw new Error(`the engine's worker has stopped: ${failure}`);
  }

  return { run, stop, end };
}
