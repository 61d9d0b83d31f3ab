// Shows a board: as tiles that slide for the eye, and as a table for a screen reader.
import { $, element } from "./text.mjs";

/** @typedef {number[][]} Board */
/** @typedef {[row: number, column: number]} Cell */
/** @typedef {{ kind: string, tile: number, from: Cell, to: Cell, at: Cell }} Event A line of `events`. */

/**
 * @param {string} className
 * @param {Cell} cell
 * @param {number} [tile]
 * @param {Cell} [origin] Where it glides from.
 */
function square(className, [row, column], tile = 0, origin = [row, column]) {
  const text = tile ? String(tile) : "";
  const made = Object.assign(element("div", text), { className });
  made.dataset.tile = text;
  made.style.cssText = `--row: ${row}; --column: ${column}; --digits: ${text.length};
    --down: ${origin[0] - row}; --across: ${origin[1] - column}`;
  return made;
}

/** @type {(a: Cell, b: Cell) => boolean} */
const same = (a, b) => a[0] === b[0] && a[1] === b[1];

/**
 * Draws the board afresh. The events only choose each tile's animation, which style.css plays.
 * @param {Board} board
 * @param {Event[]} [events]
 */
export function draw(board, events = []) {
  const slides = events.filter((event) => event.kind === "slide");
  const cells = board.flatMap((tiles, row) => tiles.map((_, i) => /** @type {Cell} */ ([row, i])));
  const squares = cells.map((cell) => square("cell", cell));
  for (const cell of cells) {
    const tile = board[cell[0]][cell[1]];
    const arrivals = slides.filter((slide) => same(slide.to, cell));
    const made = events.find((event) => event.kind !== "slide" && same(event.at, cell));
    if (made?.kind === "merge") {
      // The tiles that merged show until they meet. One that was already here has no slide.
      if (arrivals.length === 1) squares.push(square("tile consumed", cell, arrivals[0].tile));
      squares.push(
        ...arrivals.map((slide) => square("tile consumed", cell, slide.tile, slide.from)),
      );
      squares.push(square("tile merged", cell, tile));
    } else if (tile) {
      const motion = made ? "spawned" : arrivals.length ? "slid" : "";
      squares.push(square(`tile ${motion}`, cell, tile, arrivals[0]?.from));
    }
  }
  $("board").style.cssText = `--rows: ${board.length}; --columns: ${board[0].length}`;
  $("tiles").replaceChildren(...squares);
  $("table").replaceChildren(
    ...board.map((row) => element("tr", ...row.map((tile) => element("td", `${tile || "empty"}`)))),
  );
  point("");
}

/**
 * The slides that take a move back.
 * @param {Event[]} events
 */
export function backward(events) {
  const slides = events.filter((event) => event.kind === "slide");
  return slides.map((slide) => ({ ...slide, from: slide.to, to: slide.from }));
}

/** @param {string} move L, R, U or D for an arrow on the board, or "" for none. */
export function point(move) {
  $("arrow").dataset.move = move;
}
