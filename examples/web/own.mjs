// The player's own game, as opposed to one that is watched or analysed: choosing it, saving each
// move, and deciding whether it may still go on the leaderboard.
import * as games from "./game.mjs";
import { hasLeaderboard } from "./outbox.mjs";
import { create, inspect, open, place, play, relabel } from "./place.mjs";
import { markSeed, noteMoves, noteScore, withSeedMarks } from "./records.mjs";
import * as saves from "./saves.mjs";

/** @import { Game, Spot } from "./game.mjs" */

/** After this many moves, the page asks the browser for persistent storage. */
const MOVES_WORTH_KEEPING = 10;

// ---- Choosing it ----

/** @param {Spot} spot */
export async function resume(spot) {
  await open(spot);
  saves.open(spot);
  noteScore(spot.game);
  noteMoves(spot.game);
}

/** @type {(game: Game) => Spot[]} The player's games with the same start as this one. */
const triesAt = (game) =>
  [...saves.list().map(({ spot }) => spot), saves.own].flatMap((spot) =>
    spot && games.sameStart(spot.game, game) ? [spot] : [],
  );

/**
 * Makes a game the player's own, at its last move. It replaces no saved game.
 * @param {Game} game
 */
export async function begin(game) {
  for (const earlier of triesAt(game)) noteMoves(earlier.game); // it may be an imported one
  await resume({ game: withSeedMarks(game), at: game.play.length });
}

/** @param {string} choice A size and the percent of fours, as in "4x4 10". */
export async function start(choice) {
  const [size, four] = choice.split(" ");
  await resume({ game: await create(`random size=${size} four=${four}`), at: 0 });
}

/** Goes on with the player's first try at today's game, if there is one. */
export async function daily() {
  const game = { ...games.USUAL, seed: games.dailySeed() };
  const tries = triesAt(game).filter((it) => !games.has(it.game, "borrowed"));
  const firsts = tries.filter((it) => !games.has(it.game, "repeat"));
  const first = firsts.find((it) => games.isRankable(it.game)) ?? firsts[0] ?? tries[0];
  await (first ? resume(first) : begin(game));
}

/** The own game as another tab has played it on, if one has. */
export function playedOnElsewhere() {
  const { game } = place;
  const spots = game.play ? triesAt(game) : [];
  return spots.find(
    (it) => it.game.play.length > game.play.length && games.contains(it.game, game),
  );
}

// ---- Playing it ----

let hasAskedToLast = false;

export function save() {
  saves.keep(place);
  noteScore(place.game);
  noteMoves(place.game);
  // Browsers may clear the storage of a site that has not asked. Firefox passes the question on.
  if (hasAskedToLast || place.game.play.length < MOVES_WORTH_KEEPING) return;
  hasAskedToLast = true;
  navigator.storage?.persist?.().catch(() => {});
}

/** @type {(direction: string, isAutoplay: boolean) => Promise<void>} Plays a new move. */
export async function playNew(direction, isAutoplay) {
  const { game, at, isFinished } = place;
  if (isFinished && games.isRankable(game)) saves.preserve(); // it may still be sent
  if (at < game.play.length) markSeed(game, "undo");
  const markedGame = withSeedMarks(game);
  relabel(isAutoplay ? games.marked(markedGame, "auto") : markedGame);
  await play(direction);
}

// ---- Whether it may go on the leaderboard ----

/** The game on the board, with its seed's marks. Marks that came after its end do not count. */
export const judged = () => (place.isFinished ? place.game : withSeedMarks(place.game));

/**
 * Whether advice on this game's seed would keep one of the player's unfinished games, or today's
 * daily game, off the leaderboard.
 * @param {Game} game
 */
async function isAtStake(game) {
  const isTodays = games.isDaily(game) && game.seed === games.dailySeed();
  const unplayed = { game: { ...games.USUAL, seed: game.seed }, at: 0 };
  const tries = triesAt(game);
  for (const spot of isTodays && tries.length === 0 ? [unplayed] : tries) {
    if (games.isRankable(withSeedMarks(spot.game)) && !(await inspect(spot)).isFinished)
      return true;
  }
  return false;
}

/**
 * Marks a game's seed as advised. Asks first if that would bar a game from the leaderboard.
 * @param {Game} copy
 * @returns {Promise<boolean>} False if the player would rather do without.
 */
export async function mayAdviseOn(copy) {
  const which = games.isDaily(copy) ? "your daily game" : "your game";
  const question = `With the engine’s advice, ${which} will stay off the leaderboard. Go on?`;
  if (hasLeaderboard && (await isAtStake(copy)) && !confirm(question)) return false;
  markSeed(copy, "hint");
  return true;
}
