// Tests playing on the web page, with real keys and touches.
import assert from "node:assert/strict";
import { centreOf, DESKTOP, gameText, isOnScreen, listedGames, pageTest } from "./browser.mjs";
import { PHONE, pick, playing, press, says, shows, storedGames, swipe } from "./browser.mjs";
import { tiles, titleOf } from "./browser.mjs";
import { nativeReply } from "./common.mjs";

const arrow = (...commands) => `#arrow[data-move=${nativeReply(...commands, "hint").move}]`;

pageTest(
  "arrows, WASD, undo and redo work on the page, and a reload resumes the game",
  DESKTOP,
  async (tab) => {
    const page = await playing(tab);
    await press(page, "ArrowLeft ArrowDown ArrowRight ArrowUp a s Shift+D w Control+a");
    await shows(page, "42 play=LDRULDRU");
    await press(page, "u u u r");
    await page.reload();
    await shows(page, "42 play=LDRULD");
    await page.click("#redo");
    await page.click("#redo");
    await shows(page, "42 play=LDRULDRU");
    assert.equal(await page.textContent("#best"), await page.textContent("#score"));
    await press(page, "a s u u w r");
    await page.reload();
    await shows(page, "42 play=LDRULDRUU");
    assert.deepEqual(await listedGames(page), [titleOf("42 play=LDRULDRUU")]);
    assert.equal((await storedGames(page)).length, 1);
  },
);

pageTest(
  "the page plays where inline scripts are forbidden, and says so if a file does not load",
  DESKTOP,
  async (tab) => {
    tab.site.headers = { "content-security-policy": "script-src 'self' 'wasm-unsafe-eval'" };
    const page = await tab.context.newPage();
    for (const missing of ["place.mjs", "rules.wasm"]) {
      tab.site.before = (path) => assert.notEqual(path, missing);
      await page.goto(tab.site.url);
      await says(page, /did not load\. Check the connection/);
    }
    await page.close();
    tab.site.before = () => {};
    const played = await playing(tab);
    await press(played, "a h");
    await says(played, /^Hint/);
  },
);

pageTest(
  "the page slides tiles from where they were, and a held key does not wait for them",
  DESKTOP,
  async (tab) => {
    const page = await playing(tab);
    await page.emulateMedia({ reducedMotion: "no-preference" });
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
  },
);

pageTest("a swipe is one move, anywhere on a page that does not scroll", PHONE, async (tab) => {
  const page = await playing(tab);
  const swipeOn = async (id, step) => swipe(page, await centreOf(page, id), step);
  await swipeOn("#board", [-40, 9]);
  await swipeOn("#message", [9, 40]);
  await swipeOn("#new", [40, -9]);
  await swipeOn("#analyse", [0, -40]);
  await swipeOn("#board", [-2, 0]); // a tap that slips
  await shows(page, "42 play=LDRU");
  await swipeOn("#board", [-50, 0]);
  await page.click("#undo"); // a tap right after a swipe counts
  await shows(page, "42 play=LDRU");

  await page.setViewportSize({ width: 375, height: 400 });
  await page.waitForSelector("html:not(.fits)");
  await swipeOn("#message", [0, -40]);
  await page.waitForFunction(() => scrollY > 0);
  await shows(page, "42 play=LDRU");
});

pageTest("the page follows the system's dark setting", PHONE, async (tab) => {
  const page = await playing(tab);
  const red = () =>
    page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  assert.ok((await red()) > 200);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.ok((await red()) < 50);
});

pageTest(
  "the page fits and stays legible on the smallest screens, even with large tiles",
  PHONE,
  async (tab) => {
    const cells = "hgfedcbaku1".padEnd(64, "0");
    const page = await playing(tab, { size: "8x8", cells, base: 123456789, play: "D" });
    for (const [width, height] of [
      [568, 320],
      [320, 568],
      [667, 375],
      [375, 548],
      [375, 667],
    ]) {
      await page.setViewportSize({ width, height });
      for (const id of ["board", "undo", "share", "best", "score"]) {
        assert.ok(await isOnScreen(page, `#${id}`), `${id} at ${width}`);
      }
      const faults = await page.$$eval(".tile, header p, header b, main .buttons > *", (all) =>
        all
          .filter(
            (it) =>
              it.scrollWidth > it.clientWidth || parseFloat(getComputedStyle(it).fontSize) < 10,
          )
          .map((it) => it.textContent),
      );
      assert.deepEqual(faults, [], `at ${width}`);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      assert.equal(await page.evaluate(() => document.documentElement.scrollHeight), height);
    }
    assert.ok(await page.isVisible("text=128k"));
  },
);

pageTest(
  "the page promises no 2048 on a small board, and its game-over notice covers no control",
  PHONE,
  async (tab) => {
    const page = await playing(tab, { size: "3x3", play: "LDRU".repeat(50) });
    await says(page, /merge: get as far as you can\./, "intro");
    await page.click("#analyse");
    const [end, next] = await Promise.all(
      ["#ending", "#stepper"].map((id) => page.locator(id).boundingBox()),
    );
    assert.ok(end.y + end.height + 3 <= next.y);
  },
);

