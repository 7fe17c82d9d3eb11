import * as vscode from "vscode";
import { attachmentOf } from "../editor";
import type { Attachment } from "../messages";
import { pick, pickPaths } from "../rules/keyboard";
import { Terminals } from "./terminal";

/** What the user can attach to a prompt, beside the editor's selection. */
export class Attaching {
  private readonly terminals: Terminals;

  constructor(context: vscode.ExtensionContext, private readonly attach: (attachments: Attachment[]) => Promise<void>) {
    this.terminals = new Terminals(context);
  }

  /** Attaches what was clicked or selected in the Explorer, or else asks what to attach. */
  async choose(clicked?: unknown, selected?: unknown): Promise<void> {
    if (clicked instanceof vscode.Uri) return this.paths(Array.isArray(selected) && selected.length > 0 ? (selected as vscode.Uri[]) : [clicked]);
    const picked = await pick([
      { label: "$(terminal) The terminal's last command", description: "with its output", run: () => this.lastCommand() },
      { label: "$(selection) The terminal's selection", run: () => this.selection() },
      { label: "$(folder) A folder…", run: async () => this.paths(await pickPaths("Attach a folder", "folders")) },
      { label: "$(file) Files…", run: async () => this.paths(await pickPaths("Attach files", "files")) },
    ], { placeholder: "Attach to the next prompt", wary: true });
    await picked?.run();
  }

  async lastCommand(): Promise<void> {
    const found = await this.terminals.lastCommand();
    if (!found) throw new Error("The terminal reports no command: its last line was empty, or it has no shell integration. Select the text there, and attach the selection.");
    await this.attach([found]);
  }

  async selection(): Promise<void> {
    const found = await this.terminals.selection();
    if (!found) throw new Error("Select some text in a terminal first.");
    await this.attach([found]);
  }

  private async paths(uris: vscode.Uri[]): Promise<void> {
    if (uris.length === 0) return;
    await this.attach(await Promise.all(uris.map(async (uri) => {
      const attachment = attachmentOf(uri);
      const isFolder = (await vscode.workspace.fs.stat(uri)).type & vscode.FileType.Directory;
      return isFolder ? { ...attachment, label: `${attachment.label}/` } : attachment;
    })));
  }
}
