// The dialog that sets up a position: by tapping cells, or from a pasted board, game or link.
import { paint } from "./board.mjs";
import { decodeLink, marked, USUAL } from "./game.mjs";
import { wordsOf } from "./paste.mjs";
import { create, inspect, place } from "./place.mjs";
import { $, choose, dialog, element, reason, say, summary } from "./text.mjs";

/** @import { Board, Replies } from "2048-engine" */
/** @import { Spot } from "./game.mjs" */

const LARGEST = 2 ** 30;
const BRUSHES = Array.from({ length: 16 }, (_, i) => 2 ** (i + 1));

/** @type {Board} */
let board = [];
/** @type {number | "double"} What a tap puts into a cell. */
let brush = "double";
/** @type {Spot | undefined} A pasted game with moves, until the position is changed. */
let pasted;

function drawGrid() {
  const side = Math.max(board.length, board[0].length);
  const cells = board.flatMap((tiles, row) =>
    tiles.map((_, column) => {
      const cell = element("button");
      const repaint = () => {
        const tile = board[row][column];
        paint(cell, tile, side);
        cell.setAttribute("aria-label", `Row ${row + 1}, column ${column + 1}: ${tile || "empty"}`);
      };
      cell.onclick = () => {
        const tile = board[row][column];
        const doubled = tile === LARGEST ? 0 : 2 * tile || 2;
        board[row][column] = brush === "double" ? doubled : brush === tile ? 0 : brush;
        repaint();
        edited();
      };
      repaint();
      return cell;
    }),
  );
  $("grid").style.cssText = `--columns: ${board[0].length}; --side: ${side}`;
  $("grid").replaceChildren(...cells);
}

function drawPalette() {
  const choices = /** @type {(typeof brush)[]} */ (["double", 0, ...BRUSHES]);
  const buttons = choices.map((choice) => {
    const button = element("button", choice === "double" ? "×2" : "⌫");
    if (typeof choice === "number" && choice) paint(button, choice, 8);
    else button.setAttribute("aria-label", choice ? "Double" : "Erase");
    button.setAttribute("aria-pressed", String(choice === brush));
    button.onclick = () => {
      brush = choice;
      for (const other of buttons) other.setAttribute("aria-pressed", String(other === button));
    };
    return button;
  });
  $("palette").replaceChildren(...buttons);
}

function edited() {
  pasted = undefined;
  $("paste").value = "";
  say("problem", "");
}

/** @param {Replies["status"]} position */
function fill(position) {
  board = position.board.map((row) => [...row]);
  $("rows").value = String(board.length);
  $("columns").value = String(board[0].length);
  $("four").value = String(position.four);
  choose("goal", String(position.goal));
  drawGrid();
}

/** @param {(row: number, column: number) => number} tileAt */
function resize(tileAt) {
  const [rows, columns] = [Number($("rows").value), Number($("columns").value)];
  board = Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (__, column) => tileAt(row, column)),
  );
  drawGrid();
  edited();
}

const isFourValid = () => $("four").validity.valid;

/** The rules in the dialog. While the field Fours is invalid, the usual chance of a 4 is used. */
const rules = () =>
  `four=${isFourValid() ? Number($("four").value) : USUAL.four} goal=${$("goal").value}`;

/** @type {(text: string) => Promise<Spot>} */
async function parse(text) {
  const [link] = text.match(/\bv=\d+&\S*/) ?? [];
  if (link) return decodeLink(link);
  const game = await create(wordsOf(text, rules()));
  return { game: marked(game, "borrowed"), at: game.play.length };
}

async function readPaste() {
  pasted = undefined;
  say("problem", "");
  if (!$("paste").value.trim()) return true;
  try {
    const spot = await parse($("paste").value);
    fill(await inspect(spot));
    const { score, play } = spot.game;
    if (play) say("problem", `A game of ${summary(score, play.length)}.`);
    pasted = spot;
    return true;
  } catch (error) {
    const [cause] = reason(error).split("; "); // the rest is advice on the engine's options
    say("problem", `This is no board or game: ${cause}.`);
    return false;
  }
}

/**
 * @param {boolean} isEmpty If not, it starts from the position on the board.
 * @param {(spot: Spot) => void} study Gets what was set up.
 */
export function setUp(isEmpty, study) {
  fill(place.now);
  if (isEmpty) resize(() => 0);
  drawPalette();
  edited();
  $("rows").onchange = $("columns").onchange = () => resize((r, c) => board[r]?.[c] ?? 0);
  $("clear").onclick = () => resize(() => 0);
  $("four").oninput = edited;
  $("paste").oninput = readPaste;
  $("apply").onclick = async () => {
    if (!isFourValid()) return say("problem", "Fours must be a whole number from 0 to 100.");
    if (!pasted && !(await readPaste())) return;
    if (!board.flat().some(Boolean)) return say("problem", "Tap a cell to put a tile on it.");
    try {
      const game =
        pasted?.game ?? (await create(`random board=${JSON.stringify(board)} ${rules()}`));
      dialog("setting").close();
      study({ game: { ...game, goal: Number($("goal").value) }, at: pasted?.at ?? 0 });
    } catch (error) {
      say("problem", `This cannot be set up: ${reason(error)}.`);
    }
  };
  dialog("setting").showModal();
}
