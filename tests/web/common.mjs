// What the tests of the WebAssembly build share.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SITE = `${ROOT}.build/web`;

// What the native engine prints for this input.
export function native(input, ...options) {
  const settings = { input, encoding: "utf8", maxBuffer: 2 ** 26 };
  const { stdout, error } = spawnSync(process.env.ENGINE ?? `${ROOT}engine`, options, settings);
  if (!stdout) throw error ?? new Error("the native engine printed nothing");
  return stdout;
}

// The fields of its reply to the last of these commands.
export function nativeReply(...commands) {
  return JSON.parse(native(commands.join("\n"), "--json").trim().split("\n").at(-1));
}
