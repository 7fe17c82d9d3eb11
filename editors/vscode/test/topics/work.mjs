// A chat that shows its work, and prompts that are steered, asked again or edited.
import assert from "node:assert/strict";
import { ask, button, causing, chat, code, finish, lastTurn, model, page, press, prompt, promptHasKeyboard, promptHolds, send, topic, world } from "../kit/session.mjs";

const test = topic("work");
const twice = (name) => button(chat, name).last().dblclick({ delay: 100 });
const prompts = () => chat.locator(".prompt").allInnerTexts();

test("to-dos, live output, a job, and prompts that queue or steer", async () => {
  const todos = [["Run the checks", "in_progress"], ["Mend what fails", "pending"]].map(([content, status]) => ({ content, status }));
  (await ask("Check it")).tools(
    ["todo_write", { todos }],
    ["bash", { command: "sleep 600", run_in_background: true }],
    ["bash", { command: "seq -f 'check %g passed' 12; until [ -e .go-on ]; do sleep 0.1; done # \u202egnp.exe" }]);
  await chat.getByText("To do: 0 of 2 done").waitFor();
  await press(chat, "Allow");
  await chat.getByRole("alertdialog").locator("pre", { hasText: "seq -f" }).waitFor();
  await press(chat, "Allow");
  await chat.locator(".output", { hasText: "check 12 passed" }).waitFor();
  assert.doesNotMatch(await lastTurn().textContent(), /\u202e/);

  await prompt().fill("Use tabs");
  await twice("Steer");
  await chat.getByText("Joins the running turn").waitFor();
  await send("Afterwards");
  await lastTurn().getByText("Queued").waitFor();
  await code.screenshots("work");
  await twice("Take back");
  await promptHolds("Afterwards");
  const next = await causing(() => world.put(".go-on", ""));
  assert.match(JSON.parse(next.body).messages.at(-1).content, /Use tabs/);
  await chat.locator(".answer .prompt", { hasText: "Use tabs" }).waitFor();
  next.end("Done.");
  await chat.getByText("Context: 2% of 64K").waitFor();
  assert.deepEqual(await prompts(), ["Check it", "Use tabs", "Afterwards"]);
  assert.equal(await chat.locator(".output").count(), 0);

  await twice("1 command in the background");
  await page.locator(".quick-input-box input").fill("sleep");
  await code.keys("Enter");
  await button(chat, "1 command in the background").waitFor({ state: "hidden" });
});

test("a failed request is retried, asked of another model and edited, each in the place of the last", async () => {
  await finish(await ask("Opening"), "Opened.");
  const before = model.requests.length;
  (await ask("Flaky")).fail(400, "not now");
  await lastTurn().getByText("not now").waitFor();
  await code.screenshots("failed-turn");
  await finish(await causing(() => twice("Retry")), "First answer.");
  assert.deepEqual(await prompts(), ["Opening", "Flaky"]);

  let call = await causing(() => twice("Ask again"));
  assert.doesNotMatch(call.body, /First answer/);
  await finish(call, "Second answer.");
  await twice("Ask another model…");
  await page.locator(".quick-input-box input").fill("other/second");
  call = await causing(() => code.keys("Enter"));
  assert.match(call.url, /^\/other/);
  await finish(call, "Third answer.");

  await button(chat, "Edit and resend").first().dblclick();
  await promptHolds("Opening");
  await promptHasKeyboard();
  await code.screenshots("editing");
  call = await ask("Reworded");
  assert.doesNotMatch(call.body, /Opening|Flaky/);
  await finish(call, "Last answer.");
  assert.deepEqual(await prompts(), ["Reworded"]);
  assert.equal(model.requests.length, before + 5);
});

test("an edited prompt takes the place of one that waits to steer, which returns to the box", async () => {
  await finish(await ask("Draft"), "Drafted.");
  await ask("Slow");
  await prompt().fill("Use spaces");
  await press(chat, "Steer");
  await chat.getByText("Joins the running turn").waitFor();
  await button(chat, "Edit and resend").last().click();
  await promptHolds("Draft");
  await finish(await ask("Quick"), "Quick answer.");
  await promptHolds("Use spaces");
  assert.deepEqual((await prompts()).filter((text) => /Draft|Slow|spaces|Quick/.test(text)), ["Quick"]);
  assert.equal(await chat.getByText("Stopped").count(), 0);
  await prompt().fill("");
});

test("Retry takes a failed turn's steering out of the box, and sends it again", async () => {
  let call = await ask("Tidy up");
  await prompt().fill("Keep the comments");
  await press(chat, "Steer");
  await chat.getByText("Joins the running turn").waitFor();
  while (!call.body.includes("Keep the comments")) call = await causing(() => call.tool("ls", { path: "." }));
  call.fail(400, "not now");
  await promptHolds("Tidy up\n\nKeep the comments");
  const again = await causing(() => press(chat, "Retry"));
  assert.match(again.body, /Keep the comments/);
  await finish(again, "Tidied.");
  await promptHolds("");
});
