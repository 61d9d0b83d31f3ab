// What the browser remembers besides the games: best scores, what the player knows of each seed, and
// what has gone to the leaderboard.
import { checkOf, has, isArranged, marked } from "./game.mjs";
import { count, get, raise, set } from "./storage.mjs";

/** @import { Game } from "./game.mjs" */

// ---- Best scores ----

/** @type {(game: Game) => string} */
const bestKey = ({ size, four }) => `best/${size}${four === 10 ? "" : `/${four}`}`;

/** @type {(game: Game) => number} */
export const best = (game) => count(bestKey(game));

/** @param {Game} game */
export function noteScore(game) {
  if (has(game, "auto") || has(game, "borrowed") || isArranged(game)) return;
  raise(bestKey(game), game.score);
}

// ---- Seeds ----
//
// A seed gives the same tiles in every tab, and in every copy of a game. So it is the seed that
// advice or a move taken back marks, and each game that goes on with it takes on those marks. A game
// from a set position never counts, and teaches nothing about its seed.

/** @type {(game: Game) => string} */
const seedKey = ({ size, four, seed }) => `seed/${size}/${four}/${seed}`;

/** @type {(game: Game, mark: "hint" | "undo") => void} */
export function markSeed(game, mark) {
  if (!game.cells) raise(`${seedKey(game)}/${mark}`, 1);
}

/** @param {Game} game The player has seen this many moves of its seed. */
export function noteMoves(game) {
  if (!game.cells) raise(seedKey(game), game.play.length);
}

/** @param {Game} game It is given the marks that its next move would earn. */
export function withSeedMarks(game) {
  if (game.cells) return game;
  // A game that has taken moves back is shorter than it once was, but is still the same try.
  const isAnotherTry = count(seedKey(game)) > game.play.length && !has(game, "undo");
  let result = isAnotherTry ? marked(game, "repeat") : game;
  for (const mark of /** @type {const} */ (["hint", "undo"])) {
    if (count(`${seedKey(game)}/${mark}`)) result = marked(result, mark);
  }
  return result;
}

// ---- The leaderboard ----

/** @type {(game: Game) => string} */
export const idOf = (game) => `${game.seed}-${checkOf(game)}`;

/** @type {(game: Game) => boolean} */
export const wasSent = (game) => count(`sent/${idOf(game)}`) > 0;

/** @type {(game: Game) => void} */
export const noteSent = (game) => raise(`sent/${idOf(game)}`, 1);

export const playerName = () => get("name");

/** @type {(name: string) => void} */
export const setPlayerName = (name) => set("name", name);
