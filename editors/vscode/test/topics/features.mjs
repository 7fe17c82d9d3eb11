// What the client offers the server. The tap sends the server's requests.
import assert from "node:assert/strict";
import { code, edit, page, tap, topic, world } from "../kit/session.mjs";
import { until } from "../kit/world.mjs";

const test = topic("features");
const files = (verb, ...uris) => tap.request("reasonix/files", { do: verb, uris });
const start = { line: 0, character: 0 };
const prepend = (uri, newText) =>
  tap.request("workspace/applyEdit", { edit: { documentChanges: [{ textDocument: { uri, version: null }, edits: [{ range: { start, end: start }, newText }] }] } });

test("a file is loaded, changed, saved and reloaded while the user types in another", async () => {
  const { experimental } = tap.heard.find(({ method }) => method === "initialize").params.capabilities;
  assert.deepEqual(experimental, { reasonix: true, reasonixFeatures: ["files", "diagnostics", "symbols"] });
  const typed = await edit("typed.txt", "");
  const [hidden, absent] = [world.put("hidden.txt", "one\r\ntwo\n"), world.uri("absent.txt")];
  await page.keyboard.type("12");
  assert.deepEqual(await files("load", hidden, absent), { failed: [{ uri: absent, why: "it does not exist" }] });
  await until("didOpen", () => tap.about(hidden, "didOpen").length === 1);
  assert.equal(await code.tab("hidden.txt").count(), 0);
  await page.keyboard.type("34");
  assert.deepEqual(await prepend(hidden, "zero "), { applied: true });
  assert.deepEqual(await files("save", hidden), {});
  assert.match(world.read("hidden.txt"), /^zero one/);
  await page.keyboard.type("56");

  world.put("hidden.txt", "from a command\n");
  assert.deepEqual(await files("reload", hidden, typed), { failed: [{ uri: typed, why: "it has unsaved text" }] });
  await until("didChange", () => tap.about(hidden, "didChange").at(-1).contentChanges[0].text.includes("from a command"));
  await code.keys("Control+s");
  await until("all that was typed", () => world.read("typed.txt") === "123456");
});

test("a reload waits for new line endings, and takes mixed ones as VS Code reads them", async () => {
  const uri = await edit("endings.txt", "a\r\nb\r\nc\r\n");
  await until("didOpen", () => tap.about(uri, "didOpen").length === 1);
  const changes = () => tap.about(uri, "didChange").length;
  world.put("endings.txt", "a\nb\nc\n");
  // On a busy machine VS Code may take longer than a reload waits, which the answer then says.
  assert.ok((await files("reload", uri)).failed || changes() === 1);
  await until("didChange", changes);
  world.put("endings.txt", "a\nb\r\nc\n");
  assert.deepEqual(await files("reload", uri), {});
});

test("a Latin-1 file is refused, and one with a real U+FFFD is not", async () => {
  const latin = world.put("latin.txt", Buffer.from("caf\xe9\n", "latin1"));
  const { failed } = await files("load", latin, world.put("marked.txt", "caf\ufffd\n"));
  assert.deepEqual(failed.map(({ uri }) => uri), [latin]);
  assert.match(failed[0].why, /encoding/);
  assert.match((await prepend(latin, "un ")).failureReason, /encoding/);
  await files("save", latin);
  assert.equal(world.read("latin.txt", "latin1"), "caf\xe9\n");
});

test("TypeScript's errors and symbols, in files that are not shown", async () => {
  await edit("front.txt", "in front\n");
  world.put("ts/tsconfig.json", "{}");
  const lib = world.put("ts/lib.ts", "export function twice(n: number) {\n  return 2 * n;\n}\n");
  const use = world.put("ts/use.ts", 'import { twice } from "./lib";\nexport const four = twice(2);\n');
  const errors = async () => (await tap.request("reasonix/diagnostics", { uris: [use] })).items.filter(({ severity }) => severity === 1);
  assert.deepEqual(await errors(), []);
  await prepend(use, 'export const wrong: number = "";\n');
  await files("save", use);
  const [{ uri, range, source, code: id }] = await until("the error", async () => (await errors())[0] && errors(), 90_000);
  assert.deepEqual([uri, range.start, source, id], [use, { line: 0, character: 13 }, "ts", "2322"]);
  assert.ok((await tap.request("reasonix/diagnostics", {})).items.some((item) => item.code === "2322"));

  const find = async (params) => (await tap.request("reasonix/symbols", { uri: use, position: { line: 2, character: 21 }, ...params })).items;
  assert.deepEqual((await find({ kind: "definition" })).map((item) => [item.uri, item.range.start]), [[lib, { line: 0, character: 16 }]]);
  assert.deepEqual((await find({ kind: "references" })).map((item) => item.uri).sort(), [lib, use, use]);
  assert.match((await find({ kind: "hover" }))[0].text, /twice\(n: number\): number/);
  assert.ok((await tap.request("reasonix/symbols", { kind: "search", query: "twice" })).items.some((item) => item.uri === lib));
  assert.match(await page.locator(".tab.active").innerText(), /front\.txt/);
});
