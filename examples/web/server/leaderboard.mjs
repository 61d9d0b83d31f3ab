// The leaderboard's two requests, `top` and `submit`. The scores live in the engine's own file.
// Each piece of work gets an engine process of its own, so a long game or a dying engine affects
// only one request.
import { mkdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { Engine } from "../../../clients/js/index.mjs";
import { charge, Refusal } from "./limits.mjs";

/** @import { Top, TopOptions } from "../../../clients/js/replies.d.mts" */

/**
 * @typedef {object} Client Who has asked.
 * @property {string} address
 * @property {AbortSignal} signal Aborts when the client leaves, or at the request's deadline.
 */

const ROWS = 50;
/** `top` replays a game to find its largest tile. A game of more moves is listed without one. */
const LONGEST_REPLAY = 50000;
const REMEMBERED_TABLES = 1000;

/** Where the engine keeps scores by default. The server has to know, to see the file change. */
function usualFile() {
  const { XDG_DATA_HOME = "", LOCALAPPDATA = "" } = process.env;
  const onUnix = isAbsolute(XDG_DATA_HOME) ? XDG_DATA_HOME : join(homedir(), ".local/share");
  const folder = join(process.platform === "win32" ? LOCALAPPDATA : onUnix, "2048-engine");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return join(folder, "scores");
}

const FILE = process.env.SCORES || usualFile();

/** @type {<T>(client: Client, work: (engine: Engine) => Promise<T>) => Promise<T>} */
async function withEngine({ address, signal }, work) {
  charge(address, 1);
  const engine = new Engine({ native: true, args: ["--scores", FILE], signal });
  try {
    return await work(engine);
  } finally {
    engine.close();
  }
}

// ---- Tables ----

/** @typedef {{ reply: Top, version: string, began: number }} Table */

/** @type {Map<string, Promise<Table | undefined>>} For each query, its latest answer. */
const tables = new Map();

/** Returns a stamp that changes whenever a table may have: with the scores file, or the date. */
function currentVersion() {
  const status = statSync(FILE, { bigint: true, throwIfNoEntry: false });
  return [status?.ino, status?.size, status?.ctimeNs, new Date().toDateString()].join();
}

/** @type {(client: Client, query: TopOptions) => Promise<Top>} */
const askEngine = (client, query) =>
  withEngine(client, (engine) => engine.top({ ...query, unique: true, replay: LONGEST_REPLAY }));

/**
 * Requests for one table take turns. Each reuses the previous answer if that is still up to date,
 * or was computed after the request arrived. So a crowd that asks at once needs few engines.
 * @type {(client: Client, query: TopOptions) => Promise<Top>}
 */
async function table(client, query) {
  const { size, four, seed, period, name } = query;
  const key = JSON.stringify([size, four?.toString(), seed, period, name]);
  const arrived = performance.now();
  const turn = Promise.resolve(tables.get(key)).then(async (last) => {
    const version = currentVersion();
    if (last && (last.version === version || last.began > arrived)) return last;
    return { version, began: performance.now(), reply: await askEngine(client, query) };
  });
  // A Map keeps its keys in the order of their arrival, so the first is the least recently used.
  tables.delete(key);
  tables.set(
    key,
    turn.catch(() => undefined),
  );
  if (tables.size > REMEMBERED_TABLES) tables.delete([...tables.keys()][0]);
  return (await turn).reply;
}

/**
 * The best rows of a table, and then the player's own if that is further down.
 * @type {(client: Client, query: TopOptions, player?: string) => Promise<Top>}
 */
async function tableFor(client, query, player) {
  const best = await table(client, { ...query, count: ROWS });
  const isComplete = best.lines.length === best.entries;
  if (!player || isComplete || best.lines.some(({ name }) => name === player)) return best;
  const own = await table(client, { ...query, count: 1, name: player });
  return { ...best, lines: [...best.lines, ...own.lines] };
}

/** @type {(client: Client, parameters: URLSearchParams) => Promise<Top>} */
export function top(client, parameters) {
  const { size, four, seed, period = "all", name, player } = Object.fromEntries(parameters);
  if (/[\r\n]/.test([...parameters.values()].join())) throw new Refusal(400, "no such table");
  const query = /** @type {TopOptions} */ (/** @type {unknown} */ ({ size, four, seed, period }));
  if (name === undefined) return tableFor(client, query, player);
  return askEngine(client, { ...query, count: 1, name, games: true }); // too large to remember
}

// ---- Submitting ----

/** @type {(value: unknown, form: RegExp) => value is string} */
const matches = (value, form) => typeof value === "string" && form.test(value);

/**
 * Checks and normalises a name, so that different ways to type an accent or a space share a row.
 * @param {unknown} typed
 */
function tidyName(typed) {
  if (!matches(typed, /^[^\r\n]*$/)) throw new Refusal(400, "a name is one line");
  if (/\p{Surrogate}/u.test(typed)) throw new Refusal(400, "the name has half a character");
  if (!/[^\s\p{Default_Ignorable_Code_Point}]/u.test(typed)) {
    throw new Refusal(400, "a name is needed");
  }
  return typed.normalize().replace(/\s+/g, " ").trim();
}

/** @type {(client: Client, body: Record<string, unknown>) => Promise<object>} */
export async function submit(client, { name: typed, seed, size = "4x4", four = 10, play, daily }) {
  const name = tidyName(typed);
  if (!matches(seed, /^\d+$/) || !matches(size, /^\dx\d$/) || !matches(play, /^[LRUD]*$/)) {
    throw new Refusal(400, 'a game is like {"seed":"42","size":"4x4","four":10,"play":"LDRU"}');
  }
  if (typeof four !== "number" || !(four >= 0 && four <= 100)) {
    throw new Refusal(400, "four is a number from 0 to 100");
  }
  const { score } = await withEngine(client, async (engine) => {
    const end = await engine.new(seed, { size, four, play });
    await engine.submit(name); // it answers once the entry is on the disk
    return end;
  });
  const query = { size, four, seed: daily ? seed : undefined };
  const { lines, entries } = await tableFor(client, { ...query, period: "all" }, name);
  const [{ score: best, rank }] = lines.filter((row) => row.name === name);
  return { ok: true, name, score, best, rank, entries };
}
