// A change made twice is finished with Tab.
import assert from "node:assert/strict";
import { code, edit, page, savedAs, topic } from "../kit/session.mjs";
import { until } from "../kit/world.mjs";

const test = topic("next edit");

/** The texts that decorations add to the editor. */
const drawn = () => page.locator(".editor-instance .view-line span").evaluateAll((spans) =>
  spans.map((span) => span.ownerDocument.defaultView.getComputedStyle(span, "::after").content).filter((content) => content.startsWith('"')).join(" "));
const shows = (text) => until(`${text} to be drawn`, async () => (await drawn()).includes(text));

const text = (...names) => names.map((name, i) => `${name} is ${i}\n${i === 3 ? "\n".repeat(80) : ""}`).join("");

/** Renames the first word of the first two lines, and steps past it, which closes the completion list. */
async function renameTwice() {
  for (const move of ["Control+Home", "ArrowDown"]) {
    await code.keys(move, "Home", "Control+Shift+ArrowRight");
    await page.keyboard.insertText("total");
    await code.keys("ArrowRight");
  }
}

test("Tab goes to each place and accepts it, as one undo step each", async () => {
  await edit("rename.txt", text("count", "count", "count", "count", "count"));
  await renameTwice();
  await shows("Tab goes to line 3");
  await code.screenshots("next-edit");
  await code.keys("Tab");
  await shows("Tab accepts");
  await code.keys("Tab");
  await code.line("total is 2").waitFor();
  await shows("Tab accepts");
  await code.keys("Tab");
  await shows("Tab goes to line 85");
  await code.keys("Tab");
  await shows("Tab accepts");
  await code.keys("Tab");
  await code.line("total is 4").waitFor();
  await savedAs("rename.txt", text("total", "total", "total", "total", "total"));
  await code.keys("Control+z");
  await savedAs("rename.txt", text("total", "total", "total", "total", "count"));
});

test("the completion list keeps Tab, and after Escape it indents", async () => {
  await edit("keys.txt", "count is 0\ncount is 1\ncount is 2\n");
  await renameTwice();
  await shows("Tab goes to line 3");
  await code.keys("Escape");
  await until("the offer to go", async () => !(await drawn()).includes("Tab"));
  await code.keys("Home", "Tab");
  await savedAs("keys.txt", "total is 0\n    total is 1\ncount is 2\n");

  await edit("list.txt", "count is 0\ncount is 1\ncount is 2\n");
  await renameTwice();
  await shows("Tab goes to line 3");
  await code.keys("Control+Space");
  const word = await page.locator(".suggest-widget.visible .monaco-list-row.focused .label-name").innerText();
  assert.match(await drawn(), /Tab goes/);
  await code.keys("Tab");
  await savedAs("list.txt", `total is 0\ntotal ${word}is 1\ncount is 2\n`);
});
