// A server that can't work, and the way out.
import assert from "node:assert/strict";
import { join } from "node:path";
import { chat, code, lastTurn, press, promptHolds, replacingServer, send, setServerPath, topic, world } from "../kit/session.mjs";

const test = topic("server");
const banner = () => chat.locator(".banner");

test("a broken config shows in the status bar, with a button that opens it", async () => {
  world.setConfig("default_model = \n");
  await code.status("Reasonix").locator(".codicon-warning").waitFor();
  await press(banner(), "Open config.toml");
  await code.tab("config.toml").waitFor();
  world.setConfig(world.config);
  await banner().waitFor({ state: "hidden" });
});

test("restarts are bounded, and a missing server gives one message with its path", async (t) => {
  t.after(() => replacingServer(() => setServerPath(world.tapped)));
  await setServerPath(world.script("crashing", "exit 1"));
  await code.toast("ended 5 times").waitFor();
  await banner().getByText("was not restarted").waitFor();
  assert.equal(await code.toast("").count(), 1);
  await code.clearToasts();

  const missing = join(world.root, "missing");
  await setServerPath(missing);
  await code.toast(`${missing} does not exist`).waitFor();
  await banner().getByText(missing).waitFor();
  await send("Anyone there?");
  await lastTurn().getByText(missing).waitFor();
  await promptHolds("Anyone there?");
  assert.equal(await code.toast("").count(), 1);
  assert.equal(world.runsOf("crashing").length, 5);
});
