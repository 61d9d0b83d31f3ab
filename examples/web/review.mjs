// Has the engine review a whole game, and shows its graph, its verdict and its worst moves.
import { sameMoves, toOptions } from "./game.mjs";
import { drawGraph, markPlace } from "./graph.mjs";
import { Engine } from "./index.mjs";
import { $, codeOf, counted, element, say, whyNoAdvice } from "./text.mjs";
import * as verdict from "./verdict.mjs";

/** @import { Replies } from "2048-engine" */
/** @import { Game } from "./game.mjs" */
/** @import { Dot } from "./graph.mjs" */
/** @import { Weighed } from "./verdict.mjs" */

/**
 * @typedef {object} Subject What is reviewed.
 * @property {Game} game
 * @property {number} goal The tile whose chance it is judged by, or 0 for the engine's usual way.
 */

const LISTED = 5;
const MARKED = 80;

/**
 * It has a worker of its own, so that stepping through a long game does not restart its review. The
 * analysis board asks it for exact values too, so that a small board is solved only once.
 */
export const reviewer = new Engine({ worker: true });

/** @type {(Subject & { work: AbortController }) | undefined} */
let current;
/** @type {Weighed[]} The worst first. */
let faults = [];

/** @type {(game: Game, move: number) => Weighed | undefined} The review's objection to a move. */
export function faultAt(game, move) {
  const isReviewed = current && sameMoves(current.game, game);
  return isReviewed ? faults.find((it) => it.move === move) : undefined;
}

/** @param {import("./verdict.mjs").Scale} scale */
function captionOf({ unit, goal }) {
  if (unit === "ppm") return `The chance of ${goal}`;
  return unit === "millipoints" ? "Points still to come" : "How safe the game was";
}

/** @type {(dot: Dot, words: [title: string, details: string], visit: (move: number) => void) => Node} */
function row({ turn, kind }, [title, details], visit) {
  const words = element("span", element("b", title), " ", element("small", details));
  const button = element("button", element(`i.${kind}`), words);
  button.onclick = () => visit(turn.move);
  const item = element("li", button);
  item.dataset.move = String(turn.move);
  return item;
}

/**
 * @param {Subject} subject
 * @param {Replies["review"]} reply
 * @param {Replies["status"]} end The game's last position.
 * @param {(move: number) => void} visit
 */
function showReview({ game, goal }, reply, end, visit) {
  const turns = reply.lines.filter((line) => line.kind === "turn");
  const weighed = turns.filter(verdict.isWeighed);
  // On a large board only the faults have values, which are too few for a graph.
  const hasValues = weighed.length > turns.length / 2 && reply.luck !== null;
  const isLost = end.state === "over" && !(goal && end.max >= goal);
  const downfall = hasValues && isLost ? verdict.findDownfall(weighed) : undefined;
  faults = verdict.faultsOf(turns);

  const skill = verdict.describeSkill(reply);
  if (goal && weighed[0].value === 0) say("verdict", `${goal} was out of reach from the start.`);
  else if (!hasValues)
    say("verdict", `${skill} ${isLost ? verdict.describeLastFault(faults, reply.moves) : ""}`);
  else if (isLost) say("verdict", `${verdict.describeDownfall(downfall)} ${skill}`);
  else say("verdict", `${skill} ${verdict.describeLuck(turns)}`);

  const scale = { unit: reply.unit, goal };
  const unlucky = downfall?.isSpawn ? [{ turn: downfall.turn, kind: "unlucky" }] : [];
  const marked = faults.slice(0, MARKED).map((turn) => ({ turn, kind: turn.grade }));
  $("mistakes").replaceChildren(
    ...unlucky.map((dot) =>
      row(dot, verdict.listSpawn(dot.turn, dot.turn.move + 1 === end.moves, scale), visit),
    ),
    ...marked.slice(0, LISTED).map((dot) => row(dot, verdict.listFault(dot.turn, scale), visit)),
  );
  if (!hasValues) return;
  say("caption", `${captionOf(scale)}, move by move`);
  const dots = [...unlucky, ...marked];
  drawGraph({ turns: weighed, moves: game.play.length, isLost, dots }, visit);
  $("chart").hidden = false;
}

/** @param {{ done: number, total: number }} [progress] With none done, the bar is indeterminate. */
function showProgress(progress) {
  if (progress?.done) $("reviewing").setAttribute("value", String(progress.done / progress.total));
  else $("reviewing").removeAttribute("value");
}

/**
 * Shows the review of a game. Resolves to true if this call computed a new one.
 * @param {Subject | undefined} subject With none, the review is hidden.
 * @param {(move: number) => void} visit Gets a move that the player has chosen to see.
 */
export async function review(subject, visit) {
  $("review").hidden = !subject?.game.play;
  const isSame = subject && current && sameMoves(subject.game, current.game);
  if (isSame && subject.goal === current?.goal) return false;
  current?.work.abort();
  current = undefined;
  if (!subject?.game.play) return false;

  const { game, goal } = subject;
  current = { game, goal, work: new AbortController() };
  const { signal } = current.work;
  faults = [];
  $("chart").hidden = true;
  $("mistakes").replaceChildren();
  say("verdict", `Going through ${counted(game.play.length, "move")}…`, true);
  showProgress();
  $("reviewing").hidden = false;
  try {
    const options = { count: 0, all: true, goal: goal || undefined };
    const [, end, reply] = await Promise.all([
      reviewer.new(game.seed, toOptions(game)),
      reviewer.status(),
      reviewer.review({ ...options, signal, onProgress: showProgress }),
    ]);
    $("reviewing").hidden = true;
    showReview(subject, reply, end, visit);
    return true;
  } catch (error) {
    if (signal.aborted) return false;
    $("reviewing").hidden = true;
    say("verdict", `No review: ${whyNoAdvice(error, "this game is too long for the engine")}`);
    if (codeOf(error)) return false;
    current = undefined; // the download failed, so the next call tries again
    $("retry").hidden = false;
    return false;
  }
}

/**
 * Marks a place in the graph and in the list.
 * @param {number} at
 * @param {boolean} isOnGame False if other moves have led there.
 */
export function follow(at, isOnGame) {
  markPlace(at, current?.game.play.length ?? 1);
  for (const item of $("mistakes").querySelectorAll("li")) {
    item.setAttribute("aria-current", String(isOnGame && item.dataset.move === String(at)));
  }
}
