// Tests engine.mjs, which loads the WebAssembly engine, under Node. The expected replies come from
// the native engine.
import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { load } from "../../.build/web/engine.mjs";
import { native, ROOT, SITE, temporaryFolder } from "./common.mjs";

test("engine.mjs's send() gives the native engine's output, a line at a time or all at once", async () => {
  const lines = [
    ...[
      "move L",
      "",
      "# no reply",
      "\ufeffnew 18446744073709551615",
      "move LDRU\r",
      "board",
      "help",
    ],
    ...["hint", "review", "playout 300", "zoë 😀", "a\0b", "expand cells=1100 size=2"],
    ...["batch 65536 1 size=8", `new 1 size=8 play=${"LDRU".repeat(50000)}`, "export"],
    ...[`status #${"😀".repeat(40000)}`, "format json", "events", "mvoe"],
  ];
  const expected = native(lines.join("\n"));
  const [byLine, atOnce] = [await load(), await load()];
  assert.ok(lines.map((line) => byLine.send(line)).join("") === expected);
  assert.ok(atOnce.send(`${lines.join("\n")}\n`) === expected);
  assert.match(atOnce.send("mvoe"), new RegExp(`line ${lines.length + 1}: `));
});

test("the WebAssembly engine answers every golden replay with the native engine's bytes", async () => {
  const names = readdirSync(`${ROOT}replays`, { recursive: true });
  const replays = names.filter((name) => name.endsWith(".replay"));
  assert.ok(replays.length > 20);
  for (const name of replays) {
    const lines = readFileSync(`${ROOT}replays/${name}`, "utf8").match(/(?<=^> ).*/gm);
    const script = lines.join("\n");
    assert.equal((await load()).send(script), native(script), name);
  }
});

test("the WebAssembly engine answers submit and top with err io, and goes on", async () => {
  const engine = await load();
  engine.send("new 42 play=LDRU");
  assert.match(engine.send("submit Ann"), /^err io line 2: .*no files\n$/);
  assert.match(engine.send("top"), /^err io line 3: .*no files\n$/);
  assert.match(engine.send("status"), /^ok .* score=8 moves=4 /);
});

test("in WebAssembly, new random varies all 64 bits, and hint time= has a clock", async ({
  mock,
}) => {
  const engine = await load();
  const draw = () => BigInt(engine.send("new random").match(/seed=(\d+)/)[1]);
  const seeds = Array.from({ length: 64 }, draw);
  assert.equal(
    seeds.reduce((a, b) => a | b),
    2n ** 64n - 1n,
  );
  assert.equal(
    seeds.reduce((a, b) => a & b),
    0n,
  );

  const depthAfter = (milliseconds) => {
    let time = 0;
    mock.method(performance, "now", () => (time += milliseconds));
    const reply = engine.send("new 42\nhint time=1000 depth=3");
    mock.restoreAll();
    return reply.match(/depth=(\d+)/)[1];
  };
  assert.deepEqual([depthAfter(0), depthAfter(5000)], ["3", "1"]);
});

test("quit ends the WebAssembly engine, and a later send() throws", async () => {
  const engine = await load();
  assert.equal(engine.send("quit\nnew 42"), "ok\n");
  assert.throws(() => engine.send("new 42"), /stopped/);
});

test("engine.mjs and engine.wasm work without the package's other files", async (t) => {
  const folder = temporaryFolder(t);
  for (const name of ["engine.mjs", "engine.wasm"])
    copyFileSync(`${SITE}/${name}`, `${folder}/${name}`);
  const engine = await (await import(`${folder}/engine.mjs`)).load();
  assert.equal(engine.send("new 42\nhint"), native("new 42\nhint"));
});
