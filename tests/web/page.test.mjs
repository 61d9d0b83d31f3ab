// The page in Chromium, with real keys and touches. The expected boards come from the native
// engine. Tests wait for what they expect, never for a length of time.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { encode } from "../../examples/web/games.mjs";
import { PHONE, startBrowser } from "./browser.mjs";
import { nativeReply, ROOT } from "./common.mjs";

const { browser, url, stop } = await startBrowser();
after(stop);

const PATIENCE = 60000;
const sample = (name) => readFileSync(`${ROOT}tests/samples/${name}`, "utf8").trim();
// Seed 42, with the first legal move each time until the game is over.
const LINK = new URL(sample("web-link-1.txt")).hash;
let MOVES = "";
for (let legal; (legal = nativeReply(`new 42 play=${MOVES || "-"}`).legal);) MOVES += legal[0];

// A browser profile of its own for one test, which fails if a script throws.
async function profile(t, options = {}) {
  const context = await browser.newContext({ viewport: { width: 800, height: 500 }, ...options });
  const errors = [];
  context.setDefaultTimeout(PATIENCE);
  context.on("weberror", (error) => errors.push(error.error()));
  t.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  return context;
}

async function visit(context, hash = "") {
  const page = await context.newPage();
  await page.goto(url + hash);
  await page.waitForSelector(".tile");
  return page;
}

async function playSeed42(context) {
  const page = await visit(context, LINK);
  await page.press("#challenge", "Enter");
  return page;
}

async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

async function eventually(check) {
  for (const end = Date.now() + PATIENCE; ; await sleep(20)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

const says = (page, pattern, id = "message") =>
  eventually(async () => assert.match(await page.textContent(`#${id}`), pattern));

// The board as the eye gets it: each tile's number, by its place on the screen.
const tiles = (page) =>
  page.evaluate(() => {
    const cells = [...document.querySelectorAll(".cell")];
    const shown = [...document.querySelectorAll(".tile:not(.consumed)")];
    const tileOn = (cell) =>
      shown.find(
        (tile) => tile.offsetTop === cell.offsetTop && tile.offsetLeft === cell.offsetLeft,
      );
    const tops = [...new Set(cells.map((cell) => cell.offsetTop))];
    const rows = tops.map((top) => cells.filter((cell) => cell.offsetTop === top));
    return rows.map((row) => row.map((cell) => Number(tileOn(cell)?.textContent ?? 0)));
  });

async function shows(page, game) {
  const { board, score } = nativeReply(`new ${game}`);
  await eventually(async () => assert.deepEqual(await tiles(page), board));
  assert.equal(await page.textContent("#score"), String(score));
}

const savedGames = (page) =>
  page.evaluate(() =>
    Object.keys(localStorage)
      .filter((key) => key.includes("/game/"))
      .map((key) => localStorage[key])
      .sort(),
  );

test("arrows, WASD, undo and redo play the engine's game, and a reload resumes it", async (t) => {
  const page = await playSeed42(await profile(t));
  await press(page, "ArrowLeft ArrowDown ArrowRight ArrowUp a s Shift+D w Control+a");
  await shows(page, "42 play=LDRULDRU");
  await press(page, "u u u r");
  await page.reload();
  await shows(page, "42 play=LDRULD");
  await page.click("#redo");
  await page.click("#redo");
  await shows(page, "42 play=LDRULDRU");
  assert.equal(await page.textContent("#best"), await page.textContent("#score"));
  await press(page, "u u a r");
  await page.reload();
  await shows(page, "42 play=LDRULDL");
  assert.equal((await savedGames(page)).length, 1);
});

test("tiles slide from where they were, and a held key does not wait for them", async (t) => {
  const page = await playSeed42(await profile(t));
  const session = await page.context().newCDPSession(page);
  await session.send("Animation.enable");
  await session.send("Animation.setPlaybackRate", { playbackRate: 0 });
  // With time stopped, each cell shows the tile that stood there before the move.
  const seen = () =>
    page.$$eval(".cell", (cells) => {
      const visible = [...document.querySelectorAll(".tile")].filter((tile) =>
        tile.checkVisibility({ visibilityProperty: true }),
      );
      const place = (square) =>
        Object.values(square.getBoundingClientRect().toJSON()).map(Math.round).join();
      return cells.map((cell) =>
        Number(visible.find((tile) => place(tile) === place(cell))?.textContent ?? 0),
      );
    });
  let played = "";
  for (const [move, key] of Object.entries({ L: "a", D: "s", R: "d", U: "w" })) {
    await press(page, key);
    assert.deepEqual(await seen(), nativeReply(`new 42 play=${played || "-"}`).board.flat());
    played += move;
  }
  for (let repeat = 0; repeat < 10; repeat++) await page.keyboard.down("ArrowLeft");
  await shows(page, "42 play=LDRULLLLLLLLLL");

  await page.emulateMedia({ reducedMotion: "reduce" });
  await press(page, "s");
  assert.equal(await page.evaluate(() => document.getAnimations().length), 0);
  assert.deepEqual(await seen(), nativeReply("new 42 play=LDRULLLLLLLLLLD").board.flat());
});

test("on a phone, each swipe is one move, all sizes fit, and the dark setting is followed", async (t) => {
  const page = await playSeed42(await profile(t, PHONE));
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints });
  const box = await page.locator("#board").boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  // Left, down, right, up, and then a tap that slips.
  for (const [dx, dy] of [
    [-40, 9],
    [9, 40],
    [40, -9],
    [0, -40],
    [-2, 0],
  ]) {
    await touch("touchStart", { x, y });
    for (const step of [1, 2, 3]) await touch("touchMove", { x: x + step * dx, y: y + step * dy });
    await touch("touchEnd");
  }
  await shows(page, "42 play=LDRU");

  for (const [rows, columns] of [
    [3, 4],
    [8, 8],
  ]) {
    await page.selectOption("#size", `${rows}x${columns}`);
    const board = await tiles(page);
    assert.deepEqual([board.length, board[0].length], [rows, columns]);
    const undo = await page.locator("#undo").boundingBox();
    assert.ok(undo.y + undo.height <= PHONE.viewport.height);
    assert.equal(
      await page.evaluate(() => document.documentElement.scrollWidth),
      PHONE.viewport.width,
    );
  }
  const red = () =>
    page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  assert.ok((await red()) > 200);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.ok((await red()) < 50);
});

