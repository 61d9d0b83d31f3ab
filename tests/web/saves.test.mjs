// Saves and links: nothing is lost, and all that was ever stored opens.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { decodeLink } from "../../examples/web/game.mjs";
import { answering, gameText, isOnScreen, keysOf, MOVES, OLD_LINK, pageTest } from "./browser.mjs";
import { playing, press, reload, savedGames, says, shows } from "./browser.mjs";
import { eventually, sample } from "./common.mjs";

const DESKTOP = { screens: ["desktop"] };
const LINK = new URL(sample("web-link-2.txt")).hash;
const LINKED = "7 size=2x3 four=50 goal=64 board=2,2,0/0,8,0 score=16 play=L@0,2:4";

const store = (page, entries) =>
  page.evaluate((all) => void Object.assign(localStorage, all), entries);
const stored = (page) => page.evaluate(() => ({ ...localStorage }));

async function resume(page, title) {
  await page.click("#games");
  await page.click(`#list >> text=${title}`);
}

const fillStorage = (page) =>
  page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage[size] = "x".repeat(size);
      } catch {
        // It is too full for this size; a smaller one may still fit.
      }
    }
  });

pageTest("two tabs that go on from one game keep both", DESKTOP, async (tab) => {
  const first = await playing(tab, { play: "LD" });
  const [second, idle] = [await tab.visit(), await tab.visit()];
  await press(first, "d w");
  await press(second, "w");
  await eventually(async () => assert.equal((await savedGames(idle)).length, 2));
  await Promise.all([first, second, idle].map((page) => page.reload()));
  await shows(first, "42 play=LDRU");
  await shows(second, "42 play=LDU");
  await idle.waitForSelector(".tile");
  // The idle tab follows one of them, and adds no game.
  await eventually(async () => assert.equal((await savedGames(idle)).length, 2));
});

pageTest("an idle tab keeps its position, unless its game was deleted", DESKTOP, async (tab) => {
  const idle = await playing(tab, { play: MOVES.slice(0, 20) });
  const other = await tab.visit();
  await press(other, `${"u ".repeat(18)}${keysOf("UDUD")} n`);
  await eventually(async () => assert.equal((await savedGames(idle)).length, 2));
  await idle.reload();
  await shows(idle, `42 play=${MOVES.slice(0, 20)}`);

  answering(other, true);
  await eventually(async () => assert.equal((await savedGames(other)).length, 3));
  await other.click("#games");
  await other.getByRole("button", { name: /^Delete: .* 20 moves/ }).click();
  await eventually(async () => assert.equal((await savedGames(idle)).length, 2));
  await reload(idle);
  assert.equal((await savedGames(idle)).length, 2);
});

pageTest("with full storage it warns, asks first, and saves as soon as it can", {}, async (tab) => {
  const page = await playing(tab, { play: "L" });
  await fillStorage(page);
  await press(page, "s d h");
  await says(page, /^Hint/);
  assert.ok(await page.isVisible("#warning"));
  const asked = answering(page, false);
  await page.click("#new");
  await page.click("#daily");
  await page.selectOption("#size", "3x3 10");
  await eventually(() => assert.equal(asked.length, 3));
  await shows(page, "42 play=LDR");

  answering(page, true);
  await page.reload();
  await shows(page, "42 play=LDR");
  assert.ok(await page.isVisible("#warning"));
  await page.evaluate(() => localStorage.removeItem(2 ** 22));
  await page.waitForSelector("#warning", { state: "hidden" });
  assert.deepEqual(await savedGames(page), [gameText({ play: "LDR", marks: "h" })]);
});

pageTest("with storage switched off, the game plays and says so", DESKTOP, async (tab) => {
  await tab.context.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, { get: () => JSON.parse("refused") });
    }
  });
  const page = await tab.visit(OLD_LINK);
  await page.click("#challenge");
  await press(page, "a s");
  await page.click("#analyse");
  await page.click("#leave");
  await shows(page, "42 play=LD");
  assert.ok(await page.isVisible("#warning"));
});

pageTest("Saved marks its rows, and no choice there costs the current game", {}, async (tab) => {
  const page = await playing(tab, { play: "LDRU", at: 3 });
  const many = Array.from({ length: 30 }, (_, i) => [`2048-engine/1/game/${i}-b`, "v=1&size=4x"]);
  await store(page, {
    ...Object.fromEntries(many),
    "2048-engine/1/game/98-b": gameText({ play: MOVES }),
    "2048-engine/1/game/99-b": gameText({ seed: "20260101", play: "L" }),
  });
  await page.click("#games");
  const rows = await page.locator("#list li > :first-child").allTextContents();
  assert.match(rows[0], /^0 points in 3 moves Current/);
  assert.match(rows[1], /Daily game of Jan 1, 2026/);
  assert.match(rows[2], /^556 points in 73 moves Finished/);
  assert.ok(await isOnScreen(page, "#saved form button"));
  await page.click("text=An unreadable game");
  await says(page, /damaged/, "stored");
  await shows(page, "42 play=LDR");

  answering(page, true);
  await page.click("#list li >> text=Delete");
  await says(page, /^0 points in 0 moves Current/, "list");
  await press(page, "Escape a s");
  await reload(page);
  assert.ok(!(await savedGames(page)).some((text) => text.includes("seed=42&play=Ng")));
});

