// Tests the web page's promise about saves: a game that any tab has shown stays whole until the
// player deletes it or plays on from it. Each test is a random sequence of what a player can do in
// two tabs.
//
// SEQUENCES=100 runs more of them. A failure prints its steps.
import assert from "node:assert/strict";
import { decode } from "../../examples/web/game.mjs";
import { answering, DESKTOP, fillStorage, gameText, importFile, makeRoom } from "./browser.mjs";
import { pageTest, press, reload, says } from "./browser.mjs";
import { eventually } from "./common.mjs";

const SEQUENCES = Number(process.env.SEQUENCES ?? 2);
const STEPS = 60;

const isAuto = (game) => game.marks.includes("a");
const startsWith = (whole, part) => whole.seed === part.seed && whole.play.startsWith(part.play);
const holds = (whole, part) => startsWith(whole, part) && isAuto(whole) === isAuto(part);

// Returns the game on the tab's board. It comes from the page's model, not from its saves.
const shownIn = (page) => page.evaluate(async () => (await import("./place.mjs")).place.game);

// The games that this tab can see: those that are stored, and those that wait in it for room.
async function keptFor(page) {
  const texts = await page.evaluate(() =>
    [
      ...Object.entries(localStorage),
      ...JSON.parse(sessionStorage["2048-engine/1/tab-unsaved"] ?? "[]"),
    ]
      .filter(([key]) => key.includes("game/"))
      .map(([, text]) => text),
  );
  return texts.map((text) => decode(text).game);
}

// Waits until each tab has seen the other's writes to storage. Tabs are separate processes, so a
// write takes a moment to arrive, and no real player is quicker than that.
async function settle(tabs) {
  const stamp = String(Math.random()).padEnd(30, "0");
  for (const [i, page] of tabs.entries()) {
    await page.evaluate(([key, text]) => localStorage.setItem(key, text), [`stamp ${i}`, stamp]);
  }
  for (const page of tabs) {
    await page.waitForFunction(
      (it) => localStorage["stamp 0"] === it && localStorage["stamp 1"] === it,
      stamp,
      { polling: 2 },
    );
  }
}

class Player {
  // The games that must still be saved, each as { game, by }. `by` is the tab that played the game,
  // as long as no other tab has shown it. That tab may replace the game by playing on from it.
  owed = [];
  steps = [];

  constructor(seed, tabs, visit) {
    Object.assign(this, { state: seed, tabs, visit });
  }

  // A number below `limit`, from Park and Miller's generator.
  below(limit) {
    this.state = (this.state * 48271) % 2147483647;
    return this.state % limit;
  }

  async play(page) {
    await press(
      page,
      Array.from({ length: 1 + this.below(5) }, () => "wasd"[this.below(4)]).join(" "),
    );
  }

  async undo(page) {
    await press(page, "u ".repeat(1 + this.below(6)).trim());
  }

  async branch(page) {
    await this.undo(page);
    await this.play(page);
  }

  async autoplay(page) {
    await press(page, "p");
    await says(page, /Autoplay has moved|Game over/);
    await press(page, "b");
  }

  async startNew(page) {
    await press(page, "n");
  }

  async reload(page) {
    await reload(page);
  }

  async resume(page) {
    await page.click("#games");
    const rows = page.locator("#list li > :first-child");
    // The first row is the game on the board, and the next is often the other tab's.
    const others = Math.min((await rows.count()) - 1, 1 + this.below(4));
    if (others > 0) return rows.nth(1 + this.below(others)).press("Enter");
    await press(page, "Escape n");
  }

  async close(page) {
    // The page warns that what waits for room will be lost, and the player heeds that.
    if (await page.isVisible("#warning")) await this.makeRoom(page);
    await page.close();
    const index = this.tabs.indexOf(page);
    this.tabs[index] = await this.visit();
  }

  // A third tab shows the game that has just been played, and is closed again.
  async look(page) {
    await this.play(page);
    await settle(this.tabs);
    const third = await this.visit();
    this.owed.push({ game: await shownIn(third) });
    await third.close();
    await settle(this.tabs);
    await this.branch(page);
  }

  async remove(page) {
    await page.click("#games");
    const buttons = page.locator("#list li > :last-child");
    const button = buttons.nth(this.below(await buttons.count()));
    const [score, moves] = (await button.getAttribute("aria-label")).match(/\d+/g).map(Number);
    const named = [...(await keptFor(page)), await shownIn(page)].filter(
      (game) => game.score === score && game.play.length === moves,
    );
    await button.press("Enter");
    await press(page, "Escape");
    this.owed = this.owed.filter(({ game }) => !named.some((it) => holds(it, game)));
  }

  async import(page) {
    const text = gameText({ seed: `${this.below(1000)}`, play: "LDRULDRU" });
    await page.click("#games");
    await importFile(page, JSON.stringify({ "2048-engine/1/game/5-a": text }));
    await says(page, /^Added/, "stored");
    if (/^Added 1/.test(await page.textContent("#stored")))
      this.owed.push({ game: decode(text).game });
    await press(page, "Escape");
  }

  async fillStorage(page) {
    await fillStorage(page);
  }

  async makeRoom(page) {
    await makeRoom(page);
    for (const tab of this.tabs) {
      await tab.evaluate(async () => (await import("./storage.mjs")).flush());
    }
  }

  async step() {
    const playing = ["play", "play", "play", "undo", "branch", "branch", "look", "autoplay"];
    const opening = ["reload", "resume", "resume", "close", "startNew"];
    const actions = [...playing, ...opening, "remove", "import", "fillStorage", "makeRoom"];
    const [action, index] = [actions[this.below(actions.length)], this.below(2)];
    this.steps.push(`${action} in tab ${index}`);
    const before = await shownIn(this.tabs[index]);
    await this[action](this.tabs[index]);
    await settle(this.tabs);

    const page = this.tabs[index];
    const game = await shownIn(page);
    if (playing.includes(action) && game.play !== before.play) {
      this.owed = this.owed.filter(({ by }) => by !== page);
      this.owed.push({ game, by: page });
    } else if (opening.includes(action)) {
      for (const debt of this.owed) if (debt.by === page) debt.by = undefined;
      this.owed.push({ game });
    }
    await this.check();
  }

  async check() {
    const kept = (await Promise.all(this.tabs.map(keptFor))).flat();
    for (const { game } of this.owed.filter((debt) => debt.game.play)) {
      const story = `${game.seed} ${game.play} is lost after: ${this.steps.join(", ")}`;
      assert.ok(
        kept.some((it) => holds(it, game)),
        story,
      );
    }
  }
}

for (let seed = 1; seed <= SEQUENCES; seed++) {
  pageTest(`the page loses no game in random sequence ${seed}`, DESKTOP, async (tab) => {
    await tab.context.addInitScript(
      (first) => {
        // New games get the same seeds on every run.
        crypto.getRandomValues = (array) => {
          localStorage.games = String(Number(localStorage.games ?? first) + 1);
          return array.fill(BigInt(localStorage.games));
        };
        if (location.hostname)
          for (const i of [0, 1]) localStorage[`stamp ${i}`] ??= "0".repeat(30);
      },
      seed * 1000 + 1000000,
    );
    async function visit() {
      const page = await tab.visit();
      answering(page, true);
      return page;
    }
    const player = new Player(seed * 7919, [await visit(), await visit()], visit);
    for (let step = 0; step < STEPS; step++) await player.step();
    await player.makeRoom(player.tabs[0]);
    await Promise.all(player.tabs.map((page) => page.close()));
    player.tabs = [await visit()];
    await eventually(() => player.check());
  });
}
