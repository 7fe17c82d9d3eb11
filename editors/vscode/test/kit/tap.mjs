import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { timeLimit, until } from "./world.mjs";

/** Hears what VS Code says to the newest server behind relay.mjs, and can speak in that server's place. */
export class Tap {
  heard = [];
  pid;
  #socket;
  #lastId = 0;
  #listener = createServer((socket) => {
    this.#socket = socket;
    const heard = (this.heard = []);
    createInterface({ input: socket }).on("error", () => {}).on("line", (line) => {
      const message = JSON.parse(line);
      this.pid = message.pid ?? this.pid;
      heard.push(message);
    });
    socket.unref();
  });

  async listen() {
    await once(this.#listener.listen(0, "127.0.0.1").unref(), "listening");
    return this.#listener.address().port;
  }

  async request(method, params) {
    const id = `tap-${++this.#lastId}`;
    this.#socket.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    const { result, error } = await until(`the answer to ${method}`, () => this.heard.find((message) => message.id === id));
    if (error) throw new Error(error.message);
    return result;
  }

  /** The params of each message of that method about the document. */
  about(uri, method) {
    return this.heard.filter((message) => message.method === `textDocument/${method}` && message.params.textDocument.uri === uri).map(({ params }) => params);
  }

  /** Waits until a server other than `old` has been greeted, which may take a reload of the window. */
  started(old) {
    return until("a new server", () => this.pid !== old && this.heard.some(({ params }) => params?.command === "reasonix-ls.status"), 4 * timeLimit);
  }
}
