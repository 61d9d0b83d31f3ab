// Tests playing, saving and advice on the web page in Firefox, which Puppeteer drives by WebDriver
// BiDi.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { test } from "node:test";
import { OLD_LINK, press, tiles } from "./browser.mjs";
import { eventually, nativeReply, PATIENCE, startHost, tool } from "./common.mjs";

// These settings keep Firefox from contacting any host but the test's own.
const OFFLINE = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
};

test("the web page plays, saves, hints, analyses and reviews in Firefox", async (t) => {
  const found = () => execSync("command -v firefox-esr || command -v firefox").toString().trim();
  const browser = await tool("puppeteer-core").launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? found(),
    extraPrefsFirefox: OFFLINE,
    timeout: PATIENCE,
  });
  t.after(() => browser.close());
  const [page] = await browser.pages();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  const says = (pattern, selector) =>
    eventually(async () =>
      assert.match(await page.$eval(selector, (it) => it.textContent), pattern),
    );
  const shows = (game) =>
    eventually(async () => assert.deepEqual(await tiles(page), nativeReply(`new ${game}`).board));

  await page.goto((await startHost(t)).url + OLD_LINK);
  await shows("42");
  await page.click("#challenge");
  await page.focus("#size");
  await press(page, "ArrowLeft ArrowDown d w u");
  await shows("42 play=LDR");
  await page.reload();
  await shows("42 play=LDR");
  await press(page, "r h");
  const { move } = nativeReply("new 42 play=LDRU", "hint");
  await says(/^$/, `#arrow[data-move=${move}]`);

  await page.click("#analyse");
  const { accuracy } = nativeReply("new 42 play=LDRU", "review");
  await says(new RegExp(`^Accuracy ${accuracy / 10}%`), "#verdict");
  await says(/best/, "#worth");
  await page.click("#setup");
  await page.type("#paste", "2,4/0,8");
  await page.click("#apply");
  await says(/is best, with \d+ points to come/, "#depth");
  assert.deepEqual(errors, []);
});
