// The exact solution of a 4x4 endgame, in which the six largest tiles stay where they are. It can
// take minutes and 200 MiB, so the analysis board only offers it.
import { reviewer } from "./review.mjs";

/** @import { Replies } from "2048-engine" */

/** @typedef {{ board: number[][], four: number }} Position */

const SIDE = 4;
const HELD = 6;
/** Below this, the tile is nearly sure to be made, and above it the engine cannot solve the board. */
const [LEAST_GOAL, MOST_GOAL] = [64, 512];
const LEAST_GIGABYTES = 1;

/** Only some browsers tell their memory. In the others, a lack of it shows as an error. */
function hasMemory() {
  const { deviceMemory = LEAST_GIGABYTES } = /** @type {{ deviceMemory?: number }} */ (navigator);
  return deviceMemory >= LEAST_GIGABYTES;
}

/**
 * Whether the tiles from `least` up lie as far toward some corner as they can slide. Otherwise
 * nearly every move would shift one of them.
 * @type {(board: number[][], least: number) => boolean}
 */
function fillsCorner(board, least) {
  /** @type {(down: number, right: number) => boolean} */
  const rests = (down, right) =>
    board.every((tiles, row) =>
      tiles.every(
        (tile, column) => tile < least || (board[row + down]?.[column + right] ?? least) >= least,
      ),
    );
  return (rests(0, -1) || rests(0, 1)) && (rests(-1, 0) || rests(1, 0));
}

/**
 * The endgame's goal: a second copy of the smallest of the six tiles. It is 0 if the position is no
 * such endgame, or if this device could not solve it.
 * @param {Position} position
 */
export function endgameGoal({ board }) {
  if (board.length !== SIDE || board[0].length !== SIDE || !hasMemory()) return 0;
  const [goal, next] = board
    .flat()
    .sort((a, b) => b - a)
    .slice(HELD - 1);
  const fits = goal >= LEAST_GOAL && goal <= MOST_GOAL && next < goal && fillsCorner(board, goal);
  return fits ? goal : 0;
}

/** @type {Map<string, Replies["solve"]>} */
const solutions = new Map();

/** @type {(position: Position) => string} */
export const nameOf = ({ board, four }) => `${board} ${four}`;

/** @param {Position} position */
export const knownSolution = (position) => solutions.get(nameOf(position));

/**
 * @param {Position} position
 * @param {AbortSignal} signal The engine keeps its work, and goes on from there when asked again.
 * @param {(share: number) => void} show Hears how much is done, from 0 to 1.
 */
export async function solveEndgame(position, signal, show) {
  const [, solution] = await Promise.all([
    reviewer.new(0, { board: position.board, four: position.four }),
    reviewer.solve({ hold: HELD, signal, onProgress: ({ done, total }) => show(done / total) }),
  ]);
  solutions.set(nameOf(position), solution);
  return solution;
}