test("a screen reader gets the board as a table, buttons to move, and each move's result", async (t) => {
  const page = await playSeed42(await profile(t));
  await page.getByRole("button", { name: "Move left" }).dispatchEvent("click");
  await says(page, /^New 4 at row 2, column 1\. Score 0\.$/, "spoken");
  assert.match(
    await page.getByRole("table").ariaSnapshot(),
    /row "2 empty empty empty"[^]*row "4 empty/,
  );
  await press(page, "a");
  await says(page, /^Nothing moves left/, "spoken");
  await press(page, "b");
  await says(page, /^Row 1: 2, empty, empty, empty\. Row 2: 4, empty/, "spoken");
  assert.equal(await page.evaluate(() => document.activeElement.role), "application");
});

test("two tabs that go on from one game keep both, and an idle tab undoes nothing", async (t) => {
  const context = await profile(t);
  const first = await playSeed42(context);
  await press(first, "a s");
  const [second, idle] = [await visit(context), await visit(context)];
  await shows(second, "42 play=LD");
  await press(first, "d w");
  await press(second, "w");
  await idle.close();
  await Promise.all([first.reload(), second.reload()]);
  await shows(first, "42 play=LDRU");
  await shows(second, "42 play=LDU");
  await eventually(async () => assert.equal((await savedGames(second)).length, 2));
  await second.click("#games");
  await second.click("text=8 points in 4 moves");
  await shows(second, "42 play=LDRU");
});

