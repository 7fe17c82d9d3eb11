// The walkthrough's steps, which use the server's command line.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { findServer } from "./bootstrap";
import type { Server } from "./server";

const guard = "secret-guard";

export function isGuarded(server: Server): boolean {
  return server.status?.plugins.some(({ name, state }) => name === guard && state !== "disabled") ?? false;
}

export async function enableSecretGuard(context: vscode.ExtensionContext, server: Server): Promise<void> {
  const installed = (await server.run("status", {})).plugins.some(({ name }) => name === guard);
  // A copy outlives this version's folder, and serves the user's other editors too.
  const args = installed ? ["enable", guard] : ["install", "--yes", context.asAbsolutePath(`plugins/${guard}`)];
  await cli(context, "plugin", ...args);
  await server.run("reload", {});
  void vscode.window.showInformationMessage(`${guard} is enabled, in every editor that uses reasonix-ls.`);
}

export async function openConfig(context: vscode.ExtensionContext, server: Server): Promise<void> {
  const { config } = await server.run("status", {});
  if (!existsSync(config)) await cli(context, "doctor", "--init");
  await vscode.window.showTextDocument(vscode.Uri.file(config));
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
  if (await vscode.window.showInformationMessage(text, "Get Started")) await openWalkthrough(context);
}

async function cli(context: vscode.ExtensionContext, ...args: string[]): Promise<void> {
  const { command, cwd } = await findServer(context);
  await promisify(execFile)(command, args, { cwd });
}
