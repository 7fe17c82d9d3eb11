// The packaged extension in real VS Code, with the real server and sidecars. The
// steps share one window and run in order. Run it with scripts/vscode test.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { startModel } from "./model.mjs";
import { hostile } from "./probe/hostile.mjs";
import { Workbench } from "./workbench.mjs";
import { until, World } from "./world.mjs";

const key = "key-typed-in-the-test-0123456789";
const world = new World();
const code = new Workbench();
let model, page, chat, plugins;
let failed = false;

before(async () => {
  model = await startModel();
  await world.start(model.port);
  await code.open(world, "units.js");
  page = code.page;
});

after(async () => {
  await code.browser?.close();
  model?.close();
  await world.close();
});

/** A step builds on those before it, so the first failure skips the rest. */
function step(name, run) {
  test(name, async (t) => {
    if (failed) return t.skip();
    try {
      await run();
    } catch (error) {
      failed = true;
      await code.screenshot("failure");
      t.diagnostic(`Notifications: ${JSON.stringify(await code.toast("").allInnerTexts())}`);
      throw error;
    }
  });
}

/** Does something, and returns the chat request that the model gets for it. */
async function causing(act) {
  const seen = model.requests.length;
  await act();
  return until("a request to the model", () => model.requests.slice(seen).find(({ url }) => url.endsWith("/chat/completions")));
}

async function send(text) {
  await prompt().fill(text);
  await prompt().press("Enter");
}

const prompt = () => chat.getByRole("textbox", { name: "Prompt" });
const ask = (text) => causing(() => send(text));
const lastTurn = () => chat.locator(".turn").last();
const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
const panel = (name) => plugins.getByRole("region", { name, exact: true });
const clearToasts = () => code.command("Notifications: Clear All Notifications");

async function finish(call, text) {
  call.end(text);
  await lastTurn().locator(".meta", { hasText: "cached" }).waitFor();
}

async function newChat() {
  await code.command("Reasonix LS: New Chat");
  await chat.getByText("Ask about your code").waitFor();
}

async function assertInert(view, scope) {
  await scope.locator("strong", { hasText: "Hostile" }).waitFor();
  await scope.getByText("<script>document.body").waitFor();
  await scope.getByRole("link", { name: "manual" }).waitFor();
  assert.equal(await scope.locator("script, img, b, [onerror], a:not([href^='http://127.0.0.1:'])").count(), 0);
  assert.equal(await view.locator("body").getAttribute("data-owned"), null);
  assert.match(await view.locator("meta[http-equiv]").getAttribute("content"), /^default-src 'none';/);
  assert.ok(!model.requests.some(({ url }) => url.includes("pixel")));
}

step("an untrusted workspace gets no tools, and its settings are ignored", async () => {
  await code.notified("Reasonix LS is installed");
  await code.command("Reasonix LS: Open Chat");
  await code.widenSideBar();
  [chat, plugins] = [await code.view("chat"), await code.view("plugins")];
  await chat.getByText("not trusted").waitFor();
  await code.screenshot("welcome");
  const call = await ask("Read @README.md");
  assert.equal(JSON.parse(call.body).tools, undefined);
  assert.ok(call.body.includes(JSON.stringify(readFileSync(join(world.project, "README.md"), "utf8").split("\n")[0]).slice(1, -1)));
  await finish(call, "Done.");
});

step("trusting it applies its settings, but not its server", async () => {
  await code.command("Workspaces: Manage Workspace Trust");
  await press(page.locator(".workspace-trust-editor"), "Trust");
  await code.status("Restricted Mode").waitFor({ state: "detached" });
  const modal = page.locator(".monaco-modal-editor-block"); // Older versions use a tab.
  if (await modal.count()) await modal.locator(".codicon-close:visible").first().click();
  await chat.locator("body:has(.banner[hidden]) .model:not([hidden])").waitFor();
  await code.command("View: Close All Editors");
  await newChat();
  await ask("Read @README.md");
  await code.notified("README.md is withheld");
  await prompt().press("Escape");
  await lastTurn().getByText("Stopped").waitFor();
  assert.deepEqual(world.runsOf("planted"), []);
});

step("the walkthrough enables secret-guard, and takes a key", async () => {
  await code.command("Reasonix LS: Get Started");
  await page.locator(".getting-started-step .monaco-button", { hasText: "Set API Key" }).click();
  await code.pick("local");
  await code.answer("API key for local", ` ${key} `);
  await code.notified("The key for local is saved");
  await page.locator(".getting-started-step", { hasText: "Keep secrets from the model" }).click();
  await page.locator(".getting-started-step .monaco-button", { hasText: "Enable secret-guard" }).click();
  await panel("secret-guard").getByText("running · required").waitFor();
  await code.screenshot("walkthrough");
  await code.command("View: Close All Editors");
  await clearToasts();
});

step("a sidecar's notification, and its card", async () => {
  await code.openFile("units.js");
  await panel("TODOs").getByText("1 TODO in 1 file").waitFor();
  await code.line("FIXME").click();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("// TODO: add Kelvin");
  await page.keyboard.press("Control+s");
  await code.notified("1 new TODO");
  await panel("TODOs").getByText("2 TODOs in 1 file").waitFor();
});

