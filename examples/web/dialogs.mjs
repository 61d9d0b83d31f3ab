// The two dialogs: the list of saved games, and the link to share.
import * as games from "./games.mjs";
import { $, element, summary, tell } from "./text.mjs";

/** @param {string} id */
const dialog = (id) => /** @type {HTMLDialogElement} */ (document.getElementById(id));

/** @param {(saved: { key: string, text: string }) => void} resume Gets the game that is chosen. */
export function listGames(resume) {
  const items = games.saves().map((saved) => {
    const date = new Date(saved.time).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const title = saved.game ? `${saved.game.size}, ${summary(saved.game)}` : "An unreadable game";
    const choose = element("button", title, element("br"), date);
    const remove = element("button", "Delete");
    const item = element("li", choose, remove);
    choose.onclick = () => {
      dialog("saved").close();
      resume(saved);
    };
    remove.onclick = () => {
      if (!confirm(`Delete this game? ${title}`)) return;
      games.remove(saved.key);
      item.remove();
    };
    return item;
  });
  $("list").replaceChildren(...items);
  dialog("saved").showModal();
}

/** @param {games.Game} game */
export function share(game) {
  const link = new URL(`#${games.encode({ ...game, undone: 0, auto: false })}`, location.href).href;
  $("link").value = link;
  $("copy").hidden = !navigator.clipboard; // a page served by plain HTTP has none
  $("copy").onclick = () =>
    navigator.clipboard.writeText(link).then(
      () => tell("The link is copied."),
      () => tell("The browser did not let the page copy. Choose Share, and copy the link by hand."),
    );
  dialog("sharing").showModal();
  $("link").select();
}
