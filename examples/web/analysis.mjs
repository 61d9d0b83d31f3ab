// Thinks about the position on the analysis board: which move is best, what the others are worth, and
// the chance of making the goal.
import { point } from "./board.mjs";
import { endgameGoal, knownSolution, nameOf, solveEndgame } from "./endgame.mjs";
import { cellCount, hasGoal } from "./game.mjs";
import { engine, place } from "./place.mjs";
import { reviewer } from "./review.mjs";
import { $, capital, choose, counted, dim, DIRECTIONS, number, percent, say } from "./text.mjs";
import { codeOf, whyNoAdvice } from "./text.mjs";

/** @import { Replies } from "2048-engine" */
/** @import { Game } from "./game.mjs" */
/** @import { Weighed } from "./verdict.mjs" */

/**
 * @typedef {object} Opinion What the four buttons, the arrow and the words under them show.
 * @property {string} best
 * @property {(move: string) => { label: string, share: number }} worthOf `share` is from 0 to 1.
 * @property {string} basis What the labels mean.
 */

const MOVES = Object.keys(DIRECTIONS);
const SOLVABLE_CELLS = 9;
/** If `solve` takes longer than this, it may also take much memory, so the player has to ask. */
const SOLVE_MILLISECONDS = 1500;
/** The full estimate can take many seconds in a browser, so a rough one comes first. */
const FIRST_GAMES = 16;
const LARGEST_GOAL = 2 ** 30;
const MILLION = 1e6;

// ---- The goal ----

/** @type {number | undefined} The tile that the player has chosen, or 0 for a high score. */
let wanted;
/** @type {"brief" | "none" | "endless"} How long to wait for the exact solution. */
let patience = "brief";

/** The endgame that the player has asked to have solved. Each has to be asked for. */
let askedFor = "";

/** @param {number} [goal] With none, it is the game's own. */
export function aimAt(goal) {
  [wanted, patience] = [goal, "brief"];
}

/** @param {"brief" | "endless"} how How long to wait when retrying a solve that timed out. */
export function waitForSolution(how) {
  if (patience === "none") patience = how;
  if (how === "endless") askedFor = nameOf(place.now);
}

/** @type {(game: Game) => boolean} */
const isSolvable = (game) => cellCount(game) <= SOLVABLE_CELLS;

/**
 * The goal tile to solve a small board for. It is 0 to solve for score, and on larger boards.
 * @type {(game: Game, chosen?: number) => number}
 */
export function exactGoal(game, chosen = wanted) {
  const goal = chosen ?? (hasGoal(game) ? game.goal : 0);
  const atStart = 2 ** Math.max(2, ...[...game.cells].map((digit) => parseInt(digit, 36)));
  return isSolvable(game) && goal > atStart ? goal : 0;
}

/** Fills the menu, and returns the goal that it shows. */
function showGoal() {
  const { game, now } = place;
  const next = [wanted ?? 0, hasGoal(game) ? game.goal : 0].find((tile) => tile > now.max);
  const goal = isSolvable(game) ? exactGoal(game) : (next ?? Math.min(2 * now.max, LARGEST_GOAL));
  const tiles = Array.from({ length: 10 }, (_, i) => Math.max(now.max, 4) * 2 ** (i + 1));
  const options = tiles.filter((tile) => tile <= LARGEST_GOAL).map((tile) => new Option(`${tile}`));
  if (isSolvable(game)) options.unshift(new Option("High score", "0"));
  // The menu may be open, so it is left alone unless it has to change.
  if ($("target").textContent !== options.map(({ text }) => text).join("")) {
    $("target").replaceChildren(...options);
  }
  choose("target", String(goal));
  return goal;
}

// ---- Opinions ----

/** @typedef {Replies["solve"]} Values */

/** @type {(values: Values, move: string) => number} -1 for a move that is not legal. */
const valueOf = (values, move) => values[DIRECTIONS[move]] ?? -1;

/** @param {number} share What a move is worth, against the best. */
function against(share) {
  return { label: share > 0.999 ? "as good" : `−${percent(1 - share)}`, share: Math.min(share, 1) };
}