test("the daily challenge is seeded by the local date, and is resumed", async (t) => {
  const context = await profile(t, { timezoneId: "Pacific/Auckland" });
  await context.clock.setFixedTime("2026-12-31T20:00:00Z");
  const page = await visit(context);
  await page.click("#daily");
  await press(page, "a s d n n");
  await page.click("#daily");
  await shows(page, "20270101 play=LDR");
  assert.equal((await savedGames(page)).length, 1);
});

test("a hint and autoplay are the engine's moves, and autoplay sets no best score", async (t) => {
  const page = await playSeed42(await profile(t));
  await press(page, "a s h");
  await page.waitForSelector(`#arrow[data-move=${nativeReply("new 42 play=LD", "hint").move}]`);
  await page.selectOption("#pause", "Fast");
  await press(page, "p");
  await says(page, /^\d{2,}/, "score");
  await press(page, "p");
  const moves = Number((await savedGames(page))[0].match(/moves=(\d+)/)[1]);
  let played = "LD";
  while (played.length < moves) played += nativeReply(`new 42 play=${played}`, "hint").move;
  await shows(page, `42 play=${played}`);
  assert.equal(await page.textContent("#best"), "0");
});

test("the game goes on while the worker thinks, and a late hint is dropped", async (t) => {
  const context = await profile(t);
  const held = new Promise((resolve) => context.route("**/worker.mjs", resolve));
  const page = await playSeed42(context);
  await press(page, "h a s d");
  await shows(page, "42 play=LDR");
  await page.evaluate(() => {
    window.hints = 0;
    const observer = new MutationObserver((changes) => (window.hints += changes.length));
    observer.observe(document.getElementById("arrow"), { attributes: true });
  });
  await press(page, "h");
  await (await held).continue();
  await page.waitForSelector(`#arrow[data-move=${nativeReply("new 42 play=LDR", "hint").move}]`);
  assert.equal(await page.evaluate(() => window.hints), 1);
});

test("after a game, each mistake is shown on the board, and play can go on from it", async (t) => {
  const page = await playSeed42(await profile(t));
  await press(page, [...MOVES].map((move) => ({ L: "a", R: "d", U: "w", D: "s" })[move]).join(" "));
  await says(page, /556 points in 73 moves/);
  const { lines, agreed } = nativeReply(`new 42 play=${MOVES}`, "review 5");
  await says(page, new RegExp(`agrees with ${agreed} of 73 moves`), "verdict");
  assert.equal(lines.length, 5);
  for (const [i, mistake] of lines.entries()) {
    await page.locator("#mistakes button").nth(i).click();
    assert.deepEqual(await tiles(page), mistake.board);
    assert.ok(await page.isVisible(`#arrow[data-move=${mistake.best}]`));
    await says(
      page,
      new RegExp(`^Move ${mistake.move + 1}: .* ${(mistake.loss / 1000).toFixed(1)} moves`),
    );
  }
  await page.click("#retry");
  await shows(page, `42 play=${MOVES.slice(0, lines[4].move) || "-"}`);
  assert.equal((await savedGames(page)).length, 2);
});

test("a review shows no cost where values have no unit, and says if a game is too long", async (t) => {
  const page = await visit(await profile(t));
  async function watchToTheEnd(size, rounds) {
    const { play } = nativeReply(`new 1 size=${size} play=${"LDRU".repeat(rounds)}`, "export");
    const { score } = nativeReply(`new 1 size=${size} play=${play}`);
    await page.goto(`${url}#${encode({ size, seed: "1", play, score })}`);
    await page.locator("#position:visible").press("End");
  }
  await watchToTheEnd("5x5", 1000);
  await says(page, /^(Move \d+: \w+ was better than \w+\.){5}$/, "mistakes");
  await page.click("#leave");
  await watchToTheEnd("5x8", 40000);
  await says(page, /^No review: this game is too long\.$/, "verdict");
});

