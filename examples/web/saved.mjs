// The dialog of saved games, with their export and import.
import { inspect } from "./place.mjs";
import * as storage from "./storage.mjs";
import { $, counted, describeGame, dialog, element, reason, say, summary } from "./text.mjs";

/**
 * @typedef {object} Page What the page does about the player's choices.
 * @property {(saved: storage.Saved) => void} resume
 * @property {(wasOwn: boolean) => Promise<void>} deleted
 */

/** @type {(saved: storage.Saved, page: Page) => Promise<HTMLElement>} */
async function row(saved, page) {
  const { key, spot, time = 0 } = saved;
  const position = spot && (await inspect(spot).catch(() => undefined));
  const title = position ? summary(position.score, position.moves) : "An unreadable game";
  const date = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const tags = [key === storage.own.key && "Current", position?.state === "over" && "Finished"];
  const choose = element(
    "button",
    element(
      "span",
      element("b", title),
      ...tags.flatMap((tag) => (tag ? [" ", element("mark", tag)] : [])),
      " ",
      element("small", position && spot ? `${describeGame(spot.game)} · ${date}` : date),
    ),
  );
  choose.onclick = () => {
    if (!position)
      return say("stored", "That game is damaged, or from a newer version of this page.");
    dialog("saved").close();
    page.resume(saved);
  };
  const remove = element("button", "Delete");
  remove.setAttribute("aria-label", `Delete: ${title}`);
  remove.onclick = async () => {
    if (!confirm(`Delete this game? ${title}.`)) return;
    const wasOwn = key === storage.own.key;
    storage.discard(key);
    await page.deleted(wasOwn);
    await fill(page);
  };
  return element("li", choose, remove);
}

/** @param {Page} page */
async function fill(page) {
  const { own, unsaved } = storage;
  const others = storage.saves().filter(({ key }) => key !== own.key);
  const stored = storage.saves().find(({ key }) => key === own.key);
  const current = unsaved || !stored ? { ...own, time: Date.now() } : stored;
  const rows = [];
  for (const saved of [current, ...others]) rows.push(await row(saved, page));
  $("list").replaceChildren(...rows);
}

function download() {
  const url = URL.createObjectURL(new Blob([storage.exportAll()], { type: "application/json" }));
  Object.assign(element("a"), { href: url, download: "2048-games.json" }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}

/** @type {(file: File, page: Page) => Promise<void>} */
async function upload(file, page) {
  try {
    const { added, known, refused } = storage.importAll(await new Response(file).text());
    const sentences = [
      `Added ${counted(added, "game")}.`,
      known ? `Already here: ${known}.` : "",
      refused ? `The storage has no room for ${refused} more.` : "",
    ];
    await fill(page);
    say("stored", sentences.filter(Boolean).join(" "));
  } catch (error) {
    say("stored", `${file.name} cannot be imported: ${reason(error)}.`);
  }
}

/** @param {Page} page */
export async function listGames(page) {
  await fill(page);
  say("stored", "A browser may clear its storage. Export your games to keep them safe.");
  $("export").onclick = download;
  $("import").onclick = () => $("file").click();
  $("file").onchange = async () => {
    for (const file of [...($("file").files ?? [])]) await upload(file, page);
    $("file").value = "";
  };
  dialog("saved").showModal();
}
