// The dialog of the shared leaderboard, which server.mjs keeps.
import { isDaily, isRankable, MARKS, sameMoves, today, USUAL } from "./game.mjs";
import { playerName, setPlayerName } from "./storage.mjs";
import * as text from "./text.mjs";
import { $, choose, counted, dialog, element, number, reason, say } from "./text.mjs";

/** @import { Entry, Replies } from "2048-engine" */
/** @import { Game } from "./game.mjs" */

/** The server says so in the page that it sends, so a static host is never asked. */
export const hasLeaderboard = "leaderboard" in document.body.dataset;

/** @type {Game | undefined} The last game that the server has taken from this tab. */
let added;

/** @type {(game: Game) => boolean} */
export const isOffered = (game) =>
  hasLeaderboard && game.play !== "" && isRankable(game) && !(added && sameMoves(added, game));

/** @type {(path: string, body?: object) => Promise<any>} */
async function request(path, body) {
  const headers = { "content-type": "application/json" };
  const post = body && { method: "POST", headers, body: JSON.stringify(body) };
  const reply = await fetch(`api/${path}`, post)
    .then((response) => response.json())
    .catch(() => ({ message: "the server does not answer. Check the connection, and try again" }));
  if (!reply.ok) throw new Error(reply.message);
  return reply;
}

/** The options of `top` for the table that is chosen. */
function query() {
  const [size, four, seed] = $("tables").value.split(" ");
  return new URLSearchParams({ size, four, period: $("period").value, ...(seed && { seed }) });
}

/** @type {(entry: Entry, watch: (game: Game, name: string) => void) => HTMLElement} */
function row({ rank, name, score, max, date }, watch) {
  const who = element("span", element("bdi", name), element("small", `Made ${max} · ${date}`));
  const button = element(
    "button",
    element("span.rank", `${rank}`),
    who,
    element("b", number(score)),
  );
  button.setAttribute("aria-current", String(name === playerName()));
  button.onclick = async () => {
    try {
      /** @type {{ lines: Required<Entry>[] }} */
      const { lines } = await request(`top?${query()}&${new URLSearchParams({ name })}`);
      if (lines.length === 0) throw new Error("it is no longer in this table");
      const [{ seed, size, four, goal, play, score: total }] = lines;
      if (!dialog("leaders").open) return;
      dialog("leaders").close();
      watch({ ...USUAL, seed, size, four, goal, play, score: total, marks: MARKS.borrowed }, name);
    } catch (error) {
      say("standing", `That game cannot be shown: ${reason(error)}.`);
    }
  };
  return element("li", button);
}

/** @param {(game: Game, name: string) => void} watch */
async function load(watch) {
  const asked = String(query());
  $("entries").replaceChildren();
  say("count", "Loading…", true);
  try {
    /** @type {Replies["top"]} */
    const { lines, entries } = await request(`top?${asked}`);
    if (asked !== String(query())) return;
    $("entries").replaceChildren(...lines.map((entry) => row(entry, watch)));
    const players = `${counted(entries, "player")}. Choose one to watch the game.`;
    say("count", entries ? players : "Nobody is in this table yet.");
  } catch (error) {
    if (asked === String(query())) say("count", `No table: ${reason(error)}.`);
  }
}

/** @type {(game: Game, watch: (game: Game, name: string) => void) => Promise<void>} */
async function submit(game, watch) {
  const { size, four, seed, play } = game;
  const name = $("name").value;
  $("send").disabled = true;
  say("standing", "Sending…", true);
  try {
    const reply = await request("submit", { name, size, four, seed, play, daily: isDaily(game) });
    added = game;
    setPlayerName(reply.name);
    const rank = `number ${number(reply.rank)} of ${number(reply.entries)}`;
    const earlier = `Your best is still ${number(reply.best)}, which is ${rank}.`;
    say("standing", reply.best > game.score ? earlier : `You are ${rank}!`);
    $("entry").hidden = true;
    $("tables").value = tableOf(game);
    $("period").value = "all";
    await load(watch);
  } catch (error) {
    say("standing", `Not added: ${reason(error)}.`);
  }
  $("send").disabled = false;
}

/** @type {(game: Game) => string} */
const tableOf = (game) => `${game.size} ${game.four}${isDaily(game) ? ` ${game.seed}` : ""}`;

/** @param {Game} game Its table is chosen. */
function listTables(game) {
  const sizes = [...$("size").querySelectorAll("option")].map(({ value }) => {
    const [size, four] = value.split(" ");
    return new Option(text.describeRules({ size, four: Number(four) }), value);
  });
  const daily = { ...USUAL, seed: today() };
  $("tables").replaceChildren(new Option(text.describeGame(daily), tableOf(daily)), ...sizes);
  choose("tables", tableOf(game), text.describeGame({ ...game, marks: "" }));
}

/**
 * @param {Game} game The one on the board.
 * @param {boolean} isOwn If not, the player comes back to the table that was open.
 * @param {(game: Game, name: string) => void} watch Gets the game of a row that is chosen.
 */
export function showLeaders(game, isOwn, watch) {
  if (isOwn || !$("tables").value) listTables(game);
  $("tables").onchange = $("period").onchange = () => load(watch);

  $("entry").hidden = !isOwn || !isOffered(game);
  $("name").value = playerName();
  say("offer", `Add your ${counted(game.score, "point")}`);
  const unranked = `${text.whyUnranked(game)}, so your game cannot be added.`;
  say("standing", isOwn && game.play && !isRankable(game) ? unranked : "");
  $("entry").onsubmit = (event) => {
    event.preventDefault();
    submit(game, watch);
  };
  dialog("leaders").showModal();
  load(watch);
}
