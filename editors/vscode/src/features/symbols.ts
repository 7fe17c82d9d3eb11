// reasonix/symbols: definitions, references, hovers and search, from the editor's other language servers.

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { plainRange } from "../editor";
import type { SymbolItem, SymbolsParams, SymbolsResult } from "../wire";
import { open } from "./files";

export async function symbols(params: SymbolsParams): Promise<SymbolsResult> {
  return { items: await find(params) };
}

async function find({ kind, query = "", uri: file, position }: SymbolsParams): Promise<SymbolItem[]> {
  if (kind === "search") {
    const found = await provided<vscode.SymbolInformation>("WorkspaceSymbol", query);
    return found.map(({ location, name }) => item(location.uri, location.range, name));
  }
  if (!file || !position) throw new lsp.ResponseError(lsp.ErrorCodes.InvalidParams, "give a uri and a position");
  const { uri } = await open(vscode.Uri.parse(file, true));
  const at = new vscode.Position(position.line, position.character);
  if (kind === "hover") {
    return (await provided<vscode.Hover>("Hover", uri, at)).map(({ range, contents }) =>
      item(uri, range ?? new vscode.Range(at, at), contents.map((part) => (typeof part === "string" ? part : part.value)).join("\n\n").trim()));
  }
  if (kind !== "definition" && kind !== "references") throw new lsp.ResponseError(lsp.ErrorCodes.InvalidParams, "no such kind");
  const places = await provided<vscode.Location | vscode.LocationLink>(kind === "definition" ? "Definition" : "Reference", uri, at);
  return places.map((place) => ("targetUri" in place ? item(place.targetUri, place.targetSelectionRange ?? place.targetRange) : item(place.uri, place.range)));
}

async function provided<T>(provider: string, ...args: unknown[]): Promise<T[]> {
  return (await vscode.commands.executeCommand<T[] | undefined>(`vscode.execute${provider}Provider`, ...args)) ?? [];
}

function item(uri: vscode.Uri, range: vscode.Range, text?: string): SymbolItem {
  return { uri: uri.toString(), range: plainRange(range), text };
}
