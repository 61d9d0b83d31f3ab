// The dialog of the shared leaderboard, which server.mjs keeps.
import { dailySeed, isDaily, isRankable, MARKS, sameMoves, USUAL } from "./game.mjs";
import { canBeSent, isSending, isWaiting, request, send } from "./outbox.mjs";
import { playerName, setPlayerName, wasSent } from "./records.mjs";
import * as text from "./text.mjs";
import { $, choose, counted, dialog, element, number, reason, say } from "./text.mjs";

/** @import { Entry, Replies } from "2048-engine" */
/** @import { Game } from "./game.mjs" */
/** @import { Standing } from "./outbox.mjs" */

const DAYS = 14;

/** @type {Game | undefined} The player's own game, if that was on the board. */
let offered;
/** @type {(game: Game, name: string) => void} Gets the game of a row that is chosen. */
let watch;
/** Only the answer to the latest request for a table is shown. */
let requests = 0;

// ---- Tables ----

/** @param {Record<string, string>} more Further parameters for the table that is chosen. */
function fetchTable(more) {
  const [size, four] = $("tables").value.split(" ");
  /** @type {Record<string, string>} */
  const table =
    size === "daily" ? { seed: $("day").value } : { size, four, period: $("period").value };
  return request(`top?${new URLSearchParams({ ...table, ...more })}`);
}

/** @param {string} name */
async function watchRow(name) {
  const asked = ++requests;
  const isWanted = () => asked === requests && dialog("leaders").open;
  say("count", "Fetching the game…", true);
  try {
    /** @type {{ lines: Required<Entry>[] }} */
    const { lines } = await fetchTable({ name });
    if (lines.length === 0) throw new Error("it is no longer in this table");
    const [{ seed, size, four, goal, play, score }] = lines;
    if (!isWanted()) return;
    dialog("leaders").close();
    watch({ ...USUAL, seed, size, four, goal, play, score, marks: MARKS.borrowed }, name);
  } catch (error) {
    if (isWanted()) say("count", `That game cannot be shown: ${reason(error)}.`);
  }
}

/** @type {(entry: Entry) => HTMLElement} */
function row({ rank, name, score, max, moves, date }) {
  const feat = max ? `Made ${max}` : counted(moves, "move");
  const who = element("span", element("bdi", name), element("small", `${feat} · ${date}`));
  const points = element("b", number(score));
  const button = element("button", element("span.rank", `${rank}`), who, points);
  button.onclick = () => watchRow(name);
  const item = element("li", button);
  if (name === playerName()) item.setAttribute("aria-current", "true");
  return item;
}

async function load() {
  const asked = ++requests;
  $("day").hidden = $("tables").value !== "daily";
  $("period").hidden = !$("day").hidden;
  $("entries").replaceChildren();
  say("count", "Loading…", true);
  try {
    /** @type {Replies["top"]} */
    const { lines, entries } = await fetchTable({ player: playerName() });
    if (asked !== requests) return;
    $("entries").replaceChildren(...lines.map(row));
    const players = `${counted(entries, "player")}. Choose one to watch the game.`;
    say("count", entries ? players : "Nobody is in this table yet.");
  } catch (error) {
    if (asked === requests) say("count", `No table: ${reason(error)}.`);
  }
}

/** @param {Game} game The menus are filled, and set to this game's table. */
function listTables(game) {
  const sizes = [...$("size").querySelectorAll("optgroup option")].map((option) => {
    const [size, four] = (option.getAttribute("value") ?? "").split(" ");
    return new Option(text.describeRules({ size, four: Number(four) }), `${size} ${four}`);
  });
  $("tables").replaceChildren(new Option("Daily game", "daily"), ...sizes);
  const days = Array.from({ length: DAYS }, (_, ago) => {
    const seed = dailySeed(ago);
    return new Option(["Today", "Yesterday"][ago] ?? text.describeDay(seed), seed);
  });
  $("day").replaceChildren(...days);
  if (isDaily(game)) choose("day", game.seed, text.describeDay(game.seed));
  else choose("tables", `${game.size} ${game.four}`, text.describeRules(game));
}

// ---- Adding a game ----

/** @type {(game: Game, standing: Standing) => string} */
function describeStanding(game, { best, rank, entries }) {
  const table = isDaily(game) ? `on ${text.describeDay(game.seed)}` : "of all time";
  const place = `number ${number(rank)} of ${number(entries)} ${table}`;
  return best > game.score ? `Your best, ${number(best)}, is ${place}.` : `You are ${place}!`;
}

/**
 * The answer may come when another game is on the board, so the words name the game that it is for.
 * @type {(game: Game, outcome: Promise<Standing>) => Promise<string>}
 */
export async function report(game, outcome) {
  const which = `Your game of ${counted(game.score, "point")}`;
  let words;
  try {
    const standing = await outcome;
    setPlayerName(standing.name);
    words = `${which} is added. ${describeStanding(game, standing)}`;
    if (dialog("leaders").open) load();
  } catch (error) {
    words = isWaiting(game)
      ? `${which} is not added yet: ${reason(error)}. It will be sent later.`
      : `${which} is not added: ${reason(error)}.`;
  }
  say("standing", words);
  showOffer();
  return words;
}

function showOffer() {
  $("entry").hidden = !offered || !canBeSent(offered);
  $("send").disabled = Boolean(offered && isSending(offered));
}

/** @param {Game} game */
function describeOwn(game) {
  if (!game.play) return "";
  if (!isRankable(game)) return `${text.whyUnranked(game)}, so your game cannot be added.`;
  if (wasSent(game)) return "Your game is on the leaderboard.";
  return isWaiting(game) ? "Your game waits to be sent." : "";
}

/**
 * @param {Game} game The one on the board.
 * @param {boolean} isOwn If not, the player comes back to the table that was open.
 * @param {{ watch: typeof watch, tell: (words: string) => void }} page `tell` gets the outcome of
 *   adding the game.
 */
export function showLeaders(game, isOwn, page) {
  const isAsBefore = offered && sameMoves(offered, game);
  if (isOwn ? !isAsBefore : !$("tables").value) listTables(game);
  [offered, watch] = [isOwn ? game : undefined, page.watch];
  $("tables").onchange = $("period").onchange = $("day").onchange = load;

  showOffer();
  $("name").value = playerName();
  say("offer", `Add your ${counted(game.score, "point")}`);
  say("standing", isOwn ? describeOwn(game) : "");
  $("entry").onsubmit = (event) => {
    event.preventDefault();
    report(game, send(game, $("name").value)).then(page.tell);
    say("standing", "Sending…", true);
    showOffer();
  };
  dialog("leaders").showModal();
  load();
}
