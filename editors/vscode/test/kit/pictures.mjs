// Pictures of the window, which are taken only with SCREENSHOTS=FOLDER.
import { join } from "node:path";
import { until } from "./world.mjs";

const folder = process.env.SCREENSHOTS;
const themes = { dark: "Dark Modern", light: "Light Modern" };
export const wide = { window: { width: 1280, height: 860 }, sideBar: 400 };
const narrow = { window: { width: 800, height: 700 }, sideBar: 220 };

const holds = (frame, expression) => until(expression, () => frame.evaluate(expression));

/** A button that has just moved is dimmed for a moment. */
async function buttonsReady(code, views) {
  for (const name of views) await holds(await code.view(name), '!document.querySelector("button[aria-disabled=true]")');
}

export async function saveWindow({ page }, name) {
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
}

/** Saves the window in the light theme and the dark one, narrow and wide. */
export async function saveLayouts(code, name) {
  if (!folder) return;
  const chat = await code.view("chat");
  for (const theme of ["light", "dark"]) {
    await code.remote.call("configure", "workbench.colorTheme", themes[theme]);
    await chat.locator(`body.vscode-${theme}`).waitFor();
    for (const [size, { window, sideBar }] of Object.entries({ narrow, wide })) {
      await code.page.setViewportSize(window);
      await holds(code.page, `document.querySelector(".part.statusbar").offsetWidth === ${window.width}`);
      await code.widenSideBar(sideBar);
      await holds(chat, `Math.abs(innerWidth - ${sideBar}) < 10`);
      await code.page.mouse.move(window.width - 100, 5);
      await buttonsReady(code, ["chat", "plugins"]);
      await saveWindow(code, `${name}-${theme}-${size}`);
    }
  }
}

/** Saves the window with all of the side bar given to the chat. */
export async function saveForManual(code, name) {
  if (!folder) return;
  const header = code.page.locator(".pane-header", { hasText: "Plugins" });
  await header.press("ArrowLeft");
  await holds(await code.view("chat"), "innerHeight > 600");
  await code.clearToasts();
  await code.page.mouse.move(900, 700);
  await buttonsReady(code, ["chat"]);
  await saveWindow(code, name);
  await header.press("ArrowRight");
}
