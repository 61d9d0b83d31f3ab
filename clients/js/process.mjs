// The native engine as a child process, under Node.
import { builtIn } from "./engine.mjs";
import { isStop } from "./words.mjs";

/** $ENGINE, else a build in this folder or at the top of the source tree, else the PATH's. */
async function findProgram() {
  /** @type {[typeof import("node:fs"), typeof import("node:url")]} */
  const [{ statSync }, { fileURLToPath }] = await Promise.all([builtIn("fs"), builtIn("url")]);
  const here = import.meta.url; // in a variable, or a bundler would take the folder for an asset
  const isInTree = here?.endsWith("/clients/js/process.mjs");
  const folders = isInTree ? ["./", fileURLToPath(new URL("../../", here))] : ["./"];
  const builds = folders.flatMap((folder) => [`${folder}engine`, `${folder}engine.exe`]);
  const build = builds.find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  return process.env.ENGINE || build || "2048-engine";
}

/**
 * @param {string | true} program
 * @param {string[]} args
 * @param {AbortSignal} [end] Kills the process.
 * @returns {Promise<import("./index.mjs").Connection>}
 */
export async function startProcess(program, args, end) {
  if (!globalThis.process?.versions?.node) throw new Error("a native engine needs Node");
  /** @type {typeof import("node:child_process")} */
  const { spawn } = await builtIn("child_process");
  const path = program === true ? await findProgram() : program;
  end?.throwIfAborted();
  const child = spawn(path, ["--json", ...args], {
    stdio: ["pipe", "pipe", "inherit"],
    signal: end,
    killSignal: "SIGKILL",
  });
  const output = /** @type {import("node:net").Socket} */ (child.stdout);

  /** @type {{ resolve(line: string): void, reject(error: Error): void }[]} */
  const waiting = [];
  /** @type {Error | undefined} */
  let failure;
  let unfinished = "";

  /** @param {Error} error */
  function fail(error) {
    failure ??= error;
    for (const call of waiting.splice(0)) call.reject(failure);
  }
  child.on("error", (cause) =>
    fail(
      end?.aborted ? end.reason : new Error(`cannot start ${path}: ${cause.message}`, { cause }),
    ),
  );
  output.on("close", () => fail(new Error("the engine has stopped")));
  child.stdin.on("error", () => {}); // the end of the output reports it

  // Only a call that awaits its reply keeps Node running, so a program that forgets close() ends.
  child.unref();
  output.unref();
  output.setEncoding("utf8").on("data", (/** @type {string} */ text) => {
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) waiting.shift()?.resolve(line);
    if (waiting.length === 0) output.unref();
  });

  /** @type {(line: string) => Promise<string>} */
  const write = (line) =>
    new Promise((resolve, reject) => {
      if (failure) return reject(failure);
      waiting.push({ resolve, reject });
      output.ref();
      child.stdin.write(`${line}\n`);
    });

  // `stop` works only as the very next line. So while a call can still be cancelled, later ones
  // are held back.
  /** @type {(() => void)[] | undefined} */
  let held;

  /** @type {(line: string, signal?: AbortSignal) => Promise<string>} */
  function send(line, signal) {
    if (held?.length === 0 && isStop(line)) return write(line);
    if (held) return new Promise((resolve) => held?.push(() => resolve(send(line, signal))));
    if (!signal) return write(line);
    if (signal.aborted) return Promise.reject(signal.reason);
    const later = (held = /** @type {(() => void)[]} */ ([]));
    const reply = write(line);
    const stop = () => write("stop").catch(() => {});
    signal.addEventListener("abort", stop);
    return reply.finally(() => {
      signal.removeEventListener("abort", stop);
      held = undefined;
      for (const resume of later) resume();
    });
  }

  function close() {
    if (held) held.push(close);
    else child.stdin.end();
  }

  return { send, close };
}
