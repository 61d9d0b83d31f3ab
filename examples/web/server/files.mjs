// Serves the page's files. They are read once, so no request ever names a path on the disk.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { extname } from "node:path";

/** @import { IncomingMessage, ServerResponse } from "node:http" */

const SITE = new URL("../../../.build/web/", import.meta.url);

/** `blob:` is allowed because the engine's worker polls a blob URL to see if it was cancelled. */
const POLICY = "default-src 'self' 'wasm-unsafe-eval'; connect-src 'self' blob:";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Edits that tell the page that it has a leaderboard. The first marks its HTML. The second changes
 * that file's version, so that a browser replaces any unmarked copy that it has cached.
 * @type {Record<string, (text: string) => string>}
 */
const EDITS = {
  "index.html": (text) => text.replace("<body", "$& data-leaderboard"),
  "service-worker.js": (text) => text.replace('"index.html": "', "$&leaderboard-"),
};

/** @type {Map<string, { type: string, bytes: Buffer, etag: string }>} */
const files = new Map();
for (const name of readdirSync(SITE).filter((it) => extname(it) in TYPES)) {
  const built = readFileSync(new URL(name, SITE));
  const bytes = name in EDITS ? Buffer.from(EDITS[name](String(built))) : built;
  const etag = `"${createHash("sha256").update(bytes).digest("base64url")}"`;
  files.set(`/${name}`, { type: TYPES[extname(name)], bytes, etag });
}

/**
 * Returns false, and sends nothing, if the request is not for a file.
 * @type {(request: IncomingMessage, response: ServerResponse, path: string) => boolean}
 */
export function serveFile(request, response, path) {
  const file = files.get(path === "/" ? "/index.html" : path);
  if (!file || (request.method !== "GET" && request.method !== "HEAD")) return false;
  response.setHeader("content-type", file.type).setHeader("etag", file.etag);
  response.setHeader("content-security-policy", POLICY);
  // The header may list several tags, and a proxy that compresses puts W/ before each.
  if (request.headers["if-none-match"]?.includes(file.etag)) response.writeHead(304).end();
  else response.end(file.bytes);
  return true;
}
