import assert from "node:assert/strict";
import { test } from "node:test";
import { create } from "./main.mjs";
import { FakeHost } from "./reasonix-ls.mjs";

test("asks for a short answer", async () => {
  const host = await FakeHost.start(create());
  const ruling = await host.intercept("input.receive", { text: "Why?" });
  assert.deepEqual(ruling.replacement, { text: "Why?\n\nAnswer in one sentence." });
});

test("counts words", async () => {
  const host = await FakeHost.start(create());
  host.documents.set("file:///a.txt", "one two\nthree\n");
  const result = await host.action("count-words", { uri: "file:///a.txt" });
  assert.equal(result.message, "3 words");
});
