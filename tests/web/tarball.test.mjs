// Tests the JavaScript package's npm tarball, installed in fresh projects away from the checkout.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { press, profile, says, SCREENS } from "./browser.mjs";
import {
  ENGINE,
  eventually,
  nativeReply,
  PATIENCE,
  ROOT,
  startHost,
  temporaryFolder,
  tool,
} from "./common.mjs";

const { version } = nativeReply("version");
const TOOLS = `${ROOT}.build/node/node_modules/.bin`;

// A project that has only the tarball installed, and these files.
function project(t, files) {
  const cwd = temporaryFolder(t);
  const all = { "package.json": '{ "type": "module" }', ...files };
  for (const [name, text] of Object.entries(all)) writeFileSync(`${cwd}/${name}`, text);
  const tarball = `${ROOT}.build/2048-engine-${version}.tgz`;
  execFileSync("npm", ["install", "--offline", "--no-audit", "--cache", ".npm", tarball], { cwd });
  const run = (...words) =>
    spawnSync(words[0], words.slice(1), {
      cwd,
      encoding: "utf8",
      env: { ...process.env, ENGINE },
      timeout: PATIENCE,
    });
  return { cwd, run };
}

const PLAY = `
  import { Engine } from "2048-engine";
  import { load } from "2048-engine/engine.mjs";
  (async () => {
    const engine = new Engine({ worker: true });
    let game = await engine.new(42);
    const { move } = await engine.hint();
    while (game.state !== "over") game = await engine.move(game.legal[0]);
    const native = await new Engine({ native: true }).version();
    console.log(game.score, game.moves, move, (await load()).send("version").trim(), native.version);
  })();`;

test("the npm tarball plays under Node, as it is and bundled by esbuild", (t) => {
  const { cwd, run } = project(t, {
    "play.js": PLAY,
    "alone.js": `
      import { Engine } from "2048-engine";
      import bytes from "2048-engine/engine.wasm";
      new Engine({ locateFile: () => bytes }).new(42).then((game) => console.log(game.legal));`,
  });
  const bundle = (entry, outfile, format) => {
    const settings = { bundle: true, platform: "node", loader: { ".wasm": "binary" }, format };
    const options = {
      ...settings,
      target: "node20",
      absWorkingDir: cwd,
      entryPoints: [entry],
      outfile,
    };
    assert.deepEqual(tool("esbuild").buildSync(options).warnings, []);
  };
  bundle("play.js", "dist/play.cjs", "cjs");
  bundle("play.js", "dist/play.mjs", "esm");
  bundle("alone.js", "dist/alone.cjs", "cjs");

  const { move } = nativeReply("new 42", "hint");
  const expected = `556 73 ${move} ok name=2048-engine version=${version} protocol=1 ${version}\n`;
  for (const program of ["play.js", "dist/play.cjs", "dist/play.mjs"]) {
    const { stdout, stderr } = run("node", program);
    assert.equal(stdout + stderr, expected, program);
  }
  const installed = JSON.parse(readFileSync(`${cwd}/node_modules/2048-engine/package.json`));
  assert.equal(installed.version, version);

  rmSync(`${cwd}/node_modules`, { recursive: true });
  assert.equal(run("node", "dist/alone.cjs").stdout, "LRUD\n");
  assert.match(run("node", "dist/play.cjs").stderr, /2048-engine is not installed.*locateFile/);
});

test("each example of docs/javascript.md runs and passes tsc", async (t) => {
  const manual = readFileSync(`${ROOT}docs/javascript.md`, "utf8");
  const blocks = (kind) => manual.match(new RegExp(`(?<=\`{3}${kind}\n)[^]*?(?=\`{3})`, "g"));
  const [html] = blocks("html");
  const programs = Object.fromEntries(blocks("js").map((text, i) => [`example${i}.js`, text]));
  const { cwd, run } = project(t, {
    ...programs,
    "index.html": html,
    "page.js": html.match(/(?<=<script type="module">)[^]*(?=<\/script>)/)[0],
  });
  for (const name of Object.keys(programs)) {
    const { status, stdout, stderr } = run("node", name);
    assert.deepEqual([status, stderr, stdout !== ""], [0, "", true], name);
  }
  const flags = "--allowJs --checkJs --strict --noEmit --module nodenext --target es2022".split(
    " ",
  );
  const checked = run(`${TOOLS}/tsc`, ...flags, ...Object.keys(programs), "page.js");
  assert.deepEqual([checked.status, checked.stdout], [0, ""]);

  const page = await (await profile(t)).newPage();
  await page.goto((await startHost(t, cwd)).url);
  const { move } = nativeReply("new 42", "hint");
  await eventually(async () => assert.equal(await page.innerText("body"), `Play ${move}`));
});

