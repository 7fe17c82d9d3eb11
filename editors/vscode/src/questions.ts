import * as vscode from "vscode";
import type { Chat } from "./chat";
import type { Plugins } from "./plugins";
import type { Answer, Field, Question, Values } from "./protocol";
import { reporting, withoutIcons, withoutLinks } from "./text";

/** About what a quick pick shows without cutting it. */
const maxPrompt = 80;

/** Puts each of the server's questions where it fits best. */
export class Questions {
  /** VS Code has one quick input, and opening another dismisses the first. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly chat: Chat, private readonly plugins: Plugins) {}

  async ask(question: Question, token: vscode.CancellationToken): Promise<Answer> {
    const values = await this.route(question, token);
    return values ? { values } : { cancelled: true };
  }

  private async route(question: Question, token: vscode.CancellationToken): Promise<Values | undefined> {
    const [field, ...more] = question.fields;
    if (!field || more.length > 0) return this.plugins.ask(question, token);
    const prompt = [...new Set([question.message, field.label])].filter(Boolean).join(" ");
    let value: unknown;
    if (question.approval) {
      value = await this.approve(question, token);
    } else if (question.optional && field.kind === "confirm") {
      const choice = await vscode.window.showInformationMessage(withoutLinks(prompt), "Yes", "No");
      value = choice && choice === "Yes";
    } else if (prompt.length > maxPrompt || prompt.includes("\n")) {
      return this.plugins.ask(question, token);
    } else {
      const options = { title: [question.plugin, question.title].filter(Boolean).join(": "), ignoreFocusOut: true };
      const asked = this.queue.then(() => (token.isCancellationRequested ? undefined : quickly(field, prompt, options, token)));
      this.queue = asked.catch(() => undefined);
      value = await asked;
    }
    return value === undefined ? undefined : { [field.key]: value };
  }

  private async approve(question: Question, token: vscode.CancellationToken): Promise<string | undefined> {
    const choice = await this.chat.approve(question, token);
    // A save withdraws an open question, so the answer has to leave first.
    if (choice === "Save and run") setTimeout(() => void reporting(() => save(question.approval?.unsaved ?? [])), 50);
    return choice;
  }
}

async function save(uris: string[]): Promise<void> {
  const wanted = uris.map((uri) => vscode.Uri.parse(uri).toString());
  await Promise.all(vscode.workspace.textDocuments.filter(({ uri }) => wanted.includes(uri.toString())).map(async (doc) => doc.save()));
}

async function quickly(field: Field, prompt: string, options: vscode.QuickPickOptions, token: vscode.CancellationToken): Promise<unknown> {
  if (field.kind === "input") {
    return vscode.window.showInputBox({
      ...options,
      prompt: withoutLinks(prompt),
      value: typeof field.default === "string" ? field.default : "",
      validateInput: (text) => (field.required && !text.trim() ? "An answer is required." : undefined),
    }, token);
  }
  const defaults: unknown[] = [field.default].flat();
  const choices = field.kind === "confirm"
    ? [{ label: "Yes", value: true }, { label: "No", value: false }]
    : (field.options ?? []).map((value) => ({ label: withoutIcons(value), value }));
  const items = choices.map((choice) => ({ ...choice, picked: defaults.includes(choice.value) }));
  if (field.kind === "multiselect") {
    const picked = await vscode.window.showQuickPick(items, { ...options, placeHolder: prompt, canPickMany: true }, token);
    return picked?.map(({ value }) => value);
  }
  items.sort((a, b) => Number(b.picked) - Number(a.picked));
  return (await vscode.window.showQuickPick(items, { ...options, placeHolder: prompt, canPickMany: false }, token))?.value;
}
