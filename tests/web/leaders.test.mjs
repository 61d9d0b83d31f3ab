// Tests the web page's leaderboard: its tables, which games may be added, and what happens when the
// server does not answer.
import assert from "node:assert/strict";
import { answering, DESKTOP, enter, gameText, isOnScreen, keysOf, MOVES } from "./browser.mjs";
import { pageTest, PHONE, pick, playing, press, reload, says, shows } from "./browser.mjs";
import { skipLongThought, titleOf } from "./browser.mjs";
import { eventually, native, sample, startServer } from "./common.mjs";

const ON_DESKTOP = { host: startServer, ...DESKTOP };
const ON_PHONE = { host: startServer, ...PHONE };

const submitted = ({ site }, lines) =>
  native(lines.join("\n"), "--scores", site.scores, "--strict");
const stored = ({ site }) => native("top 100", "--scores", site.scores);

async function add(page, name) {
  await enter(page, "#name", name);
  await page.click("#send");
}

async function isOffered(page) {
  await page.click("#leaderboard:visible, #enter:visible");
  await page.waitForSelector("#leaders[open]");
  const answer = (await page.isVisible("#entry")) || (await page.textContent("#standing"));
  await press(page, "Escape");
  return answer;
}

pageTest(
  "the page adds a finished game to the leaderboard once, and keeps the chosen period",
  ON_DESKTOP,
  async (tab) => {
    const name = `<b>Bob</b> "B"`;
    const page = await playing(tab, { play: MOVES.slice(0, -1) });
    await press(page, keysOf(MOVES.at(-1)));
    await page.click("#games");
    await says(page, /Finished Not sent/, "list");
    await press(page, "Escape");
    await page.click("#enter");
    await pick(page, "#period", "Today");
    await add(page, "x".repeat(65));
    await says(
      page,
      /^Your game of 556 points is not added: .*64 characters, not 65\.$/,
      "standing",
    );
    await add(page, name);
    await says(page, /^Your game of 556 points is added\. You are number 1 of 1 /, "standing");
    assert.equal(await page.textContent("#entries bdi"), name);
    assert.equal(await page.inputValue("#period"), "day");
    assert.match(stored(tab), /score=556 .* name=<b>Bob<\/b> "B"\n/);

    await reload(page);
    assert.equal(await isOffered(page), "Your game is on the leaderboard.");
    await page.click("#games");
    await says(page, /Finished 4x4/, "list");
  },
);

pageTest(
  "the page's leaderboard shows a player in 61st place their row, and has daily tables",
  ON_PHONE,
  async (tab) => {
    await tab.context.clock.setFixedTime("2027-01-01T12:00:00");
    const better = Array.from({ length: 60 }, (_, i) => `submit Player ${i}`);
    submitted(tab, [`new 20261231 play=${MOVES}`, ...better]);
    const page = await playing(tab, { play: "LDRU" });
    await page.click("#leaderboard");
    await add(page, "Ann");
    await says(page, /^61Ann/, "entries li:last-child");
    assert.ok(await isOnScreen(page, "#entries li:last-child"));

    await pick(page, "#tables", "Daily game");
    await says(page, /^Nobody/, "count");
    await pick(page, "#day", "Yesterday");
    await says(page, /^60 players/, "count");
    await page.click("#entries button");
    await says(page, /Player 0.*Daily game of Dec 31, 2026/);
    await page.click("#leaderboard");
    await says(page, /^60 players/, "count");
  },
);

pageTest(
  "the page gives up on a server that hangs, and sends the game later",
  ON_PHONE,
  async (tab) => {
    await tab.context.clock.install();
    const page = await playing(tab, { play: "LDRU" });
    tab.site.child.kill("SIGSTOP");
    await page.click("#leaderboard");
    await add(page, "Ann");
    assert.ok(await page.isDisabled("#send"));
    await page.clock.fastForward(9000);
    await says(page, /not added yet: the server does not answer\. It will be sent/, "standing");
    await says(page, /^No table: the server does not answer/, "count");
    assert.ok(await page.isEnabled("#send"));

    await press(page, "Escape n");
    tab.site.child.kill("SIGCONT");
    await page.clock.fastForward(30000);
    await says(page, /^Your game of 8 points is added/);
    assert.match(stored(tab), /name=Ann\nok entries=1 /);
  },
);

pageTest(
  "a late answer from the leaderboard names its game, and leaves the next game alone",
  ON_DESKTOP,
  async (tab) => {
    await tab.context.clock.install();
    const page = await playing(tab, { play: "LDRU" });
    await page.clock.pauseAt(Date.now() + 600000);
    tab.site.child.kill("SIGSTOP");
    await page.click("#leaderboard");
    await add(page, "Ann");
    await press(page, "Escape n a s d w");
    await page.click("#leaderboard");
    assert.ok(await page.isEnabled("#send"));
    tab.site.child.kill("SIGCONT");
    await says(page, /^Your game of 8 points is added/, "standing");
    assert.ok(await page.isVisible("#entry"));
  },
);

