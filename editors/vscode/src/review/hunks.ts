// The hunks of a diff, as seen from its cursor.

import * as vscode from "vscode";
import type { Hunk, Lines, Proposal } from "../wire";
import { sameLines, sideOf, type Sides } from "./sides";

/** The hunk that has the cursor. There is none while the document's text is not the proposal's. */
export function hunkAtCursor(editor: vscode.TextEditor, proposal: Proposal): Hunk | undefined {
  const side = sideOf(editor.document.uri);
  const { line } = editor.selection.active;
  const hunk = proposal.hunks?.find((each) => {
    const start = startOf(editor, each[side]);
    // VS Code puts the cursor before or after lines that this side lacks.
    return each[side].start === each[side].end ? line === start || line === start - 1 : line >= start && line < each[side].end;
  });
  return hunk && sameLines(editor.document.getText(), proposal[side] ?? "") ? hunk : undefined;
}

/** The first hunk below the cursor. */
export function hunkAfterCursor(editor: vscode.TextEditor, proposal: Proposal): Hunk | undefined {
  const current = hunkAtCursor(editor, proposal);
  return proposal.hunks?.find((hunk) => hunk !== current && lineOf(editor, hunk) > editor.selection.active.line);
}

export function lineOf(editor: vscode.TextEditor, hunk: Hunk): number {
  return startOf(editor, hunk[sideOf(editor.document.uri)]);
}

/** Names the keys for a hunk beside the one that has the cursor. A diff shows no code lens by default. */
export function showHunkKeys(sides: Sides, onChange: vscode.Event<void>): vscode.Disposable {
  const modifier = process.platform === "darwin" ? "Ctrl+Cmd" : "Alt";
  const contentText = `${modifier}+Y accept · ${modifier}+N reject`;
  const hint = vscode.window.createTextEditorDecorationType({
    after: { contentText, color: new vscode.ThemeColor("editorCodeLens.foreground"), fontStyle: "italic", margin: "0 0 0 3ch" },
  });
  const draw = (): void => {
    for (const editor of vscode.window.visibleTextEditors) {
      const proposal = sides.proposalAt(editor.document.uri);
      if (!proposal) continue;
      const hunk = editor === vscode.window.activeTextEditor && (proposal.hunks?.length ?? 0) > 1 && hunkAtCursor(editor, proposal);
      editor.setDecorations(hint, hunk ? [editor.document.lineAt(lineOf(editor, hunk)).range] : []);
    }
  };
  return vscode.Disposable.from(hint, onChange(draw), vscode.window.onDidChangeActiveTextEditor(draw), vscode.window.onDidChangeTextEditorSelection(draw));
}

function startOf({ document }: vscode.TextEditor, { start }: Lines): number {
  return Math.min(start, document.lineCount - 1);
}
