import { EventEmitter, once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { timeLimit } from "./world.mjs";

/** Returns the server to which the extension in remote/ connects from each window. */
export async function listenForRemotes() {
  const server = createServer({ noDelay: true }, (socket) => socket.unref());
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return server;
}

/** Calls the methods of the extension in remote/, in one window. */
export class Remote {
  #socket;
  #lastId = 0;
  #answers = new EventEmitter();

  constructor(socket) {
    this.#socket = socket;
    createInterface({ input: socket }).on("error", () => {}).on("line", (line) => {
      const answer = JSON.parse(line);
      this.#answers.emit(answer.id, answer);
    });
  }

  async call(method, ...args) {
    const id = String(++this.#lastId);
    this.#socket.write(`${JSON.stringify({ id, method, args })}\n`);
    const [{ result, error }] = await once(this.#answers, id, { signal: AbortSignal.timeout(2 * timeLimit) }).catch(() => [{ error: "no answer" }]);
    if (error) throw new Error(`${method} ${args[0]}: ${error}`);
    return result;
  }

  /** Does something while the extensions' process stands still, as it does when one of them is busy. */
  async whileStopped(act) {
    const pid = await this.call("pid");
    process.kill(pid, "SIGSTOP");
    try {
      await act();
    } finally {
      process.kill(pid, "SIGCONT");
    }
  }
}
