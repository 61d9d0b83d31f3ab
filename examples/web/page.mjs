// The game's page. It knows no rule of 2048: each action sends the engine a command, and then
// show() draws the position that the engine reports.
import { dropQuestion, think } from "./adviser.mjs";
import { backward, draw, point } from "./board.mjs";
import { listGames, share } from "./dialogs.mjs";
import { load } from "./engine.mjs";
import * as games from "./games.mjs";
import { listen } from "./input.mjs";
import { review } from "./review.mjs";
import { $, describeBoard, describeEvents, DIRECTIONS, speak, summary, tell } from "./text.mjs";

/** @typedef {games.Game} Game */
/** @typedef {Record<string, any>} Reply */

const engine = await load().catch((error) => {
  tell(`The engine did not load: ${error.message}`);
  throw error;
});
engine.send("format json");

/** @type {Game} The player's own game. */
let game;
let key = ""; // where it is saved
/** @type {Game | undefined} A game from a link, which is on the board while it is watched. */
let shared;
/** @type {Reply} The reply to `status` for the position on the board. */
let now;
let running = false; // whether autoplay is on
let timer = 0;

/**
 * @param {string} command
 * @returns {Reply}
 */
function ask(command) {
  const reply = JSON.parse(engine.send(command));
  if (!reply.ok) throw new Error(reply.message.replace(/^line \d+: /, ""));
  return reply;
}

/** @param {Game} started */
const newCommand = ({ seed, size, play }) => `new ${seed} size=${size} play=${play || "-"}`;

/** The seed of the daily challenge is the local date, as in the terminal game. */
function today() {
  const date = new Date();
  return String(date.getFullYear() * 10000 + (date.getMonth() + 1) * 100 + date.getDate());
}

/** @param {import("./board.mjs").Event[]} [events] What led to the position, to animate. */
function show(events = []) {
  dropQuestion();
  now = ask("status");
  draw(now.board, events);
  const length = (shared ?? game).play.length;
  const over = now.state === "over";
  if (over || (shared && now.moves === length)) running = false;
  $("score").textContent = now.score;
  $("best").textContent = String(games.best(now.size));
  $("size").value = now.size;
  if (!$("size").value) $("size").append(new Option(now.size, now.size, false, true));
  $("undo").ariaDisabled = String(now.moves === 0);
  $("redo").ariaDisabled = String(now.moves === length);
  $("hint").ariaDisabled = String(over);
  $("auto").ariaDisabled = String(over && !shared);
  $("auto").textContent = running ? "Stop" : shared ? "Watch" : "Autoplay";
  $("ending").hidden = !over;
  $("review").hidden = !over;
  $("watching").hidden = !shared;
  Object.assign($("position"), { max: length, value: now.moves });
  if (document.activeElement?.closest("[hidden]")) $("board").focus();

  if (shared) tell(`A shared game: ${summary(shared)}.`);
  else if (over) tell(`Game over: ${summary(game)}.`);
  else if (game.auto) tell("Autoplay has moved, so this game sets no best score.");
  else if (now.state === "won") tell(`You made ${now.max}! Keep going.`);
  else tell(game.seed === today() ? "Daily challenge: everyone gets this game today." : "");
  if (over) review(newCommand(shared ?? game), shared ? undefined : playOnFrom);
}

/**
 * Shows a change to the game, and saves it.
 * @param {import("./board.mjs").Event[]} [events]
 */
function update(events) {
  if (shared) return show(events);
  game.undone = game.play.length - ask("status").moves;
  let saved = true;
  try {
    key = games.save(game, key);
  } catch {
    saved = false;
  }
  show(events);
  if (!saved) tell("The browser’s storage is full or off. To keep this game, choose Share.");
}

// ---- Playing ----

/** @param {string} direction */
function move(direction) {
  const { moved, score, moves } = ask(`move ${direction}`);
  if (!moved) return speak(`Nothing moves ${DIRECTIONS[direction]}.`);
  game = {
    ...game,
    play: game.play.slice(0, moves - 1) + direction,
    score,
    auto: game.auto || running,
  };
  const events = ask("events").lines;
  update(events);
  if (!running) speak(`${describeEvents(events)} Score ${score}.`);
}

/** @param {number} target The number of the move to undo or redo to. */
function goTo(target) {
  const steps = target - now.moves;
  const taken = ask("events").lines;
  const { moves } = ask(steps < 0 ? `undo ${-steps}` : `redo ${steps}`);
  if (moves === now.moves) return;
  update(steps === 1 ? ask("events").lines : steps === -1 ? backward(taken) : []);
  if (!running) speak(`Move ${moves}. ${describeBoard(now.board)}`);
}

