// Nothing that arrives by itself takes the keyboard or moves the cursor.
import assert from "node:assert/strict";
import {
  ask, causing, chat, code, edit, finish, openChat, page, panel, press, prompt, promptHasKeyboard, promptHolds, savedAs, topic, world,
} from "../kit/session.mjs";

const test = topic("keyboard");

/** Types digits until `arrival` is visible, and a few more. It returns what it typed. */
async function typeUntil(arrival) {
  let waiting = true;
  const arrived = arrival.waitFor().finally(() => (waiting = false));
  arrived.catch(() => undefined);
  let typed = "";
  for (let more = 5; more > 0; more -= waiting ? 0 : 1) {
    const digit = String(typed.length % 10);
    // The typing slows down, or on a busy machine it would leave the window no time for anything else.
    await page.keyboard.type(digit, { delay: Math.min(60 + 15 * typed.length, 600) });
    typed += digit;
  }
  await arrived;
  return typed;
}

test("typing in a file goes on through a diff, a question and an approval", async () => {
  const call = await ask("Add a file");
  await edit("typing.txt", "");
  call.tool("write_file", { path: "arrived.txt", content: "arrived\n" });
  let typed = await typeUntil(code.diff("arrived"));
  world.promptProbe();
  typed += await typeUntil(panel("Token"));
  await code.keys("Control+Enter", "Enter");
  await code.screenshot("arrivals");
  await savedAs("typing.txt", `${typed}\n\n`);
  assert.equal(await panel("Token").getByRole("textbox").inputValue(), "");
  await press(panel("Token"), "Cancel");

  const next = await causing(() => press(chat, "Reject"));
  await code.tab("proposed edit").waitFor({ state: "detached" });
  await code.run("workbench.action.findInFiles");
  const search = page.locator(".search-view textarea:focus");
  await search.fill("");
  next.tool("bash", { command: "echo later" });
  typed = await typeUntil(code.toast("waits for your approval"));
  assert.equal(await search.inputValue(), typed);
  await openChat();
  await finish(await causing(() => press(chat, "Deny")), "Done.");
});

test("typing in the prompt goes on through a diff, a question and an approval", async () => {
  await edit("behind.txt", "behind\n");
  (await ask("Add a file")).tools(["write_file", { path: "second.txt", content: "arrived\n" }], ["bash", { command: "echo next" }]);
  let typed = await typeUntil(code.diff("arrived"));
  world.promptProbe();
  typed += await typeUntil(panel("Token"));
  await promptHolds(typed);
  await press(panel("Token"), "Cancel");
  await press(chat, "Reject");
  await prompt().press("End");
  typed += await typeUntil(chat.getByRole("alertdialog"));
  await promptHolds(typed);
  await finish(await causing(() => press(chat, "Deny")), "Done.");
});

test("the keyboard returns to the prompt after the model's list and the status bar", async () => {
  await edit("selected.txt", "selected code\n");
  await code.keys("Shift+End");
  await chat.getByTitle("Choose a model").click();
  await code.pick("local/coder");
  await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  await promptHasKeyboard();
  await page.keyboard.type("after the list");
  for (const state of ["manual", "on"]) {
    await code.status(`Ghost text: ${state}`).click({ delay: 600 });
    await code.status(`Ghost text: ${state}`).waitFor({ state: "detached" });
    await promptHasKeyboard();
    await page.keyboard.type(" and");
  }
  await promptHolds("after the list and and");
  await code.status("Ghost text: manual").waitFor();
  assert.equal(await page.locator(".tab.dirty").count(), 0);
});
