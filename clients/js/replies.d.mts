// The types of the engine's JSON replies, and of the options that the class Engine takes. Where a
// text reply has "-", a JSON reply has "" or null.

export type Direction = "L" | "R" | "U" | "D";
/** The rows from the top. 0 is an empty cell. */
export type Board = number[][];
export type Cell = [row: number, column: number];
export type Period = "day" | "week" | "month" | "all";
export type Grade =
  "best" | "forced" | "slight" | "inaccuracy" | "mistake" | "blunder" | "unjudged";
export type ErrorCode =
  "unknown-command" | "bad-argument" | "no-game" | "limit" | "refused" | "io" | "stopped";

export interface Ok {
  ok: true;
}

export interface State extends Ok {
  board: Board;
  score: number;
  moves: number;
  state: "playing" | "won" | "over";
  /** The moves that change the board, as in "LRD". */
  legal: string;
}

export interface Setup {
  /** A string, since it can pass 2^53. */
  seed: string;
  size: string;
  four: number;
  goal: number;
}

/** Each move's value, or null if it is not legal. `move` is the best, or "" in a lost game. */
export interface Values extends Ok {
  move: Direction | "";
  left: number | null;
  right: number | null;
  up: number | null;
  down: number | null;
  unit: string;
}

export type Event =
  | { kind: "slide"; from: Cell; to: Cell; tile: number }
  | { kind: "merge" | "spawn"; at: Cell; tile: number };

interface Judged {
  /** How many moves came before it. */
  move: number;
  played: Direction;
  best: Direction;
  grade: Grade;
}

/** The value and the luck are null where the engine cannot weigh the position. */
export interface Turn extends Judged {
  kind: "turn";
  value: number | null;
  loss: number;
  luck: number | null;
}

export interface Mistake extends Judged {
  kind: "mistake";
  loss: number;
  board: Board;
}

export interface Review<Line = Turn | Mistake> extends Ok {
  lines: Line[];
  moves: number;
  agreed: number;
  loss: number;
  depth: number;
  unit: string;
  /** From 0 to 1000. A game in which no move lost anything has 1000. */
  accuracy: number;
  luck: number | null;
  inaccuracies: number;
  mistakes: number;
  blunders: number;
  unjudged?: number;
}

/** `chance`, and its 95% interval from `low` to `high`, are in millionths. */
export interface Odds extends Ok {
  goal: number;
  games: number;
  reached: number;
  chance: number;
  low: number;
  high: number;
  depth: number;
  unit: "ppm";
}

/** Each field holds all the lanes, at a fixed width for each. */
export interface Lanes extends Ok {
  cells: string;
  legal: string;
  gain: string;
}

/** `size`, `four`, `goal` and `play` come with `games: true`. */
export interface Entry extends Partial<Setup> {
  kind: "entry";
  rank: number;
  score: number;
  /** Null for a game that is longer than the option `replay`. */
  max: number | null;
  moves: number;
  date: string;
  seed: string;
  play?: string;
  name: string;
}

export interface Top extends Ok {
  lines: Entry[];
  entries: number;
  skipped: number;
  size: string;
  four: number;
  period: Period;
}

export interface Replies {
  new: State & { seed: string };
  move: State & { moved: number; gain: number; spawn: { at: Cell; tile: number } | null };
  board: Ok & { board: Board };
  status: State & Setup & { max: number; empty: number };
  undo: State & { undone: number };
  redo: State & { redone: number };
  peek: Ok & { lines: { kind: "after"; dir: Direction; board: Board; gain: number }[] };
  events: Ok & { lines: Event[] };
  export: Ok & Setup & { board?: Board; score?: number; play: string };
  hint: Values & { depth: number };
  review: Review;
  solve: Values;
  odds: Odds;
  evaluate: Ok & { move: string; value: string; unit: string; unitless?: string };
  playout: Ok & {
    lines: { kind: "playout"; dir: Direction; games: number; gain: number; moves: number }[];
    move: Direction | "";
  };
  batch: Lanes & { seed?: string };
  step: Lanes;
  lanes: Ok & { cells: string; seeds: string; spawns: string };
  place: Lanes;
  expand: Lanes;
  submit: Ok & { rank: number; entries: number; added: number };
  top: Top;
  help: Ok & { lines: { kind: string; arguments?: string; summary?: string; text?: string }[] };
  version: Ok & { name: string; version: string; protocol: number };
  format: Ok;
  stop: Ok;
  quit: Ok;
}

/** The reply to a command, by its first word. An unknown command has unknown fields. */
export type ReplyTo<Line extends string> = Line extends keyof Replies
  ? Replies[Line]
  : Line extends `${infer Name extends keyof Replies} ${string}`
    ? Replies[Name]
    : Ok & Record<string, unknown>;

// ---- Options ----

/** Past 2^53, a seed needs a BigInt or a string. "random" takes one from the system. */
export type Seed = number | bigint | string;

export interface Cancellable {
  signal?: AbortSignal;
  /** With a worker, this is called as `review` or `solve` advances. The total may still grow. */
  onProgress?: (progress: { done: number; total: number; unit: "moves" | "positions" }) => void;
}

export interface Rules {
  /** As in 5, or "3x4". */
  size?: number | string;
  /** The percent of spawns that are 4s. */
  four?: number;
}

export interface NewOptions extends Rules {
  goal?: number;
  board?: Board | number[] | string;
  cells?: Board | number[] | string;
  score?: number;
  play?: string;
}

export interface SolveOptions {
  goal?: number;
  hold?: number;
  at?: Cell;
}

export interface ReviewOptions extends SolveOptions {
  count?: number;
  from?: number;
  depth?: number;
  all?: boolean;
}

export interface OddsOptions {
  goal?: number;
  games?: number;
  depth?: number;
  seed?: Seed;
}

export interface TopOptions extends Rules {
  count?: number;
  seed?: Seed;
  name?: string;
  period?: Period;
  games?: boolean;
  unique?: boolean;
  replay?: number;
}

export interface EngineOptions {
  /** False loads a small engine that gives no advice. */
  weights?: boolean;
  /** Runs long commands in a worker, which loads the weights when the first one needs them. */
  worker?: boolean;
  /** Says where the package's files are, if they are not beside its modules. */
  locateFile?: import("./engine.mjs").LocateFile;
  /** Under Node, starts the native engine: the program at this path, or the one that is found. */
  native?: boolean | string;
  /** The native engine's options, as in ["--threads", "4"]. */
  args?: string[];
  /** Kills the native engine, whatever it is doing. Calls that wait are rejected with its reason. */
  signal?: AbortSignal;
}
