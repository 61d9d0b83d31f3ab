// Keeps the page's files in the browser, so that it opens at once, with or without a network.
//
// Each file is kept under its name and version. An update is a new copy of this worker, with other
// versions. It fetches what has changed and then waits, so an open page keeps the files that it
// began with.

/** @type {Record<string, string>} */
const VERSIONS = {
  // `make web` lists the files here.
};
/** This file is many times the size of the rest, so it is cached only once advice is asked for. */
const WEIGHTS = "engine.wasm";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const openCache = () => caches.open(`2048-engine ${scope}`);

/** @type {(name: string) => string} */
const keyOf = (name) => `${scope}${name}?${VERSIONS[name]}`;

/**
 * Returns a file from the cache, or else fetches and caches it.
 * @param {string} name
 */
async function obtain(name) {
  const cache = await openCache();
  const kept = await cache.match(keyOf(name), { ignoreVary: true });
  if (kept) return kept;
  const response = await fetch(name === "index.html" ? scope : scope + name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name}: status ${response.status}`);
  await cache.put(keyOf(name), response.clone()).catch(() => {}); // with no room, it still plays
  return response;
}

async function install() {
  const hasWeights = await (await openCache()).match(scope + WEIGHTS, { ignoreSearch: true });
  const names = Object.keys(VERSIONS).filter((name) => name !== WEIGHTS || hasWeights);
  await Promise.all(names.map(obtain));
}

async function activate() {
  const cache = await openCache();
  const current = Object.keys(VERSIONS).map(keyOf);
  for (const key of await cache.keys()) if (!current.includes(key.url)) await cache.delete(key);
  await worker.clients.claim();
}

/** Activates an update, unless another open tab would be left with a mix of old and new files. */
async function takeOverIfAlone() {
  const tabs = await worker.clients.matchAll({ includeUncontrolled: true });
  if (tabs.filter(({ url }) => url.startsWith(scope)).length <= 1) await worker.skipWaiting();
}

/** Unregisters this worker if its address serves another site, as localhost often comes to. */
async function leaveIfGone() {
  const response = await fetch(location.href, { method: "HEAD" }).catch(() => undefined);
  if (response?.status === 404) await worker.registration.unregister();
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));

worker.addEventListener("message", (event) => {
  if (event.data === "take over") event.waitUntil(takeOverIfAlone());
  if (event.data === "keep the weights") event.waitUntil(obtain(WEIGHTS));
});

worker.addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  const name = url.split(/[?#]/)[0].replace(scope, "") || "index.html";
  if (method !== "GET" || !Object.hasOwn(VERSIONS, name)) return;
  event.respondWith(obtain(name));
  if (mode === "navigate") event.waitUntil(leaveIfGone());
});
