#!/usr/bin/env node
// A sidecar whose actions show each kind of surface, and echo what the user answered.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { hostile } from "./hostile.mjs";

const waiting = new Map();
let session;
let lastId = 0;

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const call = (method, surfaceId, kind, payload) =>
  new Promise((resolve) => {
    waiting.set(++lastId, resolve);
    send({ id: lastId, method, params: { sessionId: session.sessionId, generation: session.generation, surfaceId, kind, payload } });
  });
const publish = (...surface) => call("host/ui/publish", ...surface);
const echo = (values) => publish("echo", "card", { title: "Answer", fields: [{ key: "values", value: JSON.stringify(values) }], progress: 0.5 });

const question = async (kind, payload) => echo((await call("host/ui/request", "question", kind, payload)).values);

// A question that no action of the user's led to.
process.on("SIGUSR2", () => question("input", { title: "Token", fields: [{ key: "value", kind: "input", label: "Token" }] }));

const actions = {
  Form: () =>
    publish("release", "form", {
      title: "Release",
      message: "Describe the release.",
      fields: [
        { key: "name", kind: "input", label: "Name", required: true },
        { key: "channel", kind: "select", label: "Channel", options: ["beta", "stable"], default: "beta" },
        { key: "systems", kind: "multiselect", label: "Systems", options: ["Linux", "macOS"] },
        { key: "notify", kind: "confirm", label: "Announce it" },
      ],
    }),
  Ask: () => question("select", { title: "Colour", fields: [{ key: "value", kind: "select", options: ["red", "green"] }] }),
  Confirm: () => question("confirm", { title: "Sure", message: "Shall this long question be answered? ".repeat(3), fields: [{ key: "value", kind: "confirm" }] }),
  Hostile: async () => {
    await publish("hostile", "card", { title: "Hostile", markdown: hostile.replaceAll("PORT", process.env.MODEL_PORT) });
    await publish("status", "status", { label: "$(bug) probing" });
    await publish("note", "notification", { title: "Do [press here](command:workbench.action.terminal.new)" });
  },
};

const methods = {
  "extension/initialize": (params) => {
    session = params.session;
    writeFileSync(join(process.env.REASONIX_LS_HOME, "..", "probe.pid"), String(process.pid));
    console.error("probe is listening");
    const uiActions = Object.keys(actions).map((label) => ({ actionId: label.toLowerCase(), label }));
    return { protocolVersion: "1", name: "probe", version: "1.0.0", stateSchemaVersion: 0, uiActions };
  },
  "extension/ui/action": async ({ actionId }) => {
    await Object.entries(actions).find(([label]) => label.toLowerCase() === actionId)[1]();
    return { accepted: true };
  },
  "extension/ui/submit": async ({ values }) => {
    await echo(values);
    return { accepted: values.name !== "Refused" };
  },
  "extension/shutdown": () => ({ accepted: true }),
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (!method) waiting.get(id)(result);
  else if (id !== undefined) send({ id, result: await methods[method](params) });
});
