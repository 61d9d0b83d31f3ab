// Tests the leaderboard server that `make serve` runs. The native engine reads back what the server
// has stored.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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

// Sends a request's headers exactly as given, with no body, and returns the status. fetch cannot do
// that, because it tidies the path and completes the request.
const statusOf = ({ url }, options) =>
  new Promise((resolve, reject) => {
    const sent = request(url, options, ({ statusCode }) => (resolve(statusCode), sent.destroy()));
    sent.on("error", reject).flushHeaders();
  });

test("the server keeps twenty games that are submitted at once, through a kill and a restart", async (t) => {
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

test("the server's tables go by size, odds, seed and period, with one row for each name", async (t) => {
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

test("the server keeps a name as plain text, and refuses a bad name or a bad game", async (t) => {
  const server = await startServer(t);
  for (const name of ["#1 <b>&", `Bob "B" O'Neil`, "[Ann Lee]", "a size=3", "-", "名前 😀", "\\"]) {
    assert.equal((await submit(server, { name })).status, 200, name);
    const [entry] = (await top(server, { name })).lines;
    assert.deepEqual([entry.name, entry.play], [name, "LDRU"]);
  }
  for (const name of ["Zo\u00eb Lee", " Zoe\u0308  Lee", "Zo\u00eb\u00a0Lee\t"]) {
    assert.equal((await submit(server, { name })).name, "Zo\u00eb Lee");
  }
  const noNames = [
    "",
    " ",
    "\u200b",
    "a\nquit",
    "a\u001b[2J",
    "\u202eevil",
    "\ud83d",
    "x".repeat(65),
    5,
  ];
  for (const fields of [
    ...noNames.map((name) => ({ name })),
    ...["", "L@0,0:4", "L board=2,2/2,2", ["L"]].map((play) => ({ play })),
    ...["random", "1\nquit", "9".repeat(20), 2 ** 60].map((seed) => ({ seed })),
    ...[
      { size: "9x9" },
      { size: "4\nquit" },
      { four: 101 },
      { four: 1e30 },
      { four: 0.5 },
      { four: "1 goal=4" },
    ],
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

test("the server serves only the page's files, and limits the size and rate of requests", async (t) => {
  const server = await startServer(t);
  for (const path of ["/server.mjs", "/../../Makefile", "/..%2f..%2fMakefile", "//", "/api/"]) {
    assert.equal(await statusOf(server, { path }), 404, path);
  }
  const etag = (await fetch(`${server.url}page.mjs`)).headers.get("etag");
  for (const [tags, status] of [
    [etag, 304],
    [`"old", W/${etag}`, 304],
    ['"old"', 200],
  ]) {
    const headers = { "if-none-match": tags };
    assert.equal(await statusOf(server, { path: "/page.mjs", headers }), status, tags);
  }

  const post = (headers) => statusOf(server, { method: "POST", path: "/api/submit", headers });
  assert.equal(await post({ ...JSON_TYPE, "content-length": 1000001 }), 413);
  assert.equal(await post(JSON_TYPE), 411);
  // Each of these counts as a hundred requests.
  const large = { method: "POST", headers: JSON_TYPE, body: " ".repeat(1000000) };
  for (let i = 0; i < 3; i++)
    assert.equal((await call(`${server.url}api/submit`, large)).status, 400);
  assert.equal((await submit(server, {})).status, 429);
  assert.equal((await top(server, { size: 5 })).status, 429);
  assert.equal(await statusOf(server, { path: "/" }), 200);
});

test("a slow or dying engine on the server affects only its own request", async (t) => {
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
  const server = await startServer(t, { ENGINE: `${folder}/engine`, DEADLINE: "600" });
  const slow = submit(server, { name: "Slow", size: "8x8", play: "LDRU".repeat(200000) });
  await eventually(() => assert.ok(existsSync(`${folder}/waiting`)));
  assert.equal((await submit(server, { name: "Before" })).status, 200);
  assert.equal((await submit(server, { name: "Dying" })).status, 503);
  assert.equal((await submit(server, { name: "After" })).status, 200);
  assert.deepEqual(await names(server), ["Before", "After"]);
  rmSync(`${folder}/waiting`);
  assert.equal((await slow).rank, 1);
});

// A server whose engines note their process ids in `started`, and hang while `frozen` exists.
async function startWatched(t, env) {
  const folder = temporaryFolder(t);
  const script = `#!/bin/sh
    echo $$ >>${folder}/started
    [ ! -e ${folder}/frozen ] || exec sleep 600
    exec '${ENGINE}' "$@"`;
  writeFileSync(`${folder}/engine`, script, { mode: 0o755 });
  const server = await startServer(t, { ENGINE: `${folder}/engine`, ...env });
  const started = () => readFileSync(`${folder}/started`, "utf8").trim().split("\n").map(Number);
  return { ...server, started, frozen: `${folder}/frozen` };
}

const ends = (pid) => eventually(() => assert.throws(() => process.kill(pid, 0), /ESRCH/));

test("the server ends an engine at the deadline, and answers 504", async (t) => {
  const server = await startWatched(t, { DEADLINE: "0.5" });
  writeFileSync(server.frozen, "");
  assert.deepEqual(
    [(await top(server, { size: 5 })).status, (await submit(server)).status],
    [504, 504],
  );
  await Promise.all(server.started().map(ends));
});

test("the server ends an engine when its client leaves, and the next client gets its table", async (t) => {
  const server = await startWatched(t, { DEADLINE: "600" });
  writeFileSync(server.frozen, "");
  const client = new AbortController();
  const leaving = fetch(`${server.url}api/top?size=5`, { signal: client.signal }).catch(() => {});
  const pid = await eventually(() => server.started()[1] ?? assert.fail());
  await eventually(() => assert.match(readFileSync(`/proc/${pid}/comm`, "utf8"), /sleep/));
  rmSync(server.frozen);
  const staying = top(server, { size: 5 });
  client.abort();
  await Promise.all([leaving, ends(pid)]);
  assert.equal((await staying).status, 200);
});

test("the server computes a table again only when the scores file changes, whoever changes it", async (t) => {
  const server = await startWatched(t);
  await submit(server);
  const before = server.started().length;
  const crowd = await Promise.all(
    Array.from({ length: 50 }, () => names(server, { period: "day" })),
  );
  assert.deepEqual(new Set(crowd.flat()), new Set(["Ann"]));
  assert.equal(server.started().length, before + 1);
  common.native("new 42 play=L\nsubmit Bob", "--scores", server.scores);
  assert.deepEqual(await names(server, { period: "day" }), ["Ann", "Bob"]);
  writeFileSync(server.scores, readFileSync(server.scores, "utf8").replace("Bob", "Rob"));
  assert.deepEqual(await names(server, { period: "day" }), ["Ann", "Rob"]);
});

test("with no SCORES, the server shares the engine's usual file", async (t) => {
  const XDG_DATA_HOME = temporaryFolder(t);
  await submit(await startServer(t, { SCORES: "", XDG_DATA_HOME }));
  const options = { env: { XDG_DATA_HOME }, encoding: "utf8" };
  assert.equal(spawnSync(ENGINE, ["-c", "top", "--fields", "name"], options).stdout, "Ann\n");
});

test("the server exits at once for a busy port, a missing engine or a bad setting", async (t) => {
  const { url, scores } = await startServer(t);
  writeFileSync(`${scores}.txt`, "my diary\n");
  for (const [settings, message] of [
    [{ PORT: new URL(url).port }, /address already in use/],
    [{ ENGINE: "./missing" }, /cannot start .\/missing/],
    [{ SCORES: `${scores}.txt` }, /first line/],
    [{ DEADLINE: "soon" }, /DEADLINE must be a number/],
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
