#!/usr/bin/env node
// Serves the page and a shared leaderboard: `make serve`. docs/web.md has its settings.
import { createServer } from "node:http";
import { EngineError } from "../../clients/js/index.mjs";
import { serveFile } from "./server/files.mjs";
import { submit, top } from "./server/leaderboard.mjs";
import { charge, Refusal, unlessTooBusy } from "./server/limits.mjs";

/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { Client } from "./server/leaderboard.mjs" */

const { PORT, HOST, DEADLINE } = process.env;
const DEADLINE_SECONDS = Number(DEADLINE || 10);
const MAX_UPLOAD_MILLISECONDS = 20000;
const MAX_BYTES = 1e6;
/** For the rate limit, each block of this many bytes in a submission counts as another request. */
const BYTES_A_REQUEST = 10000;

/** @type {(request: IncomingMessage, address: string) => Promise<Record<string, unknown>>} */
async function readBody(request, address) {
  // A form on another site cannot send this type.
  if (!request.headers["content-type"]?.startsWith("application/json")) {
    throw new Refusal(415, "a submission is JSON");
  }
  const size = Number(request.headers["content-length"]);
  if (Number.isNaN(size)) throw new Refusal(411, "a submission needs a Content-Length");
  if (size > MAX_BYTES) throw new Refusal(413, "this game is too long for the server");
  charge(address, Math.floor(size / BYTES_A_REQUEST));
  try {
    return Object(await new Response(/** @type {any} */ (request)).json());
  } catch {
    throw new Refusal(400, "a submission is JSON");
  }
}

/** @type {(request: IncomingMessage) => [path: string, query: URLSearchParams]} */
function splitUrl({ url = "" }) {
  const [path] = url.split("?", 1);
  return [path, new URLSearchParams(url.slice(path.length))];
}

/**
 * Whatever engine works for this client is ended at the deadline, or when the client leaves.
 * @type {(address: string, response: ServerResponse) => Client}
 */
function clientOf(address, response) {
  const work = new AbortController();
  const giveUp = () => work.abort(new Refusal(504, "the leaderboard is too busy; try again"));
  const timer = setTimeout(giveUp, 1000 * DEADLINE_SECONDS);
  response.on("close", () => {
    clearTimeout(timer);
    giveUp();
  });
  return { address, signal: work.signal };
}

/** @type {(request: IncomingMessage, response: ServerResponse) => Promise<object>} */
async function answer(request, response) {
  const [path, query] = splitUrl(request);
  const address = request.socket.remoteAddress ?? "";
  switch (`${request.method} ${path}`) {
    case "GET /api/top":
      return unlessTooBusy(address, () => top(clientOf(address, response), query));
    case "POST /api/submit":
      return unlessTooBusy(address, async () => {
        const body = await readBody(request, address);
        return submit(clientOf(address, response), body);
      });
    default:
      throw new Refusal(404, "not found");
  }
}

/** @param {unknown} error */
function toRefusal(error) {
  if (error instanceof Refusal) return error;
  if (error instanceof EngineError && error.code !== "io") return new Refusal(400, error.message);
  console.error(String(error)); // it may name a path, which is no business of the client's
  return new Refusal(503, "the leaderboard has a problem; try again");
}

const limits = { requestTimeout: MAX_UPLOAD_MILLISECONDS, connectionsCheckingInterval: 1000 };
const server = createServer(limits, async (request, response) => {
  response.setHeader("x-content-type-options", "nosniff").setHeader("cache-control", "no-cache");
  if (serveFile(request, response, splitUrl(request)[0])) return;
  response.setHeader("content-type", "application/json");
  try {
    response.end(JSON.stringify(await answer(request, response)));
  } catch (error) {
    const { status, message } = toRefusal(error);
    response.writeHead(status).end(JSON.stringify({ ok: false, message }));
  }
});

try {
  if (!(DEADLINE_SECONDS > 0)) throw new Error("DEADLINE must be a number of seconds");
  // Ask for one table before listening, so that a bad engine or scores file is reported at once.
  await top({ address: "", signal: new AbortController().signal }, new URLSearchParams());
  await new Promise((resolve, reject) => {
    server.on("error", reject).listen(Number(PORT || 8000), HOST || "127.0.0.1", () => resolve(0));
  });
  const { address, port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`Serving http://${address.includes(":") ? `[${address}]` : address}:${port}/`);
} catch (error) {
  console.error(`Cannot serve: ${error instanceof Error ? error.message : error}`);
  process.exit(2);
}
