import assert from "node:assert/strict";
import { join } from "node:path";
import { ask, code, finish, panel, plugins, press, topic, world } from "../kit/session.mjs";
import { write } from "../kit/world.mjs";

const test = topic("programs");

test("hooks and servers ask first, and show their errors as text", async (t) => {
  const fail = "echo '<b>broken</b>' >&2; exit 3";
  const root = join(world.root, "hooked");
  write(join(root, "reasonix-plugin.json"), JSON.stringify({
    name: "hooked",
    hooks: { UserPromptSubmit: [{ command: fail, timeout: 60000 }] },
    mcpServers: { docs: { command: "/bin/sh", args: ["-c", fail] } },
  }));
  world.link("hooked", root);
  t.after(() => {
    world.unlink("hooked");
    return panel("hooked").waitFor({ state: "detached" });
  });
  await panel("hooked").getByText("1 hook · not agreed to").waitFor();
  await finish(await ask("Hello"), "Hi.");
  const question = plugins.locator(".card.asking", { hasText: "Let the plugin hooked run its hooks and MCP servers" });
  await question.getByText("exit 3").waitFor();
  await code.screenshot("programs-question");
  await question.getByRole("combobox").selectOption("Allow");
  await press(question, "Submit");
  await panel("hooked").getByText("1 hook", { exact: true }).waitFor();

  await finish(await ask("Again"), "Hi.");
  await panel("hooked").locator(".error", { hasText: "exit status 3: <b>broken</b>" }).waitFor();
  await panel("MCP server docs").locator(".log", { hasText: "<b>broken</b>" }).waitFor();
  assert.equal(await plugins.locator(".plugin b").count(), 0);
  await code.screenshot("programs");
});
