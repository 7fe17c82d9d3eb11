// Usage: node relay.mjs PORT SERVER
//
// Stands between VS Code and the real server. It copies VS Code's messages to
// the tap on PORT, and sends VS Code the tap's.
import { spawn } from "node:child_process";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";

const [port, program] = process.argv.slice(2);
const server = spawn(program, { stdio: ["pipe", "pipe", "inherit"] });
const tap = connect(Number(port), "127.0.0.1");
const toEditor = new StreamMessageWriter(process.stdout);
const toServer = new StreamMessageWriter(server.stdin);

tap.write(`${JSON.stringify({ pid: server.pid })}\n`);
createInterface({ input: tap }).on("line", (line) => toEditor.write(JSON.parse(line)));
new StreamMessageReader(server.stdout).listen((message) => toEditor.write(message));
new StreamMessageReader(process.stdin).listen((message) => {
  tap.write(`${JSON.stringify(message)}\n`);
  if (!String(message.id).startsWith("tap-")) toServer.write(message).catch(() => {});
});
process.stdin.on("end", () => server.stdin.end());
server.on("close", (status) => process.exit(status ?? 1));
