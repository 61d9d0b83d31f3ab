// The page's main module. The rules are all in the engine: an action changes the model in
// place.mjs, and then show() draws it. The board is in one of three modes. In "play" it holds the
// player's own game, and every change is saved. In "watch" and "analyse" it holds a copy of a game,
// which is kept in the URL and not saved.
import { clearAddress, onAddress, pushAddress, setAddress } from "./address.mjs";
import { aimAt, analyse, exactGoal, waitForSolution } from "./analysis.mjs";
import { draw, point } from "./board.mjs";
import * as games from "./game.mjs";
import { focusBoard, listen } from "./input.mjs";
import { report, showLeaders } from "./leaders.mjs";
import { workOffline } from "./offline.mjs";
import { canBeSent, hasLeaderboard, isWaiting, sendInBackground } from "./outbox.mjs";
import * as own from "./own.mjs";
import { engine, goTo, open, place, play, relabel } from "./place.mjs";
import { best, markSeed } from "./records.mjs";
import { faultAt, follow, review } from "./review.mjs";
import { listGames } from "./saved.mjs";
import * as saves from "./saves.mjs";
import { setUp } from "./setup.mjs";
import { share } from "./share.mjs";
import { flush } from "./storage.mjs";
import * as text from "./text.mjs";
import { $, dim, DIRECTIONS, number, reason, say, speak, summary } from "./text.mjs";
import { describeFault } from "./verdict.mjs";

/** @import { Game, Spot } from "./game.mjs" */

/** @type {"play" | "watch" | "analyse"} */
let mode = "play";
/** @type {Game} The game that is watched or analysed. Moves that are tried branch off from it. */
let trunk;
let author = ""; // whose game is watched, if that is known
let note = ""; // what the last action has to say
let running = false; // whether autoplay is on
/** What the engine is thinking about for this place. Any action aborts it. */
let thinking = new AbortController();
/** @type {import("./place.mjs").Place["now"] | undefined} */
let drawn;

// ---- Showing ----

const isOver = () => place.now.state === "over";
const isOnTrunk = () => games.sameMoves(place.game, trunk);
const faultHere = () => (mode === "analyse" ? faultAt(place.game, place.at) : undefined);

function describePlay() {
  const [game, { now }] = [own.judged(), place];
  const sentences = [];
  if (isOver()) sentences.push(`Game over: ${summary(now.score, now.moves)}.`);
  else if (now.state === "won") sentences.push(`You made ${now.max}! Keep going.`);
  else if (games.isDaily(game)) sentences.push(`${text.describeGame(game)}.`);
  else if (game.four !== games.USUAL.four) sentences.push(`${game.four}% of new tiles are fours.`);
  if (games.has(game, "auto")) sentences.push("Autoplay has moved, so no record counts.");
  else if (hasLeaderboard && !games.isRankable(game)) {
    sentences.push(`${text.whyUnranked(game)}, so this game stays off the leaderboard.`);
  }
  return sentences.join(" ");
}

function describePlace() {
  if (mode === "play") return describePlay();
  const fault = faultHere();
  if (fault) return describeFault(fault);
  const whole = `${text.describeGame(trunk)}: ${summary(trunk.score, trunk.play.length)}.`;
  if (mode === "watch")
    return `${author ? `Played by \u2068${author}\u2069` : "A shared game"}. ${whole}`;
  if (!isOnTrunk()) return "You are trying other moves.";
  const next = trunk.play[place.at];
  if (next) return `${text.wasPlayed(next)}. Try any move.`;
  return isOver() ? whole : "Try any move.";
}

/** @type {(id: string, score: number) => void} */
function showScore(id, score) {
  $(id).textContent = String(score);
  $(id).style.setProperty("--digits", String(String(score).length));
}

/** Shows the best score and the storage warning, which another tab may change at any time. */
function showStorage() {
  const isUnsaved = saves.isAnyUnsaved();
  showScore("best", best(place.game));
  $("warning").hidden = !isUnsaved;
  onbeforeunload = isUnsaved ? warnBeforeLeaving : null;
}

/** @param {BeforeUnloadEvent} event */
function warnBeforeLeaving(event) {
  event.preventDefault();
  event.returnValue = true; // Chrome before 119 looks only at this
}

