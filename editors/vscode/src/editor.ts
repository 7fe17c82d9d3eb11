// What the views need from the text editor.

import * as vscode from "vscode";
import type { CodeRequest } from "./messages";
import type { Place } from "./protocol";

/** Whether a document is the user's own: not an output panel or a proposal. */
export function isSource({ scheme }: vscode.Uri): boolean {
  return ["file", "untitled"].includes(scheme);
}

/** The editor of the user's own document: not an output panel or a proposal. */
export function sourceEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors].find((editor) => editor && isSource(editor.document.uri));
}

/** The document, and the range unless that is empty. */
export function placeOf({ document, selection }: vscode.TextEditor): Place {
  const uri = document.uri.toString();
  return selection.isEmpty ? { uri } : { uri, range: plainRange(selection) };
}

export function plainRange({ start, end }: vscode.Range): NonNullable<Place["range"]> {
  return { start: { line: start.line, character: start.character }, end: { line: end.line, character: end.character } };
}

export function describeSelection({ document, selection }: vscode.TextEditor): string {
  const name = document.uri.path.replace(/.*\//s, "");
  if (selection.isEmpty) return name;
  const first = selection.start.line + 1;
  const last = selection.end.line + (selection.end.character > 0 ? 1 : 0);
  return last > first ? `${name}:${first}-${last}` : `${name}:${first}`;
}

export async function useCode({ type, text }: CodeRequest): Promise<void> {
  if (type === "copy") return vscode.env.clipboard.writeText(text);
  const editor = sourceEditor();
  if (!editor) throw new Error("Open a file to insert the code into.");
  if (!(await editor.edit((edit) => edit.replace(editor.selection, text)))) throw new Error("The code could not be inserted.");
  await vscode.window.showTextDocument(editor.document, editor.viewColumn);
}
