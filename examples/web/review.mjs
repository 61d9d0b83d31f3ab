// Reviews a whole game: its graph, its accuracy and luck in words, and its worst mistakes.
import { Engine } from "2048-engine";
import { sameMoves, toOptions } from "./game.mjs";
import { $, capital, counted, DIRECTIONS, element, number, percent, say } from "./text.mjs";
import { wasPlayed, whyNoAdvice } from "./text.mjs";

/** @import { Replies, Turn } from "2048-engine" */
/** @import { Game } from "./game.mjs" */
/** @typedef {Turn & { value: number }} Weighed */

/** @type {Record<string, string>} The grades that are worth a word. */
const FAULTS = { inaccuracy: "an inaccuracy", mistake: "a mistake", blunder: "a blunder" };
const LISTED = 5;
const MARKED = 80;
const GRAPH_POINTS = 400;
const SNAP_PIXELS = 10;

/** It has a worker of its own, so that stepping through a long game does not restart its review. */
const reviewer = new Engine({ worker: true });

/** @type {{ game: Game, work: AbortController } | undefined} */
let current;
/** @type {Weighed[]} The worst first. */
let faults = [];

/** @type {(game: Game, move: number) => Turn | undefined} The review's objection to a move. */
export function faultAt(game, move) {
  return current && sameMoves(current.game, game)
    ? faults.find((it) => it.move === move)
    : undefined;
}

/** @param {Turn} turn */
export const describeFault = ({ played, best, grade }) =>
  `${wasPlayed(played)}: ${FAULTS[grade]}. ${capital(DIRECTIONS[best])} was better.`;

/** Luck is told against its own spread, so that the words fit a game of any length. */
function describeLuck(/** @type {Turn[]} */ turns) {
  const total = turns.reduce((sum, turn) => sum + (turn.luck ?? 0), 0);
  const spread = Math.sqrt(turns.reduce((sum, turn) => sum + (turn.luck ?? 0) ** 2, 0));
  if (Math.abs(total) <= spread) return "The new tiles fell about as well as usual.";
  const degree = Math.abs(total) > 2 * spread ? "much" : "a little";
  return `The new tiles fell ${degree} ${total > 0 ? "better" : "worse"} than usual.`;
}

/** @type {(reply: Replies["review"], turns: Turn[]) => string} */
function describeReview({ accuracy, luck, blunders, mistakes, inaccuracies }, turns) {
  const counts = [
    blunders && counted(blunders, "blunder"),
    mistakes && counted(mistakes, "mistake"),
    inaccuracies && counted(inaccuracies, "inaccuracy", "inaccuracies"),
  ].filter((text) => typeof text === "string");
  const found = new Intl.ListFormat("en").format(counts) || "no mistakes";
  const skill = `Accuracy ${percent(accuracy / 1000)}, with ${found}.`;
  return luck === null ? skill : `${skill} ${describeLuck(turns)}`;
}

/** @type {(turns: Weighed[], moves: number) => void} */
function drawGraph(turns, moves) {
  const top = turns.reduce((most, turn) => Math.max(most, turn.value), 1);
  /** @type {(turn: Weighed) => number[]} What the played move left, in percent from the top left. */
  const spot = ({ move, value, loss }) => [(100 * move) / moves, 95 - (85 * (value - loss)) / top];
  // Where moves have to share a point, the lowest of them shows, so that no scare is smoothed away.
  const stride = Math.ceil(turns.length / GRAPH_POINTS);
  const points = [];
  for (let i = 0; i < turns.length; i += stride) {
    const spots = turns.slice(i, i + stride).map(spot);
    points.push(spots.reduce((a, b) => (b[1] > a[1] ? b : a)));
  }
  const [first, last] = [points[0][1], points[points.length - 1][1]];
  $("curve").setAttribute("d", `M-2,110 V${first} L${points.join(" ")} 102,${last} V110`);
  const dots = faults.slice(0, MARKED).map((turn) => {
    const [x, y] = spot(turn);
    const dot = element(`i.${turn.grade}`);
    dot.style.cssText = `left: ${x}%; top: ${y}%`;
    return dot;
  });
  $("dots").replaceChildren(...dots.reverse());
}