/**
 * The opinion from `hint`. Its values are rough, so a fault that the review found overrules them.
 * @type {(hint: Replies["hint"], best: string, fault?: Weighed) => Opinion}
 */
function bySearch(hint, best, fault) {
  const others = MOVES.filter((move) => move !== best && valueOf(hint, move) >= 0);
  others.sort((a, b) => valueOf(hint, b) - valueOf(hint, a));
  /** @type {Opinion["worthOf"]} */
  function worthOf(move) {
    const rank = others.indexOf(move);
    if (move === best) return { label: "best", share: 1 };
    if (hint.unit === "none") return { label: ["2nd", "3rd", "4th"][rank], share: (3 - rank) / 4 };
    if (move === fault?.played) return against(1 - fault.loss / fault.value);
    return against(valueOf(hint, best) ? valueOf(hint, move) / valueOf(hint, best) : 1);
  }
  return { best, worthOf, basis: "is best, by the engine’s estimate." };
}

/** @type {(exact: Values, best: string, goal: number) => Opinion} */
function bySolver(exact, best, goal) {
  const most = valueOf(exact, best);
  /** @type {Opinion["worthOf"]} */
  function worthOf(move) {
    const value = valueOf(exact, move);
    if (goal) return { label: percent(value / MILLION), share: value / MILLION };
    return move === best ? { label: "best", share: 1 } : against(most ? value / most : 1);
  }
  const points = `${number(Math.round(most / 1000))} points to come`;
  const basis = goal ? `has the best chance of ${goal}.` : `is best, with ${points}.`;
  return { best, worthOf, basis };
}

/** @type {(winners: string[], best: string, goal: number) => Opinion} */
function byWinning(winners, best, goal) {
  /** @type {Opinion["worthOf"]} */
  const worthOf = (move) =>
    winners.includes(move) ? { label: "wins", share: 1 } : { label: "not yet", share: 0 };
  return { best, worthOf, basis: `makes ${goal} at once.` };
}

/** @param {Opinion} [opinion] With none, the engine is still thinking. */
function showOpinion(opinion) {
  const { legal } = place.now;
  for (const move of MOVES) {
    const isLegal = legal.includes(move);
    const worth = isLegal ? opinion?.worthOf(move) : { label: "–", share: 0 };
    const button = $(`try-${move}`);
    dim(button.id, !isLegal);
    button.querySelector("b")?.replaceChildren(worth?.label ?? "…");
    button.style.setProperty("--share", String(worth?.share ?? 0));
    button.classList.toggle("best", move === opinion?.best);
  }
  point(opinion?.best ?? "");
  if (opinion) say("depth", `${capital(DIRECTIONS[opinion.best])} ${opinion.basis}`);
  else say("depth", legal ? "Thinking…" : "No move is left.", Boolean(legal));
}

// ---- Asking the engine ----

/**
 * Returns the exact values, or undefined if they take longer than `patience` allows.
 * @type {(goal: number, signal: AbortSignal) => Promise<Values | undefined>}
 */
