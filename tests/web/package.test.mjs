// The package: its class on WebAssembly, and its tarball in fresh projects away from the checkout.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { Engine, EngineError } from "../../.build/web/index.mjs";
import { profile, says } from "./browser.mjs";
import { nativeReply, ROOT, SITE, startHost, temporaryFolder, tool } from "./common.mjs";

const { version } = nativeReply("version");
const TOOLS = `${ROOT}.build/node/node_modules/.bin`;
const ENDLESS = "playout 10000000 length=1000000";

for (const options of [{}, { worker: true }]) {
  test(`new Engine(${JSON.stringify(options)}) gives the native replies, in order`, async () => {
    const engine = new Engine(options);
    const calls = [
      [engine.evaluate({ cells: "1100", size: 2 }), "evaluate cells=1100 size=2"],
      [engine.new(7, { size: "2x3", four: 50, goal: 32 }), "new 7 size=2x3 four=50 goal=32"],
      [engine.hint({ depth: 1 }), "hint depth=1"],
      [engine.move(["left", "down", "R", "U"]), "move LDRU"],
      [engine.review({ count: 1, all: true }), "review 1 all=yes"],
      [engine.undo(2), "undo 2"],
      [engine.solve({ goal: 16 }), "solve goal=16"],
      [engine.redo(), "redo"],
      [engine.odds({ games: 20, seed: 2n ** 63n }), `odds games=20 seed=${2n ** 63n}`],
      [
        engine.new(1, {
          board: [
            [2, 2],
            [0, 4],
          ],
          score: 5,
        }),
        "new 1 board=2,2/0,4 score=5",
      ],
      [engine.move("L@0,1:4"), "move L@0,1:4"],
      [engine.review(), "review"],
      ...["BATCH 3 9 Size = 2X4 four=0 # size=5", "step LRU", "evaluate depth=1", "playout 3"].map(
        (line) => [engine.ask(line), line],
      ),
      [engine.events(), "events"],
      [engine.export(), "export"],
    ];
    engine.close();
    const lines = calls.map(([, line]) => line);
    for (const [i, [reply, line]] of calls.entries()) {
      assert.deepEqual(await reply, nativeReply(...lines.slice(0, i + 1)), line);
    }
    await assert.rejects(engine.status(), /has stopped/);
  });
}

test("an err reply is thrown with its code, and wrong options are refused", async () => {
  const engine = new Engine({ worker: true });
  await assert.rejects(engine.hint(), { name: "EngineError", code: "no-game" });
  await engine.new(42);
  await assert.rejects(engine.move("X"), EngineError);
  await assert.rejects(engine.new(2 ** 60), /rounded: past 2\^53, use a BigInt/);
  for (const method of ["hint", "review", "solve"]) {
    await assert.rejects(engine[method](3), TypeError);
  }
  await assert.rejects(engine.new(42, 5), TypeError);
  assert.equal((await engine.move("LDRU")).score, 8);
  for (const options of ["./engine", Promise.resolve(), { wroker: true }]) {
    assert.throws(() => new Engine(options), TypeError);
  }
});

test("what export() gave brings the game back", async () => {
  const engine = new Engine({ weights: false });
  for (const game of ["42 size=3 four=50", "7 board=2,0/0,4 score=8 goal=16 play=L@0,1:2,D"]) {
    const saved = nativeReply(`new ${game}`, "export");
    await engine.new(saved.seed, saved);
    assert.deepEqual(await engine.status(), nativeReply(`new ${game}`, "status"));
  }
});

test("a long command leaves the game playable, and can be cancelled", async () => {
  const engine = new Engine({ worker: true });
  await engine.new(42, { size: 8 });
  await engine.hint({ depth: 1 });
  const work = new AbortController();
  const { signal } = work;
  const cancelled = Promise.allSettled([engine.ask(ENDLESS, { signal }), engine.hint({ signal })]);
  await engine.move("L");
  const next = engine.hint({ depth: 1 });
  await new Promise(setImmediate);
  work.abort();
  assert.deepEqual(
    (await cancelled).map(({ reason }) => reason.name),
    ["AbortError", "AbortError"],
  );
  assert.deepEqual(await next, nativeReply("new 42 size=8 play=L", "hint depth=1"));
});

