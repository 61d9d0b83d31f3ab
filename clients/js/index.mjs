// The package's entry point: the class Engine, which has a method for each of the engine's
// commands.
import { startAdviser } from "./adviser.mjs";
import { load } from "./engine.mjs";
import { startProcess } from "./process.mjs";
import { command, word } from "./words.mjs";

/** @import * as T from "./replies.d.mts" */

/** @typedef {T.Board} Board */
/** @typedef {T.Cell} Cell */
/** @typedef {T.Direction} Direction */
/** @typedef {T.Entry} Entry */
/** @typedef {T.Event} Event */
/** @typedef {import("./engine.mjs").LocateFile} LocateFile */
/** @typedef {T.Mistake} Mistake */
/** @typedef {T.NewOptions} NewOptions */
/** @typedef {T.Replies} Replies */
/** @typedef {T.State} State */
/** @typedef {T.Turn} Turn */

/**
 * @typedef {object} Connection Gives one line of JSON for each command.
 * @property {(
 *   line: string, signal?: AbortSignal, onProgress?: T.Cancellable["onProgress"]
 * ) => string | Promise<string>} send
 * @property {() => void} [close]
 */

/** An `err` reply. The command changed nothing, and the engine goes on. */
export class EngineError extends Error {
  name = "EngineError";

  /**
   * @param {T.ErrorCode} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * @param {T.EngineOptions} options
 * @returns {Promise<Connection>}
 */
async function connect({ weights = true, worker, locateFile, native, args = [], signal }) {
  if (native) return startProcess(native, args, signal);
  if (worker && weights) return startAdviser(locateFile);
  const engine = await load({ weights, locateFile });
  engine.send("format json");
  return engine;
}

/** @type {<R>(reply: R | Promise<R>, signal: AbortSignal) => Promise<R>} */
const unlessAborted = (reply, signal) =>
  new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort);
    Promise.resolve(reply)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });

/** @type {<O extends T.SolveOptions>(options?: O) => object | undefined} `at` is written `R,C`. */
const withCell = (options) => (options?.at ? { ...options, at: String(options.at) } : options);

/** One engine. Each method promises the reply's fields. Calls may overlap, and run in order. */
export class Engine {
  #connection;
  #closed = false;

  /** @param {T.EngineOptions} [options] */
  constructor(options = {}) {
    const known = ["weights", "worker", "locateFile", "native", "args", "signal"];
    const isPlain = typeof options === "object" && !("then" in options);
    if (!isPlain || Object.keys(options).some((name) => !known.includes(name))) {
      throw new TypeError(`an Engine takes an object with these options: ${known.join(", ")}`);
    }
    this.#connection = connect(options);
    this.#connection.catch(() => {}); // each call to ask() reports it
  }

  /**
   * Sends any one command. An `err` reply is thrown as an EngineError.
   * @template {string} Line
   * @param {Line} line
   * @param {T.Cancellable} [options]
   * @returns {Promise<T.ReplyTo<Line>>}
   */
  async ask(line, { signal, onProgress } = {}) {
    // Two lines would get two replies, and a blank line or a comment none.
    if (!/^[ \t]*[a-z][^\r\n]*$/i.test(line)) {
      throw new TypeError(`not one command: ${JSON.stringify(line)}`);
    }
    if (/^\s*format\s[^#]*text/i.test(line)) throw new TypeError("this class reads only JSON");
    if (this.#closed) throw new Error("the engine has stopped");
    signal?.throwIfAborted();
    const sent = this.#connection.then((connection) => {
      signal?.throwIfAborted();
      return connection.send(line, signal, onProgress);
    });
    const reply = JSON.parse(await (signal ? unlessAborted(sent, signal) : sent));
    if (!reply.ok) throw new EngineError(reply.error, reply.message.replace(/^line \d+: /, ""));
    return reply;
  }

  /**
   * @template {keyof T.Replies} Name
   * @param {Name} name
   * @param {T.Cancellable & { count?: number } & Record<string, any>} [options]
   * @param {unknown[]} bare The arguments that have no name.
   * @returns {Promise<T.Replies[Name]>}
   */
  async #call(name, options = {}, ...bare) {
    if (typeof options !== "object") throw new TypeError(`${name}() takes an object of options`);
    const { signal, onProgress, count, ...named } = options;
    const words = [...bare, count].filter((it) => it !== undefined).map(word);
    const line = command([name, ...words].join(" "), named);
    return /** @type {Promise<any>} */ (this.ask(line, { signal, onProgress }));
  }