test("a copy of the one-file GUI plays by keys and by swipes, animates, and hints", async (t) => {
  const { cwd } = project(t, { "gui.html": readFileSync(`${ROOT}examples/gui.html`) });
  const page = await (await profile(t, SCREENS.desktop)).newPage();
  await page.addInitScript(() => {
    const { animate } = Element.prototype;
    Element.prototype.animate = function (...given) {
      window.animations = (window.animations ?? 0) + 1;
      return animate.apply(this, given);
    };
  });
  const shows = (play) =>
    eventually(async () => {
      const board = await page.$eval("#board", (it) => {
        const { x, y, width } = it.getBoundingClientRect();
        const rows = [0, 1, 2, 3].map(() => [0, 0, 0, 0]);
        for (const tile of it.children) {
          const box = tile.getBoundingClientRect();
          const step = (distance) => Math.round((4 * distance) / width);
          rows[step(box.y - y)][step(box.x - x)] += Number(tile.textContent);
        }
        return rows;
      });
      assert.deepEqual(board, nativeReply(`new 42 play=${play}`).board);
    });

  await page.goto(`${(await startHost(t, cwd)).url}gui.html?seed=42`);
  await shows("-");
  await press(page, "ArrowLeft ArrowDown ArrowRight");
  await page.mouse.move(500, 400);
  await page.mouse.down();
  await page.mouse.move(510, 20);
  await page.mouse.up();
  await shows("LDRU");
  await says(page, /^Score 8$/, "status");
  assert.ok((await page.evaluate("animations")) >= 8);
  await page.click("#undo");
  await shows("LDR");
  const { move } = nativeReply("new 42 play=LDR", "hint");
  await says(page, new RegExp(`would go ${move}`, "i"), "hint");
});

const MAIN = `
  import { Engine, type Board } from "2048-engine";

  async function main() {
    const [here, apart] = [new Engine(), new Engine({ worker: true })];
    await Promise.all([here.new(42), apart.new(42)]);
    const board: Board = (await here.move("LDRU")).board;
    const { move } = await apart.hint({ depth: 1 });
    const { lines } = await here.ask("peek");
    const inner = new Worker(new URL("./inner.ts", import.meta.url), { type: "module" });
    inner.onmessage = ({ data }) => {
      document.body.id = "result";
      document.body.textContent = [board[0], move, lines[0].dir, data].join(" ");
    };
  }
  main();`;

test("a Vite and TypeScript project with the package builds cleanly, and runs built and in dev", async (t) => {
  const compilerOptions = { module: "esnext", moduleResolution: "bundler", target: "es2022" };
  const { cwd, run } = project(t, {
    "index.html": '<!doctype html><script type="module" src="/main.ts"></script>',
    "tsconfig.json": JSON.stringify({ compilerOptions }),
    "main.ts": MAIN,
    "inner.ts": `
      import { Engine } from "2048-engine";
      new Engine({ weights: false }).new(42, { play: "LDRU" }).then((it) => postMessage(it.score));`,
    "misspelt.ts": `
      import { Engine } from "2048-engine";
      const engine = new Engine();
      engine.move("L").then((reply) => reply.scroe);
      engine.ask("hint depth=2").then((reply) => reply.mvoe);
      engine.new(1, { szie: 5 });
      engine.review().then(({ lines }) => lines[0].board);
      engine.review({ all: true }).then(({ lines }) => lines[0].board);`,
  });
  const errors = run(`${TOOLS}/tsc`, "--strict", "--noEmit").stdout.match(/^\S.*/gm);
  const blamed = errors.map((line) => line.match(/^misspelt.ts.*?'(\w+)'/)?.[1] ?? line);
  assert.deepEqual(blamed, ["scroe", "mvoe", "szie", "board"]);

  const { status, stdout, stderr } = run(`${TOOLS}/vite`, "build", "--logLevel", "warn");
  assert.deepEqual([status, stdout + stderr], [0, ""]);
  const page = await (await profile(t)).newPage();
  await page.goto((await startHost(t, `${cwd}/dist`, "/")).url);
  const { move } = nativeReply("new 42", "hint depth=1");
  const result = new RegExp(`^2,0,2,8 ${move} L 8$`);
  await says(page, result, "result");

  // Older versions of the development server lose the engine if they bundle the package.
  const { createServer } = await import(tool.resolve("vite"));
  const server = { host: "127.0.0.1", port: 0, watch: null };
  const vite = await (await createServer({ root: cwd, server, logLevel: "warn" })).listen();
  t.after(() => vite.close());
  const asked = page.waitForRequest(/node_modules\/2048-engine\/index.mjs/);
  await page.goto(vite.resolvedUrls.local[0]);
  await Promise.all([asked, says(page, result, "result")]);
});
