// Keeps the game in this thread, on the engine without weights, and sends each long command to a
// worker along with a copy of the game. No long command changes the game, so ending the worker
// cancels one and loses nothing.
import { builtIn, compile, load } from "./engine.mjs";
import { command } from "./words.mjs";

const LONG = /^\s*(hint|review|solve|odds|evaluate|playout)(\s|$)/i;
/** A new worker has to unpack the weights again, so a cancelled command gets this long to end. */
const GRACE_MILLISECONDS = 100;

/** @import { Progress } from "./engine.mjs" */
/** @typedef {((progress: Progress) => void) | undefined} Listener */
/** @typedef {{ reply?: string, failure?: string, progress?: Progress }} Answer */
/** @typedef {{ ask(question: object, listener: Listener): Promise<Answer>, end(): void }} Thread */

/** @returns {Promise<Thread>} */
async function startThread() {
  /** @type {(answer: Answer) => void} */
  let settle = () => {};
  /** @type {Listener} */
  let onProgress;
  /** @param {Answer} answer */
  const hear = (answer) => (answer.progress ? onProgress?.(answer.progress) : settle(answer));
  /** @type {Worker | import("node:worker_threads").Worker} */
  let worker;
  if (typeof Worker === "function") {
    worker = new Worker(new URL("./worker.mjs", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => hear(data);
    worker.onerror = () => settle({ failure: "it did not load" });
  } else {
    /** @type {typeof import("node:worker_threads")} */
    const threads = await builtIn("worker_threads");
    const here = import.meta.url; // in a variable, or a bundler would pack the worker twice
    worker = new threads.Worker(new URL("./worker.mjs", here), { execArgv: [] });
    worker.on("message", hear);
    worker.on("error", (error) => settle({ failure: error.message }));
  }
  return {
    async ask(question, listener) {
      onProgress = listener;
      // Under Node, only a question that awaits its answer keeps the program running.
      if ("ref" in worker) worker.ref();
      worker.postMessage(question);
      const answer = await new Promise((resolve) => (settle = resolve));
      if ("unref" in worker) worker.unref();
      return answer;
    },
    end() {
      worker.terminate();
      settle({ failure: "it was ended" });
    },
  };
}

/** @returns {Promise<import("./index.mjs").Connection>} */
export async function startAdviser() {
  const rules = await load({ weights: false });
  rules.send("format json");
  /** @type {Thread | undefined} */
  let thread;
  /** @type {Promise<unknown>} The worker takes one question at a time. */
  let queue = Promise.resolve();
  let batch = ""; // the line that started the lanes, which has their size and odds

  /**
   * The commands that give the worker what this line is about.
   * @param {string} line
   */
  function context(line) {
    if (/^\s*evaluate/i.test(line)) {
      const { ok, ...lanes } = JSON.parse(rules.send("lanes"));
      return ok ? [batch, command(`place ${"1".repeat(lanes.seeds.length / 16)}`, lanes)] : [];
    }
    const { ok, ...game } = JSON.parse(rules.send("export"));
    return ok ? [command("new", { ...game, play: game.play || "-" })] : [];
  }

  /** @type {(commands: string[], signal?: AbortSignal, listener?: Listener) => Promise<string>} */
  async function think(commands, signal, listener) {
    signal?.throwIfAborted();
    const module = await compile(true);
    signal?.throwIfAborted();
    const thinker = (thread ??= await startThread());
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    const cancel = () => (timer = setTimeout(thinker.end, GRACE_MILLISECONDS));
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    /** @type {Listener} */
    const untilCancelled = (progress) => signal?.aborted || listener?.(progress);
    const { reply, failure } = await thinker.ask({ module, commands }, untilCancelled);
    signal?.removeEventListener("abort", cancel);
    clearTimeout(timer);
    if (reply) return reply;
    thinker.end();
    thread = undefined;
    throw new Error(`the engine's worker has stopped: ${failure}`);
  }

  return {
    send(line, signal, onProgress) {
      if (LONG.test(line)) {
        const commands = [...context(line), line];
        const reply = queue.then(() => think(commands, signal, onProgress));
        queue = reply.catch(() => {});
        return reply;
      }
      const reply = rules.send(line);
      if (/^\s*batch/i.test(line) && reply.startsWith('{"ok":true')) batch = line;
      return reply;
    },
    close: () => queue.then(() => thread?.end()),
  };
}
