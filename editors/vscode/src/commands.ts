// The commands in package.json. Their names differ from the server's, which the language client registers.

import * as vscode from "vscode";
import { Attaching } from "./chat/attach";
import { showHistory } from "./chat/history";
import type { Chat } from "./chat/view";
import type { Connector } from "./connect";
import { stopJob } from "./jobs";
import type { Keys } from "./keys/keys";
import type { Log } from "./log";
import { askModel } from "./models";
import type { PluginManager } from "./plugins/manager";
import type { DiffControls } from "./review/controls";
import type { SelectionEdits } from "./review/selection";
import { asking } from "./rules/keyboard";
import { Presses } from "./rules/presses";
import type { Server } from "./server";
import { openConfig, openWalkthrough } from "./setup";
import { reporting } from "./text";

interface Parts { server: Server; chat: Chat; diffs: DiffControls; edits: SelectionEdits; keys: Keys; connector: Connector; plugins: PluginManager; log: Log }
type Commands = Record<string, (...args: unknown[]) => unknown>;

export function registerCommands(context: vscode.ExtensionContext, { server, chat, diffs, edits, keys, connector, plugins, log }: Parts): void {
  const attaching = new Attaching(context, (attachments) => chat.attach(attachments));
  const commands: Commands = {
    openChat: () => chat.focus(),
    newChat: () => chat.startNew(),
    showHistory: () => showHistory(server, chat),
    stopAll: () => server.run("stop", {}),
    stopJob: () => stopJob(server),
    attach: (clicked, selected) => attaching.choose(clicked, selected),
    attachFromExplorer: (clicked, selected) => attaching.choose(clicked, selected),
    attachTerminalOutput: () => attaching.lastCommand(),
    attachTerminalSelection: () => attaching.selection(),
    editSelection: () => edits.start(),
    acceptEdit: (clicked) => diffs.decideFile("accept", clicked),
    rejectEdit: (clicked) => diffs.decideFile("reject", clicked),
    acceptHunk: () => diffs.decideHunk("accept"),
    rejectHunk: () => diffs.decideHunk("reject"),
    acceptSet: (clicked) => diffs.decideSet("accept", clicked),
    rejectSet: (clicked) => diffs.decideSet("reject", clicked),
    rejectWithReason: (clicked) => diffs.decideSet("rejectWithReason", clicked),
    reviewEdit: () => diffs.focusSet(),
    toggleGhostText: () => server.run("completion", {}),
    pickModel: () => pickModel(server),
    connectModel: () => connector.connect(),
    enterKey: (provider) => connector.enterKey(nameIn(provider)),
    forgetKey: () => keys.forget(),
    installPlugin: () => plugins.install(),
    managePlugin: (name) => plugins.manage(String(name)),
    enablePlugin: (name) => plugins.change("enable", nameIn(name)),
    disablePlugin: () => plugins.change("disable"),
    updatePlugin: () => plugins.change("update"),
    removePlugin: () => plugins.change("remove"),
    enableSecretGuard: () => plugins.change("enable", "secret-guard"),
    openConfig: () => openConfig(context, server),
    forgetRules: () => asking(() => server.run("permissions", {})),
    reloadPlugins: () => server.run("reload", {}),
    showLastRequest: () => asking(() => server.run("lastRequest", {})),
    showLog: () => log.channel.show(),
    restartServer: () => server.start(),
    getStarted: () => openWalkthrough(context),
  };
  const presses = new Presses<string>();
  const register = ([name, run]: [string, Commands[string]]): vscode.Disposable =>
    vscode.commands.registerCommand(`reasonix-ls.${name}`, (...args: unknown[]) => presses.take(name) && reporting(() => run(...args)));
  context.subscriptions.push(
    ...Object.entries(commands).map(register),
    // Each press of these counts, however fast.
    vscode.commands.registerCommand("reasonix-ls.nextChange", () => reporting(() => diffs.next())),
    vscode.commands.registerCommand("reasonix-ls.ignoreKey", () => diffs.ignoreKey()),
  );
}

/** A menu passes its own kind of argument, which names nothing. */
function nameIn(argument: unknown): string | undefined {
  return typeof argument === "string" ? argument : undefined;
}

async function pickModel(server: Server): Promise<void> {
  const ref = await askModel(server, "Choose a model");
  if (ref) await server.run("model", { ref });
}
