// Nothing that has just appeared takes a click or a key meant for something else.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  ask, askEdit, button, causing, chat, code, edit, finish, lastTurn, model, page, panel, press, prompt, savedAs, topic, world,
} from "../kit/session.mjs";
import { until } from "../kit/world.mjs";

const test = topic("presses");
const touch = (name) => ["bash", { command: `touch ${name}` }];
const made = (name) => existsSync(join(world.project, name));

test("a second click on Allow does not approve the next command", async () => {
  (await ask("Run three")).tools(touch("one"), touch("two"), touch("three"));
  await button(chat, "Allow").dblclick({ delay: 150 });
  await chat.getByRole("alertdialog").locator("pre", { hasText: "touch two" }).waitFor();
  // This click comes in the instant that the third card does.
  await chat.locator("main").evaluate((main) => {
    new main.ownerDocument.defaultView.MutationObserver((_, observer) => {
      const card = main.querySelector(".approval");
      if (!card?.textContent.includes("three")) return;
      observer.disconnect();
      card.querySelector("button").click();
    }).observe(main, { childList: true, subtree: true });
  });
  await press(chat, "Deny");
  await chat.getByRole("alertdialog").locator("pre", { hasText: "touch three" }).waitFor();
  await finish(await causing(() => press(chat, "Deny")), "Done.");
  assert.deepEqual(["one", "two", "three"].map(made), [true, false, false]);
});

test("a button that the user has moved takes their next click", async () => {
  world.put("moved.txt", "one\n2\n3\n4\nfive\n");
  (await ask("Change @moved.txt")).tools(...["one", "five"].map((old_string) => ["edit_file", { path: "moved.txt", old_string, new_string: "new" }]));
  await code.diff("new").waitFor();
  // Its wait has to start with the move, and not with the click.
  const waitsAfter = async (target, move) => {
    await chat.getByRole("button", { name: "Reject", exact: true, disabled: false }).waitFor();
    await target.evaluate((one) => new one.ownerDocument.defaultView.MutationObserver(() => one.ariaDisabled && (one.dataset.held = "yes"))
      .observe(one, { attributeFilter: ["aria-disabled"] }));
    await move();
    await until("the button's wait", () => target.getAttribute("data-held"));
  };
  await waitsAfter(chat.locator('[aria-label="Accept the change at line 1"]'), () => press(chat, "2 changes in moved.txt"));
  await waitsAfter(button(chat, "Reject"), () => prompt().evaluate((box) => (box.value = "\n\n\n")));
  await finish(await causing(() => press(chat, "Reject")), "Done.");
});

test("a button that is redrawn while it is pressed takes the click", async () => {
  const call = await ask("Take your time");
  const chip = chat.getByTitle("Choose a model");
  await chip.hover();
  await page.mouse.down();
  const label = await chip.locator("span").first().elementHandle();
  await finish(call, "Done.");
  await until("the button to be redrawn", () => label.evaluate((one) => !one.isConnected));
  await chip.hover(); // The first usage moves it.
  await page.mouse.up();
  await code.pick("local/coder");
  await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
});

test("a second press of Accept lands nowhere", async () => {
  await edit("twice.txt", "old\nrest\n");
  await code.keys("Shift+End");
  (await askEdit("Renew it")).end("```\nnew\n```");
  await code.diff("new").waitFor();
  await code.keys("Control+Alt+j");
  await code.acceptButton();
  await code.keys("Control+Enter");
  await code.tab("proposed edit").waitFor({ state: "detached" });
  await code.keys("Control+Enter", "Control+Shift+Backspace");
  await savedAs("twice.txt", "new\nrest\n");
  assert.equal(await code.toast("").count(), 0);
});

test("a turn's files are accepted one by one, each with a double click", async () => {
  await edit("front.txt", "in front\n");
  const names = ["red", "green", "blue"];
  (await ask("Add three")).tools(...names.map((name) => ["write_file", { path: `${name}.txt`, content: `${name} text\n` }]));
  const next = await causing(async () => {
    for (const name of names) {
      await code.diff(`${name} text`).click();
      assert.equal(made(`${name}.txt`), false);
      await (await code.acceptButton()).dblclick({ delay: 100 });
      await code.tab(`${name}.txt (proposed edit)`).waitFor({ state: "detached" });
    }
  });
  await finish(next, "Done.");
  assert.equal(await code.toast("").count(), 0);
  assert.equal(await page.locator(".editor-group-container").count(), 1);
  await code.closeEditors();
  assert.deepEqual(names.map((name) => world.read(`${name}.txt`)), names.map((name) => `${name} text\n`));
});

test("every other button acts once for a double click", async () => {
  await edit("once.txt", "");
  const before = model.requests.length;
  await prompt().fill("Only once");
  (await causing(() => button(chat, "Send").dblclick())).fail(400, "not now");
  const call = await causing(() => button(chat, "Retry").dblclick());
  call.say("```\nword\n```\n\n");
  await button(chat, "Insert at cursor").dblclick();
  await button(chat, "Stop").dblclick();
  await lastTurn().getByText("Stopped").waitFor();
  assert.equal(model.requests.length, before + 2);
  await code.line("word").click();
  await savedAs("once.txt", "word");

  await button(panel("probe"), "Confirm").dblclick();
  await button(panel("Sure"), "No").dblclick();
  await panel("Answer").getByText('{"value":false}').waitFor();
  assert.equal(await panel("Sure").count(), 0);
  assert.equal(await code.toast("").count(), 0);
});
