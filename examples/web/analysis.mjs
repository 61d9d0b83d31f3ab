// Thinks about the position on the analysis board: what each move is worth, and the chance of a
// large tile.
import { point } from "./board.mjs";
import { USUAL } from "./game.mjs";
import { engine, place } from "./place.mjs";
import { $, choose, counted, dim, DIRECTIONS, number, percent, say, whyNoAdvice } from "./text.mjs";

/** @import { Replies } from "2048-engine" */

const DEEPER_MILLISECONDS = 500;
/** If `solve` takes longer than this, it may also take much memory, so the player has to ask. */
const SOLVE_MILLISECONDS = 1500;
/** The full estimate can take many seconds in a browser, so a rough one comes first. */
const FIRST_GAMES = 16;
const MILLION = 1e6;

/** The tile whose chance the player has asked for, if any. */
let wanted = 0;

/** @param {number} tile 0 for the usual choice. */
export const aimAt = (tile) => (wanted = tile);

/** A small board has the usual goal only because nobody chose another. */
export const hasGoal = () => place.now.goal !== USUAL.goal || place.now.board.flat().length >= 12;

function target() {
  const { max, goal } = place.now;
  if (wanted > max) return wanted;
  return hasGoal() && goal > max ? goal : Math.min(2 * max, 2 ** 30);
}

/** @type {(move: string, part: string, text: string) => void} */
const label = (move, part, text) => $(`try-${move}`).querySelector(part)?.replaceChildren(text);

/** @param {Replies["hint"]} hint */
function showWorth(hint) {
  const values = Object.values(DIRECTIONS).map((name) => hint[name] ?? -1);
  const best = Math.max(...values);
  for (const [i, move] of Object.keys(DIRECTIONS).entries()) {
    if (values[i] < 0) continue;
    const rank = values.filter((value) => value > values[i]).length;
    const share = hint.unit === "none" || best === 0 ? 1 - rank / 4 : values[i] / best;
    const loss = share > 0.999 ? "as good" : `−${percent(1 - share)}`;
    const worse = hint.unit === "none" ? ["", "2nd", "3rd", "4th"][rank] : loss;
    label(move, "b", rank === 0 ? "best" : worse);
    $(`try-${move}`).style.setProperty("--share", String(share));
    $(`try-${move}`).classList.toggle("best", move === hint.move);
  }
  const meaning = hint.unit === "none" ? "The engine’s order" : "Worth against the best move";
  const points = `Perfect play averages ${number(Math.round(best / 1000))} more points.`;
  say("depth", hint.unit === "millipoints" ? points : `${meaning}, at depth ${hint.depth}.`);
}

/**
 * Shows the exact chances, and says whether it could.
 * @param {number} goal
 * @param {AbortSignal} signal
 * @param {number} [milliseconds]
 * @returns {Promise<"done" | "slow" | "no">}
 */
async function solve(goal, signal, milliseconds) {
  const attempt = new AbortController();
  signal.addEventListener("abort", () => attempt.abort());
  const timer = milliseconds && setTimeout(() => attempt.abort(), milliseconds);
  try {
    const exact = await engine.solve({ goal, signal: attempt.signal });
    const chances = Object.entries(DIRECTIONS).map(([move, name]) => {
      const chance = exact[name];
      if (chance !== null) label(move, "small", percent(chance / MILLION));
      return (chance ?? 0) / MILLION;
    });
    say("chance", percent(Math.max(...chances)));
    say("basis", "Exact, with perfect play. Each move shows its own chance.");
    return "done";
  } catch {
    signal.throwIfAborted();
    return attempt.signal.aborted ? "slow" : "no";
  } finally {
    clearTimeout(timer);
  }
}

/** @type {(odds: Replies["odds"], isRough: boolean) => string} Returns what it rests on. */
function showEstimate({ chance, low, high, games }, isRough) {
  const interval = `${Math.floor(low / 1e4)}% to ${Math.ceil(high / 1e4)}%`;
  const basis = `Likely ${interval}, from ${counted(games, "game")} that the engine played.`;
  say("chance", `about ${Math.round(chance / 1e4)}%`, isRough);
  say("basis", basis);
  return basis;
}

/** @type {(goal: number, signal: AbortSignal) => Promise<void>} */
async function showChance(goal, signal) {
  const outcome = await solve(goal, signal, SOLVE_MILLISECONDS);
  if (outcome === "done") return;
  const rough = await engine.odds({ goal, games: FIRST_GAMES, signal });
  showEstimate(rough, true);
  const full = await engine.odds({ goal, signal });
  const basis = showEstimate(full.games > rough.games ? full : rough, false);
  $("exact").hidden = outcome !== "slow";
  $("exact").onclick = async () => {
    $("exact").hidden = true;
    say("basis", "Going through every way that the game can go…", true);
    const again = await solve(goal, signal).catch(() => "interrupted");
    if (again === "no") say("basis", `${basis} It is too large to solve here.`);
  };
}

/**
 * @param {AbortSignal} signal Whatever the player does next aborts it.
 * @param {() => string} better The move that the review points to here, or "".
 */
export async function analyse(signal, better) {
  const { legal, max } = place.now;
  for (const move of Object.keys(DIRECTIONS)) {
    dim(`try-${move}`, !legal.includes(move));
    label(move, "b", legal.includes(move) ? "…" : "–");
    label(move, "small", "");
    $(`try-${move}`).style.removeProperty("--share");
    $(`try-${move}`).classList.remove("best");
  }
  const goal = target();
  const tiles = Array.from({ length: 10 }, (_, i) => max * 2 ** (i + 1));
  $("target").replaceChildren(...tiles.filter((t) => t <= 2 ** 30).map((t) => new Option(`${t}`)));
  choose("target", String(goal));
  $("outlook").hidden = !legal;
  $("exact").hidden = true;
  say("chance", "");
  say("basis", "");
  say("depth", legal ? "Thinking…" : "No move is left.", Boolean(legal));
  if (!legal) return;
  try {
    for (const time of [undefined, DEEPER_MILLISECONDS]) {
      const hint = await engine.hint({ time, signal });
      showWorth(hint);
      point(better() || hint.move);
      say("chance", "", true);
      if (better()) break; // the review has judged this move, and a deeper hint is no evidence
    }
    await showChance(goal, signal);
  } catch (error) {
    if (signal.aborted) return;
    say("chance", "");
    if ($("worth").querySelector(".best")) say("basis", `No estimate: ${whyNoAdvice(error)}`);
    else say("depth", `No analysis: ${whyNoAdvice(error)}`);
  }
}
