import { once } from "node:events";
import { basename } from "node:path";
import { chromium } from "playwright-core";
import { saveForManual, saveLayouts, saveWindow, wide } from "./pictures.mjs";
import { pollEvenly } from "./polling.mjs";
import { Remote } from "./remote.mjs";
import { timeLimit, until } from "./world.mjs";

/** VS Code in a browser, as its user sees it. */
export class Workbench {
  constructor(remotes) {
    this.remotes = remotes;
  }

  async open({ address, project }) {
    this.browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });
    const context = await this.browser.newContext({ viewport: wide.window, permissions: ["clipboard-read", "clipboard-write"] });
    context.setDefaultTimeout(timeLimit);
    this.page = await context.newPage();
    pollEvenly(this.page);
    await this.load(() => this.page.goto(`http://${address}/?${new URLSearchParams({ folder: project })}`, { waitUntil: "commit" }));
  }

  /** Opens a second window, with no folder, in the same browser. */
  async another({ address }) {
    const other = new Workbench(this.remotes);
    other.page = await this.page.context().newPage();
    await other.load(() => other.page.goto(`http://${address}/?ew=true`, { waitUntil: "commit" }));
    return other;
  }

  /** Does something that loads the window, and waits until its extensions run. */
  async load(act) {
    const [[socket]] = await Promise.all([once(this.remotes, "connection", { signal: AbortSignal.timeout(6 * timeLimit) }), act()]);
    this.remote = new Remote(socket);
    await this.status("Ghost text").waitFor({ timeout: 6 * timeLimit });
  }

  /** Runs a command by its id, and waits for its end. This is for set-up: it moves no focus, and draws no palette. */
  run(command, ...args) {
    return this.remote.call("run", command, ...args);
  }

  /** Waits until a command that has just run would no longer take the next press for a double click. */
  settle() {
    return this.remote.call("settle");
  }

  /** Runs a command from the palette, as a user would. The palette opens already filtered, so no row moves under the click. */
  async command(title) {
    await this.run("workbench.action.quickOpen", `>${title}`);
    await this.pick(title);
  }

  diff(text) {
    return this.page.locator(".monaco-diff-editor .view-line", { hasText: text }).last();
  }

  /** Waits until the diff that has the keyboard takes its keys, and returns its Accept button. */
  async acceptButton() {
    const button = this.page.locator(".editor-actions").getByRole("button", { name: "Accept Edit", disabled: false });
    await button.waitFor();
    return button;
  }

  status(text) {
    return this.page.locator(".statusbar-item", { hasText: text });
  }

  toast(text) {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  /** Waits for a notification. VS Code makes no toast for one in a burst, so it may be only in the centre. */
  async notified(text) {
    if (await this.toast(text).first().waitFor({ timeout: 3000 }).then(() => true, () => false)) return;
    const bell = this.page.locator('[id="status.notifications"]');
    await bell.click();
    await this.page.locator(".notifications-center .monaco-list-row", { hasText: text }).first().waitFor();
    await bell.click();
  }

  line(text) {
    return this.page.locator(":is(.editor-instance, .notebookOverlay) .view-line", { hasText: text }).last();
  }

  async pick(text) {
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click();
  }

  /** Waits for a quick input that takes an answer. */
  step(title) {
    return this.page.locator('.quick-input-widget:not(:has([placeholder="Working…"])) .quick-input-title', { hasText: title }).waitFor();
  }

  /** Picks an item by typing its name. */
  async choose(title, label) {
    await this.step(title);
    await this.page.locator(".quick-input-box input").fill(label);
    await this.page.locator(".quick-input-list .monaco-list-row.focused", { hasText: label }).waitFor();
    await this.page.keyboard.press("Enter");
  }

  async answer(title, text) {
    await this.step(title);
    await this.page.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Answers the folder picker. It opens on the workspace's folder, and writes over what is typed until it has listed that. */
  async chooseFolder(path) {
    const listed = this.page.locator(".quick-input-list .monaco-list-row", { hasText: ".vscode" });
    await listed.waitFor();
    await this.page.locator(".quick-input-box input").fill(`${path}/`);
    await listed.waitFor({ state: "detached" });
    await this.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  }

  async openFile(path) {
    await this.remote.call("open", path);
    await this.page.locator(".editor-group-container.active .tab.active", { hasText: basename(path) }).waitFor();
    await this.page.locator(".editor-container:focus-within, .notebookOverlay:focus-within").waitFor();
  }

  tab(text) {
    return this.page.locator(".tabs-container .tab", { hasText: text });
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Saves what can be saved, and closes every editor. */
  async closeEditors() {
    if (await this.page.locator(".tab.dirty").count()) {
      await this.run("workbench.action.files.saveFiles");
      await this.page.locator(".tab.dirty").first().waitFor({ state: "detached" });
    }
    await this.run("workbench.action.closeAllEditors");
  }

  clearToasts() {
    return this.run("notifications.clearAll");
  }

  async codeAction(title) {
    // Just after a cursor move no menu may open. The key is not pressed again, since in a late menu it accepts the first entry.
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: title });
    await until(`the menu with ${title}`, async () => {
      await this.run("hideCodeActionWidget");
      await this.run("editor.action.quickFix");
      return row.waitFor({ timeout: 3000 }).then(() => true, () => false);
    });
    const focused = this.page.locator(".action-widget .monaco-list-row.focused", { hasText: title });
    await until(`the action ${title}`, async () => (await focused.count()) > 0 || this.page.keyboard.press("ArrowDown"));
    await this.page.keyboard.press("Enter");
  }

  /** The frame of the page "chat", "plugins" or "consent". */
  view(name) {
    return until(`the ${name} view`, async () => {
      for (const frame of this.page.frames()) {
        if (await frame.locator(`body#${name} main`).count().catch(() => 0)) return frame;
      }
    });
  }

  async widenSideBar(to = wide.sideBar) {
    const { x, y, width, height } = await this.page.locator(".part.sidebar").boundingBox();
    const low = y + height - 40; // below any quick input
    const toasts = this.page.locator(".notifications-toasts"); // In a narrow window they cover the edge.
    const setInert = (inert) => toasts.evaluateAll((all, inert) => all.forEach((one) => (one.inert = inert)), inert);
    await setInert(true);
    await this.page.mouse.move(x + width, low);
    await this.page.mouse.down();
    await this.page.mouse.move(x + to, low, { steps: 3 });
    await this.page.mouse.up();
    await setInert(false);
  }

  screenshot(name) {
    return saveWindow(this, name);
  }

  screenshots(name) {
    return saveLayouts(this, name);
  }

  picture(name) {
    return saveForManual(this, name);
  }
}
