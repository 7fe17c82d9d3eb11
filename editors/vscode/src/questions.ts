import type * as vscode from "vscode";
import type { Chat } from "./chat/view";
import type { Plugins } from "./plugins/view";
import { offer } from "./rules/keyboard";
import type { Answer, Question, Values } from "./wire";

/** Puts each of the server's questions where it fits best. None opens a quick input, which would take the keyboard. */
export class Questions {
  constructor(private readonly chat: Chat, private readonly plugins: Plugins) {}

  async ask(question: Question, token: vscode.CancellationToken): Promise<Answer> {
    const values = await this.route(question, token);
    return values ? { values } : { cancelled: true };
  }

  private async route(question: Question, token: vscode.CancellationToken): Promise<Values | undefined> {
    const [field, ...more] = question.fields;
    if (field && question.approval) {
      const choice = await this.chat.approve(question, token);
      return choice && { [field.key]: choice.label };
    }
    if (field?.kind === "confirm" && more.length === 0 && question.optional) {
      const choice = await offer("Information", [...new Set([question.message, field.label])].filter(Boolean).join(" "), "Yes", "No");
      return choice === undefined ? undefined : { [field.key]: choice === "Yes" };
    }
    return this.plugins.ask(question, token);
  }
}
