// The page's model. `place` is the game on the board, and how many of its moves have been made. The
// engine always holds exactly this position, and all that is shown or saved is read from here.
import { cut, fromExport, toOptions } from "./game.mjs";
import { Engine } from "./index.mjs";

/** @import { Event, Replies } from "2048-engine" */
/** @import { Game, Spot } from "./game.mjs" */

/**
 * @typedef {object} Place
 * @property {Game} game
 * @property {number} at How many of its moves are on the board.
 * @property {Replies["status"]} now The position there.
 * @property {boolean} isFinished Whether the game is over after its last move.
 * @property {Event[]} events What led to it, to animate.
 */

/** @type {Place} */
export let place;

/** Ordinary commands reply before the browser's next event. Only advice runs in a worker. */
export const engine = new Engine({ worker: true });
/** Games that may be damaged are tried here, so that a failure leaves the board as it is. */
const scratch = new Engine({ weights: false });

/** @type {(game: Game, isFinished: boolean, events: Event[]) => Promise<void>} */
async function settle(game, isFinished, events) {
  const now = await engine.status();
  place = { game, at: now.moves, now, isFinished, events };
}

/**
 * The position at a spot. Throws if the game does not come to its score.
 * @param {Spot} spot
 */
export async function inspect({ game, at }) {
  const [{ moves, score, state }, , status] = await Promise.all([
    scratch.new(game.seed, toOptions(game)),
    scratch.undo(game.play.length - at),
    scratch.status(),
  ]);
  if (moves !== game.play.length || score !== game.score) {
    throw new Error("it is cut short or damaged: its moves do not lead to its score");
  }
  return { ...status, isFinished: state === "over" };
}

/**
 * The game that a `new` command gives.
 * @param {string} words What follows `new`.
 */
export async function create(words) {
  const [{ score }, exported] = await Promise.all([scratch.ask(`new ${words}`), scratch.export()]);
  return fromExport(exported, score);
}

/** @param {Spot} spot */
export async function open({ game, at }) {
  const { isFinished } = await inspect({ game, at });
  await engine.new(game.seed, toOptions(game));
  await engine.undo(game.play.length - at);
  await settle(game, isFinished, game.play ? [] : (await engine.events()).lines);
}

/** @param {number} target */
export async function goTo(target) {
  const steps = target - place.at;
  const taken = (await engine.events()).lines;
  await (steps < 0 ? engine.undo(-steps) : engine.redo(steps));
  const backward = taken.flatMap((it) =>
    it.kind === "slide" ? [{ ...it, from: it.to, to: it.from }] : [],
  );
  const events = steps === 1 ? (await engine.events()).lines : steps === -1 ? backward : [];
  await settle(place.game, place.isFinished, events);
}

/**
 * Plays a legal move, in place of any that followed.
 * @param {string} direction
 */
export async function play(direction) {
  const { score, state } = await engine.move(direction);
  const before = cut(place.game, place.at, score);
  const { lines } = await engine.events();
  await settle({ ...before, play: before.play + direction }, state === "over", lines);
}

/** @param {Game} game The same moves, with other marks. */
export function relabel(game) {
  place = { ...place, game };
}
