// The worker of thread.mjs. It runs some commands, and sends back their progress and the last
// one's reply.
import { builtIn, load } from "./engine.mjs";
import { canWatch, watch } from "./flag.mjs";

/** @type {Promise<import("./engine.mjs").Engine> | undefined} */
let loading;
let isFlagRaised = () => false;

/** @param {{ onmessage: unknown, postMessage(answer: object): void }} port */
function serve(port) {
  const seesFlags = canWatch();
  if (!seesFlags) port.postMessage({ cannotStop: true });
  port.onmessage = async (/** @type {MessageEvent} */ { data }) => {
    const { module, commands, flag, isUrgent } = data;
    try {
      loading ??= load({
        locateFile: () => module,
        onProgress: (progress) => port.postMessage({ progress }),
        stopRequested: () => isFlagRaised(),
      });
      if (seesFlags) isFlagRaised = watch(flag, isUrgent);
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

if (globalThis.location) serve(globalThis);
else builtIn("worker_threads").then(({ parentPort }) => serve(parentPort));
