import * as vscode from "vscode";

/** Notifications and input prompts turn `[a](command:b)` into a link, and have no escape for it. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** The status bar and quick picks draw `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs work that the user asked for, and shows its failure. */
export async function reporting(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    void vscode.window.showErrorMessage(withoutLinks(messageOf(error)));
  }
}

/** Runs one of the commands in package.json. */
export function runOwn(name: string, argument?: string): Thenable<unknown> {
  return vscode.commands.executeCommand(`reasonix-ls.${name}`, argument);
}
