// What the views need from the text editor.

import * as vscode from "vscode";
import type { Attachment, CodeRequest } from "./messages";
import { focusDocument } from "./rules/keyboard";
import type { Range } from "./wire";

const cellScheme = "vscode-notebook-cell";

/** The schemes of the user's own documents: not an output panel's or a proposal's. */
export const sourceSchemes = ["file", "untitled", cellScheme];

let lastSource: vscode.TextDocument | undefined;

export function isSource({ scheme }: vscode.Uri): boolean {
  return sourceSchemes.includes(scheme);
}

/** Calls back when `sourceEditor` or its selection may have changed. */
export function watchSource(changed: () => void): vscode.Disposable {
  return vscode.Disposable.from(...[
    vscode.window.onDidChangeActiveTextEditor,
    vscode.window.onDidChangeVisibleTextEditors,
    vscode.window.onDidChangeTextEditorSelection,
    vscode.window.onDidChangeActiveNotebookEditor,
    vscode.window.onDidChangeNotebookEditorSelection,
  ].map((event) => event(() => changed())));
}

/** The editor of the file or cell that the user works in, which is the last one while a diff or a panel is in front. */
export function sourceEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor: active, activeNotebookEditor: notebook, visibleTextEditors: visible } = vscode.window;
  const showing = (document?: vscode.TextDocument): vscode.TextEditor | undefined => visible.find((editor) => editor.document === document);
  let editor;
  if (notebook && vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputNotebook) {
    editor = notebook.selection.isEmpty ? undefined : showing(notebook.notebook.cellAt(notebook.selection.start).document);
  } else if (active && isSource(active.document.uri)) {
    editor = active;
  } else {
    editor = showing(lastSource) ?? visible.find(({ document: { uri } }) => isSource(uri) && uri.scheme !== cellScheme);
  }
  lastSource = editor?.document ?? lastSource;
  return editor;
}

/** One range for all that is selected, since a request takes only one. */
export function selectedRange({ selection, selections }: vscode.TextEditor): vscode.Range {
  const ranges: vscode.Range[] = selections.filter(({ isEmpty }) => !isEmpty);
  return ranges.reduce((all, range) => all.union(range), ranges[0] ?? selection);
}

export function plainRange({ start, end }: Range): Range {
  return { start: { line: start.line, character: start.character }, end: { line: end.line, character: end.character } };
}

/** A document with a name for the user, and its range unless that is empty. */
export function attachmentOf(uri: vscode.Uri, range?: Range): Attachment {
  const cell = vscode.workspace.notebookDocuments.flatMap((notebook) => notebook.getCells())
    .find(({ document }) => document.uri.toString() === uri.toString());
  const name = uri.path.replace(/.*\//s, "") + (cell ? `, cell ${cell.index + 1}` : "");
  if (!range || (range.start.line === range.end.line && range.start.character === range.end.character)) return { label: name, uri: uri.toString() };
  const first = range.start.line + 1;
  const last = range.end.line + (range.end.character > 0 ? 1 : 0);
  return { label: last > first ? `${name}:${first}-${last}` : `${name}:${first}`, uri: uri.toString(), range: plainRange(range) };
}

export async function useCode({ type, text }: CodeRequest): Promise<void> {
  if (type === "copy") return vscode.env.clipboard.writeText(text);
  const editor = sourceEditor();
  if (!editor) throw new Error("Open a file or a cell to insert the code into.");
  const inserted = await editor.edit((edit) => {
    // A selection of whole lines ends with a line break, which a code block lacks.
    for (const range of editor.selections) edit.replace(range, !range.isEmpty && range.end.character === 0 ? `${text}\n` : text);
  });
  if (!inserted) throw new Error("The code could not be inserted.");
  if (editor.document.uri.scheme !== cellScheme) await focusDocument(editor.document, editor.viewColumn);
}
