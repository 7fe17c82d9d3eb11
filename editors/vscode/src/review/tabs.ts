import * as vscode from "vscode";

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

/** Whether a tab is a multi-file diff of that title. The stable API gives such a tab only its label. */
export function isDiffsTab({ label, input }: vscode.Tab, title: string): boolean {
  const named = [vscode.TabInputText, vscode.TabInputTextDiff, vscode.TabInputCustom, vscode.TabInputNotebook, vscode.TabInputWebview, vscode.TabInputTerminal];
  return label.startsWith(title) && !named.some((kind) => input instanceof kind);
}
