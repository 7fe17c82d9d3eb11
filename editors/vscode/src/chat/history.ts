import { basename } from "node:path";
import * as vscode from "vscode";
import { pick } from "../rules/keyboard";
import type { Server } from "../server";
import { withoutIcons } from "../text";
import type { Chat } from "./view";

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
  const picked = await pick(items, { placeholder: items.length > 0 ? "Resume a conversation" : "There are no conversations yet" });
  if (!picked) return;
  const { conversationId, title } = picked;
  if (!picked.button) return chat.resume(conversationId);
  const confirmed = await vscode.window.showWarningMessage("Delete this conversation?", { modal: true, detail: title }, "Delete");
  if (!confirmed) return;
  await server.run("history", { do: "delete", conversationId });
  chat.deleted(conversationId);
}

function when(time: string): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
