// Turns a pasted board or game into the words of a `new` command. The engine reads and checks them;
// this only takes off what replies, spreadsheets and drawings put around them.

const FIELDS = ["seed", "size", "four", "goal", "board", "score", "play"];
const OTHER_FIELDS = /\b(rank|max|empty|moves|moved|date|state|legal|gain|spawn)=\S+|\sname=.*/g;
/** A line that only separates the rows of a drawn table. */
const RULE = /^\D*(--|[─━═])\D*$/;

/** A line that is no part of the board: blank, `ok`, a comment, a code fence, or a score above it. */
const ASIDE = /^\ufeff? *(ok *|#.*|```\w*|(score|best):.*)?$/i;

/** @param {string} text A reply in JSON. */
function fromJson(text) {
  const fields = Object.entries(JSON.parse(text)).filter(([name]) => FIELDS.includes(name));
  return fields
    .map(([name, value]) => `${name}=${JSON.stringify(value === "" ? "-" : value)}`)
    .join(" ");
}

/** @param {string} text A `new` command, or a reply. */
function fromReply(text) {
  const words = text.replace(/^(new|ok|entry)\s/i, "").replace(OTHER_FIELDS, "");
  // Without a board, the score is the one at the end of the game, and not at its start.
  return /\b(board|cells)\s*=/i.test(words) ? words : words.replace(/\bscore=\S+/, "");
}

/** The tiles that people write with a separator, as in 16,384, or for short, as in 16k. */
const LARGE_TILES = Array.from({ length: 21 }, (_, i) => 2 ** (30 - i));

/**
 * No group of three digits in a large tile is a tile itself, so 16,384 cannot be two cells.
 * @param {string} text
 */
function spellOutTiles(text) {
  let plain = text;
  for (const tile of LARGE_TILES) {
    const grouped = tile.toLocaleString("en").replaceAll(",", "[,.'’ \u00a0\u202f]");
    const [unit, power] = tile < 2 ** 20 ? ["k", 1] : tile < 2 ** 30 ? ["m", 2] : ["g", 3];
    // Players say both 64k and 65k.
    const decimal = tile / 1000 ** power;
    const short = [tile / 1024 ** power, Math.floor(decimal), Math.round(decimal)].join("|");
    const written = new RegExp(`(?<!\\d)(${grouped}|(${short})${unit})(?!\\w)`, "gi");
    plain = plain.replace(written, String(tile));
  }
  return plain;
}

/**
 * A blank at the same end of every row may be an empty column, or a stray separator. Drops it if
 * that makes the board square, or if empty cells are written out elsewhere. Throws if unclear.
 * @param {string[][]} rows
 */
function trimEdges(rows) {
  const isSquare = (/** @type {string[][]} */ table) =>
    table.every((it) => it.length === table.length);
  const hasSigns = rows.flat().some((cell) => /^[0._·-]$/.test(cell));
  // The last row often lacks the separator that all the others end in.
  const width = rows[0].length;
  const ends = rows.every(
    (row, i) => row.at(-1) === "" || (i === rows.length - 1 && row.length < width),
  );
  const starts = rows.every((row) => row[0] === "");
  if (isSquare(rows) || !(starts || ends)) return rows;
  const withoutEnd = rows.map((row) => (ends && row.length === width ? row.slice(0, -1) : row));
  const withoutStart = rows.map((row) => row.slice(Number(starts)));
  const withoutBoth = withoutEnd.map((row) => row.slice(Number(starts)));
  const square = [withoutEnd, withoutStart, withoutBoth].find(isSquare);
  if (square || hasSigns || rows.length === 1) return square ?? withoutBoth;
  throw new Error(`every row ${ends ? "ends" : "starts"} with a blank. Write 0 in each empty cell`);
}

/** @param {string[]} lines A row in each, or rows between slashes. */
function fromTable(lines) {
  const rows = lines.filter((line) => !RULE.test(line)).flatMap((line) => line.split("/"));
  if (rows.length === 0) return "";
  const cellsOf = (/** @type {string} */ row) => {
    const fields = row.replace(/^ *[|│┃║]|[|│┃║] *$|"/g, "").split(/[\t,;|│┃║]/);
    return fields.flatMap((field) => field.trim().split(/\s+/));
  };
  return trimEdges(rows.map(cellsOf))
    .map((row) => row.map((cell) => cell.replace(/^x?$/i, "0")))
    .join("/");
}

/**
 * @param {string} text
 * @param {string} rules The odds and the goal, for a bare board.
 */
export function wordsOf(text, rules) {
  const lines = text.split(/[\r\n]+/).filter((line) => !ASIDE.test(line));
  const words = lines.join(" ").trim();
  if (words.startsWith("{")) return fromReply(fromJson(words));
  if (/^new\s|\b(seed|board|cells|play)\s*=/i.test(words)) return fromReply(words);
  if (/\b[LRUD]+\b/.test(words)) throw new Error("a game is written as in seed=42 play=LDRU");
  const board = words.includes("[") ? spellOutTiles(words) : fromTable(lines.map(spellOutTiles));
  return `random board=${board} ${rules}`;
}
