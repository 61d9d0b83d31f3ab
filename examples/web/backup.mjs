// Exports the saved games and records as one file, and imports such a file.
import { contains, decode } from "./game.mjs";
import { inspect } from "./place.mjs";
import { noteScore } from "./records.mjs";
import { GAME, list, newKey } from "./saves.mjs";
import * as storage from "./storage.mjs";

/** @typedef {Record<"added" | "known" | "damaged" | "noRoom", number>} Counts */

export function exportAll() {
  const keys = [...list().map(({ key }) => key), ...storage.keys("").filter(storage.isCounter)];
  const entries = keys.sort().map((key) => [storage.PREFIX + key, storage.get(key)]);
  return `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`;
}

/**
 * Returns the game in a save, or undefined if it is damaged or its moves do not give its score.
 * @param {string} text
 */
async function proved(text) {
  try {
    const spot = decode(text);
    await inspect(spot);
    return spot.game;
  } catch {
    return undefined;
  }
}

/**
 * Adds what is not here yet, and replaces nothing but a lower record.
 * @param {string} file What exportAll() gave.
 * @param {(done: number, total: number) => Promise<void>} onProgress
 * @returns {Promise<Counts>}
 */
export async function importAll(file, onProgress) {
  const entries = Object.entries(storage.orElse({}, () => JSON.parse(file) ?? {}))
    .filter(([key]) => key.startsWith(storage.PREFIX))
    .map(([key, value]) => [key.slice(storage.PREFIX.length), String(value)]);
  if (entries.length === 0) throw new Error("it is not a whole file of exported games");
  const counts = { added: 0, known: 0, damaged: 0, noRoom: 0 };
  for (const [key, text] of entries.filter(([it]) => storage.isCounter(it))) {
    if (storage.isCount(text)) storage.raise(key, Number(text));
    else counts.damaged++;
  }

  const known = list().flatMap(({ spot }) => spot?.game ?? []);
  const saves = entries.filter(([key]) => key.startsWith(GAME));
  for (const [done, [key, text]] of saves.entries()) {
    await onProgress(done, saves.length);
    const game = await proved(text);
    if (!game) {
      counts.damaged++;
      continue;
    }
    noteScore(game);
    // A game that is here may still be a tab's draft, so the file's copy is stored even then.
    const isKnown = known.some((other) => contains(other, game));
    const isFree = /^game\/\d{1,15}-/.test(key) && !storage.get(key);
    const isStored = storage.get(key) === text || storage.trySet(isFree ? key : newKey(), text);
    counts[isKnown ? "known" : isStored ? "added" : "noRoom"]++;
    known.push(game);
  }
  return counts;
}
