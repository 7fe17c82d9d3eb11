import type * as vscode from "vscode";
import type { Chat } from "./chat/view";
import type { Plugins } from "./plugins/view";
import { offer } from "./rules/keyboard";
import type { Steps } from "./steps";
import type { Answer, Question, Values } from "./wire";

/** Puts each of the server's questions where it fits best. Only a step of the user's own command may take the keyboard. */
export class Questions {
  constructor(private readonly chat: Chat, private readonly plugins: Plugins, private readonly steps: Steps) {}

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
    if (field && question.requested && more.length === 0 && field.kind !== "multiselect") {
      const value = await this.steps.ask(question, field, token);
      return value === undefined ? undefined : { [field.key]: value };
    }
    if (field?.kind === "confirm" && more.length === 0 && question.optional) {
      const choice = await offer("Information", [...new Set([question.message, field.label])].filter(Boolean).join(" "), "Yes", "No");
      return choice === undefined ? undefined : { [field.key]: choice === "Yes" };
    }
    return this.plugins.ask(question, token);
  }
}
