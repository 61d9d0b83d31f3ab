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
// A seed gives the same spawns in every tab, and in every copy of a game. So advice or a move taken
// back marks the seed, and each game that goes on with that seed inherits the marks. A game from a
// set position is never ranked, and reveals nothing about its seed.

/** @type {(game: Game) => string} */
const seedKey = ({ size, four, seed }) => `seed/${size}/${four}/${seed}`;

/** @type {(game: Game, mark: "hint" | "undo") => void} */
export function markSeed(game, mark) {
  if (!game.cells) raise(`${seedKey(game)}/${mark}`, 1);
}

/**
 * Records how many moves of this game's seed the player has seen, to recognise a second try.
 * @param {Game} game
 */
export function noteMoves(game) {
  if (!game.cells) raise(seedKey(game), game.play.length);
}

/**
 * Returns the game with the marks that it would inherit from its seed at its next move.
 * @param {Game} game
 */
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
