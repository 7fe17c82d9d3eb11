import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { ask, causing, chat, code, finish, model, prompt, replacingServer, restartServer, tap, topic, world } from "../kit/session.mjs";
import { until } from "../kit/world.mjs";

const test = topic("keys");
const key = "key-typed-in-the-test-0123456789";

async function enterKey() {
  await code.command("Reasonix LS: Set API Key");
  await code.pick("local");
  await code.answer("API key for local", ` ${key} `);
  await code.notified("The key for local is saved");
}

async function chooseModel(ref) {
  await chat.getByTitle("Choose a model").click({ delay: 600 });
  await code.pick(ref);
  await chat.locator(".model", { hasText: ref }).waitFor();
}

async function keySent(text) {
  const call = await ask(text);
  await finish(call, "Done.");
  return call.authorization;
}

test("a key outlives a crash, and reaches no other provider and no file", async () => {
  await enterKey();
  await replacingServer(() => process.kill(tap.pid, "SIGKILL"));
  assert.equal(await keySent("After the crash"), `Bearer ${key}`);
  await chooseModel("other/second");
  assert.equal(await keySent("Who are you?"), undefined);
  assert.equal(model.requests.at(-1).url, "/other/chat/completions");
  await chooseModel("local/coder");
  assert.ok(!model.requests.some(({ body }) => body.includes(key)));
  assert.equal(spawnSync("grep", ["-rlF", "-D", "skip", key, world.root], { encoding: "utf8" }).stdout, "");
});

test("a key follows its provider's address, not its name", async (t) => {
  t.after(() => world.setConfig(world.config));
  await enterKey();
  world.setConfig(world.config.replace("/local", "/moved"));
  assert.equal(await keySent("At another address"), undefined);
  world.setConfig(world.config.replace('"local"', '"renamed"').replace("local/coder", "renamed/coder"));
  await until("the key to be given again", () => tap.heard.some(({ params }) => params?.arguments?.[0]?.provider === "renamed"));
  await chooseModel("renamed/coder");
  assert.equal(await keySent("Under another name"), `Bearer ${key}`);
  await code.command("Reasonix LS: Forget API Key");
  await code.pick("local");
  await code.notified("is forgotten");
  assert.equal(await keySent("With no key"), undefined);
  world.setConfig(world.config);
  await restartServer();
  await chooseModel("local/coder");
});

test("a second window's turns show here, and a key that it forgets is forgotten here", async (t) => {
  await enterKey();
  assert.equal(await keySent("Shared between windows"), `Bearer ${key}`);
  const { heard } = tap;
  const other = await code.another(world);
  t.after(async () => {
    await other.page.close();
    await restartServer();
  });
  await other.command("Reasonix LS: Chat History");
  await other.pick("Shared between windows");
  const view = await other.view("chat");
  await view.getByText("Done.").waitFor();
  await view.getByRole("textbox").fill("From the second window");
  (await causing(() => view.getByRole("textbox").press("Enter"))).end("Seen in both.");
  await view.locator(".meta", { hasText: "local/coder" }).nth(1).waitFor();
  await other.command("Reasonix LS: Forget API Key");
  await other.pick("local");
  await until("this window to withdraw the key", () => heard.some(({ params }) => params?.arguments?.[0]?.key === ""));

  await code.page.bringToFront();
  await code.page.locator(".editor-group-container").click();
  await prompt().click();
  await chat.getByText("Seen in both.").waitFor();
  assert.equal(await keySent("And now?"), undefined);
});
