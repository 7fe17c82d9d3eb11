// Ghost text in a notebook, and from a server that lacks it.
import { button, code, edit, page, topic, world } from "../kit/session.mjs";

const test = topic("ghost");

async function toggle(state) {
  await code.run("reasonix-ls.toggleGhostText");
  await code.status(`Ghost text: ${state}`).waitFor();
}

test("it shows in a notebook's cell, and a 404 leads to the config", async (t) => {
  t.after(() => world.setConfig(world.config));
  const cells = [{ cell_type: "code", execution_count: null, metadata: {}, outputs: [], source: ["const"] }];
  await edit("ghost.ipynb", JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 2 }));
  await toggle("on");
  await code.line("const").click();
  await code.keys("End");
  await page.keyboard.type(" freezing =");
  await page.locator(".notebookOverlay").locator(".ghost-text-decoration, .ghost-text").first().waitFor();
  await code.keys("Tab");
  await page.locator(".ghost-text-decoration, .ghost-text").first().waitFor({ state: "detached" });
  await code.line("toFahrenheit(0);").waitFor();

  world.setConfig(world.config.replace("/local", "/absent"));
  await edit("ghost-404.txt", "");
  await page.keyboard.type("const boiling =", { delay: 50 });
  await code.status("Ghost text").locator(".codicon-warning").waitFor();
  await code.status("Ghost text").dblclick();
  await button(code.toast("404"), "Open config.toml").click({ delay: 600 });
  await code.tab("config.toml").waitFor();
  await toggle("manual");
});
