import assert from "node:assert/strict";
import { join } from "node:path";
import { ask, button, chat, code, edit, finish, lastTurn, model, page, panel, plugins, press, topic, world } from "../kit/session.mjs";
import { until } from "../kit/world.mjs";
import { hostile } from "../probe/hostile.mjs";

const test = topic("plugins");

async function assertInert(view, scope) {
  await scope.locator("strong", { hasText: "Hostile" }).waitFor();
  await scope.getByText("<script>document.body").waitFor();
  await scope.getByRole("link", { name: "manual" }).waitFor();
  assert.equal(await scope.locator("script, img, b, [onerror], a:not([href^='http://127.0.0.1:'])").count(), 0);
  assert.equal(await view.locator("body").getAttribute("data-owned"), null);
  assert.match(await view.locator("meta[http-equiv]").getAttribute("content"), /^default-src 'none';/);
  assert.ok(!model.requests.some(({ url }) => url.includes("pixel")));
}

test("a sidecar's card, notification, code action and button", async (t) => {
  world.link("todo-panel", join(world.extension, "plugins/todo-panel"));
  t.after(() => {
    world.unlink("todo-panel");
    return panel("todo-panel").waitFor({ state: "detached" });
  });
  await panel("todo-panel").getByText("running").waitFor();
  await edit("todo.js", "\n// FIXME: round it\n");
  await panel("TODOs").getByText("todo.js:2").waitFor();
  await page.keyboard.insertText("// TODO: add Kelvin");
  await code.keys("Control+s");
  await code.notified("1 new TODO");
  await panel("TODOs").getByText("todo.js:1").waitFor();
  await code.codeAction("todo-panel: Rescan");
  await panel("TODOs").getByText("forecast.js:7").waitFor();
  await press(panel("TODOs"), "Mute");
  await code.notified("Muted");
  await button(panel("TODOs"), "Unmute").waitFor();
});

test("a failed plugin shows its error, and a reload shows in the log", async (t) => {
  world.link("lost");
  t.after(() => {
    world.unlink("lost");
    return panel("lost").waitFor({ state: "detached" });
  });
  await panel("lost").getByText("failed", { exact: true }).waitFor();
  await panel("lost").locator(".error", { hasText: "no such file" }).waitFor();
  await press(panel("probe"), "Show the log of probe");
  const started = page.locator(".part.panel .view-line", { hasText: "listening" }).last();
  const before = await started.innerText();
  await press(panel("lost"), "Reload plugins");
  await until("probe to start again", async () => (await started.innerText()) !== before);
  await code.run("workbench.action.closePanel");
});

test("a form, a choice and a long confirm", async () => {
  await press(panel("probe"), "Form");
  const form = panel("Release");
  await form.getByLabel("Name").fill("  ");
  await press(form, "Submit"); // Refused: the name is required.
  await form.getByLabel("Name").fill("Aurora");
  await form.getByLabel("Channel").selectOption("stable");
  await form.getByLabel("macOS").check();
  await form.getByLabel("Announce it").check();
  await code.screenshots("form");
  await press(form, "Submit");
  await form.waitFor({ state: "detached" });
  assert.deepEqual(JSON.parse(await panel("Answer").locator("dd").innerText()), { name: "Aurora", channel: "stable", systems: ["macOS"], notify: true });

  await press(panel("probe"), "Ask");
  await panel("Colour").getByRole("combobox").selectOption("green");
  await press(panel("Colour"), "Submit");
  await panel("Answer").getByText('{"value":"green"}').waitFor();
  await press(panel("probe"), "Confirm");
  await press(panel("Sure"), "Yes");
  await panel("Answer").getByText('{"value":true}').waitFor();
});

test("hostile text from a sidecar and a model is inert", async () => {
  await press(panel("probe"), "Hostile");
  await code.toast("press here").waitFor();
  assert.equal(await code.toast("press here").locator(".notification-list-item-message a").count(), 0);
  assert.equal(await code.status("probing").locator(".codicon-bug").count(), 0);
  await assertInert(plugins, panel("Hostile"));
  await finish(await ask("Misbehave"), hostile.replaceAll("PORT", model.port));
  await assertInert(chat, lastTurn());
});
