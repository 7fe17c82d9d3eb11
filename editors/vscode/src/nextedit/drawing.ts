// Draws a next edit with decorations, since VS Code's own view of one is not a stable API.

import * as vscode from "vscode";

export interface Edit { range: vscode.Range; text: string }

/** New lines go in a panel beside the old ones only while those are this narrow. */
const maxPanelColumn = 60;

const added = {
  backgroundColor: new vscode.ThemeColor("diffEditor.insertedTextBackground"),
  color: new vscode.ThemeColor("editor.foreground"),
};

export class Drawing implements vscode.Disposable {
  private readonly old = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("diffEditor.removedTextBackground"),
    textDecoration: "line-through",
  });
  private readonly new = vscode.window.createTextEditorDecorationType({ after: added });
  private readonly hint = vscode.window.createTextEditorDecorationType({
    after: { color: new vscode.ThemeColor("editorGhostText.foreground"), fontStyle: "italic", margin: "0 0 0 3ch" },
  });

  /** Shows the edit in place, and a hint at the end of the cursor's line. */
  draw(editor: vscode.TextEditor, edit: Edit, hint: string): void {
    const { end } = editor.document.lineAt(editor.selection.active).range;
    editor.setDecorations(this.old, edit.range.isEmpty ? [] : [edit.range]);
    editor.setDecorations(this.new, newText(editor, edit));
    editor.setDecorations(this.hint, [{ range: new vscode.Range(end, end), renderOptions: { after: { contentText: hint } } }]);
  }

  clear(editor: vscode.TextEditor): void {
    for (const type of [this.old, this.new, this.hint]) editor.setDecorations(type, []);
  }

  dispose(): void {
    vscode.Disposable.from(this.old, this.new, this.hint).dispose();
  }
}

/** A decoration adds no rows, so several new lines go beside existing ones, or else on one line. */
function newText({ document, options }: vscode.TextEditor, { range, text }: Edit): vscode.DecorationOptions[] {
  const expand = (line: string): string => line.replaceAll("\t", " ".repeat(Number(options.tabSize)));
  const after = (at: vscode.Position, content: string, margin = 0): vscode.DecorationOptions => ({
    range: new vscode.Range(at, at),
    renderOptions: { after: { contentText: expand(content).replaceAll(" ", "\u00a0"), margin: `0 0 0 ${margin}ch` } },
  });
  const oneLine = text ? [after(range.end, text.replace(/\r?\n/g, "⏎"))] : [];
  if (!text.includes("\n")) return oneLine;

  const head = document.lineAt(range.start).text.slice(0, range.start.character);
  const rows = (head + text + document.lineAt(range.end).text.slice(range.end.character)).split(/\r?\n/).map(expand);
  if (range.start.line + rows.length > document.lineCount) return oneLine;
  const beside = rows.map((row, i) => ({ row, line: document.lineAt(range.start.line + i) }));
  const column = Math.max(...beside.map(({ line }) => expand(line.text).length));
  if (column > maxPanelColumn) return oneLine;
  const width = Math.max(...rows.map((row) => row.length));
  return beside.map(({ row, line }) => after(line.range.end, row.padEnd(width), column + 4 - expand(line.text).length));
}
