// Puts things into words, and words on the page. Nothing here is ever read as HTML.

/** @type {Record<string, string>} */
export const DIRECTIONS = { L: "left", R: "right", U: "up", D: "down" };

/** @param {string} id */
export const $ = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {...(string | Node)} children A string stays text, whatever it holds.
 */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {string} text For everyone to read. */
export function tell(text) {
  if ($("message").textContent !== text) $("message").textContent = text;
}

/** @param {string} text For a screen reader alone. */
export function speak(text) {
  $("spoken").replaceChildren(text);
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {import("./games.mjs").Game} described */
export const summary = ({ score, play }) =>
  `${counted(score, "point")} in ${counted(play.length, "move")}`;

/** @param {number[][]} board */
export function describeBoard(board) {
  return board
    .map((row, i) => `Row ${i + 1}: ${row.map((t) => t || "empty").join(", ")}.`)
    .join(" ");
}

/** @param {import("./board.mjs").Event[]} events */
export function describeEvents(events) {
  const made = events.filter((event) => event.kind !== "slide");
  const sentences = made.map(({ kind, tile, at: [row, column] }) => {
    return `${kind === "merge" ? "Merged" : "New"} ${tile} at row ${row + 1}, column ${column + 1}.`;
  });
  return sentences.join(" ");
}
