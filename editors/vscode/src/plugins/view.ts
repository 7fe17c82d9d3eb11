import type * as vscode from "vscode";
import { selectedRange, sourceEditor, useCode } from "../editor";
import type { Log } from "../log";
import type { CardPanel, FromPlugins, ToPlugins } from "../messages";
import { surfaceKey } from "../protocol";
import type { Drafts } from "../rules/drafts";
import { offer } from "../rules/keyboard";
import type { Server } from "../server";
import { runOwn } from "../text";
import { View } from "../view";
import type { Card, Form, Question, Surface, Values } from "../wire";
import type { Bundled } from "./bundled";
import { Forms } from "./forms";

/** The Plugins view: each plugin's state, cards and forms. */
export class Plugins extends View<ToPlugins, FromPlugins> {
  private readonly cards = new Map<string, CardPanel>();
  private readonly forms: Forms;
  /** The function that withdraws each published form. */
  private readonly published = new Map<string, () => void>();
  private redraw?: NodeJS.Timeout;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly log: Log,
    private readonly bundled: Bundled,
    drafts: Drafts,
  ) {
    super(context, "plugins");
    this.forms = new Forms(drafts, () => this.draw());
    context.subscriptions.push(
      server.onSurface((surface) => this.publish(surface)),
      server.onEnd(() => {
        this.cards.clear();
        this.published.forEach((withdraw) => withdraw());
        this.published.clear();
      }),
      server.onChange(() => this.draw()),
    );
  }

  /** Shows a question as a form, which waits for the user to come to it. */
  ask(question: Question, token: vscode.CancellationToken): Promise<Values | undefined> {
    const plugin = question.plugin ?? "reasonix-ls";
    this.announce(plugin, question);
    return new Promise((resolve) => {
      const withdraw = this.forms.open(plugin, question, resolve);
      token.onCancellationRequested(() => {
        withdraw();
        resolve(undefined);
      });
    });
  }

  /** A burst of changes is drawn once. */
  protected draw(): void {
    this.redraw ??= setTimeout(() => {
      this.redraw = undefined;
      const forms = this.forms.list();
      this.setWaiting(forms.filter(({ closed }) => !closed).length);
      const { plugins, mcp: servers } = this.server.status ?? {};
      this.post({ plugins, servers, bundled: this.bundled.plugins, cards: [...this.cards.values()], forms });
    }, 30);
  }

  protected receive(message: FromPlugins): unknown {
    switch (message.type) {
      case "action":
        return this.server.run("action", { plugin: message.plugin, actionId: message.actionId, args: cursor() });
      case "submit":
        return this.forms.submit(message.key, message.values);
      case "typed":
        return this.forms.typed(message.key, message.values);
      case "log":
        return this.log.showPlugin(message.plugin);
      case "enablePlugin":
      case "managePlugin":
        return runOwn(message.type, message.plugin);
      case "reloadPlugins":
      case "installPlugin":
        return runOwn(message.type);
      case "copy":
      case "insert":
        return useCode(message);
    }
  }

  private publish(surface: Surface): void {
    const key = surfaceKey(surface);
    const { plugin, surfaceId } = surface;
    const withdraw = this.published.get(key);
    withdraw?.();
    this.published.delete(key);
    if (surface.kind === "form") {
      const form = surface.payload as Form;
      if (!withdraw) this.announce(plugin, form);
      this.published.set(key, this.forms.open(plugin, form, (values) => this.server.run("submit", { plugin, surfaceId, values })));
    }
    const hadCard = this.cards.has(key);
    if (surface.kind === "card") this.cards.set(key, { key, plugin, card: surface.payload as Card });
    else this.cards.delete(key);
    if (hadCard || surface.kind === "card") this.draw();
  }

  /** Bringing the view up would hide another in the side bar, where the user may be typing. */
  private announce(plugin: string, { title, message, fields }: Form): void {
    if (this.visible) return;
    const subject = title ?? message ?? fields[0]?.label ?? "a question";
    void offer("Information", `${plugin} asks: ${subject.slice(0, 200)}`, "Answer").then((open) => (open ? this.focus() : undefined));
  }
}

function cursor(): Record<string, string> | undefined {
  const editor = sourceEditor();
  if (!editor) return undefined;
  const { start, end } = selectedRange(editor);
  return { uri: editor.document.uri.toString(), startLine: String(start.line), endLine: String(end.line) };
}
