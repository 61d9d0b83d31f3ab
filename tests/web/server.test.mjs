// The server of `make serve`. What it should have stored is read with the native engine.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { test } from "node:test";
import * as common from "./common.mjs";
import { ENGINE, eventually, nativeReply, startServer, temporaryFolder } from "./common.mjs";

const JSON_TYPE = { "content-type": "application/json" };

async function call(url, options) {
  const response = await fetch(url, options);
  return { status: response.status, ...(await response.json()) };
}

function submit({ url }, fields) {
  const body = JSON.stringify({ name: "Ann", seed: "42", play: "LDRU", ...fields });
  return call(`${url}api/submit`, { method: "POST", headers: JSON_TYPE, body });
}

const top = ({ url }, query = {}) => call(`${url}api/top?${new URLSearchParams(query)}`);
const names = async (server, query) => (await top(server, query)).lines.map(({ name }) => name);

// The status for a request that fetch would tidy up or finish. No body is sent.
const statusOf = ({ url }, options) =>
  new Promise((resolve, reject) => {
    const sent = request(url, options, ({ statusCode }) => (resolve(statusCode), sent.destroy()));
    sent.on("error", reject).flushHeaders();
  });

test("twenty players submit at once, and all are there after a kill and a restart", async (t) => {
  const server = await startServer(t);
  assert.match(server.url, /^http:\/\/127\.0\.0\.1:/);
  const players = Array.from({ length: 20 }, (_, i) => ({
    name: `Player ${i}`,
    seed: String(i),
    play: "LDRU".repeat(5 + i),
  }));
  const replies = await Promise.all(players.map((player) => submit(server, player)));
  await server.kill();
  assert.deepEqual(new Set(replies.map(({ status }) => status)), new Set([200]));

  const { lines } = await top(await startServer(t, { SCORES: server.scores }));
  const score = ({ seed, play }) => nativeReply(`new ${seed} play=${play}`).score;
  assert.deepEqual(
    lines.map((entry) => `${entry.name} ${entry.score}`).sort(),
    players.map((player) => `${player.name} ${score(player)}`).sort(),
  );
  assert.match(common.native("top", "--scores", server.scores), /entries=20 skipped=0/);
});

test("tables go by size, odds, seed and period, with one row for each name", async (t) => {
  const past = await startServer(t, { SOURCE_DATE_EPOCH: "1767268800" });
  await submit(past, { name: "Old", play: "LDRU".repeat(9) });
  const server = await startServer(t, { SCORES: past.scores, SOURCE_DATE_EPOCH: "1790000000" });
  const { score } = await submit(server, { play: "LDRU".repeat(3), score: 1e6 });
  assert.equal(score, nativeReply(`new 42 play=${"LDRU".repeat(3)}`).score);
  const worse = await submit(server, {});
  const standing = { name: "Ann", score: 8, best: score, rank: 2, entries: 2 };
  assert.deepEqual(worse, { status: 200, ok: true, ...standing });
  await submit(server, { name: "Half", four: 50 });
  await submit(server, { name: "Small", size: "3x3" });
  const daily = await submit(server, { name: "Daily", seed: "20260921", play: "L", daily: true });
  assert.deepEqual([daily.rank, daily.entries], [1, 1]);

  assert.deepEqual(await names(server), ["Old", "Ann", "Daily"]);
  for (const period of ["day", "week", "month"]) {
    assert.deepEqual(await names(server, { period }), ["Ann", "Daily"]);
  }
  assert.deepEqual(await names(server, { four: 50 }), ["Half"]);
  assert.deepEqual(await names(server, { size: "3x3" }), ["Small"]);
  assert.deepEqual(await names(server, { seed: 20260921 }), ["Daily"]);
});

