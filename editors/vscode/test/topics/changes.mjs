// A chat turn's changes to files.
import assert from "node:assert/strict";
import { ask, causing, chat, code, edit, fileHolds, finish, page, press, topic, world } from "../kit/session.mjs";

const test = topic("changes");
const replace = (path, old_string, new_string) => ["edit_file", { path, old_string, new_string }];

test("one answer takes a set and the rest of its turn, which are saved without being shown", async () => {
  await edit("watching.txt", "in front\n");
  world.put("mixed.txt", "one\r\ntwo\nthree\r\n");
  (await ask("Change @mixed.txt")).tools(replace("mixed.txt", "three", "3"), ["write_file", { path: "added.txt", content: "added\n" }]);
  await chat.getByRole("button", { name: "Accept all" }).waitFor();
  await code.diff("3").waitFor();
  const next = await causing(() => press(chat, "Accept the rest of this turn"));
  assert.match(world.read("mixed.txt"), /^one\r\ntwo\r?\n3\r\n$/);
  await finish(await causing(() => next.tools(replace("added.txt", "added", "changed"))), "Done.");
  await fileHolds("added.txt", "changed\n");
  await code.tab("proposed edit").waitFor({ state: "detached" });
  assert.match(await page.locator(".tab.active").innerText(), /watching\.txt/);
});

test("a Latin-1 file keeps every byte, and the model is told why", async () => {
  world.put("accent.txt", Buffer.from("caf\xe9\nx=1\n", "latin1"));
  const call = await ask("Change @accent.txt");
  const next = await causing(() => call.tools(replace("accent.txt", "x=1", "x=2")));
  assert.match(JSON.parse(next.body).messages.at(-1).content, /encoding|UTF-8/);
  await finish(next, "It can't be done.");
  assert.equal(world.read("accent.txt", "latin1"), "caf\xe9\nx=1\n");
});
