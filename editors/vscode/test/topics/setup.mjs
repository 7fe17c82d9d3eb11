// Trust, the walkthrough and secret-guard.
import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { agree, ask, button, chat, code, finish, lastTurn, page, panel, press, prompt, restartServer, topic, world } from "../kit/session.mjs";

const test = topic("setup");

test("an untrusted workspace gets no tools, and its settings are ignored", async () => {
  await chat.getByText("not trusted").waitFor();
  await code.screenshots("welcome");
  const call = await ask("Read @README.md");
  assert.equal(JSON.parse(call.body).tools, undefined);
  assert.ok(call.body.includes(JSON.stringify(world.read("README.md").split("\n")[0]).slice(1, -1)));
  await finish(call, "Done.");
}, { untrusted: true });

test("trusting it applies its settings, but not its server", async () => {
  await ask("Read @README.md");
  await code.notified("README.md is withheld");
  await button(chat, "Stop").waitFor();
  await prompt().press("Escape");
  await lastTurn().getByText("Stopped").waitFor();
  assert.deepEqual(world.runsOf("planted"), []);
});

test("the walkthrough enables secret-guard, and a missing program is repaired", async () => {
  await code.command("Reasonix LS: Get Started");
  await page.locator(".getting-started-step", { hasText: "Keep secrets from the model" }).click();
  await page.locator(".getting-started-step .monaco-button", { hasText: "Enable secret-guard" }).click();
  await agree();
  await panel("secret-guard").getByText("running · required").waitFor();
  await code.notified("secret-guard was installed");

  const program = readdirSync(world.home, { recursive: true }).find((path) => path.endsWith("bin/secret-guard"));
  rmSync(join(world.home, program));
  await restartServer();
  await button(panel("secret-guard"), "Repair").waitFor();
  await code.screenshots("repair");
  await press(panel("secret-guard"), "Repair");
  await agree();
  await panel("secret-guard").getByText("running · required").waitFor();
  const call = await ask("Read @forecast.js");
  assert.match(call.body, /API_KEY = \\"\[REDACTED/);
  assert.doesNotMatch(call.body, /sk-FAKE/);
  await finish(call, "Done.");
});
