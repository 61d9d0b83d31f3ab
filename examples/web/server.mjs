#!/usr/bin/env node
// Serves the page and a shared leaderboard: `make serve`. It reads PORT, HOST and SCORES.
//
// The scores live in the engine's own file, and the server keeps none. Each request gets an engine
// of its own, so a long game or a dying engine concerns that request alone.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { Engine, EngineError } from "../../clients/js/index.mjs";

/** @import { IncomingMessage } from "node:http" */
/** @import { TopOptions } from "../../clients/js/replies.d.mts" */

const { PORT, HOST, SCORES } = process.env;
const SITE = new URL("../../.build/web/", import.meta.url);
const ROWS = 50;
const MAX_BYTES = 1e6;
/** For each address. A submission counts once more for every 10,000 bytes. */
const MAX_REQUESTS_A_MINUTE = 300;
const MAX_AT_ONCE = 32;
const MAX_MILLISECONDS = 20000;

class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

// ---- The page's files. They are read once, so no request ever names a path. ----

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** @type {Map<string, { type: string, bytes: Buffer, etag: string }>} */
const files = new Map();
for (const name of readdirSync(SITE).filter((it) => extname(it) in TYPES)) {
  let bytes = readFileSync(new URL(name, SITE));
  if (name === "index.html")
    bytes = Buffer.from(`${bytes}`.replace("<body", "$& data-leaderboard"));
  const etag = `"${createHash("sha256").update(bytes).digest("base64url")}"`;
  files.set(`/${name}`, { type: TYPES[extname(name)], bytes, etag });
}

// ---- Limits ----

/** @type {Map<string, number>} */
const spent = new Map();
/** @type {Map<string, number>} */
const busy = new Map();
setInterval(() => spent.clear(), 60000).unref();

/** @type {(address: string, cost: number) => void} */
function charge(address, cost) {
  const total = (spent.get(address) ?? 0) + cost;
  if (total > MAX_REQUESTS_A_MINUTE) throw new Refusal(429, "too many requests; wait a minute");
  spent.set(address, total);
}

/** @type {<T>(address: string, work: (engine: Engine) => Promise<T>) => Promise<T>} */
async function withEngine(address, work) {
  const count = busy.get(address) ?? 0;
  if (count >= MAX_AT_ONCE) throw new Refusal(429, "too many requests at once; try again");
  busy.set(address, count + 1);
  const engine = new Engine({ native: true, args: SCORES ? ["--scores", SCORES] : [] });
  try {
    return await work(engine);
  } finally {
    engine.close();
    const left = (busy.get(address) ?? 1) - 1;
    if (left) busy.set(address, left);
    else busy.delete(address);
  }
}

// ---- The leaderboard ----

/** @type {(request: IncomingMessage, address: string) => Promise<Record<string, unknown>>} */
async function readBody(request, address) {
  // A form on another site cannot send this type.
  if (!request.headers["content-type"]?.startsWith("application/json")) {
    throw new Refusal(415, "a submission is JSON");
  }
  const size = Number(request.headers["content-length"]);
  if (Number.isNaN(size)) throw new Refusal(411, "a submission needs a Content-Length");
  if (size > MAX_BYTES) throw new Refusal(413, "this game is too long for the server");
  charge(address, Math.floor(size / 10000));
  try {
    return Object(await new Response(/** @type {any} */ (request)).json());
  } catch {
    throw new Refusal(400, "a submission is JSON");
  }
}

/** @type {(value: unknown, form: RegExp) => value is string} */
const matches = (value, form) => typeof value === "string" && form.test(value);

/**
 * Keyboards differ in how they write an accent or a space, and a name should still have one row.
 * @param {unknown} typed
 */
function tidyName(typed) {
  if (!matches(typed, /^[^\r\n]*$/)) throw new Refusal(400, "a name is one line");
  if (!/[^\s\p{Default_Ignorable_Code_Point}]/u.test(typed)) {
    throw new Refusal(400, "a name is needed");
  }
  return typed.normalize().replace(/\s+/g, " ").trim();
}

