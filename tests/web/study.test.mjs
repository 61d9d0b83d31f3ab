// The analysis board, the review and the leaderboard. Expected values come from the native engine.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { answering, gameText, isOnScreen, keysOf, MOVES, OLD_LINK, pageTest } from "./browser.mjs";
import { playing, press, savedGames, says, shows, tiles } from "./browser.mjs";
import { eventually, native, nativeReply, SITE, startServer } from "./common.mjs";

const DESKTOP = { screens: ["desktop"] };
const PHONE = { screens: ["phone"] };
const SERVED = { host: startServer };
const WORDS = { L: "left", R: "right", U: "up", D: "down" };

const percentIn = async (page, selector) => parseFloat(await page.textContent(selector));
const has = (page, board) => eventually(async () => assert.deepEqual(await tiles(page), board));

// Workers never finish this command, as if it took for ever. With `times`, only the first ones.
function stall({ context }, command, options) {
  const deaf = `addEventListener("message", (event) => {
    if (/^${command}/.test(event.data.commands.at(-1))) event.stopImmediatePropagation();
  });`;
  const body = deaf + readFileSync(`${SITE}/worker.mjs`, "utf8");
  const answer = (route) => route.fulfill({ body, contentType: "text/javascript" });
  return context.route("**/worker.mjs", answer, options);
}

// For tests that do not look at them, these would keep a processor busy all the time.
const skipLongThought = (tab) => stall(tab, "(odds|hint time)");

// On a busy machine, even a small solution may take so long that it waits to be asked for.
async function solved(page) {
  await eventually(async () => {
    if (await page.isVisible("#exact")) await page.click("#exact");
    assert.match(await page.textContent("#basis"), /^Exact/);
  });
}

async function paste(page, text) {
  await page.click("#setup");
  await page.fill("#paste", text);
  await page.click("#apply");
}

pageTest("a mistake really puts the game there, to try a move or play on", {}, async (tab) => {
  await skipLongThought(tab);
  const page = await playing(tab, { play: MOVES });
  const { lines, accuracy } = nativeReply(`new 42 play=${MOVES}`, "review 1");
  await says(page, new RegExp(`^Accuracy ${accuracy / 10}%, with .* tiles fell`), "verdict");
  const listed = await page.locator("#mistakes b").allTextContents();
  assert.deepEqual(listed, listed.toSorted(new Intl.Collator("en", { numeric: true }).compare));
  for (const { move, best, played, grade, board } of lines) {
    const title = `Move ${move + 1}: ${WORDS[best]}, not ${WORDS[played]}`;
    await page.getByRole("button", { name: new RegExp(`^${title} An? ${grade}: it cost`) }).click();
    const words = `^${WORDS[played]} was played here: an? ${grade}. ${WORDS[best]} was better.$`;
    await says(page, new RegExp(words, "i"));
    await shows(page, `42 play=${MOVES.slice(0, move)}`);
    assert.deepEqual(await tiles(page), board);
    assert.ok(await page.isVisible(`#arrow[data-move=${best}]`));
    assert.ok((await isOnScreen(page, "#continue")) && (await isOnScreen(page, "#board")));
  }
  const { move, best } = lines.at(-1);
  const before = MOVES.slice(0, move);
  await page.click(`#try-${best}`);
  await shows(page, `42 play=${before}${best}`);
  await eventually(() => assert.match(page.url(), new RegExp(`&at=${move + 1}&`)));
  await page.reload();
  await page.click("#return");
  await press(page, "r u u");
  await shows(page, `42 play=${before.slice(0, -1)}`);
  await page.click("#graph", { position: { x: 1, y: 30 } });
  await shows(page, "42");
  await page.locator("#dots i").last().click({ force: true });
  await shows(page, `42 play=${MOVES.slice(0, lines[0].move)}`);

  await page.click("#continue");
  await press(page, keysOf(lines[0].best));
  const play = MOVES.slice(0, lines[0].move) + lines[0].best;
  await shows(page, `42 play=${play}`);
  const both = [gameText({ play: MOVES }), gameText({ play, marks: "hr" })];
  assert.deepEqual(await savedGames(page), both.sort());
});