/** @type {(reply: Replies["review"], visit: (move: number) => void) => void} */
function showReview(reply, visit) {
  const turns = reply.lines.filter((line) => line.kind === "turn");
  const weighed = /** @type {Weighed[]} */ (turns.filter((turn) => turn.value !== null));
  faults = weighed.filter((turn) => turn.grade in FAULTS).sort((a, b) => b.loss - a.loss);
  say("verdict", describeReview(reply, turns));
  // On a large board only the faults have values, which are too few for a graph.
  if (weighed.length > turns.length / 2 && reply.luck !== null) {
    const meaning = reply.unit === "millipoints" ? "Points still to come" : "How safe the game was";
    say("caption", `${meaning}, move by move`);
    drawGraph(weighed, reply.moves);
    $("chart").hidden = false;
  }
  const stake = reply.unit === "millipoints" ? "the points to come" : "the game’s future";
  for (const turn of faults.slice(0, LISTED).sort((a, b) => a.move - b.move)) {
    const { move, played, best, grade, loss, value } = turn;
    const title = `Move ${number(move + 1)}: ${DIRECTIONS[best]}, not ${DIRECTIONS[played]}`;
    const cost = `${capital(FAULTS[grade])}: it cost ${percent(loss / value)} of ${stake}.`;
    const text = element("span", element("b", title), " ", element("small", cost));
    const button = element("button", element(`i.${grade}`), text);
    button.dataset.move = String(move);
    button.onclick = () => visit(move);
    $("mistakes").append(element("li", button));
  }

  $("graph").onclick = ({ clientX }) => {
    const { left, width } = $("graph").getBoundingClientRect();
    const move = ((clientX - left) / width) * reply.moves;
    /** @type {(turn: Turn) => number} */
    const pixels = (turn) => (Math.abs(turn.move - move) * width) / reply.moves;
    const [nearest] = faults.slice(0, MARKED).sort((a, b) => pixels(a) - pixels(b));
    visit(nearest && pixels(nearest) < SNAP_PIXELS ? nearest.move : Math.round(move));
  };
}

/** @param {{ done: number, total: number }} [progress] With none done, the bar only shows life. */
function showProgress(progress) {
  if (progress?.done) $("reviewing").setAttribute("value", String(progress.done / progress.total));
  else $("reviewing").removeAttribute("value");
}

/**
 * Shows the review of a game, and promises whether it has only now arrived.
 * @param {Game | undefined} game With none, the review is hidden.
 * @param {(move: number) => void} visit Gets a move that the player has chosen to see.
 */
export async function review(game, visit) {
  $("review").hidden = !game?.play;
  if (game && current && sameMoves(game, current.game)) return false;
  current?.work.abort();
  current = undefined;
  if (!game?.play) return false;

  current = { game, work: new AbortController() };
  const { signal } = current.work;
  faults = [];
  $("chart").hidden = $("retry").hidden = true;
  $("mistakes").replaceChildren();
  say("verdict", `Going through ${counted(game.play.length, "move")}…`, true);
  showProgress();
  $("reviewing").hidden = false;
  try {
    await reviewer.new(game.seed, toOptions(game));
    const reply = await reviewer.review({ count: 0, all: true, signal, onProgress: showProgress });
    $("reviewing").hidden = true;
    showReview(reply, visit);
    return true;
  } catch (error) {
    if (signal.aborted) return false;
    $("reviewing").hidden = true;
    const isRefused = error instanceof Error && "code" in error;
    say("verdict", `No review: ${whyNoAdvice(error)}`);
    $("retry").hidden = isRefused;
    $("retry").onclick = () => {
      current = undefined;
      review(game, visit);
    };
    return false;
  }
}

/** @param {number} at Marks this place in the graph and in the list. */
export function follow(at) {
  $("graph").style.setProperty("--at", String(at / (current?.game.play.length ?? 1)));
  for (const button of $("mistakes").querySelectorAll("button")) {
    button.setAttribute("aria-current", String(button.dataset.move === String(at)));
  }
}
