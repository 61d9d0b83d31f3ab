// Serves the page's files. They are read once, so no request ever names a path on the disk.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { extname } from "node:path";

/** @import { IncomingMessage, ServerResponse } from "node:http" */

const SITE = new URL("../../../.build/web/", import.meta.url);

/** The engine's worker learns of a cancel by asking for a blob. */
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
 * The page learns from its own HTML that there is a leaderboard. A browser that has a static host's
 * copy of that HTML must replace it, so the file's version changes too.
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