pageTest(
  "the page's keys work on other keyboard layouts, and while a closed menu has the focus",
  DESKTOP,
  async (tab) => {
    const page = await playing(tab, { play: "LD" });
    await page.dispatchEvent("#board", "keydown", { code: "KeyU", key: "г" });
    await shows(page, "42 play=L");
    await page.dispatchEvent("#board", "keydown", { code: "KeyS", key: "r" }); // Colemak
    await shows(page, "42 play=LD");
    await page.dispatchEvent("#board", "keydown", { code: "KeyW", key: "z" }); // AZERTY
    await shows(page, "42 play=LDU");
    await press(page, "u u");
    await page.click("#size");
    await press(page, "Escape ArrowDown");
    await page.click("#pause");
    await press(page, "Escape ArrowRight w");
    await shows(page, "42 play=LDRU");
    assert.deepEqual(
      [await page.inputValue("#size"), await page.inputValue("#pause")],
      ["4x4 10", "130"],
    );
  },
);

pageTest("a screen reader gets a table, buttons, and each move's result", DESKTOP, async (tab) => {
  const page = await playing(tab);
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

pageTest(
  "the page's hints and autoplay are the engine's moves, and a new size ends autoplay",
  DESKTOP,
  async (tab) => {
    const page = await playing(tab, { play: "LD" });
    await page.click("#hint");
    await page.waitForSelector(arrow("new 42 play=LD"));
    await page.click("#auto");
    await says(page, /^\d{2,}/, "score");
    await pick(page, "#size", "3x4 ½");
    await says(page, /^50% of new tiles are fours/);
    assert.deepEqual(
      (await tiles(page)).map((row) => row.length),
      [4, 4, 4],
    );

    const [fresh, auto] = await storedGames(page).then((all) => [
      all[0],
      all.find((it) => /marks=/.test(it)),
    ]);
    assert.match(fresh, /size=3x4.*four=50.*moves=0/);
    let play = "LD";
    while (play.length < auto.match(/moves=(\d+)/)[1]) {
      play += nativeReply(`new 42 play=${play}`, "hint").move;
    }
    assert.equal(auto, gameText({ play, marks: "ha" }));
    assert.equal(await page.evaluate(() => localStorage["2048-engine/1/best/4x4"]), undefined);
  },
);

pageTest(
  "the page shows a win over the board, also after autoplay, until it is undone",
  PHONE,
  async (tab) => {
    const page = await playing(tab, { cells: "aa00000000000001", marks: "a" });
    await press(page, "a s d");
    await says(page, /^You made 2048!$/, "victory");
    await says(page, /^You made 2048! .*Autoplay has moved/);
    await press(page, "u u u");
    await says(page, /^$/, "victory");
  },
);

pageTest(
  "Space does not press a button again after a click, but does press one reached by Tab",
  DESKTOP,
  async (tab) => {
    const page = await playing(tab, { play: "LD" });
    await page.click("#new");
    const fresh = await tiles(page);
    await press(page, "Space Enter");
    assert.deepEqual(await tiles(page), fresh);
    await press(page, "Shift+Tab Space");
    await page.waitForSelector("#sharing[open]");
  },
);

pageTest(
  "the page shows that the engine is loading, explains a failed download, and fetches it once",
  DESKTOP,
  async (tab) => {
    const page = await playing(tab);
    tab.site.before = (path) => assert.notEqual(path, "engine.wasm");
    await press(page, "h");
    await says(page, /^No hint: the engine did not arrive\. Check the connection/);

    let release;
    const held = new Promise((resolve) => (release = resolve));
    tab.site.before = (path) => path === "engine.wasm" && held;
    tab.site.asked.length = 0;
    await press(page, "h");
    await page.waitForSelector("#message.busy");
    await press(page, "a s d");
    await shows(page, "42 play=LDR");
    await page.evaluate(() => {
      const { dataset } = document.getElementById("arrow");
      window.hints = [];
      new MutationObserver(() => dataset.move && window.hints.push(dataset.move)).observe(
        document.getElementById("arrow"),
        { attributes: true },
      );
    });
    await press(page, "h");
    release();
    await page.waitForSelector(arrow("new 42 play=LDR"));
    assert.equal(await page.evaluate(() => window.hints.length), 1, "the late hint is dropped");
    await page.click("#analyse");
    await says(page, /^Accuracy/, "verdict");
    assert.deepEqual(
      tab.site.asked.filter((path) => path.endsWith(".wasm")),
      ["engine.wasm"],
    );
  },
);

const AUCKLAND = { ...DESKTOP, timezoneId: "Pacific/Auckland" };
pageTest(
  "the Daily button opens one's own first try at the game of the local date",
  AUCKLAND,
  async (tab) => {
    await tab.context.clock.setFixedTime("2026-12-31T20:00:00Z");
    const page = await tab.visit();
    await page.click("#daily");
    await press(page, "a s d n n");
    await page.goto(`${tab.site.url}#${gameText({ seed: "20270101", play: "UR" })}`);
    await page.click("#challenge");
    await press(page, "w");
    await says(page, /^Daily game of Jan 1, 2027, another try/);
    await page.click("#daily");
    await shows(page, "20270101 play=LDR");
    assert.equal((await listedGames(page)).length, 2);

    await tab.context.clock.setFixedTime("2027-01-01T20:00:00Z");
    await press(page, "w");
    await says(page, /^Daily game of Jan 1, 2027\.$/);
    await page.click("#daily");
    await shows(page, "20270102");
  },
);
