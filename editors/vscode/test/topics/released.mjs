// The released extension against today's server, and the upgrade from it.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ask, causing, chat, code, edit, findViews, finish, press, replacingServer, tap, topic, useEmptyHome, world } from "../kit/session.mjs";

const test = topic("released");
const commit = "fb8c62f";
const repository = fileURLToPath(new URL("../../../..", import.meta.url));

/** Builds the released extension with today's packages, and returns its folder. */
function buildReleased() {
  const root = join(world.root, "released");
  const folder = join(root, "editors/vscode");
  mkdirSync(root);
  execFileSync("git", ["-C", repository, "archive", "-o", join(root, "source.tar"), commit, "editors/vscode"]);
  execFileSync("tar", ["xf", "source.tar"], { cwd: root });
  symlinkSync(join(repository, "editors/vscode/node_modules"), join(folder, "node_modules"));
  execFileSync(process.execPath, ["build.mjs"], { cwd: folder });
  return folder;
}

function copyExtension(from, to) {
  for (const name of ["package.json", "dist"]) cpSync(join(from, name), join(to, name), { recursive: true });
}

/** Puts another extension around the installed server, and reloads the window. */
async function switchTo(folder) {
  copyExtension(folder, world.extension);
  // VS Code keeps the manifests that it has read until this file changes.
  utimesSync(join(world.extension, "../extensions.json"), new Date(), new Date());
  await replacingServer(() => code.load(() => code.page.reload({ waitUntil: "commit" })));
  await code.run("reasonix-ls.openChat");
  await findViews();
  return tap.heard.find(({ method }) => method === "initialize").params.capabilities.experimental.reasonixFeatures;
}

test("its extension chats, reviews and approves, and its key outlives the upgrade", async (t) => {
  if (spawnSync("git", ["-C", repository, "cat-file", "-e", `${commit}^{commit}`]).status !== 0) {
    assert.notEqual(process.env.CI, "true", `this checkout lacks the commit ${commit}, and CI=true allows no skip`);
    return t.skip(`this checkout lacks the commit ${commit}; clone it with its whole history`);
  }
  const key = "key-of-the-released-extension-0123456789";
  const today = join(world.root, "today");
  copyExtension(world.extension, today);
  await useEmptyHome(t, world.config.replace('"local"', '"earlier"').replace("/local", "/earlier").replace("local/coder", "earlier/coder"));
  try {
    assert.equal(await switchTo(buildReleased()), undefined);
    await code.command("Reasonix LS: Set API Key");
    await code.pick("earlier");
    await code.answer("API key for earlier", key);
    await code.notified("The key for earlier is saved");

    await edit("released.txt", "old text\n");
    const call = await ask("Change it");
    assert.equal(call.authorization, `Bearer ${key}`);
    (await causing(() => call.tool("read_file", { path: "released.txt" }))).tool("edit_file", { path: "released.txt", old_string: "old", new_string: "new" });
    await code.diff("new text").waitFor();
    (await causing(() => press(chat, "Accept"))).tool("bash", { command: "tr a-z A-Z <released.txt" });
    const last = await causing(() => press(chat, "Save and run"));
    assert.match(last.body, /NEW TEXT/);
    last.end("It is changed.");
    await chat.getByText("It is changed.").waitFor();
  } finally {
    assert.ok(await switchTo(today));
  }
  const call = await ask("After the upgrade");
  assert.equal(call.authorization, `Bearer ${key}`);
  await finish(call, "Done.");
});
