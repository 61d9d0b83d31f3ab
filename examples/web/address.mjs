// The page's URL. While a game is watched or analysed, the URL links to the position on the board.
// What a link cannot hold, such as the mode, is kept in history.state.
import { encode } from "./game.mjs";

/** @import { Spot } from "./game.mjs" */
/** @typedef {{ mode: "watch" | "analyse", author: string, trunk: string }} Remembered */

/** Safari allows only so many changes of address a minute, so they wait for a pause. */
const PAUSE_MILLISECONDS = 400;

let timer = 0;
/** @type {(() => void) | undefined} */
let pendingChange;

/** @type {(spot: Spot) => string} */
export const hashOf = ({ game, at }) => `#${encode({ game: { ...game, marks: "" }, at })}`;

function finishChange() {
  pendingChange?.();
  cancelChange();
}

function cancelChange() {
  clearTimeout(timer);
  pendingChange = undefined;
}

export function clearAddress() {
  cancelChange();
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

/** @type {(spot: Spot, remembered: Remembered) => void} */
export function setAddress(spot, remembered) {
  cancelChange();
  pendingChange = () => history.replaceState(remembered, "", hashOf(spot));
  timer = window.setTimeout(finishChange, PAUSE_MILLISECONDS);
}

/** @type {(spot: Spot, remembered: Remembered) => void} Back leads to the address before. */
export function pushAddress(spot, remembered) {
  finishChange();
  history.pushState(remembered, "", hashOf(spot));
}

/** @param {() => void} follow It is called for Back, for Forward, and for a link that is pasted. */
export function onAddress(follow) {
  addEventListener("popstate", () => {
    cancelChange();
    follow();
  });
}
