// Starts service-worker.js, which lets the page open with no network.

/** Browsers offer this only to HTTPS and to the machine's own address. It fails elsewhere. */
export async function workOffline() {
  const { serviceWorker } = navigator;
  const { waiting } = await serviceWorker.register("service-worker.js");

  // An update that arrived during an earlier visit takes over now, before play has begun.
  if (waiting && serviceWorker.controller) {
    serviceWorker.addEventListener("controllerchange", () => location.reload());
    waiting.postMessage("take over");
  }

  // On a first visit, the weights may be fetched before the worker is there to see it.
  const { active } = await serviceWorker.ready;
  new PerformanceObserver((fetched) => {
    const hasWeights = fetched.getEntries().some(({ name }) => name.endsWith("/engine.wasm"));
    if (hasWeights) active?.postMessage("keep the weights");
  }).observe({ type: "resource", buffered: true });
}
