#!/usr/bin/env node
// Whether a few very long games slow the leaderboard for everyone else. Fifty players send their
// requests at once, to a server with thirty entries of the largest size and to one without. It runs
// from the project's root, after `make all web`.
import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { ENGINE, startServer, temporaryFolder } from "../web/common.mjs";

const PLAYERS = 50;
const ROUNDS = 7;
const LONG_GAMES = 30;
/** A submission may have a million bytes. */
const LONG_PLAY = "LDRU".repeat(247000);

/** The tests' helpers tidy up through `after`. */
const cleanUps = [];
const scope = { after: (action) => cleanUps.push(action) };

function scoresFile(games) {
  const file = `${temporaryFolder(scope)}/scores`;
  const input = games.map((game, i) => `new ${i} ${game}\nsubmit Earlier ${i}\n`).join("");
  execFileSync(ENGINE, ["--strict", "--scores", file], { input });
  return file;
}

async function call(url, body) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(
    url,
    body && { method: "POST", headers, body: JSON.stringify(body) },
  );
  if (!(await response.json()).ok) throw new Error(`${url}: status ${response.status}`);
}

const look = (url, size) => call(`${url}api/top?size=${size}&four=10&period=all`);

async function submitAndLook(url, size, player) {
  const play = "LDRU".repeat(25);
  await call(`${url}api/submit`, { name: `Player ${player}`, seed: `${player}`, size, play });
  await look(url, size);
}

const WORKLOADS = {
  "each looks at a table": (url, player) => look(url, player % 2 ? "4x4" : "8x8"),
  "each adds a 4x4 game, and looks": (url, player) => submitAndLook(url, "4x4", player),
  "each adds an 8x8 game, and looks": (url, player) => submitAndLook(url, "8x8", player),
};

/** How long the last of the players waits, in milliseconds. */
async function longestWait(file, workload) {
  const SCORES = `${file}.copy`;
  copyFileSync(file, SCORES);
  execFileSync("sync", [SCORES]);
  const { url, kill } = await startServer(scope, { SCORES });
  const players = Array.from({ length: PLAYERS }, (_, player) => player);
  // This asks for each table, and opens the connections.
  await Promise.all(players.map((player) => WORKLOADS["each looks at a table"](url, player)));
  const start = performance.now();
  await Promise.all(players.map((player) => workload(url, player)));
  const wait = performance.now() - start;
  await kill();
  return wait;
}

const usual = ["4x4", "8x8"].flatMap((size) => Array(10).fill(`size=${size} play=LDRULDRU`));
const long = Array(LONG_GAMES).fill(`size=8x8 play=${LONG_PLAY}`);
const files = [scoresFile(usual), scoresFile([...usual, ...long])];
for (const [label, workload] of Object.entries(WORKLOADS)) {
  const waits = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, file] of files.entries()) waits[i].push(await longestWait(file, workload));
  }
  const [without, withLong] = waits.map((all) => all.sort((a, b) => a - b)[ROUNDS >> 1]);
  const ratio = (withLong / without).toFixed(2).padStart(8);
  console.log(`${label.padEnd(44)} ${ratio} x the ${Math.round(without)} ms without long games`);
}
for (const action of cleanUps) await action();
