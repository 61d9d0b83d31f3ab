// The page's record of a game, and its encoding as one line of text for links and saves.
// docs/web.md has the formats, which every later version must still open.

/**
 * A game never changes: a move makes a new one.
 * @typedef {object} Game
 * @property {string} size
 * @property {string} seed
 * @property {number} four
 * @property {number} goal
 * @property {string} cells The position that it began from, as `new` takes it, or "".
 * @property {number} base The score in that position.
 * @property {string} play A letter for each move.
 * @property {string} spawns The row, column and tile of each forced spawn; 000 where it is free.
 * @property {number} score After all the moves.
 * @property {string} marks Letters of MARKS.
 */

/** @typedef {{ game: Game, at: number }} Spot A game, and how many moves are on the board. */

/** A mark is a reason why a game stays off the leaderboard. Each is stored as one letter. */
export const MARKS = { auto: "a", borrowed: "b", hint: "h", old: "o", repeat: "r", undo: "u" };

/** @type {Omit<Game, "seed">} */
export const USUAL = {
  ...{ size: "4x4", four: 10, goal: 2048, cells: "", base: 0 },
  ...{ play: "", spawns: "", score: 0, marks: "" },
};

/** @type {(game: Game, mark: keyof MARKS) => boolean} */
export const has = (game, mark) => game.marks.includes(MARKS[mark]);

/** @type {(game: Game, mark: keyof MARKS) => Game} */
export const marked = (game, mark) =>
  has(game, mark) ? game : { ...game, marks: game.marks + MARKS[mark] };

/** @type {(game: Game) => boolean} Whether its position or its spawns were chosen by someone. */
export const isArranged = (game) => Boolean(game.cells || game.spawns);

/** @type {(game: Game) => boolean} */
export const isRankable = (game) => !game.marks && !isArranged(game);

/** @type {(a: Game, b: Game) => boolean} */
export const sameStart = (a, b) =>
  a.seed === b.seed && a.size === b.size && a.four === b.four && a.cells === b.cells;

/** @type {(a: Game, b: Game) => boolean} */
export const sameMoves = (a, b) => sameStart(a, b) && a.play === b.play && a.spawns === b.spawns;

/**
 * Whether `whole` is the game `part`, perhaps played on. The player may have had hints or taken moves
 * back on the way, but a game that autoplay has taken over, or another try, is a different game.
 * @type {(whole: Game, part: Game) => boolean}
 */
export function contains(whole, part) {
  if (!sameStart(whole, part) || whole.goal !== part.goal || whole.base !== part.base) return false;
  const { play, spawns } = cut(whole, part.play.length, 0);
  const mayDiffer = whole.play.length > part.play.length ? [MARKS.hint, MARKS.undo] : [];
  const marksAgree = Object.values(MARKS).every(
    (mark) => mayDiffer.includes(mark) || whole.marks.includes(mark) === part.marks.includes(mark),
  );
  return marksAgree && play === part.play && spawns === part.spawns;
}

/** @type {(game: Game, moves: number, score: number) => Game} Its first moves, and their score. */
export const cut = (game, moves, score) => ({
  ...game,
  play: game.play.slice(0, moves),
  spawns: game.spawns.slice(0, 3 * moves),
  score,
});

/** The seed of the daily game is the local date, as in the terminal game. */
export function dailySeed(daysAgo = 0) {
  const date = new Date();
  date.setDate(date.getDate() - daysAgo);
  return String(date.getFullYear() * 10000 + (date.getMonth() + 1) * 100 + date.getDate());
}

/** @type {(game: Game) => boolean} */
export const isDaily = (game) =>
  /^20\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$/.test(game.seed) &&
  sameStart(game, { ...USUAL, seed: game.seed });

/** @type {(game: Game) => number} */
export const cellCount = ({ size }) => Number(size[0]) * Number(size[2]);

/** @type {(game: Game) => boolean} False for a small board with the default goal, 2048. */
export const hasGoal = (game) => game.goal !== USUAL.goal || cellCount(game) >= 12;

// ---- To and from the engine ----

/** @type {(game: Game) => import("2048-engine").NewOptions} */
export function toOptions({ size, four, goal, cells, base, play, spawns }) {
  const forced = play.slice(0, spawns.length / 3).replace(/./g, (move, i) => {
    const [row, column, tile] = spawns.slice(3 * i, 3 * i + 3);
    return tile === "0" ? move : `${move}@${row},${column}:${tile}`;
  });
  const start = cells ? { cells, score: base } : {};
  return { size, four, goal, ...start, play: forced + play.slice(spawns.length / 3) };
}

/** @type {(exported: import("2048-engine").Replies["export"], score: number) => Game} */
export function fromExport({ seed, size, four, goal, board = [], score: base = 0, play }, score) {
  const digits = board.flat().map((tile) => (tile && Math.round(Math.log2(tile))).toString(36));
  const spawns = play.includes("@")
    ? play.replace(/[LRUD](?:@(\d),(\d):(\d))?/g, (_, r = 0, c = 0, t = 0) => `${r}${c}${t}`)
    : "";
  const letters = play.replace(/[^LRUD]/g, "");
  const start = { seed, size, four, goal, cells: digits.join(""), base };
  return { ...start, play: letters, spawns, score, marks: "" };
}

