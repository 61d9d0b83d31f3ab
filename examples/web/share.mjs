// The dialog that gives a link to a game.
import { hashOf } from "./address.mjs";
import { $, dialog, number, say } from "./text.mjs";

/** @import { Spot } from "./game.mjs" */

/**
 * @param {Spot} spot
 * @param {boolean} isHere Whether the link opens at this place, and not at the start.
 */
export function share({ game, at }, isHere) {
  function write() {
    const hash = hashOf({ game, at: $("here").checked ? at : 0 });
    $("link").value = new URL(hash, location.href).href;
    say("copied", "");
  }
  $("here").checked = isHere;
  $("here").onchange = write;
  $("where").hidden = at === 0;
  say("after", `Open after move ${number(at)}, not at the start`);
  write();
  $("copy").hidden = !navigator.clipboard; // a page served by plain HTTP has none
  $("copy").onclick = () =>
    navigator.clipboard.writeText($("link").value).then(
      () => say("copied", "The link is copied."),
      () => say("copied", "The browser did not let the page copy. Copy the link by hand."),
    );
  dialog("sharing").showModal();
  $("link").select();
}