test("a name stays text, and what is no name or no game is refused", async (t) => {
  const server = await startServer(t);
  for (const name of ["#1 <b>&", `Bob "B" O'Neil`, "[Ann Lee]", "a size=3", "-", "名前 😀", "\\"]) {
    assert.equal((await submit(server, { name })).status, 200, name);
    const [entry] = (await top(server, { name })).lines;
    assert.deepEqual([entry.name, entry.play], [name, "LDRU"]);
  }
  for (const name of ["Zo\u00eb Lee", " Zoe\u0308  Lee", "Zo\u00eb\u00a0Lee\t"]) {
    assert.equal((await submit(server, { name })).name, "Zo\u00eb Lee");
  }
  const noNames = ["", " ", "\u200b", "a\nquit", "a\u001b[2J", "\u202eevil", "x".repeat(65), 5];
  for (const fields of [
    ...noNames.map((name) => ({ name })),
    ...["", "L@0,0:4", "L board=2,2/2,2", ["L"]].map((play) => ({ play })),
    ...["random", "1\nquit", "9".repeat(20), 2 ** 60].map((seed) => ({ seed })),
    ...[{ size: "9x9" }, { size: "4\nquit" }, { four: 101 }, { four: "1 goal=4" }],
  ]) {
    assert.equal((await submit(server, fields)).status, 400, JSON.stringify(fields));
  }
  for (const query of [{ period: "all\nquit" }, { size: "4 games=yes" }, { name: "" }]) {
    assert.equal((await top(server, query)).status, 400);
  }
  for (const body of ["{", "null", ""]) {
    const options = { method: "POST", headers: JSON_TYPE, body };
    assert.equal((await call(`${server.url}api/submit`, options)).status, 400);
  }
  assert.equal((await top(server)).entries, 8);
});

test("only the page's files are served, and size and rate have their limits", async (t) => {
  const server = await startServer(t);
  for (const path of ["/server.mjs", "/../../Makefile", "/..%2f..%2fMakefile", "//", "/api/"]) {
    assert.equal(await statusOf(server, { path }), 404, path);
  }
  const etag = (await fetch(`${server.url}page.mjs`)).headers.get("etag");
  assert.equal(
    await statusOf(server, { path: "/page.mjs", headers: { "if-none-match": etag } }),
    304,
  );

  const post = (headers) => statusOf(server, { method: "POST", path: "/api/submit", headers });
  assert.equal(await post({ ...JSON_TYPE, "content-length": 1000001 }), 413);
  assert.equal(await post(JSON_TYPE), 411);
  for (let count = 2; count < 300; count++) assert.equal(await post({ "content-length": 0 }), 415);
  assert.equal((await top(server)).status, 429);
  assert.equal(await statusOf(server, { path: "/" }), 200);
});

test("an engine that is slow or dies concerns its own request alone", async (t) => {
  const folder = temporaryFolder(t);
  const script = `#!/bin/sh
    while IFS= read -r line; do
      case $line in
      'submit Slow') : >${folder}/waiting; while [ -e ${folder}/waiting ]; do sleep 0.05; done ;;
      'submit Dying') exit ;;
      esac
      printf '%s\\n' "$line"
    done | '${ENGINE}' "$@"`;
  writeFileSync(`${folder}/engine`, script, { mode: 0o755 });
  const server = await startServer(t, { ENGINE: `${folder}/engine` });
  const slow = submit(server, { name: "Slow", size: "8x8", play: "LDRU".repeat(200000) });
  await eventually(() => assert.ok(existsSync(`${folder}/waiting`)));
  assert.equal((await submit(server, { name: "Before" })).status, 200);
  assert.equal((await submit(server, { name: "Dying" })).status, 503);
  assert.equal((await submit(server, { name: "After" })).status, 200);
  assert.deepEqual(await names(server), ["Before", "After"]);
  rmSync(`${folder}/waiting`);
  assert.equal((await slow).rank, 1);
});

test("a port that is taken, a missing engine and a wrong scores file are told at once", async (t) => {
  const { url, scores } = await startServer(t);
  writeFileSync(`${scores}.txt`, "my diary\n");
  for (const [settings, message] of [
    [{ PORT: new URL(url).port }, /address already in use/],
    [{ ENGINE: "./missing" }, /cannot start .\/missing/],
    [{ SCORES: `${scores}.txt` }, /first line/],
  ]) {
    const env = { ...process.env, ENGINE, HOST: "", PORT: "0", SCORES: scores, ...settings };
    const options = { env, encoding: "utf8", timeout: common.PATIENCE };
    const { status, stderr } = spawnSync(
      "node",
      [`${common.ROOT}examples/web/server.mjs`],
      options,
    );
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});
