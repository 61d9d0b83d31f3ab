#!/usr/bin/env node
// The engine as a JavaScript class, for Node. Run as `client.mjs [SEED]`, it plays one game.
import { spawn } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

// One engine process. Each method promises the reply's fields; calls may overlap.
export class Engine {
  #process;
  #replies;
  #failure = new Error("the engine has stopped");

  constructor(path = process.env.ENGINE ?? "./engine") {
    this.#process = spawn(path, ["--json"], { stdio: ["pipe", "pipe", "inherit"] });
    this.#process.on("error", (error) => (this.#failure = error));
    this.#process.stdin.on("error", () => {}); // the missing reply tells
    this.#replies = createInterface({ input: this.#process.stdout })[Symbol.asyncIterator]();
  }

  // Sends any one command. An `err` reply is thrown, with its `code`, and the engine goes on.
  async ask(command) {
    // Two lines would get two replies, and a blank line or a comment none.
    if (!/^[ \t]*[a-z][^\r\n]*$/i.test(command)) {
      throw new TypeError(`not one command: ${JSON.stringify(command)}`);
    }
    this.#process.stdin.write(`${command}\n`);
    const { value, done } = await this.#replies.next();
    if (done) throw this.#failure;
    const reply = JSON.parse(value);
    if (!reply.ok) throw Object.assign(new Error(reply.message), { code: reply.error });
    return reply;
  }

  // As in new(42, { size: 5 }) or new(0, { board: [[2, 0], [0, 4]] }).
  // A seed past 2^53 needs a BigInt or a string.
  new(seed, options = {}) {
    const quote = (value) => JSON.stringify(Array.isArray(value) ? value : String(value));
    const words = Object.entries({ seed, ...options }).map(([k, v]) => `${k}=${quote(v)}`);
    return this.ask(`new ${words.join(" ")}`);
  }

  // As in move("L"), move("LLUR") or move(["left", "up"]).
  move(moves) {
    return this.ask(`move ${moves}`);
  }

  close() {
    this.#process.stdin.end();
  }
}

const script = process.argv[1] ?? "";
if (existsSync(script) && realpathSync(script) === fileURLToPath(import.meta.url)) {
  const engine = new Engine();
  let game = await engine.new(process.argv[2] ?? 42);
  while (game.state !== "over") game = await engine.move(game.legal[0]);
  console.log(`score ${game.score} in ${game.moves} moves`);
  engine.close();
}
