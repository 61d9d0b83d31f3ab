// A game as one line of text, for links and for the browser's storage. README.md has the formats,
// which every later version must still open.

/**
 * @typedef {object} Game
 * @property {string} size
 * @property {string} seed
 * @property {string} play All its moves as letters, also those that are undone.
 * @property {number} score After all those moves.
 * @property {number} undone How many of them are undone.
 * @property {boolean} auto Whether autoplay has moved in it.
 */

const MOVES = "LRUD";
const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
/** The three moves that each digit stands for. */
const TRIPLES = [...DIGITS].map((_, i) => MOVES[i >> 4] + MOVES[(i >> 2) & 3] + MOVES[i & 3]);
const FIELDS = { size: /^\dx\d$/, seed: /^\d+$/, play: /^[\w-]*$/, moves: /^\d+$/, score: /^\d+$/ };

/** @param {Game} game */
export function encode({ size, seed, play, score, undone, auto }) {
  const packed = play.replace(/.{1,3}/g, (moves) => DIGITS[TRIPLES.indexOf(moves.padEnd(3, "L"))]);
  const text = `v=1&size=${size}&seed=${seed}&play=${packed}&moves=${play.length}&score=${score}`;
  return text + (undone ? `&undone=${undone}` : "") + (auto ? "&auto=1" : "");
}

/**
 * Throws the reason if the text is no game. What it returns is safe to put into a command.
 * @param {string} text
 * @returns {Game}
 */
export function decode(text) {
  const fields = Object.fromEntries(new URLSearchParams(text));
  if (Number(fields.v) > 1) throw new Error("it needs a newer version of this page");
  for (const [name, pattern] of Object.entries({ v: /^1$/, ...FIELDS })) {
    if (!(name in fields)) throw new Error(`it has no “${name}”, so it may be cut short`);
    if (!pattern.test(fields[name]))
      throw new Error(`its ${name} is “${fields[name].slice(0, 40)}”`);
  }
  const moves = Number(fields.moves);
  if (fields.play.length !== Math.ceil(moves / 3))
    throw new Error(`it does not hold ${moves} moves`);
  const play = fields.play.replace(/./g, (digit) => TRIPLES[DIGITS.indexOf(digit)]).slice(0, moves);
  const undone = /^\d+$/.test(fields.undone) ? Number(fields.undone) : 0;
  const { size, seed, score, auto } = fields;
  return { size, seed, play, score: Number(score), undone, auto: auto === "1" };
}

// No save is ever overwritten. Each goes under a new key, and only then is the one that it
// continues removed. So two tabs that go on from one game keep both, and need no lock.
const GAME = "2048-engine/1/game/";
const BEST = "2048-engine/1/best/";
const THIS_TAB = "2048-engine/1/tab";

/**
 * Returns the new key. Throws if the storage is full or switched off.
 * @param {Game} game
 * @param {string} previousKey
 */
export function save(game, previousKey) {
  const key = `${GAME}${Date.now()}-${Math.random().toString(36).slice(2)}`;
  localStorage.setItem(key, encode(game));
  remove(previousKey);
  if (!game.auto && game.score > best(game.size))
    localStorage.setItem(BEST + game.size, `${game.score}`);
  resumeOnReload(key);
  return key;
}

/** @param {string} key */
export const remove = (key) => orElse(undefined, () => localStorage.removeItem(key));

/** @param {string} size */
export const best = (size) => orElse(0, () => Number(localStorage.getItem(BEST + size)) || 0);

/** @param {string} key */
export const resumeOnReload = (key) =>
  orElse(undefined, () => sessionStorage.setItem(THIS_TAB, key));

/** The saved games: first the one that this tab was playing, then the latest. */
export function saves() {
  return orElse([], () => {
    const own = sessionStorage.getItem(THIS_TAB);
    return Object.entries(localStorage)
      .filter(([key]) => key.startsWith(GAME))
      .map(([key, text]) => ({ key, text, time: parseInt(key.slice(GAME.length)) }))
      .map((saved) => ({ ...saved, game: orElse(undefined, () => decode(saved.text)) }))
      .sort((a, b) => Number(b.key === own) - Number(a.key === own) || b.time - a.time);
  });
}

/**
 * A browser that has storage switched off throws at every use of it.
 * @type {<T>(fallback: T, action: () => T) => T}
 */
function orElse(fallback, action) {
  try {
    return action();
  } catch {
    return fallback;
  }
}
