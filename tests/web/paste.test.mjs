// Tests paste.mjs, which turns text that is pasted into the analysis board into the arguments of
// `new`. The native engine then reads those arguments.
import assert from "node:assert/strict";
import { test } from "node:test";
import { wordsOf } from "../../examples/web/paste.mjs";
import { native, nativeReply } from "./common.mjs";

const pasted = (text) => nativeReply(`new ${wordsOf(text, "four=50")}`);

test("a pasted board is read as programs, spreadsheets and people write it", () => {
  for (const text of [
    "2 0 4\n0 0 0\n0 16 0\nok\n",
    "\ufeff 2  0  4\r\n 0  0  0\r\n 0 16  0\r\n",
    "# mine\n2 . 4\n. . .\n\n. 16 .",
    "2 - 4\n- - -\n- 16 -",
    "2,0,4 / 0,0,0 / 0,16,0",
    "2, 0, 4,\n0, 0, 0,\n0, 16, 0,",
    "2 0 4 0 0 0 0 16 0",
    "array([[2, 0, 4],\n       [0, 0, 0],\n       [0, 16, 0]], dtype=int32)",
    "2\t\t4\n\t\t\n\t16\t\n",
    "2,,4\n,,\n,16,",
    "2;;4\r\n;;\r\n;16;\r\n",
    "| 2 | 0 | 4 |\n|---|---|---|\n| 0 | 0 | 0 |\n| 0 | 16 | 0 |",
    "+--+--+--+\n| 2|  | 4|\n+--+--+--+\n|  |  |  |\n+--+--+--+\n|  |16|  |\n+--+--+--+",
    "┌──┬──┬──┐\n│ 2│  │ 4│\n│  │  │  │\n│  │16│  │\n└──┴──┴──┘",
    "2,0,4,\n0,0,0,\n0,16,0",
    "2\t0\t4\n\t\t0\n0\t16\t",
    "\t2\t0\t4\n\t0\t0\t0\n\t0\t16\t0",
    '"2","","4"\n"","",""\n"","16",""',
    "```text\nScore: 1200\n2 x 4\nx x x\nX 16 x\n```",
    "cells=102000040",
  ]) {
    assert.equal(JSON.stringify(pasted(text).board), "[[2,0,4],[0,0,0],[0,16,0]]", text);
  }
  assert.equal(nativeReply(`new ${wordsOf("2,0/0,4", "four=50")}`, "status").four, 50);
});

test("a pasted board may end its rows in commas, and write a tile as 16,384 or 16k", () => {
  const board = (text) => pasted(text).board?.join("/");
  assert.equal(board("2,4,\n8,16,"), "2,4/8,16");
  assert.equal(board("2,4,\n8,16,\n2,2,"), "2,4,0/8,16,0/2,2,0");
  assert.equal(board("2,0,4,\n8,0,2,"), "2,0,4/8,0,2");
  assert.throws(() => board("2,8,4,\n8,4,2,"), /every row ends with a blank/);
  for (const tile of ["16,384", '"16,384"', "16.384", "16 384", "16\u202f384", "16k", "16K"]) {
    assert.equal(board(`2,${tile},512\n0,0,2`), "2,16384,512/0,0,2", tile);
  }
  assert.equal(board("[[64k, 65k], [131k, 1,048,576]]"), "65536,65536/131072,1048576");
  assert.equal(board("1M 1k\n128 1024"), "1048576,1024/128,1024");
  assert.match(pasted("17k,2/2,2").message, /17k/);
});

test("a pasted reply of the engine is read, in text and in JSON", () => {
  const games = ["0", "42 four=0 play=LDRU", "7 board=2,0/0,4 score=8 play=L@0,1:2,D"];
  for (const game of games) {
    const { board, score, moves } = nativeReply(`new ${game}`);
    for (const format of [[], ["--json"]]) {
      const printed = (command) => native(`new ${game}\n${command}`, ...format).split("\n")[1];
      const [whole, position] = [pasted(printed("export")), pasted(printed("status"))];
      assert.deepEqual([whole.board, whole.score, whole.moves], [board, score, moves], game);
      assert.deepEqual([position.board, position.score], [board, score], game);
    }
  }
  const entry = "entry rank=1 score=8 max=8 moves=4 date=2026-01-01 seed=42 play=LDRU name=A b=c";
  assert.deepEqual(pasted(entry), nativeReply("new 42 play=LDRU"));
});

test("pasted text that is no board or game gets an error that names the cause", () => {
  assert.throws(() => pasted("42 LDRU"), /as in seed=42 play=LDRU/);
  assert.match(pasted("2 4\n8").message, /rows differ in length/);
  assert.match(pasted("2\t3\n\t4").message, /'3' is not a tile/);
});
