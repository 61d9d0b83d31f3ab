// Tests the web page's analysis board and review. Expected values come from the native engine.
import assert from "node:assert/strict";
import { centreOf, DESKTOP, enter, gameText, isOnScreen, keysOf, MOVES } from "./browser.mjs";
import { OLD_LINK, pageTest, PHONE, pick, playing, press, says, shows } from "./browser.mjs";
import { skipLongThought, stall, storedGames, tiles } from "./browser.mjs";
import { eventually, nativeReply } from "./common.mjs";

const WORDS = { L: "left", R: "right", U: "up", D: "down" };

const percentIn = async (page, selector) => parseFloat(await page.textContent(selector));
const has = (page, board) => eventually(async () => assert.deepEqual(await tiles(page), board));

// Waits for the exact solution. On a busy machine even a small one may be so slow that the page
// offers a button for it instead, so this presses the button if it shows.
async function solved(page) {
  await eventually(async () => {
    if (await page.isVisible("#exact")) await page.click("#exact");
    assert.match(await page.textContent("#basis"), /^Exact/);
  });
}

async function paste(page, text) {
  await page.click("#setup");
  await enter(page, "#paste", text);
  await page.click("#apply");
}

pageTest(
  "choosing a mistake in the page's review goes to its position, to try a move or play on",
  PHONE,
  async (tab) => {
    await skipLongThought(tab);
    const page = await playing(tab, { play: MOVES });
    const { lines, accuracy } = nativeReply(`new 42 play=${MOVES}`, "review 1");
    await says(page, new RegExp(`^A move lost the game: .* Accuracy ${accuracy / 10}%`), "verdict");
    for (const { move, best, played, grade, board } of lines) {
      const title = `Move ${move + 1}: ${WORDS[played]} was an? ${grade}`;
      await page.getByRole("button", { name: new RegExp(`^${title} It cost`) }).click();
      const words = `^${WORDS[played]} was played here: an? ${grade}. ${WORDS[best]} was better.$`;
      await says(page, new RegExp(words, "i"));
      await shows(page, `42 play=${MOVES.slice(0, move)}`);
      assert.deepEqual(await tiles(page), board);
      await page.waitForSelector(`#try-${best}.best`);
      assert.ok(await page.isVisible(`#arrow[data-move=${best}]`));
      assert.ok((await isOnScreen(page, "#continue")) && (await isOnScreen(page, "#board")));
    }
    const { move, best } = lines.at(-1);
    const before = MOVES.slice(0, move);
    await page.click(`#try-${best}`);
    await shows(page, `42 play=${before}${best}`);
    assert.equal(await page.locator("#mistakes [aria-current=true]").count(), 0);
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
    assert.deepEqual(await storedGames(page), both.sort());
  },
);

pageTest(
  "a position is set up by tapping, and the analysis board gives its exact chances",
  PHONE,
  async (tab) => {
    const page = await tab.visit(`#${gameText({ size: "2x2", cells: "1100" })}`);
    await page.click("#setup");
    await pick(page, "#columns", "3");
    await page.click("#clear");
    await page.click("#apply");
    await says(page, /Tap a cell/, "problem");
    const cell = (i) => page.locator("#grid button").nth(i).click();
    for (const i of [0, 0, 4]) await cell(i);
    await page.click("#palette >> text=/^32$/");
    await cell(5);
    await enter(page, "#four", "");
    await page.click("#apply");
    await says(page, /^Fours must be a whole number/, "problem");
    await enter(page, "#four", "50");
    await pick(page, "#goal", "128");
    await page.click("#apply");
    await has(page, [
      [4, 0, 0],
      [0, 2, 32],
    ]);

    for (const goal of [128, 64]) {
      if (goal === 64) await pick(page, "#target", "64");
      await solved(page);
      const exact = nativeReply("new board=4,0,0/0,2,32 four=50", `solve goal=${goal}`);
      for (const [move, word] of Object.entries(WORDS)) {
        const shown = await percentIn(page, `#try-${move} b`);
        assert.ok(Math.abs(shown - exact[word] / 1e4) < 0.06, `${word}: ${shown}`);
      }
    }
    await eventually(() => assert.match(page.url(), /size=2x3.*four=50&goal=128&cells=200015/));
    await page.reload();
    await has(page, [
      [4, 0, 0],
      [0, 2, 32],
    ]);
  },
);

pageTest(
  "the analysis board estimates a large board's chance, and a paste interrupts its search",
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
    await says(
      page,
      new RegExp(`${interval}, going by ${games.toLocaleString("en")} games`),
      "basis",
    );
    assert.equal(await page.textContent("#chance"), `≈ ${Math.round(chance / 1e4)}% chance`);

    const hint = nativeReply(`new board=${board}`, "hint");
    assert.equal(await page.textContent(`#try-${hint.move} b`), "best");
    assert.equal(await page.textContent("#try-U b"), "–");
  },
);