pageTest("a damaged latest save is reported and kept", DESKTOP, async (tab) => {
  await store(await tab.visit(), { "2048-engine/1/game/9999999999999-a": "v=1&size=4x" });
  const page = await tab.visit();
  await says(page, /saved game cannot be opened: it is cut short or damaged/);
  assert.ok((await savedGames(page)).includes("v=1&size=4x"));
});

pageTest("it asks for lasting storage, and exports and imports all games", {}, async (tab) => {
  const page = await playing(tab, { play: MOVES.slice(0, 20) });
  await page.evaluate(() => ((navigator.storage.persist = async () => (window.asked = true)), 0));
  await press(page, keysOf(MOVES[20]));
  await page.waitForFunction(() => window.asked);
  await page.click("#games");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#export")]);
  const file = readFileSync(await download.path(), "utf8");
  const { seeded, ...before } = await stored(page);
  assert.deepEqual([seeded, JSON.parse(file)], ["true", before]);

  await page.evaluate(() => localStorage.clear());
  for (const [text, message] of [
    [file.slice(0, 50), /cannot be imported: it is not a whole file/],
    [`\ufeff${file.replaceAll("\n", "\r\n")}`, /^Added 1 game\.$/],
    [file, /^Added 0 games\. Already here: 1/],
  ]) {
    await page.setInputFiles("#file", { name: "a.json", mimeType: "", buffer: Buffer.from(text) });
    await says(page, message, "stored");
  }
  assert.deepEqual(await stored(page), before);
});

pageTest("the samples of saved data open whole, and stay as they are", DESKTOP, async (tab) => {
  const page = await tab.visit();
  const [one, two] = [1, 2].map((format) => JSON.parse(sample(`web-storage-${format}.json`)));
  await store(page, one);
  await page.click("#games");
  await page.setInputFiles("#file", {
    name: "a",
    mimeType: "",
    buffer: Buffer.from(JSON.stringify(two)),
  });
  await says(page, /^Added 2 games/, "stored");
  await press(page, "Escape");
  for (const [title, game, best] of [
    ["2x3, 50% fours", LINKED, "0"],
    ["4x4, 50% fours", "42 four=50 play=LDRU", "16"],
    ["556 points in 73 moves", `42 play=${MOVES}`, "556"],
    ["0 points in 3 moves 4x4", "42 play=LDR", "556"],
    ["4 points in 3 moves 3x4", "18446744073709551615 size=3x4 play=LUR", "0"],
  ]) {
    await resume(page, title);
    await shows(page, game);
    assert.equal(await page.textContent("#best"), best);
  }
  await says(page, /Autoplay has moved/);
  assert.deepEqual(await stored(page), { ...one, ...two });
});

pageTest("a link holds the game, and watching it leaves one's own alone", {}, async (tab) => {
  const page = await playing(tab, { play: "LDRUL", at: 4 });
  await page.click("#share");
  // L, D, R is 0 * 16 + 3 * 4 + 1 = 13, which is N; U, L, L is 32, which is g.
  const link = /#v=2&size=4x4&seed=42&play=Ng&moves=4&score=8&at=0&check=[0-9a-f]{8}$/;
  assert.match(await page.inputValue("#link"), link);
  await page.check("#here");
  assert.match(await page.inputValue("#link"), /&at=4&/);
  await press(page, "Escape");

  const saved = await savedGames(page);
  await page.goto(`${tab.site.url}${OLD_LINK}).`);
  await says(page, /shared game.*556 points in 73 moves/);
  await press(page, "ArrowRight ArrowRight ArrowRight ArrowLeft");
  await says(page, /^After move 2 of 73$/, "number");
  await page.getByRole("button", { name: "Next" }).click();
  await page.press("#position", "ArrowRight");
  await page.press("#position", "r");
  await shows(page, `42 play=${MOVES.slice(0, 5)}`);
  await page.fill("#position", "70");
  await page.click("#auto");
  await shows(page, `42 play=${MOVES}`);
  await page.click("#leave");
  await shows(page, "42 play=LDRU");
  assert.deepEqual([await savedGames(page), page.url()], [saved, tab.site.url]);
});

pageTest(
  "a link opens at its move, with its odds and position, and play goes on",
  {},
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

pageTest("a damaged link gets plain words", DESKTOP, async (tab) => {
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
});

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
