// The first rule: nothing that arrives by itself takes the keyboard or moves the cursor.

import * as vscode from "vscode";

/** Gives a file a tab behind those of the first group, unless it has one. */
export async function openInBackground(uri: vscode.Uri): Promise<boolean> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  if (tabs.some(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString())) return false;
  // Without `background`, the file would replace the one in front, even with `preserveFocus`.
  await vscode.commands.executeCommand("vscode.open", uri, { background: true, preview: false, preserveFocus: true, viewColumn: vscode.ViewColumn.One });
  return true;
}