test("a review in a worker reports its progress, and gives the usual reply", async () => {
  const engine = new Engine({ worker: true });
  const play = "LDRU".repeat(10);
  const { moves } = await engine.new(42, { play });
  const reports = [];
  const reply = await engine.review({ onProgress: (report) => reports.push(report) });
  assert.deepEqual(reply, nativeReply(`new 42 play=${play}`, "review"));
  assert.deepEqual(reports[0], { done: 1, total: moves, unit: "moves" });
});

test("the engine without weights is at most 300 KiB, plays, and refuses advice", async () => {
  assert.ok(statSync(`${SITE}/rules.wasm`).size <= 300 * 1024);
  const engine = new Engine({ weights: false });
  assert.deepEqual(await engine.new(42, { play: "LDRU" }), nativeReply("new 42 play=LDRU"));
  assert.deepEqual(await engine.ask("batch 9 1"), nativeReply("batch 9 1"));
  for (const line of ["hint", "review", "solve", "odds", "evaluate"]) {
    await assert.rejects(engine.ask(line), { code: "io", message: /without weights/ });
  }
});

test("each command has a type for its reply", () => {
  const types = readFileSync(`${ROOT}clients/js/replies.d.mts`, "utf8");
  const typed = types.match(/interface Replies \{[^]*?\n\}/)[0].match(/(?<=^ {2})\w+(?=:)/gm);
  const commands = nativeReply("help").lines.map(({ kind }) => kind);
  assert.deepEqual(typed.sort(), commands.sort());
});

// A project that has only the tarball installed, and these files.
function project(t, files) {
  const cwd = temporaryFolder(t);
  const all = { "package.json": '{ "type": "module" }', ...files };
  for (const [name, text] of Object.entries(all)) writeFileSync(`${cwd}/${name}`, text);
  const tarball = `${ROOT}.build/2048-engine-${version}.tgz`;
  execFileSync("npm", ["install", "--offline", "--no-audit", "--cache", ".npm", tarball], { cwd });
  const run = (...words) => spawnSync(words[0], words.slice(1), { cwd, encoding: "utf8" });
  return { cwd, run };
}

test("the tarball plays under Node, and runs the manual's examples", (t) => {
  const manual = readFileSync(`${ROOT}docs/javascript.md`, "utf8");
  const [first] = manual.match(/(?<=```js\n)[^`]*/g);
  const { cwd, run } = project(t, {
    "first.js": first,
    "play.js": `
      import { Engine } from "2048-engine";
      import { load } from "2048-engine/engine.mjs";
      const engine = new Engine({ worker: true });
      let game = await engine.new(42);
      const { move } = await engine.hint();
      while (game.state !== "over") game = await engine.move(game.legal[0]);
      console.log(game.score, game.moves, move, (await load()).send("version"));`,
  });
  const { move } = nativeReply("new 42", "hint");
  const expected = `556 73 ${move} ok name=2048-engine version=${version} protocol=1\n\n`;
  assert.equal(run("node", "play.js").stdout, expected);
  assert.match(run("node", "first.js").stdout, /^[1-9]\d+ \[/);
  const installed = JSON.parse(readFileSync(`${cwd}/node_modules/2048-engine/package.json`));
  assert.equal(installed.version, version);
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

test("a fresh Vite and TypeScript project builds with no warning, and runs both ways", async (t) => {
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
      engine.new(1, { szie: 5 });`,
  });
  const errors = run(`${TOOLS}/tsc`, "--strict", "--noEmit").stdout.trim().split("\n");
  const blamed = errors.map((line) => line.match(/^misspelt.ts.*?'(\w+)'/)?.[1] ?? line);
  assert.deepEqual(blamed, ["scroe", "mvoe", "szie"]);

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
