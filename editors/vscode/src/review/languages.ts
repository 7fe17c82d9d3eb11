// VS Code's own language servers check a document of any scheme, so a diff would
// repeat its file's errors in Problems. Its sides get a language that has the same
// grammar and no server. package.json declares these, and build.mjs writes their grammars.

import * as vscode from "vscode";

export async function setLanguage(side: vscode.Uri, source: vscode.Uri): Promise<void> {
  const document = await vscode.workspace.openTextDocument(side);
  // A cell's path, or a new document's, says nothing of its language.
  const { languageId } = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === source.toString()) ?? document;
  const unchecked = `reasonix-ls-${languageId}`;
  const wanted = (await vscode.languages.getLanguages()).includes(unchecked) ? unchecked : languageId;
  if (wanted !== document.languageId) await vscode.languages.setTextDocumentLanguage(document, wanted);
}
