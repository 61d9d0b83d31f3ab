// Serves the built site on a free port of 127.0.0.1, and starts a headless Chromium for it.
import { execSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { basename, extname } from "node:path";
import { ROOT, SITE } from "./common.mjs";

const { chromium } = createRequire(`${ROOT}.build/node/`)("playwright-core");
const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
};
const FLAGS = "gpu quic background-networking component-update sync".split(" ");

export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

export async function startBrowser() {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
    args: ["--no-first-run", ...FLAGS.map((flag) => `--disable-${flag}`)],
  });
  const server = createServer(async (request, response) => {
    const name = request.url.endsWith("/") ? "index.html" : basename(request.url);
    const folder = name === "client.mjs" ? `${ROOT}examples/clients` : SITE;
    const bytes = await readFile(`${folder}/${name}`).catch(() => undefined);
    response
      .writeHead(bytes ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "" })
      .end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => browser.close().finally(() => server.close());
  // The site stands in a folder, as it does on most hosts.
  return { browser, url: `http://127.0.0.1:${server.address().port}/games/2048/`, stop };
}
