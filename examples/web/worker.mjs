// A second engine, which thinks about hints and reviews while the page goes on.
import { load } from "./engine.mjs";

const loading = load();

// A message is a list of commands. The answer is the last one's reply, or the first error.
onmessage = async ({ data: commands, ports: [port] }) => {
  let reply;
  try {
    const engine = await loading;
    for (const command of ["format json", ...commands]) {
      reply = JSON.parse(engine.send(command));
      if (!reply.ok) break;
    }
  } catch (error) {
    reply = { ok: false, error: "load", message: String(error) };
  }
  port.postMessage(reply);
};
