// Talks to the leaderboard's server. A game that the player has added waits in the storage until
// the server has taken or refused it.
import { decode, encode, isDaily, isRankable } from "./game.mjs";
import { idOf, noteSent, wasSent } from "./records.mjs";
import * as storage from "./storage.mjs";

/** @import { Game } from "./game.mjs" */
/** @typedef {{ name: string, best: number, rank: number, entries: number }} Standing */

const PATIENCE_MILLISECONDS = 8000;
const RETRY_MILLISECONDS = 30000;
const OUTBOX = "outbox/";

/** server.mjs marks the HTML that it serves. On a static host, the page sends no requests. */
export const hasLeaderboard = "leaderboard" in document.body.dataset;

/** @type {(game: Game) => boolean} */
export const canBeSent = (game) =>
  hasLeaderboard && game.play !== "" && isRankable(game) && !wasSent(game);

/** @type {(game: Game) => boolean} */
export const isWaiting = (game) => storage.get(OUTBOX + idOf(game)) !== "";

/** The server has said no, and would say so again. */
class Refused extends Error {}

/** @type {(path: string, body?: object) => Promise<any>} */
export async function request(path, body) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MILLISECONDS);
  const headers = { "content-type": "application/json" };
  const post = body && { method: "POST", headers, body: JSON.stringify(body) };
  const { status, reply } = await fetch(`api/${path}`, { ...post, signal: patience.signal })
    .then(async (response) => ({ status: response.status, reply: await response.json() }))
    .catch(() => ({ status: 0, reply: undefined }));
  clearTimeout(timer);
  if (reply?.ok) return reply;
  const message = reply?.message ?? "the server does not answer";
  throw status === 400 || status === 413 ? new Refused(message) : new Error(message);
}

/** @type {Set<string>} The games that are on their way from this tab. */
const sending = new Set();

/** @type {(game: Game) => boolean} */
export const isSending = (game) => sending.has(idOf(game));

/** @type {(game: Game, name: string) => Promise<Standing>} */
export async function send(game, name) {
  const { size, four, seed, play } = game;
  const id = idOf(game);
  storage.set(OUTBOX + id, JSON.stringify({ name, game: encode({ game, at: play.length }) }));
  sending.add(id);
  try {
    const standing = await request("submit", {
      name,
      size,
      four,
      seed,
      play,
      daily: isDaily(game),
    });
    noteSent(game);
    storage.remove(OUTBOX + id);
    return standing;
  } catch (error) {
    if (error instanceof Refused) storage.remove(OUTBOX + id);
    throw error;
  } finally {
    sending.delete(id);
  }
}

/**
 * Sends the games that wait: now, when the network comes back, and every so often.
 * @param {(game: Game, outcome: Promise<Standing>) => void} report Hears of each that leaves.
 */
export function sendInBackground(report) {
  async function sendWaiting() {
    for (const key of storage.keys(OUTBOX)) {
      const entry = storage.orElse(undefined, () => JSON.parse(storage.get(key)));
      const game = storage.orElse(undefined, () => decode(entry.game).game);
      if (!game || isSending(game)) continue;
      const outcome = send(game, entry.name);
      await outcome.catch(() => {});
      if (!isWaiting(game)) report(game, outcome);
    }
  }
  if (!hasLeaderboard) return;
  addEventListener("online", sendWaiting);
  setInterval(sendWaiting, RETRY_MILLISECONDS);
  sendWaiting();
}
