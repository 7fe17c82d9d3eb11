import * as vscode from "vscode";
import { attachmentOf, plainRange, selectedRange, sourceEditor } from "../editor";
import { fixOfCause, type Problem } from "../fixes";
import { showProblem } from "../problems";
import type { Drafts } from "../rules/drafts";
import { askText, keyboardIsIn } from "../rules/keyboard";
import { isStopped, type Server } from "../server";
import { messageOf } from "../text";

/** Asks for an instruction, and has the model edit the selection by it. */
export class SelectionEdits {
  /** The proposal that the kept instruction led to. */
  private proposalId?: string;
  /** What would mend the last failure. */
  private remedy: Omit<Problem, "text"> = {};

  constructor(private readonly server: Server, private readonly drafts: Drafts) {
    server.onTurn(({ kind, conversationId, cause, provider }) => {
      if (kind === "error" && !conversationId) this.remedy = { fix: fixOfCause(cause), provider };
    });
    server.onProposal(({ proposalId, state }) => {
      if (proposalId === this.proposalId && (state === "accepted" || state === "rejected")) drafts.instruction = "";
    });
  }

  async start(): Promise<void> {
    const editor = sourceEditor();
    if (!editor) throw new Error("Open a file or a cell, and select the code to edit.");
    const { length } = editor.selections.filter(({ isEmpty }) => !isEmpty);
    this.proposalId = undefined;
    keyboardIsIn(undefined);
    const instruction = await askText({
      title: `Edit ${attachmentOf(editor.document.uri, selectedRange(editor)).label}`,
      prompt: `What should change?${length > 1 ? ` The ${length} selections count as one, with all that lies between them.` : ""}`,
      value: this.drafts.instruction,
      check: (text) => void (this.drafts.instruction = text),
    });
    // The selection has followed any typing since the box opened.
    if (instruction) await this.run(editor.document, selectedRange(editor), instruction);
  }

  private async run(document: vscode.TextDocument, range: vscode.Range, instruction: string): Promise<void> {
    const { version } = document;
    this.remedy = {};
    try {
      const { proposalId } = await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Reasonix LS: Editing" }, () =>
        this.server.run("edit", { uri: document.uri.toString(), range: plainRange(range), instruction, wait: true }));
      if (this.drafts.instruction.trim() !== instruction) return;
      this.proposalId = proposalId;
      if (!proposalId) this.drafts.instruction = "";
    } catch (error) {
      if (isStopped(error)) return;
      void showProblem({ text: messageOf(error), ...this.remedy }, "Retry").then((retry) =>
        retry && (document.version === version ? this.run(document, range, instruction) : vscode.commands.executeCommand("reasonix-ls.editSelection")));
    }
  }
}