pageTest(
  "the analysis board shows a rough estimate while the full one is on its way",
  PHONE,
  async (tab) => {
    await stall(tab, "odds goal=2048$");
    const page = await tab.visit(`#${gameText({ cells: "9987000000000001" })}`);
    await says(page, /^If the engine plays .* by 16 games/, "basis");
    assert.match(await page.textContent("#chance.busy"), /^≈ \d+% chance$/);
  },
);

pageTest("the analysis board offers a slow exact solution behind a button", PHONE, async (tab) => {
  await stall(tab, "solve", { times: 1 });
  const page = await tab.visit(`#${gameText({ size: "2x2", cells: "1100", goal: 8 })}`);
  await says(page, /^If the engine plays/, "basis");
  await page.click("#exact");
  await says(page, /^Exact/, "basis");
  assert.equal(await page.textContent("#chance"), "100% chance");
});

const BLOCK = "ba92678131542310";

pageTest(
  "the analysis board solves an endgame with ten free cells when asked",
  PHONE,
  async (tab) => {
    await skipLongThought(tab);
    const page = await tab.visit(`#${gameText({ cells: BLOCK })}`);
    await says(page, /by the engine’s estimate/, "depth");
    await page.click("#exact");
    const exact = nativeReply(`new cells=${BLOCK}`, "solve hold=6");
    await says(page, /best chance of another 64, .* exact/, "depth");
    assert.ok(Math.abs((await percentIn(page, "#try-D b")) - exact.down / 1e4) < 0.06);
    assert.ok(Math.abs((await percentIn(page, "#try-R b")) - exact.right / 1e4) < 0.06);
    assert.equal(await page.isVisible("#exact"), false);
  },
);

pageTest("a device with little memory is not offered an endgame's solution", PHONE, async (tab) => {
  await skipLongThought(tab);
  await tab.context.addInitScript(() =>
    Object.defineProperty(navigator, "deviceMemory", { value: 0.5 }),
  );
  const page = await tab.visit(`#${gameText({ cells: BLOCK })}`);
  await says(page, /by the engine’s estimate/, "depth");
  assert.equal(await page.isVisible("#exact"), false);
});

pageTest(
  "a board, a game or a link can be pasted into the analysis board",
  DESKTOP,
  async (tab) => {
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
    await says(page, /Accuracy/, "verdict");
    await paste(page, "2,3/<b>4</b>,8");
    await says(page, /^This is no board or game: .*3/, "problem");
  },
);

pageTest(
  "the page's review grades a large board, and says when a game is too long",
  PHONE,
  async (tab) => {
    await skipLongThought(tab);
    // Left leaves one cell, where only a 4 lets the game go on.
    const cells = "1426458641137533643214311";
    const page = await tab.visit(`#${gameText({ size: "5x5", cells, play: "L", at: 0 })}`);
    await page.click("#analyse");
    await says(page, /^Accuracy [\d.]+%, with 1 blunder\./, "verdict");
    assert.match(await page.textContent("#mistakes"), /^Move 1: left was a blunder/);
    assert.ok(!(await page.isVisible("#chart")));
    await says(page, /^Right is best/, "depth");
    assert.equal(await page.textContent("#try-L b"), "2nd");
    await page.goto(`${tab.site.url}#${gameText({ size: "8x8", play: "LDRU".repeat(40000) })}`);
    await page.click("#analyse");
    await says(page, /^No review: this game is too long for the engine\.$/, "verdict");
  },
);

pageTest("a long review on the page shows its progress", DESKTOP, async (tab) => {
  // The worker reports 600 moves of 1,500, and then never finishes.
  const body = `onmessage = () => postMessage({ progress: { done: 600, total: 1500 } });`;
  const answer = (route) => route.fulfill({ body, contentType: "text/javascript" });
  await tab.context.route("**/worker.mjs", answer);
  const page = await playing(tab, { play: MOVES });
  await eventually(async () => assert.equal(await page.getAttribute("#reviewing", "value"), "0.4"));
  assert.ok(await page.isVisible("#reviewing"));
});

pageTest(
  "the page's review says when a spawn lost the game, and its graph falls there",
  DESKTOP,
  async (tab) => {
    const play = "LDRU".repeat(200);
    const page = await playing(tab, { seed: "23", play });
    const { moves } = nativeReply(`new 23 play=${play}`);
    // A 2 in the same cell would have let the game go on.
    const { spawn } = nativeReply(`new 23 play=${play}`, "undo", "move D");
    const instead = nativeReply(`new 23 play=${play}`, "undo", `move D@${spawn.at}:2`);
    assert.deepEqual([spawn.tile, instead.state], [4, "playing"]);
    await says(
      page,
      new RegExp(`^An unlucky tile lost the game, after move ${moves}\\.`),
      "verdict",
    );
    assert.doesNotMatch(await page.textContent("#verdict"), /usual/);
    const isFilled = (x) => page.$eval("#curve", (it, at) => it.isPointInFill({ x: at, y: 50 }), x);
    assert.deepEqual([await isFilled(50), await isFilled(98)], [true, false]);
  },
);

