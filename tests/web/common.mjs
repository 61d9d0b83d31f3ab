// What the tests of the WebAssembly build share. Tests wait for what they expect, never for a
// length of time.
import { execSync, spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { extname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SITE = `${ROOT}.build/web`;
export const ENGINE = process.env.ENGINE ?? `${ROOT}engine`;
export const PATIENCE = Number(process.env.PATIENCE ?? 60000);

// The tools are in .build/node, where a plain import would not look.
export const tool = createRequire(`${ROOT}.build/node/`);

const FLAGS = "gpu quic background-networking component-update sync".split(" ");

// The headless shell opens a profile in half the time that the whole browser takes.
const FIND = "command -v chromium-headless-shell || command -v chromium";

export const launch = () =>
  tool("playwright-core").chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync(FIND).toString().trim(),
    args: ["--no-first-run", ...FLAGS.map((flag) => `--disable-${flag}`)],
  });

export const sample = (name) => readFileSync(`${ROOT}tests/samples/${name}`, "utf8").trim();

// What the native engine prints for this input.
export function native(input, ...options) {
  const settings = { input, encoding: "utf8", maxBuffer: 2 ** 26 };
  const { stdout, error } = spawnSync(ENGINE, options, settings);
  if (!stdout) throw error ?? new Error("the native engine printed nothing");
  return stdout;
}

// The fields of its reply to the last of these commands.
export function nativeReply(...commands) {
  return JSON.parse(native(commands.join("\n"), "--json").trim().split("\n").at(-1));
}

export async function eventually(check) {
  const end = Date.now() + PATIENCE;
  for (let pause = 20; ; await sleep((pause = Math.min(1.3 * pause, 200)))) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

export function temporaryFolder(t) {
  const folder = mkdtempSync(`${tmpdir()}/2048-engine-`);
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
};

// A static host on 127.0.0.1, with the folder under `base`. It notes what is asked of it and how
// many bytes it sends. `host.before(path)` may delay an answer, or cut it off by throwing.
export async function startHost(t, folder = SITE, base = "/games/2048/") {
  const host = { asked: [], sent: 0, folder, headers: {}, before() {} };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, host.url).pathname.slice(base.length) || "index.html";
    host.asked.push(path);
    try {
      await host.before(path);
    } catch {
      return response.destroy();
    }
    const bytes = await readFile(`${host.folder}/${path}`).catch(() => undefined);
    if (!bytes) return response.writeHead(404).end();
    const etag = `"${createHash("md5").update(bytes).digest("hex")}"`;
    const headers = { ...host.headers, etag, "content-type": TYPES[extname(path)] ?? "" };
    if (request.headers["if-none-match"] === etag) return response.writeHead(304, headers).end();
    host.sent += bytes.length;
    response.writeHead(200, headers).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  host.url = `http://127.0.0.1:${server.address().port}${base}`;
  return host;
}

// The server of `make serve`, on a free port and with a scores file of its own.
export async function startServer(t, env = {}) {
  const scores = env.SCORES ?? `${temporaryFolder(t)}/scores`;
  const child = spawn(process.execPath, [`${ROOT}examples/web/server.mjs`], {
    env: { ...process.env, ENGINE, HOST: "", PORT: "0", SCORES: scores, ...env },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const ended = once(child, "exit");
  const kill = () => (child.kill("SIGKILL"), ended);
  t.after(kill);
  const [line] = await Promise.race([once(child.stdout, "data"), ended]);
  return { url: String(line).match(/http:\S+/)[0], scores, kill, child };
}