function showControls() {
  const { game, at, now } = place;
  const { length } = game.play;
  document.body.dataset.mode = mode;
  showScore("score", now.score);
  if (mode === "play") text.choose("size", `${game.size} ${game.four}`, text.describeRules(game));
  for (const id of ["undo", "back"]) dim(id, at === 0);
  for (const id of ["redo", "next"]) dim(id, at === length);
  for (const id of ["hint", "continue"]) dim(id, isOver());
  dim("auto", mode === "play" ? isOver() : length === 0);
  $("auto").textContent = running ? "Stop" : mode === "play" ? "Autoplay" : "Watch";
  $("ending").hidden = !isOver();
  if (mode !== "play" || now.max < game.goal) $("victory").replaceChildren();
  const isOffered = mode === "play" && isOver() && canBeSent(game);
  $("enter").hidden = !isOffered;
  if (isOffered) say("enter", isWaiting(game) ? "Waiting to be sent" : "Add my score");
  $("leaderboard").hidden = !hasLeaderboard || isOffered;
  $("again").hidden = !isOver();
  $("branch").hidden = mode !== "analyse" || isOnTrunk() || note !== "";
  $("return").hidden = !trunk?.play;
  Object.assign($("position"), { max: length, value: at });
  say("number", `After move ${number(at)} of ${number(length)}`);
  say("aim", games.hasGoal(game) ? `make ${game.goal}` : "get as far as you can");
  say("message", note || describePlace());
  showStorage();
}

/** What the engine has to say. It is shown again when the review arrives, which may change it. */
function showAdvice() {
  const isAnalysis = mode === "analyse";
  const isReviewed = isAnalysis || (mode === "play" && isOver());
  const game = isAnalysis ? trunk : place.game;
  $("retry").hidden = true;
  review(isReviewed ? { game, goal: exactGoal(game) } : undefined, visit).then((isNew) => {
    if (!isNew || mode !== "analyse") return;
    waitForSolution("brief"); // the review may have solved the board
    refresh();
  });
  follow(place.at, isAnalysis && isOnTrunk());
  if (isAnalysis) analyse(thinking.signal, faultHere());
}

/** @returns {import("./address.mjs").Remembered} */
function remembered() {
  const how = mode === "watch" ? mode : "analyse";
  return { mode: how, author, trunk: games.encode({ game: trunk, at: 0 }) };
}

function show() {
  if (place.now !== drawn) draw(place.now.board, place.events);
  drawn = place.now;
  point("");
  showAdvice();
  showControls();
  if (mode === "play") clearAddress();
  else setAddress(place, remembered());
  const hasLostFocus = !document.activeElement?.getClientRects().length;
  if (hasLostFocus && !document.querySelector("dialog[open]")) focusBoard();
}

/** @param {string} words News that must not interrupt what the player or the engine is doing. */
function tell(words) {
  if (!text.dialog("leaders").open) note = words;
  showControls();
}

// ---- Playing ----

/** @param {string} direction */
async function move(direction) {
  const { game, at, now } = place;
  if (!now.legal.includes(direction)) return speak(`Nothing moves ${DIRECTIONS[direction]}.`);
  const isAsPlayed =
    mode === "analyse" && trunk.play.startsWith(game.play.slice(0, at) + direction);
  if (isAsPlayed && !isOnTrunk()) await open({ game: trunk, at });
  if (place.game.play[at] === direction) await goTo(at + 1);
  else await (mode === "play" ? own.playNew(direction, running) : play(direction));
  if (mode === "play") own.save();
  if (!running) speak(`${text.describeEvents(place.events)} Score ${place.now.score}.`);
  if (mode === "play" && now.max < game.goal && place.now.max >= game.goal) {
    $("victory").replaceChildren(text.element("p", `You made ${game.goal}!`));
  }
}

/** @param {number} target */
async function step(target) {
  if (target < 0 || target > place.game.play.length || target === place.at) return;
  await goTo(target);
  if (mode === "play") own.save();
  if (!running) speak(`Move ${target}. ${text.describeBoard(place.now.board)}`);
}

/** @param {string} direction */
const push = (direction) =>
  mode === "watch" ? step(place.at + ("RD".includes(direction) ? 1 : -1)) : move(direction);

