// The game's page. It knows no rule of 2048: an action changes the place in place.mjs, and then
// show() draws it. The board is in one of three modes. In "play" it holds the player's own game,
// and every change is saved. In "watch" and "analyse" it holds a copy, and the address holds that.
import { aimAt, analyse, hasGoal } from "./analysis.mjs";
import { draw, point } from "./board.mjs";
import * as games from "./game.mjs";
import { listen } from "./input.mjs";
import { hasLeaderboard, isOffered, showLeaders } from "./leaders.mjs";
import { create, engine, goTo, inspect, open, place, play, relabel } from "./place.mjs";
import { describeFault, faultAt, follow, review } from "./review.mjs";
import { listGames } from "./saved.mjs";
import { setUp } from "./setup.mjs";
import { hashOf, share } from "./share.mjs";
import * as storage from "./storage.mjs";
import * as text from "./text.mjs";
import { $, dim, DIRECTIONS, number, reason, say, speak, summary } from "./text.mjs";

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
let addressTimer = 0;

// ---- Showing ----

const isOver = () => place.now.state === "over";
const isOnTrunk = () => games.sameMoves(place.game, trunk);
const faultHere = () => (mode === "analyse" ? faultAt(place.game, place.at) : undefined);

function describePlay() {
  const { game, now } = place;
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

function showControls() {
  const { game, at, now } = place;
  const { length } = game.play;
  document.body.dataset.mode = mode;
  for (const [id, score] of Object.entries({ score: now.score, best: storage.best(game) })) {
    $(id).textContent = String(score);
    $(id).style.setProperty("--digits", String(String(score).length));
  }
  if (mode === "play") text.choose("size", `${game.size} ${game.four}`, text.describeRules(game));
  for (const id of ["undo", "back"]) dim(id, at === 0);
  for (const id of ["redo", "next"]) dim(id, at === length);
  for (const id of ["hint", "continue"]) dim(id, isOver());
  dim("auto", mode === "play" ? isOver() : length === 0);
  $("auto").textContent = running ? "Stop" : mode === "play" ? "Autoplay" : "Watch";
  $("ending").hidden = !isOver();
  $("enter").hidden = !(mode === "play" && isOver() && isOffered(game));
  $("leaderboard").hidden = !hasLeaderboard || !$("enter").hidden;
  $("again").hidden = !isOver();
  $("branch").hidden = mode !== "analyse" || isOnTrunk();
  $("return").hidden = !trunk?.play;
  $("stepper").hidden = length === 0;
  Object.assign($("position"), { max: length, value: at });
  say("number", `After move ${number(at)} of ${number(length)}`);
  say("aim", hasGoal() ? `make ${game.goal}` : "get as far as you can");
  showWarning();
}

function showWarning() {
  $("warning").hidden = !storage.unsaved;
  onbeforeunload = isAtRisk() ? (event) => event.preventDefault() : null;
}

function showReview() {
  const fault = faultHere();
  say("message", note || describePlace());
  if (fault) point(fault.best);
  follow(place.at);
}

/** Safari allows only so many changes of address a minute, so it waits for a pause. */
function showAddress() {
  clearTimeout(addressTimer);
  if (mode === "play") {
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
    return;
  }
  const before = location.hash;
  const state = () => ({ mode, author, trunk: games.encode({ game: trunk, at: 0 }) });
  const update = () => location.hash === before && history.replaceState(state(), "", hashOf(place));
  if (before) addressTimer = window.setTimeout(update, 400);
  else history.pushState(state(), "", hashOf(place));
}

function show() {
  if (place.now !== drawn) draw(place.now.board, place.events);
  drawn = place.now;
  point("");
  showControls();
  showAddress();
  const reviewed =
    mode === "analyse" ? trunk : mode === "play" && isOver() ? place.game : undefined;
  review(reviewed, visit).then((isNew) => isNew && showReview());
  showReview();
  if (mode === "analyse") analyse(thinking.signal, () => faultHere()?.best ?? "");
  if (!document.querySelector("dialog[open]") && !document.activeElement?.getClientRects().length) {
    $("board").focus({ preventScroll: true });
  }
}

// ---- Playing ----

/** @param {keyof games.MARKS} [mark] Saves the own game, which is on the board. */
function keep(mark) {
  if (mark) relabel(games.marked(place.game, mark));
  storage.keep(place);
}

/** @param {string} direction */
async function move(direction) {
  const { game, at, now } = place;
  if (!now.legal.includes(direction)) return speak(`Nothing moves ${DIRECTIONS[direction]}.`);
  const isAsPlayed =
    mode === "analyse" && trunk.play.startsWith(game.play.slice(0, at) + direction);
  if (isAsPlayed && !isOnTrunk()) await open({ game: trunk, at });
  await (isAsPlayed ? goTo(at + 1) : play(direction));
  if (mode === "play") keep(running ? "auto" : undefined);
  if (!running) speak(`${text.describeEvents(place.events)} Score ${place.now.score}.`);
  if (mode === "play" && now.max < game.goal && place.now.max >= game.goal) {
    $("victory").replaceChildren(text.element("p", `You made ${game.goal}!`));
  }
}

/** @param {number} target */
async function step(target) {
  if (target < 0 || target > place.game.play.length || target === place.at) return;
  const isBack = target < place.at;
  await goTo(target);
  if (mode === "play") keep(isBack ? "undo" : undefined);
  if (!running) speak(`Move ${target}. ${text.describeBoard(place.now.board)}`);
}

/** @param {string} direction */
const push = (direction) =>
  mode === "watch" ? step(place.at + ("RD".includes(direction) ? 1 : -1)) : move(direction);

/** The engine's move here. It is "" if the player has acted since, or if it has told why not. */
async function advise() {
  const { signal } = thinking;
  const showWaiting = () => signal.aborted || say("message", "Asking the engine…", true);
  const timer = setTimeout(showWaiting, 150);
  try {
    return (await engine.hint({ signal })).move;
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

/**
 * Advice on a copy of the own game is advice on that game, so it leaves its mark there.
 * @param {Game} copy
 * @returns {Promise<boolean>} False if the player would rather do without.
 */
async function mayAdviseOn(copy) {
  const own = storage.own.spot;
  if (!own || !games.sameStart(own.game, copy)) return true;
  if ((await inspect(own)).state === "over") return true;
  const isAtStake = games.isRankable(own.game) && (own.game.play || games.isDaily(own.game));
  const question = "With the engine’s advice, your game will stay off the leaderboard. Go on?";
  if (hasLeaderboard && isAtStake && !confirm(question)) return false;
  storage.keep({ ...own, game: games.marked(own.game, "hint") });
  return true;
}

async function hint() {
  if (mode === "analyse" || isOver()) return;
  const best = mode === "play" || (await mayAdviseOn(place.game)) ? await advise() : "";
  if (!best) return;
  if (mode === "play") keep("hint");
  note = `Hint: move ${DIRECTIONS[best]}.`;
  show();
  point(best);
}

async function autoplay() {
  for (const { signal } = thinking; running && !signal.aborted;) {
    if (mode === "play") {
      const best = await advise();
      if (!best) return;
      await move(best);
    } else {
      await step(place.at + 1);
    }
    running = mode === "play" ? !isOver() : place.at < place.game.play.length;
    show();
    await new Promise((resolve) => setTimeout(resolve, Number($("pause").value)));
  }
}

async function startAutoplay() {
  if (mode === "watch" && place.at === place.game.play.length) await step(0);
  running = mode === "play" ? !isOver() : mode === "watch" && place.game.play !== "";
  autoplay();
}

// ---- Choosing the own game ----

const isAtRisk = () => storage.unsaved && Boolean(storage.own.spot?.game.play);

function mayLeave() {
  storage.flush();
  const question = "Your game is not saved, as the browser’s storage is full or off. Give it up?";
  return !isAtRisk() || confirm(question);
}

/** @param {storage.Saved} saved */
async function enter(saved) {
  await open(saved.spot ?? games.decode(saved.text));
  mode = "play";
  storage.adopt(saved);
  $("victory").replaceChildren();
  speak(text.describeBoard(place.now.board));
}

/** @type {(game: Game) => storage.Saved[]} The player's games with the same start as this one. */
const triesAt = (game) =>
  [storage.own, ...storage.saves()].filter(({ spot }) => spot && games.sameStart(spot.game, game));

/** @param {Game} game It is played from its last move on, and saved beside all others. */
async function begin(game) {
  if (!mayLeave()) return;
  const isRepeat = triesAt(game).some(({ spot }) => spot?.game.play);
  const spot = { game: isRepeat ? games.marked(game, "repeat") : game, at: game.play.length };
  await enter({ key: "", text: games.encode(spot), spot });
}

async function start(choice = $("size").value) {
  const [size, four] = choice.split(" ");
  await begin(await create(`random size=${size} four=${four}`));
}

const restart = () => begin({ ...games.cut(place.game, 0, place.game.base), marks: "" });

async function playOn() {
  if (isOver()) return;
  const game = games.cut(place.game, place.at, place.now.score);
  if (mode === "analyse") await begin(games.marked(game, "hint"));
  else await (game.play ? begin(game) : restart());
}

/** @param {storage.Saved} saved */
async function resume(saved) {
  if (saved.key !== storage.own.key && mayLeave()) await enter(saved);
}

async function backToOwnGame() {
  const saved = storage.resumable();
  try {
    await (saved ? enter(saved) : start());
  } catch (error) {
    await start();
    note = `A saved game cannot be opened: ${reason(error)}. It is kept.`;
  }
}

async function daily() {
  const game = { ...games.USUAL, seed: games.today() };
  const tries = triesAt(game).filter(({ spot }) => spot && !games.has(spot.game, "borrowed"));
  const first = tries.find(({ spot }) => spot && !games.has(spot.game, "repeat")) ?? tries[0];
  await (first ? resume(first) : begin(game));
}

// ---- Watching and analysing ----

/** @type {(spot: Spot, how: "watch" | "analyse", name?: string) => Promise<void>} */
async function study(spot, how, name = "") {
  if (how === "analyse" && !(await mayAdviseOn(spot.game))) return;
  await open(spot);
  [mode, trunk, author] = [how, spot.game, name];
  aimAt(0);
  $("victory").replaceChildren();
  scrollTo(0, 0);
}

/** @param {number} at A place in the reviewed game. */
function visit(at) {
  act(() => study({ game: mode === "analyse" ? trunk : place.game, at }, "analyse"));
}

function leaveBranch() {
  let fork = 0;
  while (fork < place.at && place.game.play[fork] === trunk.play[fork]) fork++;
  return open({ game: trunk, at: fork });
}

async function followLink() {
  if (!location.hash) return backToOwnGame();
  try {
    const how = history.state?.mode ?? "watch";
    const spot = games.decodeLink(location.hash.slice(1));
    await study(spot, spot.game.cells && !spot.game.play ? "analyse" : how, history.state?.author);
    if (mode === "play") return backToOwnGame(); // the player has declined the analysis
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
  if (mode === "play") share({ game: games.cut(game, at, now.score), at }, storage.unsaved);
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

/** @type {(action: () => unknown) => () => void} */
const on = (action) => () => act(action);

try {
  await engine.ask("version");
} catch (error) {
  say("message", "The game did not load. Check the connection, and reload the page.");
  throw error;
}
await act(followLink);

listen({
  ...Object.fromEntries([..."LRUD"].map((direction) => [direction, on(() => push(direction))])),
  undo: on(() => step(place.at - 1)),
  redo: on(() => step(place.at + 1)),
  first: () => mode !== "play" && act(() => step(0)),
  last: () => mode !== "play" && act(() => step(place.game.play.length)),
  hint: () => act(() => {}).then(hint),
  auto: () => act(running ? () => {} : startAutoplay),
  read: on(() => speak(`${text.describeBoard(place.now.board)} Score ${place.now.score}.`)),
  new: () => mode === "play" && act(start),
  restart: on(restart),
  continue: on(playOn),
  leave: on(backToOwnGame),
  daily: on(daily),
  analyse: on(() => study(place, "analyse")),
  return: on(leaveBranch),
  promote: on(() => study(place, "analyse")),
  setup: () => setUp((spot) => act(() => study(spot, "analyse"))),
  games: on(() =>
    listGames({
      resume: (saved) => act(() => resume(saved)),
      deleted: (wasOwn) => act(() => wasOwn && start()),
    }),
  ),
  share: () => (mode === "analyse" ? shareGame() : act(shareGame)),
  leaderboard: on(() =>
    showLeaders(place.game, mode === "play", (game, name) =>
      act(() => study({ game, at: 0 }, "watch", name)),
    ),
  ),
});
$("size").onchange = on(start);
// Autoplay would set the menu back while the player is choosing.
$("size").onfocus = $("size").onpointerdown = () => running && act(() => {});
$("position").oninput = on(() => step(Number($("position").value)));
$("target").onchange = on(() => aimAt(Number($("target").value)));
$("leaders").onclose = showControls; // the game may have been added
onhashchange = on(followLink);
// Room may be made at any time, in this tab or another.
setInterval(() => (storage.flush(), showWarning()), 1000);
addEventListener("pagehide", storage.flush);
$("board").focus({ preventScroll: true });
