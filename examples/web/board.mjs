// Shows a board: as tiles that slide for the eye, and as a table for a screen reader.
import { $, element } from "./text.mjs";

/** @import { Board, Cell, Event } from "2048-engine" */

/**
 * Gives an element a tile's number and colour. Where the digits would be too small to read, it is
 * written as players say it: 16k for 16384.
 * @param {HTMLElement} made
 * @param {number} tile
 * @param {number} side How many such tiles stand side by side.
 */
export function paint(made, tile, side) {
  const fits = tile < (side > 5 ? 1e4 : 1e6);
  const short = tile < 2 ** 20 ? `${tile / 2 ** 10}k` : `${tile / 2 ** 20}M`;
  made.textContent = tile === 0 ? "" : fits ? String(tile) : short.replace("1024M", "1G");
  made.dataset.tile = String(tile);
  made.style.setProperty("--digits", String(made.textContent.length));
  return made;
}

/** @type {(a: Cell, b: Cell) => boolean} */
const same = (a, b) => a[0] === b[0] && a[1] === b[1];

/**
 * Draws the board afresh. The events only choose each tile's animation, which style.css plays.
 * @param {Board} board
 * @param {Event[]} events
 */
export function draw(board, events) {
  const [rows, columns] = [board.length, board[0].length];

  /** @type {(name: string, cell: Cell, tile?: number, origin?: Cell) => HTMLElement} */
  function square(name, [row, column], tile = 0, origin) {
    const [fromRow, fromColumn] = origin ?? [row, column];
    const made = element(`div.${name}`);
    made.style.cssText = `--row: ${row}; --column: ${column};
      --down: ${fromRow - row}; --across: ${fromColumn - column}`;
    return paint(made, tile, Math.max(rows, columns));
  }

  const slides = events.filter((event) => event.kind === "slide");
  const cells = board.flatMap((tiles, row) => tiles.map((_, i) => /** @type {Cell} */ ([row, i])));
  const squares = cells.map((cell) => square("cell", cell));
  for (const cell of cells) {
    const tile = board[cell[0]][cell[1]];
    const arrivals = slides.filter((slide) => same(slide.to, cell));
    const made = events.find((event) => event.kind !== "slide" && same(event.at, cell));
    if (made?.kind === "merge") {
      // The tiles that merged show until they meet. One that was already here has no slide.
      if (arrivals.length === 1) squares.push(square("tile.consumed", cell, arrivals[0].tile));
      for (const slide of arrivals)
        squares.push(square("tile.consumed", cell, slide.tile, slide.from));
      squares.push(square("tile.merged", cell, tile));
    } else if (tile) {
      const motion = made ? ".spawned" : arrivals.length ? ".slid" : "";
      squares.push(square(`tile${motion}`, cell, tile, arrivals[0]?.from));
    }
  }
  $("board").style.cssText = `--rows: ${rows}; --columns: ${columns}`;
  $("tiles").replaceChildren(...squares);
  $("table").replaceChildren(
    ...board.map((row) => element("tr", ...row.map((tile) => element("td", `${tile || "empty"}`)))),
  );
}

/** @param {string} move L, R, U or D for an arrow on the board, or "" for none. */
export function point(move) {
  $("arrow").dataset.move = move;
}
