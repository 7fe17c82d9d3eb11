// Nothing that the user typed is lost to a failure, a reload or a restart.
import assert from "node:assert/strict";
import { join } from "node:path";
import {
  ask, askEdit, button, causing, chat, code, edit, findViews, finish, lastTurn, page, panel, press, prompt, promptHolds, replacingServer, send,
  tap, topic, world,
} from "../kit/session.mjs";

const test = topic("drafts");

test("a failed prompt comes back with its attachment, and can be retried", async () => {
  await edit("attached.txt", "the attached line\n");
  await code.keys("Shift+End");
  const chip = chat.getByRole("button", { name: "attached.txt:1", pressed: true });
  await chip.waitFor();
  (await ask("Why?")).fail(401, "wrong key");
  await promptHolds("Why?");
  await chip.waitFor();
  await lastTurn().getByRole("button", { name: "Connect a Model" }).waitFor();
  await code.status("Reasonix").locator(".codicon-warning").waitFor();
  await code.screenshots("failed");
  const again = await causing(() => press(lastTurn(), "Retry"));
  assert.match(again.body, /the attached line/);
  await promptHolds("");

  await prompt().fill("My next thought");
  const last = await causing(() => again.fail(429, "slow down"));
  await lastTurn().locator(".note .codicon-watch").waitFor();
  await code.screenshots("retry-wait");
  last.fail(400, "still wrong");
  await lastTurn().getByText("still wrong").waitFor();
  await promptHolds("My next thought");
  await press(lastTurn(), "Edit prompt");
  await promptHolds("Why?\n\nMy next thought");

  const cut = await ask("Cut short");
  cut.say("Half an answer");
  await lastTurn().getByText("Half an answer").waitFor();
  cut.cut();
  await lastTurn().getByText("the connection ended early").waitFor();
  await button(lastTurn(), "Retry").waitFor();
  await promptHolds("Cut short");
});

test("Stop gives back a queued prompt, and Up recalls earlier ones", async () => {
  (await ask("First")).say("Thinking");
  await send("Second\nin two lines");
  await chat.locator(".prompt", { hasText: "Second" }).waitFor();
  await press(chat, "Stop");
  await promptHolds("Second\nin two lines");
  await prompt().fill("Half a thought");
  for (const [key, text] of [["Home", "Half a thought"], ["ArrowUp", "Second\nin two lines"], ["ArrowUp", "First"], ["ArrowDown", "Second\nin two lines"], ["ArrowDown", "Half a thought"]]) {
    await prompt().press(key);
    await promptHolds(text);
  }
});

test("a failed edit keeps its instruction", async () => {
  await edit("kept.txt", "text\n");
  await code.keys("Shift+End");
  (await askEdit("A long instruction")).fail(402, "not now");
  await code.toast("not now").getByRole("button", { name: "Retry" }).waitFor();
  await code.run("workbench.action.focusActiveEditorGroup");
  await code.settle();
  await code.keys("Control+Alt+k");
  await page.locator(".quick-input-title", { hasText: "Edit kept.txt:1" }).waitFor();
  assert.equal(await page.locator(".quick-input-box input").inputValue(), "A long instruction");
  await code.keys("Escape");
});

test("a form keeps its text when it is refused, and when another plugin is installed", async (t) => {
  await press(panel("probe"), "Form");
  const name = panel("Release").getByLabel("Name");
  await name.fill("Refused");
  await press(panel("Release"), "Submit");
  await panel("Release").getByText("did not accept").waitFor();
  world.link("todo-panel", join(world.extension, "plugins/todo-panel"));
  t.after(() => {
    world.unlink("todo-panel");
    return panel("todo-panel").waitFor({ state: "detached" });
  });
  await panel("Answer").waitFor({ state: "detached" });
  await panel("Release").getByRole("button", { name: "Dismiss" }).waitFor();
  await code.screenshots("closed-form");
  await press(panel("probe"), "Form");
  await panel("Release").getByRole("button", { name: "Submit" }).waitFor();
  assert.equal(await name.inputValue(), "Refused");
  await press(panel("Release"), "Cancel");
  await panel("Release").waitFor({ state: "detached" });
});

test("a server that is killed gives back the prompt, and names the edit that it took along", async () => {
  (await ask("Before the crash")).tool("write_file", { path: "lost.txt", content: "lost\n" });
  await code.diff("lost").waitFor();
  await replacingServer(() => process.kill(tap.pid, "SIGKILL"));
  await lastTurn().getByText("The server ended").waitFor();
  await code.notified("dropped the proposed edit to lost.txt");
  await promptHolds("Before the crash");
  assert.equal(await code.toast("").count(), 1);
  await finish(await causing(() => prompt().press("Enter")), "Back.");
});

test("a reload of the window keeps the conversation, the prompt and a saved correction, and names what it dropped", async () => {
  await finish(await ask("Before the reload"), "An answer to keep.");
  await edit("pending.txt", "old\n");
  await code.keys("Shift+End");
  (await askEdit("Renew it")).end("```\nrenewed\n```");
  await code.diff("renewed").click();
  await page.keyboard.insertText(" by hand");
  await page.locator(".tab.dirty").waitFor();
  await code.run("workbench.action.files.save");
  await page.locator(".tab.dirty").waitFor({ state: "detached" });
  await press(panel("probe"), "Form");
  await panel("Release").getByLabel("Name").fill("Half");
  await prompt().fill("Not yet sent");
  await replacingServer(() => code.load(() => code.command("Developer: Reload Window")));
  await findViews();
  await code.notified("dropped the proposed edit to pending.txt and your answers to probe's form");
  await chat.getByText("An answer to keep.").waitFor();
  await promptHolds("Not yet sent");
  await prompt().fill("");
  await prompt().press("ArrowUp");
  await promptHolds("Before the reload");
  await code.tab("Untitled").click();
  await code.line("by hand").waitFor();
  await code.run("workbench.action.revertAndCloseActiveEditor");
});
