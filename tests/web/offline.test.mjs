// Tests the web page's service worker: the page with no network, and its updates. To go offline, a
// test makes its host cut every connection.
import assert from "node:assert/strict";
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { DESKTOP, gameText, pageTest, PHONE, playing, press, reload } from "./browser.mjs";
import { says, shows } from "./browser.mjs";
import { eventually, SITE, temporaryFolder } from "./common.mjs";

const WORKERS = { serviceWorkers: "allow" };

const goOffline = ({ site }) => (site.before = () => assert.fail());
const isKept = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

const keptFiles = (page) =>
  page.evaluate(async () => {
    const cache = await caches.open(`2048-engine ${new URL(".", location.href)}`);
    return (await cache.keys()).map(({ url }) => url.split("/").at(-1));
  });

const hasWeights = (page) =>
  eventually(async () => assert.match((await keptFiles(page)).join(), /engine\.wasm/));

// Makes the host serve a release in which these files have changed.
function release({ t, site }, changes) {
  site.folder = temporaryFolder(t);
  cpSync(SITE, site.folder, { recursive: true });
  let worker = readFileSync(`${SITE}/service-worker.js`, "utf8");
  for (const [name, addition] of Object.entries(changes)) {
    appendFileSync(`${site.folder}/${name}`, addition);
    worker = worker.replace(`"${name}": "`, "$&new");
  }
  writeFileSync(`${site.folder}/service-worker.js`, worker);
}

pageTest(
  "the page's first load is under 400 KiB, and the page can be installed as an app",
  { ...DESKTOP, ...WORKERS },
  async (tab) => {
    const logged = [];
    tab.context.on("console", (message) => logged.push(message.text()));
    const page = await tab.visit();
    await press(page, "a s d w");
    await isKept(page);
    assert.ok(tab.site.sent <= 400 * 1024, `${tab.site.sent} bytes`);
    assert.deepEqual([logged, await page.isVisible("#leaderboard")], [[], false]);

    const session = await tab.context.newCDPSession(page);
    const { errors, data } = await session.send("Page.getAppManifest");
    const { display, icons } = JSON.parse(data);
    assert.deepEqual([errors, display], [[], "standalone"]);
    for (const { src } of icons) assert.ok((await fetch(tab.site.url + src)).ok, src);
  },
);

pageTest(
  "after one visit the page opens offline, and gives hints once it has the weights",
  { ...PHONE, ...WORKERS },
  async (tab) => {
    const page = await playing(tab, { play: "LD" });
    await isKept(page);
    goOffline(tab);
    await reload(page);
    await press(page, "d h");
    await shows(page, "42 play=LDR");
    await says(page, /^No hint: the engine did not arrive/);

    tab.site.before = () => {};
    await press(page, "h");
    await says(page, /^Hint/);
    goOffline(tab);
    await page.close();
    const later = await tab.visit(`?from=chat#${gameText({ seed: "7", play: "LDRU" })}`);
    await press(later, "h");
    await says(later, /^Hint/);
  },
);

pageTest(
  "the service worker also caches weights that were fetched before it started",
  { ...DESKTOP, ...WORKERS },
  async (tab) => {
    let arrive;
    const held = new Promise((resolve) => (arrive = resolve));
    tab.site.before = (path) => path === "service-worker.js" && held;
    const page = await tab.visit();
    await press(page, "h");
    await says(page, /^Hint/);
    arrive();
    await hasWeights(page);
  },
);

pageTest(
  "an update of the page leaves open tabs alone, and then goes on with the game",
  { ...DESKTOP, ...WORKERS },
  async (tab) => {
    const isNew = (page) => page.evaluate(() => document.title === "new");
    const page = await playing(tab, { play: "LD" });
    await isKept(page);
    await press(page, "h");
    await says(page, /^Hint/);
    // A WebAssembly file may end in a section that means nothing.
    release(tab, { "page.mjs": 'document.title = "new";', "engine.wasm": "\0\x02\x01x" });
    tab.site.asked.length = 0;
    await eventually(async () => {
      const hasArrived = async () => (await (await navigator.serviceWorker.ready).update()).waiting;
      assert.ok(await page.evaluate(hasArrived));
    });
    const fetched = new Set(tab.site.asked.filter((name) => name !== "service-worker.js"));
    assert.deepEqual(fetched, new Set(["page.mjs", "engine.wasm"]));

    goOffline(tab);
    const second = await tab.visit();
    await press(page, "d w");
    await page.click("#analyse");
    await says(page, /^Accuracy/, "verdict");
    await page.click("#leave");
    assert.deepEqual([await isNew(page), await isNew(second)], [false, false]);

    await second.close();
    await page.reload().catch(() => {}); // the update reloads it again
    await eventually(async () => assert.ok(await isNew(page)));
    await shows(page, "42 play=LDRU");
    await press(page, "h");
    await says(page, /^Hint/);
    assert.equal((await keptFiles(page)).filter((name) => /^engine\.wasm/.test(name)).length, 1);
  },
);

pageTest(
  "the service worker steps aside when its address serves another site",
  { ...DESKTOP, ...WORKERS },
  async (tab) => {
    const page = await tab.visit();
    await isKept(page);
    tab.site.folder = temporaryFolder(tab.t);
    writeFileSync(`${tab.site.folder}/index.html`, "<title>Another project</title>");
    await eventually(async () => {
      await page.reload();
      assert.equal(await page.title(), "Another project");
    });
  },
);
