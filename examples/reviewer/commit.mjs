// Drafts a commit message from the staged changes.

import { execFile } from "node:child_process";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { rangeOf } from "./reasonix-ls.mjs";
/** @import {Plugin} from "./reasonix-ls.mjs" */

const INSTRUCTIONS = "Write a commit message for this diff: a short imperative subject, a blank line, and why. Answer with the message only.";
// With these, git runs no program that the repository's config names.
const SAFE = ["-c", "core.fsmonitor=", "-c", "safe.bareRepository=explicit"];
const STAGED = ["diff", "--cached", "--no-ext-diff", "--no-textconv", "--submodule=short", "--no-renames", "--no-relative", "--no-color"];

/** @type {(plugin: Plugin, uri: string) => Promise<string>} */
export async function draftCommitMessage(plugin, uri) {
  // The folder above such a file is another checkout, with other staged changes.
  if (/\/\.git\/(worktrees|modules)\//.test(uri)) throw new Error("In a worktree or submodule, run this action from one of its own files.");
  const folder = dirname(fileURLToPath(uri.replace(/\/\.git\/.*/, "/.git")));
  const env = { ...process.env, GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };
  /** @param {string[]} args */
  const git = async (...args) => (await promisify(execFile)("git", ["-C", folder, ...SAFE, ...args], { env })).stdout;
  const top = join(folder, (await git("rev-parse", "--show-cdup")).trim());
  const sources = (await git(...STAGED, "--name-only", "-z")).split("\0").filter(Boolean).map((name) => pathToFileURL(join(top, name)).href);
  if (sources.length === 0) throw new Error("Nothing is staged; run git add first.");

  const diff = await git(...STAGED);
  const { text } = await plugin.complete([{ role: "system", content: INSTRUCTIONS }, { role: "user", content: diff }], { sources });
  const document = await plugin.readDocument(uri);
  await plugin.proposeEdit(document, "Commit message", [{ range: rangeOf(document.text, 0, 0), newText: `${text.trim()}\n` }]);
  return "The commit message waits for your review.";
}
