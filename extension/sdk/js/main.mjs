#!/usr/bin/env node
// A sidecar that asks for short answers, and counts a document's words.

import { isMain, Plugin, replace } from "./reasonix-ls.mjs";

export function create() {
  const plugin = new Plugin();

  // The manifest's runtime.intercepts must list each point that has a dot in its name.
  plugin.intercept("input.receive", ({ text = "" }) => {
    console.log("got a prompt"); // goes to the host's log
    return replace({ text: `${text}\n\nAnswer in one sentence.` });
  });

  plugin.action("count-words", "Count the words", async ({ uri = "" }) => {
    const document = await plugin.readDocument(uri);
    return `${document.text.match(/\S+/g)?.length ?? 0} words`;
  });

  return plugin;
}

if (isMain(import.meta)) create().serve();
