// The saved games. They follow one rule: a game that any tab has shown stays, whole, until the
// player deletes it or plays on from it.
//
// A save is never changed. Each move writes a new one, and then removes the one before only if that
// is a draft: a save that this tab wrote, and that no other tab can have shown. Whenever a tab opens
// a game it changes the key `opened`, which tells every tab that its drafts must now stay.
//
// So playing on after a reload leaves an older, shorter save behind. A save that is only the
// beginning of another is not listed, and is removed once the longer one is no longer a draft.
import { contains, decode, encode } from "./game.mjs";
import * as storage from "./storage.mjs";

/** @import { Game, Spot } from "./game.mjs" */
/** @typedef {{ key: string, time: number, spot?: Spot }} Save A damaged one has no spot. */

export const GAME = "game/";

const randomWord = () => Math.random().toString(36).slice(2, 12).padEnd(10, "0");
let lastTime = 0;

/** Returns a key for a new save. Its time is later than that of this tab's last key. */
export function newKey() {
  lastTime = Math.max(Date.now(), lastTime + 1);
  return `${GAME}${lastTime}-${randomWord()}`;
}

/** @type {(text: string) => Spot | undefined} */
const parse = (text) => storage.orElse(undefined, () => decode(text));

// ---- All the saves ----

/** @returns {Save[]} The latest first. */
const readAll = () =>
  storage
    .keys(GAME)
    .map((key) => ({
      key,
      time: parseInt(key.slice(GAME.length)) || 0,
      spot: parse(storage.get(key)),
    }))
    .sort((a, b) => b.time - a.time);

/**
 * Leaves out each save whose game is part of another's. Of two that are alike, the first stays.
 * @param {Save[]} saves
 */
function withoutBeginnings(saves) {
  /** @type {Map<string, Game[]>} */
  const keptBySeed = new Map();
  /** @type {(save: Save) => number} */
  const length = ({ spot }) => spot?.game.play.length ?? 0;
  const longestFirst = [...saves].sort((a, b) => length(b) - length(a));
  const kept = longestFirst.filter(({ spot }) => {
    if (!spot) return true;
    const others = keptBySeed.get(spot.game.seed) ?? [];
    if (others.some((other) => contains(other, spot.game))) return false;
    keptBySeed.set(spot.game.seed, [...others, spot.game]);
    return true;
  });
  return kept.sort((a, b) => b.time - a.time);
}

/** The player's games, the latest first. */
export const list = () => withoutBeginnings(readAll());

/** @type {(saves: Save[], game: Game) => Save | undefined} */
const holderOf = (saves, game) => saves.find(({ spot }) => spot && contains(spot.game, game));

/** @type {(game: Game) => boolean} */
const isUntouched = (game) => !game.play && !game.cells;

/** Whether a game would be lost if this tab were closed now. */
export const isAnyUnsaved = () => storage.hasWaiting(GAME);

// ---- This tab's own game ----

/** @type {Spot | undefined} */
export let own = parse(storage.getForTab("tab-own"));
/** @type {string[]} More than one only while the storage has no room for the latest. */
let drafts = [];
/** What `opened` was when they were written. */
let opened = "";

// In formats 1 and 2, a tab's copy of its game may be the only one, if the storage was full.
const olderCopy = parse(storage.getForTab("tab-game"));
if (olderCopy) {
  own = olderCopy;
  if (!holderOf(readAll(), own.game)) storage.set(newKey(), encode(own));
  storage.setForTab("tab-game", "");
}

/**
 * Saves the player's own game after a change, and removes the drafts that this save replaces.
 * @param {Spot} spot
 */
export function keep({ game, at }) {
  own = { game, at };
  const [key, text] = [newKey(), encode(own)];
  storage.setForTab("tab-own", text);
  if (storage.get("opened") !== opened) [drafts, opened] = [[], storage.get("opened")];
  storage.set(key, text);
  // A stored draft is better than nothing, so it stays until a later one is stored.
  const stillNeeded = storage.isWaiting(key) ? drafts.filter((it) => !storage.isWaiting(it)) : [];
  for (const draft of drafts) if (!stillNeeded.includes(draft)) storage.remove(draft);
  drafts = [...stillNeeded, key];
}

/** Keeps the own game's current save, by no longer treating it as a draft. */
export function preserve() {
  drafts = [];
}

/**
 * Makes this the player's own game, and saves it unless another save holds it already. Also removes
 * the saves that are only the beginnings of others.
 * @param {Spot} spot
 */
export function open(spot) {
  if (spot === own && drafts.length > 0) return;
  storage.set("opened", randomWord());
  preserve();
  // No save is a draft now, so it is safe to remove one that another holds.
  const all = readAll();
  const stored = all.filter(({ key }) => !storage.isWaiting(key));
  const needed = new Set([...withoutBeginnings(stored), ...withoutBeginnings(all)]);
  for (const save of all) {
    if (save.spot && isUntouched(save.spot.game)) needed.delete(save);
    if (!needed.has(save)) storage.remove(save.key);
  }
  if (!holderOf([...needed], spot.game)) return keep(spot);
  own = spot;
  storage.setForTab("tab-own", encode(spot));
}

/**
 * What this tab should open: its own game, as far as any tab has played it, or else the latest.
 * Throws the reason if that one is damaged.
 * @returns {Spot | undefined}
 */
export function toResume() {
  if (own && isUntouched(own.game)) return own;
  const all = list();
  const held = own && holderOf(all, own.game)?.spot;
  if (!own || !held) return all[0] && decode(storage.get(all[0].key));
  return held.game.play === own.game.play ? own : { ...held, at: Math.max(held.at, own.at) };
}

/** @param {Save} save It is deleted, along with the beginnings that it has left behind. */
export function discard({ key, spot }) {
  for (const save of readAll()) {
    const isPart = spot && save.spot && contains(spot.game, save.spot.game);
    if (save.key === key || isPart) storage.remove(save.key);
  }
  storage.flush();
}
