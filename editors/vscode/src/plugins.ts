import * as vscode from "vscode";
import { sourceEditor, useCode } from "./editor";
import type { Log } from "./log";
import type { FromPlugins, Panel, ToPlugins } from "./messages";
import { Pending } from "./pending";
import { surfaceKey, type Question, type Surface, type Values } from "./protocol";
import type { Server } from "./server";
import { runOwn, withoutLinks } from "./text";
import { View } from "./view";

type Shown = Extract<Surface, { kind: "card" | "form" }>;

/** The Plugins view: each plugin's state, cards and forms. */
export class Plugins extends View<ToPlugins, FromPlugins> {
  private readonly surfaces = new Map<string, Shown>();
  private readonly questions = new Pending<Panel, Values>(() => this.draw());
  private redraw?: NodeJS.Timeout;

  constructor(context: vscode.ExtensionContext, private readonly server: Server, private readonly log: Log) {
    super(context, "plugins");
    context.subscriptions.push(
      server.onSurface((surface) => this.publish(surface)),
      server.onEnd(() => this.surfaces.clear()),
      server.onChange(() => this.draw()),
    );
  }

  /** Shows a question as a form. */
  ask(form: Question, token: vscode.CancellationToken): Promise<Values | undefined> {
    void this.reveal();
    return this.questions.wait(form.questionId, { key: form.questionId, plugin: form.plugin ?? "reasonix-ls", form }, token);
  }

  /** A burst of changes is drawn once. */
  protected draw(): void {
    this.redraw ??= setTimeout(() => {
      this.redraw = undefined;
      const published = [...this.surfaces].map(([key, surface]): Panel =>
        ({ key, plugin: surface.plugin, ...(surface.kind === "card" ? { card: surface.payload } : { form: surface.payload }) }));
      const panels = [...this.questions.list(), ...published];
      this.setWaiting(panels.filter((panel) => "form" in panel).length);
      this.post({ plugins: this.server.status?.plugins, panels });
    }, 30);
  }

  protected receive(message: FromPlugins): unknown {
    switch (message.type) {
      case "action":
        return this.server.run("action", { plugin: message.plugin, actionId: message.actionId, args: cursor() });
      case "submit":
        return this.submit(message.key, message.values);
      case "log":
        return this.log.showPlugin(message.plugin);
      case "reload":
        return runOwn("reloadPlugins");
      case "enableSecretGuard":
        return runOwn(message.type);
      case "copy":
      case "insert":
        return useCode(message);
    }
  }

  private async submit(key: string, values?: Values): Promise<void> {
    const form = this.surfaces.get(key);
    if (form) await this.server.run("submit", { plugin: form.plugin, surfaceId: form.surfaceId, values });
    else this.questions.settle(key, values);
  }

  private publish(surface: Surface): void {
    const key = surfaceKey(surface);
    if (surface.kind === "form" && !this.surfaces.has(key) && !this.visible) {
      const text = withoutLinks(`${surface.plugin} has a form for you: ${surface.payload.title ?? surface.surfaceId}`);
      void vscode.window.showInformationMessage(text, "Open").then((open) => open && this.reveal(true));
    }
    if (surface.kind === "card" || surface.kind === "form") this.surfaces.set(key, surface);
    else if (!this.surfaces.delete(key)) return;
    this.draw();
  }
}

function cursor(): Record<string, string> | undefined {
  const editor = sourceEditor();
  if (!editor) return undefined;
  const { start, end } = editor.selection;
  return { uri: editor.document.uri.toString(), startLine: String(start.line), endLine: String(end.line) };
}