async function solve(goal, signal) {
  if (!isSolvable(place.game) || patience === "none") return undefined;
  const attempt = new AbortController();
  const giveUp = () => attempt.abort();
  signal.addEventListener("abort", giveUp);
  const timer = patience === "brief" ? setTimeout(giveUp, SOLVE_MILLISECONDS) : undefined;
  try {
    const [, exact] = await Promise.all([
      reviewer.new(0, { board: place.now.board, four: place.now.four }),
      reviewer.solve({ goal: goal || undefined, signal: attempt.signal }),
    ]);
    return exact;
  } catch {
    signal.throwIfAborted();
    if (attempt.signal.aborted) patience = "none";
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

/** @type {(goal: number) => Promise<string[]>} The moves that make it. `hint` may put them off. */
async function winningMoves(goal) {
  const { lines } = await engine.ask("peek");
  return lines.filter(({ board }) => Math.max(...board.flat()) >= goal).map(({ dir }) => dir);
}

/** @type {(odds: Replies["odds"], isRough: boolean) => void} */
function showEstimate({ chance, low, high, games }, isRough) {
  const interval = `${Math.floor(low / 1e4)}% to ${Math.ceil(high / 1e4)}%`;
  say("chance", `≈ ${Math.round(chance / 1e4)}% chance`, isRough);
  say(
    "basis",
    `If the engine plays on from here: ${interval}, going by ${counted(games, "game")}.`,
  );
}

/** @type {(goal: number, signal: AbortSignal) => Promise<void>} */
async function estimate(goal, signal) {
  say("chance", "", true);
  const rough = await engine.odds({ goal, games: FIRST_GAMES, signal });
  showEstimate(rough, true);
  const full = await engine.odds({ goal, signal });
  showEstimate(full.games > rough.games ? full : rough, false);
}

/**
 * Puts an endgame's exact values in place of the search's, or offers to.
 * @type {(hint: Replies["hint"], signal: AbortSignal) => Promise<void>}
 */
async function showEndgame(hint, signal) {
  const goal = endgameGoal(place.now);
  if (!goal) return;
  let exact = knownSolution(place.now);
  if (!exact && askedFor !== nameOf(place.now)) {
    $("exact").hidden = false;
    return;
  }
  /** @param {number} share */
  const showProgress = (share) =>
    say("depth", `Solving the endgame… ${Math.floor(100 * share)}%`, true);
  try {
    showProgress(0);
    exact ??= await solveEndgame(place.now, signal, showProgress);
  } catch (error) {
    signal.throwIfAborted();
    say("depth", `No exact solution: ${whyNoAdvice(error)}`);
    return;
  }
  const chances = exact;
  const best = bestBy((move) => valueOf(chances, move), hint);
  const basis = `has the best chance of another ${goal}, if the six largest tiles stay put. This is exact.`;
  showOpinion({ ...bySolver(chances, best, goal), basis });
}

/**
 * Returns the legal move of the most merit. The hint's values break ties.
 * @type {(merit: (move: string) => number, hint: Replies["hint"]) => string}
 */
const bestBy = (merit, hint) =>
  [...place.now.legal].sort(
    (a, b) => merit(b) - merit(a) || valueOf(hint, b) - valueOf(hint, a),
  )[0];

/** @type {(goal: number, signal: AbortSignal, fault?: Weighed) => Promise<void>} */
async function think(goal, signal, fault) {
  const winners = goal ? await winningMoves(goal) : [];
  const hint = await engine.hint({ signal });
  const exact = await solve(goal, signal);
  /** @type {(move: string) => number} */
  const forGoal = (move) => (exact ? valueOf(exact, move) : Number(winners.includes(move)));
  const best = fault?.best ?? bestBy(forGoal, hint);
  if (exact) showOpinion(bySolver(exact, best, goal));
  else
    showOpinion(
      winners.includes(best) ? byWinning(winners, best, goal) : bySearch(hint, best, fault),
    );
  $("exact").hidden = patience !== "none";

  if (exact) say("basis", "Exact, with perfect play.");
  if (winners.length > 0) say("chance", "100% chance");
  else if (goal && exact) say("chance", `${percent(valueOf(exact, best) / MILLION)} chance`);
  else await Promise.all([showEndgame(hint, signal), goal && estimate(goal, signal)]);
}

/**
 * @param {AbortSignal} signal Whatever the player does next aborts it.
 * @param {Weighed} [fault] What the review has against the move that was played here.
 */
export async function analyse(signal, fault) {
  const goal = showGoal();
  const isMade = goal > 0 && place.now.max >= goal;
  showOpinion();
  $("exact").hidden = true;
  say("chance", isMade ? "made" : "");
  say("basis", "");
  if (!place.now.legal) return;
  try {
    await think(isMade ? 0 : goal, signal, fault);
  } catch (error) {
    if (signal.aborted) return;
    const why = whyNoAdvice(error);
    say("chance", "");
    if ($("worth").querySelector(".best")) say("basis", `No estimate: ${why}`);
    else say("depth", `No analysis: ${why}`);
    if (!codeOf(error)) $("retry").hidden = false;
  }
}
