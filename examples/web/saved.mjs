// The dialog of saved games, with their export and import.
import { exportAll, importAll } from "./backup.mjs";
import { contains, isRankable } from "./game.mjs";
import { canBeSent, isWaiting } from "./outbox.mjs";
import { inspect } from "./place.mjs";
import * as saves from "./saves.mjs";
import { $, counted, describeGame, dialog, element, number, reason, say } from "./text.mjs";
import { summary, whyUnranked } from "./text.mjs";

/** @import { Game, Spot } from "./game.mjs" */
/** @import { Save } from "./saves.mjs" */

/**
 * @typedef {object} Page What the page does about the player's choices.
 * @property {(spot: Spot) => void} resume
 * @property {(isOwnDeleted: boolean) => Promise<void>} changed
 */

const DATE = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });
/** A long import pauses this often, so that the browser can draw. */
const BREATH_MILLISECONDS = 100;

/** @type {WeakMap<Element, () => void>} */
const whenSeen = new WeakMap();
const observer = new IntersectionObserver((changes) => {
  for (const { target } of changes.filter((change) => change.isIntersecting)) {
    observer.unobserve(target);
    whenSeen.get(target)?.();
  }
});

/**
 * Returns a game's tags for the list. It replays the game, to see whether it is finished.
 * @param {Game} game
 */
async function tagsOf(game) {
  const end = await inspect({ game, at: game.play.length }).catch(() => undefined);
  if (!end) return ["Damaged"];
  const tags = end.isFinished ? ["Finished"] : [];
  if (isWaiting(game)) tags.push("Waiting to be sent");
  else if (end.isFinished && canBeSent(game)) tags.push("Not sent");
  return tags;
}

/** @type {(save: Save, isOwn: boolean, page: Page) => HTMLElement} */
function row(save, isOwn, page) {
  const { spot, time } = save;
  const title = spot ? summary(spot.game.score, spot.game.play.length) : "An unreadable game";
  const date = DATE.format(time);
  const heading = element("span", element("b", title));
  /** @type {(tag: string) => void} */
  const addTag = (tag) => heading.append(" ", element("mark", tag));
  if (isOwn) addTag("Current");
  const help = spot && !isRankable(spot.game) && !spot.game.cells && whyUnranked(spot.game);
  const facts = [spot && describeGame(spot.game), date, help];
  const details = element("small", facts.filter(Boolean).join(" · "));
  const choose = element("button", element("span", heading, " ", details));
  choose.onclick = () => {
    if (!spot) return say("stored", "That game is damaged, or from a newer version of this page.");
    dialog("saved").close();
    if (!isOwn) page.resume(spot);
  };

  const remove = element("button", "Delete");
  remove.setAttribute("aria-label", `Delete: ${title}`);
  remove.onclick = async () => {
    if (!confirm(`Delete this game? ${title}.`)) return;
    saves.discard(save);
    await page.changed(isOwn);
    fill(page);
  };

  // Playing hundreds of long games would take many seconds, so only the rows in sight are tagged.
  const item = element("li", choose, remove);
  if (spot) whenSeen.set(item, () => tagsOf(spot.game).then((tags) => tags.forEach(addTag)));
  observer.observe(item);
  return item;
}

/** @param {Page} page */
function fill(page) {
  const { own } = saves;
  const all = saves.list();
  /** @type {(save: Save) => boolean} */
  const isOwn = ({ spot }) => Boolean(own && spot && contains(own.game, spot.game));
  const current = { key: "", time: all.find(isOwn)?.time ?? Date.now(), spot: own };
  observer.disconnect();
  const others = all.filter((save) => !isOwn(save)).map((save) => row(save, false, page));
  $("list").replaceChildren(row(current, true, page), ...others);
}

function download() {
  const url = URL.createObjectURL(new Blob([exportAll()], { type: "application/json" }));
  Object.assign(element("a"), { href: url, download: "2048-games.json" }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}

let lastBreath = 0;

/** @type {(done: number, total: number) => Promise<void>} */
async function showProgress(done, total) {
  if (performance.now() < lastBreath + BREATH_MILLISECONDS) return;
  say("stored", `Checking game ${number(done + 1)} of ${number(total)}…`, true);
  await new Promise((resolve) => setTimeout(resolve));
  lastBreath = performance.now();
}

/** @type {(file: File, page: Page) => Promise<void>} */
async function upload(file, page) {
  try {
    const text = await new Response(file).text();
    const { added, known, damaged, noRoom } = await importAll(text, showProgress);
    const sentences = [
      `Added ${counted(added, "game")}.`,
      known ? `Already here: ${known}.` : "",
      damaged ? `Left out, as damaged or from a newer version: ${damaged}.` : "",
      noRoom ? `The storage has no room for ${noRoom} more.` : "",
    ];
    await page.changed(false);
    fill(page);
    say("stored", sentences.filter(Boolean).join(" "));
  } catch (error) {
    say("stored", `${file.name} cannot be imported: ${reason(error)}.`);
  }
}

/** @param {Page} page */
export function listGames(page) {
  fill(page);
  say("stored", "A browser may clear its storage. Export your games to keep them safe.");
  $("export").onclick = download;
  $("import").onclick = () => $("file").click();
  $("file").onchange = async () => {
    for (const file of [...($("file").files ?? [])]) await upload(file, page);
    $("file").value = "";
  };
  dialog("saved").showModal();
}
