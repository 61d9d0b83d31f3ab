#!/usr/bin/env node
// The WebAssembly engine under Node, against the native one and the yardstick's `tables`.
// It runs from the project's root, after `make web` and `make bench` have built them.
//
//     tests/bench/web.mjs [CLIENT.MJS]    also compares the package with that one-file client
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { load } from "../../.build/web/engine.mjs";
import { Engine } from "../../.build/web/index.mjs";
import { launch, startHost } from "../web/common.mjs";

const ROUNDS = 3;

function show(label, value, unit) {
  console.log(`${label.padEnd(44)} ${value.toFixed(2).padStart(8)} ${unit}`);
}

function timed(action) {
  const start = performance.now();
  const result = action();
  return { result, seconds: (performance.now() - start) / 1000 };
}

// A script that asks for the default hint at every tenth position of a game.
const player = await load();
let hints = "";
let state = player.send("new 1");
for (let moves = 0; !state.includes("state=over") && moves < 10000; moves++) {
  if (moves % 10 === 0) hints += `new ${state.split(" ")[1]}\nhint\n`;
  state = player.send(`move ${player.send("hint depth=1").match(/move=(.)/)[1]}`);
}

const best = { native: Infinity, web: Infinity, tables: 0, playout: 0 };
for (let round = 0; round < ROUNDS; round++) {
  const engine = await load();
  const native = timed(() => execFileSync("./engine", { input: hints, encoding: "utf8" }));
  const web = timed(() => engine.send(hints));
  if (web.result !== native.result) throw new Error("the two engines give different hints");

  const tables = execFileSync(".build/tests/bench/yardstick", ["tables"], { encoding: "utf8" });
  const playout = timed(() => engine.send("new 42\nplayout 200000"));
  const counts = [...playout.result.matchAll(/^playout .* moves=(\d+)/gm)];
  const moves = counts.reduce((sum, match) => sum + Number(match[1]), 0);

  best.native = Math.min(best.native, native.seconds);
  best.web = Math.min(best.web, web.seconds);
  best.tables = Math.max(best.tables, Number(tables.split(" ")[1]));
  best.playout = Math.max(best.playout, moves / playout.seconds);
}
show("default hint under Node", best.web / best.native, "x its native time");
show("playout under Node", best.playout / best.tables, "x tables");

// Round trips of `move` through the class, by this process's own processor time.
async function movesASecond(engine) {
  const MOVES = 20000;
  await engine.new(1, { size: 8 });
  const start = process.cpuUsage();
  for (let i = 0; i < MOVES; i++) await engine.move("LDRU"[i % 4]);
  const { user, system } = process.cpuUsage(start);
  engine.close();
  return MOVES / ((user + system) / 1e6);
}

const Client = process.argv[2] && (await import(pathToFileURL(process.argv[2]))).Engine;
for (const [label, options, source] of [
  ["WebAssembly", {}, { load }],
  ["a process", { native: "./engine" }, "./engine"],
]) {
  let [ours, theirs] = [0, 0];
  for (let round = 0; round < 2 * ROUNDS; round++) {
    ours = Math.max(ours, await movesASecond(new Engine(options)));
    if (Client) theirs = Math.max(theirs, await movesASecond(new Client(source)));
  }
  show(`the package's move, on ${label}`, ours / 1000, "thousand a second");
  if (Client) show("", ours / theirs, "x the one-file client");
}

// A hint right after a cancel, against a warm one. Chromium gets it on a page with no headers.
async function timeCancels(Class) {
  const engine = new Class({ worker: true });
  const time = async (call) => {
    const start = performance.now();
    await call();
    return performance.now() - start;
  };
  await engine.new(42, { play: "LDRU".repeat(3) });
  const [delays, plain, cancellable] = [[], [], []];
  for (let round = 0; round < 40; round++) {
    await engine.hint();
    const warm = await time(() => engine.hint());
    const line = ["playout 10000000", "odds goal=16384", "hint depth=12"][round % 3];
    await engine.ask(line, { signal: AbortSignal.timeout(30 + round) }).catch(() => {});
    delays.push((await time(() => engine.hint())) - warm);
  }
  for (let round = 0; round < 5; round++) {
    plain.push(await time(() => engine.playout(200000)));
    cancellable.push(await time(() => engine.playout(200000, new AbortController())));
  }
  delays.sort((a, b) => a - b);
  return [delays[20], delays[39], Math.min(...cancellable) / Math.min(...plain)];
}

function showCancels(where, [median, most, cost]) {
  show(`a hint after a cancel, ${where}: median`, median, "ms longer than a warm one");
  show("the most of 40", most, "ms");
  show("a long command that has a signal", cost, "x its time without");
}
showCancels("under Node", await timeCancels(Engine));
if (existsSync(".build/node/installed")) {
  const browser = await launch();
  const page = await browser.newPage();
  let closeHost;
  await page.goto(`${(await startHost({ after: (close) => (closeHost = close) })).url}icon.svg`);
  const script = `import("./index.mjs").then((it) => (${timeCancels})(it.Engine))`;
  showCancels("in Chromium", await page.evaluate(script));
  await browser.close();
  closeHost();
}

const kibibytes = (name) => statSync(`.build/web/${name}`).size / 1024;
const first = readdirSync(".build/web").filter((name) => name !== "engine.wasm");
show("the engine, uncompressed", kibibytes("engine.wasm"), "KiB");
show("the engine without weights", kibibytes("rules.wasm"), "KiB");
show(
  "the page's first load",
  first.map(kibibytes).reduce((a, b) => a + b),
  "KiB",
);
