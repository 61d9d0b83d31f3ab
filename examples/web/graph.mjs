// Draws what a game was worth after each move, with a dot at each fault.
import { $, element } from "./text.mjs";

/** @import { Weighed } from "./verdict.mjs" */
/** @typedef {{ turn: Weighed, kind: string }} Dot Its kind is a class of style.css. */

const MOST_POINTS = 400;
const SNAP_PIXELS = 10;
/** The game takes this percent of the width. The rest shows how it ended. */
const WIDTH = 96;

/** @type {(at: number, moves: number) => void} Marks a place in the game. */
export const markPlace = (at, moves) =>
  $("graph").style.setProperty("--at", `${(WIDTH * at) / moves}%`);

/**
 * @param {object} game
 * @param {Weighed[]} game.turns
 * @param {number} game.moves There may be more of them than turns.
 * @param {boolean} game.isLost
 * @param {Dot[]} game.dots The most important first.
 * @param {(move: number) => void} visit Gets the move that is clicked.
 */
export function drawGraph({ turns, moves, isLost, dots }, visit) {
  const top = turns.reduce((most, turn) => Math.max(most, turn.value), 1);
  /** @type {(move: number, value: number) => number[]} In percent, from the top left. */
  const point = (move, value) => [(WIDTH * move) / moves, 95 - (85 * value) / top];
  /** @type {(turn: Weighed) => number[]} */
  const pointOf = ({ move, value, loss }) => point(move, value - loss);

  // Where moves have to share a point, the lowest value is drawn, so that no dip is hidden.
  const stride = Math.ceil(turns.length / MOST_POINTS);
  const last = turns[turns.length - 1];
  const shown = new Set([...dots.map(({ turn }) => turn), last]);
  for (let i = 0; i < turns.length; i += stride) {
    const group = turns.slice(i, i + stride);
    shown.add(group.reduce((a, b) => (b.value - b.loss < a.value - a.loss ? b : a)));
  }
  const points = [...shown].sort((a, b) => a.move - b.move).map(pointOf);
  if (isLost) points.push(point(last.move + 1, 0));
  const [start, end] = [points[0][1], points[points.length - 1][1]];
  $("curve").setAttribute("d", `M-2,110 V${start} L${points.join(" ")} 102,${end} V110`);

  const marks = dots.map(({ turn, kind }) => {
    const [x, y] = pointOf(turn);
    const mark = element(`i.${kind}`);
    mark.style.cssText = `left: ${x}%; top: ${y}%`;
    return mark;
  });
  $("dots").replaceChildren(...marks.reverse());

  $("graph").onclick = ({ clientX }) => {
    const { left, width } = $("graph").getBoundingClientRect();
    const pixelsAMove = (width * WIDTH) / 100 / moves;
    const move = (clientX - left) / pixelsAMove;
    /** @type {(dot: Dot) => number} */
    const pixelsTo = ({ turn }) => Math.abs(turn.move - move) * pixelsAMove;
    const [nearest] = [...dots].sort((a, b) => pixelsTo(a) - pixelsTo(b));
    const isNear = nearest && pixelsTo(nearest) < SNAP_PIXELS;
    visit(isNear ? nearest.turn.move : Math.min(Math.round(move), moves));
  };
}
