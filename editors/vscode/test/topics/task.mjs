// A whole task, with VS Code's TypeScript server and real tests.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ask, button, causing, chat, code, edit, finish, lastTurn, page, press, topic, world } from "../kit/session.mjs";
import { until } from "../kit/world.mjs";

const test = topic("task");
const replace = (name, old_string, new_string) => ["edit_file", { path: `wind/${name}`, old_string, new_string }];
const runTests = ["bash", { command: "node --test wind/report.test.mjs" }];
const plan = (...states) =>
  ["todo_write", { todos: ["Add a unit to the report", "Run the tests"].map((content, index) => ({ content, status: states[index] })) }];
const bytes = () => Object.fromEntries(readdirSync(join(world.project, "wind")).map((name) => [name, world.read(`wind/${name}`, "latin1")]));
const told = ({ body }) => JSON.stringify(JSON.parse(body).messages.slice(-6));

const project = {
  "package.json": '{ "type": "module" }\n',
  "tsconfig.json": '{ "compilerOptions": { "strict": true, "noEmit": true, "module": "nodenext", "checkJs": true }, "include": ["*.js"] }\n',
  "speed.js": "/** @param {number} kmh */\r\nexport function format(kmh) {\r\n  return `${Math.round(kmh)} km/h`;\r\n}\r\n",
  "report.test.mjs": 'import assert from "node:assert";\nimport { report } from "./report.js";\n\nassert.equal(report("Oslo", 37), "Oslo: 37 km/h");',
};
const report = 'import { format } from "./speed.js";\n\nexport function report(city = "", kmh = 0) {\n  return `${city}: ${format(kmh)}`;\n}\n';

test("four files, a new error, failing tests and a fix take two answers, and one undo restores every byte", async () => {
  for (const [name, text] of Object.entries(project)) world.put(`wind/${name}`, text);
  await edit("wind/report.js", report);
  // The user's own work, whose passing error also shows that TypeScript has started.
  await code.keys("Control+End");
  await page.keyboard.insertText("export const calm = 1 + missing;");
  await page.locator(".squiggly-error").first().waitFor({ timeout: 90_000 });
  await code.keys(..."+ missing; ".split("").map(() => "Backspace"));
  await page.keyboard.insertText(";");
  await page.locator(".squiggly-error").waitFor({ state: "detached" });
  await code.keys("Control+s");
  await until("the save", () => world.read("wind/report.js").endsWith("= 1;"));
  const before = bytes();

  let call = await ask("Let the wind report use knots too");
  call = await causing(() => call.tools(...["speed.js", "report.js", "report.test.mjs"].map((name) => ["read_file", { path: `wind/${name}` }])));
  call.say("I'll add a unit, and pass it down to `format`.");
  call.tools(
    plan("in_progress", "pending"),
    ["write_file", { path: "wind/units.js", content: '/** @type {Record<string, number>} */\nexport const perKmh = { "km/h": 1, knots: 0.54 };\n' }],
    replace("speed.js", "/** @param {number} kmh */\nexport function format(kmh)",
      'import { perKmh } from "./units.js";\n\n/**\n * @param {number} kmh\n * @param {string} unit\n */\nexport function format(kmh, unit)'),
    replace("speed.js", "(kmh)} km/h", "(kmh * perKmh[unit])} ${unit}"),
    replace("report.js", "kmh = 0)", 'kmh = 0, unit = "km/h")'),
    replace("report.test.mjs", '37), "Oslo: 37 km/h"', '37, "knots"), "Oslo: 20 knots"'));
  await press(chat, "4 files to review");
  await code.diff("20 knots").waitFor();
  await code.picture("vscode");

  call = await causing(() => button(chat, "Accept the rest of this turn").dblclick({ delay: 100 }));
  assert.match(told(call), /report\.js.*Expected 2 arguments/);
  call.tools(runTests);
  call = await causing(() => chat.getByRole("button", { name: "Always allow" }).first().click());
  assert.match(told(call), /NaN undefined/);
  call.say("`report` does not pass the unit on.");
  call = await causing(() => call.tools(replace("report.js", "format(kmh)", "format(kmh, unit)"), runTests, plan("completed", "completed")));
  assert.match(told(call), /pass 1.*fail 0/);
  await finish(call, "The report now takes a unit, and the tests pass.");
  assert.equal(await lastTurn().locator(".files .file").count(), 4);
  assert.equal(Object.entries(bytes()).filter(([name, text]) => before[name] !== text).length, 4);
  await code.picture("vscode-done");
  await code.screenshots("done");

  await button(lastTurn(), "Undo").dblclick({ delay: 100 });
  await lastTurn().getByText("Undone").waitFor();
  assert.deepEqual(bytes(), before);
  await code.screenshots("task-undone");
  assert.equal(await code.toast("Nothing was undone").count(), 0);
});
