// Reviewing a change set by file and by hunk. Every button is clicked twice.
import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ask, askEdit, button, causing, chat, code, edit, fileHolds, finish, page, press, topic, world } from "../kit/session.mjs";
import { until } from "../kit/world.mjs";

const test = topic("review");
const replace = (path, old_string, new_string) => ["edit_file", { path, old_string, new_string }];
const twice = (name) => button(chat, name).dblclick({ delay: 100 });
const exists = (name) => existsSync(join(world.project, name));
const numbered = (changed = {}) => Array.from({ length: 20 }, (_, index) => `${changed[index + 1] ?? `line ${index + 1}`}\n`).join("");
const toldOf = ({ body }) => JSON.parse(body).messages.filter(({ role }) => role === "tool").map(({ content }) => content).join("\n");

test("hunks are taken and dropped from the chat and with keys, and a correction lands", async () => {
  await edit("front.txt", "in front\n");
  world.put("hunks.txt", numbered());
  world.put("typo.txt", "old\r\n");
  (await ask("Change @hunks.txt and @typo.txt")).tools(
    ...[2, 7, 12, 17].map((line) => replace("hunks.txt", `line ${line}\n`, `new ${line}\n`)), replace("typo.txt", "old", "modl"));
  await twice("4 changes in hunks.txt");
  await code.screenshots("hunks");
  await twice("Reject the change at line 2");
  await button(chat, "Reject the change at line 2").waitFor({ state: "detached" });
  await twice("Accept the change at line 17");
  await button(chat, "2 changes in hunks.txt").waitFor();

  await chat.getByRole("button", { name: "new 7" }).click();
  await code.acceptButton();
  await code.keys("Control+Alt+j");
  await page.locator(".statusbar-item", { hasText: "Ln 12," }).waitFor();
  await code.screenshot("hunk-keys");
  await code.keys("Alt+y", "Alt+y");
  await button(chat, "2 changes in hunks.txt").waitFor({ state: "detached" });
  await twice("Reject hunks.txt");
  await fileHolds("hunks.txt", numbered({ 12: "new 12", 17: "new 17" }));

  await code.diff("modl").click();
  await code.keys("Control+Home", "End", "Control+Backspace");
  await page.keyboard.type("mine");
  await code.acceptButton();
  const next = await causing(() => code.keys("Control+Enter"));
  assert.equal(world.read("typo.txt"), "mine\r\n");
  assert.match(toldOf(next), /mine/);
  await code.tab("proposed edit").waitFor({ state: "detached" });
  await finish(next, "Done.");
  assert.equal(await code.toast("").count(), 0);
});

test("a set with moved, new and deleted files opens as one diff, and is decided there", async () => {
  await edit("front.txt", "in front\n");
  for (const name of ["stays", "moves", "goes"]) world.put(`set/${name}.txt`, `${name} text\n`);
  const calls = [
    replace("set/stays.txt", "stays text", "altered text"),
    ["write_file", { path: "set/comes.txt", content: "comes text\n" }],
    ["move_file", { source_path: "set/moves.txt", destination_path: "set/moved.txt" }],
    ["delete_file", { path: "set/goes.txt" }],
  ];
  (await ask("Tidy @set/stays.txt")).tools(...calls);
  await code.diff("altered text").waitFor();
  await twice("Reject with a reason…");
  let next = await causing(() => code.answer("Reject", "Think again"));
  assert.match(toldOf(next), /Think again/);
  next.tools(...calls);
  await button(chat, "4 files to review").waitFor();
  next = await causing(() => twice("Reject all"));
  assert.deepEqual(["comes", "moves", "goes"].map((name) => exists(`set/${name}.txt`)), [false, true, true]);

  next.tools(...calls);
  await twice("4 files to review");
  await code.tab("Proposed changes (4 files)").waitFor();
  await code.diff("goes text").waitFor();
  await code.screenshots("set");
  await code.diff("altered text").click();
  const acceptAll = page.locator(".editor-actions").getByRole("button", { name: "Accept All Files", disabled: false });
  await acceptAll.waitFor();
  await code.keys("Control+Shift+Backspace");
  await code.tab("Proposed changes (3 files)").waitFor();
  await code.screenshot("set-rest");
  await finish(await causing(() => acceptAll.dblclick({ delay: 100 })), "Done.");
  await code.tab("Proposed changes").waitFor({ state: "detached" });
  assert.deepEqual(["stays", "comes", "moved"].map((name) => world.read(`set/${name}.txt`)), ["stays text\n", "comes text\n", "moves text\n"]);
  assert.deepEqual(["moves", "goes"].map((name) => exists(`set/${name}.txt`)), [false, false]);

  await twice("3 files changed");
  await code.tab("Changes of a turn (3 files)").waitFor();
  await code.diff("goes text").waitFor();
  assert.equal(await code.toast("").count(), 0);
});

test("a correction goes with Accept all, and outlives a stop", async () => {
  const write = (path) => ["write_file", { path, content: `${path} text\n` }];
  (await ask("Add two")).tools(write("one.txt"), write("two.txt"));
  await code.diff("one.txt text").waitFor();
  await code.keys("Control+Alt+j");
  await code.tab("Proposed changes").waitFor();
  await code.diff("two.txt text").click();
  await code.keys("Control+End");
  await page.keyboard.type("kept");
  await page.locator(".tab.dirty").first().waitFor();
  const next = await causing(() => twice("Accept all"));
  assert.deepEqual([world.read("one.txt"), world.read("two.txt")], ["one.txt text\n", "two.txt text\nkept"]);
  await until("the diffs to close", async () => (await page.locator(".tab.dirty").count()) + (await code.tab("Proposed changes").count()) === 0);

  next.tools(write("three.txt"));
  await code.diff("three.txt text").click();
  await code.keys("Control+End");
  await page.keyboard.type("rescued");
  await page.locator(".tab.dirty").waitFor();
  await press(chat, "Stop");
  await code.notified("your correction of three.txt was not applied");
  await code.tab("proposed edit").waitFor({ state: "detached" });
  await code.tab("Untitled").click();
  await code.line("rescued").waitFor();
  await code.run("workbench.action.revertAndCloseActiveEditor");
});

test("a correction of the only file goes with Accept the rest of this turn", async () => {
  (await ask("Add one")).tool("write_file", { path: "only.txt", content: "only text\n" });
  await code.diff("only text").click();
  await code.keys("Control+End");
  await page.keyboard.insertText("mine");
  await page.locator(".tab.dirty").waitFor();
  const next = await causing(() => twice("Accept the rest of this turn"));
  await finish(await causing(() => next.tool("write_file", { path: "later.txt", content: "later\n" })), "Done.");
  assert.deepEqual([world.read("only.txt"), world.read("later.txt")], ["only text\nmine", "later\n"]);
});

test("a large file's diff has only the part that changes, which can be corrected", async () => {
  const filler = `${"x".repeat(999)}\n`.repeat(9000);
  await edit("large.txt", `${filler}old end\n`);
  await code.keys("Control+End", "ArrowUp", "Shift+End");
  (await askEdit("Renew it")).end("```\nnew end\n```");
  await code.tab("large.txt (proposed edit, from line").waitFor();
  await code.diff("new end").click();
  await code.keys("Control+End");
  await page.keyboard.insertText("mine\n");
  await page.locator(".tab.dirty").waitFor();
  await twice("Accept");
  await code.tab("proposed edit").waitFor({ state: "detached" });
  await code.closeEditors();
  assert.ok(world.read("large.txt") === `${filler}new end\nmine\n`);
  rmSync(join(world.project, "large.txt"));
});
