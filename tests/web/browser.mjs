// Starts a headless Chromium, and has what the tests of the page share. The boards that they expect
// come from the native engine.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { decodeLink, encode, USUAL } from "../../examples/web/game.mjs";
import { eventually, launch, nativeReply, PATIENCE, sample, SITE, startHost } from "./common.mjs";

export const SCREENS = {
  desktop: { viewport: { width: 1000, height: 640 } },
  phone: { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true },
};

// Seed 42, with the first legal move each time until the game is over: 556 points in 73 moves.
export const OLD_LINK = new URL(sample("web-link-1.txt")).hash;
export const MOVES = decodeLink(OLD_LINK.slice(1)).game.play;

let launched;
after(async () => (await launched)?.close());

// A browser profile of its own for one test, which fails if a script throws.
export async function profile(t, options) {
  const context = await (await (launched ??= launch())).newContext(options);
  const errors = [];
  context.setDefaultTimeout(PATIENCE);
  context.on("weberror", (error) => errors.push(error.error()));
  t.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  return context;
}

export const DESKTOP = { screens: ["desktop"] };
export const PHONE = { screens: ["phone"] };

// The body gets visit(hash), which opens a tab. `host` may start another kind of server. On a phone,
// page.click is a tap.
export function pageTest(name, { screens = Object.keys(SCREENS), host, ...options }, body) {
  for (const screen of screens) {
    test(`${name} (${screen})`, async (t) => {
      const site = await (host ?? startHost)(t);
      // Animations without a GPU, and keeping files for offline use, would take much of the time.
      const quick = { reducedMotion: "reduce", serviceWorkers: "block" };
      const context = await profile(t, { ...quick, ...SCREENS[screen], ...options });
      async function visit(hash = "") {
        const page = await context.newPage();
        if (SCREENS[screen].hasTouch) page.click = page.tap;
        await page.goto(site.url + hash);
        await page.waitForSelector(".tile");
        return page;
      }
      await body({ t, site, context, visit });
    });
  }
}

// The text of a link or a save. Moves that change nothing are left out of it.
export function gameText({ at, ...fields }) {
  const { seed = "42", size, four, cells, play } = { ...USUAL, ...fields };
  const start = cells ? `cells=${cells} score=${fields.base ?? 0}` : "";
  const command = `new ${seed} size=${size} four=${four} ${start} play=${play || "-"}`;
  const [{ score }, played] = [nativeReply(command), nativeReply(command, "export").play];
  return encode({
    game: { ...USUAL, seed, ...fields, play: played, score },
    at: at ?? played.length,
  });
}

// Opens a tab whose latest save is this game.
export async function playing({ context, visit }, fields = {}) {
  await context.addInitScript((text) => {
    if (location.hostname && !localStorage.seeded) localStorage["2048-engine/1/game/1-a"] = text;
    if (location.hostname) localStorage.seeded = true;
  }, gameText(fields));
  return visit();
}

// A page fetches its engine after it has loaded, and throws if the test's host has gone by then.
export async function reload(page) {
  await page.reload();
  await page.waitForSelector(".tile");
}

export async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

// Opens a menu, and chooses from it. The list is a window of the browser's, which only keys reach.
export async function pick(page, menu, label) {
  const labels = await page.locator(`${menu} option`).allTextContents();
  const steps = labels.indexOf(label) - (await page.$eval(menu, (it) => it.selectedIndex));
  assert.ok(labels.includes(label), `${menu} has no ${label}`);
  await page.click(menu);
  await page.waitForSelector(`${menu}:open`);
  await press(page, `${(steps > 0 ? "ArrowDown " : "ArrowUp ").repeat(Math.abs(steps))}Enter`);
}

// Replaces a field's text, as pasting does.
export async function enter(page, field, text) {
  await page.click(field);
  await press(page, "ControlOrMeta+a Backspace");
  if (text) await page.keyboard.insertText(text);
}