/** Returns the engine's move. Returns "" if the player acts first, or after showing an error. */
async function advise() {
  const { signal } = thinking;
  const showWaiting = () => signal.aborted || say("message", "Asking the engine…", true);
  const timer = setTimeout(showWaiting, 150);
  try {
    const hinted = await engine.hint({ signal });
    markSeed(place.game, "hint");
    return hinted.move;
  } catch (error) {
    if (signal.aborted) return "";
    running = false;
    note = `No hint: ${text.whyNoAdvice(error)}`;
    show();
    return "";
  } finally {
    clearTimeout(timer);
  }
}

/** Advice bars a seed from the leaderboard, so ask first, except in an ordinary game in play. */
const mayAdvise = () =>
  (mode === "play" && !games.isDaily(place.game)) || own.mayAdviseOn(place.game);

async function hint() {
  if (mode === "analyse" || isOver()) return;
  const direction = (await mayAdvise()) ? await advise() : "";
  if (!direction) return;
  note = `Hint: move ${DIRECTIONS[direction]}.`;
  show();
  point(direction);
}

async function autoplay() {
  for (const { signal } = thinking; running && !signal.aborted;) {
    if (mode === "play") {
      const direction = await advise();
      if (!direction) return;
      await move(direction);
    } else {
      await step(place.at + 1);
    }
    note = "";
    running = mode === "play" ? !isOver() : place.at < place.game.play.length;
    show();
    await new Promise((resolve) => setTimeout(resolve, Number($("pause").value)));
  }
}

async function startAutoplay() {
  if (mode === "play" && !isOver() && !(await mayAdvise())) return;
  if (mode === "watch" && place.at === place.game.play.length) await step(0);
  running = mode === "play" ? !isOver() : mode === "watch" && place.game.play !== "";
  autoplay();
}

// ---- Choosing the own game ----

/** @param {Promise<void>} choosing One of own.mjs's ways to put a game on the board. */
async function enter(choosing) {
  await choosing;
  mode = "play";
  aimAt();
  $("victory").replaceChildren();
  speak(text.describeBoard(place.now.board));
}

const start = () => enter(own.start($("size").value));

const restart = () => enter(own.begin({ ...games.cut(place.game, 0, place.game.base), marks: "" }));

async function playOn() {
  if (isOver()) return;
  const game = games.cut(place.game, place.at, place.now.score);
  if (mode === "analyse") await enter(own.begin(games.marked(game, "hint")));
  else await (game.play ? enter(own.begin(game)) : restart());
}

async function backToOwnGame() {
  try {
    const spot = saves.toResume();
    await (spot ? enter(own.resume(spot)) : start());
  } catch (error) {
    await start();
    note = `A saved game cannot be opened: ${reason(error)}. It is kept.`;
  }
}

/** When the player returns to this tab, loads any moves that another tab has added to its game. */
function catchUp() {
  const later = !document.hidden && mode === "play" && own.playedOnElsewhere();
  if (later) act(() => enter(own.resume(later)));
}

// ---- Watching and analysing ----

/**
 * Puts a copy of a game on the board. False if the player has declined the advice.
 * @type {(spot: Spot, how: "watch" | "analyse", name?: string) => Promise<boolean>}
 */
async function openCopy(spot, how, name = "") {
  if (how === "analyse" && !(await own.mayAdviseOn(spot.game))) return false;
  await open(spot);
  [mode, trunk, author] = [how, spot.game, name];
  aimAt();
  scrollTo(0, 0);
  return true;
}

/** @type {typeof openCopy} The same, as a new page in the browser's history. */
async function study(spot, how, name) {
  const isOpen = await openCopy(spot, how, name);
  if (isOpen) pushAddress(place, remembered());
  return isOpen;
}

/** In play, the dialog starts empty. Otherwise it would give unmarked advice on the own game. */
const setUpPosition = () => setUp(mode === "play", (spot) => act(() => study(spot, "analyse")));

/** @param {number} at A place in the reviewed game. */
function visit(at) {
  const isAnalysis = mode === "analyse";
  act(() => (isAnalysis ? open({ game: trunk, at }) : study({ game: place.game, at }, "analyse")));
  scrollTo(0, 0);
}