test("a link holds the game, and watching it leaves one's own game alone", async (t) => {
  const page = await playSeed42(await profile(t));
  await press(page, "a s d w a u");
  await page.click("#share");
  // L, D, R is 0 * 16 + 3 * 4 + 1 = 13, which is N; U, L, L is 32, which is g.
  assert.equal(
    await page.inputValue("#link"),
    `${url}#v=1&size=4x4&seed=42&play=Ng&moves=4&score=8`,
  );
  await press(page, "Escape");

  const saved = await savedGames(page);
  await page.goto(url + LINK);
  await says(page, /shared game: 556 points in 73 moves/);
  await press(page, "ArrowRight ArrowRight ArrowRight ArrowLeft");
  await shows(page, `42 play=${MOVES.slice(0, 2)}`);
  await page.fill("#position", "68");
  await page.click("text=Watch");
  await shows(page, `42 play=${MOVES}`);
  await page.click("text=Back to my game");
  await shows(page, "42 play=LDRU");
  assert.deepEqual(
    [await savedGames(page), await page.textContent("#best"), page.url()],
    [saved, "12", url],
  );
});

test("a damaged link gets a message, in which its text stays text", async (t) => {
  const page = await playSeed42(await profile(t));
  await press(page, "a");
  for (const [hash, reason] of [
    [LINK.slice(0, 40), /no “moves”, so it may be cut short/],
    [LINK.slice(0, -1), /do not lead to its score/],
    [LINK.replace("v=1", "v=2"), /newer version/],
    [LINK.replace("42", "43"), /do not lead to its score/],
    [LINK.replace("moves=73", "moves=7"), /does not hold 7 moves/],
    [LINK.replace("4x4", "9x9"), /size/],
    [LINK.replace("42", "42%0Aquit"), /its seed is “42\nquit”/],
    [LINK.replace("42", "<b>bold</b>%"), /its seed is “<b>bold<\/b>%”/],
  ]) {
    await page.goto(url + hash);
    await says(page, reason);
    assert.equal(await page.locator("#message *").count(), 0);
    await shows(page, "42 play=L");
  }
});

test("the sample of saved data opens whole", async (t) => {
  const stored = JSON.parse(sample("web-storage-1.json"));
  const localStorage = Object.entries(stored).map(([name, value]) => ({ name, value }));
  const origins = [{ origin: new URL(url).origin, localStorage }];
  const page = await visit(await profile(t, { storageState: { cookies: [], origins } }));
  await shows(page, "42 play=LDR");
  await says(page, /^556$/, "best");
  for (const [title, game] of [
    ["4x4, 556 points in 73 moves", `42 play=${MOVES}`],
    ["3x4, 4 points in 3 moves", "18446744073709551615 size=3x4 play=LUR"],
  ]) {
    await page.click("#games");
    await page.click(`#list >> text=${title}`);
    await shows(page, game);
  }
  await says(page, /Autoplay has moved/);
  assert.deepEqual(await page.evaluate(() => ({ ...window.localStorage })), stored);
});

test("a damaged save is reported and kept, and full storage is reported", async (t) => {
  const page = await playSeed42(await profile(t));
  await page.evaluate(() => (localStorage[localStorage.key(0)] = "v=1&size=4x"));
  await page.reload();
  await says(page, /saved game cannot be opened: its size is “4x”/);
  assert.ok((await savedGames(page)).includes("v=1&size=4x"));

  await page.goto(url + LINK);
  await page.press("#challenge", "Enter");
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage[size] = "x".repeat(size);
      } catch {
        // It is too full for this size; a smaller one may still fit.
      }
    }
  });
  await press(page, "a s");
  await says(page, /storage is full/);
  await shows(page, "42 play=LD");
});

test("the class of client.mjs works in a browser", async (t) => {
  const page = await visit(await profile(t));
  const reply = await page.evaluate(async () => {
    const { Engine } = await import("./client.mjs");
    const engine = new Engine(import("./engine.mjs"));
    await engine.new(42);
    return engine.move("LDRU");
  });
  assert.deepEqual(reply, nativeReply("new 42", "move LDRU"));
});
