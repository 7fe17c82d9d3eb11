// Attaching a terminal's text and a folder.
import assert from "node:assert/strict";
import { ask, button, chat, code, finish, page, promptHasKeyboard, topic, world } from "../kit/session.mjs";

const test = topic("attach");
const promptOf = ({ body }) => JSON.parse(body).messages.at(-1).content;
const clipboard = () => page.evaluate("navigator.clipboard.readText()");

async function openTerminal(t) {
  await code.run("workbench.action.terminal.new");
  t.after(() => code.run("workbench.action.terminal.killAll"));
  await page.locator(".terminal-command-decoration").first().waitFor();
  await page.locator(".terminal-wrapper.active .xterm.focus").waitFor();
}

/** Runs a command that fails, and waits for the terminal's mark of that. */
async function fail(command) {
  const marks = page.locator(".terminal-command-decoration.error:visible");
  const before = await marks.count();
  await page.keyboard.insertText(`${command}; false`);
  await code.keys("Enter");
  await marks.nth(before).waitFor();
}

async function attach(what) {
  await button(chat, "Attach").dblclick({ delay: 100 });
  await page.getByPlaceholder("Attach to the next prompt").fill(what);
  await page.locator(".quick-input-list .monaco-list-row.focused", { hasText: what }).waitFor();
  await code.keys("Enter");
}

test("a terminal's output and a folder are attached", async (t) => {
  world.put("notes/inside.txt", "inside\n");
  await openTerminal(t);
  await fail("printf 'wait\\r\\033[31m%s\\033[0m\\n' red-$((6*7))");
  await attach("last command");
  await button(chat, "Remove terminal output").waitFor();
  await promptHasKeyboard();

  await code.settle();
  await attach("folder");
  await code.chooseFolder(`${world.project}/notes`);
  await button(chat, "Remove notes/").waitFor();
  await code.screenshots("attached");
  const call = await ask("Why?");
  assert.match(promptOf(call), /; false\nred-42\n```/);
  assert.match(promptOf(call), /inside\.txt/);
  await finish(call, "Because.");
  assert.deepEqual(await chat.locator(".attached .chip").allInnerTexts(), ["terminal output", "notes/"]);
});

test("a command that ends before the extension hears of it keeps its output, and the clipboard its text", async (t) => {
  await openTerminal(t);
  await page.evaluate("navigator.clipboard.writeText('copied earlier')");
  await code.remote.whileStopped(() => fail("echo quick-$((6*7))"));
  await code.run("workbench.action.terminal.selectAll"); // Its answer follows the news of the command.
  await code.run("reasonix-ls.attachTerminalOutput");
  await code.run("reasonix-ls.attachTerminalSelection");
  await button(chat, "Remove terminal selection").waitFor();
  assert.equal(await clipboard(), "copied earlier");
  const call = await ask("Why?");
  assert.match(promptOf(call), /terminal output:\n.*\n\$ echo .*; false\nquick-42\n```/);
  assert.match(promptOf(call), /terminal selection:[^]*\nquick-42\n/);
  await finish(call, "Because.");
});
