import { randomUUID } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import * as vscode from "vscode";
import type { FromPage } from "./messages";
import { keyboardIsIn, type Focusable } from "./rules/keyboard";
import { reporting } from "./text";

const focusLimitMs = 1000;

/** A side bar webview. Its state lives in the extension, which redraws each new page. */
export abstract class View<Out, In extends object> implements vscode.WebviewViewProvider, Focusable {
  focused = false;
  protected loaded = false;
  private view?: vscode.WebviewView;
  private waiting = 0;

  constructor(private readonly context: vscode.ExtensionContext, private readonly name: "chat" | "plugins") {
    const options = { webviewOptions: { retainContextWhenHidden: true } };
    context.subscriptions.push(vscode.window.registerWebviewViewProvider(`reasonix-ls.${name}View`, this, options));
  }

  /** Sends all that an empty page needs. */
  protected abstract draw(): void;
  protected abstract receive(message: In): unknown;
  /** The user has come to the view. */
  protected entered?(): void;

  get visible(): boolean {
    return this.view?.visible ?? false;
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.view = view;
    this.loaded = this.focused = false;
    showPage(this.context, view.webview, this.name);
    view.webview.onDidReceiveMessage((message: In | FromPage) =>
      reporting(() => (typeof message === "string" ? this.pageChanged(message) : this.receive(message))));
    view.onDidDispose(() => {
      if (this.view !== view) return;
      this.view = undefined;
      this.loaded = this.focused = false;
    });
    this.setWaiting(this.waiting);
  }

  /** Gives the view the keyboard, and resolves once its page has it. */
  async focus(): Promise<void> {
    await vscode.commands.executeCommand(`reasonix-ls.${this.name}View.focus`);
    for (const deadline = Date.now() + focusLimitMs; this.loaded && !this.focused && Date.now() < deadline;) await pause(10);
  }

  /** Brings the view up for something that the user did in an editor, and leaves the keyboard there. */
  protected async reveal(): Promise<void> {
    if (this.view) this.view.show(true);
    else await vscode.commands.executeCommand(`reasonix-ls.${this.name}View.focus`, { preserveFocus: true });
  }

  protected post(message: Out): void {
    if (this.loaded) void this.view?.webview.postMessage(message);
  }

  /** Shows on the activity bar how many things wait for the user. */
  protected setWaiting(value: number): void {
    this.waiting = value;
    if (this.view) this.view.badge = { value, tooltip: `${value} waiting for you` };
  }

  private pageChanged(change: FromPage): void {
    if (change === "loaded") {
      this.loaded = true;
      return this.draw();
    }
    this.focused = change === "focused";
    if (!this.focused) return;
    keyboardIsIn(this);
    this.entered?.();
  }
}

/** Loads one of the pages in webview/. */
export function showPage({ extensionUri }: vscode.ExtensionContext, webview: vscode.Webview, name: string): void {
  const dist = vscode.Uri.joinPath(extensionUri, "dist");
  const nonce = randomUUID();
  const url = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; script-src 'nonce-${nonce}'; ` +
    `style-src ${webview.cspSource}; font-src ${webview.cspSource}`;
  webview.options = { enableScripts: true, enableForms: true, localResourceRoots: [dist] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="${url("style.css")}">
</head>
<body id="${name}"><script nonce="${nonce}" src="${url(`${name}.js`)}"></script></body>
</html>`;
}
