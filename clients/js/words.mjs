// Writes values as the words of a command. Whatever a value holds, it stays one word.

/** @param {unknown} value */
export function word(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number" && value > Number.MAX_SAFE_INTEGER) {
    throw new RangeError(`${value} has been rounded: past 2^53, use a BigInt or a string`);
  }
  const text = Array.isArray(value) ? JSON.stringify(value) : String(value);
  return /^[\w,/]+$/.test(text) ? text : `"${text.replaceAll('"', '""')}"`;
}

/**
 * As in `hint depth=3`. Options that are undefined are left out.
 * @param {string} start
 * @param {object} options
 */
export function command(start, options) {
  for (const [name, value] of Object.entries(options)) {
    if (!/^\w+$/.test(name)) throw new TypeError(`not an option: ${JSON.stringify(name)}`);
    if (value !== undefined) start += ` ${name}=${word(value)}`;
  }
  return start;
}

/** @param {string} line */
export const isStop = (line) => /^\s*stop\s*(#|$)/i.test(line);