  // ---- Playing ----

  /**
   * As in new(42, { size: 5 }) or new(0, { board: [[2, 0], [0, 4]] }). The options may be what
   * export() gave.
   * @param {T.Seed} seed
   * @param {T.NewOptions} [options]
   */
  async new(seed, options = {}) {
    if (typeof options !== "object") throw new TypeError("new() takes an object of options");
    const play = options.play === "" ? "-" : options.play;
    return this.#call("new", { ...options, seed, play, ok: undefined });
  }

  /**
   * As in move("L"), move("LLUR") or move(["left", "up"]).
   * @param {string | string[]} moves
   * @returns {Promise<T.Replies["move"]>}
   */
  move(moves) {
    return this.ask(/** @type {const} */ (`move ${moves}`));
  }

  undo(count = 1) {
    return this.#call("undo", {}, count);
  }

  redo(count = 1) {
    return this.#call("redo", {}, count);
  }

  board() {
    return this.ask("board");
  }

  status() {
    return this.ask("status");
  }

  peek() {
    return this.ask("peek");
  }

  events() {
    return this.ask("events");
  }

  export() {
    return this.ask("export");
  }

  // ---- Analysis ----

  /** @param {T.Cancellable & { depth?: number, time?: number }} [options] */
  hint(options) {
    return this.#call("hint", options);
  }

  /**
   * Its lines are the worst moves. With `all`, a line for every turn comes before them.
   * @template {boolean} [All=false]
   * @param {T.Cancellable & T.ReviewOptions & { all?: All }} [options]
   * @returns {Promise<T.Review<All extends true ? T.Turn | T.Mistake : T.Mistake>>}
   */
  review(options) {
    return /** @type {Promise<any>} */ (this.#call("review", withCell(options)));
  }

  /** @param {T.Cancellable & T.SolveOptions} [options] */
  solve(options) {
    return this.#call("solve", withCell(options));
  }

  /** @param {T.Cancellable & T.OddsOptions} [options] */
  odds(options) {
    return this.#call("odds", options);
  }

  /** @param {T.Cancellable & T.Rules & { cells?: string, depth?: number }} [options] */
  evaluate(options) {
    return this.#call("evaluate", options);
  }

  /**
   * @param {number} games
   * @param {T.Cancellable & { seed?: T.Seed, length?: number }} [options]
   */
  playout(games, options) {
    return this.#call("playout", options, games);
  }

  /** Cuts short the call just before it. `hint` and `odds` then reply with what they have. */
  stop() {
    return this.ask("stop");
  }

  // ---- Many games at once ----

  /**
   * @param {number} lanes
   * @param {T.Seed} seed
   * @param {T.Rules & { cells?: string }} [options]
   */
  batch(lanes, seed, options) {
    return this.#call("batch", options, lanes, seed);
  }

  /** @param {string} letters One move for each lane. */
  step(letters) {
    return this.#call("step", {}, letters);
  }

  lanes() {
    return this.ask("lanes");
  }

  /**
   * @param {string} flags A digit for each lane: 1 replaces its game, and 0 keeps it.
   * @param {{ seeds: string, cells?: string, spawns?: string }} games As lanes() gives them.
   */
  place(flags, games) {
    return this.#call("place", { ...games, ok: undefined }, flags);
  }

  /** @param {{ cells?: string, size?: number | string }} [options] */
  expand(options) {
    return this.#call("expand", options);
  }

  // ---- The leaderboard, and the engine itself ----

  /**
   * @param {string} name
   * @returns {Promise<T.Replies["submit"]>}
   */
  submit(name) {
    return this.ask(/** @type {const} */ (`submit ${name ?? ""}`));
  }

  /** @param {T.TopOptions} [options] */
  top(options) {
    return this.#call("top", options);
  }

  /** @param {string} [name] One command, in place of the list of all. */
  help(name) {
    return this.#call("help", {}, name);
  }

  version() {
    return this.ask("version");
  }

  /** @param {"json"} name The class reads no other format. */
  format(name) {
    return this.ask(/** @type {const} */ (`format ${name}`));
  }

  /** As close(), with the reply of `quit`. */
  quit() {
    const reply = this.ask("quit");
    this.close();
    return reply;
  }

  /** Ends the engine, once it has answered the calls made so far. */
  close() {
    this.#closed = true;
    this.#connection.then((connection) => connection.close?.()).catch(() => {});
  }
}
