// A flag by which one thread stops another that is too busy to read its messages.
//
// The flag is a word of shared memory where possible. A browser has none unless the page is served
// with special headers. There the flag is a blob's URL, and raising it revokes the URL. A busy
// worker polls the URL with a synchronous request, which then fails.

/** @typedef {Int32Array | string} Flag */

/** A poll takes up to 2 ms, so only a call with an AbortSignal is polled at the urgent rate. */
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
