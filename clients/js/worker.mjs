// The worker of adviser.mjs. It runs some commands, and sends back their progress and the last
// one's reply.
import { builtIn, load } from "./engine.mjs";

/** @type {Promise<import("./engine.mjs").Engine> | undefined} */
let loading;

/** @param {{ onmessage: unknown, postMessage(answer: object): void }} port */
function serve(port) {
  port.onmessage = async (/** @type {MessageEvent} */ { data: { module, commands } }) => {
    try {
      loading ??= load({ module, onProgress: (progress) => port.postMessage({ progress }) });
      const engine = await loading;
      let reply = "";
      for (const command of ["format json", ...commands]) {
        reply = engine.send(command);
        if (!reply.startsWith('{"ok":true')) break;
      }
      port.postMessage({ reply });
    } catch (error) {
      port.postMessage({ failure: String(error) });
    }
  };
}

if ("postMessage" in globalThis) serve(globalThis);
else builtIn("worker_threads").then(({ parentPort }) => serve(parentPort));
