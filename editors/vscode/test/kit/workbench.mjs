import { basename, join } from "node:path";
import { chromium } from "playwright-core";
import { timeLimit, until } from "./world.mjs";

/** VS Code in a browser, as its user sees it. */
export class Workbench {
  async open({ address, project }, file) {
    this.browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });
    this.page = await (await this.browser.newContext({ viewport: { width: 1280, height: 860 } })).newPage();
    this.page.setDefaultTimeout(timeLimit);
    // Without the address, the file would open as a second document.
    const payload = JSON.stringify([["openFile", `vscode-remote://${address}${join(project, file)}`]]);
    await this.page.goto(`http://${address}/?${new URLSearchParams({ folder: project, payload })}`, { timeout: 6 * timeLimit });
    await this.status("Ghost text").waitFor({ timeout: 6 * timeLimit });
  }

  /** Opens a second window, with no folder, in the same browser. */
  async another({ address }) {
    const other = new Workbench();
    other.page = await this.page.context().newPage();
    other.page.setDefaultTimeout(timeLimit);
    await other.page.goto(`http://${address}/?ew=true`, { timeout: 6 * timeLimit });
    await other.status("Ghost text").waitFor({ timeout: 6 * timeLimit });
    return other;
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

  async quickOpen(query, row) {
    await this.page.locator(".command-center-center").click();
    await this.page.locator(".quick-input-box input").fill(query);
    // The row may be on show before the list is filtered, and then it moves from under the click.
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: row }).locator(".highlight").first().waitFor();
    await this.pick(row);
  }

  command(title) {
    return this.quickOpen(`>${title}`, title);
  }

  async openFile(path) {
    await this.quickOpen(path, basename(path));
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
      await this.command("File: Save All Files");
      await until("the saves", async () => (await this.page.locator(".tab.dirty").count()) === 0);
    }
    if ((await this.tab("").count()) === 0) return;
    await this.command("View: Close All Editors");
    await until("the editors to close", async () => (await this.tab("").count()) === 0);
  }

  async clearToasts() {
    if (await this.page.locator('.notification-toast, [id="status.notifications"] .codicon-bell-dot').count()) await this.command("Notifications: Clear All Notifications");
  }

  async codeAction(title) {
    // Just after a cursor move, the key sometimes opens no menu.
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: title });
    await until(`the menu with ${title}`, async () => {
      await this.page.keyboard.press("Control+.");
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

  async widenSideBar(to = 400) {
    const { x, y, width } = await this.page.locator(".part.sidebar").boundingBox();
    await this.page.mouse.move(x + width, y + 15);
    await this.page.mouse.down();
    await this.page.mouse.move(x + to, y + 15, { steps: 3 });
    await this.page.mouse.up();
  }

  async screenshot(name) {
    if (process.env.SCREENSHOTS) await this.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  }

  /** Saves the window for the manual, with all of the side bar given to the chat. */
  async picture(name) {
    if (!process.env.SCREENSHOTS) return;
    const header = this.page.locator(".pane-header", { hasText: "Plugins" });
    await header.press("ArrowLeft");
    await (await this.view("chat")).waitForFunction("innerHeight > 600");
    await this.page.mouse.move(900, 700);
    await this.screenshot(name);
    await header.press("ArrowRight");
  }

  /** Saves the window in the light theme and in the dark one. */
  async screenshots(name) {
    if (!process.env.SCREENSHOTS) return;
    await this.clearToasts();
    for (const [theme, label] of [["light", "Light Modern"], ["dark", "Dark Modern"]]) {
      await this.command("Preferences: Color Theme");
      await this.page.getByPlaceholder("Select Color Theme").fill(label);
      await this.pick(label);
      for (const view of ["chat", "plugins"]) await (await this.view(view)).locator(`body.vscode-${theme}`).waitFor();
      await this.page.mouse.move(900, 700);
      await this.screenshot(`${name}-${theme}`);
    }
    await this.widenSideBar(220);
    await this.screenshot(`${name}-narrow`);
    await this.widenSideBar();
  }
}
