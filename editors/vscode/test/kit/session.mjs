// The one window that all tests share, and the steps that many of them take.
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { startModel } from "./model.mjs";
import { listenForRemotes } from "./remote.mjs";
import { Tap } from "./tap.mjs";
import { Workbench } from "./workbench.mjs";
import { until, World } from "./world.mjs";

export const world = new World();
export const code = new Workbench(await listenForRemotes());
export const tap = new Tap();
export let model, page, chat, plugins;

const pattern = new RegExp(process.env.PATTERN ?? "", "i");
let trusted = false;

before(async () => {
  model = await startModel();
  await world.start(model.port, await tap.listen(), code.remotes.address().port);
  await code.open(world);
  page = code.page;
  await code.notified("Reasonix LS is installed");
  await code.run("reasonix-ls.openChat");
  await code.widenSideBar();
  await findViews();
});

after(async () => {
  await code.browser?.close();
  model?.close();
  await world.close();
});

/**
 * Returns the function that declares a topic's tests. Each starts in a trusted
 * workspace, with no editor open and a new chat, unless it is `untrusted`.
 */
export function topic(title) {
  return (name, run, { untrusted = false } = {}) => {
    if (!pattern.test(`${title}: ${name}`)) return;
    test(`${title}: ${name}`, async (t) => {
      try {
        if (!untrusted) await reset();
        await run(t);
      } catch (error) {
        t.diagnostic(`Notifications: ${JSON.stringify(await code.toast("").allInnerTexts())}`);
        await code.screenshot(`failure-${title}-${name.replace(/\W+/g, "-").slice(0, 30)}`);
        await recover().catch(() => undefined);
        throw error;
      }
    });
  };
}

async function reset() {
  if (!trusted) await trust();
  await code.closeEditors();
  await code.clearToasts();
  await newChat();
  await prompt().fill("");
}

/** Clears away what a failed test left, so that the next one can pass. */
async function recover() {
  await code.run("workbench.action.closeQuickOpen");
  await code.run("workbench.action.closePanel");
  world.setConfig(world.config);
  if (trusted) await restartServer();
  if (await code.status("Ghost text: on").count()) await code.run("reasonix-ls.toggleGhostText");
}

async function trust() {
  trusted = true;
  await code.run("workbench.trust.manage");
  await press(page.locator(".workspace-trust-editor"), "Trust");
  await code.status("Restricted Mode").waitFor({ state: "detached" });
  const modal = page.locator(".monaco-modal-editor-block"); // Older versions use a tab.
  if (await modal.count()) await modal.locator(".codicon-close:visible").first().click();
  await replacingServer(() => setServerPath(world.tapped));
}

export const setServerPath = (path) => code.remote.call("configure", "reasonix-ls.server.path", path);

export async function findViews() {
  [chat, plugins] = [await code.view("chat"), await code.view("plugins")];
}

/** Does something that ends the server, and waits for the next one. */
export async function replacingServer(act) {
  const old = tap.pid;
  await act();
  await tap.started(old);
  await code.status("Ghost text").waitFor();
}

export const restartServer = () => replacingServer(() => code.run("reasonix-ls.restartServer"));

/** Gives the server a home with nothing in it, or only a config, until the test ends. */
export async function useEmptyHome(t, config) {
  const kept = `${world.home}.kept`;
  renameSync(world.home, kept);
  if (config) world.setConfig(config);
  t.after(async () => {
    rmSync(world.home, { recursive: true, force: true });
    renameSync(kept, world.home);
    await restartServer();
  });
  await restartServer();
}

/** Does something, and returns the chat request that the model gets for it. */
export async function causing(act) {
  const seen = model.requests.length;
  await act();
  return until("a request to the model", () => model.requests.slice(seen).find(({ url }) => url.endsWith("/chat/completions")));
}

export async function send(text) {
  await prompt().fill(text);
  await prompt().press("Enter");
}

export const prompt = () => chat.getByRole("textbox", { name: "Prompt" });
export const lastTurn = () => chat.locator(".turn").last();
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const panel = (name) => plugins.getByRole("region", { name, exact: true });
export const promptHolds = (text) => until(`the prompt to hold ${JSON.stringify(text)}`, async () => (await prompt().inputValue()) === text);

export const press = (scope, name) => button(scope, name).click();
export const ask = (text) => causing(() => send(text));

/** Ends the answer, and waits for the turn to end on screen. */
export async function finish(call, text) {
  await chat.locator(".turn[aria-busy=true]").last().waitFor();
  call.end(text);
  await lastTurn().locator(".meta", { hasText: "cached" }).waitFor();
}

export async function newChat() {
  await code.run("reasonix-ls.newChat");
  await chat.getByText("Ask about your code").waitFor();
  await promptHasKeyboard();
}

export async function openChat() {
  await code.run("reasonix-ls.openChat");
  await promptHasKeyboard();
}

/** Waits for a plugin's trust notice, and returns its page. */
export async function notice() {
  const view = await code.view("consent");
  await view.getByText("FULL TRUST").waitFor();
  return view;
}

export async function agree(answer = "Yes") {
  await button(await notice(), answer).dblclick().catch(() => undefined); // The tab closes under the second click.
  await code.tab("Trust the plugin").waitFor({ state: "detached" });
}

/** Writes a file, opens it, and puts the cursor at its start. */
export async function edit(name, text) {
  const uri = world.put(name, text);
  await code.openFile(join(world.project, name));
  return uri;
}

export const fileHolds = (name, text) => until(`${name} to hold ${JSON.stringify(text)}`, () => world.read(name) === text);

/** Saves the editor that has the keyboard, and checks its file. */
export async function savedAs(name, text) {
  await code.keys("Control+s");
  await fileHolds(name, text);
}

export async function promptHasKeyboard() {
  await until("the prompt to have the keyboard", () => prompt().evaluate((box) => box.ownerDocument.hasFocus() && box.matches(":focus")));
  // VS Code focuses a webview again after 50 ms, which would undo the next step. Timers fire in order, so this one follows it.
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 50)));
}

/** Asks for an edit of the selection, and returns the model's request. */
export async function askEdit(instruction) {
  await code.keys("Control+Alt+k");
  return causing(() => code.answer("Edit", instruction));
}