/** @param {number} target */
function playOnFrom(target) {
  key = ""; // the finished game stays saved beside this one
  goTo(target);
}

/** @param {string} direction */
function push(direction) {
  if (shared) goTo(now.moves + ("RD".includes(direction) ? 1 : -1));
  else move(direction);
}

const askForHint = () => think([`new board=${JSON.stringify(now.board)}`, "hint"]);

async function hint() {
  if (now.state === "over") return;
  const reply = await askForHint();
  point(reply.move ?? "");
  tell(reply.ok ? `Hint: move ${DIRECTIONS[reply.move]}.` : `No hint: ${reply.message}.`);
}

function startAutoplay() {
  if (shared && now.moves === shared.play.length) goTo(0);
  if (now.state === "over") return;
  running = true;
  $("auto").textContent = "Stop";
  autoplay();
}

async function autoplay() {
  if (shared) {
    goTo(now.moves + 1);
    if (!shared.play) stopAutoplay();
  } else {
    const reply = await askForHint();
    if (reply.ok) {
      move(reply.move);
    } else {
      stopAutoplay();
      tell(`Autoplay stopped: ${reply.message}.`);
    }
  }
  if (running) timer = window.setTimeout(autoplay, Number($("pause").value));
}

function stopAutoplay() {
  if (!running) return;
  running = false;
  clearTimeout(timer);
  show();
}

// ---- Choosing a game ----

/**
 * Plays a stored game through. Throws if that does not bring the stored score.
 * @param {Game} stored
 */
function replay(stored) {
  const { moves, score } = ask(newCommand(stored));
  if (moves !== stored.play.length || score !== stored.score) {
    throw new Error("its moves do not lead to its score");
  }
  ask(`undo ${stored.undone}`);
}

/**
 * @param {Game} chosen
 * @param {string} chosenKey Where it is saved, or "" if it is new.
 */
function open(chosen, chosenKey) {
  replay(chosen);
  if (game?.play === "" && key !== chosenKey) games.remove(key); // nobody played it
  [game, key, shared] = [chosen, chosenKey, undefined];
  history.replaceState(null, "", location.pathname + location.search);
  games.resumeOnReload(key);
  if (key) show();
  else update(ask("events").lines);
  speak(describeBoard(now.board));
}

function start(seed = "random", size = $("size").value) {
  const fresh = { size, seed: ask(`new ${seed}`).seed, play: "", score: 0, undone: 0, auto: false };
  open(fresh, "");
}

/** @param {{ key: string, text: string } | undefined} saved With none, a new game starts. */
function resume(saved) {
  if (!saved) return start();
  try {
    open(games.decode(saved.text), saved.key);
  } catch (error) {
    start();
    tell(`A saved game cannot be opened: ${/** @type {Error} */ (error).message}. It is kept.`);
  }
}

const backToOwnGame = () => (game ? open(game, key) : resume(games.saves()[0]));

function followLink() {
  if (!location.hash) return backToOwnGame();
  try {
    const linked = games.decode(location.hash.slice(1));
    replay({ ...linked, undone: linked.play.length });
    shared = linked;
    show();
  } catch (error) {
    backToOwnGame();
    tell(`This link cannot be opened: ${/** @type {Error} */ (error).message}.`);
  }
}

function daily() {
  const saved = games.saves().find((it) => it.game?.seed === today() && it.game.size === "4x4");
  if (saved) resume(saved);
  else start(today(), "4x4");
}

// ---- The controls ----

/** @type {(action: () => void) => () => void} Whatever the player does ends autoplay first. */
const byHand = (action) => () => {
  stopAutoplay();
  action();
};

listen({
  L: byHand(() => push("L")),
  R: byHand(() => push("R")),
  U: byHand(() => push("U")),
  D: byHand(() => push("D")),
  undo: byHand(() => goTo(now.moves - 1)),
  redo: byHand(() => goTo(now.moves + 1)),
  hint: byHand(hint),
  auto: () => (running ? stopAutoplay() : startAutoplay()),
  read: byHand(() => speak(`${describeBoard(now.board)} Score ${now.score}.`)),
  new: byHand(() => start()),
  again: () => start(now.seed, now.size),
  challenge: byHand(() => start(now.seed, now.size)),
  leave: byHand(backToOwnGame),
  daily: byHand(daily),
  games: byHand(() => listGames(resume)),
  share: byHand(() => share(shared ?? { ...game, play: ask("export").play, score: now.score })),
});
$("size").onchange = byHand(() => start());
$("position").oninput = () => {
  const target = Number($("position").value);
  byHand(() => goTo(target))();
};
onhashchange = byHand(followLink);
followLink();
$("board").focus({ preventScroll: true });
