// Rate limits for each client address, and the error by which the server refuses a request.

const MAX_COST_A_MINUTE = 300;
/** The players of a club may well share one address. */
const MAX_AT_ONCE = 100;

/** An answer other than 200. Its message is shown to the player. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @type {Map<string, number>} */
const spent = new Map();
/** @type {Map<string, number>} */
const busy = new Map();
setInterval(() => spent.clear(), 60000).unref();

/** @type {(address: string, cost: number) => void} */
export function charge(address, cost) {
  const total = (spent.get(address) ?? 0) + cost;
  if (total > MAX_COST_A_MINUTE) throw new Refusal(429, "too many requests; wait a minute");
  spent.set(address, total);
}

/** @type {<T>(address: string, work: () => Promise<T>) => Promise<T>} */
export async function unlessTooBusy(address, work) {
  const count = busy.get(address) ?? 0;
  if (count >= MAX_AT_ONCE) throw new Refusal(429, "too many requests at once; try again");
  busy.set(address, count + 1);
  try {
    return await work();
  } finally {
    const left = (busy.get(address) ?? 1) - 1;
    if (left) busy.set(address, left);
    else busy.delete(address);
  }
}
