// Keeps games in the browser. No save is ever overwritten: each goes under a new key, and only then
// is the one that it continues removed. So two tabs that go on from one game keep both, and need no
// lock. Each tab also has its own copy, in case another takes its game elsewhere.
import { decode, encode, has, isArranged, sameStart } from "./game.mjs";

/** @import { Game, Spot } from "./game.mjs" */
/** @typedef {{ key: string, text: string, time?: number, spot?: Spot }} Saved */

const PREFIX = "2048-engine/1/";
const GAME = `${PREFIX}game/`;
const BEST = `${PREFIX}best/`;
const DELETED = `${PREFIX}deleted`;
const NAME = `${PREFIX}name`;
const TAB_KEY = `${PREFIX}tab`;
const TAB_GAME = `${PREFIX}tab-game`;

/**
 * A browser throws at every use of storage that is switched off, and at a write when it is full.
 * @type {<T>(fallback: T, action: () => T) => T}
 */
function orElse(fallback, action) {
  try {
    return action();
  } catch {
    return fallback;
  }
}

/** @type {(key: string) => string} */
const get = (key) => orElse("", () => localStorage.getItem(key) ?? "");
/** @type {(key: string, text: string) => boolean} */
const set = (key, text) => orElse(false, () => (localStorage.setItem(key, text), true));
/** @type {(key: string) => void} */
const remove = (key) => orElse(undefined, () => localStorage.removeItem(key));
/** @type {(key: string, text: string) => Saved} */
const read = (key, text) => ({ key, text, spot: orElse(undefined, () => decode(text)) });
const newKey = (time = Date.now()) => `${GAME}${time}-${Math.random().toString(36).slice(2)}`;
const entries = () => orElse([], () => Object.entries(localStorage));

/** The saved games, the latest first. */
export const saves = () =>
  entries()
    .filter(([key]) => key.startsWith(GAME))
    .map(([key, text]) => ({ ...read(key, text), time: parseInt(key.slice(GAME.length)) }))
    .sort((a, b) => b.time - a.time);

// ---- This tab's own game ----

/** @type {Saved} Its key is that of its last save, or "" if it has had none. */
export let own = orElse(read("", ""), () =>
  read(sessionStorage.getItem(TAB_KEY) ?? "", sessionStorage.getItem(TAB_GAME) ?? ""),
);
/** Whether the storage has refused it. */
export let unsaved = false;

/** @param {Saved} saved */
function setOwn(saved) {
  own = saved;
  orElse(undefined, () => {
    sessionStorage.removeItem(TAB_GAME); // if the new one does not fit, the old one must not stay
    sessionStorage.setItem(TAB_KEY, saved.key);
    sessionStorage.setItem(TAB_GAME, saved.text);
  });
}

/** @param {Spot} spot The own game has come to this. */
export function keep({ game, at }) {
  const text = encode({ game, at });
  if (text !== own.text) {
    setOwn({ key: own.key, text, spot: { game, at } });
    unsaved = true;
  }
  flush();
  if (game.play.length >= 10) askToLast();
}

/** Saves the own game, if that is still to do. */
export function flush() {
  const key = newKey();
  if (!unsaved || !own.spot || !set(key, own.text)) return;
  remove(own.key);
  setOwn({ ...own, key });
  unsaved = false;
  const { game } = own.spot;
  const counts = !has(game, "auto") && !has(game, "borrowed") && !isArranged(game);
  if (counts && game.score > best(game)) set(bestKey(game), String(game.score));
}

/** @param {Saved} saved It becomes the own game. A key of "" makes it a new one. */
export function adopt(saved) {
  const left = own.spot?.game;
  if (left && !left.play && !left.cells && own.key !== saved.key) remove(own.key); // never played
  setOwn(saved);
  unsaved = get(saved.key) !== saved.text;
  flush();
}

/** @returns {Saved | undefined} What this tab should play: its own game, or else the latest. */
export function resumable() {
  const all = saves();
  const stored = all.find(({ key }) => key === own.key);
  const { spot } = own;
  if (stored?.text === own.text || (stored && !spot)) return stored;
  if (
    !spot ||
    get(DELETED)
      .split(" ")
      .includes(own.key || "none")
  )
    return all[0];
  // It was never saved, or another tab has taken it over. That tab may simply have played on.
  const heir = all.find(
    (it) =>
      it.spot &&
      sameStart(it.spot.game, spot.game) &&
      it.spot.game.play.startsWith(spot.game.play) &&
      it.spot.at >= spot.at &&
      [...spot.game.marks].every((mark) => it.spot?.game.marks.includes(mark)),
  );
  return heir ?? { ...own, key: stored?.spot ? own.key : "" };
}

/** @param {string} key No other tab brings it back on a reload. */
export function discard(key) {
  remove(key);
  set(DELETED, [key, ...get(DELETED).split(" ").slice(0, 19)].join(" "));
  if (key === own.key) {
    setOwn(read("", ""));
    unsaved = false;
  }
  flush();
}

let hasAsked = false;

/** Browsers may clear the storage of a site that has not asked. Firefox passes the question on. */
function askToLast() {
  if (!hasAsked) navigator.storage?.persist?.().catch(() => {});
  hasAsked = true;
}

// ---- Best scores, and the player's name ----

/** @type {(game: Game) => string} */
const bestKey = ({ size, four }) => BEST + size + (four === 10 ? "" : `/${four}`);
/** @type {(game: Game) => number} */
export const best = (game) => Number(get(bestKey(game))) || 0;

export const playerName = () => get(NAME);
/** @type {(name: string) => boolean} */
export const setPlayerName = (name) => set(NAME, name);

// ---- All of it as a file ----

export function exportAll() {
  const kept = entries().filter(([key]) => key.startsWith(GAME) || key.startsWith(BEST));
  if (unsaved) kept.push([newKey(), own.text]);
  return `${JSON.stringify(Object.fromEntries(kept.sort()), null, 2)}\n`;
}

/**
 * Adds what is not here yet, and replaces nothing but a lower best score.
 * @param {string} file What exportAll() gave.
 */
export function importAll(file) {
  const given = Object.entries(orElse({}, () => JSON.parse(file) ?? {}));
  const texts = given.filter(([key, text]) => key.startsWith(PREFIX) && typeof text === "string");
  if (texts.length === 0) throw new Error("it is not a whole file of exported games");
  const known = new Set(saves().map(({ text }) => text));
  const counts = { added: 0, known: 0, refused: 0 };
  for (const [key, text] of texts) {
    if (key.startsWith(BEST) && Number(text) > Number(get(key))) set(key, text);
    if (!key.startsWith(GAME)) continue;
    if (known.has(text)) counts.known++;
    else if (set(get(key) ? newKey() : key, text)) counts.added++;
    else counts.refused++;
  }
  return counts;
}
