// A sidecar that has the user's model review changed lines and draft commit messages.

import { draftCommitMessage } from "./commit.mjs";
import { isMain, Plugin } from "./reasonix-ls.mjs";
import { findProblems } from "./review.mjs";

export function create() {
  const plugin = new Plugin();
  /** @type {Map<string, string>} The text of each open file at its last review. */
  const reviewed = new Map();
  let last = Promise.resolve("");
  /** @param {() => Promise<string>} work It waits its turn, since the host runs one model call for a plugin at a time. */
  const inTurn = (work) => (last = last.then(work, work));

  /** @type {(uri: string, options: {again: boolean}) => Promise<string>} */
  async function review(uri, { again }) {
    const document = await plugin.readDocument(uri, { changes: true });
    if (!again && reviewed.get(uri) === document.text) return "Nothing has changed since the last review.";
    const problems = document.changes.length > 0 ? await findProblems(plugin, document) : [];
    await plugin.publishDiagnostics(document, problems);
    reviewed.set(uri, document.text);
    return document.changes.length > 0 ? `Findings: ${problems.length || "none"}.` : "No line of this file has changed.";
  }

  plugin.on("ResourcesChanged", ({ uri, change, excluded }) => {
    if (change === "closed") reviewed.delete(uri);
    if (change === "saved" && !excluded && !uri.includes("/.git/")) return inTurn(() => review(uri, { again: false }));
  });
  plugin.action("review", "Review the changed lines", ({ uri }) => inTurn(() => review(needed(uri), { again: true })));
  plugin.action("commit-message", "Draft a commit message", ({ uri }) => inTurn(() => draftCommitMessage(plugin, needed(uri))));
  return plugin;
}

/** @param {string | undefined} uri */
function needed(uri) {
  if (!uri) throw new Error("Run this action from a file of the workspace.");
  return uri;
}

if (isMain(import.meta)) create().serve();