pageTest(
  "a game that is added to the leaderboard offline is sent later, even after a reload",
  { ...ON_DESKTOP, serviceWorkers: "allow" },
  async (tab) => {
    const page = await playing(tab, { play: MOVES });
    await eventually(async () =>
      assert.ok(await page.evaluate(() => navigator.serviceWorker.controller)),
    );
    await tab.site.kill();
    await page.click("#enter");
    await add(page, "Ann");
    await says(page, /It will be sent later/, "standing");
    await reload(page);
    await says(page, /^Waiting to be sent$/, "enter");
    await startServer(tab.t, { PORT: new URL(tab.site.url).port, SCORES: tab.site.scores });
    await reload(page);
    await says(page, /^Your game of 556 points is added/);
    assert.match(stored(tab), /name=Ann\nok entries=1 /);
  },
);

pageTest(
  "advice or a move taken back bars a seed from the leaderboard in every tab",
  ON_DESKTOP,
  async (tab) => {
    await skipLongThought(tab);
    const [page, other] = [await tab.visit(), await tab.visit()];
    const asked = answering(other, true);
    for (const [i, [help, reason]] of [
      [() => press(other, "u s a d w"), /^A move was taken back/],
      [() => press(other, "h").then(() => says(other, /^Hint/)), /^The engine gave advice/],
      [() => other.click("#analyse").then(() => other.click("#leave")), /^The engine gave advice/],
    ].entries()) {
      const cell = { seed: `${i + 1}`, size: "8x8" };
      await page.goto(`${tab.site.url}#${gameText(cell)}`);
      await page.click("#challenge");
      await press(page, "a s d w");
      assert.equal(await isOffered(page), true);
      await other.click("#games");
      await other.click("#list li:nth-child(2) button");
      await help();
      await eventually(async () => assert.match(`${await isOffered(page)}`, /cannot be added/));
      assert.match(await isOffered(other), reason);
    }
    assert.equal(asked.length, 1);
  },
);

pageTest(
  "setting up a position, or an undo and redo, does not bar a game from the leaderboard",
  ON_DESKTOP,
  async (tab) => {
    const page = await playing(tab, { play: MOVES.slice(0, -1) });
    await pick(page, "#size", "Set up…");
    assert.equal(await page.textContent("#grid"), "", "the own position is not offered");
    await enter(page, "#paste", "2,2/0,4");
    await page.click("#apply");
    await says(page, /is best/, "depth");
    await page.click("#leave");
    await press(page, `u r ${keysOf(MOVES.at(-1))} u u r ${keysOf(MOVES.at(-1))}`);
    await page.click("#analyse");
    await page.click("#leave");
    await shows(page, `42 play=${MOVES}`);
    assert.equal(await isOffered(page), true);

    // Even a move that is really taken back leaves the finished game to be sent.
    await press(page, "u s");
    await page.click("#games");
    await says(page, /in 73 moves Finished Not sent/, "list");
  },
);

pageTest(
  "analysing another's daily game bars one's own from the leaderboard, as does a second try",
  ON_DESKTOP,
  async (tab) => {
    await skipLongThought(tab);
    await tab.context.clock.setFixedTime("2027-01-01T12:00:00");
    const page = await tab.visit(`#${gameText({ seed: "20270101", play: "LDRU" })}`);
    const asked = answering(page, true);
    await page.click("#analyse");
    await page.click("#leave");
    await page.click("#daily");
    await press(page, "a s");
    assert.match(await isOffered(page), /^The engine gave advice/);
    assert.match(asked.join(), /^With the engine’s advice, your daily game/);

    await tab.context.clock.setFixedTime("2027-01-02T12:00:00");
    await page.click("#daily");
    await press(page, "a s");
    answering(page, false);
    await press(page, "h p");
    const other = await tab.visit();
    await press(other, "d w a s d w");
    assert.equal(await isOffered(other), true);
    await press(page, "w a");
    await says(page, /^Daily game of Jan 2, 2027, another try/);
    assert.equal(await isOffered(other), true);
  },
);

pageTest(
  "the page reads the stored sample of sent, waiting and barred games",
  ON_DESKTOP,
  async (tab) => {
    const page = await tab.visit();
    const records = JSON.parse(sample("web-storage-3.json"));
    await page.evaluate((all) => void Object.assign(localStorage, all), records);
    await reload(page);
    await says(page, /^Your game of \d+ points is added/);
    assert.match(stored(tab), /seed=2 name=Ann\nok entries=1 /);
    for (const [seed, standing] of [
      [3, /^The engine gave advice/],
      [1, /^Your game is on the leaderboard/],
    ]) {
      const game = `${seed} play=${seed === 1 ? "LDRULDRU" : "LDRU"}`;
      await page.click("#games");
      await page.click(`#list >> text=${titleOf(game)}`);
      await shows(page, game);
      assert.match(await isOffered(page), standing);
    }
  },
);
