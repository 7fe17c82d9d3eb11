// The walkthrough, and the config file.

import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { runServer } from "./bootstrap";
import { focusDocument, offer } from "./rules/keyboard";
import type { Server } from "./server";
import type { Status } from "./wire";

/** Ticks the walkthrough's steps that are done. */
export function tickSteps({ plugins, problem, unusable }: Status): void {
  const guarded = plugins.some(({ name, state }) => name === "secret-guard" && state !== "disabled" && state !== "failed");
  void vscode.commands.executeCommand("setContext", "reasonix-ls.guarded", guarded);
  void vscode.commands.executeCommand("setContext", "reasonix-ls.connected", !problem && !unusable);
}

export async function openConfig(context: vscode.ExtensionContext, server: Server): Promise<void> {
  const { config } = await server.run("status", {});
  if (!existsSync(config)) await runServer(context, "doctor", "--init");
  await focusDocument(vscode.Uri.file(config));
}

export async function openWalkthrough(context: vscode.ExtensionContext): Promise<void> {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand("workbench.action.openWalkthrough", `${context.extension.id}#reasonix-ls.start`);
  // VS Code reads extensions' walkthroughs only once the page is open, and until then shows its own,
  // whose title would stay on the tab.
  await open();
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  if (tab && tab.input === undefined) await vscode.window.tabGroups.close(tab);
  await open();
}

/** VS Code opens a walkthrough only for an extension installed while it runs, so offer it once. */
export async function welcome(context: vscode.ExtensionContext): Promise<void> {
  if (context.globalState.get("welcomed")) return;
  await context.globalState.update("welcomed", true);
  const text = "Reasonix LS is installed. Connect a model, and choose whether to guard your secrets.";
  const chosen = await offer("Information", text, "Get Started");
  if (chosen) await openWalkthrough(context);
}
