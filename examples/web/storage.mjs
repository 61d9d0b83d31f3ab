// Wraps localStorage, which all tabs share, and which may be full or switched off. A write that it
// refuses waits in this tab until there is room. Meanwhile get() returns it as if it were stored.

/** Keys are given without this. */
export const PREFIX = "2048-engine/1/";

/**
 * A browser throws at every use of storage that is switched off, and at a write when it is full.
 * @type {<T>(fallback: T, action: () => T) => T}
 */
export function orElse(fallback, action) {
  try {
    return action();
  } catch {
    return fallback;
  }
}

// ---- What only this tab sees. It outlasts a reload. ----

/** @type {(key: string) => string} */
export const getForTab = (key) => orElse("", () => sessionStorage.getItem(PREFIX + key) ?? "");

/** @type {(key: string, text: string) => void} */
export function setForTab(key, text) {
  orElse(undefined, () => {
    sessionStorage.removeItem(PREFIX + key); // if the new text does not fit, the old must not stay
    if (text) sessionStorage.setItem(PREFIX + key, text);
  });
}

// ---- What all tabs see ----

/** @type {Map<string, string>} */
const waiting = new Map(orElse([], () => JSON.parse(getForTab("tab-unsaved"))));

const noteWaiting = () =>
  setForTab("tab-unsaved", waiting.size ? JSON.stringify([...waiting]) : "");

/** @type {(key: string) => string} */
const stored = (key) => orElse("", () => localStorage.getItem(PREFIX + key) ?? "");

/** @type {(key: string) => string} */
export const get = (key) => waiting.get(key) ?? stored(key);

/** @type {(key: string) => boolean} */
export const isWaiting = (key) => waiting.has(key);

/** @type {(start: string) => boolean} Whether any key that starts so is waiting for room. */
export const hasWaiting = (start) => [...waiting.keys()].some((key) => key.startsWith(start));

/** @type {(start: string) => string[]} The keys that start so. */
export function keys(start) {
  const ours = orElse([], () => Object.keys(localStorage)).filter((key) => key.startsWith(PREFIX));
  const all = new Set([...ours.map((key) => key.slice(PREFIX.length)), ...waiting.keys()]);
  return [...all].filter((key) => key.startsWith(start));
}

/** @type {(key: string, text: string) => boolean} False if there is no room. It does not wait. */
export const trySet = (key, text) =>
  orElse(false, () => (localStorage.setItem(PREFIX + key, text), true));

/** @type {(key: string, text: string) => void} */
export function set(key, text) {
  waiting.set(key, text);
  flush();
}

/** @param {string} key */
export function remove(key) {
  orElse(undefined, () => localStorage.removeItem(PREFIX + key));
  if (waiting.delete(key)) noteWaiting();
}

/** Stores what is waiting, as far as there is room. */
export function flush() {
  if (waiting.size === 0) return;
  for (const [key, text] of waiting) {
    const latest = isCounter(key) ? String(count(key)) : text;
    if (trySet(key, latest)) waiting.delete(key);
  }
  noteWaiting();
}

// ---- Counters: numbers that only grow, so that no tab can undo what another has noted ----

/** @type {(key: string) => boolean} */
export const isCounter = (key) => /^(best|seed|sent)\//.test(key);

/** @type {(text: string) => boolean} */
export const isCount = (text) => /^\d{1,16}$/.test(text);

/** @type {(key: string) => number} */
export const count = (key) => Math.max(0, ...[get(key), stored(key)].filter(isCount).map(Number));

/** @type {(key: string, number: number) => void} */
export function raise(key, number) {
  if (number > count(key)) set(key, String(number));
}
