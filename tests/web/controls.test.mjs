// Uses every control of the web page, with real clicks on a desktop and real taps on a phone.
import assert from "node:assert/strict";
import { answering, enter, exportFile, importFile, listedGames, MOVES } from "./browser.mjs";
import { pageTest, pick, playing, press, says, shows, skipLongThought } from "./browser.mjs";
import { tiles } from "./browser.mjs";
import { eventually, nativeReply, startServer } from "./common.mjs";

const after = (moves) => `42 play=${MOVES.slice(0, moves) || "-"}`;
const hasRows = (page, ...lengths) =>
  eventually(async () =>
    assert.deepEqual(
      (await tiles(page)).map((row) => row.length),
      lengths,
    ),
  );

async function close(page, dialog) {
  await page.click(`${dialog} form[method=dialog] button`);
  await page.waitForSelector(dialog, { state: "hidden" });
}

async function tourOwnGame(page) {
  await page.click("#undo");
  await shows(page, after(72));
  await page.click("#redo");
  await page.click("#enter");
  await enter(page, "#name", "Ann");
  await page.click("#send");
  await says(page, /Ann/, "entries");
  await pick(page, "#tables", "Daily game");
  await pick(page, "#day", "Yesterday");
  await says(page, /^Nobody/, "count");
  await pick(page, "#tables", "4x4");
  await pick(page, "#period", "This week");
  await says(page, /Ann/, "entries");
  await close(page, "#leaders");

  await page.click("#share");
  await page.click("#here");
  await page.click("#link");
  await page.click("#copy");
  await says(page, /copied/, "copied");
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /seed=42.*&at=73&/);
  await close(page, "#sharing");

  await page.click("#again");
  await shows(page, "42");
  await page.click("#hint");
  await page.waitForSelector(`#arrow[data-move=${nativeReply("new 42", "hint").move}]`);
  await pick(page, "#pause", "Fast");
  await page.click("#auto");
  await says(page, /^\d\d/, "score");
  await page.click("#auto");
  await says(page, /^Autoplay$/, "auto");
  await page.click("#daily");
  await says(page, /^Daily game/);
  await pick(page, "#size", "3x4");
  await hasRows(page, 4, 4, 4);
  await press(page, "a s d w");
  await page.click("#new");
  assert.equal((await tiles(page)).flat().filter(Boolean).length, 2);

  await page.click("#games");
  const file = await exportFile(page);
  await page.click("#list li:has-text('556 points') >> text=Delete");
  await importFile(page, file);
  await says(page, /^Added 1 game/, "stored");
  await close(page, "#saved");
  assert.ok((await listedGames(page)).includes("556 points in 73 moves"));
}

async function tourStudy(page) {
  const watchAnn = async () => {
    await page.click("#leaderboard");
    await pick(page, "#tables", "4x4");
    await page.click("#entries button");
    await says(page, /Ann/);
  };
  await watchAnn();
  await page.click("#next");
  await shows(page, after(1));
  await page.click("#position");
  await says(page, /^After move 3\d of 73/, "number");
  await press(page, "End");
  await page.click("#back");
  await shows(page, after(72));

  await page.click("#analyse");
  await page.click("#try-D");
  await shows(page, `${after(72)}D`);
  await page.click("#return");
  await shows(page, after(72));
  await page.click("#try-D");
  await page.click("#promote");
  await says(page, /no mistakes/, "verdict");
  await page.click("#continue");
  await page.waitForSelector("#new");
  await shows(page, `${after(72)}D`);
  await page.goBack();
  await says(page, /Ann/);
  await page.click("#challenge");
  await shows(page, "42");

  await page.click("#analyse");
  await page.click("#setup");
  await pick(page, "#rows", "2");
  await pick(page, "#columns", "3");
  await page.click("#clear");
  await page.click("#palette >> text=/^8$/");
  await page.click("#grid button >> nth=1");
  await enter(page, "#four", "0");
  await pick(page, "#goal", "16");
  await page.click("#apply");
  await shows(page, "board=0,8,0/0,0,0");
  await says(page, /^100% chance/, "chance");
  await pick(page, "#target", "256");
  await says(page, /^0% chance/, "chance");
  for (const move of "LRUD") {
    const board = move === "U" ? "0,0,0/0,8,0" : "0,8,0/0,0,0";
    await page.click("#setup");
    await enter(page, "#paste", `new 1 board=${board}`);
    await page.click("#apply");
    await page.click(`#try-${move}`);
    await shows(page, `1 board=${board} play=${move}`);
  }
  await page.click("#leave");
  await shows(page, "42");
}

const SETTINGS = { host: startServer, permissions: ["clipboard-read", "clipboard-write"] };

pageTest("every control of the web page has its effect", SETTINGS, async (tab) => {
  await skipLongThought(tab);
  const page = await playing(tab, { play: MOVES });
  answering(page, true);
  await page.evaluate(() => {
    const note = ({ target }) =>
      target.closest("button, input, select, textarea")?.classList.add("used");
    addEventListener("pointerdown", note, true);
  });
  await tourOwnGame(page);
  await tourStudy(page);
  // The buttons for a screen reader, and those that need a fault to show, have tests of their own.
  const unused = await page.$$eval(":is(button, input, select, textarea)[id]:not(.used)", (all) =>
    all.map(({ id }) => id),
  );
  assert.deepEqual(unused, ["L", "R", "U", "D", "exact", "retry", "file"]);
});
