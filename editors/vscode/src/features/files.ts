// reasonix/files, and the checks around the server's edits.

import { isUtf8 } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import { setTimeout as pause } from "node:timers/promises";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { sameLines } from "../review/sides";
import { openInBackground } from "../rules/keyboard";
import { messageOf } from "../text";
import type { FilesParams, FilesResult } from "../wire";

const reloadLimitMs = 3000;

/** Loads, saves or reloads each file, and lists those for which that failed. */
export async function files({ do: verb, uris }: FilesParams): Promise<FilesResult> {
  const act = new Map([["load", load], ["save", save], ["reload", reload]]).get(verb);
  if (!act) throw new lsp.ResponseError(lsp.ErrorCodes.InvalidParams, "do is load, save or reload");
  const outcomes = await Promise.all(uris.map(async (uri) => {
    try {
      await act(vscode.Uri.parse(uri, true));
      return [];
    } catch (error) {
      return [{ uri, why: messageOf(error) }];
    }
  }));
  const failed = outcomes.flat();
  return failed.length > 0 ? { failed } : {};
}

/** Applies one of the server's edits, unless saving its result would damage a file. */
export async function applyEdit(
  { edit }: lsp.ApplyWorkspaceEditParams,
  apply: () => Promise<lsp.ApplyWorkspaceEditResult>,
): Promise<lsp.ApplyWorkspaceEditResult> {
  const edited = (edit.documentChanges ?? []).flatMap((change) => ("textDocument" in change ? [change.textDocument.uri] : []));
  const uris = [...edited, ...Object.keys(edit.changes ?? {})].map((uri) => vscode.Uri.parse(uri)).filter(({ scheme }) => scheme === "file");
  try {
    for (const uri of uris) {
      if (await exists(uri)) await checkEncoding(await vscode.workspace.openTextDocument(uri));
    }
  } catch (error) {
    return { applied: false, failureReason: messageOf(error) };
  }
  const result = await apply();
  // Saved at once, a file would get no tab, and TypeScript would not check it.
  for (const uri of result.applied ? uris : []) {
    if (await exists(uri)) await openInBackground(uri);
  }
  return result;
}

/** Opens a file's document without showing it. */
export async function open(uri: vscode.Uri): Promise<vscode.TextDocument> {
  const document = loaded(uri);
  if (document?.isDirty || (document && uri.scheme !== "file")) return document;
  if (uri.scheme !== "file" || !(await exists(uri))) throw new Error("it does not exist");
  return vscode.workspace.openTextDocument(uri);
}

async function load(uri: vscode.Uri): Promise<void> {
  await checkEncoding(await open(uri));
}

async function save(uri: vscode.Uri): Promise<void> {
  const document = loaded(uri);
  if (!document?.isDirty) return;
  // Save As would take the keyboard, and saving a cell would save all that its notebook holds.
  if (uri.scheme !== "file") throw new Error("it is not a file of its own");
  await checkEncoding(document);
  if (!(await document.save())) throw new Error("VS Code could not save it");
}

/** VS Code rereads a file when its watcher reports a change, and has no call that makes it do so. */
async function reload(uri: vscode.Uri): Promise<void> {
  const document = loaded(uri);
  if (!document || uri.scheme !== "file") return;
  const { version } = document;
  if (!(await exists(uri))) throw new Error("it does not exist");
  const disk = new TextDecoder().decode(await readFile(uri.fsPath));
  const deadline = Date.now() + reloadLimitMs;
  for (; !document.isDirty; await pause(50)) {
    if (document.isClosed || document.version !== version || shows(document, disk)) return;
    if (Date.now() > deadline) throw new Error("VS Code has not reread it; run File: Revert File there");
  }
  throw new Error("it has unsaved text");
}

/** Throws if the document has U+FFFD where the file has other bytes, which a save would overwrite. */
async function checkEncoding(document: vscode.TextDocument): Promise<void> {
  if (document.uri.scheme !== "file" || !document.getText().includes("\ufffd") || !(await exists(document.uri))) return;
  const bytes = await readFile(document.uri.fsPath);
  if (isUtf8(bytes) && (document.isDirty || bytes.includes("\ufffd"))) return;
  throw new Error("VS Code reads it in the wrong encoding (UTF-8, unless files.encoding names another), so saving would damage it; " +
    "run Change File Encoding there, and choose Reopen with Encoding");
}

function loaded(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
}

function exists(uri: vscode.Uri): Promise<boolean> {
  return stat(uri.fsPath).then((file) => file.isFile(), () => false);
}

/** Whether a document is as VS Code would read a file, which it gives one of the file's kinds of line end. */
function shows(document: vscode.TextDocument, file: string): boolean {
  const kind = document.eol === vscode.EndOfLine.CRLF ? /\r/ : /(?<!\r)\n/;
  return sameLines(document.getText(), file) && (document.lineCount === 1 || kind.test(file));
}