/** @type {(engine: Engine, body: Record<string, unknown>) => Promise<object>} */
async function submit(engine, { name: typed, seed, size = "4x4", four = 10, play, daily }) {
  const name = tidyName(typed);
  if (!matches(seed, /^\d+$/) || !matches(size, /^\dx\d$/) || !matches(play, /^[LRUD]*$/)) {
    throw new Refusal(400, 'a game is like {"seed":"42","size":"4x4","four":10,"play":"LDRU"}');
  }
  if (typeof four !== "number") throw new Refusal(400, "four is a number");
  const rules = { size, four };
  const { score } = await engine.new(seed, { ...rules, play });
  await engine.submit(name); // it answers once the entry is on the disk
  const table = { ...rules, seed: daily ? seed : undefined, unique: true, count: 1 };
  const [all, own] = await Promise.all([engine.top(table), engine.top({ ...table, name })]);
  const [{ rank, score: best }] = own.lines;
  return { ok: true, name, score, best, rank, entries: all.entries };
}

/** @type {(engine: Engine, query: URLSearchParams) => Promise<object>} */
function top(engine, query) {
  const { size, four, period, seed, name } = Object.fromEntries(query);
  if (/[\r\n]/.test([size, four, period, seed, name].join()))
    throw new Refusal(400, "no such table");
  const table = /** @type {TopOptions} */ (/** @type {unknown} */ ({ size, four, period, seed }));
  const rows = name === undefined ? { count: ROWS } : { count: 1, name, games: true };
  return engine.top({ ...table, ...rows, unique: true });
}

/** @type {(request: IncomingMessage, path: string, query: string) => Promise<object>} */
async function answer(request, path, query) {
  const address = request.socket.remoteAddress ?? "";
  const route = `${request.method} ${path}`;
  if (route !== "GET /api/top" && route !== "POST /api/submit") throw new Refusal(404, "not found");
  charge(address, 1);
  if (path === "/api/top") return withEngine(address, (it) => top(it, new URLSearchParams(query)));
  const body = await readBody(request, address);
  return withEngine(address, (it) => submit(it, body));
}

/** @param {unknown} error */
function toRefusal(error) {
  if (error instanceof Refusal) return error;
  if (error instanceof EngineError && error.code !== "io") return new Refusal(400, error.message);
  console.error(String(error)); // it may name a path, which is no business of the client's
  return new Refusal(503, "the leaderboard has a problem; try again");
}

const limits = { requestTimeout: MAX_MILLISECONDS, connectionsCheckingInterval: 1000 };
const server = createServer(limits, async (request, response) => {
  const [, path, query] = /^([^?]*)\??(.*)/.exec(request.url ?? "") ?? [];
  response.setHeader("x-content-type-options", "nosniff").setHeader("cache-control", "no-cache");
  const file = files.get(path === "/" ? "/index.html" : path);
  if (file && (request.method === "GET" || request.method === "HEAD")) {
    response.setHeader("content-type", file.type).setHeader("etag", file.etag);
    if (request.headers["if-none-match"] === file.etag) response.writeHead(304).end();
    else response.end(file.bytes);
    return;
  }
  response.setHeader("content-type", "application/json");
  try {
    response.end(JSON.stringify(await answer(request, path, query)));
  } catch (error) {
    const { status, message } = toRefusal(error);
    response.writeHead(status).end(JSON.stringify({ ok: false, message }));
  }
});

try {
  await withEngine("", (engine) => engine.top({ count: 1 })); // a bad engine or file shows at once
  await new Promise((resolve, reject) => {
    server.on("error", reject).listen(Number(PORT || 8000), HOST || "127.0.0.1", () => resolve(0));
  });
  const { address, port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`Serving http://${address.includes(":") ? `[${address}]` : address}:${port}/`);
} catch (error) {
  console.error(`Cannot serve: ${error instanceof Error ? error.message : error}`);
  process.exit(2);
}
