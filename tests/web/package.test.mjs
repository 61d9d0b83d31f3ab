// Tests Engine, the JavaScript package's class, on WebAssembly.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Engine, EngineError } from "../../.build/web/index.mjs";
import { profile } from "./browser.mjs";
import { ENGINE, nativeReply, ROOT, SITE, startHost } from "./common.mjs";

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
      [engine.review({ from: 0, hold: 1, at: [0, 0] }), "review from=0 hold=1 at=0,0"],
      [engine.board(), "board"],
      [engine.peek(), "peek"],
      [engine.playout(3, { seed: 4, length: 5 }), "playout 3 seed=4 length=5"],
      [engine.batch(2, 7, { size: 2, cells: "1100" }), "batch 2 7 size=2 cells=1100"],
      [engine.step("LR"), "step LR"],
      [engine.place("01", { seeds: "f".repeat(16) }), `place 01 seeds=${"f".repeat(16)}`],
      [engine.lanes(), "lanes"],
      [engine.expand({ cells: "110022", size: "2x3" }), "expand cells=110022 size=2x3"],
      [engine.help("move"), "help move"],
      [engine.version(), "version"],
      [engine.stop(), "stop"],
      [engine.format("json"), "format json"],
      ...["BATCH 3 9 Size = 2X4 four=0 # size=5", "step LRU", "evaluate depth=1", "playout 3"].map(
        (line) => [engine.ask(line), line],
      ),
      [engine.events(), "events"],
      [engine.export(), "export"],
      [engine.quit(), "quit"],
    ];
    const lines = calls.map(([, line]) => line);
    for (const [i, [reply, line]] of calls.entries()) {
      assert.deepEqual(await reply, nativeReply(...lines.slice(0, i + 1)), line);
    }
    await assert.rejects(engine.status(), /has stopped/);
  });
}

test("Engine throws an err reply with its code, and refuses wrong options", async () => {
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

test("Engine.new() restores a game from what export() gave", async () => {
  const engine = new Engine({ weights: false });
  for (const game of ["42 size=3 four=50", "7 board=2,0/0,4 score=8 goal=16 play=L@0,1:2,D"]) {
    const saved = nativeReply(`new ${game}`, "export");
    await engine.new(saved.seed, saved);
    assert.deepEqual(await engine.status(), nativeReply(`new ${game}`, "status"));
  }
});

test("a long command in Engine's worker leaves the game playable, and can be cancelled", async () => {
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

// Solves a position, cancels two long commands, and solves it again. The solver reports progress
// only for positions that are new to it, so a silent second solve shows that its tables survived.
async function keepsItsTables(Class, options) {
  const engine = new Class({ worker: true, ...options });
  const reports = [];
  const solve = async () => {
    let count = 0;
    await engine.solve({ onProgress: () => count++ });
    reports.push(count > 0);
  };
  await engine.new(1, { size: "2x3" });
  await solve();
  for (const line of ["playout 10000000 length=1000000", "odds games=1000000 goal=128"]) {
    await engine
      .ask(line, { signal: AbortSignal.timeout(30) })
      .catch((it) => reports.push(it.name));
  }
  await engine.ask("playout 100000");
  await new Promise((resolve) => setTimeout(resolve, 100)); // the least time between reports
  await solve();
  return reports.join(" ");
}
const KEPT = "true TimeoutError TimeoutError false";

test("cancelling a call keeps Engine's worker and its tables, under Node", async () => {
  assert.equal(await keepsItsTables(Engine), KEPT);
});

// Runs keepsItsTables on a page with no special headers, which imports the package from `source`.
async function cancelInPage(t, site, source) {
  const page = await (await profile(t)).newPage();
  await page.goto(`${site.url}icon.svg`);
  assert.equal(await page.evaluate("crossOriginIsolated"), false);
  return page.evaluate(
    `import("${source.url}index.mjs").then((it) => (${keepsItsTables})(it.Engine))`,
  );
}

test("cancelling a call keeps Engine's worker and its tables, when imported from another origin", async (t) => {
  const [site, cdn] = [await startHost(t), await startHost(t)];
  cdn.headers = { "access-control-allow-origin": "*" };
  assert.equal(await cancelInPage(t, site, cdn), KEPT);
  assert.deepEqual(
    site.asked.filter((path) => /mjs|wasm/.test(path)),
    [],
  );
});

test("where a page's policy forbids blobs, cancelling replaces the worker, and later calls work", async (t) => {
  const site = await startHost(t);
  site.headers = { "content-security-policy": "connect-src 'self'" };
  assert.equal(await cancelInPage(t, site, site), KEPT.replace("false", "true"));
});

test("Engine.stop() makes the call before it reply with what it has, and affects no other call", async () => {
  for (const options of [{ worker: true }, { native: ENGINE }]) {
    const engine = new Engine(options);
    await engine.new(42, { size: 8 });
    const { signal } = new AbortController();
    const calls = [engine.playout(100), engine.hint({ time: 3600000 }), engine.stop()];
    const [playout, hint] = await Promise.all(calls);
    assert.deepEqual(playout, nativeReply("new 42 size=8", "playout 100"));
    assert.ok(hint.depth >= 1);
    const endless = assert.rejects(engine.ask(ENDLESS, { signal }), { code: "stopped" });
    await sleep(20);
    await Promise.all([engine.stop(), endless]);
    assert.equal((await engine.hint({ depth: 2 })).depth, 2);
  }
});

test("Engine cancels a call at once, even before the WebAssembly has loaded", async () => {
  const engine = new Engine({ worker: true, locateFile: () => new Promise(() => {}) });
  const work = new AbortController();
  const hint = engine.hint({ signal: work.signal });
  work.abort();
  await assert.rejects(hint, { name: "AbortError" });
});

test("locateFile takes a path, a URL, bytes or a module, and a failed load says what to do", async () => {
  const path = `${SITE}/rules.wasm`;
  const bytes = readFileSync(path);
  const places = [path, pathToFileURL(path), `${pathToFileURL(path)}`, bytes];
  for (const place of [...places, WebAssembly.compile(bytes), undefined]) {
    const engine = new Engine({ weights: false, locateFile: () => place });
    assert.equal((await engine.new(42, { play: "LDRU" })).score, 8);
  }
  for (const missing of ["rules.wasm", "engine.wasm", "worker.mjs"]) {
    const locateFile = (name) => (name === missing ? "nowhere" : undefined);
    const engine = new Engine({ worker: true, locateFile });
    const message = new RegExp(`cannot load ${missing}: .*nowhere.*locateFile`, "s");
    await assert.rejects(
      engine.new(1).then(() => engine.hint()),
      message,
    );
  }
  const source = await import("../../clients/js/index.mjs");
  await assert.rejects(new source.Engine().new(1), /not beside .*make npm.*native: true/);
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

test("each command has a method in the JavaScript Engine, and a type for its reply", () => {
  const types = readFileSync(`${ROOT}clients/js/replies.d.mts`, "utf8");
  const typed = types.match(/interface Replies \{[^]*?\n\}/)[0].match(/(?<=^ {2})\w+(?=:)/gm);
  const commands = nativeReply("help").lines.map(({ kind }) => kind);
  assert.deepEqual(typed.sort(), commands.sort());
  assert.deepEqual(
    commands.filter((name) => !Engine.prototype[name]),
    [],
  );
});
