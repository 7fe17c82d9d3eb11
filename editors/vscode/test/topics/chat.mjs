import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  ask, causing, chat, code, finish, lastTurn, newChat, page, press, prompt, promptHolds, restartServer, topic, world,
} from "../kit/session.mjs";
import { until } from "../kit/world.mjs";

const test = topic("chat");

test("a streamed answer with an approval", async () => {
  await prompt().pressSequentially("Is the city escaped in @fore");
  await chat.getByRole("option", { name: "forecast.js", selected: true }).waitFor();
  await prompt().press("Tab");
  await promptHolds("Is the city escaped in @forecast.js ");
  const call = await causing(() => prompt().press("Enter"));
  call.think("A search will show it.");
  call.say("I'll look for it.");
  await lastTurn().getByText("I'll look for it.").waitFor();
  assert.equal(await lastTurn().getByText("A search will show it.").isVisible(), false);
  call.tool("bash", { command: "grep -c encodeURI *.js | tee .found" });
  await chat.getByRole("alertdialog").locator("pre", { hasText: "grep -c encodeURI" }).waitFor();
  assert.equal(existsSync(join(world.project, ".found")), false);
  const next = await causing(() => press(chat, "Allow"));
  assert.match(next.body, /forecast\.js:0/);
  await finish(next, "No. Escape it:\n\n```js\nconst name = encodeURIComponent(city);\n```");
  await lastTurn().locator(".hljs-keyword", { hasText: "const" }).waitFor();
  await lastTurn().locator(".tool .codicon-check").waitFor();
  assert.equal(await lastTurn().locator(".meta > span").first().innerText(), "local/coder · 2.4K in · 120 out · 75% cached · $0.0013");
  await chat.getByText("Today:").waitFor();
});

test("a heredoc shows its lines, and a refusal stays one after a resume", async () => {
  (await ask("Write a greeting")).tool("bash", { command: "cat <<EOF\nGrüße, 世界\u202e\nEOF" });
  assert.equal(await chat.getByRole("alertdialog").locator("pre").innerText(), "cat <<EOF\nGrüße, 世界U+202E\nEOF");
  await code.screenshots("approval");
  await finish(await causing(() => press(chat, "Deny")), "As you wish.");
  await lastTurn().locator(".tool .codicon-error").waitFor();
  await newChat();
  await code.command("Reasonix LS: Chat History");
  await code.pick("Write a greeting");
  await chat.getByText("As you wish.").waitFor();
  assert.equal(await chat.locator(".tool .codicon-error").count(), 1);
});

test("bare addresses are links, tables are aligned, and a tool's row names its file", async () => {
  const call = await ask("Show me");
  call.say("See http://127.0.0.1:1/manual and main.py.\n\n| a | b |\n|--:|:-:|\n| 1 | 2 |\n\n");
  call.tool("write_file", { content: "unwanted\n", path: "notes.txt" });
  await code.diff("unwanted").waitFor();
  assert.deepEqual(await lastTurn().getByRole("link").allInnerTexts(), ["http://127.0.0.1:1/manual"]);
  assert.equal(await lastTurn().locator("td").first().evaluate((cell) => cell.computedStyleMap().get("text-align").toString()), "right");
  assert.equal(await lastTurn().locator(".tool summary code").innerText(), "notes.txt");
  await finish(await causing(() => press(chat, "Reject")), "As you wish.");
  await code.tab("proposed edit").waitFor({ state: "detached" });
  assert.equal(existsSync(join(world.project, "notes.txt")), false);
});

test("Enter sends a mention that is complete, whatever else matches", async () => {
  world.put("docs/units.js", "// another\n");
  await prompt().pressSequentially("Read @units");
  await chat.getByRole("option", { name: "docs/units.js" }).waitFor();
  await prompt().press("ArrowDown");
  await chat.getByRole("option", { name: "docs/units.js", selected: true }).waitFor();
  // Enter comes while the list is still that of the shorter word.
  const call = await causing(() => code.remote.whileStopped(() => page.keyboard.type(".js\n")));
  assert.equal(await lastTurn().locator(".prompt").innerText(), "Read @units.js");
  await finish(call, "Done.");
});

test("Esc stops from anywhere in the view, and the conversation outlives a restart", async () => {
  const call = await ask("Count for ever");
  await code.run("workbench.view.explorer");
  await page.locator(".explorer-folders-view:focus-within").waitFor();
  call.say("One, two");
  await code.run("reasonix-ls.openChat");
  await lastTurn().getByText("One, two").click();
  await page.keyboard.press("Escape");
  await lastTurn().getByText("Stopped").waitFor();
  await until("the model's connection to close", () => call.closed);
  await restartServer();
  const next = await ask("continue");
  assert.match(next.body, /Count for ever/);
  await finish(next, "Three.");
  assert.deepEqual(await chat.locator(".prompt").allInnerTexts(), ["Count for ever", "continue"]);
});

test("a new chat stays apart from one that runs, which can be found and stopped", async () => {
  const old = await ask("The old task");
  await newChat();
  old.tool("bash", { command: "echo old" });
  const row = chat.getByRole("group", { name: "Another conversation" });
  await row.getByText("Needs approval: The old task").waitFor();
  assert.equal(await chat.getByRole("alertdialog").count(), 0);
  const fresh = await ask("The new task");
  assert.doesNotMatch(fresh.body, /The old task/);
  await code.screenshots("elsewhere");
  await row.getByText("Needs approval").click();
  await chat.getByRole("alertdialog").locator("pre", { hasText: "echo old" }).waitFor();
  await press(row, "Stop");
  await until("the new task to stop", () => fresh.closed);
  await finish(await causing(() => press(chat, "Allow")), "Done.");
  assert.deepEqual(await chat.locator(".prompt").allInnerTexts(), ["The old task"]);
});
