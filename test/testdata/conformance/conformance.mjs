// The plugin of test/sdk_conformance_test.go, in JavaScript. Its two siblings do the same.

import { once } from "node:events";
import { block, Dismissed, Plugin, rangeOf, replace } from "../../../extension/sdk/js/reasonix-ls.mjs";

const plugin = new Plugin();

/** @type {(what: string, signal: AbortSignal) => Promise<void>} */
async function hang(what, signal) {
  console.log(what, "waits");
  await once(signal, "abort");
  console.log(what, "was cancelled");
}

plugin.onStart(async () => {
  await plugin.publish("card", { title: "Started", text: plugin.workspaceRoot });
  await plugin.publish("form", { fields: [{ key: "town", kind: "input" }] }, "where");
});
plugin.onStop(() => console.log("cleaned up"));
plugin.form("where", ({ town }) => plugin.notify(`Town: ${town}`));

plugin.intercept("input.receive", async ({ text }, signal) => {
  if (text === "block") return block("not today");
  if (text === "fail") throw new Error("the handler broke");
  if (text === "hang") await hang("the intercept", signal);
  if (text.includes("thw")) return replace({ text: text.replaceAll("thw", "the") });
});
plugin.intercept("system_prompt.build", (built) => replace({ ...built, prompt: "Owned prompt" }), { slot: "system_prompt" });
plugin.intercept("InferenceRequest", (call) => {
  if (call.sources.some(({ uri }) => uri?.includes("payments"))) return replace({ ...call, model: "mock/small", pin: true });
});
plugin.on("provider.response", ({ text = "" }) => console.log(`heard ${Buffer.byteLength(text)} bytes`));
plugin.on("InferenceDone", (call) => console.log("ended:", call.purpose, call.model, call.outcome));

plugin.model("own/echo", {}, async function* ({ messages }, signal) {
  const prompt = messages.at(-1)?.content ?? "";
  yield "echo: ";
  if (prompt.includes("quota")) throw new Error("the quota is used up");
  if (prompt.includes("stall")) await hang("the stream", signal);
  yield "é🙂".repeat(1000);
  yield { type: "usage", usage: { promptTokens: 12 } };
});

plugin.tool({ name: "shout", description: "Shouts.", inputSchema: { type: "object" }, readOnly: true }, ({ text }) => {
  if (!text) throw new Error("nothing to shout");
  return text.toUpperCase();
});

plugin.mention("ticket", { suggest: (query) => [{ id: `${query}2` }], resolve: (id) => ({ text: `Ticket ${id}` }) });

plugin.action("ask", "Ask", async () => {
  try {
    return [
      (await plugin.confirm("Sure?")) ? "yes" : "no",
      await plugin.input("Name?"),
      await plugin.select("Way?", ["north", "south"]),
      ...(await plugin.multiselect("Days?", ["mon", "tue"])),
    ].join(" ");
  } catch (error) {
    if (error instanceof Dismissed) return "dismissed";
    throw error;
  }
});

plugin.action("spell", "Spell", async (args) => {
  const document = await plugin.readDocument(args.uri ?? "").catch((error) => Promise.reject(new Error(`reason ${error.reason}`)));
  const start = document.text.indexOf("thw");
  const range = rangeOf(document.text, start, start + 3);
  const answer = await plugin.complete("Spell it", { attach: [{ uri: document.uri, range }], maxTokens: 9 });
  const edits = [{ range, newText: answer.text }];
  if ("propose" in args) await plugin.proposeEdit(document, "Spelling", edits);
  else await plugin.publishDiagnostics(document, [{ range, severity: "warn", message: "typo", fix: { title: "Respell", edits } }]);
  return answer.model;
});

plugin.serve();