step("a sidecar's code action", async () => {
  await code.codeAction("todo-panel: Rescan");
  await panel("TODOs").getByText("forecast.js:7").waitFor();
});

step("a panel's button", async () => {
  await press(panel("TODOs"), "Mute");
  await code.notified("Muted");
  await press(panel("TODOs"), "Mute");
  await code.notified("Unmuted");
  await clearToasts();
});

step("a streamed chat with an approval", async () => {
  await code.openFile("forecast.js");
  await newChat();
  const today = await chat.getByText("Today:").innerText();
  await prompt().pressSequentially("Is the city escaped in @fore");
  await chat.getByRole("option", { name: "forecast.js", selected: true }).waitFor();
  await prompt().press("Tab");
  const call = await causing(() => prompt().press("Enter"));
  assert.match(call.body, /API_KEY = \\"\[REDACTED\]/);
  assert.doesNotMatch(call.body, /sk-FAKE/);

  call.think("A search will show it.");
  call.say("I'll look for it.");
  await lastTurn().getByText("I'll look for it.").waitFor();
  assert.equal(await lastTurn().getByText("A search will show it.").isVisible(), false);
  call.tool("bash", { command: "grep -c encodeURI *.js | tee .found" });
  await chat.getByRole("alertdialog").getByText("grep -c encodeURI").waitFor();
  assert.equal(existsSync(join(world.project, ".found")), false);
  await code.screenshot("approval");
  const next = await causing(() => press(chat, "Allow"));
  assert.match(next.body, /forecast\.js:0/);
  await finish(next, "No. A name with `/` or `?` changes the URL. Escape it:\n\n```js\nconst name = encodeURIComponent(city);\n```");
  await lastTurn().locator(".hljs-keyword", { hasText: "const" }).waitFor();
  assert.equal(await lastTurn().locator(".meta").innerText(), "local/coder · 2.4K in · 120 out · 75% cached · $0.0013");
  await until("the day's total to grow", async () => (await chat.getByText("Today:").innerText()) !== today);
});

step("an edit accepted from the diff", async () => {
  await code.line("await fetch").click();
  for (const keys of ["End", "Shift+Home", "Control+Alt+k"]) await page.keyboard.press(keys);
  const call = await causing(() => code.answer("Edit", "Escape the city"));
  call.end("```js\n  const name = encodeURIComponent(city);\n  const response = await fetch(`https://weather.example/v1/${name}`, {\n```");
  await page.locator(".monaco-diff-editor .view-line", { hasText: "encodeURIComponent" }).waitFor();
  await panel("dry-run").scrollIntoViewIfNeeded();
  await code.screenshots("edit");
  await page.locator(".editor-actions").getByRole("button", { name: "Accept Edit" }).click();
  await page.locator(".tab", { hasText: "proposed edit" }).waitFor({ state: "detached" });
  await page.locator(".tab.active.dirty", { hasText: "forecast.js" }).waitFor();
  await code.line("const name = encodeURIComponent").waitFor();
  await code.line("sk-FAKE").waitFor();
});

step("Save and run saves the accepted edit first", async () => {
  (await ask("Look again")).tool("bash", { command: "grep -c encodeURI *.js" });
  const next = await causing(() => press(chat, "Save and run"));
  assert.match(next.body, /forecast\.js:1/);
  await finish(next, "It is escaped now.");
});

step("a change from the chat can be rejected", async () => {
  (await ask("Add notes")).tool("write_file", { path: "notes.txt", content: "unwanted\n" });
  await code.line("unwanted").waitFor();
  await finish(await causing(() => press(chat, "Reject")), "As you wish.");
  await page.locator(".tab", { hasText: "proposed edit" }).waitFor({ state: "detached" });
  assert.equal(existsSync(join(world.project, "notes.txt")), false);
});

step("Stop, after the view was hidden", async () => {
  const call = await ask("Count for ever");
  await code.command("View: Show Explorer");
  call.say("One, two");
  await code.command("Reasonix LS: Open Chat");
  await lastTurn().getByText("One, two").waitFor();
  await press(chat, "Stop");
  await lastTurn().getByText("Stopped").waitFor();
  await until("the model's connection to close", () => call.closed);
});

step("history brings a conversation back, and its code can be inserted", async () => {
  await newChat();
  await code.command("Reasonix LS: Chat History");
  await code.pick("Is the city escaped");
  await chat.getByText("It is escaped now.").waitFor();
  await code.openFile("units.js");
  await code.line("add Kelvin").click();
  for (const keys of ["End", "Enter"]) await page.keyboard.press(keys);
  await press(chat, "Insert at cursor");
  await code.line("const name = encodeURIComponent(city);").waitFor();
});

step("a code action on a selection answers in the chat", async () => {
  await code.line("FIXME").click();
  for (const keys of ["End", "Shift+Home"]) await page.keyboard.press(keys);
  await chat.getByRole("button", { name: "units.js:1", pressed: true }).waitFor();
  await finish(await causing(() => code.codeAction("Explain the selection")), "It is a comment.");
  assert.deepEqual(await chat.locator(".prompt").allInnerTexts(), ["Explain this code."]);
});

step("ghost text accepted with Tab", async () => {
  assert.ok(!model.requests.some(({ url }) => url === "/local/completions"), "nothing is sent before the user turns it on");
  await clearToasts();
  await code.status("Ghost text: manual").click();
  await code.status("Ghost text: on").waitFor();
  await code.line("FIXME").click();
  for (const keys of ["Control+End", "Enter"]) await page.keyboard.press(keys);
  await page.keyboard.type("const freezing =");
  const ghost = page.locator(".ghost-text-decoration, .ghost-text");
  await ghost.first().waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Control+s");
  await until("the saved suggestion", () => readFileSync(join(world.project, "units.js"), "utf8").includes("const freezing = toFahrenheit(0);"));
});

step("new plugins appear, and a failed one shows its error", async () => {
  world.link("lost");
  world.link("probe");
  await panel("lost").getByText("failed", { exact: true }).waitFor();
  await panel("lost").locator(".error", { hasText: "no such file" }).waitFor();
  await panel("probe").getByText("running").waitFor();
  await code.screenshot("failed-plugin");
});

step("a form, and a question", async () => {
  await clearToasts();
  await press(panel("probe"), "Form");
  const form = panel("Release");
  await press(form, "Submit"); // Refused: the name is required.
  await form.getByLabel("Name").fill("Aurora");
  await form.getByLabel("Channel").selectOption("stable");
  await form.getByLabel("macOS").check();
  await form.getByLabel("Announce it").check();
  await code.screenshot("form");
  await press(form, "Submit");
  const values = JSON.parse(await panel("Answer").locator("dd").innerText());
  assert.deepEqual(values, { name: "Aurora", channel: "stable", systems: ["macOS"], notify: true });
  await form.waitFor({ state: "detached" });

  await press(panel("probe"), "Ask");
  await code.pick("green");
  await panel("Answer").getByText('{"value":"green"}').waitFor();
});

step("hostile text from a sidecar and a model is inert", async () => {
  await press(panel("probe"), "Hostile");
  await code.toast("press here").waitFor();
  assert.equal(await code.toast("press here").locator(".notification-list-item-message a").count(), 0);
  assert.equal(await code.status("probing").locator(".codicon-bug").count(), 0);
  await assertInert(plugins, panel("Hostile"));
  await finish(await ask("Misbehave"), hostile.replaceAll("PORT", model.port));
  await assertInert(chat, lastTurn());
});

step("a plugin's log, and a reload", async () => {
  await press(panel("probe"), "Show the log of probe");
  const started = page.locator(".part.panel .view-line", { hasText: "listening" });
  await started.first().waitFor();
  await press(panel("lost"), "Reload plugins");
  await until("probe to start again", async () => (await started.count()) > 1);
  await code.command("View: Toggle Panel Visibility");
});

step("a crashed server comes back with its key", async () => {
  const folder = readdirSync(join(world.root, "extensions")).find((name) => name.startsWith("reasonix-ls."));
  world.setServerPath(world.script("watched", `exec "${join(world.root, "extensions", folder, "bin/reasonix-ls")}"`));
  await until("the named server", () => world.runsOf("watched").length === 1);
  await ask("Before the crash");
  process.kill(world.runsOf("watched")[0], "SIGKILL");
  await lastTurn().getByText("The server ended").waitFor();
  await until("the restart", () => world.runsOf("watched").length === 2);
  const call = await ask("After the crash");
  assert.equal(call.authorization, `Bearer ${key}`);
  await finish(call, "Back.");
});

step("the key reaches no other provider, and no file", async () => {
  await chat.getByTitle("Choose a model").click();
  await code.pick("other/second");
  await chat.locator(".model", { hasText: "other/second" }).waitFor();
  const call = await ask("Who are you?");
  assert.equal(call.url, "/other/chat/completions");
  assert.equal(call.authorization, undefined);
  await finish(call, "The other one.");
  assert.ok(!model.requests.some(({ body }) => body.includes(key)));
  assert.equal(spawnSync("grep", ["-rlF", "-D", "skip", key, world.root], { encoding: "utf8" }).stdout, "");
});

step("restarts are bounded", async () => {
  await clearToasts();
  world.setServerPath(world.script("crashing", "exit 1"));
  await code.toast("ended 5 times").waitFor();
  await chat.locator(".banner", { hasText: "was not restarted" }).waitFor();
  assert.equal(world.runsOf("crashing").length, 5);
  assert.equal(await code.toast("").count(), 1);
});

step("a missing server gives one message with its path, and a prompt is not lost", async () => {
  await clearToasts();
  const missing = join(world.root, "missing");
  world.setServerPath(missing);
  await code.toast(`${missing} does not exist`).waitFor();
  await chat.locator(".banner", { hasText: missing }).waitFor();
  assert.equal(await code.toast("").count(), 1);
  await send("Anyone there?");
  await until("the prompt to come back", async () => (await prompt().inputValue()) === "Anyone there?");
  assert.equal(world.runsOf("crashing").length, 5);
});
