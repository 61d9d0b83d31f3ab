// After a game: lists its worst mistakes, and shows the chosen one on the board.
import { think } from "./adviser.mjs";
import { draw, point } from "./board.mjs";
import { $, counted, describeBoard, DIRECTIONS, element, speak, tell } from "./text.mjs";

/**
 * @param {string} newCommand What brings the game back.
 * @param {(move: number) => void} [playOnFrom] Given if the game is the player's own.
 */
export async function review(newCommand, playOnFrom) {
  $("verdict").textContent = "Going through the game…";
  $("mistakes").replaceChildren();
  $("retry").hidden = true;
  const reply = await think([newCommand, "review 5"], { long: true });
  if (!reply.ok) {
    const reason = reply.error === "limit" ? "this game is too long" : reply.message;
    $("verdict").textContent = `No review: ${reason}.`;
    return;
  }
  const agreed = `The engine agrees with ${reply.agreed} of ${counted(reply.moves, "move")}.`;
  $("verdict").textContent = agreed + (reply.lines.length ? " Choose a mistake to see it." : "");

  for (const mistake of reply.lines) {
    const text = describe(mistake, reply.unit);
    const button = element("button", text);
    $("mistakes").append(element("li", button));
    button.onclick = () => {
      $("mistakes").querySelector("[aria-current]")?.removeAttribute("aria-current");
      button.ariaCurrent = "true";
      draw(mistake.board);
      point(mistake.best);
      tell(text);
      speak(describeBoard(mistake.board));
      $("ending").hidden = true;
      $("retry").hidden = !playOnFrom;
      $("retry").onclick = () => playOnFrom?.(mistake.move);
      $("stage").scrollIntoView({ block: "nearest" });
    };
  }
}

/**
 * @param {{ move: number, best: string, played: string, loss: number }} mistake
 * @param {string} unit Of the loss: thousandths of a move that the game would have lasted, or none.
 */
function describe({ move, best, played, loss }, unit) {
  const text = `Move ${move + 1}: ${DIRECTIONS[best]} was better than ${DIRECTIONS[played]}.`;
  if (unit !== "millimoves") return text;
  return `${text} It cost ${loss < 100 ? "under 0.1" : `about ${(loss / 1000).toFixed(1)}`} moves.`;
}
