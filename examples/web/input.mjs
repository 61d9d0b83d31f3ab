// Turns keys, swipes and clicks into actions. A button's id or data-action names its action.
import { $ } from "./text.mjs";

/** By the key's place, so that WASD is the same cluster on every keyboard layout. */
const PLACES = new Map(Object.entries({ KeyA: "L", KeyD: "R", KeyW: "U", KeyS: "D" }));
const KEYS = new Map([
  ...Object.entries({ arrowleft: "L", arrowright: "R", arrowup: "U", arrowdown: "D" }),
  ...Object.entries({ u: "undo", r: "redo", h: "hint", p: "auto", n: "new", b: "read" }),
  ...Object.entries({ home: "first", end: "last" }),
]);
const REPEATING = ["L", "R", "U", "D", "undo", "redo"];
const SWIPE_PIXELS = 24;

/** @param {KeyboardEvent} event */
function actionOf({ code, key }) {
  // On a layout with no Latin letters, a key stands for the letter that QWERTY has in its place.
  const letter = /^Key/.test(code) && !/^[a-z]$/i.test(key) ? code.slice(3) : key;
  return PLACES.get(code) ?? KEYS.get(letter.toLowerCase());
}

/** @param {Record<string, () => void>} actions */
export function listen(actions) {
  for (const button of document.querySelectorAll("main button")) {
    const action = actions[button.getAttribute("data-action") ?? button.id];
    if (action) button.addEventListener("click", () => action());
  }

  // A menu that is open keeps its keys from the page. One that is closed must not take them.
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]")) return;
    const name = actionOf(event);
    const isOnSlider = event.target === $("position") && /^Arrow(Left|Right)/.test(event.key);
    if (!name || isOnSlider) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.includes(name)) actions[name]();
  });
  $("position").addEventListener("pointerup", () => $("board").focus({ preventScroll: true }));

  // A swipe counts as soon as it is long enough, without waiting for the finger to lift.
  /** @type {PointerEvent | undefined} */
  let start;
  $("board").addEventListener("pointerdown", (event) => {
    start = event.isPrimary && event.button === 0 ? event : undefined;
  });
  for (const end of ["pointerup", "pointercancel"]) {
    addEventListener(end, () => (start = undefined));
  }
  addEventListener("pointermove", (event) => {
    if (event.pointerId !== start?.pointerId) return;
    const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
    if (Math.hypot(x, y) < SWIPE_PIXELS) return;
    start = undefined;
    actions[Math.abs(x) > Math.abs(y) ? (x < 0 ? "L" : "R") : y < 0 ? "U" : "D"]();
  });
}