pageTest("a position is set up by tapping, and its chances are exact", {}, async (tab) => {
  const page = await tab.visit(`#${gameText({ size: "2x2", cells: "1100" })}`);
  await page.click("#setup");
  await page.selectOption("#columns", "3");
  await page.click("#clear");
  await page.click("#apply");
  await says(page, /Tap a cell/, "problem");
  const cell = (i) => page.locator("#grid button").nth(i).click();
  for (const i of [0, 0, 4]) await cell(i);
  await page.click("#palette >> text=/^32$/");
  await cell(5);
  await page.fill("#four", "50");
  await page.selectOption("#goal", "128");
  await page.click("#apply");
  await has(page, [
    [4, 0, 0],
    [0, 2, 32],
  ]);

  for (const goal of [128, 64]) {
    if (goal === 64) await page.selectOption("#target", "64");
    await solved(page);
    const exact = nativeReply("new board=4,0,0/0,2,32 four=50", `solve goal=${goal}`);
    for (const [move, word] of Object.entries(WORDS)) {
      const shown = await percentIn(page, `#try-${move} small`);
      assert.ok(Math.abs(shown - exact[word] / 1e4) < 0.06, `${word}: ${shown}`);
    }
  }
  await eventually(() => assert.match(page.url(), /size=2x3.*four=50&goal=128&cells=200015/));
  await page.reload();
  await has(page, [
    [4, 0, 0],
    [0, 2, 32],
  ]);
});

pageTest(
  "a large board's chance is an estimate, and any action interrupts it",
  DESKTOP,
  async (tab) => {
    // Every game from here is won or lost within a few moves, so the estimate is quick.
    const board = "8,16,8,16/32,64,32,64/8,256,128,16/256,64,2,2";
    await stall(tab, "hint", { times: 1 });
    const started = tab.context.waitForEvent("requestfinished", (it) =>
      it.url().endsWith("worker.mjs"),
    );
    const page = await tab.visit(`#${gameText({ size: "2x2", cells: "1100" })}`);
    await started;
    await paste(page, `new board=${board} goal=512`);
    const { chance, low, high, games } = nativeReply(`new board=${board}`, "odds goal=512");
    const interval = `${Math.floor(low / 1e4)}% to ${Math.ceil(high / 1e4)}%`;
    await says(page, new RegExp(`${interval}, from ${games.toLocaleString("en")} games`), "basis");
    assert.equal(await page.textContent("#chance"), `about ${Math.round(chance / 1e4)}%`);

    const depth = (await page.textContent("#depth")).match(/\d+/)[0];
    const hint = nativeReply(`new board=${board}`, `hint depth=${depth}`);
    assert.equal(await page.textContent(`#try-${hint.move} b`), "best");
    assert.equal(await page.textContent("#try-U b"), "–");
  },
);

pageTest("a rough estimate shows while the full one is on its way", PHONE, async (tab) => {
  await stall(tab, "odds goal=2048$");
  const page = await tab.visit(`#${gameText({ cells: "9987000000000001" })}`);
  await says(page, /^Likely .* from 16 games/, "basis");
  assert.match(await page.textContent("#chance.busy"), /^about \d+%$/);
});

pageTest("a solution that takes long waits to be asked for", PHONE, async (tab) => {
  await stall(tab, "solve", { times: 1 });
  const page = await tab.visit(`#${gameText({ size: "2x2", cells: "1100" })}`);
  await says(page, /^Likely/, "basis");
  await page.click("#exact");
  await says(page, /^Exact/, "basis");
  assert.equal(await page.textContent("#chance"), "100%");
});

pageTest("a board, a game or a link can be pasted", {}, async (tab) => {
  await skipLongThought(tab);
  const page = await tab.visit(`#${gameText({ size: "2x2", cells: "1100" })}`);
  for (const [text, game] of [
    ["2\t\t4\r\n\t16\t\r\n", "board=2,0,4/0,16,0"],
    ["new board=2,0/0,4 play=L@0,1:2,D@0,1:4", "board=2,0/0,4 play=L@0,1:2,D@0,1:4"],
    [`See (https://example.org/${OLD_LINK}).`, "42"],
  ]) {
    await paste(page, text);
    await shows(page, game);
  }
  await says(page, /^Accuracy/, "verdict");
  await paste(page, "2,3/<b>4</b>,8");
  await says(page, /^This is no board or game: .*3/, "problem");
});

