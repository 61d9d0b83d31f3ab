#!/usr/bin/env node
// The WebAssembly engine as a program, for `verify --engine`. With `bench`, it runs the quick one.
import { createInterface } from "node:readline";
import { load } from "../../.build/web/engine.mjs";

const engine = await load();
if (process.argv[2] === "bench") {
  process.stdout.write(engine.bench({ quick: true }));
} else {
  for await (const line of createInterface({ input: process.stdin })) {
    process.stdout.write(engine.send(line));
  }
}