export async function importFile(page, text) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("#import")]);
  await chooser.setFiles({ name: "a.json", mimeType: "", buffer: Buffer.from(text) });
}

export async function exportFile(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#export")]);
  return readFileSync(await download.path(), "utf8");
}

export async function swipe(page, { x, y }, [dx, dy]) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await touch("touchStart", { x, y });
  for (const step of [1, 2, 3]) await touch("touchMove", { x: x + step * dx, y: y + step * dy });
  await touch("touchEnd");
}

export async function centreOf(page, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

// Workers work at this command until it is cancelled. With `times`, only so often.
export function stall({ context }, command, { times = Infinity } = {}) {
  const deaf = `let stalls = 0;
  addEventListener("message", async (event) => {
    if (!/^${command}/.test(event.data.commands.at(-1)) || ++stalls > ${times}) return;
    event.stopImmediatePropagation();
    while (await fetch(event.data.flag).catch(() => false)) await new Promise((go) => setTimeout(go, 50));
    postMessage({ reply: '{"ok":false,"error":"stopped","message":""}' });
  });`;
  const body = deaf + readFileSync(`${SITE}/worker.mjs`, "utf8");
  const answer = (route) => route.fulfill({ body, contentType: "text/javascript" });
  return context.route("**/worker.mjs", answer);
}

// For tests that do not look at it, the estimate would keep a processor busy all the time.
export const skipLongThought = (tab) => stall(tab, "odds");

export const keysOf = (moves) =>
  [...moves].map((move) => ({ L: "a", R: "d", U: "w", D: "s" })[move]).join(" ");

export const says = (page, pattern, id = "message") =>
  eventually(async () => assert.match(await page.textContent(`#${id}`), pattern));

// The board as the eye gets it: each tile's number, by its place on the screen.
export const tiles = (page) =>
  page.evaluate(() => {
    const cells = [...document.querySelectorAll(".cell")];
    const shown = [...document.querySelectorAll(".tile:not(.consumed)")];
    const tileOn = (cell) =>
      shown.find((it) => it.offsetTop === cell.offsetTop && it.offsetLeft === cell.offsetLeft);
    const tops = [...new Set(cells.map((cell) => cell.offsetTop))];
    const rows = tops.map((top) => cells.filter((cell) => cell.offsetTop === top));
    return rows.map((row) => row.map((cell) => Number(tileOn(cell)?.textContent ?? 0)));
  });

export async function shows(page, game) {
  const { board, score } = nativeReply(`new ${game}`);
  await eventually(async () => assert.deepEqual(await tiles(page), board));
  assert.equal(await page.textContent("#score"), String(score));
}

export const storedGames = (page) =>
  page.evaluate(() =>
    Object.keys(localStorage)
      .filter((key) => key.includes("/game/"))
      .map((key) => localStorage[key])
      .sort(),
  );

// The rows of Saved, each as "556 points in 73 moves", in alphabetical order.
export async function listedGames(page) {
  await page.click("#games");
  const titles = await page.locator("#list b").allTextContents();
  await press(page, "Escape");
  return titles.sort();
}

export const titleOf = (game) => {
  const { score, moves } = nativeReply(`new ${game}`);
  return `${score.toLocaleString("en")} points in ${moves} move${moves === 1 ? "" : "s"}`;
};

export const fillStorage = (page) =>
  page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage[`filler ${size} ${localStorage.length}`] = "x".repeat(size);
      } catch {
        // It is too full for this size; a smaller one may still fit.
      }
    }
  });

export const makeRoom = (page) =>
  page.evaluate(() => {
    for (const key of Object.keys(localStorage)) if (/^filler/.test(key)) delete localStorage[key];
  });

// Answers each of the page's questions, and collects them.
export function answering(page, isYes) {
  const asked = [];
  page.removeAllListeners("dialog");
  page.on("dialog", (box) => (asked.push(box.message()), isYes ? box.accept() : box.dismiss()));
  return asked;
}

export async function isOnScreen(page, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  const screen = page.viewportSize();
  return x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height;
}
