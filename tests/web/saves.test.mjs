// Tests the web page's saved games and links. No game may be lost, and whatever any release stored
// must still open.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeLink } from "../../examples/web/game.mjs";
import { answering, DESKTOP, exportFile, fillStorage, gameText, importFile } from "./browser.mjs";
import { isOnScreen, keysOf, listedGames, makeRoom, MOVES, OLD_LINK } from "./browser.mjs";
import { pageTest, PHONE, playing, press, reload, says, shows } from "./browser.mjs";
import { storedGames, titleOf } from "./browser.mjs";
import { eventually, nativeReply, sample } from "./common.mjs";

const LINK = new URL(sample("web-link-2.txt")).hash;
const LINKED = "7 size=2x3 four=50 goal=64 board=2,2,0/0,8,0 score=16 play=L@0,2:4";

const store = (page, entries) =>
  page.evaluate((all) => void Object.assign(localStorage, all), entries);
const stored = (page) => page.evaluate(() => ({ ...localStorage }));

async function resume(page, title) {
  await page.click("#games");
  await page.click(`#list >> text=${title}`);
}

const lists = (page, ...plays) =>
  eventually(async () =>
    assert.deepEqual(
      (await listedGames(page)).filter((title) => !/ 0 moves/.test(title)),
      plays.map((play) => titleOf(`42 play=${play}`)).sort(),
    ),
  );

async function remove(page, title) {
  answering(page, true);
  await page.click("#games");
  await page.getByRole("button", { name: `Delete: ${title}` }).click();
  await press(page, "Escape");
}

pageTest("a saved game is kept when another tab takes its moves back", DESKTOP, async (tab) => {
  const first = await playing(tab);
  await press(first, keysOf(MOVES.slice(0, 20)));
  const second = await tab.visit();
  await press(second, `${"u ".repeat(19)}s d`);
  await press(first, "n");
  await first.close();
  await lists(second, MOVES.slice(0, 20), "LDR");
});

pageTest(
  "a game that a second tab has shown is kept when the first tab takes its moves back",
  DESKTOP,
  async (tab) => {
    const first = await playing(tab);
    await press(first, keysOf(MOVES.slice(0, 20)));
    const second = await tab.visit();
    await second.close();
    await press(first, `${"u ".repeat(19)}s d`);
    await lists(first, MOVES.slice(0, 20), "LDR");
  },
);

pageTest("a reload follows another tab's moves, but not its autoplay", DESKTOP, async (tab) => {
  const idle = await playing(tab, { play: "LD" });
  const other = await tab.visit();
  await press(other, "d w");
  await lists(other, "LDRU");
  await reload(idle);
  await shows(idle, "42 play=LDRU");
  await press(other, "p");
  await says(other, /^Autoplay has moved/);
  await press(other, "b");
  await reload(idle);
  await shows(idle, "42 play=LDRU");
});

pageTest("a tab that comes back into sight catches up with its game", DESKTOP, async (tab) => {
  const forgotten = await playing(tab, { play: "LD" });
  await press(await tab.visit(), "d w");
  await lists(forgotten, "LD", "LDRU");
  await forgotten.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await shows(forgotten, "42 play=LDRU");
});

pageTest("a game that was deleted in another tab does not come back", DESKTOP, async (tab) => {
  const idle = await playing(tab, { play: "LD" });
  await press(idle, "d w");
  const other = await tab.visit();
  await press(other, "n");
  await remove(other, titleOf("42 play=LDRU"));
  await eventually(async () => assert.equal((await storedGames(idle)).length, 1));
  await reload(idle);
  await lists(idle);
});

pageTest(
  "with full storage the page warns, loses no game, and saves when there is room",
  PHONE,
  async (tab) => {
    const page = await playing(tab, { play: "L" });
    const other = await tab.visit();
    await press(page, "s");
    await fillStorage(page);
    await press(page, "d w");
    await says(page, /^8$/, "best");
    assert.ok((await storedGames(page)).includes(gameText({ play: "LD" })));
    assert.ok(await page.isVisible("#warning"));
    const isWarned = await page.evaluate(() => {
      const event = { preventDefault() {} };
      return (onbeforeunload(event), event.returnValue);
    });
    assert.equal(isWarned, true);

    await remove(other, titleOf("42 play=LD"));
    await fillStorage(other);
    answering(page, true);
    await reload(page);
    await shows(page, "42 play=LDRU");
    await page.click("#new");
    await lists(page, "LDRU");
    await makeRoom(page);
    await page.waitForSelector("#warning", { state: "hidden" });
    await lists(other, "L", "LDRU");
    await says(other, /^8$/, "best");
  },
);

