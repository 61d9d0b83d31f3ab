// Turns keys, swipes and clicks into actions. A button's id is the name of its action.
import { $ } from "./text.mjs";

/** By the key's place, so that WASD is the same cluster on every keyboard layout. */
const PLACES = new Map(Object.entries({ KeyA: "L", KeyD: "R", KeyW: "U", KeyS: "D" }));
const KEYS = new Map([
  ...Object.entries({ arrowleft: "L", arrowright: "R", arrowup: "U", arrowdown: "D" }),
  ...Object.entries({ u: "undo", r: "redo", h: "hint", p: "auto", n: "new", b: "read" }),
]);
const REPEATING = ["L", "R", "U", "D", "undo", "redo"];
const SWIPE_PIXELS = 24;

/** @param {Record<string, () => void>} actions */
export function listen(actions) {
  for (const [id, action] of Object.entries(actions)) $(id)?.addEventListener("click", action);

  addEventListener("keydown", (event) => {
    const name = PLACES.get(event.code) ?? KEYS.get(event.key.toLowerCase());
    if (!name || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open], select:focus, input:focus")) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.includes(name)) actions[name]();
  });

  // A menu keeps the arrow keys while it has the focus. After a choice by mouse or finger, the
  // player wants them back for the board.
  for (const menu of document.querySelectorAll("select")) {
    let pointed = false;
    menu.addEventListener("pointerdown", () => (pointed = true));
    menu.addEventListener("blur", () => (pointed = false));
    menu.addEventListener("change", () => pointed && $("board").focus());
  }

  // A swipe counts as soon as it is long enough, without waiting for the finger to lift.
  /** @type {PointerEvent | undefined} */
  let start;
  $("board").addEventListener("pointerdown", (event) => {
    start = event.isPrimary && event.button === 0 ? event : undefined;
  });
  for (const end of ["pointerup", "pointercancel"])
    addEventListener(end, () => (start = undefined));
  addEventListener("pointermove", (event) => {
    if (event.pointerId !== start?.pointerId) return;
    const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
    if (Math.hypot(x, y) < SWIPE_PIXELS) return;
    start = undefined;
    actions[Math.abs(x) > Math.abs(y) ? (x < 0 ? "L" : "R") : y < 0 ? "U" : "D"]();
  });
}
