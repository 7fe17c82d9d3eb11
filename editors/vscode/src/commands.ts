// The commands in package.json. Their names differ from the server's, which the language client registers.

import * as vscode from "vscode";
import { showHistory } from "./chat/history";
import type { Chat } from "./chat/view";
import type { Keys } from "./keys/keys";
import type { Log } from "./log";
import type { Review } from "./review/review";
import type { SelectionEdits } from "./review/selection";
import { asking, pick } from "./rules/keyboard";
import { Presses } from "./rules/presses";
import type { Server } from "./server";
import { enableSecretGuard, openConfig, openWalkthrough } from "./setup";
import { reporting, withoutIcons } from "./text";

interface Parts { server: Server; chat: Chat; review: Review; edits: SelectionEdits; keys: Keys; log: Log }
type Commands = Record<string, (argument?: unknown) => unknown>;

export function registerCommands(context: vscode.ExtensionContext, { server, chat, review, edits, keys, log }: Parts): void {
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
    enterKey: async () => keys.enter(await server.run("status", {})),
    forgetKey: () => keys.forget(),
    enableSecretGuard: () => enableSecretGuard(context, server),
    openConfig: () => openConfig(context, server),
    forgetRules: () => server.run("permissions", {}),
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

async function pickModel(server: Server): Promise<void> {
  const { models, model } = await server.run("status", {});
  const items = models.map(({ ref }) => ({ ref, label: withoutIcons(ref), description: ref === model ? "in use" : undefined }));
  const picked = await pick(items, { placeholder: "Choose a model", active: items.find(({ ref }) => ref === model) });
  if (picked) await server.run("model", { ref: picked.ref });
}