// ---- As text ----

const MOVES = "LRUD";
const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
/** The three moves that each digit stands for. */
const TRIPLES = [...DIGITS].map((_, i) => MOVES[i >> 4] + MOVES[(i >> 2) & 3] + MOVES[i & 3]);
const DIGIT_OF = new Map(TRIPLES.map((triple, i) => [triple, DIGITS[i]]));

const NUMBER = /^\d+$/;
const REQUIRED = { size: /^\dx\d$/, seed: NUMBER, play: /^[\w-]*$/, moves: NUMBER, score: NUMBER };
const OPTIONAL = {
  ...{ four: NUMBER, goal: NUMBER, cells: /^[0-9a-z]+$/, base: NUMBER, spawns: NUMBER },
  ...{ at: NUMBER, marks: /^[a-z]+$/, undone: NUMBER },
};
const DAMAGED = "it is cut short or damaged";

/** @type {(play: string) => string} */
const pack = (play) => play.replace(/.{1,3}/g, (moves) => DIGIT_OF.get(moves.padEnd(3, "L")) ?? "");

/** For each digit's character code, the codes of its three moves. */
const CODES = new Uint8Array(3 * 128);
for (const [triple, digit] of DIGIT_OF) {
  CODES.set(new TextEncoder().encode(triple), 3 * digit.charCodeAt(0));
}

/** @param {string} digits The saves may hold millions of moves, so this works on bytes. */
function unpack(digits) {
  const bytes = new Uint8Array(3 * digits.length);
  for (let i = 0; i < digits.length; i++) {
    const start = 3 * digits.charCodeAt(i);
    for (let move = 0; move < 3; move++) bytes[3 * i + move] = CODES[start + move];
  }
  return new TextDecoder().decode(bytes);
}

/**
 * Returns the text's FNV-1a checksum, as eight hex digits.
 * @param {string} text
 */
function check(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/** @param {Spot} spot */
export function encode({ game, at }) {
  let text = `v=2&size=${game.size}&seed=${game.seed}`;
  for (const name of /** @type {const} */ (["four", "goal", "cells", "base", "spawns", "marks"])) {
    if (game[name] !== USUAL[name]) text += `&${name}=${game[name]}`;
  }
  text += `&play=${pack(game.play)}&moves=${game.play.length}&score=${game.score}&at=${at}`;
  return `${text}&check=${check(text)}`;
}

/** @type {(game: Game) => string} Eight hex digits that tell it from other games. */
export const checkOf = ({ size, four, cells, play }) => check([size, four, cells, play].join());

/**
 * Throws the reason if the text is no game.
 * @param {string} text
 * @returns {Spot}
 */
export function decode(text) {
  const fields = Object.fromEntries(new URLSearchParams(text));
  if (Number(fields.v) > 2) throw new Error("it needs a newer version of this page");
  const isOld = fields.v === "1";
  const isWhole =
    (isOld ? !("check" in fields) : check(text.replace(/&check=.*/, "")) === fields.check) &&
    Object.entries(REQUIRED).every(([name, form]) => name in fields && form.test(fields[name])) &&
    Object.entries(OPTIONAL).every(([name, form]) => !(name in fields) || form.test(fields[name]));
  if (!isWhole) throw new Error(DAMAGED);

  const moves = Number(fields.moves);
  const padded = unpack(fields.play);
  const [play, padding] = [padded.slice(0, moves), padded.slice(moves)];
  if (play.length !== moves || !/^L{0,2}$/.test(padding)) throw new Error(DAMAGED);
  const { size, seed, cells = "", spawns = "", marks = "", auto } = fields;
  const [four, goal, base, score] = /** @type {const} */ (["four", "goal", "base", "score"]).map(
    (name) => Number(fields[name] ?? USUAL[name]),
  );
  const game = { size, seed, four, goal, cells, base, play, spawns, score, marks };
  // Format 1 did not note hints or undone moves.
  if (isOld) game.marks = MARKS.old + (auto === "1" ? MARKS.auto : "");
  const at = Number(fields.at ?? moves - Number(fields.undone ?? 0));
  return { game, at: Math.max(0, Math.min(at, moves)) };
}

/**
 * @param {string} hash What follows a link's #. Punctuation that was pasted after it is ignored.
 * @returns {Spot}
 */
export function decodeLink(hash) {
  const text = hash.replace(/(?<=(?:check=[0-9a-f]{8}|score=\d+))[^\w&].*$/s, "");
  const { game, at } = decode(text);
  return { game: { ...game, marks: MARKS.borrowed }, at: text.startsWith("v=1&") ? 0 : at };
}
