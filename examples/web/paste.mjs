// Turns a pasted board or game into the words of a `new` command. The engine reads and checks them;
// this only takes off what replies, spreadsheets and drawings put around them.

const FIELDS = ["seed", "size", "four", "goal", "board", "score", "play"];
const OTHER_FIELDS = /\b(rank|max|empty|moves|moved|date|state|legal|gain|spawn)=\S+|\sname=.*/g;
/** A line that only separates the rows of a drawn table. */
const RULE = /^\D*(--|[─━═])\D*$/;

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

/** @param {string[]} lines A row in each, or rows between slashes. */
function fromTable(lines) {
  const rows = lines.filter((line) => !RULE.test(line)).flatMap((line) => line.split("/"));
  // A table that has no sign for an empty cell leaves it blank. In others, blanks are only padding.
  const hasBlanks = !/\b0\b|[._·-]/.test(rows.join());
  const cellsOf = (/** @type {string} */ row) => {
    const fields = row.replace(/^ *[|│┃║]|[|│┃║] *$/g, "").split(/[\t,;|│┃║]/);
    const cells = fields.flatMap((field) => field.trim().split(/\s+/));
    return hasBlanks ? cells.map((cell) => cell || "0") : cells.filter(Boolean);
  };
  return rows.map(cellsOf).join("/");
}

/**
 * @param {string} text
 * @param {string} rules The odds and the goal, for a bare board.
 */
export function wordsOf(text, rules) {
  const lines = text.split(/[\r\n]+/).filter((line) => !/^\ufeff? *(ok *|#.*)?$/.test(line));
  const words = lines.join(" ").trim();
  if (words.startsWith("{")) return fromReply(fromJson(words));
  if (/^new\s|\b(seed|board|cells|play)\s*=/i.test(words)) return fromReply(words);
  if (/\b[LRUD]+\b/.test(words)) throw new Error("a game is written as in seed=42 play=LDRU");
  return `random board=${words.includes("[") ? words : fromTable(lines)} ${rules}`;
}
