// Selections, edits, cells and ghost text.
import assert from "node:assert/strict";
import {
  ask, askEdit, causing, chat, code, edit, finish, lastTurn, model, newChat, page, press, savedAs, topic, world,
} from "../kit/session.mjs";
import { until } from "../kit/world.mjs";

const test = topic("editor");
const chip = (name) => chat.getByRole("button", { name, exact: true, pressed: true });

test("an edit is accepted from its diff, and saved before a command", async () => {
  await edit("escape.js", world.read("forecast.js").replace(/const API_KEY.*/, "const API_KEY = process.env.KEY;"));
  await code.line("await fetch").click();
  await code.keys("End", "Shift+Home");
  (await askEdit("Escape the city")).end("```js\n  const name = encodeURIComponent(city);\n  const response = await fetch(`https://weather.example/v1/${name}`, {\n```");
  await code.diff("encodeURIComponent").waitFor();
  await page.locator(".monaco-diff-editor .view-line span[class^=mtk]:not(.mtk1)", { hasText: "const" }).first().waitFor();
  await code.screenshots("edit");
  await code.keys("Control+Alt+j");
  await (await code.acceptButton()).click();
  await code.tab("proposed edit").waitFor({ state: "detached" });
  await page.locator(".tab.active.dirty", { hasText: "escape.js" }).waitFor();

  (await ask("Look again")).tool("bash", { command: "grep -c encodeURI escape.js units.js" });
  const next = await causing(() => press(chat, "Save and run"));
  assert.match(next.body, /escape\.js:1/);
  await finish(next, "It is escaped now.");
});

test("a diff adds nothing to Problems", async () => {
  await edit("broken.json", '{\n  "a": 1\n  "b": 2\n}\n');
  const problems = page.locator('[id="status.problems"] a');
  await until("the file's error", async () => /Errors: 1\b/.test(await problems.getAttribute("aria-label")));
  await code.keys("ArrowDown", "Shift+End");
  (await askEdit("Rename it")).end('```json\n  "c": 1\n```');
  await code.diff('"c"').waitFor();
  // A second error in the file shows that the JSON server has had its turn.
  await code.keys("Control+End");
  await page.keyboard.insertText("]");
  await until("both of the file's errors alone", async () => /Errors: 2\b/.test(await problems.getAttribute("aria-label")));
  assert.equal(await page.locator(".monaco-diff-editor .squiggly-error").count(), 0);
  await press(chat, "Reject");
});

test("each selection is attached, and named in the transcript", async () => {
  await edit("words.txt", "alpha beta\ngamma\ndelta\n");
  await code.keys("Control+Shift+ArrowRight");
  await chip("words.txt:1").waitFor();
  await finish(await ask("First"), "Done.");
  await code.line("gamma").click();
  await code.keys("ArrowUp", "End", "Control+Shift+ArrowLeft");
  await chip("words.txt:1").waitFor();
  await finish(await ask("Second"), "Done.");
  assert.deepEqual(await chat.locator(".attached").allInnerTexts(), ["words.txt:1", "words.txt:1"]);
  await newChat();
  await chip("words.txt:1").waitFor();
  await code.line("delta").dblclick({ modifiers: ["Alt"], position: { x: 10, y: 5 } });
  await chip("words.txt:1-3").waitFor();
});

test("a code action answers in the chat, whose code replaces whole lines", async () => {
  await edit("lines.txt", "one\ntwo\nthree\n");
  await code.keys("Shift+ArrowDown", "Shift+ArrowDown");
  await finish(await causing(() => code.codeAction("Explain the selection")), "Or:\n\n```\nuno\ndos\n```");
  assert.deepEqual(await chat.locator(".prompt, .attached").allInnerTexts(), ["Explain this code.", "lines.txt:1-2"]);
  await press(lastTurn(), "Insert at cursor");
  await page.locator(".editor-container:focus-within .view-line", { hasText: "dos" }).waitFor();
  await savedAs("lines.txt", "uno\ndos\nthree\n");
});

test("ghost text is accepted with Tab, and the toggle keeps no key", async () => {
  assert.ok(!model.requests.some(({ url }) => url === "/local/completions"), "nothing is sent before the user turns it on");
  await edit("ghost.txt", "const");
  await code.keys("End");
  await code.status("Ghost text: manual").dblclick();
  await code.status("Ghost text: on").waitFor();
  await page.keyboard.type(" freezing =");
  await page.locator(".ghost-text-decoration, .ghost-text").first().waitFor();
  await code.keys("Tab");
  await savedAs("ghost.txt", "const freezing = toFahrenheit(0);");
  await code.status("Ghost text: on").click({ delay: 600 });
  await code.status("Ghost text: manual").waitFor();
});

test("a notebook's cell is attached, edited and inserted into", async () => {
  const cell = (source) => ({ cell_type: "code", execution_count: null, metadata: {}, outputs: [], source: [source] });
  await edit("beside.txt", "beside\n");
  await code.run("workbench.action.splitEditorRight");
  await edit("book.ipynb", JSON.stringify({ cells: [cell("first = 1"), cell("second = 2")], metadata: {}, nbformat: 4, nbformat_minor: 2 }));
  await code.line("second = 2").click();
  await code.keys("End", "Shift+Home");
  await chip("book.ipynb, cell 2:1").waitFor();
  const call = await ask("Explain");
  assert.match(call.body, /second = 2/);
  await finish(call, "```python\nsecond = 22\n```");
  await press(lastTurn(), "Insert at cursor");
  await code.line("second = 22").click();
  await code.keys("End", "Shift+Home");
  (await askEdit("Triple it")).end("```python\nsecond = 66\n```");
  await code.diff("second = 66").waitFor();
  await press(chat, "Accept");
  await code.tab("proposed edit").waitFor({ state: "detached" });
  await code.closeEditors();
  assert.deepEqual(JSON.parse(world.read("book.ipynb")).cells.map(({ source }) => source.join("")), ["first = 1", "second = 66"]);
  assert.equal(world.read("beside.txt"), "beside\n");
});
