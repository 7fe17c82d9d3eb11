import { basename } from "node:path";
import * as vscode from "vscode";
import type { Chat } from "./chat";
import type { Server } from "./server";
import { reporting, withoutIcons } from "./text";

/** Lets the user resume or delete a stored conversation. */
export async function showHistory(server: Server, chat: Chat): Promise<void> {
  const conversations = (await server.run("history", { do: "list" }))?.conversations ?? [];
  const items = conversations.map(({ conversationId, title, root, updated }) => ({
    conversationId,
    title,
    label: withoutIcons(title),
    description: withoutIcons([basename(root), when(updated)].filter(Boolean).join(" · ")),
    buttons: [{ iconPath: new vscode.ThemeIcon("trash"), tooltip: "Delete" }],
  }));
  const picker = vscode.window.createQuickPick<(typeof items)[number]>();
  picker.items = items;
  picker.placeholder = items.length > 0 ? "Resume a conversation" : "There are no conversations yet";
  picker.matchOnDescription = true;
  picker.onDidHide(() => picker.dispose());
  picker.onDidAccept(() => {
    const [item] = picker.selectedItems;
    picker.hide();
    if (item) void reporting(() => chat.resume(item.conversationId));
  });
  picker.onDidTriggerItemButton(({ item: { conversationId, title } }) => reporting(async () => {
    picker.hide();
    if (!(await vscode.window.showWarningMessage("Delete this conversation?", { modal: true, detail: title }, "Delete"))) return;
    await server.run("history", { do: "delete", conversationId });
    chat.deleted(conversationId);
  }));
  picker.show();
}

function when(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
