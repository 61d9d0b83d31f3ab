// Puts a review into a player's words: how well the game was played, and what lost it.
import { capital, counted, DIRECTIONS, number, percent, wasPlayed } from "./text.mjs";

/** @import { Replies, Turn } from "2048-engine" */
/** @typedef {Turn & { value: number }} Weighed A turn whose position has a value. */
/** @typedef {{ unit: string, goal: number }} Scale What a review's values measure. */
/** @typedef {{ turn: Weighed, isSpawn: boolean, fall: number }} Setback */

/** @type {Record<string, string>} The grades that are worth a word, the worst first. */
const FAULTS = { blunder: "a blunder", mistake: "a mistake", inaccuracy: "an inaccuracy" };
/** A setback counts as having lost the game if it took this share of the game's highest value. */
const DECISIVE_SHARE = 0.2;

/** @type {(turn: Turn) => turn is Weighed} */
export const isWeighed = (turn) => turn.value !== null;

/**
 * Returns the faults (blunders, mistakes and inaccuracies) by grade, and then by loss, worst first.
 * @param {Turn[]} turns
 */
export function faultsOf(turns) {
  /** @type {(turn: Turn) => number} */
  const order = (turn) => Object.keys(FAULTS).indexOf(turn.grade);
  const faults = turns.filter(isWeighed).filter((turn) => turn.grade in FAULTS);
  return faults.sort((a, b) => order(a) - order(b) || b.loss - a.loss);
}

/** @type {(turn: Turn) => string} Moves are counted from 1. */
export const nameMove = ({ move }) => `move ${number(move + 1)}`;

/** @type {(turn: Turn) => string} For the player who looks at its position. */
export const describeFault = ({ played, best, grade }) =>
  `${wasPlayed(played)}: ${FAULTS[grade]}. ${capital(DIRECTIONS[best])} was better.`;

/** @type {(before: number, after: number, scale: Scale) => string} */
function describeFall(before, after, { unit, goal }) {
  /** @type {(value: number) => string} */
  const points = (value) => number(Math.round(value / 1000));
  if (unit === "millipoints")
    return `It cost ${points(before - after)} of ${points(before)} points to come.`;
  if (unit !== "ppm") return `It cost ${percent(1 - after / before)} of the game’s future.`;
  return `The chance of ${goal} fell from ${percent(before / 1e6)} to ${percent(after / 1e6)}.`;
}

/** @type {(turn: Weighed, scale: Scale) => [title: string, details: string]} For a list. */
export const listFault = (turn, scale) => [
  `${capital(nameMove(turn))}: ${DIRECTIONS[turn.played]} was ${FAULTS[turn.grade]}`,
  `${describeFall(turn.value, turn.value - turn.loss, scale)} ` +
    `${capital(DIRECTIONS[turn.best])} was better.`,
];

/** @type {(turn: Weighed, isLast: boolean, scale: Scale) => [title: string, details: string]} */
export function listSpawn(turn, isLast, scale) {
  const before = turn.value - turn.loss;
  const cost = describeFall(before, Math.max(0, before + (turn.luck ?? 0)), scale);
  return [`After ${nameMove(turn)}: an unlucky tile`, isLast ? "It ended the game." : cost];
}

/**
 * Finds the move or spawn that lost a game, if any one did. A fall in value counts only as far as
 * the game never recovered from it, so this walks back from the end, where the value is 0.
 * @param {Weighed[]} turns Every turn of a game that is over.
 * @returns {Setback | undefined}
 */
export function findDownfall(turns) {
  /** @type {Setback | undefined} */
  let worst;
  let bestLater = 0;
  for (const turn of [...turns].reverse()) {
    const afterMove = turn.value - turn.loss;
    const byMove = turn.grade in FAULTS ? Math.min(turn.loss, turn.value - bestLater) : 0;
    const bySpawn = Math.min(-(turn.luck ?? 0), afterMove - bestLater);
    const fall = Math.max(byMove, bySpawn);
    if (fall > (worst?.fall ?? 0)) worst = { turn, isSpawn: bySpawn > byMove, fall };
    bestLater = Math.max(bestLater, turn.value);
  }
  return worst && worst.fall >= DECISIVE_SHARE * bestLater ? worst : undefined;
}

/** @param {Setback} [downfall] */
export function describeDownfall(downfall) {
  if (!downfall) return "No one move or tile lost the game: it slipped away little by little.";
  const { turn, isSpawn } = downfall;
  const [played, best] = [DIRECTIONS[turn.played], DIRECTIONS[turn.best]];
  if (!isSpawn)
    return `A move lost the game: ${played} at ${nameMove(turn)}, where ${best} was better.`;
  const blame =
    turn.grade in FAULTS
      ? `That move took the risk, and ${best} was better.`
      : turn.grade === "forced"
        ? "There was no other move."
        : "No move was shown to be much better.";
  return `An unlucky tile lost the game, after ${nameMove(turn)}. ${blame}`;
}

/** @param {Turn[]} turns Total luck is compared with its spread, so any length of game works. */
export function describeLuck(turns) {
  const total = turns.reduce((sum, turn) => sum + (turn.luck ?? 0), 0);
  const spread = Math.sqrt(turns.reduce((sum, turn) => sum + (turn.luck ?? 0) ** 2, 0));
  if (Math.abs(total) <= spread) return "The new tiles fell about as well as usual.";
  const degree = Math.abs(total) > 2 * spread ? "much" : "a little";
  return `The new tiles fell ${degree} ${total > 0 ? "better" : "worse"} than usual.`;
}

/**
 * Describes a lost game on a large board, where only the faults have values. A fault is known to
 * have lost the game only if it was the very last move.
 * @type {(faults: Weighed[], moves: number) => string}
 */
export function describeLastFault(faults, moves) {
  const [turn] = [...faults].sort((a, b) => b.move - a.move);
  if (!turn) return "";
  if (turn.move + 1 < moves) return `The last fault before the end was ${nameMove(turn)}.`;
  return describeDownfall({ turn, isSpawn: turn.loss < turn.value / 2, fall: turn.value });
}

/** @param {Replies["review"]} review */
export function describeSkill({ accuracy, blunders, mistakes, inaccuracies }) {
  const counts = [
    blunders && counted(blunders, "blunder"),
    mistakes && counted(mistakes, "mistake"),
    inaccuracies && counted(inaccuracies, "inaccuracy", "inaccuracies"),
  ].filter((text) => typeof text === "string");
  const found = new Intl.ListFormat("en").format(counts) || "no mistakes";
  return `Accuracy ${percent(accuracy / 1000)}, with ${found}.`;
}
