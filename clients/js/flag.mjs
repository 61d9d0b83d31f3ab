// A flag that one thread raises, and that another sees while it is too busy to read its messages.
//
// That is a word of shared memory, where there is any. A browser has none unless the page is served
// with special headers. There the flag is a blob's URL, and to raise it is to revoke it: a worker
// can ask for a URL without returning to its event loop, and the request then fails.

/** @typedef {Int32Array | string} Flag */

/** A request takes up to 2 ms, so it is made most often for a call that may be cancelled. */
const MILLISECONDS_BETWEEN_REQUESTS = { urgent: 16, usual: 45 };

/** @returns {Flag} */
export function newFlag() {
  if (globalThis.crossOriginIsolated === false) return URL.createObjectURL(new Blob());
  return new Int32Array(new SharedArrayBuffer(4));
}

/** @param {Flag} flag */
export function raise(flag) {
  if (typeof flag === "string") URL.revokeObjectURL(flag);
  else Atomics.store(flag, 0, 1);
}

/** @param {string} url */
function canFetch(url) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", url, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}

/** Whether this thread can see flags. A Content-Security-Policy may forbid it to ask for blobs. */
export function canWatch() {
  const flag = newFlag();
  return typeof flag !== "string" || canFetch(flag);
}

/**
 * Gives a function that tells whether the flag has been raised, and is cheap to call often.
 * @param {Flag} flag
 * @param {boolean} isUrgent
 * @returns {() => boolean}
 */
export function watch(flag, isUrgent) {
  if (typeof flag !== "string") return () => Atomics.load(flag, 0) === 1;
  const pause = MILLISECONDS_BETWEEN_REQUESTS[isUrgent ? "urgent" : "usual"];
  let isRaised = false;
  let nextRequest = Date.now() + pause;
  return () => {
    if (isRaised || Date.now() < nextRequest) return isRaised;
    isRaised = !canFetch(flag);
    nextRequest = Date.now() + pause;
    return isRaised;
  };
}
