#!/usr/bin/env node
// The engine as a JavaScript class, for Node or a browser. Run as `client.mjs [SEED]`, it plays
// one game.
//
//     const engine = new Engine();                        // a process, under Node
//     const engine = new Engine(import("./engine.mjs"));  // WebAssembly, anywhere: see `make web`

/** @typedef {Record<string, any>} Reply The fields of a reply, as protocol.md names them. */
/** @typedef {{ send(line: string): string | Promise<string>, close?(): void }} Connection */
/** @typedef {Connection | { load(): Promise<Connection> }} WebEngine */

// A browser has none of these modules.
const node = globalThis.process?.versions?.node && {
  ...(await import("node:child_process")),
  ...(await import("node:fs")),
  ...(await import("node:url")),
};

/** One engine. Each method promises the reply's fields; calls may overlap. */
export class Engine {
  /** @type {Promise<Connection>} */
  #connection;
  #closed = false;

  /**
   * @param {string | WebEngine | Promise<WebEngine>} [source] The path of a program, or the module
   *   engine.mjs, or what its load() gives. By default it is $ENGINE, else the project's build,
   *   else 2048-engine on the PATH.
   */
  constructor(source) {
    const isProgram = typeof source !== "object";
    this.#connection = isProgram ? Promise.resolve(startProcess(source)) : startWebEngine(source);
    this.#connection.catch(() => {}); // each call to ask() reports it
  }

  /**
   * Sends any one command. An `err` reply is thrown, with its `code`, and the engine goes on.
   * @param {string} command
   * @returns {Promise<Reply>}
   */
  async ask(command) {
    // Two lines would get two replies, and a blank line or a comment none.
    if (!/^[ \t]*[a-z][^\r\n]*$/i.test(command)) {
      throw new TypeError(`not one command: ${JSON.stringify(command)}`);
    }
    if (/^\s*format\s[^#]*text/i.test(command)) throw new TypeError("this class reads only JSON");
    if (this.#closed) throw new Error("the engine has stopped");
    const reply = JSON.parse(await (await this.#connection).send(command));
    if (!reply.ok) throw Object.assign(new Error(reply.message), { code: reply.error });
    return reply;
  }

  /**
   * As in new(42, { size: 5 }) or new(0, { board: [[2, 0], [0, 4]] }).
   * @param {number | bigint | string} seed Past 2^53, it needs a BigInt or a string.
   * @param {Record<string, unknown>} [options]
   */
  new(seed, options = {}) {
    /** @param {unknown} value */
    const quote = (value) => JSON.stringify(Array.isArray(value) ? value : String(value));
    const words = Object.entries({ seed, ...options }).map(([k, v]) => `${k}=${quote(v)}`);
    return this.ask(`new ${words.join(" ")}`);
  }

  /**
   * As in move("L"), move("LLUR") or move(["left", "up"]).
   * @param {string | string[]} moves
   */
  move(moves) {
    return this.ask(`move ${moves}`);
  }

  /** Ends the engine, once it has answered the calls made so far. */
  close() {
    this.#closed = true;
    this.#connection.then((connection) => connection.close?.()).catch(() => {});
  }
}

/** @param {WebEngine | Promise<WebEngine>} source */
async function startWebEngine(source) {
  const given = await source;
  const connection = "load" in given ? await given.load() : given;
  await connection.send("format json");
  return connection;
}

/**
 * @param {string} [path]
 * @returns {Connection}
 */
function startProcess(path) {
  if (!node) throw new TypeError('a browser needs new Engine(import("./engine.mjs"))');
  const builds = ["./engine", node.fileURLToPath(new URL("../../engine", import.meta.url))];
  path ||= process.env.ENGINE;
  path ||= builds.find((build) => node.existsSync(build) && node.statSync(build).isFile());
  const child = node.spawn(path ?? "2048-engine", ["--json"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const output = /** @type {import("node:net").Socket} */ (child.stdout);

  /** @type {{ resolve(line: string): void, reject(error: Error): void }[]} */
  const waiting = [];
  /** @type {Error | undefined} */
  let failure;
  let unfinished = "";

  /** @param {Error} error */
  function fail(error) {
    failure ??= error;
    for (const call of waiting.splice(0)) call.reject(failure);
  }
  child.on("error", fail);
  output.on("close", () => fail(new Error("the engine has stopped")));
  child.stdin.on("error", () => {}); // the end of the output reports it

  // Only a call that awaits its reply keeps Node running, so a program that forgets close() ends.
  child.unref();
  output.unref();
  output.setEncoding("utf8").on("data", (/** @type {string} */ text) => {
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) waiting.shift()?.resolve(line);
    if (waiting.length === 0) output.unref();
  });

  return {
    send: (line) =>
      new Promise((resolve, reject) => {
        if (failure) return reject(failure);
        waiting.push({ resolve, reject });
        output.ref();
        child.stdin.write(`${line}\n`);
      }),
    close: () => child.stdin.end(),
  };
}

if (node && node.existsSync(process.argv[1] ?? "")) {
  if (node.realpathSync(process.argv[1]) === node.fileURLToPath(import.meta.url)) {
    const engine = new Engine();
    let game = await engine.new(process.argv[2] ?? 42);
    while (game.state !== "over") game = await engine.move(game.legal[0]);
    console.log(`score ${game.score} in ${game.moves} moves`);
    engine.close();
  }
}
