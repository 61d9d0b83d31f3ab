// Helpers for the page's wording and its elements. No text here is ever parsed as HTML.
import { has, isDaily, USUAL } from "./game.mjs";

/** @import { Board, Event } from "2048-engine" */
/** @import { Game } from "./game.mjs" */

/** @type {Record<string, "left" | "right" | "up" | "down">} */
export const DIRECTIONS = { L: "left", R: "right", U: "up", D: "down" };

/** Where room is fixed, a text of more characters than this gets smaller letters. */
const LONG_TEXT = 64;

/** @param {string} id */
export const $ = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (document.getElementById(id));

/**
 * @param {string} name A tag and any classes, as in "span.faint".
 * @param {...(string | Node)} children A string stays text, whatever it holds.
 */
export function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...children);
  return made;
}

/**
 * A screen reader reads a status out whenever it is set, so the same text is not set twice.
 * @param {string} id
 * @param {string} text
 * @param {boolean} [busy] Whether to show that more is to come.
 */
export function say(id, text, busy = false) {
  if ($(id).textContent !== text) $(id).textContent = text;
  $(id).classList.toggle("busy", busy);
  $(id).classList.toggle("long", text.length > LONG_TEXT);
}

/** @param {string} text For a screen reader alone. */
export const speak = (text) => $("spoken").replaceChildren(text);

/** @type {(id: string, isOff: boolean) => void} Unlike `disabled`, it keeps the focus. */
export const dim = (id, isOff) => $(id).setAttribute("aria-disabled", String(isOff));

/**
 * Selects an option, which is added if the menu lacks it.
 * @type {(id: string, value: string, label?: string) => void}
 */
export function choose(id, value, label = value) {
  $(id).value = value;
  if (!$(id).value) $(id).append(new Option(label, value, false, true));
}

/** @type {(error: unknown) => string} */
export const reason = (error) => (error instanceof Error ? error.message : String(error));

/** @type {(error: unknown) => unknown} Only an `err` reply of the engine has a code. */
export const codeOf = (error) => (error instanceof Error && "code" in error ? error.code : "");

/**
 * The engine's messages are for programmers, so a player gets other words.
 * @param {unknown} error
 * @param {string} [tooMuch] What to say if the engine has met one of its limits.
 */
export function whyNoAdvice(error, tooMuch = "this is too much work for the engine") {
  if (!codeOf(error)) return "the engine did not arrive. Check the connection, and try again.";
  return /memory/.test(reason(error)) ? "this device has too little memory free." : `${tooMuch}.`;
}

/** @type {(move: string) => string} */
export const wasPlayed = (move) => `${capital(DIRECTIONS[move])} was played here`;

/** @type {(text: string) => string} */
export const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** @type {(count: number) => string} */
export const number = (count) => count.toLocaleString("en");

/** @type {(count: number, noun: string, plural?: string) => string} */
export const counted = (count, noun, plural = `${noun}s`) =>
  `${number(count)} ${count === 1 ? noun : plural}`;

/** @param {number} share From 0 to 1. It is never rounded to "none" or "all". */
export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share < 1 && share > 0.999) return ">99.9%";
  return `${Number((100 * share).toFixed(1))}%`;
}

/** @type {(score: number, moves: number) => string} */
export const summary = (score, moves) => `${counted(score, "point")} in ${counted(moves, "move")}`;

/** @type {(rules: { size: string, four: number }) => string} */
export const describeRules = ({ size, four }) =>
  four === USUAL.four ? size : `${size}, ${four}% fours`;

/** @param {string} seed Of a daily game. */
export function describeDay(seed) {
  const date = new Date(seed.replace(/(....)(..)(..)/, "$1-$2-$3T12:00"));
  return date.toLocaleDateString("en", { dateStyle: "medium" });
}

/** @param {Game} game */
export function describeGame(game) {
  if (game.cells) return `${describeRules(game)}, from a set position`;
  if (!isDaily(game)) return describeRules(game);
  return `Daily game of ${describeDay(game.seed)}${has(game, "repeat") ? ", another try" : ""}`;
}

/** @param {Game} game One that is not rankable. */
export function whyUnranked(game) {
  if (has(game, "auto")) return "Autoplay has moved";
  if (game.cells || game.spawns) return "It was set up";
  if (has(game, "borrowed")) return "It began with shared moves";
  if (has(game, "repeat")) return "This is a second try";
  if (has(game, "hint")) return "The engine gave advice";
  return has(game, "undo") ? "A move was taken back" : "It is from an older version of this page";
}

/** @param {Board} board */
export function describeBoard(board) {
  return board
    .map((row, i) => `Row ${i + 1}: ${row.map((t) => t || "empty").join(", ")}.`)
    .join(" ");
}

/** @param {Event[]} events */
export function describeEvents(events) {
  const sentences = events.flatMap((event) => {
    if (event.kind === "slide") return [];
    const [row, column] = event.at;
    const verb = event.kind === "merge" ? "Merged" : "New";
    return `${verb} ${event.tile} at row ${row + 1}, column ${column + 1}.`;
  });
  return sentences.join(" ");
}
