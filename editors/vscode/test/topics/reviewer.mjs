// The example plugin's diagnostics and quick fixes, which come as standard LSP.
import { fileURLToPath } from "node:url";
import { causing, code, edit, page, panel, topic, world } from "../kit/session.mjs";

const test = topic("reviewer");

const squiggle = () => page.locator(".editor-instance .squiggly-error");

/** Changes a line of a new file, and has the model find a fault in it. */
async function review(name) {
  await edit(name, "n / 0\n");
  await page.keyboard.insertText("é = ");
  const call = await causing(() => code.codeAction("reviewer: Review the changed lines"));
  call.end(JSON.stringify({ findings: [{ quote: "n / 0", severity: "error", message: "Division by zero", fix: "n / 2" }] }));
  await squiggle().waitFor();
}

test("a finding follows typing, and its quick fix mends the line", async (t) => {
  world.link("reviewer", fileURLToPath(new URL("../../../../examples/reviewer", import.meta.url)));
  t.after(() => {
    world.unlink("reviewer"); // before the next test saves these files
    return panel("reviewer").waitFor({ state: "detached" });
  });
  await panel("reviewer").getByText("running").waitFor();
  await review("half.txt");
  await code.keys("Home", "Enter", "F8");
  await page.locator(".marker-widget", { hasText: /Division by zero.*reviewer/ }).waitFor();
  await code.keys("Escape", "Control+End", "ArrowUp"); // F8 may have come before the finding had moved.
  await code.codeAction("Change to: n / 2");
  await code.line("n / 2").waitFor();
  await squiggle().waitFor({ state: "detached" });

  await review(".husky/hook.txt"); // A fix there is reviewed, outside any turn.
  await code.codeAction("Change to: n / 2");
  await code.diff("n / 2").waitFor();
  await code.keys("Control+Alt+j");
  await (await code.acceptButton()).click();
  await code.tab("proposed edit").waitFor({ state: "detached" });
  await code.line("é = n / 2").waitFor();
});