pageTest("a review grades a large board, and says when a game is too long", PHONE, async (tab) => {
  await skipLongThought(tab);
  // Left leaves one cell, where only a 4 lets the game go on.
  const cells = "1426458641137533643214311";
  const page = await tab.visit(`#${gameText({ size: "5x5", cells, play: "L", at: 0 })}`);
  await page.click("#analyse");
  await says(page, /^Accuracy [\d.]+%, with 1 blunder\.$/, "verdict");
  assert.match(await page.textContent("#mistakes"), /^Move 1: right, not left A blunder/);
  assert.ok(!(await page.isVisible("#chart")));
  await says(page, /^The engine’s order/, "depth");
  await page.goto(`${tab.site.url}#${gameText({ size: "8x8", play: "LDRU".repeat(40000) })}`);
  await page.click("#analyse");
  await says(page, /^No review: .*160000/, "verdict");
});

pageTest("a long review shows its progress", DESKTOP, async (tab) => {
  // The worker reports 600 moves of 1,500, and then never finishes.
  const body = `onmessage = () => postMessage({ progress: { done: 600, total: 1500 } });`;
  const answer = (route) => route.fulfill({ body, contentType: "text/javascript" });
  await tab.context.route("**/worker.mjs", answer);
  const page = await playing(tab, { play: MOVES });
  await eventually(async () => assert.equal(await page.getAttribute("#reviewing", "value"), "0.4"));
  assert.ok(await page.isVisible("#reviewing"));
});

pageTest(
  "a finished game goes on the leaderboard, where it can be watched",
  SERVED,
  async (tab) => {
    const name = `<b>Bob</b> "B"`;
    const body = JSON.stringify({ name: "Zoë", seed: "42", four: 50, play: "LDRU" });
    const headers = { "content-type": "application/json" };
    await fetch(`${tab.site.url}api/submit`, { method: "POST", headers, body });
    const page = await playing(tab, { play: MOVES.slice(0, -1) });
    await press(page, keysOf(MOVES.at(-1)));
    await page.click("#enter");
    await page.fill("#name", "x".repeat(65));
    await page.click("#send");
    await says(page, /^Not added: .*64/, "standing");
    await page.fill("#name", "");
    await page.keyboard.type(`${name}\n`);
    await says(page, /^You are number 1 of 1!$/, "standing");
    assert.equal(await page.textContent("#entries bdi"), name);
    assert.match(native("top", "--scores", tab.site.scores), /score=556 .* name=<b>Bob<\/b> "B"\n/);

    await press(page, "Escape");
    await page.waitForSelector("#enter", { state: "hidden" });
    await page.click("#leaderboard");
    assert.ok(!(await page.isVisible("#entry")), "it is not offered twice");
    await page.selectOption("#tables", { index: 0 });
    await says(page, /^Nobody/, "count");
    await page.selectOption("#tables", "4x4 50");
    await page.selectOption("#period", "week");
    await page.click("#entries >> text=Zoë");
    await says(page, /Zoë.*50% fours/);
    await press(page, "End");
    await shows(page, "42 four=50 play=LDRU");

    await page.click("#leaderboard");
    await says(page, /Zoë/, "entries");
    assert.deepEqual(
      [await page.inputValue("#period"), await page.textContent("#standing")],
      ["week", ""],
    );
    await press(page, "Escape");

    await page.goBack();
    await shows(page, `42 play=${MOVES}`);
    await tab.site.kill();
    await page.click("#leaderboard");
    await says(page, /the server does not answer/, "count");
  },
);

pageTest(
  "a game that had help is not offered, even after a reload",
  { ...SERVED, ...DESKTOP },
  async (tab) => {
    await skipLongThought(tab);
    const page = await tab.visit();
    const asked = answering(page, true);
    async function hintOnOwnLink() {
      await page.click("#share");
      const link = await page.inputValue("#link");
      await press(page, "Escape");
      await page.goto(link);
      await says(page, /^A shared game/);
      await press(page, "h");
      await says(page, /^Hint/);
      await page.click("#leave");
    }
    for (const [help, reason] of [
      [() => press(page, "u r"), /A move was undone/],
      [() => press(page, "h"), /The engine gave advice/],
      [() => press(page, "p"), /Autoplay has moved/],
      [() => page.click("#analyse").then(() => page.click("#leave")), /The engine gave advice/],
      [hintOnOwnLink, /The engine gave advice/],
    ]) {
      await press(page, "n a s d w");
      await page.click("#leaderboard");
      assert.ok(await page.isVisible("#entry"));
      await press(page, "Escape");
      await help();
      await page.waitForFunction(() => sessionStorage["2048-engine/1/tab-game"].includes("marks"));
      await page.reload();
      await page.click("#leaderboard");
      await says(page, reason, "standing");
      assert.ok(!(await page.isVisible("#entry")));
      await press(page, "Escape");
    }
    assert.equal(asked.length, 2);
  },
);