pageTest("the page's review lists the worst moves in order of grade", DESKTOP, async (tab) => {
  const game = { seed: "5", size: "2x4", play: "LDRU".repeat(40) };
  const page = await playing(tab, game);
  const reviewed = nativeReply(`new 5 size=2x4 play=${game.play}`, "review");
  const grades = [
    ...Array(reviewed.blunders).fill("blunder"),
    ...Array(reviewed.mistakes).fill("mistake"),
    ...Array(reviewed.inaccuracies).fill("inaccuracy"),
  ];
  await says(page, /Accuracy/, "verdict");
  const titles = await page.locator("#mistakes b").allTextContents();
  const listed = titles.filter((it) => /^Move/.test(it)).map((it) => it.split(" ").at(-1));
  assert.deepEqual(listed, grades.slice(0, 5));
  assert.ok(new Set(listed).size > 1);
});

pageTest(
  "the analysis board marks one best move for the chosen goal, and the review agrees",
  DESKTOP,
  async (tab) => {
    const page = await tab.visit(`#${gameText({ size: "2x2", cells: "1100" })}`);
    await paste(page, "new board=32,32,32,4/64,32,16,128 goal=256");
    const named = async (move) => {
      await solved(page);
      await says(page, new RegExp(`^${WORDS[move]} (is|has the) best`, "i"), "depth");
      assert.deepEqual(await page.$$eval("#worth .best", (all) => all.map(({ id }) => id)), [
        `try-${move}`,
      ]);
      assert.equal(await page.getAttribute("#arrow", "data-move"), move);
    };
    const [forGoal, forScore] = ["goal=256", ""].map(
      (goal) => nativeReply("new board=32,32,32,4/64,32,16,128", `solve ${goal}`).move,
    );
    assert.notEqual(forGoal, forScore);
    await named(forGoal);
    await page.click(`#try-${forGoal}`);
    await page.click("#promote");
    await says(page, /Accuracy 100%, with no mistakes/, "verdict");
    await page.click("#back");
    await pick(page, "#target", "High score");
    await says(page, /^Points still to come/, "caption");
    await named(forScore);
  },
);

pageTest(
  "the analysis board calls a move that makes the goal best, though hint would wait",
  DESKTOP,
  async (tab) => {
    const cells = "aa31212312342340";
    assert.match(nativeReply(`new cells=${cells}`, "hint").move, /[UD]/);
    const page = await tab.visit(`#${gameText({ cells })}`);
    await says(page, /^(Left|Right) makes 2048 at once/, "depth");
    assert.equal(await page.textContent("#chance"), "100% chance");
    assert.equal(await page.textContent("#try-D b"), "not yet");
  },
);

pageTest(
  "the analysis board's controls stay in place, and a double tap presses only one",
  PHONE,
  async (tab) => {
    await skipLongThought(tab);
    const page = await tab.visit(`#${gameText({ play: MOVES, at: 72 })}`);
    await page.click("#analyse");
    const places = () =>
      Promise.all(["#continue", "#back", "#try-L", "#target"].map((id) => centreOf(page, id)));
    const before = await places();
    await says(page, /was better/);
    await page.waitForSelector("#worth .best");
    assert.deepEqual(await places(), before);
    await page.click("#worth .best");
    await page.waitForSelector("#return");
    assert.deepEqual(await places(), before);

    const board = await tiles(page);
    const { x, y } = await page.locator("#continue").boundingBox();
    // Both taps carry their own times, so that a busy machine cannot make them two single taps.
    const session = await page.context().newCDPSession(page);
    const now = Date.now() / 1000;
    for (const [i, type] of ["touchStart", "touchEnd", "touchStart", "touchEnd"].entries()) {
      const touchPoints = i % 2 ? [] : [{ x: x + 20, y: y + 20 }];
      await session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints,
        timestamp: now + i / 20,
      });
    }
    await page.click("#games");
    await has(page, board);
  },
);

pageTest(
  "the browser's Back leads from a shared game's analysis to watching that game",
  DESKTOP,
  async (tab) => {
    await skipLongThought(tab);
    const page = await playing(tab, { seed: "7", play: "L" });
    await page.goto(tab.site.url + OLD_LINK);
    await press(page, "r r r");
    await page.click("#analyse");
    await press(page, "r");
    await page.goBack();
    await says(page, /^A shared game/);
    await shows(page, `42 play=${MOVES.slice(0, 3)}`);
    await page.click("#share");
    await page.goBack();
    await shows(page, "7 play=L");
    assert.ok(!(await page.isVisible("#sharing")));
  },
);

pageTest(
  "the Try again button restores both review and analysis after a failed download",
  DESKTOP,
  async (tab) => {
    await skipLongThought(tab);
    const page = await playing(tab, { play: "LDRU" });
    tab.site.before = (path) => assert.notEqual(path, "engine.wasm");
    await page.click("#analyse");
    await says(page, /^No review: the engine did not arrive/, "verdict");
    await says(page, /^No analysis: the engine did not arrive/, "depth");
    tab.site.before = () => {};
    await page.click("#retry");
    await says(page, /^Accuracy/, "verdict");
    await says(page, /is best/, "depth");
    assert.ok(!(await page.isVisible("#retry")));
  },
);
