import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { focusDiff, focusDiffs, type Diff } from "../rules/keyboard";
import type { Server } from "../server";
import type { ChangesArgs, FileChange } from "../wire";
import { setLanguage } from "./languages";
import { allTabs, isDiffsTab } from "./tabs";

const scheme = "reasonix-ls-change";
const title = "Changes of a turn";

/** Shows what a turn has changed, in diffs that can't be typed in. */
export class TurnChanges implements vscode.TextDocumentContentProvider {
  /** Those of the latest diff. VS Code holds the texts of an open one. */
  private readonly texts = new Map<string, string>();

  constructor(context: vscode.ExtensionContext, private readonly server: Server) {
    context.subscriptions.push(vscode.workspace.registerTextDocumentContentProvider(scheme, this));
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.toString()) ?? "";
  }

  /** Opens the diff of the file `uri`, or else of all. */
  async show(turn: ChangesArgs, uri?: string): Promise<void> {
    const { files } = await this.server.run("changes", { ...turn, texts: true });
    this.texts.clear();
    const [first, ...more] = await Promise.all(files.filter((file) => !uri || file.uri === uri).map((file) => this.prepare(file)));
    if (!first) throw new Error("Those changes were undone, or are no longer kept.");
    if (more.length === 0) return focusDiff(first, vscode.ViewColumn.Active);
    await vscode.window.tabGroups.close(allTabs().filter((tab) => isDiffsTab(tab, title)), true);
    await focusDiffs(title, [first, ...more]);
  }

  private async prepare({ uri, name, fromName, change, before = "", after = "" }: FileChange): Promise<Diff> {
    const query = randomUUID();
    const side = async (authority: string, path: string, text: string): Promise<vscode.Uri> => {
      const made = vscode.Uri.from({ scheme, authority, path: path.replace(/^\/*/, "/"), query });
      this.texts.set(made.toString(), text);
      await setLanguage(made, vscode.Uri.parse(uri));
      return made;
    };
    const [original, proposed] = await Promise.all([side("before", fromName ?? name, before), side("after", name, after)]);
    return { original, proposed, change, title: `${name} (${change} by a turn)` };
  }
}
