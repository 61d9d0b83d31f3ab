// Turns keys, swipes and clicks into actions. A button's id or data-action names its action.
import { $ } from "./text.mjs";

const KEYS = new Map([
  ...Object.entries({ arrowleft: "L", arrowright: "R", arrowup: "U", arrowdown: "D" }),
  ...Object.entries({ a: "L", d: "R", w: "U", s: "D" }),
  ...Object.entries({ u: "undo", r: "redo", h: "hint", p: "auto", n: "new", b: "read" }),
  ...Object.entries({ home: "first", end: "last" }),
]);
/** The keys that are WASD on QWERTY. They move too, unless their letter has an action. */
const PLACES = new Map(Object.entries({ KeyA: "L", KeyD: "R", KeyW: "U", KeyS: "D" }));
const REPEATING = ["L", "R", "U", "D", "undo", "redo"];
const SWIPE_PIXELS = 24;
const DOUBLE_TAP_PIXELS = 20;
const DOUBLE_TAP_MILLISECONDS = 400;

/** @typedef {Record<string, () => void>} Actions */

const isDialogOpen = () => document.querySelector("dialog[open]") !== null;

/** After a click, Space or Enter must not repeat it, so the focus does not stay on the control. */
export const focusBoard = () => $("board").focus({ preventScroll: true });

/** @param {KeyboardEvent} event */
function actionOf({ code, key }) {
  // On a layout with no Latin letters, a key stands for the letter that QWERTY has in its place.
  const letter = /^Key/.test(code) && !/^[a-z]$/i.test(key) ? code.slice(3) : key;
  return KEYS.get(letter.toLowerCase()) ?? PLACES.get(code);
}

/** @param {Actions} actions */
function listenToKeys(actions) {
  // An open menu gets its keys from the browser. preventDefault keeps them from a closed one.
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || isDialogOpen()) return;
    const name = actionOf(event);
    const isOnSlider = event.target === $("position") && /^Arrow(Left|Right)/.test(event.key);
    if (!name || isOnSlider) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.includes(name)) actions[name]();
  });
}

/** @param {Actions} actions */
function listenToButtons(actions) {
  for (const button of document.querySelectorAll("button")) {
    const action = actions[button.dataset.action ?? button.id];
    if (!action || button.closest("dialog")) continue;
    button.addEventListener("click", ({ detail }) => {
      if (detail > 0) focusBoard(); // it is 0 for a key or a screen reader
      action();
    });
  }
  $("position").addEventListener("pointerup", focusBoard);
}

/** Ignores the second tap of a double tap if the first put another control under the finger. */
function ignoreStrayTaps() {
  /** @type {{ event: MouseEvent, control: Element } | undefined} */
  let last;
  /** @param {MouseEvent} event */
  function check(event) {
    const control =
      event.target instanceof Element && event.target.closest("main :is(button, select)");
    if (!control || event.detail === 0) return;
    const isStray =
      last &&
      last.control !== control &&
      event.timeStamp - last.event.timeStamp < DOUBLE_TAP_MILLISECONDS &&
      distance(event, last.event) < DOUBLE_TAP_PIXELS;
    if (isStray) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.type === "click") {
      last = { event, control };
    }
  }
  addEventListener("mousedown", check, true); // this is what opens a menu
  addEventListener("click", check, true);
}

/** @type {(a: MouseEvent, b: MouseEvent) => number} */
const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/** @param {Actions} actions */
function listenToSwipes(actions) {
  // While the page fits the screen, style.css keeps the browser from taking a swipe for scrolling.
  const root = document.documentElement;
  const noteFit = () => root.classList.toggle("fits", root.scrollHeight <= root.clientHeight);
  new ResizeObserver(noteFit).observe(root);
  addEventListener("resize", noteFit);

  /** @type {PointerEvent | undefined} */
  let start;
  let hasSwiped = false;
  addEventListener("pointerdown", (event) => {
    const { target, pointerType, isPrimary, button } = event;
    // Beside the board, a mouse selects text, and the slider needs its own drags.
    const isFree = pointerType !== "mouse" && root.matches(".fits") && target !== $("position");
    const counts = (target === $("board") || isFree) && !isDialogOpen();
    start = counts && isPrimary && button === 0 ? event : undefined;
    hasSwiped = false;
  });
  // Chrome takes a quick swipe for a fling even so, and would spend the next tap on stopping it.
  addEventListener("touchmove", (event) => hasSwiped && event.preventDefault(), { passive: false });
  for (const end of ["pointerup", "pointercancel"]) {
    addEventListener(end, () => (start = undefined));
  }
  // A swipe counts as soon as it is long enough, without waiting for the finger to lift.
  addEventListener("pointermove", (event) => {
    if (event.pointerId !== start?.pointerId || distance(event, start) < SWIPE_PIXELS) return;
    const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
    [start, hasSwiped] = [undefined, true];
    actions[Math.abs(x) > Math.abs(y) ? (x < 0 ? "L" : "R") : y < 0 ? "U" : "D"]();
  });
}

/** @param {Actions} actions */
export function listen(actions) {
  listenToKeys(actions);
  listenToButtons(actions);
  ignoreStrayTaps();
  listenToSwipes(actions);
}