function leaveBranch() {
  let fork = 0;
  while (fork < place.at && place.game.play[fork] === trunk.play[fork]) fork++;
  return open({ game: trunk, at: fork });
}

async function followLink() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  if (!location.hash) return backToOwnGame();
  try {
    const how = history.state?.mode ?? "watch";
    const spot = games.decodeLink(location.hash.slice(1));
    const isPosition = spot.game.cells && !spot.game.play;
    const isOpen = await openCopy(spot, isPosition ? "analyse" : how, history.state?.author);
    if (!isOpen) return backToOwnGame();
    if (!history.state?.trunk) return;
    // After a reload, the tab remembers what the address leaves out.
    trunk = games.decode(history.state.trunk).game;
    relabel({ ...place.game, marks: trunk.marks });
  } catch (error) {
    await backToOwnGame();
    note = `This link cannot be opened: ${reason(error)}.`;
  }
}

/** Of one's own game, the link holds only the moves that are on the board. */
function shareGame() {
  const { game, at, now } = place;
  if (mode === "play") share({ game: games.cut(game, at, now.score), at }, saves.isAnyUnsaved());
  else share(place, true);
}

// ---- The controls ----

/**
 * Whatever the player does ends autoplay and the engine's thinking first.
 * @param {() => unknown} action
 */
async function act(action) {
  thinking.abort();
  thinking = new AbortController();
  [running, note] = [false, ""];
  try {
    await action();
  } catch (error) {
    note = `That did not work: ${reason(error)}.`;
  }
  show();
}

/** Ends autoplay and thinking, and shows the place afresh. */
const refresh = () => act(() => {});

/** @type {(action: () => unknown) => () => void} */
const on = (action) => () => act(action);

await engine.ask("version"); // if the engine has not arrived, start.mjs says so
await act(followLink);

listen({
  ...Object.fromEntries([..."LRUD"].map((direction) => [direction, on(() => push(direction))])),
  undo: on(() => step(place.at - 1)),
  redo: on(() => step(place.at + 1)),
  first: () => mode !== "play" && act(() => step(0)),
  last: () => mode !== "play" && act(() => step(place.game.play.length)),
  hint: () => refresh().then(hint),
  auto: () => (running ? refresh() : act(startAutoplay)),
  read: on(() => speak(`${text.describeBoard(place.now.board)} Score ${place.now.score}.`)),
  new: () => mode === "play" && act(start),
  restart: on(restart),
  continue: on(playOn),
  leave: on(backToOwnGame),
  daily: on(() => enter(own.daily())),
  analyse: on(() => study(place, "analyse")),
  return: on(leaveBranch),
  promote: on(() => (trunk = place.game)),
  exact: on(() => waitForSolution("endless")),
  retry: refresh,
  setup: setUpPosition,
  games: on(() =>
    listGames({
      resume: (spot) => act(() => enter(own.resume(spot))),
      // The deleted save may have been the one that held the own game, so save that again.
      changed: (isOwnDeleted) => act(() => (isOwnDeleted ? start() : saves.open(place))),
    }),
  ),
  share: () => (mode === "analyse" ? shareGame() : act(shareGame)),
  leaderboard: on(() =>
    showLeaders(mode === "play" ? own.judged() : place.game, mode === "play", {
      watch: (game, name) => act(() => study({ game, at: 0 }, "watch", name)),
      tell,
    }),
  ),
});
$("size").addEventListener("change", () => {
  focusBoard();
  act($("size").value === "setup" ? setUpPosition : start);
});
// Autoplay would set the menu back while the player is choosing.
for (const type of ["focus", "pointerdown"]) {
  $("size").addEventListener(type, () => running && refresh());
}
$("position").oninput = on(() => step(Number($("position").value)));
$("target").onchange = on(() => aimAt(Number($("target").value)));
onAddress(on(followLink));
document.addEventListener("visibilitychange", catchUp);
addEventListener("online", () => $("retry").hidden || refresh());
// Room may be made at any time, in this tab or another.
setInterval(() => (flush(), showStorage()), 1000);
addEventListener("pagehide", flush);
focusBoard();
sendInBackground((game, outcome) => report(game, outcome).then(tell));
workOffline().catch(() => {}); // the game also plays without a service worker