pageTest("a game that only a tab of an older version held is saved", DESKTOP, async (tab) => {
  const page = await playing(tab, { play: "L" });
  const text = gameText({ play: "LDRU" });
  await page.evaluate((it) => (sessionStorage["2048-engine/1/tab-game"] = it), text);
  await reload(page);
  await shows(page, "42 play=LDRU");
  assert.deepEqual(await storedGames(page), [text]);
});

pageTest("with storage switched off, the game plays and says so", DESKTOP, async (tab) => {
  await tab.context.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, { get: () => JSON.parse("refused") });
    }
  });
  const page = await tab.visit(OLD_LINK);
  await page.click("#challenge");
  await press(page, "a s d w");
  await page.click("#analyse");
  await page.click("#leave");
  await shows(page, "42 play=LDRU");
  assert.equal(await page.textContent("#best"), "8");
  assert.ok(await page.isVisible("#warning"));
});

pageTest(
  "the Saved list marks its rows, and a bad choice there does not lose the current game",
  PHONE,
  async (tab) => {
    const page = await playing(tab, { play: "LDRU", at: 3 });
    const many = Array.from({ length: 30 }, (_, i) => [`2048-engine/1/game/${i}-b`, "v=1&size=4x"]);
    await store(page, {
      ...Object.fromEntries(many),
      "2048-engine/1/game/98-b": gameText({ play: MOVES }),
      "2048-engine/1/game/99-b": gameText({ seed: "20260101", play: "L" }),
    });
    await page.click("#games");
    await says(page, /^8 points in 4 moves Current.*Jan 1, 2026.*in 73 moves Finished/, "list");
    assert.ok(await isOnScreen(page, "#saved form button"));
    await page.click("text=An unreadable game");
    await says(page, /damaged/, "stored");
    await shows(page, "42 play=LDR");

    answering(page, true);
    await page.click("#list li >> text=Delete");
    await says(page, /^0 points in 0 moves Current/, "list");
    await press(page, "Escape a s");
    await reload(page);
    assert.ok(!(await storedGames(page)).some((text) => text.includes("seed=42&play=Ng")));
  },
);

pageTest("a damaged latest save is reported and kept", DESKTOP, async (tab) => {
  await store(await tab.visit(), { "2048-engine/1/game/9999999999999-a": "v=1&size=4x" });
  const page = await tab.visit();
  await says(page, /saved game cannot be opened: it is cut short or damaged/);
  assert.ok((await storedGames(page)).includes("v=1&size=4x"));
});

pageTest(
  "the Saved list replays only the games that are scrolled into view",
  DESKTOP,
  async (tab) => {
    const page = await playing(tab, { play: "L" });
    const games = Array.from({ length: 60 }, (_, seed) => [
      `2048-engine/1/game/${seed}-b`,
      gameText({ seed: `${seed}`, size: "2x2", play: "LDRU".repeat(20) }),
    ]);
    await store(page, Object.fromEntries(games));
    await page.click("#games");
    await says(page, /Finished/, "list li:nth-child(2)");
    assert.doesNotMatch(await page.textContent("#list li:last-child"), /Finished/);
    await page.hover("#list");
    await page.mouse.wheel(0, 10000);
    await says(page, /Finished/, "list li:last-child");
  },
);

pageTest(
  "the page asks for persistent storage, and exports and imports its saved games",
  DESKTOP,
  async (tab) => {
    const page = await playing(tab, { play: MOVES.slice(0, 20) });
    await page.evaluate(() => ((navigator.storage.persist = async () => (window.asked = true)), 0));
    await press(page, `${keysOf(MOVES[20])} n`);
    await page.waitForFunction(() => window.asked);
    await page.click("#games");
    const file = await exportFile(page);
    const { score } = nativeReply(`new 42 play=${MOVES.slice(0, 21)}`);

    await page.evaluate(() => localStorage.clear());
    await says(page, /^0$/, "best");
    const entries = Object.entries(JSON.parse(file));
    const whole = JSON.stringify(
      Object.fromEntries(entries.filter(([, it]) => !/moves=0/.test(it))),
    );
    const damaged = JSON.stringify({
      "2048-engine/1/best/4x4": "Infinity",
      "2048-engine/1/best/3x3": "-5",
      "2048-engine/1/game/1-a": gameText({ play: "LDRU" }).slice(0, -1),
      "2048-engine/1/game/2-a": "v=1&size=4x4&seed=42&play=Ng&moves=4&score=9000",
      "2048-engine/1/game/3-a": null,
    });
    for (const [text, message] of [
      [file.slice(0, 50), /cannot be imported: it is not a whole file/],
      [`\ufeff${whole.replaceAll(",", ",\r\n")}`, /^Added 1 game\.$/],
      [damaged, /^Added 0 games\. Left out, as damaged or from a newer version: 5\.$/],
      [whole, /^Added 0 games\. Already here: 1/],
    ]) {
      await importFile(page, text);
      await says(page, message, "stored");
    }
    assert.equal(await page.textContent("#best"), String(score));
    await press(page, "Escape");
    await lists(page, MOVES.slice(0, 21));
  },
);

