#!/usr/bin/env node
// The WebAssembly engine under Node, against the native one and the yardstick's `tables`.
// It runs from the project's root, after `make web` and `make bench` have built them.
import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { load } from "../../.build/web/engine.mjs";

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

const sizes = readdirSync(".build/web").map((name) => statSync(`.build/web/${name}`).size);
show("the whole site, uncompressed", sizes.reduce((a, b) => a + b) / 2 ** 20, "MiB");
