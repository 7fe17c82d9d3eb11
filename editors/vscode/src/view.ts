import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { reporting } from "./text";

/** A side bar webview. Its state lives in the extension, which redraws each new page. */
export abstract class View<Out, In> implements vscode.WebviewViewProvider {
  private view?: vscode.WebviewView;
  private loaded = false;
  private waiting = 0;

  constructor(private readonly context: vscode.ExtensionContext, private readonly name: "chat" | "plugins") {
    const options = { webviewOptions: { retainContextWhenHidden: true } };
    context.subscriptions.push(vscode.window.registerWebviewViewProvider(`reasonix-ls.${name}View`, this, options));
  }

  /** Sends all that an empty page needs. */
  protected abstract draw(): void;
  protected abstract receive(message: In): unknown;

  resolveWebviewView(view: vscode.WebviewView): void {
    const dist = vscode.Uri.joinPath(this.context.extensionUri, "dist");
    this.view = view;
    this.loaded = false;
    view.webview.options = { enableScripts: true, enableForms: true, localResourceRoots: [dist] };
    view.webview.html = page(view.webview, dist, this.name);
    view.webview.onDidReceiveMessage((message: In | "loaded") => {
      if (message !== "loaded") return reporting(() => this.receive(message));
      this.loaded = true;
      this.draw();
    });
    view.onDidDispose(() => {
      if (this.view === view) this.view = undefined;
    });
    this.setWaiting(this.waiting);
  }

  /** Brings the view up, without taking the keyboard unless asked to. */
  async reveal(focus = false): Promise<void> {
    if (this.view && !focus) this.view.show(true);
    else await vscode.commands.executeCommand(`reasonix-ls.${this.name}View.focus`, { preserveFocus: !focus });
  }

  protected get visible(): boolean {
    return this.view?.visible ?? false;
  }

  protected post(message: Out): void {
    if (this.loaded) void this.view?.webview.postMessage(message);
  }

  /** Shows on the activity bar how many things wait for the user. */
  protected setWaiting(value: number): void {
    this.waiting = value;
    if (this.view) this.view.badge = { value, tooltip: `${value} waiting for you` };
  }
}

function page(webview: vscode.Webview, dist: vscode.Uri, name: string): string {
  const nonce = randomUUID();
  const url = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; script-src 'nonce-${nonce}'; ` +
    `style-src ${webview.cspSource}; font-src ${webview.cspSource}`;
  return `<!DOCTYPE html>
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
