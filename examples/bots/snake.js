#!/usr/bin/env node
// A bot for `engine match`. It looks one move ahead, and prefers the board whose large tiles come
// earliest on a path that snakes along the rows from the top left corner.
"use strict";

/** @typedef {number[][]} Board */

/**
 * A state's fields, from text or from JSON.
 * @param {string} line
 * @returns {{ board: Board, state: string, legal: string }}
 */
function parse(line) {
  if (line.startsWith("{")) return JSON.parse(line);
  /** @type {{ board: string, state: string, legal: string }} */
  const state = Object.fromEntries(line.split(" ").map((word) => word.split("=")));
  return { ...state, board: state.board.split("/").map((row) => row.split(",").map(Number)) };
}

/** @param {number[]} row */
function slideLeft(row) {
  const tiles = row.filter((tile) => tile > 0);
  for (let i = 0; i < tiles.length; i++) {
    if (tiles[i] === tiles[i + 1]) tiles.splice(i, 2, 2 * tiles[i]);
  }
  return row.map((_, i) => tiles[i] ?? 0);
}

/** @param {number[]} row */
const reversed = (row) => [...row].reverse();
/** @param {Board} board */
const transposed = (board) => board[0].map((_, column) => board.map((row) => row[column]));

/** @type {Record<string, (board: Board) => Board>} */
const slide = {
  L: (board) => board.map(slideLeft),
  R: (board) => slide.L(board.map(reversed)).map(reversed),
  U: (board) => transposed(slide.L(transposed(board))),
  D: (board) => transposed(slide.R(transposed(board))),
};

/** @param {Board} board */
function value(board) {
  const path = board.flatMap((row, i) => (i % 2 ? reversed(row) : row));
  return path.reduce((sum, tile, i) => sum + tile / 2 ** i, 0);
}

require("readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const { board, state, legal } = parse(line);
    if (state === "over") return;
    /** @param {string} move */
    const worth = (move) => value(slide[move](board));
    console.log([...legal].reduce((best, move) => (worth(move) > worth(best) ? move : best)));
  });
