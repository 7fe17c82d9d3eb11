// Asks for the next edit after each change, and lets Tab go to it and take it.

import * as vscode from "vscode";
import { isSource } from "../editor";
import type { Server } from "../server";
import { reporting } from "../text";
import { Drawing, type Edit } from "./drawing";

/** The pause in typing after which to ask. The server waits longer before it calls a model. */
const pauseMs = 150;

type Cause = "typed" | "accepted" | "asked";

interface Offer extends Edit {
  editor: vscode.TextEditor;
  version: number;
  /** The cursor's line when the offer came. */
  from: number;
  /** The user expects it. Any other could take a Tab that was meant to indent, so that only moves the cursor. */
  expected: boolean;
}

export class NextEdits implements vscode.Disposable {
  private readonly drawing = new Drawing();
  private readonly listeners: vscode.Disposable[];
  private offer?: Offer;
  private timer?: ReturnType<typeof setTimeout>;
  private request?: vscode.CancellationTokenSource;
  private accepting = false;
  private claimed = false;

  constructor(private readonly server: Server) {
    const command = (name: string, run: () => unknown): vscode.Disposable => vscode.commands.registerCommand(`reasonix-ls.${name}`, () => reporting(run));
    this.listeners = [
      command("suggestNextEdit", () => this.ask("asked")),
      command("takeNextEdit", () => this.take()),
      command("rejectNextEdit", () => this.reject()),
      vscode.workspace.onDidChangeTextDocument((change) => this.changed(change)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => textEditor === this.offer?.editor && this.draw()),
      vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => textEditor === this.offer?.editor && this.draw()),
      vscode.window.onDidChangeActiveTextEditor(() => this.dismiss()),
      server.onEnd(() => this.dismiss()),
    ];
  }

  dispose(): void {
    this.dismiss();
    vscode.Disposable.from(this.drawing, ...this.listeners).dispose();
  }

  private changed({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): void {
    if (!contentChanges.length || document !== vscode.window.activeTextEditor?.document) return;
    this.dismiss();
    const undoOrRedo = reason !== undefined;
    const indenting = contentChanges.every(({ text }) => /^\s+$/.test(text)); // Tab may well come next.
    if (!undoOrRedo && !indenting) this.timer = setTimeout(() => void this.ask("typed").catch(() => undefined), pauseMs);
  }

  private async ask(cause: Cause): Promise<void> {
    this.dismiss();
    const editor = vscode.window.activeTextEditor;
    const settings = this.server.status?.nextEdit;
    if (!editor || !isSource(editor.document.uri)) return;
    if (cause !== "asked" && !settings?.repeat && settings?.trigger !== "auto") return;

    const { document, selection: { active } } = editor;
    const { version } = document;
    const { token } = (this.request = new vscode.CancellationTokenSource());
    const edit = await this.server.nextEdit(document, active, cause === "asked", token);
    if (!edit || token.isCancellationRequested || document.version !== version) return;
    const { start, end } = edit.range;
    const range = new vscode.Range(start.line, start.character, end.line, end.character);
    this.offer = { editor, version, range, text: edit.text, from: active.line, expected: cause !== "typed" };
    this.draw();
  }

  /** Draws the offer for where the cursor is now, or drops it if the user has moved on. */
  private draw(): void {
    const { offer } = this;
    if (!offer) return;
    if (offer.editor.selection.active.line !== offer.from && !isAtCursor(offer)) return this.dismiss();
    this.drawing.draw(offer.editor, offer, isReady(offer) ? "Tab accepts" : `Tab goes to line ${offer.range.start.line + 1}`);
    this.claimKeys();
  }

  private async take(): Promise<void> {
    const { offer } = this;
    if (this.accepting) return;
    if (!offer) return vscode.commands.executeCommand("tab"); // VS Code had yet to learn that the offer was gone.
    const { editor, range } = offer;
    const ready = isReady(offer);
    const cursor = ready ? range.end : range.start;
    editor.selection = new vscode.Selection(cursor, cursor);
    editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    if (!ready) {
      offer.expected = true;
      return this.draw();
    }
    this.accepting = true;
    try {
      await this.accept(offer);
    } finally {
      this.accepting = false;
      this.claimKeys();
    }
  }

  private async accept({ editor, range, text, version }: Offer): Promise<void> {
    this.dismiss();
    const applied = await editor.edit((builder) => (range.isEmpty ? builder.insert(range.end, text) : builder.replace(range, text)));
    if (!applied) return;
    await this.server.run("nextEditAccepted", { uri: editor.document.uri.toString() });
    if (editor.document.version === version + 1) await this.ask("accepted");
  }

  private reject(): void {
    if (this.offer) this.server.rejectNextEdit(this.offer.editor.document);
    this.dismiss();
  }

  private dismiss(): void {
    clearTimeout(this.timer);
    this.request?.cancel();
    if (this.offer) this.drawing.clear(this.offer.editor);
    this.offer = this.request = undefined;
    this.claimKeys();
  }

  /** Tab stays ours between one offer and the next, so that a quick second one indents nothing. */
  private claimKeys(): void {
    const claimed = this.offer !== undefined || this.accepting;
    if (claimed !== this.claimed) void vscode.commands.executeCommand("setContext", "reasonix-ls.nextEdit", claimed);
    this.claimed = claimed;
  }
}

function isAtCursor({ editor, range }: Offer): boolean {
  const { line } = editor.selection.active;
  const last = range.end.character === 0 && !range.isEmpty ? range.end.line - 1 : range.end.line;
  return range.start.line <= line && line <= last;
}

/** Whether Tab accepts the offer, rather than going to it. */
function isReady(offer: Offer): boolean {
  const inView = offer.editor.visibleRanges.some((visible) => visible.contains(offer.range.start));
  return isAtCursor(offer) || offer.expected && inView;
}
