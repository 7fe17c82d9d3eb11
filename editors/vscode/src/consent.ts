import * as vscode from "vscode";
import type { Consent, FromConsent, FromPage } from "./messages";
import { focusPanel } from "./rules/keyboard";
import { showPage } from "./view";

/** Asks for agreement in a tab of its own, since a dialog would cut a long notice and a notification would join its lines. */
export function askConsent(context: vscode.ExtensionContext, consent: Consent, token: vscode.CancellationToken): Promise<boolean> {
  const panel = focusPanel("reasonix-ls.consent", consent.title);
  showPage(context, panel.webview, "consent");
  token.onCancellationRequested(() => void panel.dispose());
  return new Promise((resolve) => {
    panel.onDidDispose(() => resolve(false));
    panel.webview.onDidReceiveMessage((message: FromConsent | FromPage) => {
      if (message === "loaded") void panel.webview.postMessage(consent);
      if (typeof message === "string") return;
      resolve(message.agreed);
      panel.dispose();
    });
  });
}
