// Asks worker.mjs for hints and reviews, one question at a time.

/** @type {Worker | undefined} */
let worker;
/** @type {MessagePort | undefined} Where the answer to the open question will arrive. */
let awaited;
let isLong = false;

/**
 * Promises the reply to the last command. A question that is dropped never gets one.
 * @param {string[]} commands
 * @param {{ long?: boolean }} [options] Whether it can take seconds.
 * @returns {Promise<Record<string, any>>}
 */
export function think(commands, { long = false } = {}) {
  dropQuestion();
  const thinker = (worker ??= new Worker(new URL("worker.mjs", import.meta.url), {
    type: "module",
  }));
  const { port1, port2 } = new MessageChannel();
  [awaited, isLong] = [port1, long];
  thinker.postMessage(commands, [port2]);
  return new Promise((resolve) => {
    /** @param {Record<string, any>} reply */
    function answer(reply) {
      port1.close();
      if (awaited !== port1) return;
      if (reply.error === "load") dismissWorker(); // the next question tries again
      isLong = false;
      resolve(reply);
    }
    port1.onmessage = ({ data }) => answer(data);
    thinker.onerror = () =>
      answer({ ok: false, error: "load", message: "the worker did not load" });
  });
}

/** The answer is no longer wanted. Long thinking is cut off, so that a hint need not wait for it. */
export function dropQuestion() {
  if (isLong) dismissWorker();
  [awaited, isLong] = [undefined, false];
}

function dismissWorker() {
  worker?.terminate();
  worker = undefined;
}
