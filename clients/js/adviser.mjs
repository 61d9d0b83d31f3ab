// Keeps the game in this thread, on the engine without weights, and sends each long command to a
// worker along with a copy of the game. So the game can be played while the worker thinks.
import { load } from "./engine.mjs";
import { startThread } from "./thread.mjs";
import { command, isStop } from "./words.mjs";

/** @typedef {import("./thread.mjs").Job & { isStopped?: boolean }} Job */

const LONG = /^\s*(hint|review|solve|odds|evaluate|playout)(\s|$)/i;

/**
 * @param {import("./engine.mjs").LocateFile} [locateFile]
 * @returns {Promise<import("./index.mjs").Connection>}
 */
export async function startAdviser(locateFile) {
  const rules = await load({ weights: false, locateFile });
  rules.send("format json");
  /** @type {import("./thread.mjs").Thread | undefined} */
  let thread;
  /** @type {Promise<unknown>} The worker takes one job at a time. */
  let queue = Promise.resolve();
  /** @type {Job | undefined} */
  let running;
  /** @type {Job | undefined} The job of the latest line, which is the one that `stop` is for. */
  let latest;
  let batch = ""; // the line that started the lanes, which has their size and odds

  /**
   * Returns the commands that copy this line's game, or batch, into the worker.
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

  /** @param {Job} job */
  async function think(job) {
    job.signal?.throwIfAborted();
    thread ??= await startThread(locateFile);
    const reply = thread.run(job);
    running = job;
    if (job.isStopped) thread.stop();
    try {
      return await reply;
    } catch (error) {
      thread = undefined;
      throw error;
    } finally {
      running = undefined;
    }
  }

  return {
    send(line, signal, onProgress) {
      if (latest && isStop(line)) {
        latest.isStopped = true;
        if (latest === running) thread?.stop();
      }
      if (LONG.test(line)) {
        const job = (latest = { commands: [...context(line), line], signal, onProgress });
        const reply = queue.then(() => think(job));
        queue = reply.catch(() => {});
        return reply;
      }
      latest = undefined;
      const reply = rules.send(line);
      if (/^\s*batch/i.test(line) && reply.startsWith('{"ok":true')) batch = line;
      return reply;
    },
    close: () => queue.then(() => thread?.end()),
  };
}
