// An extension that sets a window up for the tests. Its other end is ../remote.mjs.
const { connect } = require("node:net");
const { createInterface } = require("node:readline");
const { setTimeout: pause } = require("node:timers/promises");
const vscode = require("vscode");

/** A command of ours that runs again within this time counts as a double click: see src/rules/presses.ts. */
const settleMs = 500;
const settled = new Map();

const methods = {
  pid: () => process.pid,
  settle: () => pause(settleMs),
  async run(command, ...args) {
    await settled.get(command);
    await vscode.commands.executeCommand(command, ...args);
    if (command.startsWith("reasonix-ls.")) settled.set(command, pause(settleMs));
  },
  open: (path) => methods.run("vscode.open", vscode.Uri.file(path), { preview: false }),
  configure: (key, value) => vscode.workspace.getConfiguration().update(key, value, vscode.ConfigurationTarget.Global),
};

exports.activate = () => {
  const socket = connect({ port: Number(process.env.REMOTE_PORT), host: "127.0.0.1", noDelay: true });
  createInterface({ input: socket }).on("line", async (line) => {
    const { id, method, args } = JSON.parse(line);
    const answer = await Promise.resolve(methods[method](...args)).then((result) => ({ result }), (error) => ({ error: String(error) }));
    socket.write(`${JSON.stringify({ id, ...answer })}\n`);
  });
};