pageTest(
  "the page opens the stored samples of saved data, and leaves them unchanged",
  DESKTOP,
  async (tab) => {
    const page = await tab.visit();
    const [one, two] = [1, 2].map((format) => JSON.parse(sample(`web-storage-${format}.json`)));
    await store(page, one);
    await page.click("#games");
    await importFile(page, JSON.stringify(two));
    await says(page, /^Added 2 games/, "stored");
    await press(page, "Escape");
    for (const [title, game, best] of [
      ["2x3, 50% fours", LINKED, "0"],
      ["4x4, 50% fours", "42 four=50 play=LDRU", "16"],
      ["556 points in 73 moves", `42 play=${MOVES}`, "556"],
      ["8 points in 4 moves 4x4 ·", "42 play=LDR", "556"],
      ["4 points in 3 moves 3x4", "18446744073709551615 size=3x4 play=LUR", "0"],
    ]) {
      await resume(page, title);
      await shows(page, game);
      assert.equal(await page.textContent("#best"), best);
    }
    await says(page, /Autoplay has moved/);
    const now = await stored(page);
    assert.deepEqual({ ...now, ...one, ...two }, now);
    assert.equal((await storedGames(page)).length, 5);
  },
);

pageTest(
  "a shared link holds the whole game, and watching one leaves one's own game alone",
  DESKTOP,
  async (tab) => {
    const page = await playing(tab, { play: "LDRUL", at: 4 });
    await page.click("#share");
    // L, D, R is 0 * 16 + 3 * 4 + 1 = 13, which is N; U, L, L is 32, which is g.
    const link = /#v=2&size=4x4&seed=42&play=Ng&moves=4&score=8&at=0&check=[0-9a-f]{8}$/;
    assert.match(await page.inputValue("#link"), link);
    await page.check("#here");
    assert.match(await page.inputValue("#link"), /&at=4&/);
    await press(page, "Escape");

    const saved = await storedGames(page);
    await page.goto(`${tab.site.url}${OLD_LINK}).`);
    await says(page, /shared game.*556 points in 73 moves/);
    await press(page, "ArrowRight ArrowRight ArrowRight ArrowLeft");
    await says(page, /^After move 2 of 73$/, "number");
    await page.getByRole("button", { name: "Next" }).click();
    await page.press("#position", "ArrowRight");
    await page.press("#position", "r");
    await shows(page, `42 play=${MOVES.slice(0, 5)}`);
    await press(page, "End u u u");
    await page.click("#auto");
    await shows(page, `42 play=${MOVES}`);
    await page.click("#leave");
    await shows(page, "42 play=LDRU");
    assert.deepEqual([await storedGames(page), page.url()], [saved, tab.site.url]);
  },
);

pageTest(
  "a shared link opens at its move, with its rules and position, and can be played on",
  PHONE,
  async (tab) => {
    const page = await tab.visit(LINK);
    await shows(page, LINKED);
    await page.click("#continue");
    await press(page, "w");
    await page.reload();
    await shows(page, `${LINKED}U`);
    assert.equal(await page.textContent("#best"), "0");
  },
);

pageTest(
  "the page explains a damaged link in plain words, and keeps the current game",
  DESKTOP,
  async (tab) => {
    const page = await playing(tab, { play: "L" });
    for (const [hash, reason] of [
      ["#v=", /cut short or damaged\.$/],
      [OLD_LINK.replace("v=1", "v=3"), /newer version/],
      [OLD_LINK.replace("42", "43"), /do not lead to its score/],
      [OLD_LINK.replace("42", "42%0Aquit"), /cut short or damaged\.$/],
      [OLD_LINK.replace("4x4", "9x9"), /size/],
      [OLD_LINK.replace("Bgg&", "Bgh&"), /cut short or damaged\.$/],
    ]) {
      await page.goto(tab.site.url + hash);
      await says(page, reason);
      await shows(page, "42 play=L");
    }
  },
);

test("a link opens whatever punctuation follows it, and never with a letter changed or cut", () => {
  const text = LINK.slice(1);
  for (const link of [text, OLD_LINK.slice(1)]) {
    for (const tail of [".", ")", "),", "%22", "%E3%80%82", "!?", "%20thanks", "'s"]) {
      assert.deepEqual(decodeLink(link + tail), decodeLink(link));
    }
  }
  for (let i = 0; i < text.length; i++) {
    assert.throws(() => decodeLink(text.slice(0, i)));
    for (const letter of [..."01aZ"].filter((it) => it !== text[i])) {
      assert.throws(() => decodeLink(text.slice(0, i) + letter + text.slice(i + 1)), undefined, i);
    }
  }
});
