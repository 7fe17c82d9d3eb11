import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { FakeHost } from "./reasonix-ls.mjs";
import { create } from "./reviewer.mjs";

const uri = "file:///p/a.js";
const range = (line, from, to) => ({ start: { line, character: from }, end: { line, character: to } });
const lines = (from, to) => ({ start: { line: from, character: 0 }, end: { line: to, character: 0 } });
const findings = (...list) => JSON.stringify({ findings: list });
const published = (host) => host.sent("host/diagnostics/publish").at(-1).items;

async function start(text, changes) {
  const host = await FakeHost.start(create());
  host.documents.set(uri, text);
  if (changes) host.serves["host/document/read"] = () => ({ text, version: 1, changes });
  return host;
}

test("a save gives a diagnostic with a fix, once for each text", async () => {
  const host = await start("// 🙂\r\nlet s = '🙂', n = a / 0;\r\n");
  host.replies.push("```json\n" + findings({ quote: "a / 0", severity: "error", message: "Division by zero", fix: "a / b" }) + "\n```");
  await host.intercept("ResourcesChanged", { uri, change: "saved" });
  await host.intercept("ResourcesChanged", { uri, change: "saved" });
  const at = range(1, 18, 23);
  assert.deepEqual(published(host), [
    { range: at, severity: "error", message: "Division by zero", fix: { title: "Change to: a / b", edits: [{ range: at, newText: "a / b" }] } },
  ]);
  assert.equal(host.sent("host/model/complete").length, 1);
});

test("only the changed lines and their margin are sent, and only they get findings", async () => {
  const host = await start("old();\n".repeat(100) + "old(); fresh(); fresh();\n" + "old();\n".repeat(100), [lines(100, 101)]);
  host.replies.push(findings(
    { quote: "old();", severity: "fatal", message: "in the changed line" },
    { quote: "fresh();", message: "twice", fix: "other();" },
    { quote: "absent", message: "made up" },
    { quote: "", message: "nowhere" },
    null,
  ));
  assert.equal((await host.action("review", { uri })).message, "Findings: 2.");
  assert.deepEqual(host.sent("host/model/complete")[0].attach, [{ uri, range: lines(70, 131) }]);
  assert.deepEqual(published(host), [
    { range: range(100, 0, 6), severity: "warn", message: "in the changed line" },
    { range: range(100, 7, 15), severity: "warn", message: "twice" },
  ]);
});

test("no model is asked about an unchanged or excluded file", async () => {
  const host = await start("text\n", []);
  await host.intercept("ResourcesChanged", { uri, change: "saved", excluded: true });
  assert.deepEqual(host.sent("host/document/read"), []);
  assert.match((await host.action("review", { uri })).message, /No line/);
  assert.deepEqual(published(host), []);
  assert.deepEqual(host.sent("host/model/complete"), []);
});

test("an answer that is no list fails that review only, and overlapping reviews take turns", async (t) => {
  t.mock.method(console, "error", () => {});
  const host = await start("text\n");
  host.replies.push("Looks fine!", findings());
  const [first, second] = await Promise.all([host.action("review", { uri }), host.action("review", { uri })]);
  assert.deepEqual(first, { accepted: false, message: "The model's answer is not a list of findings: Looks fine!" });
  assert.deepEqual(second, { accepted: true, message: "Findings: none." });
});

test("a commit message is drafted from the staged files, which are named as sources", async (t) => {
  t.mock.method(console, "error", () => {});
  const folder = mkdtempSync(join(tmpdir(), "reviewer"));
  t.after(() => rmSync(folder, { recursive: true }));
  const git = (...args) => execFileSync("git", ["-C", folder, ...args], { stdio: "pipe" });
  git("init");
  git("config", "diff.external", "must-not-run");
  const host = await FakeHost.start(create());
  const buffer = pathToFileURL(join(folder, ".git", "COMMIT_EDITMSG")).href;
  host.documents.set(buffer, "\n# Comments are ignored.\n");
  assert.match((await host.action("commit-message", { uri: buffer })).message, /Nothing is staged/);

  writeFileSync(join(folder, "é b.txt"), "staged line\n");
  git("add", ".");
  host.replies.push("Add a line\n\n");
  assert.equal((await host.action("commit-message", { uri: buffer })).accepted, true);
  const [{ messages, sources }] = host.sent("host/model/complete");
  assert.match(messages[1].content, /^\+staged line$/m);
  assert.deepEqual(sources, [pathToFileURL(join(folder, "é b.txt")).href]);
  assert.deepEqual(host.sent("host/edit/propose")[0].edits, [{ range: range(0, 0, 0), newText: "Add a line\n" }]);
});

test("under Reasonix it subscribes to nothing, and a review says what is missing", async (t) => {
  t.mock.method(console, "error", () => {});
  const host = await FakeHost.start(create(), { reasonix: true });
  assert.equal(host.declaration.subscriptions, undefined);
  assert.match((await host.action("review", { uri })).message, /unsupported: this host lacks the feature "documents"/);
  assert.deepEqual(host.sent("host/document/read"), []);
});
