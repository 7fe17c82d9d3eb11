// The commands in package.json. Their names differ from the server's, which the language client registers.

import * as vscode from "vscode";
import { showHistory } from "./chat/history";
import type { Chat } from "./chat/view";
import type { Connector } from "./connect";
import type { Keys } from "./keys/keys";
import type { Log } from "./log";
import type { PluginManager } from "./plugins/manager";
import type { Review } from "./review/review";
import type { SelectionEdits } from "./review/selection";
import { asking, pick } from "./rules/keyboard";
import { Presses } from "./rules/presses";
import type { Server } from "./server";
import { openConfig, openWalkthrough } from "./setup";
import { reporting, runOwn, withoutIcons } from "./text";

interface Parts { server: Server; chat: Chat; review: Review; edits: SelectionEdits; keys: Keys; connector: Connector; plugins: PluginManager; log: Log }
type Commands = Record<string, (argument?: unknown) => unknown>;

export function registerCommands(context: vscode.ExtensionContext, { server, chat, review, edits, keys, connector, plugins, log }: Parts): void {
  const commands: Commands = {
    openChat: () => chat.focus(),
    newChat: () => chat.startNew(),
    showHistory: () => showHistory(server, chat),
    stopAll: () => server.run("stop", {}),
    editSelection: () => edits.start(),
    acceptEdit: (diff) => review.decideDiff("accept", diff),
    rejectEdit: (diff) => review.decideDiff("reject", diff),
    reviewEdit: () => review.focus(),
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
    vscode.commands.registerCommand(`reasonix-ls.${name}`, (argument?: unknown) => presses.take(name) && reporting(() => run(argument)));
  context.subscriptions.push(
    ...Object.entries(commands).map(register),
    vscode.commands.registerCommand("reasonix-ls.ignoreKey", () => review.ignoreKey()),
  );
}

/** A menu passes its own kind of argument, which names nothing. */
function nameIn(argument: unknown): string | undefined {
  return typeof argument === "string" ? argument : undefined;
}

async function pickModel(server: Server): Promise<void> {
  const { models, model } = await server.run("status", {});
  const items = models.map(({ ref }) => ({ ref, label: withoutIcons(ref), description: ref === model ? "in use" : undefined }));
  const another = { ref: "", label: "$(add) Connect a model…", description: undefined };
  const picked = await pick([...items, another], { placeholder: "Choose a model", active: items.find(({ ref }) => ref === model) });
  if (picked) await (picked.ref ? server.run("model", { ref: picked.ref }) : runOwn("connectModel"));
}
