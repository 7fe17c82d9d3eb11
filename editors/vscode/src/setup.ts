// The walkthrough's steps, which use the server's command line.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { findServer } from "./bootstrap";
import { focusDocument, offer } from "./rules/keyboard";
import type { Server } from "./server";
import type { Plugin, Status } from "./wire";

const guard = "secret-guard";

export function hasSecretGuard({ plugins }: Status): boolean {
  return plugins.some(({ name, state }) => name === guard && state !== "disabled" && state !== "failed");
}

/** Enables the guard that is installed, and installs the bundled one if there is none or it can't run. */
export async function enableSecretGuard(context: vscode.ExtensionContext, server: Server): Promise<void> {
  const find = async (): Promise<Plugin | undefined> => (await server.run("status", {})).plugins.find(({ name }) => name === guard);
  const change = async (...args: string[]): Promise<Plugin | undefined> => {
    await cli(context, "plugin", ...args);
    // The guard's own state says more than a reload's failure does.
    await server.run("reload", {}).catch(() => undefined);
    return find();
  };
  const works = (plugin?: Plugin): boolean => plugin?.state === "running" && !plugin.error;
  let plugin = (await find()) && (await change("enable", guard).catch(() => undefined));
  // A copy outlives this version's folder, and serves the user's other editors too.
  if (!works(plugin)) plugin = await change("install", "--yes", "--replace", context.asAbsolutePath(`plugins/${guard}`));
  if (plugin?.state !== "running") throw new Error(`${guard} is installed, but does not run: ${plugin?.error ?? "see the log"}`);
  void offer("Information", `${guard} is enabled, in every editor that uses reasonix-ls.`);
}

export async function openConfig(context: vscode.ExtensionContext, server: Server): Promise<void> {
  const { config } = await server.run("status", {});
  if (!existsSync(config)) await cli(context, "doctor", "--init");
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

async function cli(context: vscode.ExtensionContext, ...args: string[]): Promise<void> {
  const { command, cwd } = await findServer(context);
  await promisify(execFile)(command, args, { cwd });
}
