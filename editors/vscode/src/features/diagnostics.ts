// reasonix/diagnostics: what the editor's other language servers report.

import { setTimeout as pause } from "node:timers/promises";
import * as vscode from "vscode";
import { isSource, plainRange } from "../editor";
import { openInBackground } from "../rules/keyboard";
import type { DiagnosticsParams, DiagnosticsResult } from "../wire";
import { open } from "./files";

/** A clean file gets no event, so only this much silence after a change means that there is nothing to report. */
const limitMs = 3000;
/** The first reports after a change may be those of the old text. */
const leastMs = 1000;
const quietMs = 300;

export class Diagnostics implements vscode.Disposable {
  private changedAt = 0;
  private reportedAt = 0;
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument((document) => this.changed(document)),
    vscode.workspace.onDidSaveTextDocument((document) => this.changed(document)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.changed(document)),
    vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      // TypeScript sends an empty list before it has looked.
      if (uris.some((uri) => isSource(uri) && vscode.languages.getDiagnostics(uri).length > 0)) this.reportedAt = Date.now();
    }),
  );

  dispose(): void {
    this.listeners.dispose();
  }

  /** Waits until the servers are quiet, and lists what they report, without the diagnostics in `own`. */
  async list({ uris }: DiagnosticsParams, own: vscode.DiagnosticCollection | undefined): Promise<DiagnosticsResult> {
    const wanted = uris?.length ? uris.map((uri) => vscode.Uri.parse(uri)) : undefined;
    for (const uri of wanted ?? []) await this.introduce(uri);
    const deadline = Date.now() + limitMs;
    while (!this.isQuiet() && Date.now() < deadline) await pause(50);
    const reported = wanted?.map((uri) => [uri, vscode.languages.getDiagnostics(uri)] as const) ?? vscode.languages.getDiagnostics();
    const items = reported.filter(([uri]) => isSource(uri)).flatMap(([uri, all]) => {
      const ours = new Set(own?.get(uri));
      return all.filter((diagnostic) => !ours.has(diagnostic)).map(({ range, severity, message, source, code }) => ({
        uri: uri.toString(),
        range: plainRange(range),
        severity: severity + 1,
        message,
        source,
        code: (typeof code === "object" ? code?.value : code)?.toString(),
      }));
    });
    return { items };
  }

  /** TypeScript checks only a file that has both a document and a tab. */
  private async introduce(uri: vscode.Uri): Promise<void> {
    const document = await open(uri).catch(() => undefined);
    if (document && uri.scheme === "file" && (await openInBackground(uri))) this.changed(document);
  }

  private changed({ uri }: vscode.TextDocument): void {
    if (isSource(uri)) this.changedAt = Date.now();
  }

  private isQuiet(): boolean {
    const now = Date.now();
    return now - this.reportedAt >= quietMs && now - this.changedAt >= (this.reportedAt > this.changedAt ? leastMs : limitMs);
  }
}
