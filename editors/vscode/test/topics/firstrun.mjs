// From an empty home to a first answer and an installed plugin, with no terminal.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  agree, ask, button, causing, chat, code, finish, lastTurn, model, notice, page, panel, plugins, press, prompt, promptHasKeyboard,
  restartServer, tap, topic, useEmptyHome, world,
} from "../kit/session.mjs";
import { until, write } from "../kit/world.mjs";

const test = topic("first run");
const banner = () => chat.locator(".banner");
const box = () => page.locator(".quick-input-box input");

/** Writes a plugin that has a program, and returns its folder. */
function writePlugin(version) {
  const folder = join(world.root, "probe-source");
  write(join(folder, "reasonix-plugin.json"), JSON.stringify({
    ...JSON.parse(readFileSync(new URL("../probe/reasonix-plugin.json", import.meta.url), "utf8")), version,
  }));
  for (const name of ["probe.mjs", "hostile.mjs"]) write(join(folder, name), readFileSync(new URL(`../probe/${name}`, import.meta.url)), { mode: 0o755 });
  return folder;
}

test("a model is connected, and its key is kept in no file", async (t) => {
  const key = "key-of-the-first-run-0123456789";
  await useEmptyHome(t);
  await banner().getByText("No model is connected yet").waitFor();
  await code.status("Reasonix").locator(".codicon-warning").waitFor();
  await code.screenshots("empty");
  const before = model.requests.length;
  await button(banner(), "Connect a Model").dblclick();
  await code.step("Connect a model");
  await code.screenshots("connect");
  await code.choose("Connect a model", "Another server, with OpenAI's API");
  await code.answer("The server's address", "not an address");
  await page.locator(".quick-input-message", { hasText: "an address looks like" }).waitFor();
  assert.equal(await box().inputValue(), "not an address");
  assert.equal(model.requests.length, before);
  await code.answer("The server's address", `127.0.0.1:${model.port}/listed`);
  await code.step("The API key for custom");
  assert.equal(await box().getAttribute("type"), "password");
  await code.answer("The API key for custom", "a-wrong-key-0123456789");
  (await causing(() => code.choose("Choose a model", "large"))).fail(401, "Incorrect API key provided. You can find your API key in your account's settings.");
  await code.step("Incorrect API key");
  await code.screenshots("connect-refused");
  await code.choose("The model did not answer", "Enter a key");
  await code.step("The API key for custom");
  assert.equal(await box().inputValue(), "");
  (await causing(() => code.answer("The API key for custom", key))).end("OK");
  await code.notified("Connected: the model is now custom/large");
  await banner().waitFor({ state: "hidden" });
  await box().waitFor({ state: "hidden" });
  await until("the key to be listed", () => existsSync(world.keyList) && readFileSync(world.keyList, "utf8").includes("/listed"));

  await restartServer();
  const call = await ask("Hello?");
  assert.equal(call.authorization, `Bearer ${key}`);
  await finish(call, "A first answer.");
  assert.equal(spawnSync("grep", ["-rlF", "-D", "skip", key, world.root], { encoding: "utf8" }).stdout, "");

  // A step that comes after the user has gone back to work waits for them.
  (await ask("Again")).fail(401, "expired");
  await button(lastTurn(), "Set API Key").dblclick();
  const check = await causing(() => code.answer("The API key for custom", "a-third-key-0123456789"));
  await page.getByPlaceholder("Working…").waitFor();
  await prompt().click();
  await box().waitFor({ state: "hidden" });
  await page.keyboard.type(" and on I type", { delay: 160 });
  check.fail(401, "expired");
  await code.toast("waits for you").waitFor();
  assert.ok(await box().isHidden());
  await button(code.toast("waits for you"), "Continue").click({ delay: 600 });
  await code.choose("The model did not answer", "Give up");
  await promptHasKeyboard();
  await box().waitFor({ state: "hidden" });
});

test("plugins are installed, disabled, updated and removed", async (t) => {
  await useEmptyHome(t);
  await button(plugins.getByRole("group", { name: "todo-panel" }), "Enable").dblclick();
  assert.match(await (await notice()).locator("pre").textContent(), /^todo-panel /);
  await agree();
  await panel("todo-panel").getByText("running").waitFor();
  assert.equal(await panel("secret-guard").count(), 0);

  // It is disabled, and was copied from a version of the extension that is gone.
  const earlier = join(world.extension, "../reasonix-ls.reasonix-ls-0.0.1/plugins/todo-panel");
  world.changePlugins(([plugin]) => [{ ...plugin, enabled: false, source: earlier }]);
  await panel("todo-panel").getByText("disabled").waitFor();
  await press(panel("todo-panel"), "Manage todo-panel");
  await code.choose("todo-panel", "Update");
  await agree();
  await code.notified("todo-panel was updated");
  const [updated] = JSON.parse(readFileSync(join(world.home, "plugins.json"), "utf8")).plugins;
  assert.deepEqual([Boolean(updated.enabled), updated.source], [false, join(world.extension, "plugins/todo-panel")]);
  await press(panel("todo-panel"), "Enable");
  await panel("todo-panel").getByText("running").waitFor();

  const folder = writePlugin("1.0.0");
  await button(plugins, "Install from a folder or a git URL…").dblclick();
  await code.choose("Install a plugin", "From a folder");
  await code.step("The plugin's folder");
  await code.chooseFolder(folder);
  const { source } = await until("the install", () => tap.heard.map(({ params }) => params?.arguments?.[0]).find((argument) => argument?.source?.includes("probe")));
  assert.equal(join(source, "."), folder);
  assert.match(await (await notice()).locator("pre").textContent(), /^probe 1\.0\.0\n.*\n {2}runs {10}".*overrule a configured permission/s);
  await code.screenshots("trust");
  await agree("No");
  assert.equal(await panel("probe").count(), 0);

  const git = (...args) => execFileSync("git", ["-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { stdio: "pipe" });
  for (const args of [["init"], ["add", "."], ["commit", "-m", "First"]]) git(...args);
  await code.command("Reasonix LS: Install Plugin");
  await code.choose("Install a plugin", "From a git URL");
  await page.locator(".quick-input-message", { hasText: "git URL" }).waitFor();
  await code.answer("Install a plugin", pathToFileURL(folder).href);
  await agree();
  await panel("probe").getByText("running").waitFor();

  await button(panel("probe"), "Manage probe").dblclick();
  await code.choose("probe", "Disable");
  await panel("probe").getByText("disabled").waitFor();
  await code.screenshots("plugins");
  await button(panel("probe"), "Enable").dblclick();
  await panel("probe").getByText("running").waitFor();

  writePlugin("2.0.0");
  git("commit", "-am", "Second");
  await code.command("Reasonix LS: Update Plugin");
  await code.choose("to update", "probe");
  await agree();
  await panel("probe").getByTitle(/^2\.0\.0/).waitFor();

  await code.command("Reasonix LS: Remove Plugin");
  await code.choose("to remove", "probe");
  await panel("probe").waitFor({ state: "detached" });
  await panel("todo-panel").getByText("running").waitFor();
});

test("the terminal runs reasonix-ls", async () => {
  await code.run("workbench.action.terminal.new");
  await page.locator(".terminal-wrapper.active .xterm.focus").waitFor();
  await page.keyboard.type("reasonix-ls plugin list >listed.tmp; mv listed.tmp listed.txt; exit\n");
  await until("the command's output", () => existsSync(join(world.project, "listed.txt")));
  assert.match(world.read("listed.txt"), /probe/);
  await page.locator(".terminal-wrapper.active").waitFor({ state: "hidden" });
});
